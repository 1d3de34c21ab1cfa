"""A deadline rush on `autograder serve`, with `kill -9` and an LMS outage in the middle of it.

    python -m benchmarks.lti [--database sqlite|postgres] [--assignment NAME] [--uploads 300] [--seconds 60]

Without --database it runs once on each, PostgreSQL in a cluster of its own. The LMS is the tests' own, with Moodle's
rules. Each student hands in twice, and the last attempt counts. It exits with 1 unless every acknowledged upload is
graded and the LMS ends with every score.

The uploads answer the small assignment that `autograder init` makes. With --assignment, they are generated notebooks
for that one of this course, and their right scores are those that `autograder grade` gives them beforehand.
"""

import argparse
import csv
import math
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path

import requests

from autograder.course import Course
from autograder.i18n import format_points
from benchmarks.class_generator import generate
from tests.lti.courses import WORTH, configure, make_course
from tests.lti.lms import INSTRUCTOR, Lms
from tests.lti.service import AUTOGRADER, SANDBOX, Service, Visitor, postgres, postgres_programs, until

# As shares of the rush.
KILL_AT, LMS_DOWN_AT, LMS_UP_AT = 0.4, 0.25, 0.65
PATIENCE_SECONDS = 600


@dataclass(frozen=True)
class Work:
    file: str
    content: bytes
    points: float
    most: float


def starter_class(course: Path, count: int) -> list[Work]:
    make_course(course, starter={"counts": "last"})
    scores = random.Random(0).choices(list(WORTH), k=count)
    return [Work("answers.py", WORTH[points].encode(), points, 3) for points in scores]


def generated_class(course: Path, count: int, assignment: str) -> list[Work]:
    source, files, results = Course.find(None), course.with_name("class"), course.with_name("results")
    shutil.copytree(source.root / "reference" / assignment, course / "reference" / assignment)
    shutil.copy(source.root / "grading_config.yml", course)
    configure(course, assignments={assignment: {"counts": "last"}})
    generate(source, assignment, files, count)
    command = [*AUTOGRADER, "grade", assignment, files, "--out", results, *SANDBOX]
    subprocess.run(command, cwd=course, check=True, stdout=subprocess.DEVNULL)
    with (results / "grades.csv").open(encoding="utf-8-sig", newline="") as table:
        # What needs a person has no score to arrive.
        rows = [row for row in csv.DictReader(table) if row["status"] == "graded"]
    name = f"{assignment}.ipynb"
    return [
        Work(name, (files / row["student"] / name).read_bytes(), float(row["score"]), float(row["max_score"]))
        for row in islice(cycle(rows), count)
    ]


@dataclass
class Upload:
    at: float
    work: Work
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
                # The same file twice would be one attempt.
                content = upload.work.content + b"\n" * (number + 1)
                reply = student.upload(content, upload.work.file, follow=False)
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
    most = statistics.quantiles(values, n=20, method="inclusive")[-1]
    return f"median {statistics.median(values):.2f} s, 95 % within {most:.2f} s"


def rush(service: Service, lms: Lms, assignment: str, works: list[Work], seconds: float) -> bool:
    count, link = len(works), lms.add_link(assignment, maximum=works[0].most)
    tutor = Visitor(lms, link, "tutor", roles=[INSTRUCTOR])
    students = [Visitor(lms, link, f"student{number}") for number in range((count + 1) // 2)]
    for visitor in (tutor, *students):
        visitor.launch().raise_for_status()
    uploads = [Upload(0.95 * seconds * number / count, work) for number, work in enumerate(works)]
    shuffled = random.Random(0).sample(uploads, count)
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
        pairs = [(link.points(student.user), mine[-1].work.points) for student, mine in own.items()]
        # grades.csv rounds to hundredths.
        return sum(held is not None and math.isclose(held, right, abs_tol=0.0051) for held, right in pairs)

    with suppress(AssertionError):
        until(lambda: tutor.get("waiting").json()["waiting"] == 0, PATIENCE_SECONDS)
        print(f"  all graded at {time.monotonic() - start:.1f} s")
        until(lambda: right_in_lms() == len(students), PATIENCE_SECONDS)
        print(f"  all scores in the LMS at {time.monotonic() - start:.1f} s")
    graded = sum(
        " {} of {} points".format(*(format_points(n, "en") for n in (upload.work.points, upload.work.most)))
        in student.read(upload.attempt)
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


def run(database: str, course: Path, assignment: str, works: list[Work], seconds: float) -> bool:
    print(f"{assignment} on {database}")
    with ExitStack() as stack:
        url = stack.enter_context(postgres()).url if database == "postgres" else database
        service = stack.enter_context(Service(course, "--database", url, data=course.with_name(database)))
        lms = Lms()
        stack.callback(lms.stop)
        service.register(lms)
        try:
            return rush(service, lms, assignment, works, seconds)
        except RuntimeError as error:
            error.add_note(f"The service's log:\n{service.log.read_text()}")
            raise


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--database", choices=["sqlite", "postgres"])
    parser.add_argument("--assignment", help="such as logistic_regression")
    parser.add_argument("--uploads", type=int, default=300)
    parser.add_argument("--seconds", type=float, default=60)
    options = parser.parse_args()
    databases = [options.database] if options.database else ["sqlite", "postgres"]
    if options.uploads < 20:
        parser.error("--uploads must be at least 20")
    if "postgres" in databases and not postgres_programs():
        parser.error("PostgreSQL's initdb is not installed. Give --database sqlite.")
    with tempfile.TemporaryDirectory() as folder:
        course, assignment = Path(folder) / "course", options.assignment or "starter"
        if options.assignment:
            works = generated_class(course, options.uploads, assignment)
        else:
            works = starter_class(course, options.uploads)
        outcomes = [run(database, course, assignment, works, options.seconds) for database in databases]
    print("Nothing was lost." if all(outcomes) else "FAILED")
    sys.exit(0 if all(outcomes) else 1)


if __name__ == "__main__":
    main()
