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

from autograder.parsing import parse_python
from autograder.runner import failures, surroundings
from autograder.runner.guard import Guard
from autograder.runner.workspace import Workspace

_BACKEND = "autograder.runner.inline_backend"
_ONLY_DISPLAYS = re.compile(
    r"^([ \t]*)(?:%(?:matplotlib|whos?|config|autoreload|load_ext +autoreload)\b.*|\?*[\w.]+\?+ *|\?+[\w.]+ *)$",
    re.MULTILINE,
)
_ONLY_LOOKS = re.compile(
    r"\s*(?:\S+ -m )?(?:pip3?|conda|ls|dir|pwd|cat|head|tail|wc|echo|which|tree|date|nvidia-smi)\b[^>;&]*"
)
"""Shell commands that change nothing which a test could see."""
_ENDS_IN_SEMICOLON = re.compile(rb"\s*;")


def as_python(source: str) -> str:
    """A cell's code with its magics and shell commands as calls. Its lines keep their numbers."""
    for text in (source, _ONLY_DISPLAYS.sub(r"\1pass", source)):
        try:
            with warnings.catch_warnings(action="ignore"):
                parse_python(text)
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
        self._shown_errors: list[BaseException] = []
        self._skipped: list[str] = []
        self._shell = vars(builtins)["get_ipython"] = cache(
            partial(_shell, module, self._shown_errors, self._skipped)
        )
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
        if self._skipped:
            reply["skipped_command"] = True
            self._skipped.clear()
        if causes := self._workspace.tidy():
            reply["files"] = causes
        return reply

    def _run(self, request: dict[str, Any], file: str, report: dict[str, Any]) -> None:
        source = as_python(request["source"])
        cell = RunningCell(file, source, parse_python(source, file), self.namespace, self._flags, report)
        observe: Callable[..., Any] = RunningCell.run
        if request["probe"]:
            observe = import_module(request["probe"]).observe
        try:
            if "get_ipython" in source:
                self._shell()  # IPython's own function of that name finds it too
            observe(cell, **request["options"])
            # A magic such as %%capture or %run only shows an error, which fails a test all the same.
            if self._shown_errors:
                raise self._shown_errors[0]
        finally:
            self._shown_errors.clear()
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


def _shell(module: ModuleType, shown_errors: list[BaseException], skipped: list[str]) -> Any:
    from IPython.core.interactiveshell import InteractiveShell
    from IPython.utils.text import SList
    from traitlets.config import Config

    def no_output(command: str, *args: object, **kwargs: object) -> Any:
        skipped.append(command)
        return SList()

    config = Config({"HistoryManager": {"enabled": False}})
    shell: Any = InteractiveShell.instance(config=config, user_module=module, ipython_dir=".ipython")
    shell.showtraceback = shell.showsyntaxerror = lambda *args, **kwargs: shown_errors.append(
        sys.exception() or RuntimeError()
    )
    shell.enable_gui = lambda gui=None: None
    shell.enable_matplotlib = lambda gui=None: ("inline", "inline")
    # The sandbox starts no program, and the self-check must act alike.
    shell.system = lambda command: skipped.extend([] if _ONLY_LOOKS.fullmatch(command) else [command])
    shell.getoutput = no_output
    for name in ("bash", "sh", "script"):
        shell.register_magic_function(lambda line, cell: skipped.append(cell), "cell", name)
    return shell
