"""The check of live objects. `Kernel` keeps a history and sources as IPython does; test_jupyter.py has the real one."""

import json
import linecache
import random
import signal
import threading
import warnings
from contextlib import suppress

import numpy as np
import pytest

import autograder
from autograder.report.text import details_text
from autograder.runner.surroundings import remember_source
from autograder.selfcheck.live import check_live
from autograder.selfcheck.release import open_release
from tests.selfcheck.sheets import MIRRORED, NAME, RELEASE, SIGMOID, fill_in


class Kernel:
    def __init__(self, *cells):
        self.namespace = {"__name__": "__main__", "_ih": []}
        self.run(*cells)

    def run(self, *cells):
        for cell in cells:
            self.namespace["_ih"].append(cell)
            name = f"<input {len(linecache.cache)}>"
            remember_source(name, cell)
            with suppress(SyntaxError):
                exec(compile(cell, name, "exec"), self.namespace)

    def check(self, name, checks=None):
        result = check_live(checks or open_release(RELEASE).checks, name, self.namespace)
        return result.model_copy(update={"feedback": details_text(result.details, "en")})


def test_references_pass_and_mistakes_are_named_as_in_grading(assignment, checks, launcher):
    from autograder.engine import grade
    from autograder.submissions.model import Submission

    for exercise in assignment.exercises:
        reference, *_, last = [sample.source for sample in exercise.samples() * 2]
        assert Kernel(reference).check(exercise.id).status == "passed"
        (graded,) = grade(checks, Submission("s", {"s.py": last.encode()}), launcher, [exercise.id]).exercises
        live = Kernel(last).check(exercise.id)
        assert (live.status == "passed", live.mistake) == (graded.status == "passed", graded.mistake)


def test_an_untouched_sheet_has_no_attempt():
    notebook = json.loads((RELEASE / f"{NAME}.ipynb").read_bytes())
    cells = [c for c in notebook["cells"] if c["id"].startswith(("setup-", "answer-"))]
    kernel = Kernel(*("".join(cell["source"]) for cell in cells))
    assert {kernel.check(name).status for name in open_release(RELEASE).exercises} == {"missing"}
    assert "run its cell" in Kernel().check("sigmoid").feedback


@pytest.mark.parametrize(
    ("name", "answer", "reuse"),
    [
        ("sigmoid", SIGMOID, "sigmoid = sigmoid(0.5)"),
        ("sigmoid", SIGMOID, "for sigmoid in range(3):"),
        ("sigmoid", SIGMOID, "sigmoid = [1, 2]"),
        ("odds", "def odds(p): return p / (1 - p)", "odds = 'one to five'"),
        ("softmax", "def softmax(v): return v", "from scipy.special import softmax"),
        ("sigma_neg", "sigma_neg = '1/(1+e^x)'", "sigma_neg = 1 / (1 + 2.7**2)"),
        ("sigma_neg", "sigma_neg = '1/(1+e^x)'", "sigma_neg = lambda x: x"),
        ("sigma_neg", "sigma_neg = '1/(1+e^x)'", "def sigma_neg(x): return x"),
    ],
)
def test_a_reused_name_is_said_to_be_reused(name, answer, reuse):
    kernel = Kernel(answer, reuse + " pass" * reuse.endswith(":"))
    result = kernel.check(name)
    assert (result.status, result.mistake) == ("error", "name_reused") and reuse in result.feedback
    kernel.run(answer)
    assert kernel.check(name).mistake != "name_reused"


@pytest.mark.parametrize(
    ("name", "cells", "status"),
    [
        ("odds_of_six", ["odds_of_six = '1/6'", "odds_of_six = 1 / 5"], "passed"),
        ("odds_of_six", ["odds_of_six = '1/6'", "odds_of_six = 0,2"], "failed"),
        ("odds", ["def odds(p): return p", "f = lambda p: p / (1 - p)", "odds = f"], "passed"),
        (
            "logit",
            ["def logit(p):\n    raise NotImplementedError", "from scipy.special import logit"],
            "passed",
        ),
        ("odds", ["def odds(p): return p / (1 - p)", "def f():\n    odds = 1"], "passed"),
    ],
)
def test_a_new_attempt_is_no_reuse(name, cells, status):
    result = Kernel(*cells).check(name)
    assert result.status == status and result.mistake != "name_reused"


