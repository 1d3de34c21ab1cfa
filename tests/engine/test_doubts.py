"""No grade rests on what the fast run leaves out or replaces, or on the clock."""

import re
import sys
from importlib.util import find_spec

import pytest

from autograder.config import Limits
from autograder.sandbox import open_launcher, sandbox_problem
from tests.engine.builders import ODDS, PROBABILITY, SIGMOID, exercise, notebook, statuses

WRONG = "def odds(p):\n    return p / (1 + p)\n"
FROM_TABLE = "def odds(p):\n    return p / (T[-1] - p)\n"
ENDLESS = "while True:\n    i = 1\n"
LIMITS = Limits(cpu_seconds=0.3, idle_seconds=1, fault_search=0)


@pytest.fixture(scope="module")
def hasty():
    with open_launcher(["numpy"], LIMITS, trusted=bool(sandbox_problem())) as opened:
        yield opened


@pytest.fixture
def run(checks, grade_files, hasty, monkeypatch):
    """Grades a script under short limits, and counts its processes in `run.processes`."""

    def start(real=hasty.start):
        graded.processes += 1
        return real()

    def graded(source, helpers=None, **limits):
        graded.processes = 0
        tight = checks.model_copy(update={"limits": LIMITS.model_copy(update=limits), "digest": ""})
        files = {"a.py": "import numpy as np\n" + source, **(helpers or {})}
        return grade_files(files, checks=tight, launcher=hasty)

    monkeypatch.setattr(hasty, "start", start)
    return graded


PLAIN_CHANGES = [
    "for i in range(3):\n    T[i] = 1",
    "T.append(1)",
    "T += [1]",
    "def build():\n    global T\n    T = [1]\nbuild()",
    "def build():\n    T[-1] = 1\ndef main():\n    build()\nif __name__ == '__main__':\n    main()",
    "def fill(table):\n    table[-1] = 1\nfill(T)",
    "for table in [T]:\n    table.append(1)",
    "class Filler:\n    def fill(self):\n        T.append(1)\nFiller().fill()",
]
HIDDEN_CHANGES = [
    "U = T\nU[-1] = 1",
    "box = {'t': T}\nbox['t'].append(1)",
    "def table():\n    return T\ntable().append(1)",
    "import operator\noperator.setitem(T, -1, 1)",
    "done = [T.append(1) for _ in 'a']",
    "add = T.append\nadd(1)",
    "class Box:\n    def __init__(self, t):\n        self.t = t\nbox = Box(T)\nbox.t[-1] = 1",
    "exec('T = [1]')",
    "globals()['T'] = [1]",
]


@pytest.mark.parametrize("change", PLAIN_CHANGES + HIDDEN_CHANGES)
def test_an_answer_gets_what_top_level_code_does_to_its_data(run, change):
    assert statuses(run(f"T = [5, 5, 5]\n{change}\n{FROM_TABLE}")) == {"odds": "passed"}


@pytest.mark.parametrize("change", PLAIN_CHANGES)
def test_a_change_that_spoils_an_answer_counts_too(run, change):
    spoiling = re.sub(r"(?<!-)1", "5", change)
    assert statuses(run(f"T = [1, 1, 1]\n{spoiling}\n{FROM_TABLE}")) == {"odds": "failed"}


@pytest.mark.parametrize(
    "setup",
    [
        "np.save('t.npy', [1])\nT = np.load('t.npy')",
        "np.random.seed(7)\nT = [np.random.randint(100) - 46]",
        "import decimal\ndecimal.getcontext().prec = 1\nT = [float(decimal.Decimal('1.2') + 0)]",
        "import sys\nsys.setrecursionlimit(4321)\nT = [sys.getrecursionlimit() - 4320]",
        "class C:\n    one = 5\ndef patch(c):\n    c.one = 1\npatch(C)\nT = [C.one]",
        "class C:\n    one = 5\nD = C\nD.one = 1\nT = [C.one]",
        "def get(kept=[]):\n    return kept\nget().append(1)\nT = get()",
        "from tables import *\nbuild()",
        "import tables\ntables.build()\nT = tables.T",
    ],
)
def test_state_that_lies_elsewhere(run, setup):
    helpers = {"tables.py": "T = [5]\ndef build():\n    T.append(1)"}
    assert statuses(run(f"{setup}\n{FROM_TABLE}", helpers)) == {"odds": "passed"}


def test_slow_code_that_an_answer_needs_runs_to_its_end(judge):
    table = "T = np.zeros(1_500_000)\nfor i in range(len(T)):\n    T[i] = i / (len(T) - 1)\n"
    assert judge("odds", table + FROM_TABLE).status == "passed"


def test_a_value_may_come_out_of_a_dict_below_endless_loops(run):
    source = "res = {}\n" + ENDLESS * 5 + "for i in [5]:\n    res['six'] = 1 / i\nodds_of_six = res['six']"
    assert (statuses(run(source)), run.processes) == ({"odds_of_six": "passed"}, 1)


