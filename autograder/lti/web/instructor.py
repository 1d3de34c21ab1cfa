"""What an instructor reads: the class table, one student, the class report and the CSV."""

import secrets
from collections import Counter
from collections.abc import Iterator
from typing import Any

from django.db.models import Count, F, Q
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from autograder.batch.class_report import class_report
from autograder.batch.spreadsheet import grades_csv
from autograder.batch.tally import Ungraded
from autograder.lti.gradebook import NO_TOKEN
from autograder.lti.models import Delivery, Student
from autograder.lti.platforms import MAKE_COLUMNS
from autograder.lti.site import catalogue
from autograder.lti.standing import listed_result
from autograder.lti.web.common import notice_of
from autograder.lti.web.forms import terms_shown
from autograder.lti.web.guard import content_policy
from autograder.lti.web.pages import download, page
from autograder.lti.web.student import overview
from autograder.lti.web.visits import Visit, visited_by
from autograder.results import Result, say

_IN_ORDER = (Delivery.State.PENDING, Delivery.State.DELIVERED, Delivery.State.HELD)


def home(request: HttpRequest, visit: Visit) -> HttpResponse:
    rows = visit.students.select_related("counted", "delivery").annotate(
        attempt_count=Count("attempts", filter=Q(attempts__is_free=False) | Q(attempts__is_open=True)),
        waiting=Count("attempts", filter=Q(attempts__queued=True)),
        regrades_failed=Count("attempts", filter=Q(attempts__regrade_failed=True)),
    )
    students = sorted(rows, key=lambda student: (student.label.casefold(), student.user_id))
    deliveries = [student.delivery for student in students if hasattr(student, "delivery")]
    states = [delivery.shown_state for delivery in deliveries]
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
        namesakes={name for name, count in Counter(own.label for own in students).items() if count > 1},
        refused=Delivery.State.REFUSED in states or "stuck" in states,
        stuck=sum(state not in _IN_ORDER for state in states),
        lacks_token=any(delivery.problem.startswith(NO_TOKEN) for delivery in deliveries),
        is_delivering=any(delivery.state == Delivery.State.PENDING for delivery in deliveries),
        may_make_column=bool(visit.activity.columns_url) and MAKE_COLUMNS in visit.activity.scopes,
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
    zone, shared = catalogue().zone(visit.activity.assignment), overview(visit, student)
    return page(
        request,
        "one_student.html",
        zone=str(zone),
        shown=terms_shown(student),
        lacks_token=bool(shared["delivery"]) and shared["delivery"].problem.startswith(NO_TOKEN),
        address=f"{visit.home}students/{student.pk}/" if request.method == "POST" else None,
        **shared | context,
    )


def _results(visit: Visit) -> Iterator[Result]:
    students = visit.students.select_related("counted__grading").order_by("name", "user_id")
    return filter(None, map(listed_result, students))


def _without_result(visit: Visit) -> list[Ungraded]:
    """The rest of the class table."""
    waiting = set(visit.attempts.filter(queued=True).values_list("student", flat=True))
    return [
        Ungraded(own.user_id, own.name, "queued" if own.pk in waiting else "missing", _link(visit, own.pk))
        for own in visit.students.filter(counted__isnull=True).order_by("name", "user_id")
        if not own.total
    ]


def _link(visit: Visit, student_id: int) -> str:
    return f"{visit.home}students/{student_id}/"


@require_safe
@visited_by("instructor")
def report(request: HttpRequest, visit: Visit) -> HttpResponse:
    numbers = dict(visit.students.values_list("user_id", "pk"))
    nonce = secrets.token_urlsafe(16)
    html = class_report(
        _results(visit),
        link=lambda result: _link(visit, numbers[result.student]),
        ungraded=_without_result(visit),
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
    results = list(_results(visit))
    # Until a regrade, results from before a change to the assignment have other exercises.
    exercises = dict.fromkeys([*visit.served.points, *(e.id for result in results for e in result.exercises)])
    return download(
        name, grades_csv(results, list(exercises), _without_result(visit)), "text/csv; charset=utf-8"
    )
