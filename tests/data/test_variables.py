"""Variables: which value counts, how it is compared, and what is said about it."""

import json

import numpy as np
import pandas as pd
import pytest

from autograder.course import release
from autograder.engine import Checks
from autograder.kinds.variable.fingerprints import fingerprint_of, mismatch
from autograder.kinds.variable.layout import layout_of
from autograder.kinds.variable.spec import Rules
from autograder.values import wire
from tests.data.passengers import IMPORTS, RIGHT, script, write_course

READ = 'pd.read_csv("train.csv")'


def is_accepted(given, expected, tolerance=1e-6, **freedoms):
    rules = Rules(salt="x", tolerance=tolerance, **freedoms)
    given, expected = (layout_of(wire.as_received(value)) for value in (given, expected))
    with np.errstate(all="ignore"):
        return mismatch(given, fingerprint_of(expected, rules), rules) is None


@pytest.fixture(scope="module")
def released(course):
    return release.release_files(course, "sheet")


@pytest.fixture
def filled(released):
    """The released script or notebook with these answers. A list is several cells, or paragraphs."""

    def fill(suffix, **answers):
        answers = {name: [own] if isinstance(own, str) else own for name, own in (RIGHT | answers).items()}
        if suffix == "py":
            text = released["sheet.py"].decode()
            for name, cells in answers.items():
                text = text.replace(f"{name} = ...", "\n\n".join(cells))
            return {"sheet.py": IMPORTS + text}
        notebook, cells = json.loads(released["sheet.ipynb"]), [{"cell_type": "code", "source": IMPORTS}]
        for cell in notebook["cells"]:
            own = answers.get(cell["id"].removeprefix("answer-"), [cell["source"]])
            cells += [
                {"cell_type": cell["cell_type"], "source": source} for source in own
            ]  # as Colab, without ids
        return {"sheet.ipynb": json.dumps(notebook | {"cells": cells})}

    return fill


@pytest.mark.parametrize("seed", range(5))
def test_the_tolerance_holds_on_both_sides_at_every_size(seed):
    rng = np.random.default_rng(seed)
    numbers = rng.choice([-1, 1], 500) * 10 ** rng.uniform(-3, 12, 500)
    allowed = 1e-6 * np.hypot(1, numbers)
    assert is_accepted(numbers + 0.99 * allowed * rng.choice([-1, 1], 500), numbers)
    for sign in (-1, 1):
        assert not is_accepted(
            numbers + sign * 1.01 * allowed * (np.arange(500) == rng.integers(500)), numbers
        )


@pytest.mark.parametrize(
    ("given", "expected", "verdict"),
    [
        (3.0, 3, True),
        (np.float32(0.1), 0.1, True),
        (10**9 + 1, 10**9, False),
        (2**70 + 1, 2**70, False),
        (0.0, 1e-8, False),
        (1e-17, 0.0, True),
        (np.True_, True, True),
        ("3", 3, False),
        ([1.0, np.nan], np.array([1, np.nan]), True),
        ([1.0, 0.0], [1.0, np.nan], False),
        ([np.inf], [-np.inf], False),
        ([[1, 2], [3, 4]], np.array([[1.0, 2], [3, 4]]), True),
        (pd.DataFrame([[1, 2], [3, 4]]), np.array([[1, 2], [3, 4]]), True),
        (pd.Index(["a", "b"]), ["a", "b"], True),
        (pd.Series(["a", "b"], index=[4, 2]), ["a", "b"], True),
        (["ab", ""], ["a", "b"], False),
        ([1, 2], pd.Series([1, 2]), True),
        ([1, 2], pd.Series([1, 2], index=["a", "b"]), False),
        (pd.Series(["a", None], dtype="category"), pd.Series(["a", np.nan]), True),
        (pd.Series([1, None], dtype="Int64"), pd.Series([1, np.nan]), True),
        ({"b": 2.0, "a": 1}, {"a": 1, "b": 2}, True),
        ({"a": 2, "b": 1}, {"a": 1, "b": 2}, False),
        ({2, 1}, {1, 2}, True),
        ((10**7 + 1, 0.5), (10**7, 0.5), False),
        (range(3), [0, 1, 2], True),
        (iter([0]), [1], False),
        ([], [], True),
    ],
)
def test_which_values_are_alike(given, expected, verdict):
    assert is_accepted(given, expected) == verdict


