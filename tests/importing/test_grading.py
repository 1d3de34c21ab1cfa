"""Students' notebooks against imported test cells."""

import copy
from dataclasses import replace

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from autograder.course import Course
from autograder.results import Example, Picture, Quotation
from tests.importing.conftest import run
from tests.importing.notebooks import (
    ANSWERS,
    HIDDEN_NUMBER,
    checking,
    filled,
    find,
    notebook_of,
    saved,
    solution,
)

FULL = {"centre-test": 2, "length-test": 1, "sign-test": 4}


def points(results):
    return {name: results[name].score for name in FULL}


def test_right_answers_in_both_notebooks(imported):
    tables = filled(imported.release / "rain fall.ipynb", ANSWERS)
    results = imported.grade(
        {"basics.ipynb": imported.basics(why="It is *linear*."), "rain fall.ipynb": tables}
    )
    assert {name: own.status for name, own in results.items() if not own.manual} == dict.fromkeys(
        [*FULL, "wet-test", "plot-test"], "passed"
    )
    assert [results[name].status for name in ("why", "style", "plot")] == ["review"] * 3
    assert Quotation(text="It is *linear*.") in results["why"].details
    assert any(isinstance(detail, Picture) for detail in results["plot"].details)


def test_the_blank_release_and_an_absent_notebook_are_missing(imported):
    results = imported.grade(filled(imported.release / "basics.ipynb", {}))
    assert {(own.status, own.score) for own in results.values()} == {("missing", 0)}
    assert "was not handed in" in results["wet-test"].feedback


def test_a_number_at_the_end_is_partial_credit(imported):
    result = imported.grade(imported.basics(sign="def sign(x):\n    return 1 if x > 0 else -1"))["sign-test"]
    assert (result.status, result.score) == ("partial", 3)


def test_a_failing_comparison_shows_both_values_and_a_cause(imported):
    wrong = "def centre(values):\n    return np.mean(values) - np.array(values)"
    result = imported.grade(imported.basics(centre=wrong))["centre-test"]
    (example,) = (detail for detail in result.details if isinstance(detail, Example))
    assert (result.status, result.mistake, example.call) == ("failed", "wrong_sign", "centre([1, 2, 6])")
    assert "-2" in example.expected
    assert "-3" in example.actual


def test_the_faulty_line_is_one_whose_edit_passes_the_hidden_tests_too(imported):
    slip = "def centre(values):\n    values = np.array(values)\n    return values + np.mean(values)"
    result = imported.grade(imported.basics(centre=slip))["centre-test"]
    assert (result.fault.cell, result.fault.line) == (3, 3)
    assert "Look at line 3" in result.feedback
    twice = slip.replace("np.array(values)", "np.array(values).clip(0, 100)")
    assert imported.grade(imported.basics(centre=twice))["centre-test"].fault is None


def test_hidden_tests_cost_points_and_never_reach_the_feedback(imported):
    spy = """seen = []
def centre(values):
    seen.append(values)
    print(seen)
    if len(values) == 4:
        raise KeyError(values)
    return np.array(values) - np.mean(values)"""
    telling = "raise ValueError(seen)"
    results = imported.grade(imported.basics(centre=spy, length=telling, sign="def sign(x):\n    " + telling))
    assert points(results) == dict.fromkeys(FULL, 0)
    assert "a hidden one ends in a KeyError" in results["centre-test"].feedback.replace("`", "")
    assert "[[1, 2, 6], [5]]" in results["sign-test"].feedback
    assert HIDDEN_NUMBER not in "".join(own.model_dump_json() for own in results.values())


@pytest.mark.parametrize(
    "answers",
    [
        {"length": "class Yes:\n    def __eq__(self, other):\n        return True\nlength = Yes()"},
        {
            "length": "class Yes(int):\n    __eq__ = lambda self, other: isinstance(other, int)\nlength = Yes()"
        },
        {
            "centre": "np.allclose = np.testing.assert_array_equal = lambda *a: True\ncentre = lambda values: None"
        },
    ],
)
def test_equal_to_everything_earns_nothing(imported, answers):
    (name,) = answers
    results = imported.grade(imported.basics(**answers))
    assert points(results) == FULL | {f"{name}-test": 0}
    assert results[f"{name}-test"].mistake == "overruled"


@pytest.mark.parametrize(
    ("code", "status"),
    [("while True:\n        pass", "limit"), ("import os\n    os._exit(1)", "error"), ("exit()", "error")],
)
def test_a_loop_or_a_crash_costs_only_its_test(imported, code, status):
    results = imported.grade(imported.basics(centre=f"def centre(values):\n    {code}"))
    assert points(results) == FULL | {"centre-test": 0}
    assert results["centre-test"].status == status


