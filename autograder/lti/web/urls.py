"""The routes. Those under lti/ are stored in each LMS that is registered, and must never move."""

from django.http import HttpRequest, HttpResponse
from django.urls import include, path
from django.views.decorators.http import require_safe

from autograder.lti.site import site
from autograder.lti.web import common, decisions, desk, entry, guard, instructor, student
from autograder.lti.web.visits import Visit, visited_by


@require_safe
@visited_by("anyone")
def home(request: HttpRequest, visit: Visit) -> HttpResponse:
    return instructor.home(request, visit) if visit.is_instructor else student.home(request, visit)


_attempt = [
    path("", common.attempt),
    path("file", common.attempt_file),
    path("waiting", common.waiting),
    path("override", decisions.override),
]
_student = [
    path("", instructor.student),
    path("total", decisions.total),
    path("terms", decisions.terms),
    path("regrade", decisions.regrade),
    path("resend", decisions.resend),
]
_activity = [
    path("", home),
    path("sheet/<name>", common.sheet),
    path("upload", student.upload, name="upload"),
    path("waiting", common.waiting),
    path("sign-out", common.sign_out),
    path("column", decisions.column),
    path("review/", desk.desk),
    path("review/<slug:route>", desk.desk),
    path("report", instructor.report),
    path("grades.csv", instructor.export),
    path("regrade", decisions.regrade),
    path("resend", decisions.resend),
    path("attempts/<int:attempt_id>/", include(_attempt)),
    path("students/<int:student_id>/", include(_student)),
]
_all = [
    path("", common.index),
    path("health", common.health),
    path("signed-out", common.signed_out),
    path("static/<name>", common.asset),
    path("lti/jwks", entry.jwks),
    path("lti/login", entry.login),
    path("lti/proceed", entry.proceed),
    path("lti/launch", entry.launch),
    path("lti/choose", entry.choose),
    path("lti/register/<slug:token>", entry.register),
    path("activities/<int:activity_id>/", include(_activity)),
]
urlpatterns = [path(site().path.removeprefix("/"), include(_all))]

handler400, handler404, handler500 = guard.bad_request, guard.not_found, guard.server_error
