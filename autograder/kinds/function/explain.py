"""Says what is wrong with a function or class: for each label at fault, a cause and a case that shows it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from autograder.checks.exceptions import Diagnosis, named
from autograder.checks.protocol import Context, Explanation, Request
from autograder.checks.trials import (
    Trial,
    diagnose_exceptions,
    diagnose_forbidden,
    explain_trials,
    failing,
    shown_trial,
)
from autograder.kinds.function import examples, gradients, value_faults
from autograder.kinds.function.outcomes import LabelOutcome
from autograder.kinds.function.probe import RETURNED
from autograder.kinds.function.spec import FunctionSpec
from autograder.kinds.function.trials import behaves_like, complexity, trials_of, unmet_requirement
from autograder.results import Detail, Hint, say
from autograder.values.compare import Difference, differences, matches, paired_parts
from autograder.values.numbers import numbers_in, with_numbers
from autograder.values.show import behaviour_digest

_MOST_LABELS_SHOWN = 3


def explain(spec: FunctionSpec, context: Context, outcomes: Sequence[LabelOutcome]) -> Explanation:
    at_fault = [outcome for outcome in outcomes if failing(outcome.trials) and not outcome.follows]
    if not spec.steps or not any(failing(outcome.trials) for outcome in outcomes):
        return _explain_label(spec, context, outcomes[0])
    # A forbidden call is seen for a whole case, so no step can be named for it.
    if barred := next((own for own in outcomes if diagnose_forbidden(spec, own.trials)), None):
        return _explain_label(spec, context, barred)
    details: list[Detail] = []
    found: list[Explanation] = []
    for outcome, *alike in list(_by_cause(at_fault))[:_MOST_LABELS_SHOWN]:
        found.append(_explain_label(spec, context, outcome))
        details += [say("code-step", "bad", label=outcome.label), *found[-1].details]
        if alike:
            details.append(say("code-step-likewise", labels=", ".join(other.label for other in alike)))
    for cause in dict.fromkeys(outcome.follows for outcome in outcomes if outcome.follows):
        labels = ", ".join(outcome.label for outcome in outcomes if outcome.follows == cause)
        details.append(say("code-step-follows", "hint", labels=labels, cause=str(cause)))
    mistake = next((own.mistake for own in found if own.mistake), None)
    return Explanation(details, mistake, behaviour_digest([own.behaviour for own in found]))


def _by_cause(outcomes: Sequence[LabelOutcome]) -> Iterator[list[LabelOutcome]]:
    """Together, those that fail through one known mistake, one exception or one stop."""
    groups: dict[object, list[LabelOutcome]] = {}
    for outcome in outcomes:
        seen = failing(outcome.trials)[0].seen
        shared = (outcome.known and outcome.known.id) or seen.stop or seen.failure
        groups.setdefault(repr(shared) if shared else outcome.label, []).append(outcome)
    return iter(groups.values())


def _explain_label(spec: FunctionSpec, context: Context, outcome: LabelOutcome) -> Explanation:
    shown = shown_trial(outcome.trials, lambda trial: complexity(spec, trial.case.group, trial.case.args))
    return explain_trials(
        spec,
        context,
        outcome.trials,
        shown=shown,
        example=partial(examples.example, spec, context.name),
        diagnose=partial(_diagnose, spec, context, outcome),
        known=outcome.known,
        figures=[*examples.plots(spec, outcome.trials), *gradients.remarks(spec, context, outcome.trials)],
    )


def _diagnose(spec: FunctionSpec, context: Context, outcome: LabelOutcome) -> Diagnosis | None:
    own = list(context.parameters[: len(spec.parameters)])
    if not (spec.steps or spec.probe) and own != spec.parameters and sorted(own) == sorted(spec.parameters):
        return named("parameter_order", "code", parameters=", ".join(spec.parameters))
    found = _diagnose_all(spec, outcome) or _diagnose_by_group(spec, outcome)
    if found and found.mistake == "overflow" and _gives_no_number_when_small(spec, context, outcome.trials):
        return replace(named("not_finite", "code"), subject=found.subject)
    return found


def _gives_no_number_when_small(spec: FunctionSpec, context: Context, trials: Sequence[Trial]) -> bool:
    """Then large inputs only happen to bring about a special case, such as a cluster without a point."""
    trial = failing(trials)[0]
    if not trial.seen.finished:
        return False
    factor = 1 / max(value_faults.largest_input(trial), 1)
    args = with_numbers(
        trial.case.args, lambda _, own: own * factor if np.asarray(own).dtype.kind == "f" else own
    )
    (seen,) = context.observe(Request([args], spec.probe_options()))
    again = (own for own in trials_of(spec, trial.index, seen) if own.case.step.key == trial.case.step.key)
    return any(np.isnan(part).any() for own in again for part in numbers_in(own.value))


def _diagnose_by_group(spec: FunctionSpec, outcome: LabelOutcome) -> Diagnosis | None:
    """With two mistakes, no cause explains every case. One may still explain a whole group that is wrong throughout."""
    groups = [[trial for trial in outcome.trials if trial.case.group == at] for at in range(len(spec.groups))]
    found = []
    for group, trials in zip(spec.groups, groups, strict=True):
        if len(trials) < 2 or len(failing(trials)) < len(trials) or len(trials) == len(outcome.trials):
            continue
        gives_values = all(trial.seen.finished for trial in trials)
        known = (
            m
            for m in spec.mistakes
            if gives_values and all(behaves_like(t, m.outputs[t.index]) for t in trials)
        )
        if not group.edge and (mistake := next(known, None)):
            found.append(Diagnosis(mistake.id, Hint(text=mistake.text)))
        elif raised := diagnose_exceptions(trials):
            found.append(raised)
    found = list({own.mistake: own for own in found}.values())
    return replace(found[0], further=[own.detail for own in found[1:2]]) if found else None


def _diagnose_all(spec: FunctionSpec, outcome: LabelOutcome) -> Diagnosis | None:
    trials = outcome.trials
    if outcome.changes_input:
        index = min(index for trial in trials for index in trial.seen.changed)
        return named("changes_input", "code", name=spec.parameters[min(index, len(spec.parameters) - 1)])
    raised = diagnose_exceptions(trials)
    if raised and raised.mistake not in ("array_as_condition", "array_as_number"):
        return raised
    if spec.requirements:
        finished = [trial for trial in failing(trials) if trial.seen.finished]
        found = (unmet_requirement(spec.requirements, trial.case.args, trial.value) for trial in finished)
        unmet = next(filter(None, found), None)
        return Diagnosis(unmet.id, Hint(text=unmet.text)) if unmet else raised
    # Where single numbers work, these can say more than those two exceptions do.
    return (
        _not_in_place(spec, trials)
        or value_faults.diagnose(spec, trials)
        or _diagnose_part(spec, trials)
        or raised
    )


def _not_in_place(spec: FunctionSpec, trials: Sequence[Trial]) -> Diagnosis | None:
    """An argument that should have been updated is still as it was given."""
    wrong = failing(trials)
    for at in spec.in_place if all(isinstance(trial.value, dict) for trial in wrong) else ():
        name = spec.parameters[at]
        is_untouched = all(matches(trial.value.get(name), trial.case.args[at], 0) for trial in wrong)
        if is_untouched and not all(matches(t.case.expected[name], t.case.args[at], 0) for t in wrong):
            return named("not_in_place", "code", name=name)
    return None


def _diagnose_part(spec: FunctionSpec, trials: Sequence[Trial]) -> Diagnosis | None:
    """Of a result with several parts, such as `(dx, dw, db)`: what is wrong with the first wrong part."""
    shown = shown_trial(trials)
    if shown is None or not all(trial.seen.finished for trial in trials):
        return None
    first = next(differences(shown.value, shown.case.expected, shown.case.tolerance), None)
    if first is None or not first.path:
        return None
    narrowed = []
    for trial in trials:
        part = next((p for p in paired_parts(trial.value, trial.case.expected) if p.path == first.path), None)
        if part is None:
            return None
        tolerance = replace(trial.case.tolerance, slack={"": trial.case.tolerance.slack.get(first.path, 0.0)})
        passed = not isinstance(part, Difference) and matches(part.actual, part.expected, tolerance)
        case = replace(trial.case, expected=part.expected, tolerance=tolerance)
        narrowed.append(replace(trial, case=case, value=part.actual, passed=passed))
    found = value_faults.diagnose(spec, narrowed)
    is_whole_result = first.path == f"[{RETURNED!r}]"
    if found is None or (found.mistake in ("no_return", "prints_result") and not is_whole_result):
        return None
    subject = say("code-about-part", part=examples.part_name(spec, first.path))
    return found if is_whole_result else replace(found, subject=subject)
