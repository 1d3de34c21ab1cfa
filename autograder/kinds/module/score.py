"""Judges an nn.Module by its behaviour, whatever its attributes are called and however it stores its weights."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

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
    UNKNOWN_LAYOUT,
    UNKNOWN_RANDOMNESS,
    Finding,
    Seen,
    closest,
    common_fault,
)
from autograder.kinds.module.spec import ModuleSpec, Response
from autograder.results import say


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


def _behaves_like(trial: Trial, responses: list[Response] | None) -> bool:
    if trial.value is None or responses is None:
        return trial.value is None and responses is None
    return closest(trial.value.responses, responses) == []
