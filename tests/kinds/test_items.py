"""Choices, a tutor's items, figures and what stands between exercises, on the routes that need no server."""

import base64
import json
from datetime import UTC, datetime, timedelta

import nbformat
import pytest
from click.testing import CliRunner

from autograder.cli import main
from autograder.course import release
from autograder.engine import grade
from autograder.errors import AuthorError
from autograder.lms.gradescope.model import Settings, results_json
from autograder.policy.sealing import sealed
from autograder.report.page import feedback_page
from autograder.report.text import localise
from autograder.selfcheck.live import check_live
from autograder.submissions.model import Submission
from autograder.verify.run import verify
from tests.authoring.courses import make_course
from tests.kinds.sheets import Sheet

QUESTIONS = """
prose("Read this first: ![a curve](curve.png)")
convex = choice(points=2, en="Convexity", options=["MSE", "0-1", "hinge", "ramp", "sine"], right=["a", "c"])
convex.hint("b", en="It is flat, and then jumps.")
demo("print(2 + 2)")
best = choice(en="The best", options=["this", "that"], right="b", hints={"a": "Think of the tails."})
why = manual(points=3, en="Why not MSE?\\n\\nExplain.", rubric={"names saturation": 2}, answer="It saturates early on.")
prose("That was the hard part.")
"""
FIGURES = """
import matplotlib.pyplot as plt

@plot(points=4, en="Classes")
def draw(X, y, slope):
    for label in (0, 1):
        plt.scatter(*X[y == label].T, label=f"class {label}")
    plt.axline((0, 0), slope=slope)
    plt.xlabel("width")
    plt.legend()

draw.cases(lambda rng: [(rng.normal(size=(4, 2)), np.array([0, 1, 1, 0]), rng.uniform(1, 2))])

@draw.steps
def _(answer, X, y, slope):
    figure = answer(X, y, slope)
    yield "points by class", figure.point_groups
    yield "line", [bool(np.allclose(line[:, 1], slope * line[:, 0], atol=1e-3)) for line in figure.lines]
    yield "label", figure.xlabel.lower()
    yield "legend", len(figure.legend) >= 2

sketch = manual(points=1, plot=True, en="A sketch")
"""
PYPLOT = "import matplotlib.pyplot as plt\ndef draw(X, y, slope):\n    "


@pytest.fixture(scope="module")
def sheet(tmp_path_factory, launcher):
    return Sheet(
        tmp_path_factory.mktemp("course"), launcher, QUESTIONS, FIGURES, libraries="numpy, matplotlib"
    )


@pytest.fixture(scope="module")
def folder(sheet):
    return release.build(sheet.course, "sheet")


def graded(sheet, files, only):
    return localise(grade(sheet.checks, Submission("s", files), sheet.launcher, only), "en")


@pytest.mark.parametrize(
    ("answer", "score", "status"),
    [
        *(
            (right, 2, "passed")
            for right in (["a", "c"], "a, c", "CA", "(a) and (c)", {"c", "a"}, ["hinge", "MSE"])
        ),
        ("a", 1, "partial"),
        ("a b c", 1.33, "partial"),
        ("a, b, c, d, e", 0, "failed"),
        ("b", 0, "failed"),
        ([0, 2], 0, "review"),
        ("a, f", 0, "review"),
        ("", 0, "missing"),
    ],
    ids=lambda value: "a set" if isinstance(value, set) else str(value),
)
def test_a_multiple_choice(sheet, answer, score, status):
    result = sheet.grade("convex", f"convex = {answer!r}")
    assert (result.score, result.status) == (score, status)


def test_a_single_choice_and_its_hint(sheet):
    assert [sheet.grade("best", f"best = {own!r}").score for own in ("b", "B)", "a", "a, b")] == [1, 1, 0, 0]
    assert "Think of the tails." in sheet.grade("best", "best = 'a'").feedback


