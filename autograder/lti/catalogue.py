"""The course's assignments as the service offers them. They are read once, when it starts."""

import io
import pickle
import zipfile
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, tzinfo
from pathlib import Path

from autograder.config import Config
from autograder.course import Course
from autograder.course.release import release_files
from autograder.engine import Checks
from autograder.errors import UsageError
from autograder.files import write_atomically
from autograder.results import LANGUAGES, Language


@dataclass(frozen=True)
class Offer:
    checks: Checks
    downloads: dict[Language, dict[str, bytes]]

    @property
    def points(self) -> dict[str, float]:
        return {exercise.id: exercise.points for exercise in self.checks.exercises}

    @property
    def max_score(self) -> float:
        return round(sum(self.points.values()), 2)


@dataclass(frozen=True)
class Catalogue:
    config: Config
    offers: dict[str, Offer]

    @property
    def upload_bytes(self) -> int:
        return self.config.limits.submission_mb * 2**20

    def zone(self, assignment: str) -> tzinfo:
        """In which times are shown and typed."""
        deadline = self.config.deadline_for(assignment)
        return self.config.timezone or (deadline and deadline.tzinfo) or UTC

    def clock(self, assignment: str, moment: datetime) -> str:
        return f"{moment.astimezone(self.zone(assignment)):%Y-%m-%d %H:%M %Z}"


def read_catalogue(course: Course, cache: Path) -> Catalogue:
    """`cache` is a private folder. With it a restart need not run the references again."""
    if not course.names():
        raise UsageError(f"{course.root} has no assignment under reference/.")
    return Catalogue(
        course.config, {name: _offer(course, name, cache / f"{name}.pickle") for name in course.names()}
    )


def _offer(course: Course, name: str, file: Path) -> Offer:
    source = f"{course.digest(name)} {course.config.language}\n".encode()
    # Whatever is wrong with the file, making the offer afresh mends it.
    with suppress(Exception), file.open("rb") as stored:
        if stored.readline() == source:
            return pickle.load(stored)
    offer = Offer(
        course.checks(name), {language: _downloads(course, name, language) for language in LANGUAGES}
    )
    write_atomically(file, source + pickle.dumps(offer))
    return offer


def _downloads(course: Course, name: str, language: Language) -> dict[str, bytes]:
    files = release_files(
        replace(course, config=course.config.model_copy(update={"language": language})), name
    )
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for file, content in files.items():
            archive.writestr(f"{name}/{file}", content)
    return {**files, f"{name}.zip": packed.getvalue()}
