"""The file in which tutors keep extensions, overrides and rubrics. Grading only reads it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal
from unicodedata import normalize

from pydantic import Field, ValidationError

from autograder.config import Config
from autograder.errors import UsageError
from autograder.fields import MAY_BE_BLANK, Settings
from autograder.policy.deadlines import Moment, in_zone
from autograder.policy.decisions import OneOrMore, Override, Score, StudentDecisions
from autograder.policy.rubrics import Mark, Rubric
from autograder.submissions.archive import text_of
from autograder.yaml_files import read_yaml

_KEYS = (
    "The file holds `version`, `students` and `rubrics`; a student `extension`, `submitted_at`, `file`,"
    " `overrides` and `total`; an override `score`, `comment` and `rubric`; a rubric `start` and `items`"
)


class _Total(Settings):
    score: Score
    comment: str = ""


class _Student(Settings):
    """`StudentDecisions` as they are written."""

    extension: Moment | None = None
    submitted_at: Moment | None = None
    file: OneOrMore = Field(default_factory=list)
    overrides: Annotated[dict[str, Mark], MAY_BE_BLANK] = Field(default_factory=dict)
    total: _Total | None = None


class _Content(Settings):
    version: Literal["1"] = "1"
    students: Annotated[dict[str, _Student], MAY_BE_BLANK] = Field(default_factory=dict)
    rubrics: Annotated[dict[str, Rubric], MAY_BE_BLANK] = Field(default_factory=dict)


@dataclass(frozen=True)
class DecisionsFile:
    path: Path
    students: Mapping[str, StudentDecisions] = field(default_factory=dict)
    rubrics: Mapping[str, Rubric] = field(default_factory=dict)

    def check(self, max_scores: Mapping[str, float]) -> None:
        for student, decisions in self.students.items():
            try:
                decisions.check(max_scores)
            except UsageError as error:
                raise UsageError(f"{self.path}: {student}: {error}.") from None

    def warnings(self, students: Collection[str], has_deadline: bool) -> list[str]:
        """The decisions that have no effect on this class."""
        found = []
        for student, decisions in self.students.items():
            if student not in students:
                guess = "".join(f" Did you mean {near}?" for near in get_close_matches(student, students, 1))
                found.append(f"{self.path} names {student}, who has no submission here.{guess}")
            elif decisions.extension and not has_deadline:
                found.append(f"{self.path} gives {student} an extension, but the assignment has no deadline.")
        return found


def default_path(course_root: Path, assignment: str) -> Path:
    """The assignment's file in decisions/, under any usual spelling of its name."""
    folder = course_root / "decisions"
    names = {text_of(assignment + suffix).casefold() for suffix in (".yml", ".yaml", ".yml.txt", ".yaml.txt")}
    found = sorted(path for path in folder.glob("*") if text_of(path.name).casefold() in names)
    if len(found) > 1:
        raise UsageError(
            f"Both {found[0]} and {found[1]} hold decisions on {assignment}. Merge them into one."
        )
    return found[0] if found else folder / f"{assignment}.yml"


def read_decisions(path: Path, config: Config) -> DecisionsFile:
    """The decisions in `path`, or none if there is no such file."""
    if not path.exists():
        return DecisionsFile(path)
    return decisions_in(read_yaml(path, as_text=True), path, config)


def decisions_in(document: Any, path: Path, config: Config) -> DecisionsFile:
    """From the file's YAML, with every value a string."""
    try:
        content = _Content.model_validate(document or {})
    except ValidationError as error:
        raise UsageError("\n".join(f"{path}: {_explain(fault)}." for fault in error.errors())) from None
    students = {}
    for student, written in content.students.items():
        try:
            for moment in filter(None, (written.extension, written.submitted_at)):
                in_zone(moment, config.timezone)
            students[normalize("NFC", student)] = _scored(written, content.rubrics)
        except ValueError as error:
            raise UsageError(f"{path}: {student}: {error}.") from None
    return DecisionsFile(path, students, content.rubrics)


def _scored(written: _Student, rubrics: Mapping[str, Rubric]) -> StudentDecisions:
    overrides = {}
    for exercise, mark in written.overrides.items():
        try:
            overrides[exercise] = mark.scored(rubrics.get(exercise, Rubric()))
        except KeyError as item:
            raise ValueError(f"rubrics.{exercise}.items does not list {item}") from None
    total = written.total and Override(score=written.total.score, comment=written.total.comment)
    return StudentDecisions().model_copy(update=dict(written) | {"overrides": overrides, "total": total})


def _explain(fault: Mapping[str, Any]) -> str:
    where = ".".join(map(str, fault["loc"])) or "the file"
    if fault["type"] == "extra_forbidden":
        return f"{where} is not a known key. {_KEYS}"
    if fault["type"] in ("model_type", "dict_type"):
        return f"{where} must hold `key: value` pairs. {_KEYS}"
    return f"{where}: {fault['msg'].removeprefix('Value error, ')}"
