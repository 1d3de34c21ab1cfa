"""Takes no points from an answer for the faults of the earlier values and functions that it builds on.

The file runs afresh with those put right. Their points are settled, and only the credit comes back from that run.
"""

from collections.abc import Callable
from dataclasses import replace

from autograder.checks.protocol import Context, Score
from autograder.engine.checks import Checks, ExerciseCheck
from autograder.engine.replies import Assumptions, OpenSolution, Runner
from autograder.engine.solution_calls import SolutionCalls
from autograder.results import say

_WRONG = ("failed", "partial", "error", "limit")


def with_follow_through(
    checks: Checks,
    check: ExerciseCheck,
    score: Score,
    context: Context,
    runner: Runner,
    credit_in: Callable[[Runner], float],
    open_solution: OpenSolution | None,
) -> Score:
    if score.status not in _WRONG or score.credit == 1 or not check.spec.is_code or open_solution is None:
        return score
    wrong = {name: own for name, own in context.earlier.items() if own.status != "passed"}
    answered = [own for own in checks.exercises if own.id in wrong and wrong[own.id].status != "missing"]
    values = {own.id: own.spec.right_value for own in answered if own.spec.right_value is not None}
    sources = {name: own for name, own in checks.called_solutions.get(check.id, {}).items() if name in wrong}
    if not values and not sources:
        return score

    def again(functions: dict[str, str], own_ways: bool) -> tuple[float, SolutionCalls]:
        with SolutionCalls(checks, functions, open_solution) as calls:
            assumptions = Assumptions(values, list(functions), own_ways, calls.reply)
            with runner.assuming(check, assumptions) as second:
                return credit_in(second), calls

    credit, calls = again(sources, own_ways=False)
    # The answer may rely on how the student's own functions hand back their results, so keep what can be kept.
    roots = {name: source for name, source in sources.items() if wrong[name].credit < 1}
    if credit < 1 and (values or roots) and (calls.has_other_ways or calls.called - roots.keys()):
        credit = max(credit, again(roots, own_ways=True)[0])

    # The root of a chain is the one that has lost points itself.
    mended = [name for name in wrong if name in values or name in sources]
    charged = {name for name in mended if wrong[name].credit < 1 and wrong[name].status != "review"}
    cause = min(mended, key=lambda name: (name not in charged, name not in {*values, *calls.called}))
    if credit == 1:
        return Score("partial", 1, "follow_through", [say("answer-follows", "hint", name=cause)])
    if calls.is_used_up and score.status != "limit":
        note = say("answer-follows-undecided", "hint", name=cause)
        return Score("review", max(credit, score.credit), details=[note])
    if credit > score.credit:
        note = say("answer-follows-in-part", "hint", name=cause)
        return replace(score, status="partial", credit=credit, lead=[note])
    unanswered = [name for name in mended if name in calls.called and wrong[name].status == "missing"]
    lead = [*score.lead, *(say("code-uses-wrong-answer", name=own) for own in unanswered)]
    if lead and calls.called and calls.took_all and len(mended) == len(wrong):
        lead.append(say("answer-fails-anyway"))
    return replace(score, lead=lead)
