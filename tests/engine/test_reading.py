"""Submissions as students really hand them in."""

import pytest

from tests.conftest import ROOT
from tests.engine.builders import ODDS, PROBABILITY, SIGMOID, exercise, notebook, statuses

BOTH = {"odds": "passed", "probability": "passed"}
RELEASE = ROOT / "assignments" / "logistic_regression"
STUB = "def odds(p):\n    # Your code here\n    raise NotImplementedError\n"


def note_keys(result):
    return [note.key for note in result.notes]


@pytest.mark.parametrize(
    "content",
    [
        ("\ufeff" + ODDS + PROBABILITY).replace("\n", "\r\n").encode(),
        (ODDS + PROBABILITY).replace("\n", "\r").encode(),
        ("# coding: cp1252\n# Lösung\n" + ODDS + PROBABILITY).encode("cp1252"),
        (ODDS + PROBABILITY).replace("    ", "\t").encode(),
    ],
    ids=["BOM and CRLF", "CR", "Windows-1252 with a coding line", "tabs"],
)
def test_scripts_as_editors_save_them(grade_files, content):
    assert statuses(grade_files({"hw (1) [x]₂.PY": content})) == BOTH


@pytest.mark.parametrize(
    ("name", "content", "note"),
    [
        ("a.py", ODDS.encode("utf-16"), "file-not-text"),
        ("a.ipynb", notebook(ODDS)[:-20], "file-not-a-notebook"),
        ("a.ipynb", "[" * 100_000, "file-not-a-notebook"),
        ("a.py", ODDS + "#" * 600_000, "file-too-much-code"),
    ],
    ids=["UTF-16", "cut off", "deep", "huge"],
)
def test_an_unreadable_file_is_named_and_left_to_a_person(grade_files, name, content, note):
    result = grade_files({name: content})
    assert note_keys(result) == [note]
    assert result.needs_a_person


@pytest.mark.parametrize(
    "line",
    [
        "%matplotlib inline",
        "!pip install torch",
        "pip install torch",
        "files = !ls",
        "odds?",
        "if True:\n    %timeit odds(0.5)",
        "name = input('Name?')",
        "import sys; sys.exit()",
        "exit()",
        "import os; os._exit(0)",
        "assert odds(0.5) == 2",
        "import no_such_library",
        "import matplotlib.pyplot as plt\nfig, (left, right) = plt.subplots(1, 2)\nplt.show()",
        "while True: pass",
        "while True: print('x' * 1000)",
        "import autograder\nautograder.check('odds', globals())",
        "import unittest\nif __name__ == '__main__': unittest.main()",
        "import numpy, warnings; numpy.seterr(all='raise'); warnings.simplefilter('error')",
        "import sys; sys.stdout.close(); sys.stdout = None",
    ],
)
def test_what_stands_between_the_answers_costs_nothing(grade_files, line):
    result = grade_files({"a.py": f"{ODDS}{line}\n{PROBABILITY}"})
    assert statuses(result) == BOTH
    assert result.notes == []


def test_an_answer_may_plot_and_show_progress(judge):
    source = """
        import matplotlib.pyplot as plt
        from tqdm.auto import tqdm
        def odds(p):
            fig, axes = plt.subplots(2, 2)
            for axis in axes.flat:
                line, = axis.plot(p)
            for _ in (bar := tqdm(range(2))):
                bar.set_description("working")
                result = p / (1 - p)
            display(fig)
            return result
    """
    assert judge("odds", source).status == "passed"


def test_what_only_looks_like_a_magic_is_kept(grade_files):
    source = "%matplotlib inline\nodds_at_half = (7\n% 2)\n%time odds_of_six = 1 / 5"
    assert statuses(grade_files({"a.ipynb": notebook(source)})) == {
        "odds_at_half": "passed",
        "odds_of_six": "passed",
    }


def test_cell_magics(grade_files):
    cells = [
        "%%time\n" + ODDS,
        "  " + PROBABILITY.replace("\n ", "\n   "),
        "%%writefile old.py\nodds = lambda p: p",
    ]
    assert statuses(grade_files({"a.ipynb": notebook(*cells)})) == BOTH


