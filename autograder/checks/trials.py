"""What all checks of code share: cases beside their outcomes, credit by group, and what may be shown."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pydantic import ValidationError

from autograder.checks.code import CodeSpec, Group, KnownMistake
from autograder.checks.exceptions import (
    Diagnosis,
    diagnose_failures,
    named,
    safe_type_name,
    stop_message,
    tracebacks,
)
from autograder.checks.observations import NOT_RUN, Observation, Stop
from autograder.checks.protocol import Context, Explanation, Score
from autograder.results import Detail, Example, GroupOutcome, Groups, Hint, Status, say
from autograder.values.show import behaviour_digest
from autograder.values.wire import WireError

MINOR_FAULT_CREDIT = 0.5


@dataclass(frozen=True)
class Trial:
    index: int
    case: Any
    """A `Case` of the kind's own class."""
    seen: Observation
    value: Any
    """The observed value in the form that its check works with. None unless the case finished."""
    passed: bool


def make_trials(
    spec: CodeSpec,
    observations: Sequence[Observation],
    is_right: Callable[[Any, Any], bool],
    parse: Callable[[Any, Any], Any] = lambda case, value: value,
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


def known_mistake(
    spec: CodeSpec, trials: Sequence[Trial], behaves_like: Callable[[Trial, Any], bool]
) -> KnownMistake | None:
    """The first of the author's mistakes whose outputs a wrong answer gives on every case."""
    if not failing(trials) or any(trial.seen.stop for trial in trials):
        return None
    matching = (m for m in spec.mistakes if all(behaves_like(t, m.outputs[t.index]) for t in trials))
    return next(matching, None)


def diagnose_exceptions(trials: Sequence[Trial]) -> Diagnosis | None:
    shown = shown_trial(trials)
    return diagnose_failures(
        [trial.seen.failure for trial in failing(trials)], shown.seen.failure if shown else None
    )


def score_trials(
    spec: CodeSpec,
    trials: Sequence[Trial],
    *,
    explain: Callable[[], Explanation],
    known: KnownMistake | None = None,
    minor_fault: bool = False,
) -> Score:
    """Credit by group. An answer that is right but for a `minor_fault` earns at least `MINOR_FAULT_CREDIT`."""
    planned = [case.group for case in spec.cases]
    groups, credit = (
        group_outcomes(spec.groups, trials, planned),
        credit_by_group(spec.groups, trials, planned),
    )
    wrong = failing(trials)
    if not wrong and len(trials) == len(spec.cases):
        return Score("passed", 1, details=[groups], explain=explain)
    mistake = known.id if known else None
    if forbidden := diagnose_forbidden(spec, trials):
        credit, mistake = 0.0, forbidden.mistake
    elif known and known.credit is not None:
        credit = known.credit
    elif minor_fault:
        credit = max(credit, MINOR_FAULT_CREDIT)
    return Score(status_of(wrong, credit), credit, mistake, [groups], explain)


def status_of(wrong: Sequence[Trial], credit: float) -> Status:
    if stop := next((trial.seen.stop for trial in wrong if trial.seen.stop), None):
        return stop.status
    if credit:
        return "partial"
    return "error" if all(trial.seen.failure for trial in wrong) else "failed"


def explain_trials(
    spec: CodeSpec,
    context: Context,
    trials: Sequence[Trial],
    *,
    shown: Trial | None,
    example: Callable[[Trial], list[Detail]],
    diagnose: Callable[[], Diagnosis | None],
    known: KnownMistake | None = None,
    figures: Sequence[Detail] = (),
) -> Explanation:
    """`example` describes a public trial. `diagnose` is asked about a wrong answer that has no known mistake."""
    wrong = failing(trials)
    if not wrong:
        return Explanation([say("code-passed", "good"), *figures])
    stop = next((trial.seen.stop for trial in wrong if trial.seen.stop), None)
    forbidden = diagnose_forbidden(spec, trials)
    foreseen = Diagnosis(known.id, Hint(text=known.text)) if known else None
    diagnosis = forbidden or foreseen or (None if stop else diagnose())
    details: list[Detail] = (
        [*filter(None, [diagnosis.subject]), diagnosis.detail, *diagnosis.further] if diagnosis else []
    )
    if stop:
        # A signal's name or an exit code could spell out a hidden case.
        public_stop = shown.seen.stop if shown and shown.seen.stop else stop.model_copy(update={"detail": ""})
        details.append(stop_message(public_stop, context.limits, context.seconds))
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
            details += tracebacks(shown.seen.failure, context.limits)
        elif shown.seen.failure and shown.seen.stop and shown.seen.stop.reason != "time":
            details.append(shown.seen.failure.traceback().model_copy(update={"error": ""}))
    behaviour = behaviour_digest([_behaviour(trial) for trial in trials])
    return Explanation([*details, *figures], diagnosis.mistake if diagnosis else None, behaviour)


def _behaviour(trial: Trial) -> Any:
    if trial.seen.stop or trial.seen.failure:
        return trial.seen.stop.reason if trial.seen.stop else trial.seen.failure and trial.seen.failure.type
    return getattr(trial.value, "behaviour", trial.value) if not trial.passed else "passed"


def _outcomes_by_group(
    groups: Sequence[Group], trials: Sequence[Trial], planned: Sequence[int]
) -> dict[int, Any]:
    outcomes = {}
    for number in sorted(set(planned)):
        own = [trial for trial in trials if trial.case.group == number]
        outcomes[number] = (
            "failed"
            if failing(own) and not _fails_as_elsewhere(groups, trials, number)
            else "passed"
            if len(own) == planned.count(number)
            else "not_run"
        )
    return outcomes


def _fails_as_elsewhere(groups: Sequence[Group], trials: Sequence[Trial], number: int) -> bool:
    """Whether an edge is handled, apart from an exception that an ordinary group has paid for already."""

    def exception(trial: Trial) -> object:
        failure = trial.seen.failure
        return failure and not trial.seen.stop and (failure.type, [frame.line for frame in failure.frames])

    own = [trial for trial in trials if trial.case.group == number]
    paid = [exception(trial) for trial in failing(trials) if not groups[trial.case.group].edge]
    is_shown_right = groups[number].edge and len(failing(own)) < len(own)
    return is_shown_right and all(exception(trial) and exception(trial) in paid for trial in failing(own))


def group_outcomes(groups: Sequence[Group], trials: Sequence[Trial], planned: Sequence[int]) -> Groups:
    """`planned` holds the group of each trial that should have run."""
    outcomes = _outcomes_by_group(groups, trials, planned)
    return Groups(groups=[GroupOutcome(name=groups[at].name, outcome=own) for at, own in outcomes.items()])


def credit_by_group(groups: Sequence[Group], trials: Sequence[Trial], planned: Sequence[int]) -> float:
    """The weight of the groups that passed throughout. Edge groups count only beside an ordinary one."""
    outcomes = _outcomes_by_group(groups, trials, planned)
    passed = [groups[at] for at, outcome in outcomes.items() if outcome == "passed"]
    if len(passed) < len(outcomes) and all(group.edge for group in passed):
        return 0.0
    return sum(group.weight for group in passed) / sum(groups[at].weight for at in outcomes)


def as_follow_through(score: Score, earlier: str) -> Score:
    """The answer stays wrong, but its one fault has been paid for already."""

    def explain() -> Explanation:
        found = score.explain()
        examples = [detail for detail in found.details if isinstance(detail, Example)]
        return replace(found, details=[say("code-follow_through", "hint", name=earlier), *examples])

    return Score("partial", 1.0, "follow_through", score.details, explain)
