"""`autograder review`."""

import os
import signal
import sys
from contextlib import closing, suppress
from pathlib import Path
from typing import Literal

import click


@click.command()
@click.argument("out", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--port", type=click.IntRange(0, 65535), default=0, help="On 127.0.0.1. [default: any free one]"
)
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
@click.option(
    "--lang",
    "language",
    type=click.Choice(["de", "en"]),
    help="Language of the page. [default: that of the feedback]",
)
@click.option(
    "--course",
    "course_folder",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The course's folder. [default: the one that OUT was graded with]",
)
def review(
    out: Path, port: int, no_browser: bool, language: Literal["de", "en"] | None, course_folder: Path | None
) -> None:
    """Score what needs a person, in a browser.

    OUT is the --out of `autograder grade`. Each save goes into the decisions file, and brings the feedback,
    grades.csv and the files for the LMS up to date.
    """
    from autograder.workers.executor import ONE_THREAD

    os.environ.update(ONE_THREAD)  # before NumPy is imported
    import threading
    import webbrowser

    from autograder.review.folder import FolderBooks
    from autograder.review.server import DeskServer
    from autograder.review.web import Desk

    sys.setswitchinterval(0.0005)  # so that a key is answered at once while the files are being written
    with (
        closing(FolderBooks(out, course_folder)) as books,
        DeskServer(Desk(books, language or books.manifest.language), port) as server,
    ):
        for stop in (signal.SIGINT, signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
            signal.signal(stop, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            click.echo(f"The desk is at {server.url}")
            click.echo(f"Decisions go into {books.decisions_path}. Stop with Ctrl-C.")
            has_screen = sys.platform != "linux" or os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY"}
            if has_screen and not no_browser:
                threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
            server.serve_forever()
        click.echo(f"\nBringing {out} up to date.")
