"""A deadline rush on `autograder serve`, with `kill -9` and an LMS outage in the middle of it.

    python benchmarks/lti.py [--database sqlite|postgres] [--uploads 300] [--seconds 60]

Without --database it runs once on each, PostgreSQL in a cluster of its own. The course is the one that
`autograder init` makes, and the LMS is the tests' own, with Moodle's rules. Each student hands in twice, and the
last attempt counts. It exits with 1 unless every acknowledged upload is graded and the LMS ends with every score.
"""

import argparse
import random
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

import requests

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from tests.lti.courses import WORTH, make_course
from tests.lti.lms import INSTRUCTOR, Lms
from tests.lti.service import Service, Visitor, postgres, until

# As shares of the rush.
KILL_AT, LMS_DOWN_AT, LMS_UP_AT = 0.4, 0.25, 0.65
PATIENCE_SECONDS = 600


@dataclass
class Upload:
    at: float
    points: int
    tries: int = 0
    acknowledged: float = 0
    took: float = 0
    attempt: str = ""
    feedback_after: float | None = None


def hand_in(student: Visitor, uploads: list[Upload], start: float) -> None:
    """Like a person, it sends the file again when the page does not load."""
    for number, upload in enumerate(uploads):
        time.sleep(max(0, start + upload.at - time.monotonic()))
        began = time.monotonic()
        while not upload.attempt:
            if time.monotonic() > began + PATIENCE_SECONDS:
                raise TimeoutError("The service did not come back.")
            upload.tries += 1
            try:
                reply = student.upload(f"{WORTH[upload.points]}# {student.user} {number}\n", follow=False)
            except requests.RequestException:
                time.sleep(1)
                continue
            if reply.status_code != 303:
                raise RuntimeError(f"An upload was answered with {reply.status_code}.")
            upload.attempt = reply.headers["Location"].partition("?")[0]
        upload.acknowledged, upload.took = time.monotonic() - start, time.monotonic() - began


def await_feedback(student: Visitor, upload: Upload, start: float) -> None:
    until(lambda: upload.attempt, 2 * PATIENCE_SECONDS)
    while upload.feedback_after is None and time.monotonic() < start + PATIENCE_SECONDS:
        time.sleep(0.3)
        with suppress(requests.RequestException):
            if student.get(upload.attempt + "waiting").json()["waiting"] == 0:
                upload.feedback_after = time.monotonic() - start - upload.acknowledged


def disturb(service: Service, lms: Lms, tutor: Visitor, start: float, seconds: float) -> None:
    def wait_for(share: float) -> None:
        time.sleep(max(0, start + share * seconds - time.monotonic()))

    wait_for(LMS_DOWN_AT)
    lms.stop()
    wait_for(KILL_AT)
    # At a moment when an acknowledged upload is not graded yet.
    waiting = until(lambda: tutor.get("waiting").json()["waiting"])
    service.kill()
    print(f"  kill -9 at {time.monotonic() - start:.0f} s, with {waiting} waiting to be graded")
    service.start(wait=False)
    wait_for(LMS_UP_AT)
    lms.start()
    print(f"  LMS down from {LMS_DOWN_AT * seconds:.0f} s to {time.monotonic() - start:.0f} s")


def spread(values: list[float]) -> str:
    return f"median {statistics.median(values):.2f} s, 95 % within {statistics.quantiles(values, n=20)[-1]:.2f} s"


def rush(service: Service, lms: Lms, count: int, seconds: float) -> bool:
    rng, link = random.Random(0), lms.add_link()
    tutor = Visitor(lms, link, "tutor", roles=[INSTRUCTOR])
    students = [Visitor(lms, link, f"student{number}") for number in range((count + 1) // 2)]
    for visitor in (tutor, *students):
        visitor.launch().raise_for_status()
    uploads = [Upload(0.95 * seconds * number / count, rng.choice(list(WORTH))) for number in range(count)]
    shuffled = rng.sample(uploads, count)
    own = {
        student: sorted(shuffled[2 * number : 2 * number + 2], key=lambda upload: upload.at)
        for number, student in enumerate(students)
    }
    # Every tenth upload's page is watched as a browser would.
    watched = [(student, mine[0]) for student, mine in list(own.items())[::5]]

    start = time.monotonic()
    with ThreadPoolExecutor(len(students) + len(watched) + 1) as pool:
        tasks = [pool.submit(hand_in, student, mine, start) for student, mine in own.items()]
        tasks += [pool.submit(await_feedback, student, upload, start) for student, upload in watched]
        tasks.append(pool.submit(disturb, service, lms, tutor, start, seconds))
        for task in tasks:
            task.result()

    def right_in_lms() -> int:
        return sum(link.points(student.user) == mine[-1].points for student, mine in own.items())

    with suppress(AssertionError):
        until(lambda: tutor.get("waiting").json()["waiting"] == 0, PATIENCE_SECONDS)
        print(f"  all graded at {time.monotonic() - start:.1f} s")
        until(lambda: right_in_lms() == len(students), PATIENCE_SECONDS)
        print(f"  all scores in the LMS at {time.monotonic() - start:.1f} s")
    graded = sum(
        f" {upload.points} of 3 points" in student.read(upload.attempt)
        for student, mine in own.items()
        for upload in mine
    )
    stored_once = f"Attempts: {count}, waiting: 0" in service.command("status")
    print(f"  {count} uploads acknowledged within {max(upload.acknowledged for upload in uploads):.1f} s")
    print(f"  sent again while the service was away: {sum(upload.tries > 1 for upload in uploads)}")
    print(f"  time to acknowledge: {spread([upload.took for upload in uploads])}")
    print(
        f"  time to feedback: {spread([upload.feedback_after or PATIENCE_SECONDS for _, upload in watched])}"
    )
    print(f"  graded with the right score: {graded} of {count}; each stored once: {stored_once}")
    print(f"  students with the right score in the LMS: {right_in_lms()} of {len(students)}")
    return graded == count and stored_once and right_in_lms() == len(students)


def run(database: str, count: int, seconds: float) -> bool:
    print(database)
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        url = stack.enter_context(postgres()).url if database == "postgres" else database
        course = make_course(folder / "course", starter={"counts": "last"})
        service, lms = stack.enter_context(Service(course, "--database", url)), Lms()
        stack.callback(lms.stop)
        service.register(lms)
        return rush(service, lms, count, seconds)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--database", choices=["sqlite", "postgres"])
    parser.add_argument("--uploads", type=int, default=300)
    parser.add_argument("--seconds", type=float, default=60)
    options = parser.parse_args()
    databases = [options.database] if options.database else ["sqlite", "postgres"]
    outcomes = [run(database, options.uploads, options.seconds) for database in databases]
    sys.exit(0 if all(outcomes) else 1)


if __name__ == "__main__":
    main()
