"""A student's copy of the released folder."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from tests.conftest import ROOT

NAME = "logistic_regression"
RELEASE = ROOT / "assignments" / NAME
SIGMOID = "import numpy as np\ndef sigmoid(x):\n    return np.exp(-np.logaddexp(0, -x))\n"
MIRRORED = SIGMOID.replace("0, -x", "0, x")


def copy_release(folder):
    return Path(shutil.copytree(RELEASE, folder, ignore=shutil.ignore_patterns("*.whl", ".*", "__pycache__")))


def append(folder, code):
    with (folder / f"{NAME}.py").open("a", encoding="utf-8") as script:
        script.write(f"\n{code}\n")


def fill_in(folder, answers):
    """Replaces these exercises' answer cells in the notebook."""
    path = folder / f"{NAME}.ipynb"
    notebook = json.loads(path.read_bytes())
    cells = {cell["id"]: cell for cell in notebook["cells"]}
    for name, source in answers.items():
        cells[f"answer-{name}"]["source"] = source
    path.write_text(json.dumps(notebook), encoding="utf-8")
    return path


def environment(**variables):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
    return inherited | {"AUTOGRADER_LANG": "en"} | variables


def command(program):
    return shutil.which(program, path=Path(sys.executable).parent)


def run(folder, program, *arguments, **variables):
    return subprocess.run(
        [command(program), *arguments],
        cwd=folder,
        env=environment(**variables),
        capture_output=True,
        encoding=variables.get("PYTHONIOENCODING", "utf-8"),
        timeout=120,
    )


def like_windows(without=""):
    return {"PYTHONPATH": str(Path(__file__).with_name("like_windows")), "WITHOUT": without}
