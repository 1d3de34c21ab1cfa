"""Carries scores to each LMS, one at a time, until it has taken them or has said why not."""

import logging
import math
import random
import threading
import time
from contextlib import suppress
from datetime import timedelta
from email.utils import parsedate_to_datetime

import requests
from django.db import connection
from django.db.models import QuerySet
from django.utils import timezone
from pylti1p3.exception import LtiServiceException

from autograder.i18n import pick, translate
from autograder.lti.gradebook import NO_TOKEN, Entry, Gradebook, NoToken
from autograder.lti.models import Activity, Delivery, Platform
from autograder.lti.platforms import MAKE_COLUMNS, READ_RESULTS
from autograder.lti.refusals import printable
from autograder.lti.site import catalogue
from autograder.lti.standing import locked
from autograder.policy.scaling import rescale

log = logging.getLogger(__name__)
State = Delivery.State

LONGEST_PAUSE, LONGEST_RETRY, LONGEST_RETRY_AFTER = 60, 900, 3600
"""Seconds: for a whole LMS, for one score, and at the LMS's own request."""
_SAME_SHARE = 5e-5
"""An LMS rescales a score and rounds it."""


class Outbox:
    """Each LMS has a courier of its own, so that one that hangs holds up no other."""

    def __init__(self) -> None:
        self._couriers: dict[int, Courier] = {}
        Delivery.objects.filter(state=State.PENDING).update(due_at=timezone.now())

    def step(self) -> None:
        if not _due().exists():
            return
        for platform in Platform.objects.filter(pk__in=_due().values("student__activity__platform")):
            if platform.pk not in self._couriers:
                self._couriers[platform.pk] = Courier(platform)
            self._couriers[platform.pk].wake(platform)


def _due() -> QuerySet:
    return Delivery.objects.filter(state=State.PENDING, due_at__lte=timezone.now())


class Courier:
    def __init__(self, platform: Platform) -> None:
        self._gradebook = Gradebook(platform)
        self._thread: threading.Thread | None = None
        self._failures = 0
        self._paused_until = 0.0

    def wake(self, platform: Platform) -> None:
        if time.monotonic() >= self._paused_until and not (self._thread and self._thread.is_alive()):
            self._gradebook.update(platform)
            self._thread = threading.Thread(target=self._work, args=[platform], name="courier", daemon=True)
            self._thread.start()

    def _work(self, platform: Platform) -> None:
        try:
            while time.monotonic() >= self._paused_until:
                due = _due().filter(student__activity__platform=platform).select_related("student__activity")
                if (delivery := due.order_by("failures", "due_at").first()) is None:
                    break
                self._try(delivery)
        except Exception:
            log.exception("The outbox failed, and will go on")
            self._paused_until = time.monotonic() + 5
        finally:
            connection.close()

    def _try(self, delivery: Delivery) -> None:
        try:
            self._deliver(delivery)
            self._failures = 0
        except LtiServiceException as error:
            reply = error.response
            if reply.status_code == 500:
                # Moodle's answer for a locked grade or column, which must hold up no other score.
                _retry_later(delivery, _problem(reply), 0)
            elif _is_passing(reply):
                self._put_off(delivery, _problem(reply), _retry_after(reply))
            else:
                _conclude(delivery, State.REFUSED, _problem(reply))
        except requests.Timeout:
            self._put_off(delivery, "no reply in time")
        except requests.ConnectionError as error:
            self._put_off(delivery, f"no connection ({type(error).__name__})")
        except (requests.RequestException, NoToken) as error:
            self._put_off(delivery, str(error))
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            self._put_off(delivery, f"a reply that cannot be read ({error!r})")

    def _deliver(self, delivery: Delivery) -> None:
        """Reads the gradebook before, to spare a teacher's grade, and after, since a 200 proves nothing."""
        if not self._column(delivery):
            _conclude(delivery, State.NO_COLUMN)
            return
        before = self._read(delivery)
        is_retry = delivery.stamped_version == delivery.version
        if is_retry and _holds(before, _share(delivery)) and delivery.delivered_score != delivery.score:
            _delivered(delivery, before)
            return
        if before and not _holds(before, _share(delivery), *delivery.shares_sent):
            _conclude(delivery, State.CONFLICT)
            return
        _stamp(delivery)
        try:
            self._gradebook.post(delivery, before.comment if before else "")
        except LtiServiceException as error:
            if not _says_outdated(error.response):
                raise
            self._resolve(delivery, _problem(error.response))
            return
        after = self._read(delivery)
        # A grade that moved but is not ours was adjusted by the LMS, as for a column with a scale.
        if after and not _holds(after, _share(delivery)) and after.share == (before and before.share):
            _conclude(delivery, State.OVERRIDDEN)
        else:
            _delivered(delivery, after)

    def _column(self, delivery: Delivery) -> str:
        """One is made only at an instructor's request: it would count in the course's total."""
        activity = delivery.student.activity
        if not activity.column_url and activity.columns_url and MAKE_COLUMNS in activity.scopes:
            url = self._gradebook.find_column(activity)
            if not url and activity.wants_column:
                served = catalogue().assignments.get(activity.assignment)
                label = pick(served.checks.title, served.checks.language) if served else activity.assignment
                url = self._gradebook.make_column(activity, label, delivery.max_score)
            if url:
                Activity.objects.filter(pk=activity.pk, column_url="").update(
                    column_url=url, wants_column=False
                )
            activity.column_url = url
        return activity.column_url

    def _read(self, delivery: Delivery) -> Entry | None:
        """The student's entry, noted for the pages. If the LMS does not tell, it is None and so is `read_at`."""
        entry, delivery.read_at = None, None
        try:
            if READ_RESULTS in delivery.student.activity.scopes:
                entry, delivery.read_at = self._gradebook.entry(delivery.student), timezone.now()
        except LtiServiceException as error:
            if _is_passing(error.response) and error.response.status_code != 501:
                raise
        delivery.lms_share = entry.share if entry else None
        delivery.save(update_fields=["lms_share", "read_at"])
        return entry

    def _resolve(self, delivery: Delivery, problem: str) -> None:
        """The LMS has something newer: this very score, an earlier one of ours, or a teacher's own grade."""
        entry = self._read(delivery)
        if _holds(entry, _share(delivery)):
            _delivered(delivery, entry)
        elif delivery.read_at and (entry is None or _holds(entry, *delivery.shares_sent)):
            # Nobody has edited it, so the clocks differ, and a later timestamp will do.
            _unchanged(delivery).update(stamped_version=None)
            _retry_later(delivery, problem, 0)
        else:
            _conclude(delivery, State.CONFLICT, problem)

    def _put_off(self, delivery: Delivery, problem: str, asked: float = 0) -> None:
        self._failures += 1
        self._paused_until = time.monotonic() + max(asked, _back_off(self._failures, LONGEST_PAUSE))
        _retry_later(delivery, problem, asked)


