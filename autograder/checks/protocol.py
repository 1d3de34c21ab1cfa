"""All that the engine, the course, the self-check and `verify` know of a kind of exercise.

Scoring and explaining are apart: `Spec.score` decides the status and the credit, and leaves the words to a
function that the engine calls afterwards. Whatever that function does, the score stands.
"""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from autograder.checks.observations import Observation
from autograder.config import Limits
from autograder.results import Data, Detail, Message, Status, Text, say


class Case(Data):
    """One run of the probe. A kind adds its inputs, and what should come of them, as named fields."""

    group: int = 0
    hidden: bool = False

    def inputs(self) -> list[Any]:
        """What the probe is given. It holds nothing about the right result."""
        return []


@dataclass(frozen=True)
class Request:
    """What the runner is told in order to run a kind's probe once for each entry of `inputs`."""

    inputs: list[list[Any]]
    options: dict[str, Any] = field(default_factory=dict)
    """The probe's keyword arguments."""
    forbid: Sequence[str] = ()
    """Dotted names of functions, calls to which are reported."""
    probe: str | None = None
    """The module of a probe that wraps the kind's own."""


@dataclass(frozen=True)
class Explanation:
    details: Sequence[Detail] = ()
    mistake: str | None = None
    behaviour: str | None = None
    """For a wrong answer: a digest of what it does, equal for answers that behave alike."""


@dataclass(frozen=True)
class Score:
    status: Status
    credit: float = 0.0
    """The share of the points, from 0 to 1."""
    mistake: str | None = None
    """A cause on which points depend, here or in a later exercise. The explanation may name any other."""
    details: Sequence[Detail] = ()
    """What scoring has found anyway. It follows the explanation, and is shown even if that fails."""
    explain: Callable[[], Explanation] = Explanation
    answer: str | None = None
    """What the result shows as the answer, if not the statement that defines it."""
    lead: Sequence[Detail] = ()
    """What must be read before the explanation, such as that its cause may lie in another answer."""

    def __post_init__(self) -> None:
        if not 0 <= self.credit <= 1:
            raise ValueError(f"a credit of {self.credit}")


@dataclass(frozen=True)
class Context:
    """What a kind may know and do beyond its own cases."""

    name: str
    limits: Limits
    seconds: float
    earlier: Mapping[str, Score] = field(default_factory=dict)
    """The score of each earlier answer that this one uses. Only its status, credit and mistake may be read."""
    parameters: Sequence[str] = ()
    """As the student's function names them."""
    observe: Callable[[Request], list[Observation]] = lambda request: []
    """Runs the probe again. Hidden cases have run by then, so no text from it may reach the feedback."""


@dataclass(frozen=True)
class Guidance:
    """For a tutor's eyes only."""

    rubric: Mapping[str, float] = field(default_factory=dict)
    model_answer: str = ""


class Spec(Data):
    """An exercise's frozen check: plain data, with no code of the solution's."""

    kind: str
    is_code: ClassVar[bool] = False
    """Whether the answer is code that runs on cases, as opposed to something that is only read."""
    is_manual: ClassVar[bool] = False
    is_sealed: ClassVar[bool] = False
    """See `ExerciseResult.manual` and `ExerciseResult.sealed`."""

    @property
    @abstractmethod
    def expects(self) -> str:
        """Where the runner finds the `autograder.runner.answers.Recogniser` of an answer, as "module:name"."""

    @property
    def uses(self) -> Sequence[str]:
        """The other exercises whose answers the check itself calls."""
        return ()

    @property
    def display_libraries(self) -> Sequence[str]:
        """Those that must be real for this check, where others get stand-ins."""
        return ()

    @property
    def guidance(self) -> Guidance:
        return Guidance()

    @property
    def right_value(self) -> Any:
        """Where the answer is a value that later ones build on, and this is no release. See `Runner.assuming`."""
        return None

    @property
    def answer_file(self) -> str | None:
        """The name of a file that is the answer. No code runs then: the one observation's value is its bytes."""
        return None

    def all_cases(self) -> Sequence[Case]:
        return [Case()]

    def request(self, indices: Sequence[int], seconds: float) -> Request:
        cases = self.all_cases()
        return Request([cases[index].inputs() for index in indices])

    @abstractmethod
    def score(self, observations: Sequence[Observation], context: Context) -> Score:
        """There is one observation for each case, which is `NOT_RUN` after the answer was stopped.

        Equal observations in an equal context must get the same score and explanation: the engine reuses them.
        """

    @property
    def search_budget(self) -> int:
        """How many edits may be tried in the search for a wrong answer's faulty line."""
        return 0

    @property
    def glance(self) -> dict[str, Any]:
        """For that search: options with which the probe is much quicker, and still shows most faults."""
        return {}

    def progress(self, index: int, seen: Observation) -> float:
        """For that search: 1 if this case is right, and otherwise less, the further it is from that."""
        return 0.0

    def simplest_first(self, indices: list[int]) -> list[int]:
        """These cases, in the order in which that search tries them."""
        return indices

    def wrong_type(self, name: str, type_name: str) -> Message:
        """For an answer that the recogniser refuses."""
        return say("answer-not-a-function", "hint", name=name, type=type_name)

    def texts(self) -> Iterator[tuple[str, Text]]:
        """The author's texts in the check, each after a description of its place, for `verify`."""
        return iter(())

    def faults(self) -> Iterator[str]:
        """Declarations that are legal but cannot do what their author expects, for `verify`."""
        return iter(())

    def judge_imports(self) -> Sequence[str]:
        """Modules that judging loads on demand and that are slow to load, so that they can be loaded ahead."""
        return ()

    def for_comparison(self) -> tuple["Spec", float]:
        """This check without what varies between machines, and the tolerance for the numbers that are left."""
        return self, 1e-12

    @classmethod
    def from_format_1(cls, stored: dict[str, Any]) -> dict[str, Any]:
        """Today's fields, from those of a released checks.json in format 1."""
        return stored
