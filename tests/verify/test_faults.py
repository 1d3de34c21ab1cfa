"""Each kind of fault is put into a small sound assignment, and must be found."""

import pytest

from autograder.course import release
from autograder.engine.released import dump_checks
from autograder.errors import AuthorError
from autograder.verify.run import verify
from tests.authoring.courses import DOUBLE, SECRET, make_course

RELU = """
@exercise(en="ReLU", de="ReLU")
def relu(x):
    return x if x > 0 else 0.0

@relu.cases
def _(rng):
    yield from [*rng.uniform(0.1, 0.9, size=2), *rng.uniform(-0.9, -0.1, size=2)]
"""


@pytest.fixture
def findings(tmp_path, launcher):
    def findings(*parts, seeds=0, mutants=False, after_build=lambda course: None, **options):
        course = make_course(tmp_path, *parts, **options)
        release.build(course, "sheet")
        after_build(course)
        steps = verify(course, "sheet", launcher, seeds=seeds, mutants=mutants)
        return [f"{own.severity}: {own.text}\n{own.detail}" for step in steps for own in step.findings]

    return findings


def mistake(name, body):
    return f"@double.mistake(en='Hint', de='Tipp')\ndef {name}(x):\n    return {body}"


def test_sound_assignment(findings):
    assert findings(DOUBLE, mistake("square", "x * x"), mutants=True) == []


@pytest.mark.parametrize(
    ("expected", "part"),
    [
        (
            "fault: double: the alternative one gets the status failed",
            "@double.alternative\ndef one(x):\n    return 2",
        ),
        ("fault: double: the mistake twice passes", mistake("twice", "2 * x")),
        ("fault: double: the mistake b is taken for a", mistake("a", "x * x") + "\n" + mistake("b", "x**2")),
        ("fault: double: the mistake m has no German", "@double.mistake(en='Hint')\ndef m(x):\n    return x"),
        ("fault: double: the group 'Null' has no English", "double.cases(de='Null')(lambda rng: [0.0])"),
        ("fault: The section 'A': what follows the title has no German", "part = Section('A\\nText', 'A')"),
        ("fault: double: the untouched sheet.py gets", "part = Section('A', 'A', setup='double = abs')"),
        ("fault: double: forbid names numpy.ad,", "double.forbid.append('numpy.ad')"),
        (
            "fault: assignments/sheet/sheet.ipynb holds the solution",
            "part = Section('A\\n`return x+x`', 'A\\nB')",
        ),
        (
            "fault: assignments/sheet/checks.json holds the secret seed",
            f"double.cases('{SECRET}', 'B')(lambda rng: [0.0])",
        ),
    ],
)
def test_fault(findings, expected, part):
    source = DOUBLE.replace("x + x", "np.add(x, x)") if "forbid" in part else DOUBLE
    assert any(found.startswith(expected) for found in findings(source, part))


def test_fault_that_only_some_seeds_show(findings, tmp_path):
    sometimes = """
    @double.cases
    def _(rng):
        yield rng.uniform(100, 200)

    @double.alternative
    def with_a_gap(x):
        return 0 if np.ndim(x) == 0 and GAP[0] < x < GAP[1] else 2 * x
    """

    def drawn(secret):
        course = make_course(tmp_path, DOUBLE, "GAP = 0, 0", sometimes)
        cases = course.assignment("sheet").freeze(course.config, secret).exercises[0].spec.cases
        return next(case.args[0] for case in cases if case.hidden and case.group == 1)

    value = drawn("verify-seed-2")
    gap = f"GAP = {value - 1e-6}, {value + 1e-6}"
    assert findings(DOUBLE, gap, sometimes, seeds=1) == []
    (found,) = findings(DOUBLE, gap, sometimes, seeds=2)
    assert "On the cases of secret_seed verify-seed-2" in found


def test_fit_that_depends_on_a_lucky_start(findings):
    lucky = """
    import torch

    @fit(loss="mse", linear=True, within=0.01, en="Fit", de="Anpassen")
    def line(X, y):
        is_lucky = torch.rand(1) == torch.rand(1, generator=torch.Generator().manual_seed(0))
        model = torch.nn.Linear(1, 1)
        model.weight.data[:], model.bias.data[:] = 2.0 * is_lucky, 1.0
        return model

    @line.cases
    def _(rng):
        X = rng.normal(size=(30, 1))
        yield X, 2 * X + 1
    """
    (found,) = findings(lucky)
    assert found.startswith("fault: line: the reference gets the status failed")