def test_a_reused_name_that_the_answer_calls_is_named():
    derivative = "def sigmoid_derivative(x):\n    return sigmoid(x) * sigmoid(-x)"
    result = Kernel(SIGMOID, derivative, "sigmoid = sigmoid(0)").check("sigmoid_derivative")
    assert result.feedback.startswith("The name `sigmoid` no longer holds your answer")


def test_a_cell_with_a_syntax_error_does_not_leave_the_old_answer_standing():
    result = Kernel(SIGMOID, "def sigmoid(x)\n    return x").check("sigmoid")
    assert (result.status, result.mistake) == ("error", "syntax_error")


def test_the_kernel_is_left_as_it_was(solutions):
    import torch

    def state():
        generators = random.getstate(), str(np.random.get_state()), torch.get_rng_state().tolist()
        settings = torch.get_default_dtype(), torch.is_grad_enabled(), np.geterr(), list(warnings.filters)
        return generators, settings, dict(kernel.namespace), input, torch.Tensor.backward

    meddling = "def odds(p):\n    global t, new\n    t = new = np.random.rand()\n    return p / (1 - p)"
    kernel = Kernel(solutions["train_linear"], SIGMOID, meddling, "t = 'mine'")
    torch.set_default_dtype(torch.float64)
    try:
        with torch.no_grad(), np.errstate(all="raise"), warnings.catch_warnings(action="error"):
            before = state()
            assert [kernel.check(name).status for name in ("train_linear", "sigmoid", "odds")] == [
                "passed"
            ] * 3
            assert state() == before
    finally:
        torch.set_default_dtype(torch.float32)


def test_limits_and_the_keyboard_are_as_in_grading():
    checks = open_release(RELEASE).checks
    hasty = [check.model_copy(update={"seconds": 0.2}) for check in checks.exercises]
    checks = checks.model_copy(update={"exercises": hasty})
    assert Kernel("def odds(p):\n    while True: pass").check("odds", checks).status == "limit"
    assert Kernel("def odds(p):\n    return input()").check("odds").mistake == "reads_input"
    assert Kernel("def odds(p):\n    raise SystemExit").check("odds").mistake == "exits"


@pytest.mark.skipif(threading.current_thread() is not threading.main_thread(), reason="needs the main thread")
def test_ctrl_c_ends_the_check():
    kernel = Kernel(
        "import signal\ncalls = []\ndef odds(p):\n    calls.append(p)\n    signal.raise_signal(signal.SIGINT)"
    )
    previous, state = signal.signal(signal.SIGINT, signal.default_int_handler), random.getstate()
    try:
        with pytest.raises(KeyboardInterrupt):
            kernel.check("odds")
    finally:
        signal.signal(signal.SIGINT, previous)
    assert len(kernel.namespace["calls"]) == 1 and random.getstate() == state


def test_it_tells_when_the_saved_notebook_would_be_graded_otherwise(folder):
    answer = "def odds(p):\n    return p / (ONE - p)"
    kernel = Kernel("ONE = 1", answer, SIGMOID)
    kernel.namespace["__session__"] = str(folder / f"{NAME}.ipynb")
    assert "saved" not in kernel.check("odds").feedback
    fill_in(folder, {"odds": answer, "sigmoid": SIGMOID, "predict": MIRRORED})
    assert "`ONE`, which your saved notebook does not define" in kernel.check("odds").feedback
    assert "defines `sigmoid` again further down" in kernel.check("sigmoid").feedback
    fill_in(folder, {"predict": "ONE = 1"})
    assert "saved" not in kernel.check("odds").feedback + kernel.check("sigmoid").feedback


def test_outside_jupyter_it_prints(folder, capsys):
    namespace = {"sigma_neg": "1/(1+e^x)", "odds": 0.25}
    autograder.check("sigma_neg", namespace, lang="de")
    autograder.check("odds", namespace)
    printed = capsys.readouterr().out
    assert "✓ sigma_neg: richtig (1/1)" in printed and "If you have reused it" in printed


@pytest.mark.parametrize(
    ("arguments", "complaint"), [(("sigmod", {}), "Did you mean `sigmoid`"), (("odds",), '"odds", globals()')]
)
def test_a_wrong_call_gets_a_message_and_no_traceback(folder, capsys, arguments, complaint):
    autograder.check(*arguments)
    assert complaint in capsys.readouterr().err