def _share(delivery: Delivery) -> float:
    return float(rescale(delivery))


def _holds(entry: Entry | None, *shares: float) -> bool:
    """Moodle may report a grade of 0 as none."""
    return entry is not None and any(
        math.isclose(entry.share or 0, own, abs_tol=_SAME_SHARE) for own in shares
    )


def _unchanged(delivery: Delivery) -> QuerySet:
    return Delivery.objects.filter(pk=delivery.pk, version=delivery.version)


def _stamp(delivery: Delivery) -> None:
    """Stored before it is sent. A retry keeps its timestamp, so it cannot overwrite a teacher's later edit."""
    if delivery.stamped_version != delivery.version:
        delivery.timestamp = max(int(time.time()), delivery.timestamp + 1)
        delivery.stamped_version = delivery.version
        with locked(delivery.pk):
            delivery.refresh_from_db(fields=["shares_sent"])
            delivery.shares_sent = sorted({*delivery.shares_sent, _share(delivery)})
            delivery.save(update_fields=["timestamp", "stamped_version", "shares_sent"])


def _delivered(delivery: Delivery, entry: Entry | None) -> None:
    Delivery.objects.filter(pk=delivery.pk).update(
        delivered_score=delivery.score,
        delivered_at=timezone.now(),
        submission_sent=delivery.submitted_at,
        shares_sent=sorted({_share(delivery), (entry.share or 0) if entry else _share(delivery)}),
        read_at=delivery.read_at if entry else None,
    )
    _conclude(delivery, State.DELIVERED)


def _conclude(delivery: Delivery, state: object, problem: str = "") -> None:
    if problem:
        log.warning("The LMS did not take the score of student %d: %s", delivery.pk, problem)
    _unchanged(delivery).update(state=state, problem=problem)


def _retry_later(delivery: Delivery, problem: str, asked: float) -> None:
    failures, problem = delivery.failures + 1, printable(problem, 300)
    seconds = max(asked, _back_off(failures, LONGEST_RETRY))
    log.warning("The score of student %d is tried again in %.0f s: %s", delivery.pk, seconds, problem)
    if failures == 1 and problem.startswith(NO_TOKEN):
        log.warning("%s", translate("lti-no-token", "en"))
    due_at = timezone.now() + timedelta(seconds=seconds)
    _unchanged(delivery).update(failures=failures, problem=problem, due_at=due_at)


def _back_off(failures: int, longest: float) -> float:
    return min(2.0 ** min(failures - 1, 20), longest) * random.uniform(0.5, 1)


def _problem(reply: requests.Response) -> str:
    return printable(f"HTTP {reply.status_code} {reply.text[:1000]}", 300)


def _is_passing(reply: requests.Response) -> bool:
    throttled = reply.status_code == 403 and "rate limit" in reply.text.lower()  # older Canvas
    return throttled or reply.status_code in (401, 408, 425, 429) or reply.status_code >= 500


def _says_outdated(reply: requests.Response) -> bool:
    """Moodle's way and Canvas's."""
    return reply.status_code == 409 or (reply.status_code == 400 and "before last updated" in reply.text)


def _retry_after(reply: requests.Response) -> float:
    text = reply.headers.get("Retry-After", "").strip()
    seconds = 0.0
    with suppress(ValueError, OverflowError):
        seconds = int(text) if text.isdecimal() else parsedate_to_datetime(text).timestamp() - time.time()
    return min(seconds, LONGEST_RETRY_AFTER)
