"""The search for the faulty line."""

import json

import pytest

from autograder.batch.class_report import class_report
from autograder.engine import grade
from autograder.engine.released import dump_checks
from autograder.report.page import feedback_page
from autograder.submissions.model import Submission
from tests.engine.builders import notebook

SOFTMAX = """import numpy as np

def softmax(z):
    shifted = z - np.max(z, axis=-1, keepdims=True)
    powers = np.exp(shifted)
    total = powers.sum(axis=-1, keepdims=True)
    return powers / total
"""


@pytest.fixture
def softmax(grade_files):
    def graded(*replacements, **options):
        source = SOFTMAX
        for old, new in zip(replacements[::2], replacements[1::2], strict=True):
            assert old in source
            source = source.replace(old, new)
        return grade_files({"answers.py": source}, ["softmax"], **options)

    return graded


def marks(result):
    excerpts = [detail for detail in result.details if detail.kind == "excerpt"]
    return [(row[0], row[2]) for excerpt in excerpts for row in excerpt.rows() if row[2]]


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("powers / total", "powers * total", 7),
        ("powers / total", "shifted / total", 7),
        ("sum(axis=-1, keepdims=True)", "sum(axis=-1)", 6),
        ("sum(axis=-1,", "sum(axis=0,", 6),
        ("np.exp(shifted)", "np.exp(shifted) + 1", 5),
        ("    return powers", "    powers", 7),
    ],
)
def test_a_slip_is_found_on_its_line(softmax, old, new, line):
    (result,) = softmax(old, new).exercises
    assert (result.fault.line, result.fault.cell) == (line, None)
    assert [number for number, _ in marks(result)] == [line]


def test_an_exception_is_placed_where_its_cause_is(softmax):
    (result,) = softmax("powers = np.exp(shifted)", "powers = np.exp(shifted).tolist()").exercises
    (traceback,) = (detail for detail in result.details if detail.kind == "traceback")
    assert (traceback.frames[-1].line, result.fault.line) == (6, 5)


def test_beside_a_named_cause_a_larger_budget_marks_two_slips(softmax, checks):
    patient = checks.model_copy(update={"limits": checks.limits.model_copy(update={"fault_search": 5})})
    slips = ("sum(axis=-1,", "sum(axis=0,", "np.exp(shifted)", "np.exp(z)")
    (result,) = softmax(*slips, checks=patient).exercises
    assert result.mistake
    assert [number for number, _ in marks(result)] == [5, 6]


def test_a_fault_in_a_helper_is_given_by_its_cell(grade_files):
    cells = notebook("x = 1", "def rest(p):\n    return 1 + p", "def odds(p):\n    return p / rest(p)")
    (result,) = grade_files({"answers.ipynb": cells}, ["odds"]).exercises
    assert (result.fault.cell, result.fault.line) == (2, 2)
    assert marks(result) == [(2, "1 + p")]


def test_two_slips_are_found_where_neither_edit_passes_a_case(grade_files):
    source = "import numpy as np\ndef probability(o):\n    top = -o\n    return top / (1 + 2 * o)"
    (result,) = grade_files({"answers.py": source}, ["probability"]).exercises
    assert [number for number, _ in marks(result)] == [3, 4]


def test_an_answer_on_arrays_need_not_import_numpy(grade_files):
    (result,) = grade_files({"a.py": "def odds(p):\n    return p * p / (1 - p) ** 2"}, ["odds"]).exercises
    assert result.fault.line == 2


def test_the_wrong_part_of_a_formula_is_named(judge):
    result = judge("sigma_neg", 'sigma_neg = "1/(2 + e^x)"')
    assert "Look at 2 + e^x" in result.feedback


def test_what_a_result_lacks_is_marked_where_it_is_computed(grade_files):
    source = (
        "def predict_proba(X, w, b):\n    p = 1 / (1 + np.exp(-X @ w - b))\n    both = np.array([1 - p, p])\n"
    )
    source = f"import numpy as np\n{source}    return both"
    assert grade_files({"a.py": source}, ["predict_proba"]).exercises[0].fault.line == 4


def test_one_slip_in_two_places_is_marked_in_both(grade_files):
    source = (
        "import numpy as np\ndef logit(p):\n    a = np.log10(p)\n    b = np.log10(1 - p)\n    return a - b"
    )
    (result,) = grade_files({"answers.py": source}, ["logit"]).exercises
    assert [number for number, _ in marks(result)] == [3, 4]


def test_where_no_edit_passes_a_value_of_the_solution_shows_the_line(softmax):
    (result,) = softmax("np.exp(shifted)", "np.cos(3 * shifted) + np.tan(shifted) ** 2").exercises
    assert marks(result) == [(5, "np.cos(3 * shifted) + np.tan(shifted) ** 2")]
    assert "fault-value" in [getattr(detail, "key", "") for detail in result.details]
    assert not result.repair


def test_within_a_line_the_part_is_marked_that_a_value_mends(grade_files):
    source = "import numpy as np\ndef odds(p):\n    return p / np.cos(np.tan(p) + 0.3 * np.sin(p))"
    (result,) = grade_files({"answers.py": source}, ["odds"]).exercises
    assert marks(result) == [(3, "np.cos(np.tan(p) + 0.3 * np.sin(p))")]


