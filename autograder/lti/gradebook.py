"""The LMS's gradebook, through the Assignment and Grade Services."""

import json
import time
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any
from urllib.parse import urlencode, urlsplit

from pylti1p3.exception import LtiServiceException
from pylti1p3.service_connector import ServiceConnector

from autograder.lti.models import Activity, Delivery, Platform
from autograder.lti.platforms import MAKE_COLUMNS, POST_SCORES, READ_RESULTS, LmsSession, registration_of

_MEDIA = "application/vnd.ims.lis.{}+json"


class NoToken(Exception):
    """A fault of the registration or of the LMS, whatever the status: Moodle reports them all as 400."""


class Gradebook(ServiceConnector):
    """It keeps its own tokens: pylti1p3's cache would share them among all clients of one issuer."""

    def __init__(self, platform: Platform) -> None:
        super().__init__(registration_of(platform), LmsSession())
        self._tokens: dict[str, tuple[str, float]] = {}

    def update(self, platform: Platform) -> None:
        self._registration = registration_of(platform)

    def _get_cached_access_token(self, scope_key: str) -> str | None:
        token, good_until = self._tokens.get(scope_key, ("", 0))
        return token if time.monotonic() < good_until else None

    def _cache_access_token(self, scope_key: str, access_token: str, expires_in: float) -> None:
        self._tokens[scope_key] = access_token, time.monotonic() + 0.9 * float(expires_in or 300)

    def get_access_token(self, scopes: Any) -> str:
        try:
            return super().get_access_token(scopes)
        except LtiServiceException as error:
            if error.response.status_code == 429:
                raise
            raise NoToken(
                f"no access token: HTTP {error.response.status_code} {error.response.text}"
            ) from None

    def _call(self, scope: str, url: str, **options: Any) -> Any:
        try:
            return self.make_service_request([scope], url, **options)
        except LtiServiceException as error:
            if error.response.status_code != 401:
                raise
        self._tokens.clear()
        return self.make_service_request([scope], url, **options)

    def _list(self, scope: str, url: str | None, kind: str) -> list[dict[str, Any]]:
        entries: list[dict[str, Any]] = []
        seen = set()
        while url and url not in seen:
            seen.add(url)
            page = self._call(scope, url, accept=_MEDIA.format(kind))
            entries += page["body"] or []
            url = page["next_page_url"]
        return entries

    def column(self, activity: Activity, label: str, max_score: float) -> str:
        """The activity's column. One is made only if the LMS has none for this link."""
        url = _extended(activity.columns_url, resource_link_id=activity.link)
        for column in self._list(MAKE_COLUMNS, url, "v2.lineitemcontainer"):
            if column.get("resourceLinkId") == activity.link:
                return str(column["id"])
        wanted = {"label": label, "scoreMaximum": max_score, "resourceLinkId": activity.link}
        kind = _MEDIA.format("v2.lineitem")
        options = {"is_post": True, "data": json.dumps(wanted), "content_type": kind, "accept": kind}
        return str(self._call(MAKE_COLUMNS, activity.columns_url, **options)["body"]["id"])

    def post(self, column: str, delivery: Delivery) -> None:
        # No comment: Moodle would replace a teacher's feedback with it, and Canvas add one for each post.
        score = {
            "userId": delivery.student.user_id,
            "scoreGiven": min(delivery.score, delivery.max_score),
            "scoreMaximum": delivery.max_score,
            "activityProgress": "Completed",
            "gradingProgress": "FullyGraded",
            "timestamp": datetime.fromtimestamp(delivery.timestamp, UTC).isoformat(),
            "submission": {"submittedAt": delivery.submitted_at.isoformat(timespec="seconds")},
            "https://canvas.instructure.com/lti/submission": {"new_submission": False},
        }
        options = {"is_post": True, "data": json.dumps(score), "content_type": _MEDIA.format("v1.score")}
        self._call(POST_SCORES, _extended(column, "/scores"), **options)

    def share_held(self, column: str, user_id: str) -> float | None:
        """The student's grade in the LMS, as a share of the column's maximum."""
        for result in self._list(
            READ_RESULTS, _extended(column, "/results", user_id=user_id), "v2.resultcontainer"
        ):
            if str(result.get("userId")) == user_id:
                with suppress(KeyError, TypeError):
                    return float(result["resultScore"]) / float(result.get("resultMaximum") or 1)
        return None


def _extended(url: str, path: str = "", **query: str) -> str:
    """Moodle's addresses come with a query, which must stay at the end."""
    parts = urlsplit(url)
    whole_query = "&".join(filter(None, [parts.query, urlencode(query)]))
    return parts._replace(path=parts.path.rstrip("/") + path, query=whole_query).geturl()
