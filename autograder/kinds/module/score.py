"""Judges an nn.Module by its behaviour, whatever its attributes are called and however it stores its weights."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from autograder.checks.observations import Observation
from autograder.checks.protocol import Context, Score
from autograder.checks.trials import (
    Trial,
    as_follow_through,
    failing,
    known_mistake,
    make_trials,
    score_trials,
)
from autograder.kinds.module.explain import explain
from autograder.kinds.module.findings import (
    MINOR,
    TOLERANCE,
    UNKNOWN_LAYOUT,
    UNKNOWN_RANDOMNESS,
    Finding,
    Seen,
    closest,
    common_fault,
)
from autograder.kinds.module.spec import ModuleSpec, Response
from autograder.results import say
from autograder.values.compare import matches


def score(spec: ModuleSpec, observations: Sequence[Observation], context: Context) -> Score:
    trials = make_trials(
        spec,
        observations,
        lambda case, found: found.fault is None,
        lambda case, value: Finding(case, Seen.model_validate(value), spec.activation),
        may_change_input=True,
    )
    wrong = failing(trials)
    known = known_mistake(spec, trials, _behaves_like)
    faults = {trial.value and trial.value.fault for trial in wrong}
    if faults and faults <= {UNKNOWN_LAYOUT, UNKNOWN_RANDOMNESS} and not known:
        return Score("review", details=[say(f"module-{min(faults)}")])
    is_minor = bool(faults) and faults <= MINOR
    found = score_trials(
        spec,
        trials,
        explain=partial(explain, spec, context, trials, known),
        known=known,
        minor_fault=is_minor,
    )
    if not is_minor or found.mistake == "ready_made":
        return found
    found = replace(found, mistake=found.mistake or common_fault([trial.value for trial in wrong]))
    same = [name for name, earlier in context.earlier.items() if earlier.mistake == found.mistake]
    return as_follow_through(found, same[0]) if same and found.mistake else found


def progress(spec: ModuleSpec, index: int, observation: Observation) -> float:
    case, seen = spec.cases[index], Seen.model_validate(observation.value)
    if seen.shapes != case.shapes:
        return 0.2 if seen.shapes else 0.1
    if not seen.is_glance:
        fault = Finding(case, seen, spec.activation).fault
        return 1.0 if fault is None else 0.8 if fault in MINOR else 0.3 if fault == "parameter_count" else 0.5
    shares = [
        np.mean([matches(*pair, TOLERANCE) for pair in zip(_outputs(own), _outputs(right), strict=False)])
        for own in seen.responses
        for right in case.responses
        if own.period == right.period and seen.holds_weights
    ]
    return 0.5 + 0.5 * float(max(shares)) if shares else 0.3


def _outputs(response: Response) -> list[Any]:
    first = next(iter(response.training), None)
    return first if isinstance(first, list) and first else [first]


def _behaves_like(trial: Trial, responses: list[Response] | None) -> bool:
    if trial.value is None or responses is None:
        return trial.value is None and responses is None
    return closest(trial.value.responses, responses) == []
