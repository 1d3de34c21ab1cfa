"""Declares exercises that are scored on a hidden test set. See docs/data.md."""

import csv
import io
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from pathlib import Path, PurePosixPath
from typing import Any, NoReturn

import numpy as np

from autograder.errors import AuthorError
from autograder.exercises.base import Exercise, Sample, Seeds, bilingual, number
from autograder.exercises.code import CodeExercise, with_brackets
from autograder.exercises.data import DataPath, place_of, students_path
from autograder.i18n import translate
from autograder.kinds.prediction.metrics import METRICS
from autograder.kinds.prediction.probe import rows_of
from autograder.kinds.prediction.reading import (
    Label,
    UnusableError,
    as_figures,
    from_result,
    label,
    read_table,
)
from autograder.kinds.prediction.spec import HandedIn, PredictionSpec, Split
from autograder.report.text import message_text
from autograder.results import Language, Message, say
from autograder.runner import surroundings
from autograder.runner.probing import run_probe
from autograder.values import types, wire

_PUBLIC_SHARE = 0.25
_FEWEST_ROWS = 20


class _Scale:
    """A metric, and the points for each threshold."""

    def __init__(self, metric: str, thresholds: Mapping[float, float], points: float | None) -> None:
        if metric not in METRICS:
            raise AuthorError(f"metric must be one of {', '.join(METRICS)}, not {metric!r}")
        if not (
            isinstance(thresholds, Mapping)
            and thresholds
            and all(isinstance(t, int | float) for t in thresholds)
        ):
            raise AuthorError("thresholds gives the points for each figure, as in {0.75: 2, 0.85: 4}")
        self.name, self.metric = metric, METRICS[metric]
        steps = sorted(thresholds.items(), reverse=self.metric.is_error)
        self.points = max(number("a threshold's points", own, above_zero=True) for _, own in steps)
        if any(lower >= higher for (_, lower), (_, higher) in pairwise(steps)):
            raise AuthorError(f"a better {metric} must earn more points")
        if points not in (None, self.points):
            raise AuthorError(f"the best threshold earns {self.points:g} points, but points is {points}")
        self.thresholds = [(float(figure), own / self.points) for figure, own in steps]

    def rules(self) -> list[Message]:
        sign = "≤" if self.metric.is_error else "≥"
        steps = ", ".join(f"{sign} {figure:g}: {share:.0%}" for figure, share in self.thresholds)
        return [
            say(f"prediction-rule-{self.metric.takes}"),
            say("prediction-rule", metric=self.name, steps=steps),
        ]

    def fields(self, labels: Sequence[Label]) -> dict[str, Any]:
        """For labels from which the classes may be released."""
        classes = sorted(set(labels), key=types.sort_key) if self.metric.takes == "classes" else []
        return {"metric": self.name, "thresholds": self.thresholds, "classes": classes}

    def truth(self, labels: Sequence[Label], classes: Sequence[Label]) -> np.ndarray:
        if len(labels) < _FEWEST_ROWS or len(set(labels)) < 2:
            raise AuthorError(
                f"a test set, and a quarter of the training data, need {_FEWEST_ROWS} rows and two different labels"
            )
        if self.metric.is_binary and set(labels) != {0, 1}:
            raise AuthorError(f"{self.name} needs the labels 0 and 1")
        try:
            return as_figures(labels, self.metric, classes)
        except UnusableError as error:
            raise AuthorError(
                f"the labels are no valid predictions: {message_text(error.message, 'en')}"
            ) from None


def _require_hidden(path: Path) -> None:
    if not isinstance(path, DataPath) or not place_of(path)[1]:
        raise AuthorError("the test set's labels must come from data(..., hidden=True)")


