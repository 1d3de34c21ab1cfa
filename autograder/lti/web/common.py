"""Pages that students and instructors share, and those that need no launch."""

from functools import cache
from typing import Any

from django.db import connection
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_POST, require_safe

from autograder.lti.models import Attempt, Grading
from autograder.lti.site import catalogue, site
from autograder.lti.standing import decided
from autograder.lti.web.pages import download, page, render, see_other
from autograder.lti.web.visits import Visit, visited_by
from autograder.results import Message, say

_NOTICES = ("received", "same-file", "saved", "regrading", "resending", "column")
_ASSETS = {"lti.css": "text/css; charset=utf-8", "lti.js": "text/javascript; charset=utf-8"}


def notice_of(request: HttpRequest) -> Message | None:
    """What the form that led here has done."""
    done = request.GET.get("done")
    return say(f"lti-done-{done}", "good") if done in _NOTICES else None


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    return page(request, "message.html", title="lti-index-title", message=say("lti-index"))


@require_POST
@visited_by("anyone")
def sign_out(request: HttpRequest, visit: Visit) -> HttpResponse:
    response = see_other(f"{site().path}signed-out")
    visit.end(request, response)
    return response


@require_safe
def signed_out(request: HttpRequest) -> HttpResponse:
    return page(request, "message.html", title="lti-signed-out-title", message=say("lti-signed-out"))


@require_safe
def health(request: HttpRequest) -> HttpResponse:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return HttpResponse("ok\n", "text/plain")


_asset = cache(render)


@require_safe
def asset(request: HttpRequest, name: str) -> HttpResponse:
    if name not in _ASSETS:
        raise Http404
    return HttpResponse(_asset(name), _ASSETS[name], headers={"Cache-Control": "max-age=3600"})


@require_safe
@visited_by("anyone")
def sheet(request: HttpRequest, visit: Visit, name: str) -> HttpResponse:
    assignment, files = visit.activity.assignment, visit.served.files[visit.language]
    if name == f"{assignment}.zip":
        return download(name, catalogue().archive(assignment, visit.language))
    if name not in files:
        raise Http404
    return download(name, files[name])


@require_safe
@visited_by("anyone")
def waiting(request: HttpRequest, visit: Visit, attempt_id: int | None = None) -> HttpResponse:
    attempts = (
        visit.attempts if attempt_id is None else visit.attempts.filter(pk=visit.attempt(attempt_id).pk)
    )
    return JsonResponse({"waiting": attempts.filter(queued=True).count()})


@require_safe
@visited_by("anyone")
def attempt_file(request: HttpRequest, visit: Visit, attempt_id: int) -> HttpResponse:
    attempt = visit.attempt(attempt_id)
    return download(attempt.filename, bytes(attempt.upload.content))


@require_safe
@visited_by("anyone")
def attempt(request: HttpRequest, visit: Visit, attempt_id: int) -> HttpResponse:
    attempt = visit.attempt(attempt_id)
    return attempt_page(request, visit, attempt, notice=None if attempt.is_blank else notice_of(request))


def attempt_page(request: HttpRequest, visit: Visit, attempt: Attempt, **context: Any) -> HttpResponse:
    result = decided(attempt.student, attempt) if Grading.objects.filter(attempt=attempt).exists() else None
    poll = f"{visit.home}attempts/{attempt.pk}/waiting" if attempt.queued else None
    context |= {"attempt": attempt, "student": attempt.student, "poll": poll}
    if request.method == "POST":
        context["address"] = f"{visit.home}attempts/{attempt.pk}/"
    return page(request, "attempt.html", result=result, **context)
