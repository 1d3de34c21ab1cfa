"""What an instructor changes: overrides, extensions, regrades, and sending a score again."""

import logging
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST
from pydantic import ValidationError

from autograder.lti.models import Delivery, Grading
from autograder.lti.refusals import Refusal, printable
from autograder.lti.site import catalogue
from autograder.lti.standing import changing, decided, send_again
from autograder.lti.web.common import attempt_page
from autograder.lti.web.instructor import student_page
from autograder.lti.web.pages import see_other
from autograder.lti.web.visits import Visit, visited_by
from autograder.policy.deadlines import in_zone
from autograder.policy.decisions import Override

log = logging.getLogger(__name__)

COMMENT_CHARACTERS = 2000
MOST_EXTRA_ATTEMPTS = 999


def _override(request: HttpRequest, most: float) -> dict[str, Any] | None:
    """As the form gives it. None takes an earlier one back."""
    if "remove" in request.POST:
        return None
    typed, comment = printable(request.POST.get("score", ""), 30), request.POST.get("comment", "")
    if len(comment) > COMMENT_CHARACTERS:
        raise Refusal(400, "lti-long-comment", limit=COMMENT_CHARACTERS)
    try:
        given = Override.model_validate({"score": typed, "comment": printable(comment, COMMENT_CHARACTERS)})
    except ValidationError:
        given = None
    if given is None or given.score > most:
        raise Refusal(400, "lti-bad-score", typed=typed, max=most)
    return given.model_dump()


def _record(visit: Visit, student_id: int, change: str) -> None:
    log.info("Instructor %r, student %d: %s", visit.user_id, student_id, change)


@require_POST
@visited_by("instructor")
def override(request: HttpRequest, visit: Visit, attempt_id: int) -> HttpResponse:
    attempt, exercise = visit.attempt(attempt_id), request.POST.get("exercise", "")
    if not Grading.objects.filter(attempt=attempt).exists():
        raise Refusal(409, "lti-not-graded")
    points = {answer.id: answer.max_score for answer in decided(attempt.student, attempt).exercises}
    if exercise not in points:
        raise Refusal(400, "lti-bad-request")
    try:
        given = _override(request, points[exercise])
    except Refusal as refusal:
        return attempt_page(request, visit, attempt, status=400, notice=refusal.message, typed=request.POST)
    with changing(attempt.student_id):
        attempt.refresh_from_db(fields=["overrides"])
        attempt.overrides = {name: o for name, o in (attempt.overrides | {exercise: given}).items() if o}
        attempt.save(update_fields=["overrides"])
    _record(visit, attempt.student_id, f"attempt {attempt.number}, {exercise}: {given}")
    return see_other(f"{visit.home}attempts/{attempt.pk}/?done=saved")


@require_POST
@visited_by("instructor")
def total(request: HttpRequest, visit: Visit, student_id: int) -> HttpResponse:
    student = visit.student(student_id)
    if student.counted is None:
        raise Refusal(409, "lti-not-graded")
    try:
        given = _override(request, student.counted.max_score)
    except Refusal as refusal:
        return student_page(request, visit, student, status=400, notice=refusal.message, typed=request.POST)
    with changing(student.pk) as student:
        student.total = given
    _record(visit, student.pk, f"total: {given}")
    return see_other(f"{visit.home}students/{student.pk}/?done=saved")


@require_POST
@visited_by("instructor")
def terms(request: HttpRequest, visit: Visit, student_id: int) -> HttpResponse:
    student, extra = visit.student(student_id), request.POST.get("extra_attempts", "").strip() or "0"
    try:
        extension = _extension(request.POST.get("extension", "").strip(), visit)
        if not (extra.isdecimal() and len(extra) < 9 and int(extra) <= MOST_EXTRA_ATTEMPTS):
            raise Refusal(400, "lti-bad-extra-attempts", max=MOST_EXTRA_ATTEMPTS)
    except Refusal as refusal:
        return student_page(request, visit, student, status=400, notice=refusal.message)
    with changing(student.pk) as student:
        student.extension, student.extra_attempts = extension, int(extra)
    _record(visit, student.pk, f"extension: {extension}, extra attempts: {int(extra)}")
    return see_other(f"{visit.home}students/{student.pk}/?done=saved")


def _extension(typed: str, visit: Visit) -> datetime | None:
    assignment = visit.activity.assignment
    deadline, zone = catalogue().config.deadline_for(assignment), catalogue().zone(assignment)
    if not typed or deadline is None:
        return None
    try:
        moment = datetime.strptime(typed, "%Y-%m-%dT%H:%M")
        moment = in_zone(moment, zone) if isinstance(zone, ZoneInfo) else moment.replace(tzinfo=zone)
    except ValueError:
        raise Refusal(400, "lti-bad-extension") from None
    if moment < deadline or moment.year > deadline.year + 10:
        raise Refusal(400, "lti-odd-extension", deadline=visit.clock(deadline))
    return moment


def _scope(visit: Visit, student_id: int | None) -> tuple[QuerySet, str]:
    """One student or the class, and the page to go back to."""
    if student_id is None:
        return visit.students, visit.home
    return visit.students.filter(pk=visit.student(student_id).pk), f"{visit.home}students/{student_id}/"


@require_POST
@visited_by("instructor")
def regrade(request: HttpRequest, visit: Visit, student_id: int | None = None) -> HttpResponse:
    students, back = _scope(visit, student_id)
    visit.attempts.filter(student__in=students).update(queued=True)
    return see_other(f"{back}?done=regrading")


@require_POST
@visited_by("instructor")
def resend(request: HttpRequest, visit: Visit, student_id: int | None = None) -> HttpResponse:
    students, back = _scope(visit, student_id)
    deliveries = Delivery.objects.filter(student__in=students).exclude(state=Delivery.State.HELD)
    if student_id is None:
        # A grade that a teacher has set in the LMS is overwritten only for one student at a time.
        deliveries = deliveries.filter(state__in=[Delivery.State.REFUSED, Delivery.State.NO_COLUMN])
    send_again(deliveries)
    return see_other(f"{back}?done=resending")
