"""Small courses for tests."""

import textwrap

from autograder.course import Course

SECRET = "a-secret-of-this-test"
HEADER = "import numpy as np\n\nfrom autograder.authoring import *\n\n"
DOUBLE = """
@exercise(points=2, en="Double", de="Verdoppeln")
def double(x):
    return x + x


@double.cases
def _(rng):
    yield 1.0
    yield rng.normal(size=3)
"""


def make_course(folder, *parts, language="en", libraries="numpy", header=HEADER, **helpers):
    """Its one assignment, `sheet`, consists of these parts. `helpers` are further files, by name."""
    reference = folder / "reference" / "sheet"
    reference.mkdir(parents=True, exist_ok=True)
    files = {"exercises": header + "\n".join(map(textwrap.dedent, parts)), **helpers}
    for name, source in files.items():
        (reference / f"{name}.py").write_text(source, encoding="utf-8")
    config = f"language: {language}\nsecret_seed: {SECRET}\nlibraries: [{libraries}]\n"
    (folder / "grading_config.yml").write_text(config, encoding="utf-8")
    return Course.find(folder)
