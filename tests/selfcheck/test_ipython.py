"""The notebook's check in a real kernel."""

import nbformat
import pytest
from nbclient import NotebookClient

from tests.selfcheck.sheets import RELEASE, environment

ODDS = "def odds(p):\n    return p / (1 - p)\n"
SIGMA = "sigma_neg = '1/(1+e^x)'"
UNQUOTED = "sigma_neg = 1/(1+e^(-x))"
LOOP = "def odds(p):\n    one = 0\n    for i, _ in {}:\n        one += i\n    return p / (one / 3 - p)"

# One after the other in one kernel: the cells to run, the exercise to check, and what the check must say.
STEPS = {
    "a first try that raises": ([UNQUOTED], "sigma_neg", "between quotation marks"),
    "mended": ([SIGMA], "sigma_neg", "passed"),
    "a change that raises": ([UNQUOTED], "sigma_neg", "NameError"),
    "mended under a cell magic": (["%%time\n" + SIGMA.replace("1+e^x", "e^x+1")], "sigma_neg", "passed"),
    "a syntax error below": ([ODDS, ODDS + "print(odds(0.5)"], "odds", "failed when you last ran it"),
    "an error above": ([ODDS, "prnt(1)\n" + ODDS], "odds", "prnt"),
    "an error below": (["\n\n" + ODDS + "prnt(1)"], "odds", "passed"),
    "a notebook's progress bar": (
        ["from tqdm import tqdm_notebook", LOOP.format("enumerate(tqdm_notebook('abc'))")],
        "odds",
        "passed",
    ),
    "a library that has no exact stand-in": (
        ["import tqdm.contrib", LOOP.format("tqdm.contrib.tzip(range(3), 'abc')")],
        "odds",
        "passed",
    ),
    "a library's function in its place": (["import math\nodds = math.exp"], "odds", "reused it"),
}


@pytest.fixture(scope="module")
def shown():
    cells, checks = [], {}
    for step, (sources, name, _) in STEPS.items():
        checks[step] = nbformat.v4.new_code_cell(
            f"import autograder\nautograder.check({name!r}, globals(), lang='en')"
        )
        cells += [*map(nbformat.v4.new_code_cell, sources), checks[step]]
    notebook = nbformat.v4.new_notebook()
    notebook.cells = cells
    NotebookClient(notebook, allow_errors=True).execute(cwd=str(RELEASE), env=environment())
    return {step: cell.outputs for step, cell in checks.items()}


@pytest.mark.parametrize("step", STEPS)
def test_the_check_speaks_of_the_cell_as_it_last_ran(shown, step):
    (output,) = shown[step]
    text, words = " ".join(output.data["text/plain"].split()), STEPS[step][2]
    assert words in text and ("passed" in text) == (words == "passed")
