"""What an instructor changes: overrides, extensions, regrades, and sending a score again."""

import logging
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from math import isfinite
from typing import Any
from zoneinfo import ZoneInfo

from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST
from pydantic import ValidationError

from autograder.lti.models import Activity, Delivery, Grading
from autograder.lti.refusals import Refusal, printable
from autograder.lti.site import catalogue
from autograder.lti.standing import changing, decided, locked, send_again
from autograder.lti.web.common import attempt_page
from autograder.lti.web.forms import Edit, override_edits, override_shown, terms_edits, terms_shown
from autograder.lti.web.instructor import student_page
from autograder.lti.web.pages import see_other
from autograder.lti.web.visits import Visit, visited_by
from autograder.policy.deadlines import in_zone
from autograder.policy.decisions import Override

log = logging.getLogger(__name__)

COMMENT_CHARACTERS = 2000
MOST_EXTRA_ATTEMPTS = 999


def _override(edit: Edit, stored: dict[str, Any] | None, most: float) -> dict[str, Any] | None:
    """As the form gives it. None takes the stored one back."""
    edit.check_against(override_shown(stored))
    if not edit.typed:
        return None
    typed, comment = printable(edit.typed[0], 30), edit.typed[1]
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


def _refused(refusal: Refusal, edits: Mapping[str, Edit]) -> dict[str, Any]:
    """For the form's page, which then shows what was typed over what is stored now."""
    typed = {name: edit.typed for name, edit in edits.items()}
    return {"status": refusal.status, "notice": refusal.message, "typed": typed}


@require_POST
@visited_by("instructor")
def override(request: HttpRequest, visit: Visit, attempt_id: int) -> HttpResponse:
    attempt, edits = visit.attempt(attempt_id), override_edits(request.POST)
    if not Grading.objects.filter(attempt=attempt).exists():
        raise Refusal(409, "lti-not-graded")
    points = {answer.id: answer.max_score for answer in decided(attempt.student, attempt).exercises}
    if edits.keys() - points.keys():
        raise Refusal(400, "lti-bad-request")
    try:
        with changing(attempt.student_id):
            attempt.refresh_from_db(fields=["overrides"])
            stored = attempt.overrides
            given = {name: _override(edit, stored.get(name), points[name]) for name, edit in edits.items()}
            attempt.overrides = {name: own for name, own in (stored | given).items() if own}
            attempt.save(update_fields=["overrides"])
    except Refusal as refusal:
        return attempt_page(request, visit, attempt, **_refused(refusal, edits))
    _record(visit, attempt.student_id, f"attempt {attempt.number}: {given}")
    return see_other(f"{visit.home}attempts/{attempt.pk}/?done=saved")


@require_POST
@visited_by("instructor")
def total(request: HttpRequest, visit: Visit, student_id: int) -> HttpResponse:
    student, edit = visit.student(student_id), next(iter(override_edits(request.POST).values()), None)
    if edit:
        try:
            with changing(student.pk) as student:
                most = student.counted.max_score if student.counted else visit.served.max_score
                student.total = _override(edit, student.total, most)
        except Refusal as refusal:
            return student_page(request, visit, student, **_refused(refusal, {"": edit}))
        _record(visit, student.pk, f"total: {student.total}")
    return see_other(f"{visit.home}students/{student.pk}/?done=saved")


@require_POST
@visited_by("instructor")
def terms(request: HttpRequest, visit: Visit, student_id: int) -> HttpResponse:
    student, edits = visit.student(student_id), terms_edits(request.POST)
    try:
        with changing(student.pk) as student:
            for name, edit in edits.items():
                edit.check_against(terms_shown(student)[name])
            if "extension" in edits:
                student.extension = _extension(edits["extension"].typed[0], visit)
            if "extra_attempts" in edits:
                student.extra_attempts = _extra_attempts(edits["extra_attempts"].typed[0] or "0")
    except Refusal as refusal:
        return student_page(request, visit, visit.student(student_id), **_refused(refusal, edits))
    _record(visit, student.pk, f"extension: {student.extension}, extra attempts: {student.extra_attempts}")
    return see_other(f"{visit.home}students/{student.pk}/?done=saved")


def _extra_attempts(typed: str) -> int:
    if not (typed.isdecimal() and len(typed) < 9 and int(typed) <= MOST_EXTRA_ATTEMPTS):
        raise Refusal(400, "lti-bad-extra-attempts", max=MOST_EXTRA_ATTEMPTS)
    return int(typed)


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
        waiting = (Delivery.State.REFUSED, Delivery.State.NO_COLUMN)
        deliveries = deliveries.filter(Q(state__in=waiting) | Q(state=Delivery.State.PENDING, failures__gt=0))
    elif "replace" in request.POST:
        _give_up_grade(visit, student_id, request.POST["replace"])
    send_again(deliveries)
    return see_other(f"{back}?done=resending")


def _give_up_grade(visit: Visit, student_id: int, shown: str) -> None:
    """Lets our score replace the one grade of a teacher's that the page showed, and no later one."""
    with locked(student_id), suppress(ValueError, Delivery.DoesNotExist):
        delivery = Delivery.objects.get(pk=student_id)
        if isfinite(share := float(shown)):
            delivery.shares_sent.append(share)
            delivery.save(update_fields=["shares_sent"])
            _record(visit, student_id, f"the LMS's grade, a share of {share}, may be replaced")


@require_POST
@visited_by("instructor")
def column(request: HttpRequest, visit: Visit) -> HttpResponse:
    Activity.objects.filter(pk=visit.activity.pk, column_url="").update(wants_column=True)
    # Also those on their way, whose courier may have looked before this.
    waiting = (Delivery.State.NO_COLUMN, Delivery.State.PENDING)
    send_again(Delivery.objects.filter(student__in=visit.students, state__in=waiting))
    return see_other(f"{visit.home}?done=column")