def test_a_plainly_wrong_answer_is_final_beside_demos_and_plots(run):
    source = "import autograder, time\nimport matplotlib.pyplot as plt\nfrom tqdm import trange\nONE = 1\n"
    source += (
        "def odds(p):\n    for _ in trange(1):\n        losses = [p / (ONE + p)]\n    return losses[0]\n"
    )
    source += "autograder.check('odds', globals())\nlosses = []\nwhile True:\n    losses.append(odds(ONE))\n"
    source += "plt.plot(losses)\n" + "time.sleep(9)\n" * 20
    assert (statuses(run(source)), run.processes) == ({"odds": "failed"}, 1)


@pytest.mark.parametrize("loop", ["T[0] = 2", "sorted(T)"])
def test_what_an_answer_may_need_and_never_finishes_is_left_to_a_person(run, loop):
    result = run(f"T = [5]\nwhile True: {loop}\n{FROM_TABLE}{PROBABILITY.replace('+', '-')}")
    assert statuses(result) == {"odds": "review", "probability": "failed"}
    assert f"while True: {loop}" in exercise(result, "odds").feedback


def test_a_statement_that_is_stopped_leaves_no_trace(run):
    assert statuses(run(f"T = [1]\nwhile True: T[0] += 1\n{FROM_TABLE}")) == {"odds": "passed"}


def test_an_unrelated_endless_loop_does_not_spoil_the_faithful_run(run):
    source = f"T = [5]\n{ENDLESS}U = T\nU[0] = 2\n{FROM_TABLE}"
    assert statuses(run(source)) == {"odds": "failed"}


@pytest.mark.parametrize(
    ("imports", "loop"),
    [
        ("from tqdm import tqdm_notebook", "for i in tqdm_notebook(range(3))"),
        ("import tqdm.contrib", "for i, _ in tqdm.contrib.tenumerate('abc')"),
        ("from tqdm.contrib import tzip", "for i, _ in tzip(range(3), 'abc')"),
        ("from tqdm import tqdm", "for i in range(len(tqdm('abc')))"),
        ("from matplotlib.colors import to_rgb", "for i in to_rgb('white')"),
        ("from matplotlib.pylab import *", "for i in arange(3)"),
    ],
)
def test_a_display_library_may_take_part_in_a_result(judge, imports, loop):
    source = f"{imports}\ndef odds(p):\n    one = 0\n    {loop}:\n        one += int(i)\n    return p / (one / 3 - p)"
    assert judge("odds", source).status == "passed"


def test_a_wrong_answer_that_plots_is_final(judge):
    source = "import matplotlib.pyplot as plt\n" + WRONG.replace(":\n", ":\n    plt.plot([1])\n")
    assert judge("odds", source).mistake == "plus_in_denominator"


@pytest.mark.skipif(bool(find_spec("seaborn")), reason="needs a display library that is not installed")
def test_a_display_library_that_is_not_installed_costs_no_points(run):
    result = run(f"import seaborn as sns\nT = [len(sns.color_palette(n_colors=1))]\n{FROM_TABLE}")
    assert statuses(result) == {"odds": "review"}
    assert "`seaborn`, which is not installed" in exercise(result, "odds").feedback


@pytest.mark.parametrize("other", ["sigmoid = torch.sigmoid", "ready = torch.sigmoid\nsigmoid = ready"])
def test_a_library_function_to_compare_with_does_not_replace_the_own_answer(judge, other):
    assert judge("sigmoid", SIGMOID + other).status == "passed"


def test_a_second_name_for_an_own_function_is_an_answer(judge):
    assert judge("odds", WRONG + ODDS.replace("odds", "better") + "odds = better").status == "passed"


def test_a_retyped_cell_counts_only_for_the_answers_that_no_code_cell_has(grade_files):
    text = {"cell_type": "markdown", "source": WRONG + PROBABILITY}
    assert statuses(grade_files({"a.ipynb": notebook(ODDS, text)})) == {
        "odds": "passed",
        "probability": "passed",
    }


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="this Python has the syntax")
@pytest.mark.parametrize(
    "source",
    [
        ODDS.replace(":\n", ':\n    d = {"e": 1}\n    print(f"{d["e"]:>{3}} {"\\n".join("ab")!r}" "x")\n'),
        "type V = np.ndarray\n" + ODDS.replace("(p)", "(p: V)"),
        ODDS.replace("odds", "odds[T: list[float]]"),
    ],
)
def test_syntax_of_a_later_python_is_left_to_a_person(run, source):
    result = run(source + PROBABILITY.replace("+", "-"))
    assert (statuses(result), result.notes) == ({"odds": "review", "probability": "failed"}, [])
    assert "Python 3.12" in exercise(result, "odds").feedback


