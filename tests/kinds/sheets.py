"""Grading answers to a sheet that a test has written."""

import textwrap

from autograder.engine import Checks, grade
from autograder.engine.released import dump_checks
from autograder.report.text import localise
from autograder.submissions.model import Submission
from autograder.values import wire
from tests.authoring.courses import make_course


class Sheet:
    def __init__(self, folder, launcher, *parts, **options):
        self.course = make_course(folder, *parts, **options)
        # By way of the stored form, as on Gradescope.
        checks = self.course.checks("sheet")
        self.checks = Checks.model_validate(wire.loads(dump_checks(checks)) | {"folder": checks.folder})
        self.launcher = launcher

    def grade(self, name, *sources):
        script = "import math\nimport numpy as np\n" + "\n".join(map(textwrap.dedent, sources))
        result = grade(self.checks, Submission("s", {"s.py": script.encode()}), self.launcher, only=[name])
        return localise(result, "en").exercises[0]
