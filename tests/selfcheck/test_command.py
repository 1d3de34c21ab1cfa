"""`autograder check` as a student runs it."""

import json
import queue
import signal
import subprocess
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest

from autograder.errors import UsageError
from autograder.results import Result
from autograder.selfcheck.command import read_arguments
from tests.selfcheck.sheets import (
    MIRRORED,
    NAME,
    SIGMOID,
    append,
    command,
    environment,
    fill_in,
    like_windows,
    run,
)

HEAVY = "torch sympy scipy jinja2 nbformat"


def test_a_solved_notebook_passes_without_fork_or_linux(folder, solutions):
    compiler_is_not_loaded = (
        "\nimport sys\nsigma_neg = 'x' if 'torch._dynamo.utils' in sys.modules else sigma_neg"
    )
    optimiser = "\ntorch.optim.SGD([torch.ones(1)], lr=1).step()"
    fill_in(
        folder, solutions | {"fit_softmax": solutions["fit_softmax"] + optimiser + compiler_is_not_loaded}
    )
    before = sorted(folder.iterdir())
    done = run(folder, "autograder", "check", "--json", **like_windows())
    result = Result.model_validate_json(done.stdout)
    assert (done.returncode, done.stderr, result.score) == (0, "", result.max_score)
    assert len(result.exercises) == len(solutions) and all(e.feedback for e in result.exercises)
    assert json.loads(done.stdout) == json.loads(result.to_json()) and done.stdout.isascii()
    assert sorted(folder.iterdir()) == before


def test_a_wrong_loop_gets_its_named_mistake(folder, solutions):
    append(folder, solutions["train_linear"].replace(".zero_grad()", ""))
    done = run(folder, "autograder", "check", "train_linear", "--json")
    assert (done.returncode, json.loads(done.stdout)["exercises"][0]["mistake"]) == (1, "no_zero_grad")


def test_the_report_is_short_and_needs_no_heavy_library(folder):
    noisy = "def odds(p):\n    print('[bold]\\x1b[2J')\n    return q"
    append(folder, f"{SIGMOID}\n{noisy}\nsigma_neg = '1/(1+e^-x)'")
    done = run(folder, "autograder", "check", "--lang", "de", **like_windows(HEAVY))
    assert (done.returncode, done.stderr) == (1, "")
    for expected in (
        "✓ richtig (1): sigmoid",
        "✗ sigma_neg: falsch (0/1)",
        "Das ist σ(x) selbst",
        "1 von 28",
    ):
        assert expected in done.stdout
    assert "[bold]" in done.stdout and "\x1b" not in done.stdout
    assert len(done.stdout.split("\n")) < 30


def test_only_the_named_exercises_decide_the_exit_code(folder):
    append(folder, SIGMOID)
    done = run(folder.parent, "autograder", "check", "sigmoid", f"{folder.name}/{NAME}.py")
    assert done.returncode == 0
    assert "1 of 1 passed" in done.stdout and "further cases" in done.stdout


def test_an_old_encoding_gets_symbols_spelled_out(folder):
    append(folder, "sigma_neg = '1/(1+e^-x)'")
    done = run(folder, "autograder", "check", "sigma_neg", PYTHONIOENCODING="cp1252")
    assert "x sigma_neg: wrong" in done.stdout and "That is sigma(x) itself" in done.stdout


def test_an_endless_loop_and_a_crash_cost_only_their_exercises(folder):
    checks = folder / "checks.json"
    checks.write_bytes(checks.read_bytes().replace(b'"seconds":3.0', b'"seconds":0.3'))
    append(
        folder, f"{SIGMOID}\ndef odds(p):\n    while True: pass\ndef logit(p):\n    import os; os._exit(3)"
    )
    done = run(folder, "autograder", "check", "--json", "odds", "logit", "sigmoid", **like_windows())
    assert [e["status"] for e in json.loads(done.stdout)["exercises"]] == ["passed", "limit", "error"]


def test_a_library_that_is_not_installed_is_named(folder):
    checks = folder / "checks.json"
    checks.write_bytes(checks.read_bytes().replace(b'"libraries":[', b'"libraries":["not_here",'))
    append(folder, "import not_here\ndef odds(p):\n    return not_here.odds(p)")
    assert "`not_here` is not installed on this computer" in run(folder, "autograder", "check").stdout


def test_outside_a_release_it_says_where_to_run(tmp_path):
    done = run(tmp_path, "autograder", "check", "--json")
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("There is no `checks.json`") and "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["sigmod"], "Did you mean `sigmoid`"),
        (["sigma-neg"], "Did you mean `sigma_neg`"),
        (["7"], "These are: sigma_neg"),
        (["a.py", "b.py"], "Only one file"),
    ],
)
def test_wrong_arguments_are_explained(folder, arguments, complaint):
    with pytest.raises(UsageError, match=complaint):
        read_arguments(arguments, None, False).open()


def test_the_folder_may_stand_for_the_file(folder, monkeypatch):
    monkeypatch.chdir(folder.rename(folder.with_name("sheet")).parent)
    request = read_arguments(["sheet", "odds"], None, False)
    assert (request.folder, request.file, request.exercises) == (Path("sheet"), None, ["odds"])


@contextmanager
def watching(folder, *arguments, **variables):
    process = subprocess.Popen(
        [command("autograder"), "check", "--watch", *arguments],
        cwd=folder,
        env=environment(**variables),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        # A test run in the background would hand down that Ctrl-C is ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )
    lines = queue.Queue()
    threading.Thread(target=lambda: [lines.put(line) for line in process.stdout], daemon=True).start()

    def wait_for(text):
        while text not in (line := lines.get(timeout=60)):
            assert "Traceback" not in line

    try:
        yield process, wait_for
    finally:
        process.kill()
        process.wait()


@pytest.mark.parametrize("variables", [like_windows("torch"), {}], ids=["spare process", "forks"])
def test_watch_checks_on_each_save_until_ctrl_c(folder, variables):
    checks, file = folder / "checks.json", folder / "mine.py"
    checks.write_bytes(checks.read_bytes().replace(b',"scipy","sympy","torch"]', b"]"))
    file.write_text(MIRRORED)
    with watching(folder, "mine.py", "sigmoid", **variables) as (process, wait_for):
        wait_for("sigmoid: wrong")
        file.unlink()
        wait_for("There is no file")
        # As many editors save: to another name first.
        (folder / "mine.tmp").write_text(SIGMOID)
        (folder / "mine.tmp").replace(file)
        wait_for("sigmoid: passed")
        wait_for("Ctrl-C ends this")
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 0
