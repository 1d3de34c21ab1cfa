"""Which of a student's scripts a file of theirs can import, and under which names."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import takewhile
from pathlib import PurePosixPath

from autograder.submissions.reading import Program

_WORD = re.compile(r"\w+")
_RELATIVE_IMPORT = re.compile(r"^[ \t]*from +\.", re.MULTILINE)


def module_names(script: str, importer: str) -> list[str]:
    """The script's names as seen from the importer's folder, and then from each one above it."""
    path = PurePosixPath(script)
    roots = [root for root in PurePosixPath(importer).parents if path.is_relative_to(root)]
    names = (path.relative_to(root).with_suffix("").parts for root in roots if path.suffix == ".py")
    return [".".join(parts).removesuffix(".__init__") for parts in names if all(map(str.isidentifier, parts))]


def with_helpers(program: Program, scripts: Mapping[str, str]) -> Program:
    """The program with the scripts that it may import: those whose name it, or another of them, mentions."""
    package = ""
    if any(_RELATIVE_IMPORT.search(cell.source) for cell in program.cells):
        folders = takewhile(str.isidentifier, reversed(PurePosixPath(program.file).parent.parts))
        package = ".".join(reversed(list(folders)))
    packages: dict[str, dict[str, str]] = {}
    # Of two with one name, the nearer script counts.
    for script in sorted(scripts, key=lambda script: script.count("/")):
        for name in module_names(script, program.file):
            if script != program.file or "." in name:
                packages.setdefault(name.partition(".")[0], {})[name] = scripts[script]
    helpers: dict[str, str] = {}
    pending = _words([package, *(cell.source for cell in program.cells)])
    while pending:
        found = packages.pop(pending.pop(), {})
        helpers |= found
        pending |= _words(found.values())
    return replace(program, package=package, helpers=dict(sorted(helpers.items())))


def _words(sources: Iterable[str]) -> set[str]:
    return {word for source in sources for word in _WORD.findall(source)}