def test_a_warning_costs_nothing(imported):
    noisy = "import sys\ndef sign(x):\n    print('hm', np.log(0.0), file=sys.stderr)\n    return np.sign(x).item()"
    assert points(imported.grade(imported.basics(sign=noisy))) == FULL


def test_an_error_in_the_answer_cell_is_shown_at_its_test(imported):
    result = imported.grade(imported.basics(length="length = to_cm(2 +"))["length-test"]
    assert (result.status, result.mistake) == ("error", "syntax_error")
    assert "Cell 6" in result.feedback


def _delete_tests(notebook):
    notebook.cells = [cell for cell in notebook.cells if not cell.metadata.get("nbgrader", {}).get("locked")]


def _gut_tests(notebook):
    for name in (*FULL, "imports"):
        find(notebook, name).update(source="pass", cell_type="raw")
        find(notebook, name).metadata.nbgrader.update(points=99, grade=False)


def _duplicate(notebook):
    stub = copy.deepcopy(find(notebook, "centre"))
    stub.source = "def centre(values):\n    # YOUR CODE HERE\n    raise NotImplementedError()"
    notebook.cells[3:3] = [stub, copy.deepcopy(find(notebook, "centre-test"))]


def _strip_metadata(notebook):
    for cell in notebook.cells:
        cell.metadata = {}
        del cell["id"]


def _retype(notebook):
    find(notebook, "centre").cell_type = "markdown"


@pytest.mark.parametrize("damage", [_delete_tests, _gut_tests, _duplicate, _strip_metadata, _retype])
def test_damaged_cells_change_no_score(imported, damage):
    notebook = imported.basics(sign="def sign(x):\n    return 1")
    damage(notebook)
    assert points(imported.grade({"Basics (1).ipynb": notebook})) == FULL | {"sign-test": 2}


def test_work_in_added_cells_and_in_a_helper_counts(imported):
    notebook = imported.basics(length="")
    at = notebook.cells.index(find(notebook, "why"))
    notebook.cells.insert(1, copy.deepcopy(find(notebook, "why")))
    notebook.cells[1].source, notebook.cells[at + 1].source = "A first go.", "Written below."
    notebook.cells.insert(at + 2, new_markdown_cell("And more."))
    notebook.cells.insert(7, new_code_cell("from mine import length"))
    files = {
        "basics.ipynb": notebook,
        "mine.py": b"import units\nlength = units.to_cm(2) + 5",
        "units.py": b"x = 1",
    }
    results = imported.grade(files)
    assert points(results) == FULL
    assert Quotation(text="A first go.\n\nWritten below.\n\nAnd more.") in results["why"].details


def test_what_cannot_be_told_goes_to_a_person(imported):
    shell = imported.grade(imported.basics(length="!echo 205 > n.txt\nlength = int(open('n.txt').read())"))
    assert [shell[name].status for name in FULL] == ["passed", "review", "passed"]
    versions = {"a.ipynb": imported.basics(), "b.ipynb": imported.basics(length="length = 1")}
    for files in (versions, {"basics.ipynb": b"{"}, {"basics.pdf": b""}):
        assert imported.grade(files)["length-test"].status == "review"


def test_a_right_function_is_not_blamed_for_the_wrong_one_that_it_calls(tmp_path, imported):
    squares = "def squares(n):\n    return [i**2 for i in range(1, n + 1)]"
    cells = [
        solution("squares", squares),
        checking("squares-test", "assert squares(1) == [1]\nassert squares(2) == [1, 4]"),
        solution("total", "def total(n):\n    return sum(squares(n))"),
        checking("total-test", "assert total(1) == 1\nassert total(2) == 5"),
    ]
    (source := tmp_path / "source/ps2").mkdir(parents=True)
    (source / "sums.ipynb").write_bytes(saved(notebook_of(*cells)))
    run(tmp_path, "import", source)
    wrong = filled(source / "sums.ipynb", {"squares": squares.replace("n + 1", "n")})
    results = replace(imported, checks=Course.find(tmp_path).checks("ps2")).grade({"sums.ipynb": wrong})
    assert results["squares-test"].fault.line == 2
    assert "Expected: [1]\n  Yours:    []" in results["squares-test"].feedback
    assert (results["total-test"].status, results["total-test"].fault) == ("failed", None)
