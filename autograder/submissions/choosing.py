"""Which of a student's files holds their answers."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import PurePosixPath

from autograder.results import Message, Status, say
from autograder.submissions.model import SUFFIXES
from autograder.submissions.reading import Program, UnreadableError, attempted, decode, read_program

MAX_CODE_CHARACTERS = 500_000
_MOST_FILES_NAMED = 8


class NothingToGradeError(Exception):
    def __init__(self, status: Status, message: Message) -> None:
        self.status, self.message = status, message


def choose_program(files: Mapping[str, bytes], answers: Collection[str], setup: dict[str, str]) -> Program:
    """The one file with attempts in it. Untouched stubs, helper modules and copies are not candidates."""
    programs, unreadable = [], []
    for name in sorted(files, key=lambda name: (len(name), name)):
        if name.lower().endswith(SUFFIXES):
            try:
                programs.append(_within_limit(read_program(name, files[name], answers, setup)))
            except UnreadableError as error:
                unreadable.append(error.message)
    if len(programs) > 1 or unreadable:
        candidates = _candidates(programs, answers)
        if len(candidates) > 1:
            names = _listed([program.file for program in candidates])
            raise NothingToGradeError("review", say("file-several", "bad", files=names))
        if not candidates and unreadable:
            raise NothingToGradeError("review", unreadable[0])
        if not candidates:
            names = _listed([program.file for program in programs])
            raise NothingToGradeError("missing", say("file-untouched", "bad", files=names))
        programs = candidates
    if not programs and files:
        raise NothingToGradeError("missing", say("file-wrong-type", "bad", files=_listed(sorted(files))))
    if not programs:
        raise NothingToGradeError("missing", say("file-none", "bad"))
    program = programs[0]
    return replace(program, helpers=_helpers(program, files), notes=[*program.notes, *unreadable])


def _within_limit(program: Program) -> Program:
    if sum(len(cell.source) for cell in program.cells) > MAX_CODE_CHARACTERS:
        raise UnreadableError(say("file-too-much-code", "bad", file=program.file, limit=MAX_CODE_CHARACTERS))
    return program


def _candidates(programs: list[Program], answers: Collection[str]) -> list[Program]:
    """Those with attempts, less each that another one imports or whose every attempt another one has too."""
    worked = [(program, found) for program in programs if (found := attempted(program.cells, answers))]
    worked.sort(key=lambda entry: -len(entry[1]))
    kept: list[tuple[Program, dict[str, list[str]]]] = []
    for program, attempts in worked:
        is_copy = any(
            all(other.get(name) == sources for name, sources in attempts.items()) for _, other in kept
        )
        is_helper = any(_imports(other, program.file) for other, _ in worked if other is not program)
        if not is_copy and not is_helper:
            kept.append((program, attempts))
    return [program for program, _ in kept or worked]


def _module_name(file: str, program: Program) -> str | None:
    """The name under which the program could import this file."""
    path, folder = PurePosixPath(file), PurePosixPath(program.file).parent
    if path.suffix != ".py" or not path.is_relative_to(folder) or file == program.file:
        return None
    return ".".join(path.relative_to(folder).with_suffix("").parts).removesuffix(".__init__")


def _imports(program: Program, file: str) -> bool:
    if (module := _module_name(file, program)) is None:
        return False
    top = re.escape(module.partition(".")[0])
    statement = re.compile(rf"^[ \t]*(?:from +|import +(?:[\w. ]+, *)*){top}\b", re.MULTILINE)
    return any(statement.search(cell.source) for cell in program.cells)


def _helpers(program: Program, files: Mapping[str, bytes]) -> dict[str, str]:
    """Those beside the program, and those in folders that it imports from."""
    modules = {file: module for file in files if (module := _module_name(file, program))}
    return {
        module: decode(files[file])
        for file, module in modules.items()
        if len(files[file]) <= MAX_CODE_CHARACTERS and ("." not in module or _imports(program, file))
    }


def _listed(names: list[str]) -> str:
    return ", ".join(names[:_MOST_FILES_NAMED]) + (", …" if len(names) > _MOST_FILES_NAMED else "")
