"""Runs a piece of student code within a budget of CPU time and printed output, on any operating system.

This stops honest endless loops cheaply. Code that resists is ended from outside, by the launcher.
"""

import ctypes
import io
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from types import FrameType
from typing import Any

_TICK_SECONDS = 0.05
_KEPT_CHARACTERS = 600
_MARGIN = 1.5


def enforced_seconds(stated: float) -> float:
    """When code is really stopped. The same work takes more CPU time on a busy machine, and the probe takes some."""
    return stated * _MARGIN


class OutOfTime(BaseException):
    """Not an Exception, so that a student's `except Exception` lets it through."""


class TooMuchOutput(BaseException):
    pass


@dataclass
class Outcome:
    value: Any = None
    error: BaseException | None = None
    limit: str | None = None
    printed: str = ""


class _Output(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, limit: int) -> None:
        self.left = limit
        self.kept = ""

    def write(self, text: str) -> int:
        self.left -= len(text)
        if len(self.kept) < _KEPT_CHARACTERS:
            self.kept = (self.kept + text[:_KEPT_CHARACTERS])[:_KEPT_CHARACTERS]
        if self.left < 0:
            raise TooMuchOutput
        return len(text)


class Guard:
    def __init__(self, output_limit: int) -> None:
        self._output_limit = output_limit
        self._thread = threading.get_ident()
        self._lock = threading.Lock()
        self._deadline: float | None = None
        self._expired = False
        self._closed = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def close(self) -> None:
        self._closed.set()

    def run(self, action: Callable[[], Any], seconds: float) -> Outcome:
        outcome, output = Outcome(), _Output(self._output_limit)
        streams = sys.stdout, sys.stderr
        sys.stdout, sys.stderr = output, _Output(self._output_limit)
        self._expired = False
        try:
            try:
                self._deadline = time.process_time() + enforced_seconds(seconds)
                outcome.value = action()
            finally:
                with self._lock:
                    self._deadline = None
                    if self._expired:
                        time.sleep(0)  # an interruption that is still under way lands here, not later
        except BaseException as error:
            outcome.error = error
        finally:
            self._deadline = None
            sys.stdout, sys.stderr = streams
        outcome.printed = output.kept
        if output.left < 0 or isinstance(outcome.error, TooMuchOutput):
            outcome.limit = "output"
        elif self._expired:
            # Where it was stopped, and what it had printed by then, would differ from run to run.
            return Outcome(limit="time")
        else:
            outcome.limit = _exhausted_resource(outcome.error)
        return outcome

    def _watch(self) -> None:
        before = time.process_time()
        while not self._closed.wait(_TICK_SECONDS):
            now = time.process_time()
            with self._lock:
                if self._deadline is None:
                    pass
                elif _is_importing(sys._current_frames().get(self._thread)):
                    self._deadline += now - before
                elif now > self._deadline:
                    self._expired = True
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(
                        ctypes.c_ulong(self._thread), ctypes.py_object(OutOfTime)
                    )
            before = now


def _is_importing(frame: FrameType | None) -> bool:
    """Imports are free: their cost depends on what the process had loaded, not on the answer."""
    while frame is not None and frame.f_code is not Guard.run.__code__:
        if frame.f_code.co_filename.startswith("<frozen importlib"):
            return True
        frame = frame.f_back
    return False


def _exhausted_resource(error: BaseException | None) -> str | None:
    if isinstance(error, MemoryError):
        return "memory"
    if isinstance(error, OSError) and error.strerror == "File too large":
        return "disk"
    if type(error) is RuntimeError and error.args and isinstance(text := error.args[0], str):
        if "DefaultCPUAllocator" in text or "std::bad_alloc" in text:
            return "memory"
        if "can't start new thread" in text:
            return "processes"
    return None
