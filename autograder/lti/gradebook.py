"""The LMS's gradebook, through the Assignment and Grade Services."""

import json
import time
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any
from urllib.parse import urlencode, urlsplit

from pylti1p3.exception import LtiServiceException
from pylti1p3.service_connector import ServiceConnector

from autograder.lti.models import Activity, Delivery, Platform, Student
from autograder.lti.platforms import LmsSession, registration_of

_MEDIA = "application/vnd.ims.lis.{}+json"
_CANVAS = "https://canvas.instructure.com/lti/submission"
NO_TOKEN = "no access token"


class NoToken(Exception):
    """A fault of the registration or of the LMS, whatever the status: Moodle reports them all as 400."""


@dataclass(frozen=True)
class Entry:
    """What a gradebook holds for one student."""

    share: float | None
    """The grade, as a share of the column's maximum."""
    comment: str = ""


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
            reply = error.response
            words = "" if reply.text.lstrip().startswith("<") else reply.text
            raise NoToken(f"{NO_TOKEN}: HTTP {reply.status_code} {words}".strip()) from None

    def _call(self, activity: Activity, url: str, **options: Any) -> Any:
        try:
            return self.make_service_request(activity.scopes, url, **options)
        except LtiServiceException as error:
            if error.response.status_code != 401:
                raise
        self._tokens.clear()
        return self.make_service_request(activity.scopes, url, **options)

    def _list(self, activity: Activity, url: str | None, kind: str) -> list[dict[str, Any]]:
        entries: list[dict[str, Any]] = []
        seen = set()
        while url and url not in seen:
            seen.add(url)
            page = self._call(activity, url, accept=_MEDIA.format(kind))
            entries += page["body"] or []
            url = page["next_page_url"]
        return entries

    def _post(self, activity: Activity, url: str, kind: str, content: dict[str, Any], **options: Any) -> Any:
        options |= {"is_post": True, "data": json.dumps(content), "content_type": _MEDIA.format(kind)}
        return self._call(activity, url, **options)["body"]

    def find_column(self, activity: Activity) -> str:
        """Its address, or nothing."""
        url = _extended(activity.columns_url, resource_link_id=activity.link)
        columns = self._list(activity, url, "v2.lineitemcontainer")
        return next((str(own["id"]) for own in columns if own.get("resourceLinkId") == activity.link), "")

    def make_column(self, activity: Activity, label: str, max_score: float) -> str:
        wanted = {"label": label, "scoreMaximum": max_score, "resourceLinkId": activity.link}
        kind = "v2.lineitem"
        return str(self._post(activity, activity.columns_url, kind, wanted, accept=_MEDIA.format(kind))["id"])

    def post(self, delivery: Delivery, comment: str) -> None:
        """`comment` is the one that the LMS holds: Moodle erases it unless the score repeats it."""
        activity, submitted_at = delivery.student.activity, delivery.submitted_at
        # Canvas ignores the time, and lists the work as not handed in, unless a score is a new submission.
        is_new = submitted_at not in (None, delivery.submission_sent)
        score = {
            "userId": delivery.student.user_id,
            "scoreGiven": min(delivery.score, delivery.max_score),
            "scoreMaximum": delivery.max_score,
            "activityProgress": "Completed",
            "gradingProgress": "FullyGraded",
            "timestamp": datetime.fromtimestamp(delivery.timestamp, UTC).isoformat(),
        }
        if submitted_at:
            score["submission"] = {"submittedAt": submitted_at.isoformat(timespec="seconds")}
        if comment:
            score["comment"] = comment
        url = _extended(activity.column_url, "/scores")
        try:
            self._post(activity, url, "v1.score", score | {_CANVAS: {"new_submission": is_new}})
        except LtiServiceException as error:
            if not (is_new and error.response.status_code == 422 and "attempts" in error.response.text):
                raise
            # Canvas's own limit on attempts must not cost the score.
            self._post(activity, url, "v1.score", score | {_CANVAS: {"new_submission": False}})

    def entry(self, student: Student) -> Entry | None:
        """None if nothing has been entered for the student."""
        url = _extended(student.activity.column_url, "/results", user_id=student.user_id)
        for result in self._list(student.activity, url, "v2.resultcontainer"):
            if str(result.get("userId")) == student.user_id:
                score, maximum = result.get("resultScore"), float(result.get("resultMaximum") or 1)
                return Entry(None if score is None else float(score) / maximum, result.get("comment") or "")
        return None


def _extended(url: str, path: str = "", **query: str) -> str:
    """Moodle's addresses come with a query, which must stay at the end."""
    parts = urlsplit(url)
    whole_query = "&".join(filter(None, [parts.query, urlencode(query)]))
    return parts._replace(path=parts.path.rstrip("/") + path, query=whole_query).geturl()
