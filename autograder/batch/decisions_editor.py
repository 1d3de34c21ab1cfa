"""Writes into the decisions file, beside other tutors and beside what is typed into it by hand."""

import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml
from filelock import FileLock
from pydantic import BaseModel
from ruamel.yaml import YAMLError

from autograder.batch.decisions_file import DecisionsFile, decisions_in, read_decisions
from autograder.batch.yaml_editing import Sections
from autograder.config import Config
from autograder.errors import UsageError
from autograder.files import write_atomically
from autograder.policy.decisions import StudentDecisions
from autograder.policy.rubrics import Mark, Rubric
from autograder.yaml_files import TextLoader

_BOM = "\ufeff"


class DecisionsEditor:
    """One file. It is parsed again only when somebody else has changed it. Use it from one thread at a time."""

    def __init__(self, path: Path, config: Config, max_scores: Mapping[str, float]) -> None:
        self.path, self._config, self._max_scores = path, config, max_scores
        self._content: bytes | None = None
        self._decisions = DecisionsFile(path)
        self._sections: Sections | None = None

    def read(self) -> DecisionsFile:
        content = self.path.read_bytes() if self.path.exists() else b""
        if content != self._content:
            decisions = read_decisions(self.path, self._config)
            decisions.check(self._max_scores)
            self._content, self._decisions, self._sections = content, decisions, None
        return self._decisions

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps other desks out between a `read` and the `write` that rests on it."""
        real = self.path.resolve()
        real.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(real.with_name(f".{real.name}.lock")):
            yield

    def write(self, students: Mapping[str, StudentDecisions], rubrics: Mapping[str, Rubric]) -> None:
        """Gives these students these scores and files. The file keeps its encoding and its line ends."""
        old = self.read()
        changes: dict[tuple[str, ...], Any] = {
            ("rubrics", exercise): _as_text(rubric) or {"start": "0"} for exercise, rubric in rubrics.items()
        }
        for student, decisions in students.items():
            before, after = _values(old.students.get(student, StudentDecisions())), _values(decisions)
            for keys in before | after:
                if before.get(keys) != after.get(keys):
                    changes["students", student, *keys] = after.get(keys)
        if not changes:
            return
        encoding = yaml.reader.Reader(self._content or b"").encoding or "utf-8"
        text = (self._content or b"").decode(encoding)
        sections, self._sections = self._sections, None
        try:
            plain = text.removeprefix(_BOM).replace("\r\n", "\n").replace("\r", "\n")
            sections = sections or Sections(plain if plain.strip() else "version: 1\n", "students")
            written = decisions_in(yaml.load(sections.change(changes), TextLoader), self.path, self._config)
        except (yaml.YAMLError, YAMLError, UsageError):
            written = None
        changed = {keys[1] for keys in changes if keys[0] == "students"}
        meant = replace(old, students={**old.students, **students}, rubrics={**old.rubrics, **rubrics})
        if written is None or not _agree(written, meant, changed):
            raise UsageError(
                f"{self.path} is laid out in a way that cannot be edited safely. Nothing was saved."
            )
        new = str(sections).replace("\n", "\r\n" if "\r\n" in text else "\n")
        content = (_BOM * text.startswith(_BOM) + new).encode(encoding)
        self._replace(content)
        self._content, self._decisions, self._sections = content, meant, sections

    def _replace(self, content: bytes) -> None:
        """Keeps who may read it, and a link that leads to it."""
        real = self.path.resolve()
        draft = real.with_name(f".{real.name}.new")
        write_atomically(draft, content)
        if real.exists():
            shutil.copymode(real, draft)
        draft.replace(real)


def _agree(written: DecisionsFile, meant: DecisionsFile, changed: set[str]) -> bool:
    def own(file: DecisionsFile, student: str) -> Sequence[object]:
        decisions = file.students.get(student, StudentDecisions())
        return [decisions.extension, decisions.submitted_at, _values(decisions)]

    students = changed | written.students.keys()
    return written.rubrics == meant.rubrics and all(own(written, one) == own(meant, one) for one in students)


def _values(decisions: StudentDecisions) -> dict[tuple[str, ...], Any]:
    """What the desk may change of a student's entry, as the file has it."""
    files = decisions.file
    values: dict[tuple[str, ...], Any] = {
        ("file",): files[0] if len(files) == 1 else files or None,
        ("total",): _as_text(Mark.of(decisions.total)),
    }
    return values | {("overrides", name): _as_text(Mark.of(own)) for name, own in decisions.overrides.items()}


def _as_text(value: Any) -> Any:
    if isinstance(value, BaseModel):
        value = value.model_dump(exclude_defaults=True)
    if isinstance(value, dict):
        return {key: _as_text(own) for key, own in value.items()}
    return repr(value + 0.0).removesuffix(".0") if isinstance(value, float) else value
