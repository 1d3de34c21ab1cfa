"""Packs one assignment as a Gradescope autograder."""

import io
import re
import sys
import tempfile
import zipfile
from contextlib import suppress
from importlib import metadata
from importlib.resources import files
from pathlib import Path

from autograder.course import Course
from autograder.course.libraries import optional_libraries
from autograder.course.wheel import build_wheel
from autograder.engine import unjudged
from autograder.engine.released import CHECKS_NAME, dump_checks
from autograder.errors import UsageError
from autograder.files import write_atomically
from autograder.lms.gradescope.model import DATA, SETTINGS, UNFINISHED, Settings, Visibility, results_json
from autograder.results import Language, say
from autograder.submissions.model import Submission

_SCRIPTS = ("setup.sh", "run_autograder")


def build_autograder(
    course: Course, assignment: str, out: Path, language: Language | None, visibility: Visibility
) -> float:
    """Writes the zip and returns the assignment's points. The zip holds the frozen checks, not the seed."""
    config = course.config.model_copy(
        update={
            "secret_seed": "not needed here",
            "language": language or course.config.language,
            "assignments": {assignment: course.config.settings_for(assignment)},
        }
    )
    settings = Settings(config=config, visibility=visibility)
    used = optional_libraries((course.root / "reference" / assignment).glob("*.py"))
    requirements = _requirements([*config.libraries_for(assignment), *used])
    checks = course.checks(assignment)
    unfinished = unjudged(checks, Submission("student"), "grader_error", say("lms-unfinished"))
    with tempfile.TemporaryDirectory() as folder:
        wheel = build_wheel(Path(folder))
        content = {
            # A checkout on Windows may have turned the scripts' line ends into CRLF, which read_text undoes.
            **{
                name: files(__package__).joinpath(name).read_text(encoding="utf-8").encode()
                for name in _SCRIPTS
            },
            wheel.name: wheel.read_bytes(),
            "python-version": f"{sys.version_info.major}.{sys.version_info.minor}\n".encode(),
            "requirements.txt": "".join(f"{line}\n" for line in requirements).encode(),
            CHECKS_NAME: dump_checks(checks),
            **{f"{DATA}/{file.path}": Path(checks.folder, file.path).read_bytes() for file in checks.files},
            SETTINGS: settings.model_dump_json(indent=1).encode(),
            UNFINISHED: results_json(unfinished, settings),
        }
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in content.items():
            info = zipfile.ZipInfo(name)
            info.create_system = 3  # Unix, so that the modes count
            info.external_attr = (0o100755 if name in _SCRIPTS else 0o100644) << 16
            archive.writestr(info, data, zipfile.ZIP_DEFLATED)
    try:
        write_atomically(out, packed.getvalue())
    except OSError as error:
        raise UsageError(f"{out} cannot be written: {error.strerror}.") from None
    return unfinished.max_score


def _requirements(libraries: list[str]) -> list[str]:
    """Our dependencies and the course's libraries, in the versions that have just run the reference."""
    ours = (line for line in metadata.requires("sigmagrade") or () if "extra ==" not in line)
    names = {re.split(r"[^\w.-]", line)[0] for line in ours}
    providers = metadata.packages_distributions()
    for module in {library.partition(".")[0] for library in libraries} - sys.stdlib_module_names:
        found = providers.get(module, [])
        if not found or any(_is_from_a_folder(name) for name in found):
            raise UsageError(
                f"The library {module} is not installed from a package index, so Gradescope cannot install it."
            )
        names.update(found)
    pins = set()
    for name in names:
        with suppress(metadata.PackageNotFoundError):
            pins.add(f"{name.lower()}=={metadata.version(name).partition('+')[0]}")
    return sorted(pins)


def _is_from_a_folder(name: str) -> bool:
    return '"dir_info"' in (metadata.distribution(name).read_text("direct_url.json") or "")
