"""The program of a child that is a plain subprocess. Its channel arrives as standard input and output."""

import json
import os
import pkgutil
import sys
import threading
import time
import traceback
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

import psutil

from autograder.errors import UsageError
from autograder.runner.warmup import warm_up
from autograder.sandbox import inside, scratch
from autograder.sandbox.subprocesses import GREETING


def main() -> NoReturn:
    settings = json.loads(sys.argv.pop())
    pid, folder = os.getpid(), Path.cwd()
    threading.Thread(target=_end_with, args=(settings["judge"], folder), daemon=True).start()
    code = 1
    try:
        code = _serve(settings["entry"], settings["libraries"])
    finally:
        if os.getpid() == pid:
            _clear_up(folder)
        os._exit(code)


def _serve(entry_name: str, libraries: list[str]) -> int:
    read_fd, write_fd = os.dup(0), os.dup(1)
    inside.point_at_null(0, 1, 2)
    refusal = None
    try:
        entry = pkgutil.resolve_name(entry_name)
        if libraries:
            warm_up(libraries)
    except UsageError as error:
        refusal = str(error)
    except Exception:
        os.write(write_fd, traceback.format_exc().encode())
        return 1
    os.write(write_fd, GREETING + json.dumps(refusal).encode() + b"\n")
    return inside.run(entry, read_fd, write_fd)


def _end_with(judge_pid: int, folder: Path) -> NoReturn:
    with suppress(psutil.Error):
        judge = psutil.Process(judge_pid)
        while judge.is_running() and judge.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    _clear_up(folder)
    os._exit(1)


def _clear_up(folder: Path) -> None:
    """The judge does this too, unless it was killed."""
    with suppress(Exception):
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                process.kill()
        os.chdir(folder.parent)
        scratch.remove(folder)
