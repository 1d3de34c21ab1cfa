"""An nbgrader assignment of two notebooks, and students' versions of it."""

import json

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from tests.nbgrader.school import graded_cell

KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
HIDDEN_NUMBER = "7919"

CENTRE = """def centre(values):
    ### BEGIN SOLUTION
    values = np.asarray(values, float)
    return values - values.mean()
    ### END SOLUTION"""
CENTRE_TEST = f"""assert np.allclose(centre([1, 2, 6]), [-2, -1, 3])
np.testing.assert_array_equal(centre([5]), [0])
### BEGIN HIDDEN TESTS
assert np.allclose(centre([{HIDDEN_NUMBER}, 1, 0, 0]), [5939, -1979, -1980, -1980])
### END HIDDEN TESTS"""
SIGN = """def sign(x):
    ### BEGIN SOLUTION
    if x > 0:
        return 1
    return -1 if x < 0 else 0
    ### END SOLUTION"""
SIGN_TEST = """score = 0
for x, wanted in [(3, 1), (-3, -1), (0, 0), (9, 1)]:
    score += sign(x) == wanted
score"""
PLOT = """fig, ax = plt.subplots()
### BEGIN SOLUTION
ax.plot(rain["day"], rain["mm"])
### END SOLUTION
plt.show()"""
TASK = "Comment your code.\n\n=== BEGIN MARK SCHEME ===\nOne point for each honest comment.\n=== END MARK SCHEME ==="


def solution(grade_id, source):
    return graded_cell("code", grade_id, source, solution=True)


def checking(grade_id, source, points=1):
    return graded_cell("code", grade_id, source, grade=True, locked=True, points=points)


def notebook_of(*cells):
    return new_notebook(cells=list(cells), metadata={"kernelspec": KERNEL})


def write_source(folder):
    basics = notebook_of(
        new_markdown_cell("# Basics\n\n## Centring"),
        graded_cell("code", "imports", "import numpy as np\nfrom units import to_cm", locked=True),
        solution("centre", CENTRE),
        checking("centre-test", CENTRE_TEST, 2),
        new_markdown_cell("## Lengths"),
        solution("length", "length = to_cm(2) + 5"),
        checking("length-test", "assert length == 205"),
        new_code_cell("length = 'reused further down'\n%time pass"),
        solution("sign", SIGN),
        checking("sign-test", SIGN_TEST, 4),
        graded_cell("markdown", "why", "Because the mean is linear.", grade=True, solution=True, points=3),
        graded_cell("markdown", "style", TASK, task=True, locked=True, points=2),
    )
    tables = notebook_of(
        new_code_cell("%matplotlib inline\nimport matplotlib.pyplot as plt\nimport pandas as pd"),
        new_code_cell('rain = pd.read_csv("data/rain.csv")'),
        solution("wet", 'wet = rain[rain["mm"] > 0]'),
        checking("wet-test", "pd.testing.assert_frame_equal(wet, rain.iloc[[0, 2]])"),
        graded_cell("code", "plot", PLOT, grade=True, solution=True, points=1),
        checking(
            "plot-test",
            "if len(ax.lines) != 1:\n    raise ValueError('Draw one line.')\nassert not plt.get_fignums()",
        ),
    )
    (folder / "data").mkdir(parents=True)
    (folder / "data" / "rain.csv").write_text("day,mm\n1,2.5\n2,0\n3,7\n")
    (folder / "units.py").write_text("def to_cm(metres):\n    return 100 * metres\n")
    nbformat.write(basics, folder / "basics.ipynb")
    nbformat.write(tables, folder / "rain fall.ipynb")


ANSWERS = {
    "centre": "def centre(values):\n    return np.array(values) - np.mean(values)",
    "length": "length = 205",
    "sign": "def sign(x):\n    return int(np.sign(x))",
    "wet": 'wet = rain.query("mm > 0")',
    "plot": "fig, ax = plt.subplots()\nax.plot([1, 2], [2, 0])",
}


def find(notebook, grade_id):
    return next(c for c in notebook.cells if c.metadata.get("nbgrader", {}).get("grade_id") == grade_id)


def filled(path, answers):
    notebook = nbformat.read(path, 4)
    for cell in notebook.cells:
        cell.source = answers.get(cell.metadata.get("nbgrader", {}).get("grade_id"), cell.source)
    return notebook


def saved(notebook):
    return json.dumps(notebook).encode()
