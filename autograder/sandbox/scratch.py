"""Scratch folders: naming them, and removing whatever was left in them."""

import os
import shutil
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

_SPARE_FILES = 1000


def new_path() -> Path:
    """A name that nobody can guess. The process that will remove the folder is the one to make it."""
    return Path(tempfile.gettempdir()).resolve() / f"sigmagrade-{os.urandom(8).hex()}"


def has_room(megabytes: int) -> bool:
    """Whether a child could write this much, as its limit promises."""
    folder = tempfile.gettempdir()
    if hasattr(os, "statvfs") and (status := os.statvfs(folder)).f_files and status.f_favail < _SPARE_FILES:
        return False
    return shutil.disk_usage(folder).free >= megabytes * 2**20


def remove(folder: Path) -> None:
    with suppress(RecursionError):
        shutil.rmtree(folder, ignore_errors=True)
    if os.name == "posix" and folder.exists():
        # Unlike rmtree, these cope with any depth and with folders that lack permissions.
        for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
            with suppress(OSError):
                subprocess.run([*command, folder], stderr=subprocess.DEVNULL, check=False)