def test_the_order_of_rows_and_columns_can_be_free():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {"x": rng.integers(3, size=99) / 10, "y": rng.normal(size=99), "z": rng.choice(["a", "b"], 99)}
    )
    other = table.sample(frac=1, random_state=0)[["z", "y", "x"]]
    other["x"] += rng.normal(size=99) * 1e-12
    free = {"ignore_row_order": True, "ignore_column_order": True}
    assert is_accepted(other, table, **free)
    assert not any(is_accepted(other, table, **{name: True}) for name in free)
    assert not is_accepted(other.assign(y=table["y"].to_numpy()), table, **free)
    counts = pd.Series([2, 1, 2], index=["a", "b", "c"])
    assert is_accepted(counts[::-1], counts, **free)
    assert not is_accepted(counts.set_axis(["b", "a", "c"]), counts, **free)


def test_the_release_shows_no_value_and_no_pattern_of_one(released):
    assert b"Cherbourg" not in released["checks.json"] and b"p1-" not in released["checks.json"]
    (part,) = fingerprint_of(layout_of(np.zeros(200)), Rules(salt="x", tolerance=1e-6)).parts
    assert len(set(part.offsets)) > 100


@pytest.mark.parametrize(
    ("answer", "mistake", "words", "score"),
    [
        (READ, "rows_not_dropped", "missing values", 0),
        (f"{READ}.dropna()", "index_not_reset", "reset_index", 1),
        (f"{READ}.dropna().reset_index()", "extra_columns", "drop=True", 0),
        (f"{READ}.dropna().drop(columns='fare')", "missing_columns", "'fare'", 0),
        (f"{READ}.dropna().head()", "too_few_rows", "yours has 5", 0),
        (f"{READ}.dropna().sort_values('age')", "row_order", "another order", 0),
        (f"{READ}.dropna().astype({{'age': str}})", "numbers_as_text", "'age'", 0),
        (f"{READ}.dropna().to_numpy()", "wrong_type", "DataFrame", 0),
        (f"{READ}.fillna(0)", "filled", "do not fill", 0.5),
        ("lambda: 1", "wrong_kind", "the result itself", 0),
    ],
)
def test_feedback_names_the_fault_alike_in_grading_and_self_check(
    graded, checks, released, answer, mistake, words, score
):
    public = Checks.model_validate(wire.loads(released["checks.json"]) | {"folder": checks.folder})
    for own in (checks, public):
        result = graded(script(clean=f"clean = {answer}"), own, ["clean"])["clean"]
        assert (result.mistake, result.score) == (mistake, score)
        assert words in result.feedback and "171" not in result.feedback and "p1-" not in result.feedback


@pytest.mark.parametrize("suffix", ["py", "ipynb"])
def test_a_value_is_taken_at_its_own_place(graded, filled, suffix):
    built_up = [
        f"clean = {READ}\nsame = clean",
        "same.dropna(inplace=True)\nclean = clean.reset_index(drop=True)",
    ]
    summed = "mean_age = 0\nfor age in clean.age:\n    mean_age += age\nmean_age /= len(clean)"
    reused = (
        RIGHT["port"]
        + "\nclean['age'] = 0\nclean.drop(columns='fare', inplace=True)\nmean_age = 'done'\ndel clean"
    )
    results = graded(
        filled(suffix, clean=built_up, mean_age=summed, port=reused), only=["clean", "mean_age", "port"]
    )
    assert {own.status for own in results.values()} == {"passed"}
    assert graded(script(clean="\n".join(built_up), mean_age=summed, port=reused))["clean"].status == "passed"


@pytest.mark.parametrize("suffix", ["py", "ipynb"])
def test_a_right_value_on_the_way_or_elsewhere_is_no_right_answer(graded, filled, suffix):
    def status(name, **answers):
        return graded(filled(suffix, **answers), only=[name])[name].status

    assert status("mean_age", mean_age=RIGHT["mean_age"] + "\nmean_age = mean_age * 2") == "failed"
    late = "clean.dropna(inplace=True)\nclean.reset_index(drop=True, inplace=True)\nmean_age = 1"
    assert status("clean", clean=f"clean = {READ}", mean_age=late) == "failed"
    assert status("port", port=["port = 'Cherbourg'", "port = 'Queenstown'"]) == "review"
    assert status("mean_age", mean_age="mean_age = 1", port=RIGHT["mean_age"]) == "review"
    assert status("mean_age", mean_age="mean_age = ...", port=RIGHT["mean_age"]) == "passed"


def test_an_error_on_the_way_is_shown(graded):
    result = graded(script(clean=f"clean = {READ}\nclean = clean.drop_na()"))["clean"]
    assert result.status == "failed" and "drop_na" in result.feedback


