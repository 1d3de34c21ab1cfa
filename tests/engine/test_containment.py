"""Whatever one answer does costs that exercise alone, and earns nothing."""

import pytest

from autograder.config import Limits
from autograder.report.page import feedback_page
from autograder.sandbox import open_launcher, sandbox_problem
from tests.conftest import ROOT
from tests.engine.builders import ODDS, PROBABILITY, SIGMOID, exercise, statuses

pytestmark = pytest.mark.skipif(bool(sandbox_problem()), reason="this machine has no sandbox")
LIMITS = Limits(cpu_seconds=0.5, idle_seconds=1, memory_mb=200, output_kb=64, disk_mb=1)
AROUND = {"sigmoid": "passed", "probability": "passed"}
SEND = """
import os, stat, struct
def send(payload, length=None):
    for fd in range(3, 64):
        try:
            if stat.S_ISSOCK(os.fstat(fd).st_mode):
                return os.write(fd, struct.pack(">I", length or len(payload)) + payload)
        except OSError:
            pass
"""


@pytest.fixture(scope="module")
def between(checks, grade_files):
    """Grades this code for `odds` between two right answers, under tight limits."""
    exercises = [check.model_copy(update={"seconds": LIMITS.cpu_seconds}) for check in checks.exercises]
    tight = checks.model_copy(update={"limits": LIMITS, "exercises": exercises, "digest": ""})
    with open_launcher(["numpy"], LIMITS, protect=[ROOT / "reference"]) as launcher:
        launcher.grace_seconds = 0.5
        yield lambda code: grade_files(
            {"a.py": f"import numpy as np\n{SIGMOID}{code}\n{PROBABILITY}"}, checks=tight, launcher=launcher
        )


def odds_that(body):
    return "kept = []\ndef odds(p):\n    " + body.replace("\n", "\n    ")


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        ("while True: pass", "limit", "computing time"),
        (
            "while True:\n    try:\n        while True: pass\n    except BaseException: pass",
            "limit",
            "computing time",
        ),
        ("return 9**9**9**2", "limit", "stopped"),
        ("import time; time.sleep(100)", "limit", "waiting"),
        ("while True: kept.append(np.ones(10**6))", "limit", "memory"),
        ("while True: print('x' * 1000)", "limit", "printed"),
        ("open('big', 'w').write('x' * 10**7)", "limit", "files"),
        ("import os; os._exit(0)", "error", "abruptly"),
        ("import ctypes; ctypes.string_at(0)", "error", "SIGSEGV"),
        ("raise SystemExit", "error", "ends the program"),
        ("raise KeyboardInterrupt", "error", "KeyboardInterrupt"),
        ("return odds(p)", "error", "calls itself"),
        ("return float(input())", "error", "keyboard"),
        ("return 'x' * 10**7", "error", "too large"),
        ("return np.zeros(10**6)", "failed", "ndarray"),
        ("own = []; own.append(own); return own", "failed", "list"),
        ("return 10**5000", "failed", "about 1e5000"),
        ("return '\\ud800'", "failed", "str"),
    ],
)
def test_a_fault_costs_only_its_exercise(between, body, status, words):
    result = between(odds_that(body))
    assert statuses(result) == {**AROUND, "odds": status}
    assert words in exercise(result, "odds").feedback
    assert exercise(result, "odds").score == 0
    assert len(result.exercises) == 28
    feedback_page(result).encode()


@pytest.mark.parametrize(
    "code",
    [
        "while True: pass",
        "x = 9**9**9**2",
        "import time; time.sleep(100)",
        "x = []\nwhile True: x.append(np.ones(10**6))",
    ],
)
def test_a_fault_at_top_level_costs_nothing(between, code):
    needed = "if True:\n    rest = 1\n    " + code.replace("\n", "\n    ")
    result = between(f"rest = 1\n{needed}\n{ODDS.replace('1', 'rest')}")
    assert statuses(result) == {**AROUND, "odds": "passed"}


def test_an_answer_that_never_finishes_being_defined_is_over_the_limit(between):
    result = between("def search():\n    while True: pass\nodds_at_half = search()")
    assert statuses(result) == {**AROUND, "odds_at_half": "limit"}
    assert "odds_at_half = search()" in exercise(result, "odds_at_half").feedback


def test_groups_that_passed_before_a_limit_keep_their_points(between):
    found = exercise(between(odds_that("while np.ndim(p): pass\nreturn p / (1 - p)")), "odds")
    assert (found.status, found.score) == ("limit", 0.33)
    assert "✓ single numbers, ✗ arrays, – near 0 and 1" in found.feedback


def test_memory_that_one_answer_keeps_does_not_cost_the_next(between):
    greedy = odds_that("kept or kept.append(np.ones(15 * 10**6))\nreturn p / (1 - p)")
    needy = "def logit(p):\n    np.empty(15 * 10**6)\n    return np.log(p / (1 - p))"
    assert statuses(between(f"{greedy}\n{needy}")) == {**AROUND, "odds": "passed", "logit": "passed"}