class Predictor(CodeExercise):
    kind = "prediction"
    has_mutants = False

    def __init__(self, *args: Any, scale: _Scale, train: Any, test: Any, target: str) -> None:
        super().__init__(*args)
        if len(self.parameters) != 3:
            raise AuthorError("this takes a function of three parameters, such as (X_train, y_train, X_test)")
        if not isinstance(test, tuple):
            _require_hidden(test)
        self._scale, self._target = scale, target
        self._train_file = students_path(train) if isinstance(train, Path) else None
        self._train, self._test = self._features_and_labels(train), self._features_and_labels(test)
        names = [list(getattr(own[0], "columns", own[0].shape[1:])) for own in (self._train, self._test)]
        if names[0] != names[1]:
            raise AuthorError(f"train and test must have the same columns, not {names[0]} and {names[1]}")

    def _features_and_labels(self, source: Any) -> tuple[Any, Any]:
        if isinstance(source, Path):
            import pandas as pd

            if self._target not in (table := pd.read_csv(source)):
                raise AuthorError(f"target must name a column of {source.name}: {', '.join(table.columns)}")
            return table.drop(columns=self._target), table[self._target]
        if not isinstance(source, tuple) or len(source) != 2 or len(source[0]) != len(source[1]):
            raise AuthorError(
                "train and test are each a CSV file from data(...), or a pair (X, y) of one length"
            )
        features, labels = (own if hasattr(own, "shape") else np.asarray(own) for own in source)
        return features, labels

    def cases(self, *args: Any, **options: Any) -> NoReturn:
        raise AuthorError("a predictor has no cases: it is scored on its test set")

    def mistake(self, en: str | None = None, de: str | None = None, *, credit: float | None = None) -> Any:
        if credit is not None:
            raise AuthorError("the thresholds alone decide a predictor's points, so a mistake has no credit")
        return super().mistake(en, de)

    def rules(self) -> list[Message]:
        return [*self._scale.rules(), *super().rules()]

    def freeze(self, seeds: Seeds) -> PredictionSpec:
        labels, hidden = ([label(own) for own in pair[1].tolist()] for pair in (self._train, self._test))
        fields = self._scale.fields(labels)
        rows = np.random.default_rng(seeds.public).permutation(len(labels)) >= _PUBLIC_SHARE * len(labels)
        held_out = [own for own, is_trained_on in zip(labels, rows, strict=True) if not is_trained_on]
        splits = [Split(rows=rows, truth=self._scale.truth(held_out, fields["classes"]))]
        if seeds.hidden is not None:
            # In a secret order, since a file is often sorted by its labels.
            order = np.random.default_rng(seeds.hidden).permutation(len(hidden))
            truth = self._scale.truth(hidden, fields["classes"])[order]
            splits.append(Split(hidden=True, features=_plain(rows_of(self._test[0], order)), truth=truth))
        train = None if self._train_file else _plain(self._train)
        spec = PredictionSpec(
            **fields,
            splits=splits,
            target=self._target,
            train=train,
            train_file=self._train_file,
            forbid=self.forbid,
        )
        self._require_full_marks(spec)

        def outputs(answer: Any) -> list[Any]:
            return [self._predicted(spec, answer)]

        return spec.model_copy(update={"mistakes": self.known_mistakes(outputs, None)})

    def _predicted(self, spec: PredictionSpec, answer: Any) -> Any:
        """On the public split."""
        surroundings.reset()
        request = spec.request([0], 0)
        seen = run_probe("autograder.kinds.prediction.probe", answer, request.inputs[0], request.options, {})
        return wire.as_received(seen["value"])

    def _require_full_marks(self, spec: PredictionSpec) -> None:
        metric, truth, best = self._scale.metric, spec.splits[0].truth, spec.thresholds[-1][0]
        try:
            given = as_figures(
                from_result(self._predicted(spec, self.solution), len(truth)), metric, spec.classes
            )
        except UnusableError as error:
            raise AuthorError(
                f"the solution's result is refused: {message_text(error.message, 'en')}"
            ) from None
        if not metric.reaches(figure := metric.of(truth, given), best):
            raise AuthorError(
                f"on the public split the solution gets {spec.metric} {figure:.4g}, and misses the threshold {best:g}"
            )