def test_one_fault_costs_points_once(graded):
    for wrong in (f"{READ}.fillna(0)", f"{READ}.dropna().head(9)"):
        result = graded(script(clean=f"clean = {wrong}"))["mean_age"]
        assert (result.score, result.mistake) == (1, "follow_through")
        assert (
            graded(script(clean=f"clean = {wrong}", mean_age="mean_age = clean.age.median()"))[
                "mean_age"
            ].score
            == 0
        )


def test_an_error_that_a_wrong_value_causes_costs_nothing_either(graded):
    assert graded(script(clean=f"clean = {READ}.drop(columns='age')"))["mean_age"].score == 1
    assert graded(script(clean="clean = ..."))["mean_age"].score == 0


def test_a_function_may_use_a_variable_and_a_variable_a_function(tmp_path, graded):
    course = write_course(
        tmp_path,
        """
        @variable(en="Centre")
        def centre():
            return pd.read_csv(passengers)["fare"].mean()

        @exercise(en="Shift")
        def shift(x):
            return x - centre

        @shift.cases
        def _(rng):
            yield rng.normal()

        @shift.mistake(en="Subtract.")
        def added(x):
            return x + centre

        @variable(en="Shifted")
        def shifted():
            return shift(1.0)
        """,
    )
    checks, source = course.checks("sheet"), course.assignment("sheet").exercises[-1].samples()[0].source
    assert [own.score for own in graded(source, checks).values()] == [1, 1, 1]
    assert [own.score for own in graded(source.replace("x - centre", "x + centre"), checks).values()] == [
        1,
        0,
        1,
    ]
    assert [own.score for own in graded(source.replace(".mean()", ".max()"), checks).values()] == [0, 1, 1]


@pytest.fixture(scope="module")
def counting(tmp_path_factory):
    """The solution of `share` does not use `misses`, and that of `double` uses it through a helper."""
    sheet = """
        @variable(en="Misses")
        def misses():
            return 1

        @misses.mistake(en="Count the others.")
        def hits():
            return 3

        @variable(en="Share")
        def share():
            return 3 / 4

        def twice():
            return 2 * misses

        @variable(en="Double")
        def double():
            return twice()
        """
    return write_course(tmp_path_factory.mktemp("course"), sheet)


@pytest.mark.parametrize(
    ("source", "score"),
    [
        ("share = 1 - misses / 4", 1),
        ("part = misses / 4\nshare = 1\nshare -= part", 1),
        ("def rest():\n    return 4 - misses\nshare = rest() / 4", 1),
        ("parts = [4]\nparts.append(-misses)\nshare = sum(parts) / 4", 1),
        ("share = [0, 0.75][misses]", 1),
        ("share = misses / 4", 0),
    ],
)
def test_follow_through_goes_by_what_the_student_builds_on(graded, counting, source, score):
    assert graded(f"misses = 7\n{source}", counting.checks("sheet"), ["share"])["share"].score == score


@pytest.mark.parametrize(
    "source",
    ["part = misses\npart = 2\nshare = part / 4", "parts = [2]\nshare = parts[0] / 4\nparts.append(misses)"],
)
def test_a_wrong_value_that_an_answer_does_not_build_on_is_not_blamed(graded, counting, source):
    result = graded(f"misses = 7\n{source}", counting.checks("sheet"))["share"]
    assert result.score == 0 and "`misses`" not in result.feedback


def test_the_self_check_follows_a_known_mistake_through_the_authors_helper(graded, counting):
    stored = wire.loads(release.release_files(counting, "sheet")["checks.json"])
    public = Checks.model_validate(stored | {"folder": counting.checks("sheet").folder})
    assert graded("misses = 3\ndouble = 2 * misses", public)["double"].mistake == "follow_through"


@pytest.mark.parametrize("last", ["share = parts[0] / 4", "share = sum(parts) / 4"])
def test_an_earlier_error_that_an_answer_builds_on_is_shown(graded, counting, last):
    source = f"misses = 1\nint('unrelated')\nparts = []\nparts.append(int('three'))\n{last}"
    feedback = graded(source, counting.checks("sheet"))["share"].feedback
    assert "invalid literal for int() with base 10: 'three'" in feedback and "unrelated" not in feedback


def test_a_single_nan_gets_no_advice_about_tables(graded, counting):
    feedback = graded("share = float('nan')", counting.checks("sheet"))["share"].feedback
    assert "0/0" in feedback and "dropna" not in feedback
