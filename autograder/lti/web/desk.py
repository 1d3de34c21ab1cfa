"""The tutor's desk, over one activity's attempts."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace

from django.db import transaction
from django.db.models import F, Q
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token

from autograder.lti.models import Activity, Attempt, Student
from autograder.lti.site import catalogue
from autograder.lti.standing import as_shown, changing
from autograder.lti.uploads import as_submission
from autograder.lti.web.guard import content_policy
from autograder.lti.web.visits import Visit, visited_by
from autograder.policy.decisions import StudentDecisions
from autograder.policy.rubrics import Rubric
from autograder.results import Result, say
from autograder.review.books import Books, Progress, State
from autograder.review.cases import WHOLE, Case
from autograder.review.web import Desk
from autograder.submissions.model import Submission

log = logging.getLogger(__name__)

_read: dict[int, tuple[object, Case]] = {}
"""By attempt, its case and what that was read at, so that a page need not read the whole class's results."""


@visited_by("instructor")
def desk(request: HttpRequest, visit: Visit, route: str = "") -> HttpResponse:
    headers, back = {"X-CSRFToken": get_token(request)}, (visit.home, say("lti-back-to-class"))
    reply = Desk(_ActivityBooks(visit), visit.language, headers, back).respond(
        request.method, route, request.GET.dict(), request.body
    )
    response = HttpResponse(reply.body, reply.content_type, reply.status)
    if reply.nonce:
        response["Content-Security-Policy"] = content_policy(request, f"'nonce-{reply.nonce}'")
    return response


class _ActivityBooks(Books):
    """A case is an attempt that can bear on a student's score. It lives for one request."""

    def __init__(self, visit: Visit) -> None:
        self._visit = visit
        self.checks, self.tasks = visit.served.checks, visit.served.tasks
        self._activity = Activity.objects.filter(pk=visit.activity.pk)

    def state(self) -> State:
        is_waiting = Q(is_open=True) & (Q(student__needs_a_person=True) | Q(student__total__isnull=False))
        attempts = self._visit.attempts.filter(is_waiting | ~Q(overrides={}) | ~Q(chosen=[]))
        rows = (
            attempts.filter(grading__isnull=False)
            .order_by("pk")
            .annotate(
                name=F("student__name"),
                user=F("student__user_id"),
                total=F("student__total"),
                counted=F("student__counted"),
            )
        )
        counts = catalogue().config.settings_for(self._visit.activity.assignment).counts
        cases, decisions = {}, {}
        for row in rows.values_list(named=True):
            key = str(row.id)
            decisions[key] = StudentDecisions(overrides=row.overrides, total=row.total, file=row.chosen)
            if counts == "last" and row.id != row.counted and not row.chosen:
                continue
            name = (row.name or row.user) + (f" (#{row.number})" if row.number > 1 else "")
            stamp = (
                name,
                row.checks,
                row.queued,
                row.regrade_failed,
                row.score,
                row.is_open,
                row.chosen,
                row.counted,
            )
            known, case = _read.get(row.id, (None, None))
            if case is None or known != stamp or WHOLE in case.answers:
                case = replace(Case.of(key, name, self.result(key)), is_being_graded=row.queued)
                _read[row.id] = stamp, case
            cases[key] = case
        rubrics = self._activity.values_list("rubrics", flat=True).get()
        return State(
            cases,
            decisions,
            {
                name: Rubric.model_validate(dict(own, items=dict(own["items"])))
                for name, own in rubrics.items()
            },
        )

    def result(self, case: str) -> Result:
        attempt = Attempt.objects.select_related("student", "grading").get(pk=case)
        return as_shown(attempt.student, attempt)

    def submission(self, case: str) -> Submission:
        attempt = self._visit.attempt(int(case))
        return as_submission(attempt.student.user_id, attempt.filename, bytes(attempt.upload.content))

    @contextmanager
    def locked(self, cases: Sequence[str]) -> Iterator[None]:
        with transaction.atomic():
            self._activity.select_for_update().get()
            attempts = self._visit.attempts.filter(pk__in=[case for case in cases if case.isdecimal()])
            list(Student.objects.select_for_update().filter(pk__in=attempts.values("student")).order_by("pk"))
            yield

    def write(self, decisions: Mapping[str, StudentDecisions], rubrics: Mapping[str, Rubric]) -> None:
        for case, student_id in self._visit.attempts.filter(pk__in=list(decisions)).values_list(
            "pk", "student"
        ):
            own, attempt = decisions[str(case)], Attempt.objects.filter(pk=case)
            with changing(student_id) as student:
                stored = own.model_dump(include={"overrides", "total", "file"})
                attempt.update(overrides=stored["overrides"])
                attempt.exclude(chosen=own.file).update(chosen=own.file, queued=True)
                student.total = stored["total"]
            log.info(
                "Instructor %r, student %d: attempt %d: %s", self._visit.user_id, student_id, case, stored
            )
        if rubrics:
            # As pairs, since PostgreSQL would sort an object's keys.
            new = {
                name: {"start": own.start, "items": list(own.items.items())} for name, own in rubrics.items()
            }
            self._activity.update(rubrics=self._activity.get().rubrics | new)

    def progress(self) -> Progress:
        if self._visit.attempts.filter(queued=True).exclude(chosen=[]).exists():
            return Progress(say("review-grading"), is_busy=True)
        return Progress(say("review-service-fresh"))
