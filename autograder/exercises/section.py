"""A heading with its introduction. An assignment's first section is its title."""

import inspect

from autograder.errors import AuthorError
from autograder.exercises.base import bilingual, split_title
from autograder.exercises.parts import Part


class Section(Part):
    def __init__(self, en: str | None = None, de: str | None = None, setup: str = "") -> None:
        """The first line of each text is the heading. `setup` is code for the stub, such as imports."""
        super().__init__()
        if not en and not de:
            raise AuthorError("a Section needs a text: en= or de=")
        self.title, self.text = split_title(bilingual(en, de))
        self.setup = inspect.cleandoc(setup)
