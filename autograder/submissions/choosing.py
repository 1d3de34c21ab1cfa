"""Which of a student's files holds the answer to each exercise."""

import ast
import posixpath
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from autograder.results import Message, Status, say
from autograder.runner.statements import Statement
from autograder.submissions.given import changed_modules, own_data, without_given
from autograder.submissions.model import DATA_SUFFIXES, SUFFIXES, is_archive
from autograder.submissions.modules import module_names, with_helpers
from autograder.submissions.reading import Handout, Program, UnreadableError, attempts_in, read_program

_MOST_FILES_NAMED = 8
_MOST_FILES_WITH_ANSWERS = 100


class NothingToGradeError(Exception):
    def __init__(self, status: Status, message: Message) -> None:
        self.status, self.message = status, message


@dataclass(frozen=True, eq=False)
class _Candidate:
    program: Program
    attempts: dict[str, list[str]]
    """The source of each attempt at each answer."""
    imports: set[str]
    """Top-level names of modules."""

    def builds_on(self, other: "_Candidate") -> bool:
        """Whether this file imports or writes the other, and so has the last word on an answer in both."""
        file = other.program.file
        imported = any(
            name.partition(".")[0] in self.imports for name in module_names(file, self.program.file)
        )
        return other is not self and (imported or file in _written_by(self.program))


def choose_programs(files: Mapping[str, bytes], handout: Handout) -> list[Program]:
    """The files to run, each with the exercises that it answers. The main one comes first.

    Where two name the same exercise, the later one counts only if the earlier turns out to have no such answer.
    """
    own = without_given(files, handout.files)
    changed = [
        say("data-module-changed", "hint", file=path) for path in changed_modules(files, handout.files)
    ]
    return [
        replace(program, data=own_data(files, program.file, handout.files), notes=[*program.notes, *changed])
        for program in _chosen(own, handout)
    ]


def _chosen(files: Mapping[str, bytes], handout: Handout) -> list[Program]:
    programs, answers = _read_all(files, handout), handout.answers
    scripts = {program.file: program.cells[0].source for program in programs if _is_script(program)}
    others = sorted(name for name in files if not name.lower().endswith(SUFFIXES))
    documents = [name for name in others if not name.lower().endswith(DATA_SUFFIXES)]
    if len(programs) == 1 and not documents:
        return [with_helpers(replace(programs[0], answers=frozenset(answers)), scripts)]
    if candidates := _candidates(programs, answers):
        chosen = _assigned(candidates, answers)
        return [with_helpers(program, scripts) for program in chosen]
    if not files:
        raise NothingToGradeError("missing", say("file-none", "bad"))
    if not programs:
        raise NothingToGradeError("review", say("file-wrong-type", "bad", files=_listed(others)))
    if documents:
        raise NothingToGradeError("review", say("file-not-code", "bad", files=_listed(documents)))
    names = _listed([program.file for program in programs])
    raise NothingToGradeError("missing", say("file-untouched", "bad", files=names))


def choose_program(files: Mapping[str, bytes], handout: Handout) -> Program:
    """The main one of `choose_programs`."""
    return choose_programs(files, handout)[0]


def rivals_among(files: Mapping[str, bytes], handout: Handout) -> dict[str, set[str]]:
    """For each file with answers, those that keep it from being graded: other versions, and unreadable ones."""
    programs, unreadable = [], set(filter(is_archive, files))
    for name in filter(lambda name: name.lower().endswith(SUFFIXES), files):
        try:
            programs.append(read_program(name, files[name], handout))
        except UnreadableError:
            unreadable.add(name)
    candidates = _candidates(programs, handout.answers)[: _MOST_FILES_WITH_ANSWERS + 1]

    def compete(one: _Candidate, other: _Candidate) -> bool:
        differ = any(other.attempts.get(name, own) != own for name, own in one.attempts.items())
        return differ and not one.builds_on(other) and not other.builds_on(one)

    return {
        one.program.file: unreadable | {other.program.file for other in candidates if compete(one, other)}
        for one in candidates
    }


