"""Runs a notebook's cells one after the other, as a kernel would. IPython is loaded only for a cell that needs it."""

import __future__

import ast
import builtins
import inspect
import os
import re
import sys
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from autograder.runner import failures, surroundings
from autograder.runner.guard import Guard
from autograder.runner.workspace import Workspace

_BACKEND = "autograder.runner.inline_backend"
_ONLY_DISPLAYS = re.compile(
    r"^([ \t]*)(?:%(?:matplotlib|whos?|config|autoreload|load_ext +autoreload)\b.*|\?*[\w.]+\?+ *|\?+[\w.]+ *)$",
    re.MULTILINE,
)
_ENDS_IN_SEMICOLON = re.compile(rb"\s*;")


def as_python(source: str) -> str:
    """A cell's code with its magics and shell commands as calls. Its lines keep their numbers."""
    for text in (source, _ONLY_DISPLAYS.sub(r"\1pass", source)):
        try:
            with warnings.catch_warnings(action="ignore"):
                ast.parse(text)
        except SyntaxError:
            continue
        return text
    try:
        from IPython.core.inputtransformer2 import TransformerManager
    except ImportError:
        return text
    blank = text[: len(text) - len(text.lstrip())].count("\n")
    return "\n" * blank + str(TransformerManager().transform_cell(text))


@dataclass
class RunningCell:
    """What a kind's `probe.observe(cell, **options)` is given. The probe calls `run`."""

    file: str
    source: str
    tree: ast.Module
    namespace: dict[str, Any]
    flags: int
    report: dict[str, Any] = field(default_factory=dict)
    """Plain data for the judge, which gets it even if the cell raises."""

    def run(self) -> Any:
        """Returns the value that a notebook would show below the cell, or None."""
        body, last = self.tree.body, None
        if body and isinstance(final := body[-1], ast.Expr):
            line = self.source.split("\n")[(final.end_lineno or 1) - 1].encode()
            if not _ENDS_IN_SEMICOLON.match(line, final.end_col_offset or 0):
                body, last = body[:-1], ast.Expression(final.value)
        self._evaluate(ast.Module(body, []), "exec")
        return last and self._evaluate(last, "eval")

    def _evaluate(self, tree: ast.Module | ast.Expression, mode: str) -> Any:
        code = compile(tree, self.file, mode, self.flags | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, True)
        self.flags |= code.co_flags & __future__.annotations.compiler_flag
        value = eval(code, self.namespace)
        return _event_loop().run_until_complete(value) if code.co_flags & inspect.CO_COROUTINE else value


@cache
def _event_loop() -> Any:
    import asyncio

    return asyncio.new_event_loop()


class Kernel:
    def __init__(self, load: dict[str, Any]) -> None:
        self._workspace = Workspace(load["given"], load["data"], faithful=True)
        surroundings.prepare({}, displaying=True)
        sys.path.insert(0, str(Path.cwd()))
        # A test may expect a warning.
        np.seterr(divide="warn", over="warn", invalid="warn")
        warnings.simplefilter("default")
        os.environ |= {"NBGRADER_EXECUTION": "autograde", "MPLBACKEND": f"module://{_BACKEND}"}
        if matplotlib := sys.modules.get("matplotlib"):
            matplotlib.use(f"module://{_BACKEND}")
        sys.modules["__main__"] = module = ModuleType("__main__")
        vars(builtins)["get_ipython"] = cache(partial(_shell, module))
        self.namespace: dict[str, Any] = vars(module)
        self._guard, self._flags = Guard(load["output_limit"]), 0

    def observe(self, request: dict[str, Any]) -> dict[str, Any]:
        """Runs one cell. One that is stopped keeps what it has defined, as after an interrupt."""
        file, report = failures.file_name(request["number"]), dict[str, Any]()
        surroundings.remember_source(file, request["source"])
        outcome = self._guard.run(partial(self._run, request, file, report), request["seconds"])
        reply: dict[str, Any] = {"value": report, "printed": failures.scrubbed(outcome.printed, 600)}
        if outcome.limit:
            return {"limit": outcome.limit}
        if isinstance(error := outcome.error, SyntaxError) and error.filename == file:
            reply["failure"] = failures.describe_syntax_error(error, request["number"])
        elif error is not None:
            reply["failure"] = failures.describe(error, self.namespace)
        if causes := self._workspace.tidy(""):
            reply["files"] = causes
        return reply

    def _run(self, request: dict[str, Any], file: str, report: dict[str, Any]) -> None:
        source = as_python(request["source"])
        cell = RunningCell(file, source, ast.parse(source, file), self.namespace, self._flags, report)
        observe: Callable[..., Any] = RunningCell.run
        if request["probe"]:
            observe = import_module(request["probe"]).observe
        try:
            observe(cell, **request["options"])
        finally:
            self._flags = cell.flags
            shown_figures().clear()


def shown_figures() -> list[Any]:
    """Shows the open figures, as the end of a cell does. Returns those that this cell has shown."""
    if "matplotlib.pyplot" not in sys.modules:
        return []
    backend = import_module(_BACKEND)
    backend.show()
    figures: list[Any] = backend.shown
    return figures


def _shell(module: ModuleType) -> Any:
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    config = Config({"HistoryManager": {"enabled": False}})
    shell: Any = InteractiveShell.instance(config=config, user_module=module, ipython_dir=".ipython")
    shell.enable_gui = lambda gui=None: None
    shell.enable_matplotlib = lambda gui=None: ("inline", "inline")
    # IPython's own needs a terminal.
    shell.system = lambda command: print("\n".join(shell.getoutput(command, depth=1)))
    return shell