@pytest.mark.parametrize(
    "broken",
    [
        "def logit(p)\n    return p",
        "def logit(p):\n    return np.log(p / (1 - p)",
        "def logit(p):\nreturn p",
        'def logit(p):\n    """never closed\n    return p',
        "def logit(p):\n    if p:\n        x = 1\n      return x",
        "@staticmethod\ndef logit(p):\n    return [\n1 +,\n]",
    ],
)
def test_a_syntax_error_costs_only_what_it_breaks(grade_files, broken):
    documented = PROBABILITY.replace(":\n", ':\n    """The inverse\nof odds."""\n')
    result = grade_files({"a.py": f"{ODDS}\n{broken}\n\n{documented}"})
    assert statuses(result) == {**BOTH, "logit": "error"}
    assert exercise(result, "logit").mistake == "syntax_error"
    assert 4 <= int(result.notes[0].args["line"]) <= 4 + broken.count("\n")


def test_a_syntax_error_names_its_cell_and_line(grade_files):
    result = grade_files({"a.ipynb": notebook({"cell_type": "markdown", "source": "Hi"}, ODDS + "logit = (")})
    assert statuses(result) == {"odds": "passed", "logit": "error"}
    assert "Cell 2, line 3" in exercise(result, "logit").feedback


def test_a_stray_indented_line_spares_the_statement_above(grade_files):
    assert statuses(grade_files({"a.py": "odds_at_half = 1\n  print(odds_at_half)"})) == {
        "odds_at_half": "passed"
    }


def test_an_answer_whose_helper_is_broken_points_to_the_helper(judge):
    result = judge("odds", "def rest(p)\n    return 1 - p\ndef odds(p):\n    return p / rest(p)")
    assert (result.status, result.mistake) == ("error", "never_defined")
    assert "def rest(p)" in result.feedback


def test_a_formula_without_quotes_is_told_so(judge):
    assert judge("sigma_neg", "sigma_neg = 1 / (1 + e**x)").mistake == "unquoted"


def test_a_reused_name_keeps_its_last_binding_of_the_expected_kind(grade_files):
    source = f"import numpy as np\n{ODDS}def logit(p):\n    return np.log(odds(p))\nodds = odds(0.5)\n"
    source += (
        "sigma_neg = '1/(1+e^x)'\nsigma_neg = 0.27\nodds_of_six = 5\nodds_of_six = 0.2\nodds_of_six = print"
    )
    assert statuses(grade_files({"a.py": source})) == dict.fromkeys(
        ["sigma_neg", "odds_of_six", "odds", "logit"], "passed"
    )


def test_a_model_may_take_its_class_name(judge):
    assert (
        judge(
            "LinearRegression", "LinearRegression = nn.Linear\nLinearRegression = LinearRegression(1, 1)"
        ).status
        == "passed"
    )


def test_a_name_that_was_only_ever_something_else_says_so(judge):
    assert judge("odds", "odds = 4.0").mistake == "wrong_kind"


def test_a_proof_may_be_built_up_step_by_step(judge):
    steps = ["e^x/(e^x+e^y)", "1/(1+e^(y-x))", "σ(x-y)"]
    source = f"softmax_two_proof = []\nfor step in {steps}:\n    softmax_two_proof.append(step)"
    assert judge("softmax_two_proof", source).status == "passed"


def test_of_copied_cells_the_last_filled_in_one_counts(grade_files):
    cells = [{"id": "answer-odds", "source": source} for source in ("def odds(p):\n    return p", ODDS, STUB)]
    result = grade_files({"a.ipynb": notebook(*cells, "odds_at_half = 1", 'odds_at_half = r""')})
    assert statuses(result) == {"odds_at_half": "passed", "odds": "passed"}
    assert "defined 2 times" in exercise(result, "odds").feedback


def test_an_import_to_compare_with_does_not_replace_the_own_answer(judge):
    assert judge("sigmoid", SIGMOID + "from scipy.special import expit as sigmoid").status == "passed"


def test_a_star_import_answers_nothing_but_a_named_one_does(judge):
    assert judge("logit", "from scipy.special import *").status == "missing"
    assert judge("logit", "from scipy.special import logit").status == "passed"


def test_calling_an_untouched_stub_is_no_attempt(judge):
    assert judge("odds", STUB + "odds = odds(0.5)").status == "missing"


def test_cells_moved_above_their_imports(grade_files):
    cells = ["odds = np.vectorize(lambda p: p / rest(p))", "rest = partial(np.subtract, 1)"]
    cells.append("import numpy as np\nfrom functools import partial")
    assert statuses(grade_files({"a.ipynb": notebook(*cells)})) == {"odds": "passed"}


