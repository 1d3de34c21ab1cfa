"""What the checks share whose answer is only read, not run on cases."""

from autograder.checks.exceptions import stop_message, tracebacks
from autograder.checks.observations import Observation
from autograder.checks.protocol import Context, Score


def unread(seen: Observation, context: Context) -> Score | None:
    """The score where even reading the answer raised or was stopped. None if there is a value to judge."""
    if seen.stop:
        return Score(seen.stop.status, details=[stop_message(seen.stop, context.limits, context.seconds)])
    return Score("error", details=tracebacks(seen.failure, context.limits)) if seen.failure else None
