"""Which of a student's files count, and what becomes of those that cannot be read."""

import json
import shutil

import nbformat
import pytest
from nbconvert import PythonExporter

from autograder.report.text import message_text
from tests.engine.builders import ODDS, PROBABILITY, SIGMOID, exercise, notebook, statuses

BOTH = {"odds": "passed", "probability": "passed"}
STUB = "def odds(p):\n    raise NotImplementedError\n"
NUMPY = "import numpy as np\n"
DERIVATIVE = "def sigmoid_derivative(x):\n    return sigmoid(x) * (1 - sigmoid(x))\n"
MARIMO = (
    "import marimo\napp = marimo.App()\n@app.cell\ndef _():\n    def odds(p):\n        return p / (1 - p)\n"
)


def exported(*cells):
    made = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    return PythonExporter().from_notebook_node(made)[0]


def version_3(*cells):
    made = [
        {"cell_type": "code", "input": c, "language": "python", "outputs": [], "metadata": {}} for c in cells
    ]
    return json.dumps({"metadata": {}, "nbformat": 3, "nbformat_minor": 0, "worksheets": [{"cells": made}]})


@pytest.mark.parametrize(
    ("files", "named"),
    [
        ({"draft.py": ODDS, "final.ipynb": notebook(ODDS)[:-20]}, "final.ipynb"),
        ({"draft.py": ODDS, "final.py": PROBABILITY.encode("utf-16")}, "final.py"),
        ({"draft.py": ODDS, "final.tar.gz": ""}, "final.tar.gz"),
        ({"sheet.py": STUB, "work.rar": ""}, "work.rar"),
        ({"sheet.py": STUB, "scan.jpg": ""}, "scan.jpg"),
        ({"answers.pdf": ""}, "answers.pdf"),
        ({"a.py": '\n\nodds_of_six = "1/2²"'.encode("cp1252")}, "a.py"),
        ({"a.py": "# coding: hex\n" + ODDS}, "a.py"),
        ({"a.py": notebook(ODDS)[:-20]}, "a.py"),
        ({"a.py": MARIMO}, "marimo"),
    ],
)
def test_what_may_hold_answers_and_cannot_be_read_needs_a_person(grade_files, files, named):
    result = grade_files(files)
    assert set(statuses(result).values()) == {"review"}
    assert named in result.exercises[0].feedback


@pytest.mark.parametrize(
    "files",
    [
        {"a.ipynb": version_3(ODDS, PROBABILITY)},
        {"a.py": notebook(ODDS, PROBABILITY)},
        {"a.ipynb": notebook(ODDS, PROBABILITY).encode("utf-16")},
        {
            "a.ipynb": notebook(
                *({"source": s, "id": "x", "metadata": 7} for s in (ODDS, PROBABILITY, "'\ud800'"))
            )
        },
        {"a.py": exported("%%time\n" + ODDS, "%%bash\nls", "%%capture out\n" + PROBABILITY)},
        {"a.py": exported("%%writefile m.py\n" + ODDS, "import m\n" + PROBABILITY)},
        {"a.ipynb": notebook("%%writefile m.py\n" + ODDS, "%%writefile -a m.py\n" + PROBABILITY, "import m")},
        {
            "a.ipynb": notebook(
                "%%writefile m.py\none = 1", "from m import one", ODDS.replace("1", "one"), PROBABILITY
            )
        },
        {"a.py": ODDS + PROBABILITY, "a.pdf": "", "train.csv.gz": ""},
        {"model.py": ODDS, "plots.py": PROBABILITY},
        {"model.py": ODDS, "plots.py": PROBABILITY, "main.py": "import model, plots"},
        {"model.py": ODDS, "plots.py": PROBABILITY, "main.py": "from model import odds\nfrom plots import *"},
        {"model.py": ODDS, "plots.py": "import model\nodds = model.odds(0.5)\n" + PROBABILITY},
        {"model.py": "def odds(p):\n    return p", "main.py": "from model import *\n" + ODDS + PROBABILITY},
        {"a.py": f"import {', '.join(['os'] * 36)}\n{ODDS}{PROBABILITY}", "lib/util.py": "x = 1"},
    ],
    ids=lambda files: "+".join(files),
)
def test_the_score_is_that_of_one_clean_file(grade_files, files):
    assert statuses(grade_files(files)) == BOTH


def test_a_coding_line_decides_what_an_answer_says(grade_files):
    source = '# -*- coding: cp1252 -*-\nodds_at_half = "4/2²"'
    assert statuses(grade_files({"a.py": source.encode("cp1252")})) == {"odds_at_half": "passed"}


def test_a_markdown_cell_adds_an_answer_but_replaces_none(grade_files):
    prose = {"cell_type": "markdown", "source": "def sigmoid(x):\n    return x\n" + DERIVATIVE}
    result = grade_files({"a.ipynb": notebook(NUMPY + SIGMOID, prose)})
    assert statuses(result) == {"sigmoid": "passed", "sigmoid_derivative": "passed"}


def test_follow_through_reaches_across_files(grade_files):
    logit = "def logit(p):\n    return np.log(odds(p))\n"
    wrong = ODDS.replace("p / (1 - p)", "(1 - p) / p")
    together = grade_files({"a.py": NUMPY + wrong + logit})
    apart = grade_files({"model.py": wrong, "plots.py": NUMPY + "from model import odds\n" + logit})
    assert (exercise(apart, "logit").mistake, apart.score) == ("follow_through", together.score)


def test_tracebacks_and_notes_name_their_file(grade_files):
    files = {
        "model.py": ODDS.replace("1", "one"),
        "plots.ipynb": notebook("x = (", PROBABILITY.replace("1", "one")),
    }
    result = grade_files(files)
    assert "model.py, line 2" in exercise(result, "odds").feedback.replace("`", "")
    assert "plots.ipynb: Cell 2, line 2" in exercise(result, "probability").feedback.replace("`", "")
    assert (
        message_text(result.notes[0], "en").replace("`", "").startswith("plots.ipynb: Syntax error in cell 1")
    )


def test_a_loss_while_the_disk_is_full_is_our_fault(grade_files, monkeypatch):
    usage = shutil.disk_usage(".")
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(free=100_000))
    result = grade_files(
        {"a.py": PROBABILITY + "def odds(p):\n    raise OSError(28, 'No space left on device')"}
    )
    assert statuses(result) == {"odds": "grader_error", "probability": "passed"}
    assert "TMPDIR" in exercise(result, "odds").feedback
