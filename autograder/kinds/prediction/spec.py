"""The frozen check of predictions. Only a hidden case holds anything of the test set's labels."""

from collections.abc import Iterator, Sequence
from typing import Any

from autograder.checks.code import KnownMistake
from autograder.checks.observations import Observation
from autograder.checks.protocol import Case, Context, Request, Score, Spec
from autograder.kinds.prediction.metrics import METRICS
from autograder.results import Data, Text


class Split(Case):
    truth: Any
    """One number for each row to predict."""
    rows: Any = None
    """In the public split: for each row of the training data, whether it is trained on."""
    features: Any = None
    """In the hidden one."""

    def inputs(self) -> list[Any]:
        return [self.rows, self.features]


class HandedIn(Data):
    file: str
    id_column: str | None
    ids: list[float | str]
    count: int


class PredictionSpec(Spec):
    kind: str = "prediction"
    is_code = True
    metric: str
    thresholds: list[tuple[float, float]]
    """Each figure with its share of the points, the best last."""
    classes: list[float | str] = []
    splits: list[Split]
    target: str = ""
    train: Any = None
    """The features and the labels, unless they are in `train_file`."""
    train_file: str | None = None
    handed_in: HandedIn | None = None
    mistakes: list[KnownMistake] = []
    """Each with its predictions on the public split."""
    forbid: list[str] = []

    @property
    def expects(self) -> str:
        return "autograder.runner.answers:FUNCTION"

    @property
    def answer_file(self) -> str | None:
        return self.handed_in.file if self.handed_in else None

    def all_cases(self) -> Sequence[Case]:
        return self.splits

    def request(self, indices: Sequence[int], seconds: float) -> Request:
        inputs = [[self.train, *self.splits[index].inputs()] for index in indices]
        return Request(inputs, {"file": self.train_file, "target": self.target}, self.forbid)

    def score(self, observations: Sequence[Observation], context: Context) -> Score:
        from autograder.kinds.prediction import score

        if self.handed_in:
            return score.of_file(self, self.handed_in, observations[0].value)
        return score.of_function(self, observations, context)

    def texts(self) -> Iterator[tuple[str, Text]]:
        return ((f"the mistake {known.id}", known.text) for known in self.mistakes)

    def faults(self) -> Iterator[str]:
        metric, (lowest, _) = METRICS[self.metric], self.thresholds[0]
        for baseline in (metric.baseline(split.truth) for split in self.splits if split.hidden):
            if metric.reaches(baseline, lowest):
                yield f"the same prediction for every row gets {baseline:.3g}, which reaches the threshold {lowest:g}."

    def for_comparison(self) -> tuple[Spec, float]:
        return self, 1e-4


SPEC = PredictionSpec