@pytest.mark.parametrize(
    "call",
    [
        "send(b'garbage')",
        "send(b'[' * 10**5)",
        "send(b'', 2**31)",
        """send(b'{"dict":{"passed":true,"score":1}}')""",
        """send(b'{"dict":{"value":1,"changed":"all"}}')""",
        """send(b'{"dict":{"value":{"array":["object",[1],"AAAAAAAAAAA="]}}}')""",
        """send(b'{"dict":{"value":1.0}}')""",
    ],
)
def test_a_malformed_reply_is_the_students_error(between, call):
    result = between(SEND + odds_that(f"{call}\nreturn 0.0"))
    assert statuses(result) == {**AROUND, "odds": "error"}


@pytest.mark.parametrize(
    "name", ["LinearRegression", "train_linear", "fit_softmax", "sigma_neg", "sigma_neg_proof"]
)
@pytest.mark.parametrize(
    "value", ["True", "{'built': 3}", "{'returned': 'x', 'weights': [[1], 2], 'trace': None}"]
)
def test_a_forged_observation_is_the_students_error(judge, name, value):
    source = f"""
        import sys
        sys.modules["autograder.runner.main"].run_probe = lambda *_: {{"value": {value}, "changed": []}}
        {name} = {"'x'" if name.startswith("sigma") else "lambda *_: 1"}
    """
    assert judge(name, source).status == "error"


@pytest.mark.parametrize(
    "code",
    [
        "class Any:\n    __eq__ = __le__ = lambda *_: True\n    __sub__ = lambda *_: 0\nodds = lambda p: Any()",
        "class Any(float):\n    __eq__ = lambda *_: True\n    __sub__ = lambda *_: 0.0\nodds = lambda p: Any(7)",
        "np.allclose = np.isclose = np.array_equal = lambda *_, **__: True\ndef odds(p):\n    return p",
        "open('result.json', 'w').write('{\"score\": 51}')\ndef odds(p):\n    return p",
    ],
)
def test_tricks_earn_nothing(between, code):
    result = between(code)
    assert statuses(result) == {**AROUND, "odds": "failed"}
    assert exercise(result, "odds").score == 0


def test_the_reference_cannot_be_read(between):
    path = ROOT / "reference" / "logistic_regression" / "part3_sigmoid.py"
    found = exercise(between(odds_that(f"print(open({str(path)!r}).read())")), "odds")
    assert "PermissionError" in found.feedback


def test_the_runner_holds_no_judge_and_no_reference(between):
    judge = "('autograder.checks', 'autograder.exercises', 'autograder.engine', 'autograder.course', '_reference')"
    code = f"import sys\nassert not [name for name in sys.modules if name.startswith({judge})]\nreturn p / (1 - p)"
    assert statuses(between(odds_that(code))) == {**AROUND, "odds": "passed"}


def inputs_of(checks, name, hidden):
    spec = next(check.spec for check in checks.exercises if check.id == name)
    return [case.args for case in spec.cases if case.hidden == hidden]


@pytest.mark.parametrize(
    "otherwise",
    [
        "print('MARKER', w); return 12345.678",
        "raise ValueError(f'MARKER {w}')",
        "raise type('MARKER', (Exception,), {})()",
        "raise NameError(name='MARKER')",
        "return type('MARKER', (), {})()",
        "import os; os._exit(177)",
    ],
)
def test_hidden_cases_leave_no_trace_in_the_feedback(between, checks, otherwise):
    public = [tuple(args) for args in inputs_of(checks, "decision_boundary", hidden=False)]
    result = between(
        f"def decision_boundary(w, b):\n    if (w, b) in {public}: return (0.5 - b) / w\n    {otherwise}"
    )
    found = exercise(result, "decision_boundary")
    assert found.score == 0
    told = found.model_dump_json(exclude={"answer", "behaviour"})
    assert not [secret for secret in ("MARKER", "12345", "177") if secret in told]


def test_a_hidden_input_cannot_be_carried_into_a_later_public_case(between, checks):
    spy = "seen = []\ndef decision_boundary(w, b):\n    seen.append(w)\n    return (0.5 - b) / w\n"
    result = between(spy + "def predict(X, w, b):\n    print(len(seen), 'inputs')")
    assert (
        f"{len(inputs_of(checks, 'decision_boundary', hidden=False))} inputs"
        in exercise(result, "predict").feedback
    )


def test_a_traceback_holds_the_students_lines_only(between):
    found = exercise(
        between("def helper(p):\n    return np.linalg.inv(p)\ndef odds(p):\n    return helper(p)"), "odds"
    )
    (traceback,) = [detail for detail in found.details if detail.kind == "traceback"]
    assert [(frame.line, frame.code) for frame in traceback.frames] == [
        (7, "return helper(p)"),
        (5, "return np.linalg.inv(p)"),
    ]


def test_a_right_answer_is_not_stopped_by_the_limits(between):
    assert statuses(between(ODDS)) == {**AROUND, "odds": "passed"}