def test_the_release_is_the_same_whatever_the_key_and_the_rubric(tmp_path):
    other = QUESTIONS.replace('["a", "c"]', '["e"]').replace('right="b"', 'right="a"').replace("satura", "x")
    other = other.replace("flat", "x").replace("tails", "x")
    first, second = (
        release.release_files(make_course(tmp_path / name, source), "sheet")
        for name, source in (("a", QUESTIONS), ("b", other))
    )
    assert first == second


def test_prose_and_demos_stand_where_they_were_written(folder):
    cells = nbformat.read(folder / "sheet.ipynb", 4).cells
    order = [
        "Read this first: ![a curve](curve.png)",
        "### 1.",
        "print(2 + 2)",
        "### 2.",
        "*Double",
        "That was",
    ]
    found = [next(at for at, cell in enumerate(cells) if cell.source.startswith(text)) for text in order]
    assert found == sorted(found)
    assert [cells[at].cell_type for at in found] == ["markdown"] * 2 + ["code"] + ["markdown"] * 3


@pytest.mark.parametrize(
    ("source", "code"),
    [
        ("convex = 'b'\nwhy = 'No idea.'", 0),
        ("convex = 'b'\nwhy = ''", 1),
        ("convex = 2\nwhy = 'No idea.'", 1),
    ],
)
def test_the_self_check_asks_only_that_they_are_answered(folder, source, code):
    (folder / "mine.py").write_text(source)
    run = CliRunner().invoke(main, ["check", str(folder / "mine.py"), "convex", "why"])
    assert run.exit_code == code and "wrong" not in run.output and "flat" not in run.output


TEXT = 'Because $\\sigma\'$ is <b>tiny</b>.\n\n### So\nit "stalls".'


def written(cells, at):
    cells[at].source = TEXT


def below_the_placeholder(cells, at):
    cells[at].source += "\n" + TEXT


def in_a_new_cell(cells, at):
    cells.insert(at + 1, nbformat.v4.new_markdown_cell(TEXT))


def in_the_task(cells, at):
    cells[at - 1].source += "\n\n" + TEXT
    del cells[at]


def as_code(cells, at):
    cells[at] = nbformat.v4.new_code_cell(TEXT, id=cells[at].id)


def without_ids(cells, at):
    written(cells, at)
    for number, cell in enumerate(cells):
        cell.id = str(number)


@pytest.mark.parametrize(
    "edit", [written, below_the_placeholder, in_a_new_cell, in_the_task, as_code, without_ids]
)
def test_free_text_is_found_wherever_it_was_written_below_its_task(sheet, folder, edit):
    notebook = nbformat.read(folder / "sheet.ipynb", 4)
    edit(notebook.cells, [cell.id for cell in notebook.cells].index("answer-why"))
    files = {"mine.ipynb": nbformat.writes(notebook).encode(), "sheet.py": (folder / "sheet.py").read_bytes()}
    result = graded(sheet, files, ["why"])
    (why,) = result.exercises
    assert (why.status, [own.text for own in why.details if own.kind == "quotation"]) == ("review", [TEXT])
    assert result.needs_a_person and not result.notes
    assert "&lt;b&gt;tiny" in feedback_page(result) and "saturat" not in result.to_json()


def test_and_in_a_scripts_comments(sheet, folder):
    script = (folder / "sheet.py").read_text().replace("why = ", "# It stalls.\nwhy = ")
    assert "> It stalls." in graded(sheet, {"s.py": script.encode()}, ["why"]).exercises[0].feedback


def test_the_notebooks_check_reads_the_saved_text(sheet, folder, tmp_path):
    notebook, path = nbformat.read(folder / "sheet.ipynb", 4), tmp_path / "mine.ipynb"
    statuses = []
    for text in ("", TEXT):
        next(cell for cell in notebook.cells if cell.id == "answer-why").source = text
        nbformat.write(notebook, path)
        statuses.append(check_live(sheet.checks, "why", {"__session__": str(path)}).status)
    assert statuses == ["missing", "review"]


