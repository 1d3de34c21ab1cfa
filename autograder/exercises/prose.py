"""What stands between exercises and earns no points: text, and code to run and look at."""

import inspect

from autograder.errors import AuthorError
from autograder.exercises.base import bilingual
from autograder.exercises.parts import Part
from autograder.parsing import parse_python


class Prose(Part):
    def __init__(self, en: str | None, de: str | None) -> None:
        super().__init__()
        self.text = bilingual(en, de)
        if not self.text:
            raise AuthorError("prose needs a text: en= or de=")


class Demo(Part):
    def __init__(self, code: str) -> None:
        super().__init__()
        self.code = inspect.cleandoc(code)
        try:
            parse_python(self.code)
        except SyntaxError as error:
            raise AuthorError(f"the demo is not Python, as the sheet's script needs: {error}") from None


def prose(en: str | None = None, de: str | None = None) -> Prose:
    """Markdown at this place in the sheet, with `$maths$` and images."""
    return Prose(en, de)


def demo(code: str) -> Demo:
    """A code cell at this place in the sheet, which students may run and change."""
    return Demo(code)
