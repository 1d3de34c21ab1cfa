"""The judge's side of the puppet."""

import json
import time
from contextlib import suppress

import psutil
import pytest

from autograder.config import Limits
from autograder.sandbox import Stopped, sandbox_problem

ENTRY = "tests.sandbox.puppet:serve"
LIMITS = Limits(idle_seconds=30, memory_mb=200, processes=8, disk_mb=2)


def require_sandbox():
    if problem := sandbox_problem():
        pytest.skip(problem)


def run(child, source, cpu_seconds=20):
    """What `source` left in `result`, or a description of what it raised."""
    child.send(source.encode())
    return json.loads(child.receive(cpu_seconds))


def eventually(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def stop(child, source, cpu_seconds=20):
    with pytest.raises(Stopped) as caught:
        run(child, source, cpu_seconds)
    return caught.value.reason, caught.value.detail


def is_dead(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    return True