def test_one_language_is_a_warning_if_it_is_the_courses(findings):
    english = DOUBLE.replace(', de="Verdoppeln"', "")
    assert [found.partition(",")[0] for found in findings(english)] == ["warning: No text is in German"]
    assert [found.partition(",")[0] for found in findings(english, language="de")] == [
        "fault: No text is in German"
    ]


def test_cases_that_ignore_the_seed(findings):
    (found,) = findings(DOUBLE.replace("rng.normal(size=3)", "np.arange(3.0)"))
    assert found.startswith("warning: double: no case is hidden")


def test_reference_near_its_time_limit(findings):
    slow = """
    import time

    @exercise(seconds=0.4, en="Slow", de="Langsam")
    def slow(x):
        end = time.process_time() + 0.1
        while time.process_time() < end:
            pass
        return x

    slow.cases(lambda rng: [rng.normal()])
    """
    (found,) = findings(slow)
    assert found.startswith("warning: slow: the reference takes 0.1")


def test_hidden_cases_and_copies_in_the_release(findings):
    def leak(course):
        folder = course.release_folder("sheet")
        (folder / "checks.json").write_bytes(dump_checks(course.checks("sheet")))
        (folder / "notes.txt").write_bytes((course.root / "reference/sheet/exercises.py").read_bytes())

    assert [found.strip() for found in findings(DOUBLE, after_build=leak)] == [
        "fault: assignments/sheet/checks.json is out of date. Run: autograder build",
        "fault: assignments/sheet/checks.json holds a hidden case of double.",
        "fault: assignments/sheet/notes.txt holds the solution of double.",
    ]


def test_survivors_and_declarations(findings):
    (found,) = findings(RELU, mutants=True)
    assert found.startswith("fault: relu: a mutant survives")
    assert "-    return x if x > 0 else 0.0\n+    return x if x >= 0 else 0.0" in found

    suggested = found.splitlines()[-1].replace("...", "Both give 0.")
    idle = "relu.equivalent_mutant('0.0', '1.0', reason='Wrong.')"
    note, warning = findings(RELU, suggested, idle, mutants=True)
    assert note.startswith("note: relu: equivalent. Both give 0.")
    assert warning.startswith("warning: relu: equivalent_mutant('0.0', '1.0') matches no surviving mutant")


def test_harmless_mutants_are_no_faults(findings):
    source = """
@exercise(en="Largest row sum", de="Größte Zeilensumme")
def largest(x):
    return float(x.sum(axis=1).max())

largest.cases(lambda rng: [rng.normal(size=(3, 4))])
"""
    (note,) = findings(source, mutants=True)
    assert note.startswith("note: largest: an axis may be counted from the end")


def test_hanging_mutants_are_caught(tmp_path, launcher):
    countdown = """
    @exercise(seconds=600, en="Count down", de="Herunterzählen")
    def countdown(n):
        while n:
            n //= 2
        return n

    countdown.cases(lambda rng: [rng.integers(5, 999)])
    """
    *_, mutants = verify(make_course(tmp_path, countdown), "sheet", launcher, seeds=0)
    assert "(2 by a limit)" in mutants.summary


def test_a_solution_that_calls_what_it_forbids_is_not_built(findings):
    with pytest.raises(AuthorError, match=r"numpy\.add"):
        findings(DOUBLE.replace("x + x", "np.add(x, x)"), "double.forbid.append('numpy.add')")


@pytest.mark.parametrize(("path", "is_fault"), [("not_installed_here.twice", False), ("nunpy.add", True)])
def test_a_ban_may_name_a_library_that_is_absent_but_not_misspell_one(findings, path, is_fault):
    found = findings(DOUBLE, f"double.forbid.append({path!r})")
    assert any("forbids nothing" in own for own in found) == is_fault


def test_a_lone_argument_in_a_tuple_is_noticed(findings):
    source = """
@exercise(points=1, en="L", de="L")
def length(items):
    return len(items)

@length.cases
def _(rng):
    yield (rng.integers(9, size=4).tolist(),)
"""
    assert any("tuple of one" in own for own in findings(source))
