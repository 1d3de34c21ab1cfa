"""Frozen checks of code: inputs, and what the reference and each known mistake made of them. No code of theirs."""

from typing import Any, Literal

from autograder.results import Data, Message, Text

Loss = Literal["mse", "bce", "cross_entropy"]


class Group(Data):
    name: Text | Message
    weight: float = 1
    edge: bool = False
    """Earns credit only beside an ordinary group, since a trivial answer could pass it."""


class Case(Data):
    args: list[Any]
    group: int = 0
    hidden: bool = False
    expected: Any = None
    plotted: bool = False


class KnownMistake(Data):
    id: str
    text: Text
    outputs: list[Any]
    """For each case. None where the mistake raises."""


class FollowThrough(Data):
    """What a right answer gives if it calls an earlier answer that has this mistake."""

    exercise: str
    mistake: str
    outputs: list[Any]


class Requirement(Data):
    id: str
    text: Text
    source: str


class CodeSpec(Data):
    parameters: list[str]
    groups: list[Group]
    cases: list[Case]
    mistakes: list[KnownMistake] = []
    forbid: list[str] = []


class FunctionSpec(CodeSpec):
    kind: Literal["function"] = "function"
    tolerance: float = 1e-6
    follow_throughs: list[FollowThrough] = []
    probe: str | None = None
    requirements: list[Requirement] = []


class ModuleSpec(CodeSpec):
    """A case's args are the constructor's arguments, a batch, a number of draws, and weights."""

    kind: Literal["module"] = "module"
    activation: str | None
    """For one affine map, what follows it. None for a deeper network, which is compared weight by weight."""


class TrainingSpec(CodeSpec):
    """A case's args are a described network, X, y, the rate and the number of epochs."""

    kind: Literal["training"] = "training"
    loss: Loss


class FitSpec(CodeSpec):
    """A case's args begin with X and y."""

    kind: Literal["fit"] = "fit"
    loss: Loss
    within: float
    linear: bool