@pytest.mark.parametrize(
    ("body", "score"),
    [
        (
            "fig, ax = plt.subplots(); dots = ax.scatter(X[:, 0], X[:, 1], c=y); x = np.linspace(-1, 1, 9)\n"
            "    ax.plot(x, slope * x); ax.set(xlabel='Width'); ax.legend(*dots.legend_elements())\n"
            "    plt.savefig('/no/such/folder.png'); plt.show(); plt.close()",
            4,
        ),
        (
            "plt.plot(*X[y == 1].T, 'x', label='b'); plt.plot(*X[y == 0].T, 'o', label='a'); plt.legend()\n"
            "    u, v = np.mgrid[-2:2:9j, -2:2:9j]; plt.contour(u, v, v - slope * u, [0]); plt.xlabel('width')",
            4,
        ),
        ("plt.scatter(*X.T); plt.plot([0, 1], [0, slope]); plt.xlabel('width')", 2),
        ("plt.scatter(*X.T[::-1], c=y); plt.plot([0, 1], [slope, 0])", 0),
    ],
)
def test_a_figure_is_judged_by_what_it_shows_and_is_shown(sheet, body, score):
    result = sheet.grade("draw", PYPLOT + body)
    (picture,) = (own for own in result.details if own.kind == "picture")
    assert (result.score, base64.b64decode(picture.png)[1:4], picture.width) == (score, b"PNG", 640)


def test_a_function_that_draws_nothing_is_told_so(sheet):
    assert "draws nothing" in sheet.grade("draw", PYPLOT + "return X").feedback


def test_a_tutor_sees_the_sketch_while_other_exercises_never_load_matplotlib(sheet):
    script = (
        "import matplotlib.pyplot as plt\nHEIGHTS = [1, 3]\ndef sketch():\n    plt.bar([0, 1], HEIGHTS)\n"
        "import sys\nbest = 'a' if 'matplotlib.figure' in sys.modules else 'b'"
    )
    result = graded(sheet, {"s.py": script.encode()}, ["best", "sketch"])
    assert [own.status for own in result.exercises] == ["passed", "review"]
    assert '<img class="picture" src="data:image/png;base64,' in feedback_page(result)


def test_verify_takes_them_all(sheet, folder, launcher):
    (folder / "mine.py").unlink(missing_ok=True)
    steps = verify(sheet.course, "sheet", launcher, seeds=0, mutants=False)
    assert [own.text for step in steps for own in step.findings if "German" not in own.text] == []


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("c = choice(en='C', options=['x', 'y'], right=['a', 'b'])", "some wrong"),
        ("c = choice(en='C', options=['x', 'y'], right='a, b')", "For several, give a list"),
        ("m = manual(en='M', points=1, rubric={'all': 2})", "at most 1 points"),
        ("m = manual(en='M', points=1, plot=True)", "add matplotlib to `libraries`"),
        ("demo('%time f()')", "not Python"),
    ],
)
def test_an_authors_slip(tmp_path, source, message):
    with pytest.raises(AuthorError, match=message):
        make_course(tmp_path, source).checks("sheet")


def test_gradescope_holds_a_choice_back_until_the_due_date(sheet):
    result = graded(sheet, {"s.py": b"best = 'b'"}, ["best", "why"])
    tests = json.loads(results_json(result, Settings(config=sheet.course.config, visibility="visible")))[
        "tests"
    ]
    assert [test.get("visibility") for test in tests] == ["after_due_date", None]


@pytest.mark.parametrize(
    ("deadline", "now", "scores"),
    [(5, 4, [0, 0, 0]), (5, 6, [0, 0, 0]), (2.5, 6, [1, 1, 1]), (0, 6, [0, 0, 0]), (None, 6, [0, 0, 0])],
)
def test_of_several_attempts_one_choice_counts_in_all(sheet, deadline, now, scores):
    def at(hours):
        return None if hours is None else datetime(2030, 1, 1, tzinfo=UTC) + timedelta(hours=hours)

    results = [graded(sheet, {"s.py": f"best = {own!r}".encode()}, ["best"]) for own in "aba"]
    shown = sealed(results, [at(1), at(2), at(3)], at(deadline), at(now))
    assert [result.score for result in shown] == scores
    assert {own.exercises[0].status == "answered" for own in shown} == {now == 4}
