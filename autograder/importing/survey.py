"""What an imported assignment holds, which libraries it needs, and which cells will act otherwise. Nothing is run."""

import ast
import re
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path

from autograder.course.imported import SourceCell, SourceNotebook
from autograder.engine import Checks
from autograder.parsing import parse_python
from autograder.runner.cells import as_python

_DIFFERENCES = {
    "has a shell command, which grading skips. If it does more than install or look, later failures go to a tutor": (
        r"^\s*(?:!|%(?:pip|conda|system|sx)\b|%%(?:bash|sh|script)\b)"
    ),
    "seems to download something, but grading has no network. Put the file in the folder": (
        r"\b(?:urlopen|urlretrieve|requests\.get|fetch_\w+|load_dataset)\(|download *= *True|read_\w+\(\s*.https?:"
    ),
    "names a file outside the folder, which grading cannot read. Put the file in the folder": (
        r"[\"'](?:\.\./|~/|/(?:home|srv|data|mnt|content|Users)/)"
    ),
    "uses IPython's history, which grading does not keep": r"(?<![\w.])(?:In|Out|_ih|_oh)\[",
}


def contents(notebook: SourceNotebook, checks: Checks) -> str:
    def some(count: int, noun: str) -> list[str]:
        return [f"{count} {noun}{'s' * (count != 1)}"] * bool(count)

    roles = [cell.role for cell in notebook.cells]
    hidden = sum(cell.role == "test" and cell.graded != cell.released for cell in notebook.cells)
    parts = [
        *(
            text + f" ({hidden} with hidden tests)" * bool(hidden)
            for text in some(roles.count("test"), "test cell")
        ),
        *some(roles.count("manual"), "manually graded cell"),
        *some(roles.count("task"), "task"),
    ]
    points = sum(check.points for check, _ in checks.cells_of(notebook.file))
    return f"{', '.join(parts)}: {points:g} point{'s' * (points != 1)}" if parts else "nothing to grade"


def differences(notebook: SourceNotebook) -> Iterator[str]:
    for cell in notebook.cells:
        place = f"{notebook.file}, cell {cell.number}" + f" ({cell.grade_id})" * bool(cell.grade_id)
        yield from (f"{place} {text}." for text in _differences(cell))


def _differences(cell: SourceCell) -> Iterator[str]:
    if cell.role not in ("solution", "manual") and cell.graded != cell.text:
        yield "has a solution but is no answer cell. The solution is left out of the release all the same"
    if cell.role not in ("test", "locked", "task") and cell.released != cell.graded:
        yield "has hidden tests or a mark scheme, but is no test cell or task. They are neither released nor run"
    if cell.is_code:
        code = "\n".join(line for line in cell.text.split("\n") if not line.lstrip().startswith("#"))
        yield from (text for text, pattern in _DIFFERENCES.items() if re.search(pattern, code, re.MULTILINE))


def libraries(folder: Path, notebooks: Sequence[SourceNotebook]) -> tuple[list[str], list[str]]:
    """Those that the notebooks and their modules import: the installed ones, and the others."""
    sources = [as_python(cell.text) for notebook in notebooks for cell in notebook.cells if cell.is_code]
    modules = {name for source in sources for name in _imports(source)}
    modules |= {"IPython"} if any("get_ipython()" in source for source in sources) else set()
    own = {path.stem: path for path in folder.iterdir() if path.suffix == ".py" or path.is_dir()}
    read: set[str] = set()
    while unread := {name.partition(".")[0] for name in modules} & own.keys() - read:
        read |= unread
        for file in (
            file for name in unread for file in (own[name], *own[name].rglob("*.py")) if file.is_file()
        ):
            modules |= set(_imports(file.read_text("utf-8", "replace")))
    others = {*own, *sys.stdlib_module_names, "autograder"}
    modules = {name for name in modules if name.partition(".")[0] not in others}
    tops = {name.partition(".")[0] for name in modules}
    installed = {top: spec for top in tops if (spec := find_spec(top))}
    # A part such as scipy.stats loads only when it is named.
    parts = {
        name
        for name in modules
        if "." in name and (spec := installed.get(name.partition(".")[0])) and "._" not in name
        if PathFinder.find_spec(name, list(spec.submodule_search_locations or ()))
    }
    return sorted(installed.keys() | parts), sorted(tops - installed.keys())


def _imports(source: str) -> Iterator[str]:
    """To two levels. The second may be no module."""
    with suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
        for node in ast.walk(parse_python(source)):
            if isinstance(node, ast.Import | ast.ImportFrom) and not getattr(node, "level", 0):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                yield from (".".join((prefix + alias.name).split(".")[:2]) for alias in node.names)
