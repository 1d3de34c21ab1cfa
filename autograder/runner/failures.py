"""An exception as plain data, with the student's own lines only."""

import inspect
import linecache
import os
import re
import sys
import traceback
from collections import OrderedDict
from collections.abc import Iterator
from importlib.machinery import all_suffixes
from pathlib import Path
from typing import Any

_MOST_FRAMES = 6
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")
_CELL = re.compile(r"<cell (\d+)>")

Failure = dict[str, Any]


def file_name(cell: int | None) -> str:
    return "<submission>" if cell is None else f"<cell {cell}>"


def whereabouts(name: str) -> dict[str, Any]:
    """The cell, or the helper file, that code with this file name comes from."""
    helper = name.removeprefix("<helper ").removesuffix(">") if name.startswith("<helper ") else ""
    return {"cell": int(match[1]) if (match := _CELL.fullmatch(name)) else None, "file": helper}


def scrubbed(text: str, length: int) -> str:
    """Without what differs from run to run, so that the same code gets the same feedback."""
    return _ADDRESS.sub("", text[: 2 * length])[:length]


def describe(error: BaseException, namespace: dict[str, Any]) -> Failure:
    frames: list[dict[str, Any]] = []
    missing = str(error.name or "") if isinstance(error, NameError | ImportError) else ""
    is_attribute = False
    for frame, line in traceback.walk_tb(error.__traceback__):
        name = frame.f_code.co_filename
        is_helper = name.startswith("<helper ")
        if not (is_helper or frame.f_globals is namespace):
            continue
        is_attribute = isinstance(error, NameError) and _is_attribute(missing, frame.f_locals.get("self"))
        described = {
            **whereabouts(name),
            "line": line or 0,
            "function": "" if frame.f_code.co_name == "<module>" else frame.f_code.co_name,
            "code": linecache.getline(name, line or 0).strip()[:200],
        }
        if described not in frames:
            frames.append(described)
    try:
        message = str(error).replace(str(Path.cwd()), ".")
    except Exception:
        message = ""
    return {
        "type": type(error).__name__[:80],
        "message": scrubbed(message, 400),
        "frames": frames[-_MOST_FRAMES:],
        "name": missing,
        "is_attribute": is_attribute,
        "is_closed_library": _is_closed_library(error),
    }


def _is_closed_library(error: BaseException) -> bool:
    """Whether an import has failed for a module that is installed, but which the sandbox may not read."""
    if isinstance(error, PermissionError):
        frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
        return bool(frames) and frames[-1].f_code.co_filename.startswith("<frozen importlib")
    if not (isinstance(error, ImportError) and type(error.name) is str):
        return False
    # Python finds nothing in a folder that it may not list.
    package, _, name = error.name.rpartition(".")
    if not isinstance(error, ModuleNotFoundError):
        package = error.name  # as after `from package import module`
    if package:
        return any(_closed(inspect.getattr_static(sys.modules.get(package), "__path__", None)))
    endings = (*all_suffixes(), "/__init__.py")
    files = (f"{folder}/{name}{ending}" for folder in _closed(sys.path) for ending in endings)
    return any(map(os.path.exists, files))


def _closed(folders: object) -> Iterator[str]:
    for folder in folders if type(folders) is list else ():
        try:
            os.scandir(folder if type(folder) is str else ".").close()
        except PermissionError:
            yield folder
        except (OSError, ValueError):
            pass


def _is_attribute(name: str, owner: object) -> bool:
    """Without `hasattr`, which would run the student's code outside the guard."""
    missing = object()
    if inspect.getattr_static(owner, name, missing) is not missing:
        return True
    # An nn.Module keeps its layers and parameters in dictionaries of their own.
    registers = (inspect.getattr_static(owner, register, None) for register in ("_modules", "_parameters"))
    return any(type(register) in (dict, OrderedDict) and name in register for register in registers)


def describe_syntax_error(error: SyntaxError, cell: int | None) -> Failure:
    line = error.lineno or 1
    code = error.text or linecache.getline(file_name(cell), line)
    frame = {"cell": cell, "line": line, "code": code.strip()[:200]}
    return {"type": type(error).__name__, "message": error.msg[:400], "frames": [frame], "syntax": True}
