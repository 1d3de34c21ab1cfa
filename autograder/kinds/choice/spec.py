"""The frozen check of a choice."""

from collections.abc import Iterator, Sequence

from autograder.checks.observations import Observation
from autograder.checks.protocol import Context, Score, Spec
from autograder.checks.reading import unread
from autograder.results import Data, Text


class Key(Data):
    right: list[str]
    hints: dict[str, Text] = {}


class ChoiceSpec(Spec):
    kind: str = "choice"
    is_sealed = True

    options: dict[str, Text]
    """By letter."""
    multiple: bool
    key: Key | None = None
    """Left out of a release. With so few answers to try, even a digest would give it away."""

    @property
    def expects(self) -> str:
        return "autograder.kinds.choice.probe:LETTERS"

    def score(self, observations: Sequence[Observation], context: Context) -> Score:
        from autograder.kinds.choice.score import score

        return unread(observations[0], context) or score(self, observations[0].value, context.name)

    def texts(self) -> Iterator[tuple[str, Text]]:
        """An option that is one text for both languages, such as a formula, says nothing about either."""
        for letter, text in self.options.items():
            if text.get("en") != text.get("de"):
                yield f"the option {letter}", text
        hints = self.key.hints if self.key else {}
        yield from ((f"the hint on option {letter}", text) for letter, text in hints.items())


SPEC = ChoiceSpec
