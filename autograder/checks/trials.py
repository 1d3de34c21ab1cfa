"""What all checks of code share: cases beside their outcomes, credit by group, and what may be shown."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pydantic import ValidationError

from autograder.checks.exceptions import (
    Diagnosis,
    diagnose_failures,
    named,
    safe_type_name,
    stop_message,
    tracebacks,
)
from autograder.checks.observations import Observation, Stop
from autograder.checks.specs import Case, CodeSpec
from autograder.checks.values import behaviour_digest
from autograder.config import Limits
from autograder.results import Detail, Example, GroupOutcome, Groups, Hint, Judgement, Status, say
from autograder.wire import WireError

NOT_RUN = Observation()


@dataclass(frozen=True)
class Setting:
    """What a check needs to know beyond its own cases."""

    name: str
    limits: Limits
    seconds: float
    inherited: Mapping[str, str] = field(default_factory=dict)
    """The recognised mistake of each earlier answer that this one uses."""


@dataclass(frozen=True)
class Trial:
    index: int
    case: Case
    seen: Observation
    value: Any
    """The observed value in the form that its check works with. None unless the case finished."""
    passed: bool


def make_trials(
    spec: CodeSpec,
    observations: Sequence[Observation],
    is_right: Callable[[Case, Any], bool],
    parse: Callable[[Case, Any], Any] = lambda case, value: value,
    *,
    may_change_input: bool = False,
) -> list[Trial]:
    trials = []
    for index, (case, seen) in enumerate(zip(spec.cases, observations, strict=True)):
        if seen is not NOT_RUN:
            try:
                value = parse(case, seen.value) if seen.finished else None
            except (ValidationError, WireError):
                seen, value = Observation(stop=Stop(reason="protocol")), None
            clean = seen.finished and not seen.forbidden and (may_change_input or not seen.changed)
            trials.append(Trial(index, case, seen, value, clean and is_right(case, value)))
    return trials


def failing(trials: Sequence[Trial]) -> list[Trial]:
    return [trial for trial in trials if not trial.passed]


def shown_trial(trials: Sequence[Trial], size: Callable[[Trial], Any] = lambda trial: 0) -> Trial | None:
    """The failing public case to talk about: the one that was stopped, or else the smallest."""
    public = [trial for trial in failing(trials) if not trial.case.hidden]
    return min(public, key=lambda trial: (trial.seen.stop is None, size(trial)), default=None)


def diagnose_forbidden(spec: CodeSpec, trials: Sequence[Trial]) -> Diagnosis | None:
    called = {path for trial in trials for path in trial.seen.forbidden}
    return next((named("ready_made", "code", name=path) for path in spec.forbid if path in called), None)


def diagnose_known(
    spec: CodeSpec, trials: Sequence[Trial], behaves_like: Callable[[Trial, Any], bool]
) -> Diagnosis | None:
    for mistake in spec.mistakes:
        if all(behaves_like(trial, mistake.outputs[trial.index]) for trial in trials):
            return Diagnosis(mistake.id, Hint(text=mistake.text))
    return None


def diagnose_exceptions(trials: Sequence[Trial]) -> Diagnosis | None:
    shown = shown_trial(trials)
    return diagnose_failures(
        [trial.seen.failure for trial in failing(trials)], shown.seen.failure if shown else None
    )


def conclude(
    spec: CodeSpec,
    setting: Setting,
    trials: Sequence[Trial],
    *,
    shown: Trial | None,
    example: Callable[[Trial], list[Detail]],
    diagnose: Callable[[], Diagnosis | None],
    figures: Sequence[Detail] = (),
    least_credit: float = 0.0,
) -> Judgement:
    """`example` describes a public trial, and `diagnose` is asked only about an answer that failed."""
    groups, credit = _by_group(spec, trials)
    wrong = failing(trials)
    if not wrong and len(trials) == len(spec.cases):
        return Judgement(status="passed", credit=1, details=[say("code-passed", "good"), *figures, groups])

    stop = next((trial.seen.stop for trial in wrong if trial.seen.stop), None)
    forbidden = diagnose_forbidden(spec, trials)
    diagnosis = forbidden or (None if stop else diagnose())
    credit = 0.0 if forbidden else max(credit, least_credit)
    details: list[Detail] = [diagnosis.detail] if diagnosis else []
    if stop:
        # A signal's name or an exit code could spell out a hidden case.
        public_stop = shown.seen.stop if shown and shown.seen.stop else stop.model_copy(update={"detail": ""})
        details.append(stop_message(public_stop, setting.limits, setting.seconds))
    if forbidden:
        pass
    elif shown is None:
        failure = next((trial.seen.failure for trial in wrong if trial.seen.failure and not stop), None)
        details.append(
            say("code-hidden-raises", "bad", type=safe_type_name(failure))
            if failure
            else say("code-hidden", "bad")
        )
    else:
        if not shown.seen.stop:
            details.append(say("code-raises" if shown.seen.failure else "code-differs", "bad"))
        details += example(shown)
        if shown.seen.failure and not shown.seen.stop:
            details += tracebacks(shown.seen.failure, setting.limits)
        elif shown.seen.failure and shown.seen.stop and shown.seen.stop.reason != "time":
            details.append(shown.seen.failure.traceback().model_copy(update={"error": ""}))

    status: Status = "partial" if credit else "failed"
    if stop:
        status = stop.status
    elif not credit and all(trial.seen.failure for trial in wrong):
        status = "error"
    return Judgement(
        status=status,
        credit=credit,
        mistake=diagnosis and diagnosis.mistake,
        details=[*details, *figures, groups],
        behaviour=behaviour_digest([_behaviour(trial) for trial in trials]),
    )


def _behaviour(trial: Trial) -> Any:
    if trial.seen.stop or trial.seen.failure:
        return trial.seen.stop.reason if trial.seen.stop else trial.seen.failure and trial.seen.failure.type
    return getattr(trial.value, "behaviour", trial.value) if not trial.passed else "passed"


def _by_group(spec: CodeSpec, trials: Sequence[Trial]) -> tuple[Groups, float]:
    outcomes = []
    for number, group in enumerate(spec.groups):
        own = [trial for trial in trials if trial.case.group == number]
        complete = len(own) == sum(case.group == number for case in spec.cases)
        outcome: Any = "failed" if failing(own) else "passed" if complete else "not_run"
        outcomes.append(GroupOutcome(name=group.name, outcome=outcome))
    passed = [group for group, found in zip(spec.groups, outcomes, strict=True) if found.outcome == "passed"]
    earned = sum(group.weight for group in passed) if any(not group.edge for group in passed) else 0
    return Groups(groups=outcomes), earned / sum(group.weight for group in spec.groups)


def as_follow_through(judgement: Judgement, earlier: str) -> Judgement:
    """The answer stays wrong, but its one fault has been paid for already."""
    details = [say("code-follow_through", "hint", name=earlier)]
    kept = [detail for detail in judgement.details if isinstance(detail, Example | Groups)]
    update = {"status": "partial", "credit": 1.0, "mistake": "follow_through", "details": [*details, *kept]}
    return judgement.model_copy(update=update)
