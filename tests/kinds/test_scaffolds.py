"""What reaches the stub of a solution with markers, and of a class without them."""

import runpy

import pytest

from autograder.course import release
from autograder.engine import grade
from autograder.errors import AuthorError
from autograder.selfcheck.live import check_live
from autograder.submissions.model import Submission
from autograder.verify.run import verify
from tests.authoring.courses import make_course
from tests.kinds.sheets import Sheet

SHEET = '''
EPSILON = 1e-8

@given
def report(loss):
    """Prints a loss."""
    print(f"{loss:.3f}")

def as_rows(X):
    # A vector is one row.
    return np.atleast_2d(X)

def secret_helper(X):
    return X.sum(axis=1, keepdims=True)

@exercise(en="Scaling", de="Skalieren")
class Scaler:
    """Scales each row."""

    def __init__(self, power):
        self.power = power + 0 * EPSILON

    @property
    def name(self):
        return "scaler"

    def apply(self, X):
        """Divide each row by its sum."""
        X = as_rows(X)  # given
        ### BEGIN SOLUTION
        # a secret remark
        shares = X / secret_helper(X)
        ### END SOLUTION
        return shares**self.power

    def total(self, X):
        ### BEGIN SOLUTION
        return float(np.abs(X).sum())
        ### END SOLUTION

Scaler.cases(lambda rng: [rng.normal(size=(2, 3))])

@Scaler.steps
def _(answer, X):
    yield "apply", answer(2).apply(X)
    yield "total", answer(2).total(X)

@exercise()
def half_of(x):
    """Halving

    The task.
    """
    if x is None:
        return None
    ### BEGIN SOLUTION
    return x / 2
    ### END SOLUTION

half_of.cases(lambda rng: [rng.normal()])

@exercise(en="Counting")
class Tally:
    def add(self, x: float) -> float:
        """Return the sum so far."""
        self.sum = self._so_far() + x
        return self.sum

    def _so_far(self):
        return vars(self).get("sum", 0)

Tally.cases(lambda rng: [rng.normal()])

@Tally.steps
def _(answer, x):
    tally = answer()
    yield "sums", [tally.add(x), tally.add(x)]
'''


@pytest.fixture(scope="module")
def sheet(tmp_path_factory, launcher):
    return Sheet(tmp_path_factory.mktemp("course"), launcher, SHEET)


@pytest.fixture(scope="module")
def released(sheet):
    return {name: content.decode() for name, content in release.release_files(sheet.course, "sheet").items()}


def statuses(sheet, /, **files):
    submission = Submission("s", {f"{name}.py": source.encode() for name, source in files.items()})
    return [own.status for own in grade(sheet.checks, submission, sheet.launcher).exercises]


@pytest.mark.parametrize(
    "text",
    [
        '"""Scales each row."""',
        '"""Divide each row by its sum."""',
        "X = as_rows(X)  # given\n        # Your code here\n        raise NotImplementedError\n        return shares",
        "    # A vector is one row.\n",
        "EPSILON = 1e-08",
        '"""Prints a loss."""',
        "def half_of(x):\n    if x is None:",
        'def add(self, x: float) -> float:\n        """Return the sum so far."""\n        # Your code here',
    ],
)
def test_what_is_given_reaches_the_sheet(released, text):
    assert text in released["sheet.py"]


@pytest.mark.parametrize("text", ["secret", "SOLUTION", "np.abs", "x / 2", "_so_far", "self.sum"])
def test_nothing_of_the_solution_does(released, text):
    assert not [name for name, content in released.items() if text in content]


def test_an_untouched_scaffold_is_missing_and_competes_with_no_answer(sheet, released):
    untouched = released["sheet.py"].replace("# Your code here", "# later")
    assert statuses(sheet, sheet=untouched) == ["missing"] * 3
    half = untouched.replace("    raise NotImplementedError\n\n\n# ### 3", "    return x * 0.5\n\n\n# ### 3")
    assert statuses(sheet, sheet=untouched, mine=half) == ["missing", "passed", "missing"]
    assert statuses(sheet, both=half + untouched) == ["missing", "passed", "missing"]


def test_one_part_that_is_filled_in_earns_its_share(sheet, released):
    started = released["sheet.py"].replace("raise NotImplementedError", "shares = X / X.sum(1)[:, None]", 1)
    assert sheet.grade("Scaler", started).score == 0.5


def test_the_notebooks_check_agrees(sheet, released, tmp_path):
    (tmp_path / "sheet.py").write_text(released["sheet.py"])
    namespace = runpy.run_path(str(tmp_path / "sheet.py"))
    assert [check_live(sheet.checks, name, namespace).status for name in ("Scaler", "half_of")] == [
        "missing"
    ] * 2


def test_verify_leaves_given_code_alone(sheet, launcher):
    findings = [found for step in verify(sheet.course, "sheet", launcher, seeds=0) for found in step.findings]
    about_given = [
        own
        for own in findings
        if "holds the solution" in own.text or "-    self.power" in own.detail.replace("        ", "    ")
    ]
    assert about_given == [] and not [own for own in findings if "untouched" in own.text]


def test_verify_leaves_the_defaults_of_a_given_signature_alone(tmp_path, launcher):
    source = """
        @exercise(en="Scaling")
        def scaled(x, factor=0.5):
            return x * factor

        scaled.cases(lambda rng: [(rng.normal(), 3.0)])
        """
    steps = verify(make_course(tmp_path, source), "sheet", launcher, seeds=0)
    (mutants,) = (step for step in steps if step.name == "Mutants")
    assert mutants.findings == [] and not mutants.summary.startswith("0 of")


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("### BEGIN SOLUTION\n    return x", "has no `### END SOLUTION`"),
        ("return x\n    ### END SOLUTION", "come in pairs"),
        ("return (\n    ### BEGIN SOLUTION\n    x\n    ### END SOLUTION\n    )", "whole statements"),
    ],
)
def test_markers_that_cannot_be_trusted_stop_the_build(tmp_path, body, message):
    course = make_course(tmp_path, f"@exercise(en='F')\ndef f(x):\n    {body}\nf.cases(lambda rng: [1])")
    with pytest.raises(AuthorError, match=message):
        release.release_files(course, "sheet")


def test_steps_cannot_release_a_helper_of_the_solution(tmp_path):
    leaking = SHEET.replace('yield "total"', 'yield "sums", secret_helper(X)\n    yield "total"')
    with pytest.raises(AuthorError, match="with them secret_helper"):
        make_course(tmp_path, leaking).checks("sheet")
