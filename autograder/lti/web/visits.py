"""Who is asking. A launch leaves a signed cookie that is good for one activity, so that tabs do not mix.

A second cookie names the person who launched last from that LMS. Only their visits hold, and signing out ends all.
"""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from datetime import datetime
from functools import wraps
from typing import Any, Literal

from django.core import signing
from django.db import connection
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from autograder.lti.catalogue import ServedAssignment
from autograder.lti.models import Activity, Attempt, Student
from autograder.lti.refusals import Refusal
from autograder.lti.site import catalogue, site
from autograder.lti.web.pages import see_other
from autograder.results import Language

VISIT_SECONDS = 12 * 3600
_COOKIE, _PERSON_COOKIE = "visit", "person-"

View = Callable[..., HttpResponse]


@dataclass(frozen=True)
class Visit:
    activity: Activity
    user_id: str
    is_instructor: bool
    language: Language
    frames: list[str]

    @property
    def home(self) -> str:
        return f"{site().path}activities/{self.activity.pk}/"

    @property
    def person(self) -> str:
        """The user's id, in a form that fits a cookie."""
        return hashlib.sha256(ascii(self.user_id).encode()).hexdigest()[:32]

    @property
    def served(self) -> ServedAssignment:
        return catalogue().assignments[self.activity.assignment]

    @property
    def students(self) -> QuerySet:
        """Those whose work this visitor may see. Every page starts from here."""
        students = self.activity.students.all()
        return students if self.is_instructor else students.filter(user_id=self.user_id)

    @property
    def attempts(self) -> QuerySet:
        return Attempt.objects.filter(student__in=self.students)

    def student(self, student_id: int) -> Student:
        return get_object_or_404(self.students, pk=student_id)

    def attempt(self, attempt_id: int) -> Attempt:
        return get_object_or_404(self.attempts.select_related("student"), pk=attempt_id)

    def clock(self, moment: datetime) -> str:
        return catalogue().clock(self.activity.assignment, moment, self.language)

    def begin(self) -> HttpResponse:
        fields = [self.user_id, self.is_instructor, self.language, self.frames]
        response = see_other(self.home)
        response.set_cookie(_COOKIE, signing.dumps(fields, salt=_salt(self.activity)), path=self.home)
        response.set_cookie(f"{_PERSON_COOKIE}{self.activity.platform_id}", self.person, path=site().path)
        return response

    def end(self, request: HttpRequest, response: HttpResponse) -> None:
        """Signs this browser out of every activity."""
        response.delete_cookie(_COOKIE, path=self.home)
        for name in request.COOKIES:
            if name.removeprefix(_PERSON_COOKIE).isdecimal():
                response.delete_cookie(name, path=site().path)


def _salt(activity: Activity) -> str:
    """More than its number, which a database restored from a backup may give to another activity."""
    return f"visit {activity.pk} {activity.platform.issuer} {activity.context} {activity.link}"


def visited_by(who: Literal["anyone", "student", "instructor"]) -> Callable[[View], View]:
    """Gives the view the visit in place of the activity's number."""

    def decorate(view: View) -> View:
        @wraps(view)
        def checked(request: HttpRequest, activity_id: int, **arguments: Any) -> HttpResponse:
            with nullcontext() if request.method == "POST" else _snapshot():
                visit = _visit(request, activity_id)
                if who != "anyone" and visit.is_instructor != (who == "instructor"):
                    raise Refusal(403, f"lti-only-{who}s")
                return view(request, visit, **arguments)

        return checked

    return decorate


@contextmanager
def _snapshot() -> Iterator[None]:
    """A page shows one moment, though a result may be stored between two of its queries.

    Django's `atomic` would take SQLite's write lock, and give no snapshot in PostgreSQL.
    """
    is_sqlite = connection.vendor == "sqlite"
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED" if is_sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
    try:
        yield
    finally:
        connection.rollback()


def _visit(request: HttpRequest, activity_id: int) -> Visit:
    activity = Activity.objects.select_related("platform").filter(pk=activity_id).first()
    if activity is None or activity.deployment not in activity.platform.deployments:
        raise Refusal(403, "lti-launch-again")
    try:
        fields = signing.loads(request.COOKIES.get(_COOKIE, ""), salt=_salt(activity), max_age=VISIT_SECONDS)
    except signing.BadSignature:
        raise Refusal(403, "lti-launch-again") from None
    visit = Visit(activity, *fields)
    request.language = visit.language
    if request.COOKIES.get(f"{_PERSON_COOKIE}{activity.platform_id}") != visit.person:
        raise Refusal(403, "lti-launch-again")
    if request.POST.get("person", visit.person) != visit.person:
        raise Refusal(403, "lti-other-person")
    if activity.assignment not in catalogue().assignments:
        raise Refusal(404, "lti-no-assignment")
    request.visit = visit
    return visit