@pytest.mark.parametrize("start", ["[]", "7.5"])
def test_a_start_value_is_not_blamed_for_a_loop_that_leaves_it_alone(grade_files, start):
    source = (
        f"def odds(p):\n    result = {start}\n    for _ in range(3):\n        print(p)\n    return result"
    )
    (result,) = grade_files({"a.py": source}, ["odds"]).exercises
    assert (result.status, marks(result)) == ("failed", [])


def test_a_line_is_not_blamed_for_what_went_wrong_before_it(softmax):
    """The last line would pass with the right result in its place, as any last line does."""
    wrong = (
        "    powers = np.cos(3 * shifted)\n    if z.ndim:\n        powers = powers + np.tan(shifted) ** 2\n"
    )
    (result,) = softmax("    powers = np.exp(shifted)\n", wrong).exercises
    assert result.status == "failed"
    assert result.fault is None


def test_code_that_fishes_for_the_solutions_values_gets_none_into_the_feedback(grade_files):
    fishing = """
if np.array_equal(rest, 1 - p):
    print(chr(64), rest)
    size, time, lines, name = linecache.cache["<submission>"]
    linecache.cache[name] = size, time, [*lines[:2], f"{lines[2][:-1]} # {chr(64)}{rest}", *lines[3:]], name
"""
    source = f"""import linecache, numpy as np
def odds(p):
    rest = 7 * p ** 3 + 0.123 * p ** 5
    exec(FISHING)
    return p / rest
FISHING = {fishing!r}
"""
    result = grade_files({"answers.py": source}, ["odds"])
    assert result.exercises[0].fault.line == 3
    assert "@" not in result.to_json() + result.exercises[0].repair


def test_a_second_process_searches_only_where_the_first_has_met_a_secret(
    course, assignment, checks, launcher
):
    class Counting:
        starts = 0

        def __getattr__(self, name):
            self.starts += name == "start"
            return getattr(launcher, name)

    def starts(checks):
        counting, files = Counting(), {"a.py": b"def odds(p):\n    return p * (1 - p)"}
        assert grade(checks, Submission("s", files), counting, ["odds"]).exercises[0].fault.line == 2
        return counting.starts

    assert (starts(assignment.freeze(course.config, secret=None)), starts(checks)) == (1, 2)


def test_no_release_holds_the_solutions(course, checks):
    assert "1 - p" in checks.solutions["odds"][0]
    assert b'"solutions"' not in dump_checks(checks)
    released = course.assignment(checks.assignment).freeze(course.config, secret=None)
    assert b"solutions" not in dump_checks(released)


def test_no_line_is_given_where_no_edit_passes(judge):
    result = judge("logit", "def logit(p):\n    return np.sin(p) ** 3 + np.cos(7 * p)")
    assert result.status == "failed"
    assert result.fault is None


def test_no_edit_makes_up_for_a_wrong_earlier_answer(judge):
    result = judge(
        "logit", "def odds(p):\n    return 3 * p / (1 - p) + 1\ndef logit(p):\n    return np.log(odds(p))"
    )
    assert result.fault is None


def test_the_search_changes_no_score_and_gives_the_same_each_time(softmax, checks):
    without = checks.model_copy(update={"limits": checks.limits.model_copy(update={"fault_search": 0})})
    slip = ("sum(axis=-1,", "sum(axis=0,")
    first, again, plain = softmax(*slip), softmax(*slip), softmax(*slip, checks=without)
    assert first == again
    assert first.exercises[0].fault
    assert not plain.exercises[0].fault
    assert 0 < first.score == plain.score < 3


def test_only_staff_see_the_repair(checks, launcher):
    def graded(student, body):
        files = {"a.py": f"def odds(p):\n{body}".encode()}
        return grade(checks, Submission(student, files), launcher, ["odds"])

    result = graded("ada", "    rest = 1 - p\n    return p ** rest")
    assert "p / rest" in result.exercises[0].repair
    assert "p / rest" not in result.to_json() + feedback_page(result)
    assert json.loads(result.to_json())["exercises"][0]["fault"] == {"line": 3, "cell": None}
    report = class_report([result, graded("bo", "    q = 1 - p\n    return p ** q")], lambda own: "")
    assert "p / rest" in report
    assert "p / q" not in report


def test_code_that_fishes_for_hidden_cases_gets_none_into_an_excerpt(grade_files, checks):
    source = """import linecache, sys
def odds(p):
    file = sys._getframe().f_code.co_filename
    size, time, lines, name = linecache.cache[file]
    linecache.cache[file] = size, time, [*lines[:5], lines[5].rstrip() + f" # {p}\\n"], name
    return p / (1 + p)
"""
    result = grade_files({"answers.py": source}, ["odds"])
    (check,) = (own for own in checks.exercises if own.id == "odds")
    numbers = [case for case in check.spec.cases if isinstance(case.args[0], float)]
    public = {str(case.args[0]) for case in numbers if not case.hidden}
    hidden = {str(case.args[0]) for case in numbers if case.hidden} - public
    assert hidden
    assert result.exercises[0].fault
    assert not [number for number in hidden if f"# {number}" in result.to_json()]
