"""`autograder serve` and the operator's commands that go with it."""

from __future__ import annotations

import logging
import sys
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from autograder.cli.options import course_option, sandbox_option
from autograder.errors import UsageError

if TYPE_CHECKING:
    from autograder.lti.data_folder import DataFolder
    from autograder.lti.site import Site


def _folder_options(command: Callable[..., None]) -> Callable[..., None]:
    data = click.option(
        "--data",
        type=click.Path(file_okay=False, path_type=Path),
        help="The private folder for keys and database. [default: lti-data/ in the course]",
    )
    return data(course_option(command))


def _open_folder(data: Path | None, course_folder: Path | None, *, create: bool) -> DataFolder:
    if sys.platform == "win32":
        raise UsageError("`autograder serve` does not run on Windows. Use Linux.")
    if not all(map(find_spec, ("django", "gunicorn", "psycopg", "pylti1p3"))):
        raise UsageError(
            "`autograder serve` needs the extra `lti`. In sigmagrade's source folder, run: pip install '.[lti]'"
        )
    from autograder.course import Course
    from autograder.lti.data_folder import DEFAULT_NAME, DataFolder

    path = data or Course.find(course_folder).root / DEFAULT_NAME
    if not create and not path.is_dir():
        raise UsageError(
            f"There is no data folder {path}. Start `autograder serve` first, or name it with --data."
        )
    return DataFolder.open(path)


def _open_site(data: Path | None, course_folder: Path | None) -> Site:
    """The folder may be named before the subcommand or after it."""
    before = click.get_current_context().parent.params  # type: ignore[union-attr]
    folder = _open_folder(data or before["data"], course_folder or before["course_folder"], create=False)
    from autograder.lti.site import open_site

    return open_site(folder, folder.options())


@click.group(invoke_without_command=True, subcommand_metavar="[COMMAND]")
@click.option("--url", help="The https:// address under which browsers and the LMS reach it. Remembered.")
@click.option("--bind", metavar="HOST:PORT", help="Where to listen. Remembered. [default: 127.0.0.1:8000]")
@click.option(
    "--database",
    metavar="URL",
    envvar="AUTOGRADER_DATABASE",
    show_envvar=True,
    help="postgresql://USER:PASSWORD@HOST/NAME. Remembered. [default: sqlite]",
)
@click.option(
    "--uploads-per-minute",
    type=click.IntRange(min=1),
    default=5,
    show_default=True,
    help="For one student in one activity.",
)
@click.option(
    "--jobs", "-j", type=click.IntRange(min=1), help="Submissions at a time. [default: one per core]"
)
@click.option("--cluster", metavar="ADDRESS", help="Grade on the workers of this Dask scheduler.")
@sandbox_option
@_folder_options
@click.pass_context
def serve(
    context: click.Context,
    url: str | None,
    bind: str | None,
    database: str | None,
    uploads_per_minute: int,
    data: Path | None,
    course_folder: Path | None,
    **grading: Any,
) -> None:
    """Take uploads inside an LMS and send the grades back (LTI 1.3).

    Without a command, this runs the service. The commands connect it to an LMS, also while it runs.
    """
    if context.invoked_subcommand:
        if url or bind or context.get_parameter_source("database") == click.core.ParameterSource.COMMANDLINE:
            raise UsageError(
                "Give --url, --bind and --database when you start the service. It remembers them."
            )
        return
    if grading["cluster"] and grading["jobs"]:
        raise UsageError("--jobs does not apply to --cluster: each Dask worker's --nthreads takes its place.")
    from autograder.course import Course

    course = Course.find(course_folder)
    folder = _open_folder(data, course.root, create=True)
    from autograder.lti.addresses import own_url
    from autograder.lti.site import open_site

    _start_logging()
    warnings = course.warnings
    if grading["trusted"]:
        warnings.append("With --no-sandbox, student code can read the keys and change the database.")
    with folder.serving():
        given = {"url": url and own_url(url), "bind": bind, "database": database}
        earlier = folder.options()
        options = earlier.model_copy(update={name: value for name, value in given.items() if value})
        if options.database != earlier.database == "sqlite" and folder.sqlite_file.exists():
            warnings.append(f"What is in {folder.sqlite_file} is not moved to the new database.")
        site = open_site(folder, options, uploads_per_minute)
        for warning in warnings:
            click.echo(f"Warning: {warning}", err=True)
        from autograder.lti import service

        listener = service.listen(options.bind)
        folder.remember(options)

        def announce() -> None:
            click.echo(f"Serving {', '.join(course.names())} at {site.url} (listening on {options.bind}).")
            click.echo(f"Keys and data are in {folder.path}. To connect an LMS: autograder serve invite")

        service.run(course, folder, listener, announce, **grading)


