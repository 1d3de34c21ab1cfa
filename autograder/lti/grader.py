"""Grades what is queued. The queue is the database, so a restart goes on where the last run ended."""

import logging
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait

from django.db.models import F

from autograder.engine import unjudged
from autograder.engine.versions import with_chosen
from autograder.errors import UsageError
from autograder.lti.models import Attempt, Grading
from autograder.lti.site import catalogue
from autograder.lti.standing import changing
from autograder.lti.uploads import as_submission
from autograder.policy.regrading import keep_earlier_results
from autograder.results import Result, say
from autograder.submissions.model import Submission
from autograder.workers import Executor

log = logging.getLogger(__name__)


class GradingQueue:
    def __init__(self, open_executor: Callable[[], Executor]) -> None:
        self._open_executor = open_executor
        self._executor: Executor | None = None
        self._running: dict[Future[Result], Attempt] = {}

    @property
    def executor(self) -> Executor:
        self._executor = self._executor or self._open_executor()
        return self._executor

    def step(self, seconds: float) -> bool:
        """Starts what there is room for and stores what ends within this time. False if there is no work."""
        try:
            self._start()
            if not self._running:
                return False
            for future in wait(self._running, seconds, FIRST_COMPLETED).done:
                self._finish(future)
        except UsageError:
            # Nothing can be graded just now. The attempts stay queued, and the next step starts afresh.
            self.close()
            raise
        return True

    def _start(self) -> None:
        if not Attempt.objects.filter(queued=True).exists():
            return
        assignments = catalogue().assignments
        queued = (
            Attempt.objects.filter(queued=True, student__activity__assignment__in=list(assignments))
            .exclude(pk__in=[attempt.pk for attempt in self._running.values()])
            .select_related("student__activity")
            # New uploads, whose students are waiting, go before regrades.
            .order_by(F("max_score").asc(nulls_first=True), "pk")
        )
        for attempt in list(queued[: max(0, self.executor.capacity - len(self._running))]):
            student = attempt.student
            submission = as_submission(student.user_id, attempt.filename, bytes(attempt.upload.content))
            checks = assignments[student.activity.assignment].checks
            self._running[self.executor.submit(checks, with_chosen(checks, submission, attempt.chosen))] = (
                attempt
            )

    def _finish(self, future: Future[Result]) -> None:
        # If storing fails, the attempt is still queued and is graded again.
        attempt = self._running.pop(future)
        try:
            result = future.result()
            result.model_dump_json()
        except UsageError:
            raise
        except Exception:
            log.exception("Grading attempt %d failed", attempt.pk)
            checks = catalogue().assignments[attempt.student.activity.assignment].checks
            result = unjudged(
                checks, Submission(attempt.student.user_id), "grader_error", say("answer-grader-error")
            )
        _store(attempt, result)

    def close(self) -> None:
        executor, self._executor, self._running = self._executor, None, {}
        if executor:
            executor.close()


def _store(attempt: Attempt, result: Result) -> None:
    with changing(attempt.student_id):
        kept: list[str] = []
        if earlier := Grading.objects.filter(attempt=attempt).first():
            result, kept = keep_earlier_results(result, Result.model_validate_json(earlier.result))
        Grading(attempt=attempt, result=result.model_dump_json()).save()
        outcome = {"regrade_failed": True} if kept else {"regrade_failed": False, "checks": result.checks}
        Attempt.objects.filter(pk=attempt.pk).update(queued=False, **outcome)
