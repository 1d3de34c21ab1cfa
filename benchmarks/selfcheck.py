"""Measures the self-check: its agreement with grading, and its time beside `nbgrader validate`.

Run it from the repository's root: python -m benchmarks.selfcheck --help
"""

import compileall
import json
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

import autograder
from autograder.course import Course, release
from autograder.engine import grade
from autograder.sandbox import open_launcher
from autograder.selfcheck.files import check_file
from autograder.selfcheck.launching import HeadStart, warm_launcher
from autograder.selfcheck.release import open_release
from autograder.submissions.model import Submission
from autograder.submissions.reading import answer_cell_id

_ASSIGNMENT = "logistic_regression"
_CHECK = [shutil.which("autograder", path=Path(sys.executable).parent), "check", "--json"]
_TARGETS = {
    "whole check": 0.6,
    "whole check, one wrong loop": 0.6,
    "whole check, a futile search": 0.6,
    "without torch": 0.15,
    "re-check": 0.1,
}


@click.group(help=__doc__)
def main() -> None:
    pass


def _hand_out(course: Course, folder: Path) -> Path:
    folder.mkdir(exist_ok=True)
    for name, content in release.release_files(course, _ASSIGNMENT).items():
        (folder / name).write_bytes(content)
    return folder


@main.command()
@click.argument("data", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--warm", is_flag=True, help="Check as --watch does, not in a fresh Python for each answer.")
def agreement(data: Path, warm: bool) -> None:
    """Each line of DATA is a JSON object with `exercise`, `why` and `code`, a whole submission."""
    course = Course.find()
    rows = [json.loads(line) for line in data.read_text(encoding="utf-8").splitlines() if line.strip()]
    checks, same = course.checks(_ASSIGNMENT), Counter[str]()
    with (
        tempfile.TemporaryDirectory() as scratch,
        open_launcher(checks.libraries, checks.limits, protect=[course.root]) as sandbox,
        warm_launcher(checks) if warm else HeadStart(checks) as own,
    ):
        released = open_release(_hand_out(course, Path(scratch)))
        file = released.folder / "answer.py"
        for row in rows:
            file.write_text(row["code"], encoding="utf-8")
            only, submission = [row["exercise"]], Submission("student", {file.name: file.read_bytes()})
            (graded,) = grade(checks, submission, sandbox, only).exercises
            (checked,) = check_file(released, file, own, only).exercises
            agrees = {
                "pass or fail": (graded.status == "passed") == (checked.status == "passed"),
                "named mistake": graded.mistake == checked.mistake,
                "status and score": (graded.status, graded.score) == (checked.status, checked.score),
            }
            same.update(agrees)
            if not all(agrees.values()):
                click.echo(f"{row['exercise']}: {row['why']}")
                for side, found in (("grading", graded), ("self-check", checked)):
                    click.echo(f"    {side}: {found.status}, {found.score:g}, {found.mistake}")
    for aspect, count in same.items():
        click.echo(f"agree on {aspect}: {count} of {len(rows)}")


@main.command()
@click.option("--rounds", default=5, show_default=True, help="Each figure is the median of this many.")
def speed(rounds: int) -> None:
    """On the solved notebook. For nbgrader, asserts stand where the notebook has a self-check."""
    from benchmarks import class_cases, class_peers

    # As pip does on installing a wheel, and has done for nbgrader.
    compileall.compile_dir(Path(autograder.__file__).parent, quiet=2)
    course = Course.find()
    assignment = course.assignment(_ASSIGNMENT)
    solved = {exercise.id: exercise.samples()[0].source for exercise in assignment.exercises}
    without_torch = {name: source for name, source in solved.items() if "torch" not in source}
    wrong_loop = solved | {"train_linear": solved["train_linear"].replace(".zero_grad()", "")}
    beyond_repair = solved | {
        "softmax": "import numpy as np\ndef softmax(v):\n    return np.sin(v) ** 3 + np.cos(7 * v)"
    }
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        whole, plain, wrong, futile = (
            _notebook(course, root / str(number), answers)
            for number, answers in enumerate([solved, without_torch, wrong_loop, beyond_repair])
        )
        class_cases.export(_public_cases(course), root / class_peers.CASES)
        peer = class_peers.NbgraderCourse(
            root / "peer",
            whole,
            assignment.points(course.config),
            root / class_peers.CASES,
        )
        seconds: dict[str, list[float]] = {name: [] for name in ("nbgrader validate", *_TARGETS)}
        for _ in range(rounds):
            seconds["nbgrader validate"].append(_validate(peer.root / "source" / _ASSIGNMENT, peer))
            seconds["whole check"].append(_check(whole, len(solved)))
            seconds["whole check, one wrong loop"].append(_check(wrong, len(solved) - 1))
            seconds["whole check, a futile search"].append(_check(futile, len(solved) - 1))
            seconds["without torch"].append(_check(plain, len(without_torch)))
        with _watching(whole) as results:
            next(results)
            for _ in range(rounds):
                started = time.perf_counter()
                _edit(whole)
                _require(next(results), len(solved))
                seconds["re-check"].append(time.perf_counter() - started)
    medians = {name: statistics.median(times) for name, times in seconds.items()}
    for name, median in medians.items():
        ratio = median / medians["nbgrader validate"]
        click.echo(
            f"{name:30} {median:6.2f} s"
            + (f"  {ratio:.3f} (target {_TARGETS[name]})" if name in _TARGETS else "")
        )


def _public_cases(course: Course):
    """nbgrader's students would not have the hidden cases either. Its asserts need the formulas' answers."""
    public = course.assignment(_ASSIGNMENT).freeze(course.config, secret=None)
    pairs = zip(public.exercises, course.checks(_ASSIGNMENT).exercises, strict=True)
    exercises = [full if full.spec.kind == "formula" else own for own, full in pairs]
    return public.model_copy(update={"exercises": exercises})


def _notebook(course: Course, folder: Path, answers: dict[str, str]) -> Path:
    path = _hand_out(course, folder) / f"{_ASSIGNMENT}.ipynb"
    notebook = json.loads(path.read_bytes())
    sources = {answer_cell_id(name): source for name, source in answers.items()}
    for cell in notebook["cells"]:
        cell["source"] = sources.get(cell["id"], cell["source"])
    path.write_text(json.dumps(notebook), encoding="utf-8")
    return path


def _edit(path: Path) -> None:
    notebook = json.loads(path.read_bytes())
    cell = next(cell for cell in notebook["cells"] if cell["id"] == answer_cell_id("sigmoid"))
    cell["source"] += "\nedited = True"
    path.write_text(json.dumps(notebook), encoding="utf-8")


def _validate(folder: Path, peer) -> float:
    command = [sys.executable, "-m", "nbgrader", "validate", f"{_ASSIGNMENT}.ipynb"]
    started = time.perf_counter()
    output = subprocess.check_output(command, **peer.process_options | {"cwd": folder}, text=True)
    if "Success!" not in output:
        raise click.ClickException(f"nbgrader does not accept the solved notebook:\n{output[:2000]}")
    return time.perf_counter() - started


def _check(notebook: Path, expected: int) -> float:
    started = time.perf_counter()
    _require(subprocess.run(_CHECK, cwd=notebook.parent, stdout=subprocess.PIPE).stdout, expected)
    return time.perf_counter() - started


@contextmanager
def _watching(notebook: Path) -> Iterator[Iterator[bytes]]:
    with subprocess.Popen([*_CHECK, "--watch"], cwd=notebook.parent, stdout=subprocess.PIPE) as process:
        try:
            yield iter(process.stdout)
        finally:
            process.send_signal(signal.SIGINT)


def _require(result: bytes, expected: int) -> None:
    passed = sum(exercise["status"] == "passed" for exercise in json.loads(result)["exercises"])
    if passed != expected:
        raise click.ClickException(f"{passed} exercises passed, not {expected}.")


if __name__ == "__main__":
    main()
