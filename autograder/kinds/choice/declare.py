"""Declares a single or multiple choice."""

import string
from collections.abc import Mapping, Sequence

from autograder.errors import AuthorError
from autograder.exercises.base import Exercise, Sample, Seeds, bilingual
from autograder.i18n import pick, translate
from autograder.kinds.choice.spec import ChoiceSpec, Key
from autograder.results import Language, Message, Text, say

Words = str | tuple[str, str] | Mapping[str, str]
"""One text for both languages, a pair of English and German, or a dict with the keys "en" and "de"."""


class Choice(Exercise):
    def __init__(
        self, points: float, text: Text, options: Sequence[Words], right: str | Sequence[str]
    ) -> None:
        super().__init__(points, text)
        if isinstance(options, str) or not 2 <= len(options) <= len(string.ascii_lowercase):
            raise AuthorError("options is a list of 2 to 26 texts")
        self._options = dict(zip(string.ascii_lowercase, map(_in_each_language, options), strict=False))
        self._multiple = not isinstance(right, str)
        self._right = sorted({self._letter(own) for own in (right if self._multiple else [right])})
        if not 0 < len(self._right) < len(options):
            raise AuthorError(
                "some options must be right and some wrong, or ticking all or none would earn points"
            )
        self._hints: dict[str, Text] = {}
        for language in self.task:
            listed = "\n".join(
                f"- **({letter})** {pick(own, language)}" for letter, own in self._options.items()
            )
            self.task[language] = f"{self.task[language]}\n\n{listed}".strip()

    def _letter(self, given: object) -> str:
        if not isinstance(given, str) or given.lower() not in self._options:
            raise AuthorError(
                f"{given!r} is not one of the letters {', '.join(self._options)}. For several, give a list"
            )
        return given.lower()

    def hint(self, option: str, en: str | None = None, de: str | None = None) -> None:
        """What a student is told who ticks this option though it is wrong, or leaves it out though it is right."""
        if not (text := bilingual(en, de)):
            raise AuthorError("a hint needs a text: en= or de=")
        self._hints[self._letter(option)] = text

    def rules(self) -> list[Message]:
        return [say("choice-multiple" if self._multiple else "choice-single")]

    def stub(self, language: Language) -> str:
        return f'{self.id} = ""  # {translate("choice-stub-multiple" if self._multiple else "choice-stub", language)}'

    def freeze(self, seeds: Seeds) -> ChoiceSpec:
        key = None if seeds.hidden is None else Key(right=self._right, hints=self._hints)
        return ChoiceSpec(options=self._options, multiple=self._multiple, key=key)

    def solution_object(self) -> object:
        return ", ".join(self._right)

    def samples(self) -> list[Sample]:
        return [Sample("reference", self.id, f"{self.id} = {self.solution_object()!r}\n")]


def _in_each_language(words: Words) -> Text:
    if isinstance(words, Mapping):
        return bilingual(words.get("en"), words.get("de"))
    if isinstance(words, tuple | list) and len(words) == 2:
        return bilingual(*words)
    return bilingual(str(words), str(words))


def choice(
    *,
    options: Sequence[Words],
    right: str | Sequence[str],
    points: float = 1,
    en: str | None = None,
    de: str | None = None,
    hints: Mapping[str, Words] | None = None,
) -> Choice:
    """A question whose options are lettered a, b, c. `right` is one letter, or a list for a multiple choice."""
    made = Choice(points, bilingual(en, de), options, right)
    for option, words in (hints or {}).items():
        text = bilingual(words, None) if isinstance(words, str) else _in_each_language(words)
        made.hint(option, text.get("en"), text.get("de"))
    return made