@pytest.mark.parametrize("line", ['print(f"{p"), 1', 'print(f"{p +}")', 'print(f"{d["e"]}"', 'print(f"a}")'])
def test_a_broken_f_string_is_the_students_error(run, line):
    assert statuses(run(ODDS.replace(":\n", f":\n    {line}\n"))) == {"odds": "error"}


def test_an_answer_that_takes_its_whole_time_passes(checks, grade_files, hasty):
    brief = [check.model_copy(update={"seconds": 0.3}) for check in checks.exercises]
    source = "import time\nfirst = [1]\ndef odds(p):\n    end = time.process_time() + 0.3 * len(first)\n"
    source += "    first.clear()\n    while time.process_time() < end: pass\n    return p / (1 - p)"
    tight = checks.model_copy(update={"exercises": brief, "digest": ""})
    assert statuses(grade_files({"a.py": source}, checks=tight, launcher=hasty)) == {"odds": "passed"}


@pytest.mark.parametrize(
    "source",
    [
        "T = []\n" + "T.append(time.sleep(0.5) or 1)\n" * 20 + FROM_TABLE,
        ODDS.replace(":\n", ":\n    time.sleep(0.5)\n"),
    ],
    ids=["at top level", "in the answer"],
)
def test_what_the_limit_for_a_whole_submission_cuts_off_is_left_to_a_person(run, source):
    found = exercise(run("import time\n" + source, submission_seconds=1), "odds")
    assert found.status == "review" and "more than 1 s in all" in found.feedback


def test_printing_a_wrong_answer_raises_no_doubt(run):
    source = f"T = [5]\nprint(f'{{len(T)}} of', T)\nT\n{ENDLESS}{FROM_TABLE}"
    assert (statuses(run(source)), run.processes) == ({"odds": "failed"}, 1)


def test_a_block_that_an_answer_needs_finds_all_its_names(run):
    source = "import autograder\nold = 1\nif True:\n    autograder.check('odds', globals())\n    del old\n    T = [1]\n"
    assert statuses(run(source + FROM_TABLE)) == {"odds": "passed"}


def test_slow_plots_do_not_cost_a_wrong_answer_its_cause(checks, grade_files):
    brief = [check.model_copy(update={"seconds": 0.3}) for check in checks.exercises]
    plots = ":\n    for _ in range(2000):\n        plt.clf()\n        plt.plot([1])\n"
    source = "import matplotlib.pyplot as plt\n" + WRONG.replace(":\n", plots)
    result = grade_files(
        {"a.py": source}, checks=checks.model_copy(update={"exercises": brief, "digest": ""})
    )
    assert exercise(result, "odds").mistake == "plus_in_denominator"


@pytest.mark.parametrize(
    "making",
    [
        "with zipfile.ZipFile('a.zip') as archive:\n    archive.extractall()",
        "shutil.copy('other.txt', 'one.txt')",
    ],
)
def test_a_file_that_any_statement_makes_is_there(run, making):
    source = f"""import shutil, zipfile
with open('other.txt', 'w') as file, zipfile.ZipFile('a.zip', 'w') as written:
    file.write('1')
    written.writestr('one.txt', '1')
{making}
ONE = float(np.loadtxt('one.txt'))
def odds(p):
    return p / (ONE - p)
"""
    assert statuses(run(source)) == {"odds": "passed"}


@pytest.fixture(scope="module")
def beside_closed_packages(tmp_path_factory):
    if problem := sandbox_problem():
        pytest.skip(problem)
    folder = tmp_path_factory.mktemp("packages")
    files = {"listed/__init__.py": "import needed", "needed/__init__.py": "", "needed/late.py": ""}
    for name, source in (files | {"unlisted/__init__.py": "", "single.py": ""}).items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(source)
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        patch.setenv("PYTHONPATH", str(folder))
        with open_launcher(["numpy", "listed"], LIMITS) as opened:
            yield opened


@pytest.mark.parametrize("form", ["{}\ndef odds(p):\n    ", "def odds(p):\n    {}\n    "])
@pytest.mark.parametrize(
    ("statement", "status"),
    [
        ("import listed as m", "passed"),
        ("import needed.late as m", "review"),
        ("from needed import late as m", "review"),
        ("import unlisted as m", "review"),
        ("import single as m", "review"),
        ("import installed_nowhere as m", "error"),
        ("import listed.nothing as m", "error"),
        ("from numpy import nothing as m", "error"),
    ],
)
def test_a_module_that_only_the_sandbox_withholds_is_not_the_students_fault(
    grade_files, beside_closed_packages, form, statement, status
):
    source = form.format(statement) + "return m and p / (1 - p)\n"
    (result,) = grade_files({"a.py": source}, ["odds"], launcher=beside_closed_packages).exercises
    assert result.status == status
    assert ("closed to grading" in result.feedback) == (status == "review")
