"""An exception as plain data, with the student's own lines only."""

import linecache
import re
import traceback
from pathlib import Path
from typing import Any

_MOST_FRAMES = 6
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")
_CELL = re.compile(r"<cell (\d+)>")

Failure = dict[str, Any]


def file_name(cell: int | None) -> str:
    return "<submission>" if cell is None else f"<cell {cell}>"


def scrubbed(text: str, length: int) -> str:
    """Without what differs from run to run, so that the same code gets the same feedback."""
    return _ADDRESS.sub("", text[: 2 * length])[:length]


def describe(error: BaseException, namespace: dict[str, Any]) -> Failure:
    frames: list[dict[str, Any]] = []
    for frame, line in traceback.walk_tb(error.__traceback__):
        name = frame.f_code.co_filename
        is_helper = name.startswith("<helper ")
        if not (is_helper or frame.f_globals is namespace):
            continue
        described = {
            "cell": int(match[1]) if (match := _CELL.fullmatch(name)) else None,
            "line": line or 0,
            "function": "" if frame.f_code.co_name == "<module>" else frame.f_code.co_name,
            "code": linecache.getline(name, line or 0).strip()[:200],
            "file": name.removeprefix("<helper ").removesuffix(">") if is_helper else "",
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
        "name": str(error.name or "") if isinstance(error, NameError | ImportError) else "",
    }


def describe_syntax_error(error: SyntaxError, cell: int | None) -> Failure:
    line = error.lineno or 1
    code = error.text or linecache.getline(file_name(cell), line)
    frame = {"cell": cell, "line": line, "code": code.strip()[:200]}
    return {"type": type(error).__name__, "message": error.msg[:400], "frames": [frame], "syntax": True}
