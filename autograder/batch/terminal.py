"""What `autograder grade` shows the instructor. Students' ids are printed as text, never as markup."""

import io
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import rich.progress
from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from autograder.batch.changes import Change
from autograder.batch.run import GradedClass, Progress
from autograder.batch.store import CHANGES, GRADES, PAGE, REPORT
from autograder.i18n import format_points
from autograder.results import NEEDS_A_PERSON, Result

ROWS_SHOWN = 40
"""Of a longer list, the terminal shows the start and says where the rest is."""
_BAR_WIDTH = 12


def _text(text: str, style: str = "") -> Text:
    """With control characters spelled out, so that a file's name cannot steer the terminal."""
    return Text("".join(c if c.isprintable() else ascii(c)[1:-1] for c in text), style)


def _print(line: str, style: str = "", *, stderr: bool = False) -> None:
    Console(stderr=stderr).print(_text(line, style), soft_wrap=True)


def _paragraph(line: str, style: str = "") -> None:
    _print("")
    _print(line, style)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        _print(f"Warning: {' '.join(warning.splitlines())}", "yellow", stderr=True)


class _Bar(Progress):
    def __init__(self, bar: rich.progress.Progress, total: int) -> None:
        self._bar = bar
        self._task = bar.add_task("Starting", total=total)

    def stage(self, text: str) -> None:
        self._bar.update(self._task, description=text)
        if text.startswith("Waiting") and not self._bar.console.is_terminal:
            _print(text, stderr=True)

    def advance(self) -> None:
        self._bar.advance(self._task)


@contextmanager
def progress_bar(total: int) -> Iterator[Progress]:
    columns = (
        rich.progress.TextColumn("{task.description}", markup=False),
        rich.progress.BarColumn(),
        rich.progress.MofNCompleteColumn(),
        rich.progress.TimeElapsedColumn(),
    )
    with rich.progress.Progress(*columns, console=Console(stderr=True), refresh_per_second=4) as bar:
        progress = _Bar(bar, total)
        try:
            yield progress
        except BaseException:
            bar.live.transient = True
            bar.update(progress._task, visible=False)
            raise
        progress.stage("Graded")


def print_preview(changes: list[Change]) -> None:
    _paragraph(
        f"Nothing was written. {'These scores' if changes else 'No score'} would move{':' if changes else '.'}"
    )
    for change in changes:
        _print(f"  {change}")


def _points(points: float | None) -> str:
    return "open" if points is None else format_points(points, "en")


def _few(names: list[str], most: int = 3) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def _remarks(result: Result) -> str:
    remarks = []
    for status in sorted(NEEDS_A_PERSON) if result.needs_a_person else ():
        if ids := [exercise.id for exercise in result.exercises if exercise.status == status]:
            remarks.append(f"{status}: {'all' if len(ids) == len(result.exercises) else _few(ids, 2)}")
    for status in ("missing", "error", "limit"):
        if count := sum(exercise.status == status for exercise in result.exercises):
            remarks.append(f"{count} {status}")
    if result.timing and result.timing.days_late:
        remarks.append(f"late (-{_points(result.timing.deduction)})" if result.timing.deduction else "late")
    if result.overridden or any(exercise.overridden for exercise in result.exercises):
        remarks.append("override")
    return ", ".join(remarks)


def _row(result: Result) -> list[Text]:
    filled = round(_BAR_WIDTH * result.score / result.max_score) if result.max_score else 0
    is_open = result.needs_a_person
    passed = sum(exercise.status == "passed" for exercise in result.exercises)
    return [
        _text(f"{result.name} ({result.student})" if result.name else result.student),
        Text(f"{_points(result.score)}{'+?' if is_open else ''} / {_points(result.max_score)}"),
        Text.assemble(("━" * filled, "yellow" if is_open else "green"), ("─" * (_BAR_WIDTH - filled), "dim")),
        Text(f"{passed}/{len(result.exercises)}"),
        _text(_remarks(result), "yellow" if is_open else "dim"),
    ]


def print_summary(graded: GradedClass) -> None:
    """The score table, what has moved, what needs a person, and where the files are."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # output that goes to a file need not be UTF-8
    table = Table(
        Column("Student", overflow="fold"),
        Column("Score", justify="right", no_wrap=True),
        Column("", no_wrap=True),
        Column("Passed", justify="right", no_wrap=True),
        Column("Remarks", overflow="fold"),
        box=box.SIMPLE_HEAD,
        pad_edge=False,
    )
    final, needing, untimed = [], [], []
    for result in graded.results():
        if table.row_count < ROWS_SHOWN:
            table.add_row(*_row(result))
        if result.needs_a_person:
            needing.append(result.student)
        else:
            final.append(result.score)
        if result.timing and not result.timing.submitted_at:
            untimed.append(result.student)
    Console().print(table)
    total, root = len(graded.students), graded.store.root
    if total > ROWS_SHOWN:
        _print(f"... and {total - ROWS_SHOWN} more in {root / GRADES}")
    line = f"{total} submission{'s' * (total != 1)}"
    if graded.reused:
        line += f" ({total - graded.reused} graded now, {graded.reused} unchanged)"
    _print(line + (f", mean score {_points(sum(final) / len(final))}." if final else "."))
    _print_changes(graded)
    if graded.kept:
        _paragraph(
            f"The regrade failed for {_few(sorted(graded.kept), 10)}. Their earlier results stand.", "red"
        )
    if needing:
        _paragraph(f"Needs a person, and has no score in {GRADES} yet: {_few(needing, 10)}.", "yellow")
        _print(f"Settle this with `{graded.desk_command}`, or in {graded.decisions}.")
    if untimed:
        _paragraph(f"Time of submission unknown, so nothing is deducted: {_few(untimed, 10)}.", "yellow")
    _paragraph(f"Feedback      {root / '<student>' / PAGE}")
    _print(f"Class report  {root / REPORT}")
    _print(f"Grades        {root / GRADES}")


def _print_changes(graded: GradedClass) -> None:
    if graded.changes:
        _paragraph(f"Changed since the last run: {len(graded.changes)}", "bold")
    for change in graded.changes[:ROWS_SHOWN]:
        _print(f"  {change}")
    if len(graded.changes) > ROWS_SHOWN:
        _print(f"  ... and {len(graded.changes) - ROWS_SHOWN} more in {graded.store.root / CHANGES}")
