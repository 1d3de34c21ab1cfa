"""What holds for every request: size limits, security headers, cookie attributes and readable refusals."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

from autograder.lti.refusals import Refusal
from autograder.lti.site import catalogue, site
from autograder.lti.uploads import too_large
from autograder.lti.web.pages import page

FORM_BYTES = 2**16
_LAUNCH_BYTES = 2**18


def content_policy(request: HttpRequest, source: str = "'self'", forms: str = "'self'") -> str:
    """Pages that hold nothing personal, refusals above all, may be framed by any site."""
    visit = getattr(request, "visit", None)
    return (
        f"default-src 'none'; style-src {source}; script-src {source}; connect-src 'self'; base-uri 'none'; "
        f"img-src data:; form-action {forms}; frame-ancestors {' '.join(visit.frames) if visit else '*'}"
    )


class SafetyMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self._respond = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self._respond(request)
        if response.status_code == 405:  # as when the address of a form is opened
            allowed, response = response["Allow"], refusal_page(request, Refusal(405, "lti-not-found"))
            response["Allow"] = allowed
        response.setdefault("Content-Security-Policy", content_policy(request))
        response.setdefault("Cache-Control", "no-store")
        response["X-Content-Type-Options"] = "nosniff"
        response["Referrer-Policy"] = "same-origin"
        response["Content-Length"] = len(response.content)
        for cookie in response.cookies.values():
            cookie["httponly"] = True
            if site().url.startswith("https:"):
                cookie["secure"] = True
                # Browsers that block third-party cookies still keep a partitioned one in the LMS's frame.
                # Python has no attribute of that name before 3.14.
                cookie["samesite"] = "None; Partitioned"
        return response

    def process_view(self, request: HttpRequest, *view: object) -> HttpResponse | None:
        """Before the body is read."""
        declared = request.META.get("CONTENT_LENGTH") or "0"
        is_upload = request.resolver_match.url_name == "upload"
        limit = catalogue().upload_bytes + FORM_BYTES if is_upload else _LAUNCH_BYTES
        if declared.isdecimal() and int(declared) <= limit:
            return None
        return refusal_page(request, too_large() if is_upload else Refusal(413, "lti-bad-request"))

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return refusal_page(request, error) if isinstance(error, Refusal) else None


def refusal_page(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    return page(request, "message.html", refusal.status, title="lti-refused-title", message=refusal.message)


def forged_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return refusal_page(request, Refusal(403, "lti-form-expired"))


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refusal_page(request, Refusal(400, "lti-bad-request"))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refusal_page(request, Refusal(404, "lti-not-found"))


def server_error(request: HttpRequest) -> HttpResponse:
    return refusal_page(request, Refusal(500, "lti-server-error"))
