"""`autograder totals`."""

from pathlib import Path
from typing import Literal

import click

from autograder.cli.options import language_option
from autograder.errors import UsageError


@click.command()
@click.argument(
    "folders",
    metavar="OUT...",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
)
@click.option(
    "--out",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The CSV file to write. A page for staff goes beside it.",
)
@click.option("--admit", metavar="50%", help="The share or the points that a student needs.")
@click.option(
    "--roster",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A CSV file of all students, with their addresses, teams or ids.",
)
@language_option
def totals(
    folders: tuple[Path, ...],
    out: Path,
    admit: str | None,
    roster: Path | None,
    language: Literal["de", "en"] | None,
) -> None:
    """Add up the output folders of several assignments, by student."""
    from autograder.batch.store import GRADES, REPORT
    from autograder.batch.terminal import warn
    from autograder.files import write_atomically
    from autograder.totals.term import add_up
    from autograder.totals.writing import totals_csv, totals_page

    page = out.with_suffix(".html")
    inputs = [*filter(None, [roster]), *(folder / name for folder in folders for name in (GRADES, REPORT))]
    if out.suffix.lower() != ".csv" or {out.resolve(), page.resolve()} & {path.resolve() for path in inputs}:
        raise UsageError("--out must name a .csv file of its own, such as totals.csv.")
    term = add_up(folders, admit, roster)
    try:
        write_atomically(out, totals_csv(term))
        write_atomically(page, totals_page(term, out.parent, language or term.language))
    except OSError as error:
        raise UsageError(f"{out} cannot be written: {error.strerror}.") from None
    verdicts = [row.admitted for row in term.rows]
    counts = ", ".join(f"{verdicts.count(own)} {own}" for own in ("yes", "no", "open"))
    click.echo(
        f"{len(term.rows)} students in {', '.join(term.maxima)}." + (f" Admitted: {counts}." if admit else "")
    )
    click.echo(f"Totals  {out}\nPage    {page}")
    warn(term.warnings)
