"""What an instructor reads: the class table, one student, the class report and the CSV."""

import secrets
from collections.abc import Iterator
from typing import Any

from django.db.models import Count, F, Q
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from autograder.batch.class_report import class_report
from autograder.batch.spreadsheet import grades_csv
from autograder.lti.models import Delivery, Student
from autograder.lti.site import catalogue
from autograder.lti.standing import decided
from autograder.lti.web.common import notice_of
from autograder.lti.web.guard import content_policy
from autograder.lti.web.pages import download, page
from autograder.lti.web.student import overview
from autograder.lti.web.visits import Visit, visited_by
from autograder.results import Result, say

STUCK = (Delivery.State.REFUSED, Delivery.State.CONFLICT, Delivery.State.NO_COLUMN)


def home(request: HttpRequest, visit: Visit) -> HttpResponse:
    rows = visit.students.select_related("counted", "delivery").annotate(
        attempt_count=Count("attempts"),
        waiting=Count("attempts", filter=Q(attempts__queued=True)),
        regrades_failed=Count("attempts", filter=Q(attempts__regrade_failed=True)),
    )
    students = sorted(rows, key=lambda student: student.label.casefold())
    states = [student.delivery.state for student in students if hasattr(student, "delivery")]
    waiting = sum(student.waiting for student in students)
    open_attempts = visit.attempts.filter(student__needs_a_person=True, is_open=True)
    config, assignment = catalogue().config, visit.activity.assignment
    settings = config.settings_for(assignment)
    if settings.counts == "last":
        open_attempts = open_attempts.filter(student__counted=F("pk"))
    return page(
        request,
        "class.html",
        students=students,
        undecided=[student for student in students if student.needs_a_person],
        open_attempts=open_attempts.select_related("student").order_by("student__name", "student", "number"),
        refused=Delivery.State.REFUSED in states,
        stuck=sum(state in STUCK for state in states),
        delivered=states.count(Delivery.State.DELIVERED),
        waiting=waiting,
        outdated=visit.attempts.filter(queued=False).exclude(checks=visit.served.checks.digest).count(),
        regrade_failed=visit.attempts.filter(queued=False, regrade_failed=True).count(),
        deadline=config.deadline_for(assignment),
        settings=settings,
        notice=notice_of(request),
        poll=f"{visit.home}waiting" if waiting and request.GET.get("done") == "regrading" else None,
    )


@require_safe
@visited_by("instructor")
def student(request: HttpRequest, visit: Visit, student_id: int) -> HttpResponse:
    return student_page(request, visit, visit.student(student_id), notice=notice_of(request))


def student_page(request: HttpRequest, visit: Visit, student: Student, **context: Any) -> HttpResponse:
    assignment = visit.activity.assignment
    zone = catalogue().zone(assignment)
    return page(
        request,
        "one_student.html",
        zone=str(zone),
        extension=f"{student.extension.astimezone(zone):%Y-%m-%dT%H:%M}" if student.extension else "",
        **overview(visit, student) | context,
    )


def _results(visit: Visit) -> Iterator[Result]:
    students = visit.students.filter(counted__isnull=False).select_related("counted__grading")
    return (decided(student, student.counted) for student in students.order_by("name", "user_id"))


@require_safe
@visited_by("instructor")
def report(request: HttpRequest, visit: Visit) -> HttpResponse:
    numbers = dict(visit.students.values_list("user_id", "pk"))
    nonce = secrets.token_urlsafe(16)
    html = class_report(
        _results(visit),
        link=lambda result: f"{visit.home}students/{numbers[result.student]}/",
        language=visit.language,
        given=visit.served.checks.given_code,
        nonce=nonce,
        back=(visit.home, say("lti-back-to-class")),
    )
    return HttpResponse(
        html, headers={"Content-Security-Policy": content_policy(request, f"'nonce-{nonce}'")}
    )


@require_safe
@visited_by("instructor")
def export(request: HttpRequest, visit: Visit) -> HttpResponse:
    name = f"{visit.activity.assignment}-grades.csv"
    return download(name, grades_csv(_results(visit)), "text/csv; charset=utf-8")