def _read_all(files: Mapping[str, bytes], handout: Handout) -> list[Program]:
    """A file that cannot be read may be the final version, so no other file's score can stand."""
    programs = []
    for name in sorted(files, key=lambda name: (len(name), name)):
        if is_archive(name):
            raise NothingToGradeError("review", say("folder-zip-unreadable", "bad", file=name))
        if name.lower().endswith(SUFFIXES):
            try:
                programs.append(read_program(name, files[name], handout))
            except UnreadableError as error:
                raise NothingToGradeError("review", error.message) from None
    written = (item for program in programs for item in _written_by(program).items())
    return [*programs, *(Program(file, [handout.cell(None, text)]) for file, text in written)]


def _written_by(program: Program) -> dict[str, str]:
    folder = posixpath.dirname(program.file)
    return {posixpath.normpath(posixpath.join(folder, path)): text for path, text in program.written.items()}


def _is_script(program: Program) -> bool:
    return [cell.number for cell in program.cells] == [None]


def _candidates(programs: list[Program], answers: Collection[str]) -> list[_Candidate]:
    """The files with attempts in them, the fullest first."""
    own = {part for program in programs for part in PurePosixPath(program.file).with_suffix("").parts}
    candidates = []
    for program in programs:
        statements = [statement for cell in program.cells for statement in cell.statements()]
        if attempts := attempts_in((_without_own_imports(s, own) for s in statements), answers):
            imports = {name for s in statements if "import" in s.source for name in s.libraries}
            candidates.append(_Candidate(program, attempts, imports))
    return sorted(candidates, key=lambda candidate: -len(candidate.attempts))


def _without_own_imports(statement: Statement, own: set[str]) -> Statement:
    """`from model import sigmoid` leaves that answer to model.py, and `import sigmoid` names a file."""
    match statement.node:
        case ast.ImportFrom(names=names, level=level) if level or statement.libraries <= own:
            return replace(
                statement, binds=frozenset(a.asname for a in names if a.asname and a.asname != a.name)
            )
        case ast.Import():
            return replace(statement, binds=frozenset())
    return statement


def _assigned(candidates: list[_Candidate], answers: Collection[str]) -> list[Program]:
    """Gives each exercise to one file. Copies of an answer do not compete, and different ones do."""
    if len(candidates) > _MOST_FILES_WITH_ANSWERS:
        raise _unclear(candidates)
    users = {used: {user for user in candidates if user.builds_on(used)} for used in candidates}
    first: dict[_Candidate, set[str]] = {candidate: set() for candidate in candidates}
    second: dict[_Candidate, set[str]] = {candidate: set() for candidate in candidates}
    rivals: set[_Candidate] = set()
    for name in answers:
        claims = [candidate for candidate in candidates if name in candidate.attempts]
        if not claims:
            continue
        chosen, *others = [claim for claim in claims if users[claim].isdisjoint(claims)] or claims
        if differing := [other for other in others if other.attempts[name] != chosen.attempts[name]]:
            rivals.update([chosen, *differing])
        first[chosen].add(name)
        for claim in claims:
            if chosen in users[claim]:
                second[claim].add(name)
    if rivals:
        raise _unclear([candidate for candidate in candidates if candidate in rivals])
    order = sorted((c for c in candidates if first[c]), key=lambda candidate: len(users[candidate]))
    # What no file is seen to answer may still be bound when the main one runs.
    first[order[0]] |= set(answers).difference(*first.values())
    shares = [(candidate, first[candidate]) for candidate in order] + list(second.items())
    return [replace(candidate.program, answers=frozenset(names)) for candidate, names in shares if names]


def _unclear(rivals: list[_Candidate]) -> NothingToGradeError:
    names = _listed([rival.program.file for rival in rivals])
    return NothingToGradeError("review", say("file-several", "bad", files=names))


def _listed(names: list[str]) -> str:
    return ", ".join(names[:_MOST_FILES_NAMED]) + (", …" if len(names) > _MOST_FILES_NAMED else "")
