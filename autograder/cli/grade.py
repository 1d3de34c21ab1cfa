"""`autograder grade`."""

import atexit
import gc
import os
import sys
from pathlib import Path
from typing import Literal

import click

from autograder.cli.options import course_option, language_option, sandbox_option
from autograder.errors import UsageError


@click.command()
@click.argument("assignment")
@click.argument("submissions", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for grades.csv, report.html and each student's feedback.",
)
@click.option(
    "--worksheet",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Moodle's grading worksheet or Canvas's gradebook export, to be filled in for upload.",
)
@click.option("--column", help="The title or number of the assignment's column in Canvas's gradebook.")
@click.option(
    "--lms",
    type=click.Choice(["moodle", "canvas", "ilias", "none"]),
    help="Where SUBMISSIONS comes from. [default: told from the names in it]",
)
@language_option
@click.option(
    "--jobs", "-j", type=click.IntRange(min=1), help="Submissions at a time. [default: one per core]"
)
@click.option("--no-cache", is_flag=True, help="Grade again even what has not changed.")
@click.option(
    "--preview", "only_preview", is_flag=True, help="Say whose score would move, and write nothing."
)
@click.option(
    "--decisions",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Extensions and overrides. [default: decisions/ASSIGNMENT.yml in the course]",
)
@click.option("--cluster", metavar="ADDRESS", help="Grade on the workers of this Dask scheduler.")
@sandbox_option
@course_option
def grade(
    assignment: str,
    submissions: Path,
    out: Path,
    worksheet: Path | None,
    column: str | None,
    lms: str | None,
    language: Literal["de", "en"] | None,
    jobs: int | None,
    no_cache: bool,
    only_preview: bool,
    decisions: Path | None,
    cluster: str | None,
    trusted: bool,
    course_folder: Path | None,
) -> None:
    """Grade a class.

    SUBMISSIONS is a folder or zip: a download from Moodle, Canvas or ILIAS, nbgrader's submitted/, or one
    that holds <student>/<file>, <student>.py or <student>.ipynb. A second run into the same --out does only
    what has changed.
    """
    from autograder.workers.executor import ONE_THREAD, YOUNG_OBJECTS

    os.environ.update(ONE_THREAD)  # before NumPy is imported
    gc.set_threshold(YOUNG_OBJECTS)
    atexit.register(gc.freeze)  # spares the last collection its walk through the libraries
    from autograder.batch.manifest import Origin
    from autograder.batch.preview import preview
    from autograder.batch.run import Options, grade_class
    from autograder.batch.terminal import print_preview, print_summary, progress_bar, warn
    from autograder.course import Course, release
    from autograder.lms.source import open_source
    from autograder.lms.upload import write_upload

    if cluster and jobs:
        raise UsageError("--jobs does not apply to --cluster: each Dask worker's --nthreads takes its place.")
    if out.resolve() == submissions.resolve():
        raise UsageError("--out must be another folder than SUBMISSIONS.")
    if worksheet and _is_written_by_grading(worksheet, out):
        raise UsageError(
            f"Grading into {out} would overwrite {worksheet}. Keep the worksheet in another folder."
        )
    course = Course.find(course_folder)
    warn(course.warnings)
    assignment = course.resolve(assignment)
    source = click.get_current_context().with_resource(
        open_source(submissions, assignment, course.config, worksheet, column, lms, ignore=out)
    )
    listing = source.listing
    for line in source.lines():
        click.echo(line)
    options = Options(
        language=language,
        jobs=jobs,
        cluster=cluster,
        trusted=trusted,
        use_cache=not no_cache,
        decisions=decisions,
        people=source.download.people() if source.download else None,
        protect=[submissions, *filter(None, [worksheet])],
        origin=Origin(
            submissions=submissions,
            worksheet=worksheet,
            column=column,
            lms=lms,
            is_download=bool(source.download),
        ),
    )
    if only_preview:
        with progress_bar(len(listing.submissions)) as progress:
            changes, warnings = preview(course, assignment, listing.submissions, out, options, progress)
        print_preview(changes)
        warn([*listing.warnings, *warnings, *release.warnings(course, assignment)])
        return
    try:
        with progress_bar(len(listing.submissions)) as progress:
            graded = grade_class(course, assignment, listing.submissions, out, options, progress)
    except KeyboardInterrupt:
        click.echo("\nStopped. Finished results are kept, and the same command goes on from there.", err=True)
        sys.exit(130)
    print_summary(graded)
    warn([*listing.warnings, *graded.warnings])
    warn(release.warnings(course, assignment) if graded.has_new_checks else [])
    if source.download:
        click.echo("\n" + write_upload(source.download, graded.results, graded.page, out).text())


def _is_written_by_grading(file: Path, out: Path) -> bool:
    from autograder.batch.store import CHANGES, GRADES, REPORT
    from autograder.lms.upload import FOLDER

    written = [out / GRADES, out / REPORT, out / CHANGES, *(out / FOLDER).glob("*")]
    return any(path.exists() and path.samefile(file) for path in written)