def _plain(value: Any) -> Any:
    received = wire.as_received(value)
    if opaque := types.first_opaque(received):
        raise AuthorError(f"the data cannot be sent to students' code, since it holds a {opaque.type_name}")
    return received


class Predictions(Exercise):
    def __init__(
        self, *args: Any, scale: _Scale, file: str, labels: Path, target: str, id_column: str | None
    ) -> None:
        super().__init__(*args)
        _require_hidden(labels)
        if PurePosixPath(file).name != file or not file.endswith(".csv"):
            raise AuthorError(f'file must be a plain name such as "predictions.csv", not {file!r}')
        self._scale, self._file, self._target, self._id_column = scale, file, target, id_column
        self._names = [name for name in (id_column, target) if name]
        try:
            header, *rows = read_table(labels.read_bytes())
            self._rows = [[row[header.index(name)] for name in self._names] for row in rows]
        except (UnusableError, ValueError, IndexError):
            raise AuthorError(
                f"{labels.name} must be a CSV file in UTF-8 with the columns {', '.join(self._names)}"
            ) from None
        if id_column:
            # The ids are released, and their order must say nothing about the labels.
            self._rows.sort(key=lambda row: types.sort_key(label(row[0])))
            if len({label(row[0]) for row in self._rows}) < len(self._rows):
                raise AuthorError(f"two rows of {labels.name} have the same {id_column}")

    def stub(self, language: Language) -> str:
        return f"# {translate('prediction-stub', language, {'file': self._file})}\n"

    def rules(self) -> list[Message]:
        return [
            say(
                "prediction-rule-file",
                file=self._file,
                columns=", ".join(self._names),
                count=str(len(self._rows)),
            ),
            *self._scale.rules(),
        ]

    def freeze(self, seeds: Seeds) -> PredictionSpec:
        labels = [label(row[-1]) for row in self._rows]
        fields = self._scale.fields(labels)
        truth = self._scale.truth(labels, fields["classes"])
        ids = [label(row[0]) for row in self._rows] if self._id_column else []
        handed_in = HandedIn(file=self._file, id_column=self._id_column, ids=ids, count=len(labels))
        splits = [] if seeds.hidden is None else [Split(hidden=True, truth=truth)]
        return PredictionSpec(**fields, splits=splits, target=self._target, handed_in=handed_in)

    def samples(self) -> list[Sample]:
        """The labels themselves."""
        text = io.StringIO()
        csv.writer(text).writerows([self._names, *self._rows])
        return [Sample("reference", self.id, self.stub("en"), text.getvalue().encode())]


@with_brackets
def predictor(
    *,
    train: Any,
    test: Any,
    metric: str,
    thresholds: Mapping[float, float],
    target: str = "",
    points: float | None = None,
    en: str | None = None,
    de: str | None = None,
    forbid: Sequence[str] = (),
    seconds: float | None = None,
) -> Callable[[Any], Predictor]:
    """Decorates `f(X_train, y_train, X_test)`, which returns a prediction for each row of `X_test`."""
    scale = _Scale(metric, thresholds, points)
    return lambda solution: Predictor(
        solution, scale.points, en, de, forbid, seconds, scale=scale, train=train, test=test, target=target
    )


def predictions(
    file: str = "predictions.csv",
    *,
    labels: Path,
    target: str,
    metric: str,
    thresholds: Mapping[float, float],
    id_column: str | None = None,
    points: float | None = None,
    en: str | None = None,
    de: str | None = None,
) -> Predictions:
    """An exercise whose answer is a CSV file of predictions, for training that is too long for the limits."""
    scale = _Scale(metric, thresholds, points)
    return Predictions(
        scale.points,
        bilingual(en, de),
        scale=scale,
        file=file,
        labels=labels,
        target=target,
        id_column=id_column,
    )
