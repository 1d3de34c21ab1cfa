import textwrap

import pytest

from autograder.engine import grade
from autograder.report.text import localise
from autograder.submissions.model import Submission

IMPORTS = "import math\nimport numpy as np\nimport torch\nfrom torch import nn\nfrom torch.nn import functional as F\n"


@pytest.fixture(scope="session")
def grade_files(checks, launcher):
    def graded(files, only=None, checks=checks, launcher=launcher):
        contents = {name: text if isinstance(text, bytes) else text.encode() for name, text in files.items()}
        return localise(grade(checks, Submission("student", contents), launcher, only), "en")

    return graded


@pytest.fixture(scope="session")
def judge(grade_files):
    """The result of one exercise, for a script that has the usual imports."""

    def judged(name, source):
        return grade_files({"answers.py": IMPORTS + textwrap.dedent(source)}, [name]).exercises[0]

    return judged