def _start_logging() -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("autograder.lti").setLevel(logging.INFO)
    # Django would log the path of each refused request, and an invitation is a path.
    logging.getLogger("django.request").setLevel(logging.ERROR)
    logging.getLogger("django.request").addFilter(lambda record: record.exc_info is not None)


@serve.command()
@_folder_options
def invite(data: Path | None, course_folder: Path | None) -> None:
    """Print a registration URL that one LMS can use, once."""
    _open_site(data, course_folder)
    from autograder.lti import registration

    click.echo(registration.invite())
    days = registration.INVITATION_DAYS
    click.echo(f"Give this to the LMS's administrator. It works once, within {days} days.", err=True)


@serve.command()
@click.option("--issuer", required=True, help="The LMS's platform ID.")
@click.option("--client-id", required=True)
@click.option("--deployment", "deployments", required=True, multiple=True, help="May be repeated.")
@click.option("--auth-url", required=True, help="The LMS's authentication request URL.")
@click.option("--token-url", required=True, help="The LMS's access token URL.")
@click.option("--jwks-url", required=True, help="The LMS's public keyset URL.")
@click.option("--audience", default="", help="Of token requests. [default: the token URL]")
@_folder_options
def register(
    data: Path | None, course_folder: Path | None, deployments: tuple[str, ...], **given: str
) -> None:
    """Register an LMS by hand, or correct its addresses."""
    _open_site(data, course_folder)
    from autograder.lti import registration

    fields = {name: value.strip() for name, value in given.items()}
    _show(registration.register(**fields, deployments=[deployment.strip() for deployment in deployments]))


@serve.command()
@click.argument("platform", type=int)
@click.argument("deployment")
@click.option("--revoke", is_flag=True, help="Shut it out instead. Its data stays.")
@_folder_options
def allow(
    platform: int, deployment: str, revoke: bool, data: Path | None, course_folder: Path | None
) -> None:
    """Let a deployment of a registered LMS in. PLATFORM is its number in `status`."""
    _open_site(data, course_folder)
    from autograder.lti import registration

    _show(registration.set_deployment(platform, deployment.strip(), allowed=not revoke))


@serve.command()
@_folder_options
def status(data: Path | None, course_folder: Path | None) -> None:
    """Show the addresses that an LMS needs, the registered ones, and what is waiting."""
    site = _open_site(data, course_folder)
    from autograder.lti.models import Attempt, Delivery, Platform

    click.echo(
        f"Login URL:   {site.login_url}\nLaunch URL:  {site.launch_url}\nKeyset URL:  {site.jwks_url}\n"
    )
    for platform in Platform.objects.order_by("pk"):
        _show(platform)
    if not Platform.objects.exists():
        click.echo("No LMS is registered.")
    click.echo(
        f"\nAttempts: {Attempt.objects.count()}, waiting: {Attempt.objects.filter(queued=True).count()}"
    )
    counts = (f"{Delivery.objects.filter(state=state).count()} {state}" for state in Delivery.State.values)
    click.echo(f"Scores: {', '.join(counts)}")


def _show(platform: Any) -> None:
    line = f"Platform {platform.pk}: {platform.issuer}, client id {platform.client_id}, deployments: "
    click.echo("".join(filter(str.isprintable, line + (", ".join(platform.deployments) or "none"))))
