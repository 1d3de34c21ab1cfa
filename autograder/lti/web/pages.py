"""Rendering a page, in the look of the feedback pages."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.utils.http import content_disposition_header
from markupsafe import Markup

from autograder import __version__
from autograder.lti.site import site
from autograder.report.html import environment
from autograder.results import Language


def language_of(request: HttpRequest) -> Language:
    """The launch's once it is known, and until then the browser's."""
    preferred = request.headers.get("Accept-Language", "")
    return getattr(request, "language", "de" if preferred.lower().startswith("de") else "en")


def render(template: str, **context: Any) -> str:
    return environment("autograder.lti").get_template(template).render(context)


def page(request: HttpRequest, template: str, status: int = 200, **context: Any) -> HttpResponse:
    def csrf_field() -> Markup:
        return Markup('<input type="hidden" name="csrfmiddlewaretoken" value="{}">').format(
            get_token(request)
        )

    shared = {
        "language": language_of(request),
        "root": site().path,
        "version": __version__,
        "visit": getattr(request, "visit", None),
        "csrf_field": csrf_field,
        "notice": None,
        "poll": None,
    }
    return HttpResponse(render(template, **shared | context), status=status)


def see_other(url: str) -> HttpResponse:
    return HttpResponse(status=303, headers={"Location": url})


def download(name: str, content: bytes, kind: str = "application/octet-stream") -> HttpResponse:
    return HttpResponse(
        content, kind, headers={"Content-Disposition": content_disposition_header(True, name)}
    )
