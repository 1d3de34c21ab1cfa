"""A registered LMS as pylti1p3 wants it described, and the HTTP session by which we call one."""

from typing import Any

import requests
from pylti1p3.registration import Registration

from autograder import __version__
from autograder.errors import UsageError
from autograder.lti.addresses import lms_url
from autograder.lti.models import Platform
from autograder.lti.site import site

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
DEEP_LINKING = "https://purl.imsglobal.org/spec/lti-dl/claim/"
_AGS_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/"
POST_SCORES, READ_RESULTS, MAKE_COLUMNS = (
    _AGS_SCOPE + name for name in ("score", "result.readonly", "lineitem")
)
SCOPES = (POST_SCORES, READ_RESULTS, MAKE_COLUMNS)

CONNECT_SECONDS, REPLY_SECONDS = 5, 10


class LmsSession(requests.Session):
    """pylti1p3 sets no time-out, and would take the login page behind a redirect for a success."""

    def __init__(self) -> None:
        super().__init__()
        self.headers["User-Agent"] = f"sigmagrade/{__version__}"

    def request(self, method: Any, url: Any, *args: Any, **options: Any) -> requests.Response:
        try:
            lms_url(url, site().url)
        except UsageError as error:
            raise requests.exceptions.InvalidURL(str(error)) from None
        options |= {"timeout": (CONNECT_SECONDS, REPLY_SECONDS), "allow_redirects": False}
        response = super().request(method, url, *args, **options)
        if 300 <= response.status_code < 400:
            raise requests.TooManyRedirects(f"{url} redirects to {response.headers.get('Location')}")
        return response


def registration_of(platform: Platform) -> Registration:
    return (
        Registration()
        .set_issuer(platform.issuer)
        .set_client_id(platform.client_id)
        .set_auth_token_url(platform.token_url)
        .set_auth_audience(platform.audience)
        .set_key_set_url(platform.jwks_url)
        .set_tool_private_key(site().keys.private)  # type: ignore[arg-type]  # parsed once, not for each token
        .set_tool_public_key(site().keys.public)
    )
