"""The starter course, its assignment repeated under other rules, and answers worth 0 to 3 points."""

import shutil
from datetime import UTC, datetime, timedelta

import yaml

from autograder.course.scaffold import create_course

_SLOPE, _WRONG_SLOPE = 'error_slope = "2w - 6"\n', 'error_slope = "2w"\n'
_MEAN = "def mean_squared_error(p, t):\n    return ((p - t) ** 2).mean()\n"
_SUM = "def mean_squared_error(p, t):\n    return ((p - t) ** 2).sum()\n"
WORTH = {3: _SLOPE + _MEAN, 2: _WRONG_SLOPE + _MEAN, 1: _SLOPE + _SUM, 0: _WRONG_SLOPE + _SUM}
# It differs from the solution by less than the check can resolve, which gives `review`.
UNDECIDED = 'error_slope = "2w - 6 + exp(-10^6)"\n'
UNDECIDED_AND_2 = UNDECIDED + _MEAN

DOUBLE = "import random\ndef double(x):\n    return 2 * x + random.SystemRandom().random() / 1e9\n"
"""Its last digits differ in each run: equal results are judged once, and would not reach the requirement again."""
CUBE = "def cube(x):\n    return x**3\n"
_FRAGILE = '''
from autograder.authoring import exercise


@exercise(points=3)
def double(x):
    """Double"""
    return 2 * x


@double.cases
def _(rng):
    yield float(rng.integers(1, 100))


@double.requirement(en="It must be twice x.")
def is_double(result, x):
    import os
    import time

    if os.path.exists({crash!r}):
        os._exit(1)
    while os.path.exists({stall!r}):
        time.sleep(0.02)
    return abs(result - 2 * x) < 1e-6
'''


def hours_from_now(hours):
    return (datetime.now(UTC) + timedelta(hours=hours)).replace(second=0, microsecond=0)


def make_course(folder, **assignments):
    """The judge of `fragile` dies while the course holds a file `crash`, and waits while it holds `stall`."""
    create_course(folder)
    for name in assignments.keys() - {"starter", "fragile"}:
        shutil.copytree(folder / "reference/starter", folder / "reference" / name)
    if "fragile" in assignments:
        (folder / "reference/fragile").mkdir()
        source = _FRAGILE.format(crash=str(folder / "crash"), stall=str(folder / "stall"))
        (folder / "reference/fragile/exercises.py").write_text(source)
    configure(folder, assignments=assignments, timezone="UTC", limits={"submission_mb": 1})
    return folder


def configure(folder, **settings):
    path = folder / "grading_config.yml"
    path.write_text(yaml.safe_dump(yaml.safe_load(path.read_text()) | settings))
