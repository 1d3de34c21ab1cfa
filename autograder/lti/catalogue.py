"""The course's assignments as the service offers them. They are read once, when it starts."""

import io
import zipfile
from dataclasses import dataclass, replace
from datetime import UTC, datetime, tzinfo
from pathlib import Path

from autograder.config import Config
from autograder.course import Course
from autograder.course.release import release_files
from autograder.course.wheel import build_wheel
from autograder.engine import Checks
from autograder.errors import UsageError
from autograder.files import write_atomically
from autograder.i18n import format_time
from autograder.results import LANGUAGES, Language, Text


@dataclass(frozen=True)
class ServedAssignment:
    checks: Checks
    files: dict[Language, dict[str, bytes]]
    """The sheet, the public checks and the data files, by name."""
    tasks: dict[str, Text]

    @property
    def points(self) -> dict[str, float]:
        return {exercise.id: exercise.points for exercise in self.checks.exercises}

    @property
    def has_sealed(self) -> bool:
        return any(check.spec.is_sealed for check in self.checks.exercises)

    @property
    def max_score(self) -> float:
        return round(sum(self.points.values()), 2)


@dataclass(frozen=True)
class Catalogue:
    config: Config
    assignments: dict[str, ServedAssignment]
    wheel: dict[str, bytes]
    """By its name: the package that students install for the self-check."""

    @property
    def upload_bytes(self) -> int:
        return self.config.limits.submission_mb * 2**20

    def zone(self, assignment: str) -> tzinfo:
        """In which times are shown and typed."""
        deadline = self.config.deadline_for(assignment)
        return self.config.timezone or (deadline and deadline.tzinfo) or UTC

    def clock(self, assignment: str, moment: datetime, language: Language) -> str:
        return format_time(f"{moment.astimezone(self.zone(assignment)):%Y-%m-%d %H:%M %Z}", language)

    def archive(self, assignment: str, language: Language) -> bytes:
        """All that a student needs, as a ZIP file."""
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for file, content in (self.assignments[assignment].files[language] | self.wheel).items():
                archive.writestr(f"{assignment}/{file}", content)
        return packed.getvalue()


def read_catalogue(course: Course, folder: Path) -> Catalogue:
    """Runs every reference. The wheel and the data files are kept in `folder`."""
    if not course.names():
        raise UsageError(f"{course.root} has no assignment under reference/.")
    assignments = {
        name: ServedAssignment(
            _with_own_data(course.checks(name), folder / "data" / name),
            {language: _files(course, name, language) for language in LANGUAGES},
            course.assignment(name).tasks,
        )
        for name in course.names()
    }
    wheel = build_wheel(folder)
    return Catalogue(course.config, assignments, {wheel.name: wheel.read_bytes()})


def _with_own_data(checks: Checks, folder: Path) -> Checks:
    """With a copy of the data files, so that editing the course changes nothing until the next start."""
    for file in checks.files:
        write_atomically(folder / file.path, Path(checks.folder, file.path).read_bytes())
    return checks.model_copy(update={"folder": str(folder)})


def _files(course: Course, name: str, language: Language) -> dict[str, bytes]:
    config = course.config.model_copy(update={"language": language})
    return release_files(replace(course, config=config), name)