def test_a_deleted_cell_of_imports_is_taken_from_the_release(grade_files):
    assert statuses(grade_files({"a.ipynb": notebook({"id": "answer-sigmoid", "source": SIGMOID})})) == {
        "sigmoid": "passed"
    }


def test_a_forgotten_import_in_a_script_is_an_error(grade_files):
    assert exercise(grade_files({"a.py": SIGMOID}), "sigmoid").mistake == "undefined_name"


def test_a_retyped_cell_counts_unless_a_code_cell_has_the_answer(grade_files):
    cells = [
        {"cell_type": "markdown", "source": source} for source in (ODDS, "def probability(o):\n    return 1")
    ]
    result = grade_files({"a.ipynb": notebook(PROBABILITY, *cells)})
    assert statuses(result) == BOTH
    assert note_keys(result) == ["file-retyped-cell"]


def test_we_put_no_names_in_the_namespace(judge):
    source = "t = case = args = answer = 1\ndef odds(p):\n    own = [name for name in globals() if name[0] != '_']\n"
    source += "    assert own == 'math np torch nn F t case args answer odds'.split()\n    return t * p / (case - p)"
    assert judge("odds", source).status == "passed"


def test_untouched_released_files_are_not_candidates(grade_files):
    released = {path.name: path.read_bytes() for path in RELEASE.iterdir() if path.is_file()}
    assert note_keys(grade_files(released)) == ["file-untouched"]
    result = grade_files({**released, "work/mine.py": ODDS + PROBABILITY})
    assert (result.file, statuses(result)) == ("work/mine.py", BOTH)


def test_a_notebook_and_its_export_are_one_candidate(grade_files):
    assert (
        statuses(
            grade_files({"a.ipynb": notebook(ODDS, PROBABILITY), "a.py": ODDS + PROBABILITY, "old.py": ODDS})
        )
        == BOTH
    )


def test_several_candidates_are_named_and_left_to_a_person(grade_files):
    result = grade_files({"a.py": ODDS, "b.py": "def odds(p):\n    return p"})
    assert result.needs_a_person
    assert "a.py, b.py" in result.exercises[0].feedback


def test_no_file(grade_files):
    result = grade_files({})
    assert (statuses(result), note_keys(result)) == ({}, ["file-none"])


def test_a_helper_file_can_be_imported(grade_files):
    assert (
        statuses(
            grade_files(
                {"main.py": "from tools import *\n" + PROBABILITY, "tools.py": ODDS + "x = 1"},
                ["odds", "probability"],
            )
        )
        == BOTH
    )


@pytest.mark.parametrize(
    ("broken", "hint"),
    [
        (" " + PROBABILITY, "wrongly indented"),
        (PROBABILITY.replace(":\n", ":\n\tpass\n"), "indented"),
        (PROBABILITY.replace("1 + o", "1\u00a0+ o"), "invisible character"),
        (PROBABILITY.replace("1 + o", "1 − -o"), "typographic"),
    ],
)
def test_a_syntax_error_is_explained_and_spares_the_definition_above(grade_files, broken, hint):
    result = grade_files({"a.py": ODDS + broken})
    assert statuses(result) == {"odds": "passed", "probability": "error"}
    assert hint in exercise(result, "probability").feedback


def test_a_string_that_is_left_open_does_not_swallow_the_next_answer(grade_files):
    result = grade_files({"a.py": 'odds_at_half = r"""\n1\n\nodds_of_six = r"""\n1/5\n"""\n'})
    assert statuses(result) == {"odds_at_half": "error", "odds_of_six": "passed"}
    assert "never closed" in exercise(result, "odds_at_half").feedback


def test_a_misspelt_name_is_pointed_out(grade_files):
    result = grade_files({"a.py": PROBABILITY.replace("probability", "Probabilty") + "odd = 1\n"})
    assert statuses(result) == {}
    assert "`Probabilty`" in exercise(result, "probability").feedback
    assert "`odd`" not in exercise(result, "odds").feedback


@pytest.mark.parametrize("package", [{}, {"hw/utils/__init__.py": ""}], ids=["folder", "package"])
def test_helpers_may_lie_in_a_folder(grade_files, package):
    files = {
        "hw/main.py": "from utils.maths import odds\n" + PROBABILITY,
        "hw/utils/maths.py": "from .more import one\n" + ODDS.replace("1", "one"),
        "hw/utils/more.py": "one = 1",
    }
    assert statuses(grade_files(files | package)) == BOTH
