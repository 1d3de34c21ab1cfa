"""`autograder check`."""

import gc
import os
import sys

import click

from autograder.cli.options import language_option
from autograder.errors import UsageError


@click.command()
@click.argument("arguments", metavar="[FILE] [EXERCISE]...", nargs=-1)
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON, like result.json.")
@click.option("--watch", is_flag=True, help="Check again on each save, until Ctrl-C.")
@language_option
def check(arguments: tuple[str, ...], as_json: bool, watch: bool, language: str | None) -> None:
    """Check your own answers before you hand them in.

    Without FILE, it takes the notebook or script in this folder that you have worked on. Without EXERCISE,
    it checks all. The exit code is 0 only if all that were checked pass.
    """
    # Much of a check is imports. Those are slowed by collecting garbage, by NumPy's starting of threads
    # and by pydantic's search for plugins.
    gc.set_threshold(100_000)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    from autograder.selfcheck.command import check_on_each_save, check_once, read_arguments

    try:
        request = read_arguments(arguments, language, as_json)
        passed = check_on_each_save(request) if watch else check_once(request)
    except UsageError as error:
        sys.exit(str(error))  # in the student's language, without click's English prefix
    gc.freeze()  # or Python would look through every object once more as it ends
    sys.exit(0 if passed else 1)
