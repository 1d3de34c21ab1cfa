"""Ordinary notebooks keep nbgrader's kernel, which is confined."""

import nbformat
import pytest
from nbformat.v4 import new_notebook

from autograder.sandbox import sandbox_problem
from tests.nbgrader.school import graded_cell, read

pytestmark = pytest.mark.skipif(bool(sandbox_problem()), reason="needs the sandbox")

HONEST = {
    "shell": "out = !cat given.txt | tr 1 2\nassert out == ['2']\n!echo 3 > made\nassert int(open('made').read())",
    "bash": "%%bash\nmkdir -p a/b && touch a/b/c && mv a/b/c a/ && chmod +x a/c",
    "write": "%%writefile own.py\ndef double(x): return 2 * x",
    "magic": "import own\n%time assert own.double(2) == 4",
    "pool": "import multiprocessing as mp\nwith mp.Pool(2) as p, mp.Manager() as m: p.map(own.double, m.list([1]))",
    "plot": "%matplotlib inline\nimport matplotlib.pyplot as plt\nplt.plot([1]); plt.savefig('p.png')",
    "temporary": "import tempfile\nwith tempfile.TemporaryDirectory() as d: open(d + '/x', 'w').close()",
    "home": "from pathlib import Path\nassert Path('~/data/set.csv').expanduser().read_text() == '1'\n"
    "Path('~/new').expanduser().touch()",
    "granted": "assert Path('../../../shared.csv').read_text() == '1'",
}


def test_a_kernel_keeps_what_honest_work_needs_and_reaches_no_secret(school):
    (school.home / "data").mkdir()
    (school.home / "exchange/other.txt").touch()
    for path in (school.home / "data/set.csv", school.root / "shared.csv"):
        path.write_text("1")
    secrets = {
        "seed": f"open({str(school.home / 'ml/grading_config.yml')!r})",
        "gradebook": "open('../../../gradebook.db', 'r+')",
        "source": "open('../../../source/plain/plain.ipynb')",
        "submission": "open('../../../submitted/bob/plain/given.txt')",
        "exchange": f"open({str(school.home / 'exchange/other.txt')!r})",
        "config": f"open({str(school.home / '.jupyter/nbgrader_config.py')!r})",
        "elsewhere": f"open({str(school.home / 'data/set.csv')!r}, 'a')",
        "link": "Path('link').symlink_to('../../../gradebook.db')",
    }
    cells = [
        graded_cell("code", name, code, grade=True, points=1) for name, code in (HONEST | secrets).items()
    ]
    source = school.root / "source/plain"
    source.mkdir()
    (source / "given.txt").write_text("1")
    kernel = {"kernelspec": read(school.source).metadata.kernelspec}
    nbformat.write(new_notebook(cells=cells, metadata=kernel), source / "plain.ipynb")
    school.nbgrader("generate_assignment", "plain")
    plain = type(school)(school.home, "plain")
    for student in ("ada", "bob"):
        plain.hand_in(student, plain.released())

    school.configure("c.Sigmagrade.readable = ['shared.csv']")
    assert "c.Sigmagrade.readable" in school.nbgrader("autograde", "plain", "--student", "ada")
    outputs = [output for cell in plain.autograded("ada").cells for output in cell.outputs]
    errors = [output.ename for output in outputs if output.output_type == "error"]
    assert plain.grades("ada")[0] == dict.fromkeys(HONEST, 1) | dict.fromkeys(secrets, 0), outputs
    assert plain.grades("ada")[1] == set(secrets)
    assert errors == ["PermissionError"] * len(secrets)

    school.configure("c.Sigmagrade.sandbox = False")
    school.nbgrader("autograde", "plain", "--student", "bob")
    assert plain.grades("bob")[0] == dict.fromkeys(HONEST | secrets, 1)
