"""Scores predictions by the best threshold that they reach, and tells little more than that."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from autograder.checks.exceptions import diagnose_failures, named, safe_type_name, stop_message
from autograder.checks.observations import Observation
from autograder.checks.protocol import Context, Explanation, Score
from autograder.checks.reading import unread
from autograder.kinds.prediction.metrics import METRICS
from autograder.kinds.prediction.reading import UnusableError, as_figures, from_file, from_result
from autograder.kinds.prediction.spec import HandedIn, PredictionSpec, Split
from autograder.results import Detail, Hint, say
from autograder.values.compare import matches


def of_file(spec: PredictionSpec, handed_in: HandedIn, content: bytes) -> Score:
    try:
        entries = from_file(content, spec.target, handed_in.id_column, handed_in.ids, handed_in.count)
        given = as_figures(entries, METRICS[spec.metric], spec.classes)
    except UnusableError as error:
        # A spreadsheet may have written numbers in a way of its own.
        is_unclear = error.is_unclear or error.fault == "not_numbers"
        return Score("review" if is_unclear else "failed", mistake=error.fault, details=[error.message])
    if not spec.splits:
        return Score("passed", 1, details=[say("prediction-well-formed", "good")])
    return _by_thresholds(spec, spec.splits[0], given)


def of_function(spec: PredictionSpec, observations: Sequence[Observation], context: Context) -> Score:
    """The last split decides. Only the first, which is public, may be talked about."""
    for path in spec.forbid:
        if any(path in seen.forbidden for seen in observations):
            diagnosis = named("ready_made", "code", name=path)
            return Score("failed", mistake=diagnosis.mistake, details=[diagnosis.detail])
    public = _on_public(spec, observations[0], context)
    if len(spec.splits) == 1 or observations[0].stop:
        return _with_known_mistake(spec, public, observations[0])
    split, seen = spec.splits[1], observations[1]
    if seen.stop:
        stop = seen.stop.model_copy(update={"detail": ""})
        return Score(stop.status, details=[stop_message(stop, context.limits, context.seconds)])
    if seen.failure:
        raises = say("code-hidden-raises", "bad", type=safe_type_name(seen.failure))
        return public if observations[0].failure else Score("error", details=[raises])
    try:
        return _with_known_mistake(
            spec, _by_thresholds(spec, split, _given(spec, split, seen)), observations[0]
        )
    except UnusableError as error:
        is_alike = public.mistake == error.fault
        return public if is_alike else Score("failed", details=[say("prediction-hidden-unusable", "bad")])


def _given(spec: PredictionSpec, split: Split, seen: Observation) -> np.ndarray:
    return as_figures(from_result(seen.value, len(split.truth)), METRICS[spec.metric], spec.classes)


def _on_public(spec: PredictionSpec, seen: Observation, context: Context) -> Score:
    def explain() -> Explanation:
        diagnosis = (
            diagnose_failures([seen.failure], seen.failure) if seen.failure and not seen.stop else None
        )
        return Explanation([diagnosis.detail], diagnosis.mistake) if diagnosis else Explanation()

    if stopped := unread(seen, context):
        return replace(stopped, explain=explain)
    try:
        return _by_thresholds(spec, spec.splits[0], _given(spec, spec.splits[0], seen))
    except UnusableError as error:
        return Score("failed", mistake=error.fault, details=[error.message])


def _with_known_mistake(spec: PredictionSpec, score: Score, public: Observation) -> Score:
    for known in spec.mistakes if score.status != "passed" and public.finished else ():
        if matches(public.value, known.outputs[0], 1e-4):
            return replace(score, mistake=known.id, details=[Hint(text=known.text), *score.details])
    if score.status in ("failed", "partial") and not score.mistake and public.finished:
        return replace(score, explain=partial(_explain, spec, public))
    return score


def _explain(spec: PredictionSpec, public: Observation) -> Explanation:
    split, metric = spec.splits[0], METRICS[spec.metric]
    try:
        given = _given(spec, split, public)
    except UnusableError:
        return Explanation()
    is_binary = len(spec.classes) == 2 and metric.takes != "numbers"
    if len(given) > 1 and np.ptp(given) == 0:
        return Explanation([say("prediction-constant", "hint")], "constant")
    if is_binary and metric.reaches(metric.of(split.truth, 1 - given), spec.thresholds[0][0]):
        is_better = not metric.reaches(metric.of(split.truth, given), spec.thresholds[0][0])
        return Explanation([say("prediction-inverted", "hint")], "inverted") if is_better else Explanation()
    return Explanation()


def _by_thresholds(spec: PredictionSpec, split: Split, given: np.ndarray) -> Score:
    metric, name = METRICS[spec.metric], spec.metric
    figure, baseline = metric.of(split.truth, given), metric.baseline(split.truth)
    reached = [
        (threshold, share) for threshold, share in spec.thresholds if metric.reaches(figure, threshold)
    ]
    credit = reached[-1][1] if reached else 0.0
    details: list[Detail] = [say("prediction-hidden" if split.hidden else "prediction-public")]
    if reached or not metric.reaches(baseline, figure):
        # Rounding must not seem to take back a threshold that was reached.
        shown = (min if metric.is_error else max)([metric.rounded(figure), *(own for own, _ in reached)])
        details.append(
            say(
                "prediction-figure",
                "good" if reached else "bad",
                metric=name,
                figure=f"{shown:g}",
                baseline=f"{metric.rounded(baseline):g}",
            )
        )
    else:
        details.append(
            say("prediction-below-baseline", "bad", metric=name, baseline=f"{metric.rounded(baseline):g}")
        )
    if credit == 1:
        return Score("passed", 1, details=details)
    details.append(say("prediction-next", "hint", threshold=f"{spec.thresholds[len(reached)][0]:g}"))
    return Score("partial" if credit else "failed", credit, details=details)
