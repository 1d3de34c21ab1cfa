"""A probe around another probe, by which `verify` learns the time and memory that an answer takes."""

import sys
import time
from typing import Any

from autograder.runner.probing import Call, run_probe


def observe(call: Call, probe: str, options: dict[str, Any]) -> list[float]:
    """The CPU seconds, and the process's peak memory in MB before and after."""
    before, began = _peak_mb(), time.process_time()
    run_probe(probe, call.answer, call.originals, options, call.namespace)
    return [time.process_time() - began, before, _peak_mb()]


def _peak_mb() -> float:
    if sys.platform == "win32":
        return 0.0
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2 ** (20 if sys.platform == "darwin" else 10)
