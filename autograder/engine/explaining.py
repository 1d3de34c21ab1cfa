"""Adds the words to a score. An explanation that fails or does not end is left out, and the score stands."""

import ctypes
import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from autograder.checks.protocol import Explanation, Score
from autograder.results import Judgement, say

log = logging.getLogger(__name__)

UNEXPLAINED = say("answer-unexplained")
BUDGET_SECONDS = 60.0
"""A backstop, far above what any explanation needs. Each is bounded by a count of work as well."""


class _OverBudget(BaseException):
    pass


def explained(name: str, score: Score) -> Judgement:
    try:
        with nullcontext() if score.status == "passed" else _budget():
            return _joined(score, score.explain())
    except (Exception, _OverBudget):
        log.exception("Explaining the score of %s failed", name)
        return _joined(score, Explanation([] if score.status == "passed" else [UNEXPLAINED]))


def _joined(score: Score, explanation: Explanation) -> Judgement:
    return Judgement(
        status=score.status,
        credit=score.credit,
        mistake=score.mistake or explanation.mistake,
        details=[*score.lead, *explanation.details, *score.details],
        behaviour=explanation.behaviour,
        answer=score.answer,
    )


@contextmanager
def _budget() -> Iterator[None]:
    thread, error = ctypes.c_ulong(threading.get_ident()), ctypes.py_object(_OverBudget)
    timer = threading.Timer(BUDGET_SECONDS, ctypes.pythonapi.PyThreadState_SetAsyncExc, [thread, error])
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()
