"""import, build, check, grade and verify on an nbgrader source folder."""

import csv
import json
import re
import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_raw_cell

from autograder.sandbox import sandbox_problem
from tests.importing.conftest import run
from tests.importing.notebooks import (
    ANSWERS,
    HIDDEN_NUMBER,
    SIGN,
    checking,
    filled,
    notebook_of,
    saved,
    solution,
)

TRUSTED = ["--no-sandbox"] if sandbox_problem() else []
ADDED = '''from autograder.authoring import exercise


@exercise(points=5)
def double(x):
    """Doubling

    Return twice x.
    """
    return 2 * x


@double.cases
def _(rng):
    yield rng.normal()
    yield rng.normal()
'''


def source_with(tmp_path, **notebooks):
    folder = tmp_path / "source" / "ps"
    folder.mkdir(parents=True)
    for name, cells in notebooks.items():
        (folder / f"{name}.ipynb").write_bytes(saved(notebook_of(*cells)))
    return folder


def test_import_says_what_it_found(imported):
    assert (
        "basics.ipynb: 3 test cells (1 with hidden tests), 1 manually graded cell, 1 task: 12 points"
        in imported.said
    )
    assert "The judge decides 6 of 7 assertions" in imported.said
    assert "Your solutions pass every test" in imported.said
    assert imported.course.config.libraries == [
        "IPython",
        "matplotlib",
        "matplotlib.pyplot",
        "numpy",
        "pandas",
    ]
    for file in ("basics.ipynb", "units.py", "data/rain.csv"):
        copies = [imported.course.root / step / "ps1" / file for step in ("source", "reference")]
        assert copies[0].read_bytes() == copies[1].read_bytes()


def test_the_release_gives_nothing_away(imported):
    files = [path for path in imported.release.rglob("*") if path.is_file()]
    assert {path.name for path in files} == {
        "basics.ipynb",
        "rain fall.ipynb",
        "checks.json",
        "units.py",
        "rain.csv",
    }
    everything = "".join(path.read_text() for path in files)
    for secret in (HIDDEN_NUMBER, "values.mean()", "mean is linear", "honest comment"):
        assert secret not in everything


def test_the_self_check_runs_the_visible_tests(imported, tmp_path):
    folder = shutil.copytree(imported.release, tmp_path / "ps1")
    copied = "def centre(values):\n    return [-2, -1, 3] if len(values) == 3 else [0]"
    (folder / "basics.ipynb").write_bytes(saved(imported.basics(centre=copied, length="length = 200")))
    exercises = json.loads(run(folder, "check", "basics.ipynb", "--json", code=1))["exercises"]
    assert [own["status"] for own in exercises] == ["passed", "failed", "passed", "missing", "review"]
    assert "hidden ones as well" in exercises[0]["feedback"]
    assert "205" in run(folder, "check", "basics.ipynb", "length-test", code=1)


