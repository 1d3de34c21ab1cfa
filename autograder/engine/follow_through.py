"""Takes no points from an answer that is wrong only because it builds on a wrong value."""

from dataclasses import replace

from autograder.checks.observations import Observation
from autograder.checks.protocol import Context, Request, Score
from autograder.engine.checks import Checks, ExerciseCheck
from autograder.engine.replies import Runner
from autograder.results import say

_WRONG = ("failed", "partial", "error")


def with_right_values(
    checks: Checks, check: ExerciseCheck, score: Score, context: Context, runner: Runner
) -> Score:
    """Runs the file afresh with the right values. Their points are settled, and only pass or fail comes back."""
    if score.status not in _WRONG or score.credit == 1 or not check.spec.is_code:
        return score
    wrong = {name for name, earlier in context.earlier.items() if earlier.status in (*_WRONG, "review")}
    values = {own.id: own.spec.right_value for own in checks.exercises if own.id in wrong}
    if not (assuming := {name: value for name, value in values.items() if value is not None}):
        return score

    def observe(request: Request) -> list[Observation]:
        return runner.observe(check, replace(request, assuming=assuming), False)

    indices = range(len(check.spec.all_cases()))
    seen = observe(check.spec.request(indices, check.seconds))
    if (
        len(seen) < len(indices)
        or check.spec.score(seen, replace(context, earlier={}, observe=observe)).status != "passed"
    ):
        return score
    return Score("partial", 1, "follow_through", [say("answer-follows", "hint", name=next(iter(assuming)))])
