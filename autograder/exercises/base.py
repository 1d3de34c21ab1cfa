"""What every kind of exercise has: an id, points, a task text, a stub and a frozen check."""

import inspect
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Literal

from autograder.checks.protocol import Spec
from autograder.errors import AuthorError
from autograder.exercises.parts import Part
from autograder.results import Language, Message, Text


def bilingual(en: str | None, de: str | None, default: str | None = None) -> Text:
    """`default`, such as a docstring, stands for the language that is not given: English if neither is."""
    for given in (en, de):
        if not isinstance(given, str | None):
            raise AuthorError(f"en and de must be texts, not {given!r}")
    if en is None:
        en = default
    elif de is None:
        de = default
    written: dict[Language, str | None] = {"en": en, "de": de}
    return {language: inspect.cleandoc(text) for language, text in written.items() if text}


def split_title(text: Text) -> tuple[Text, Text]:
    parts = {language: words.partition("\n") for language, words in text.items()}
    title = {language: first for language, (first, _, _) in parts.items()}
    return title, {language: rest.strip() for language, (_, _, rest) in parts.items()}


@dataclass(frozen=True)
class Seeds:
    public: int
    hidden: int | None
    """None where only the public cases are wanted."""


@dataclass(frozen=True)
class Sample:
    """An answer that the author wrote, as a student's source, for `verify` to grade."""

    role: Literal["reference", "alternative", "mistake"]
    name: str
    source: str
    file: bytes = b""
    """Its content, where the answer is a file."""


def number(name: str, value: float, *, above_zero: bool = False) -> float:
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    if not is_number or not 0 <= value < 1e6 or (above_zero and value == 0):
        raise AuthorError(
            f"{name} must be a number {'above 0' if above_zero else 'from 0 up'}, not {value!r}"
        )
    return float(value)


class Exercise(Part, ABC):
    id: str = ""
    """The name that the exercise is bound to in its file, and that students define. Set on loading."""
    seconds: float | None = None
    """CPU time for one call, where the course's limit is not to apply."""
    is_value: bool = False
    """Its solution is a function that returns the answer, and in later solutions its name means that value."""

    def __init__(self, points: float, text: Text) -> None:
        """The first line of `text` is the title, and the rest is the task."""
        super().__init__()
        if not text:
            raise AuthorError("an exercise needs a task text: a docstring, en= or de=")
        self.points = number("points", points)
        self.title, self.task = split_title(text)

    @abstractmethod
    def stub(self, language: Language) -> str:
        """The source that students start from."""

    @abstractmethod
    def freeze(self, seeds: Seeds) -> Spec:
        """All that the judge needs, as plain data. With no hidden seed it must be fit to release."""

    @abstractmethod
    def samples(self) -> list[Sample]:
        """The reference first, then the alternative solutions and the known mistakes."""

    def comparable_solutions(self) -> list[str]:
        """Right answers as a student's source, if their intermediate values say something about a wrong one."""
        return []

    def markdown_stub(self, language: Language) -> str | None:
        """If the notebook takes this answer as free text, what its Markdown cell holds at first."""
        return None

    def rules(self) -> list[Message]:
        """What costs points beyond a wrong result. The sheet states it below the task."""
        return []

    def solution_object(self) -> object:
        """What a student's right answer would be bound to, for `build` to grade. None if there is no such thing."""
        return None

    def source_for_round(self, sample: Sample, number: int) -> str:
        """What `verify` grades in its round of this number, counted from 0."""
        return sample.source

    def written_answer(self) -> str:
        """The answer as a text that a release should not spell out, where it is one."""
        return ""


def exercise_of(value: object) -> Exercise | None:
    """The exercise that a name in an author's file stands for. Once the file is read, a class stands for its own."""
    if isinstance(value, type):
        return vars(value).get("__exercise__")
    return value if isinstance(value, Exercise) else None