def test_old_metadata_and_the_courses_own_delimiters(tmp_path):
    cells = [solution("x", "x = 1 # LÖSUNG"), checking("t", "# GEHEIM\nassert x == 1\n# OFFEN")]
    for cell in cells:
        cell.metadata.nbgrader = {
            key: own for key, own in cell.metadata.nbgrader.items() if own is True or key == "grade_id"
        }
    cells[1].metadata.nbgrader["points"] = "2"
    folder = source_with(tmp_path, old=cells, other=[*cells, new_code_cell("import no_such_library\n!ls")])
    (tmp_path / "nbgrader_config.py").write_text(
        "c.ClearHiddenTests.begin_test_delimeter = 'GEHEIM'\nc.ClearHiddenTests.end_test_delimeter = 'OFFEN'\n"
        "c.ClearSolutions.code_stub = {'python': '...'}"
    )
    said = run(tmp_path, "import", folder, "--name", "week1")
    for part in (
        "older format",
        "other.ipynb, cell 3 has a shell command",
        "list them: no_such_library",
        "is old-t",
    ):
        assert part in said
    assert "old.ipynb: 1 test cell (1 with hidden tests): 2 points" in said
    run(tmp_path, "build")
    assert [cell.source for cell in nbformat.read(tmp_path / "assignments/week1/old.ipynb", 4).cells] == [
        "...",
        "",
    ]
    assert "--force" in run(tmp_path, "import", folder, "--name", "week1", code=1)


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (
            [solution("a", "### BEGIN SOLUTION\nx = 1"), checking("t", "")],
            "cell 1 has a BEGIN SOLUTION without",
        ),
        ([checking("t", ""), checking("t", "")], "two cells have the id t"),
        ([checking("t", "### AUTOTEST f(1)")], "--source_with_tests"),
        ([new_code_cell("x = 1")], "is marked for nbgrader"),
    ],
)
def test_a_source_that_cannot_work_is_refused_and_nothing_is_written(tmp_path, cells, message):
    assert message in run(tmp_path, "import", source_with(tmp_path, one=cells), code=1)
    assert [path.name for path in tmp_path.iterdir()] == ["source"]


def test_verify_shows_a_weak_test_and_a_failing_solution(tmp_path):
    weak = [solution("sign", SIGN), checking("weak", "assert sign(5) == 1\nassert sign(-5) == -1")]
    broken = [
        solution("y", "y = 1"),
        checking("broken", "### BEGIN HIDDEN TESTS\nassert y == 2\n### END HIDDEN TESTS"),
    ]
    said = run(tmp_path, "import", source_with(tmp_path, one=[*weak, *broken]))
    assert "one.ipynb, cell 4 (broken): your solution gets 0 of 1 points" in said
    said = run(tmp_path, "verify", *TRUSTED, code=1)
    assert "pass 1 of 2 test cells" in said
    assert "get full points from weak" in said
    assert "x >= 0" in said


def test_an_exercise_of_our_own_is_added_at_its_placeholder(tmp_path):
    cells = [
        solution("length", "length = 205"),
        new_raw_cell("sigmagrade: double"),
        checking("t", "assert length == 205"),
    ]
    run(tmp_path, "import", source_with(tmp_path, one=cells))
    (tmp_path / "reference/ps/added.py").write_text(ADDED)
    run(tmp_path, "build")
    assert sorted(path.name for path in (tmp_path / "assignments/ps").iterdir()) == [
        "checks.json",
        "one.ipynb",
    ]
    notebook = filled(tmp_path / "assignments/ps/one.ipynb", ANSWERS)
    assert [cell.id for cell in notebook.cells[1:4]] == ["task-double", "answer-double", "check-double"]
    notebook.cells[2].source = "def double(x):\n    return x + x"
    (tmp_path / "submitted/ada/ps").mkdir(parents=True)
    (tmp_path / "submitted/ada/ps/one.ipynb").write_bytes(saved(notebook))
    run(tmp_path, "grade", "ps", "submitted", "--out", "out", *TRUSTED)
    with (tmp_path / "out/grades.csv").open(encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    assert [float(row[name]) for name in ("t", "double", "score")] == [1, 5, 6]
    assert "0 faults" in run(tmp_path, "verify", "--seeds", "0", *TRUSTED)


def test_magics_work_and_hide_no_failure(tmp_path):
    cells = [
        new_code_cell(
            "\n!pip install x\n%pylab inline\nfrom IPython import get_ipython\nget_ipython().magics_manager"
        ),
        new_code_cell("%%writefile made.py\nthree = 3"),
        checking("works", "%run made.py\nassert sqrt(9) == three"),
        checking("captured", "%%capture\nassert three == 4"),
        checking("timed", "%%time\nassert three == 4"),
    ]
    said = run(tmp_path, "import", source_with(tmp_path, one=cells))
    assert re.findall(r"\((\w+)\): your solution gets 0", said) == ["captured", "timed"]
    assert "a tutor will look" not in said
