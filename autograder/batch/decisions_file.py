"""The file in which tutors keep extensions and overrides. The grader reads it and never writes to it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Literal

import yaml
from pydantic import Field, ValidationError

from autograder.batch.decisions import StudentDecisions
from autograder.config import Config, Settings
from autograder.deadlines import in_zone
from autograder.errors import UsageError

_KEYS = (
    "The file holds `version` and `students`; a student `extension`, `submitted_at`, `overrides` and `total`;"
    " an override `score` and `comment`"
)


class _Loader(yaml.BaseLoader):
    """Reads every value as text, so that the students 007 and no keep their ids."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(None, None, f"{key.value} is listed twice", key.start_mark)
            seen.add(str(key.value))
        mapping = super().construct_mapping(node, deep)
        # These two are left empty when their last entry is deleted.
        return mapping | {key: {} for key in ("students", "overrides") if mapping.get(key) == ""}


class _Content(Settings):
    version: Literal["1"] = "1"
    students: dict[str, StudentDecisions] = Field(default_factory=dict)


@dataclass(frozen=True)
class DecisionsFile:
    path: Path
    students: Mapping[str, StudentDecisions] = field(default_factory=dict)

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
    return course_root / "decisions" / f"{assignment}.yml"


def read_decisions(path: Path, config: Config) -> DecisionsFile:
    """The decisions in `path`, or none if there is no such file."""
    try:
        content = _Content.model_validate(yaml.load(path.read_bytes(), _Loader) or {})
    except FileNotFoundError:
        return DecisionsFile(path)
    except OSError as error:
        raise UsageError(f"{path} cannot be read: {error.strerror}.") from None
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise UsageError(
            f"{path}{line}: {error.problem}. Indent with spaces, name each student and exercise once,"
            " and put a comment in quotes."
        ) from None
    except yaml.YAMLError:
        raise UsageError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except ValidationError as error:
        raise UsageError("\n".join(f"{path}: {_explain(fault)}." for fault in error.errors())) from None
    for student, decisions in content.students.items():
        for moment in filter(None, (decisions.extension, decisions.submitted_at)):
            try:
                in_zone(moment, config.timezone)
            except ValueError as error:
                raise UsageError(f"{path}: {student}: {error}.") from None
    return DecisionsFile(path, content.students)


def _explain(fault: Mapping[str, Any]) -> str:
    where = ".".join(map(str, fault["loc"])) or "the file"
    if fault["type"] == "extra_forbidden":
        return f"{where} is not a known key. {_KEYS}"
    if fault["type"] in ("model_type", "dict_type"):
        return f"{where} must hold `key: value` pairs. {_KEYS}"
    return f"{where}: {fault['msg'].removeprefix('Value error, ')}"
