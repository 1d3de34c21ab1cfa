"""The released notebook in JupyterLab, in Chromium."""

import json

import pytest

from tests.selfcheck.jupyter import jupyterlab, run_all
from tests.selfcheck.sheets import MIRRORED, fill_in

ANSWERS = {
    "sigma_neg": r'sigma_neg = r"\frac{1}{1+e^x}"',
    "sigmoid": "import os; os.chdir('..')\n" + MIRRORED,
    "odds": "def odds(p):\n    return p / (1 - p)\nodds = odds(0.5)",
    "logit": "def logit(p):\n    raise ValueError('<img src=x> costs $1 or $2')",
    "binary_entropy": "def binary_entropy(p):\n    exit()",
    "probability": "from IPython.display import display, HTML\n"
    "def probability(o):\n    display(HTML('<b>noise</b>')); print(o)\n    return o / (1 + o)",
}


@pytest.mark.browser
def test_feedback_appears_below_each_exercise(folder, tmp_path, chromium):
    path = fill_in(folder, ANSWERS)
    notebook = json.loads(path.read_bytes())
    kept = {
        "self-check",
        *(f"{role}-{name}" for name in [*ANSWERS, "softmax"] for role in ("answer", "check")),
    }
    notebook["cells"] = [cell for cell in notebook["cells"] if cell["id"] in kept]
    path.write_text(json.dumps(notebook))
    page = chromium.new_page()
    with jupyterlab(folder, tmp_path / "home") as address:
        run_all(page, address(path.name))
        assert "not attempted" in page.locator("#exercise-softmax").inner_text()
        assert page.locator("#exercise-sigma_neg.passed math mfrac").is_visible()
        assert page.locator("#exercise-sigmoid.failed svg .curve.student").is_visible()
        assert "odds = odds(0.5)" in page.locator("#exercise-odds .hint").inner_text()
        assert "<img src=x> costs $1 or $2" in page.locator("#exercise-logit .exception").inner_text()
        assert "ends the program" in page.locator("#exercise-binary_entropy .hint").inner_text()
        assert page.locator("#exercise-probability.passed").is_visible()
        assert page.locator(".jp-OutputArea-output").count() == len(ANSWERS) + 1
