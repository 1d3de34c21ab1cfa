"""A new course, with a starter assignment and sample submissions."""

import secrets
import shutil
from pathlib import Path

from autograder.config import CONFIG_NAME, EXAMPLE_SEED
from autograder.errors import UsageError


def create_course(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(entry.name[0] != "." for entry in folder.iterdir())):
        raise UsageError(f"{folder} is not empty. Name a new or an empty folder.")
    starter = Path(__file__).with_name("starter")
    try:
        shutil.copytree(starter, folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("__pycache__"))
    except OSError as error:
        raise UsageError(f"{folder} cannot be written: {error}") from None
    config = folder / CONFIG_NAME
    template = config.read_text(encoding="utf-8")
    config.write_text(template.replace(EXAMPLE_SEED, secrets.token_hex(16)), encoding="utf-8")
