"""The frozen check of a function or class. A plain call is a single step without a label."""

from collections.abc import Iterator, Sequence
from typing import Any

from autograder.checks.code import CodeSpec
from autograder.checks.observations import Observation
from autograder.checks.protocol import Case, Context, Score, Spec
from autograder.results import Data, Message, Text, say
from autograder.values.compare import Tolerance


class Step(Data):
    """One value that the solution gave in a case."""

    label: str = ""
    key: str = ""
    """The label and, since a loop may yield it again, its count."""
    statement: int = 0
    """The top-level statement of the steps that yielded it."""
    expected: Any = None
    slack: dict[str, float] = {}
    """See `Tolerance.slack`."""


class Gradient(Data):
    """A part of a step's value that is the gradient of an output, with respect to a part of the arguments."""

    step: str
    path: str
    argument: str
    """A path into the list of arguments, as `upstream` is."""
    output: str
    """The key of a step, or of a call."""
    output_path: str
    upstream: str | None
    """What weights the output. None for a single number, such as a loss."""


class FunctionCase(Case):
    args: list[Any]
    steps: list[Step] = []
    may_change: list[int] = []
    """The arguments that the solution itself changes here."""
    borrowed: dict[str, Any] = {}
    """What the steps got from other exercises' solutions before they first called this one's, by call."""
    gradients: list[Gradient] = []
    plotted: bool = False

    def inputs(self) -> list[Any]:
        return self.args


class Label(Data):
    name: str = ""
    text: Text = {}
    weight: float = 1


class Steps(Data):
    """The author's generator, as it is released."""

    source: str
    preamble: str = ""
    """The imports and helpers that it uses."""
    own_name: str
    others: list[str] = []
    """The other exercises that it names."""


class FollowThrough(Data):
    """What a right answer gives if it calls an earlier answer that has this mistake."""

    exercise: str
    mistake: str
    outputs: list[dict[str, Any]]
    """For each case, by the key of each step that did not raise. A known mistake's are in this form too."""


class Requirement(Data):
    id: str
    text: Text
    source: str


class FunctionSpec(CodeSpec):
    kind: str = "function"
    cases: list[FunctionCase]
    is_class: bool = False
    tolerance: float = 1e-6
    atol: float | None = None
    may_change_arguments: bool = False
    in_place: list[int] = []
    """The arguments whose state after a plain call is part of its result."""
    returns: bool = True
    """Whether the returned value is, too."""
    result_names: list[str] = []
    """What the solution calls the parts of the tuple that it returns."""
    labels: list[Label] = [Label()]
    steps: Steps | None = None
    probe: str | None = None
    requirements: list[Requirement] = []
    follow_throughs: list[FollowThrough] = []

    @property
    def expects(self) -> str:
        return "autograder.runner.answers:CLASS" if self.is_class else super().expects

    @property
    def uses(self) -> Sequence[str]:
        return self.steps.others if self.steps else ()

    def tolerance_of(self, step: Step) -> Tolerance:
        return Tolerance(self.tolerance, self.atol, step.slack)

    def probe_options(self, indices: Sequence[int] = (), seconds: float = 0) -> dict[str, Any]:
        if self.steps:
            return {"steps": dict(self.steps)}
        options: dict[str, Any] = {"source": self.probe} if self.probe else {}
        if self.in_place:
            options |= {"states": {self.parameters[at]: at for at in self.in_place}, "returns": self.returns}
        return options

    def score(self, observations: Sequence[Observation], context: Context) -> Score:
        from autograder.kinds.function.score import score

        return score(self, observations, context)

    @property
    def search_budget(self) -> int:
        return 800

    def progress(self, index: int, seen: Observation) -> float:
        from autograder.kinds.function.trials import progress, trials_of

        shares = [progress(trial) for trial in trials_of(self, index, seen)]
        return sum(shares) / len(shares)

    def simplest_first(self, indices: list[int]) -> list[int]:
        from autograder.kinds.function.trials import complexity

        def rank(case: FunctionCase) -> tuple[bool, bool, int]:
            """A single float cannot show that an edit has come closer."""
            is_edge, size, _ = complexity(self, case.group, case.args)
            return is_edge, isinstance(case.steps[0].expected, float), size

        return sorted(indices, key=lambda at: rank(self.cases[at]))

    def wrong_type(self, name: str, type_name: str) -> Message:
        if self.is_class:
            return say("answer-not-a-class", "hint", name=name, type=type_name)
        return super().wrong_type(name, type_name)

    def texts(self) -> Iterator[tuple[str, Text]]:
        yield from super().texts()
        yield from ((f"the requirement {own.id}", own.text) for own in self.requirements)

    def faults(self) -> Iterator[str]:
        yield from super().faults()
        arguments = [own for case in self.cases for own in case.args]
        if len(self.parameters) == 1 and all(isinstance(own, tuple) and len(own) == 1 for own in arguments):
            yield "every case is a tuple of one. With one parameter, yield the argument itself, without a comma."

    def for_comparison(self) -> tuple[Spec, float]:
        """Slack comes from rounding errors, which differ between processors."""
        cases = [
            case.model_copy(update={"steps": [step.model_copy(update={"slack": {}}) for step in case.steps]})
            for case in self.cases
        ]
        return self.model_copy(update={"cases": cases}), min(
            self.tolerance, 1e-4
        ) if self.tolerance > 1e-6 else 1e-9

    @classmethod
    def from_format_1(cls, stored: dict[str, Any]) -> dict[str, Any]:
        def by_step(known: dict[str, Any]) -> dict[str, Any]:
            return known | {
                "outputs": [{} if output is None else {"": output} for output in known["outputs"]]
            }

        return stored | {
            "atol": stored["tolerance"],
            "cases": [case | {"steps": [{"expected": case["expected"]}]} for case in stored["cases"]],
            "mistakes": list(map(by_step, stored["mistakes"])),
            "follow_throughs": list(map(by_step, stored["follow_throughs"])),
        }


SPEC = FunctionSpec
