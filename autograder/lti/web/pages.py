"""Rendering a page, in the look of the feedback pages."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.utils.http import content_disposition_header
from markupsafe import Markup

from autograder import __version__
from autograder.lti.site import site
from autograder.lti.web.forms import override_shown
from autograder.report.html import environment
from autograder.results import Language

_LANGUAGE_COOKIE = "language"


def language_of(request: HttpRequest) -> Language:
    """The visit's once it is known, and until then the last launch's or the browser's."""
    preferred = request.COOKIES.get(_LANGUAGE_COOKIE) or request.headers.get("Accept-Language", "")
    return getattr(request, "language", "de" if preferred.lower().startswith("de") else "en")


def remember_language(response: HttpResponse, language: Language) -> None:
    """For the error pages that come before any visit is looked at."""
    response.set_cookie(_LANGUAGE_COOKIE, language, path=site().path)


def render(template: str, **context: Any) -> str:
    return environment("autograder.lti").get_template(template).render(context)


def page(request: HttpRequest, template: str, status: int = 200, **context: Any) -> HttpResponse:
    """`address` in the context is where the browser's history should lead, for a page that answers a form."""
    visit = getattr(request, "visit", None)

    def csrf_field() -> Markup:
        """With whom the form is for, since another person may have launched in this browser when it is sent."""
        field = Markup('<input type="hidden" name="{}" value="{}">')
        token = field.format("csrfmiddlewaretoken", get_token(request))
        return token + field.format("person", visit.person) if visit else token

    shared = {
        "language": language_of(request),
        "root": site().path,
        "version": __version__,
        "visit": visit,
        "csrf_field": csrf_field,
        "override_shown": override_shown,
        "notice": None,
        "poll": None,
        "is_delivering": False,
        "address": visit.home if visit and request.method == "POST" else None,
    }
    return HttpResponse(render(template, **shared | context), status=status)


def see_other(url: str) -> HttpResponse:
    return HttpResponse(status=303, headers={"Location": url})


def download(name: str, content: bytes, kind: str = "application/octet-stream") -> HttpResponse:
    return HttpResponse(
        content, kind, headers={"Content-Disposition": content_disposition_header(True, name)}
    )
