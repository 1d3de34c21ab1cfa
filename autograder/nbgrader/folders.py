"""nbgrader's folders, as its config lays them out."""

import glob
import os
import re
from contextlib import chdir
from pathlib import Path

from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange.default import Exchange
from traitlets.config import Config

from autograder.errors import UsageError
from autograder.nbgrader.origin import Origin, origins_in


def find_nbgrader_course(folder: Path) -> CourseDirectory:
    """As nbgrader would see it if started in this folder. That runs its config files."""
    from nbgrader.apps.baseapp import NbGrader

    with chdir(folder):
        app = NbGrader(log_level="ERROR")
        app.load_config_file()
        coursedir = CourseDirectory(config=app.config)
        root = coursedir.root = str(Path(coursedir.root).resolve())
    if not any(Path(root, name).exists() for name in ("nbgrader_config.py", coursedir.source_directory)):
        raise UsageError(
            f"{root} is not an nbgrader course: it has neither nbgrader_config.py nor "
            f"{coursedir.source_directory}/. Name the course's folder, or make one with: nbgrader quickstart DIR"
        )
    return coursedir


def source_folder(coursedir: CourseDirectory, assignment: str) -> Path:
    return Path(coursedir.format_path(coursedir.source_directory, ".", assignment))


def origins_of(coursedir: CourseDirectory, assignment: str) -> dict[str, Origin]:
    return origins_in(source_folder(coursedir, assignment))


def student_folders(coursedir: CourseDirectory, step: str) -> dict[str, tuple[str, str]]:
    """The assignment and student of each folder that a command is to work on.

    A name may be a pattern, as in nbgrader, but also stands for itself: `[x]` can be a student.
    """
    named = (coursedir.student_id, coursedir.assignment_id)
    literal = coursedir.format_path(step, *named)
    relative = coursedir.directory_structure.format(
        nbgrader_step=step, student_id=named[0], assignment_id=named[1]
    )
    pattern = str(Path(glob.escape(coursedir.root), relative))
    layout = re.compile(coursedir.format_path(step, "(?P<student>.*)", "(?P<assignment>.*)", escape=True))
    paths = [literal] if Path(literal).is_dir() else sorted(glob.glob(pattern))  # noqa: PTH207
    return {
        path: (match["assignment"], match["student"])
        for path in paths
        if Path(path).is_dir() and (match := layout.match(path))
    }


def private_paths(coursedir: CourseDirectory, config: Config) -> list[Path]:
    """nbgrader's root, its gradebook, the exchange and each step's folder, which may all lie apart."""
    steps = ("source", "solution", "submitted", "autograded", "feedback")
    paths = [".", *(getattr(coursedir, f"{step}_directory") for step in steps)]
    paths.append(coursedir.db_url.removeprefix("sqlite:///"))
    paths.append(Exchange.root.default_value)
    paths += [own["root"] for name, own in config.items() if name.startswith("Exchange") and "root" in own]
    return [path for name in paths if os.path.exists(path := Path(coursedir.root, name))]  # noqa: PTH110 (never raises)
