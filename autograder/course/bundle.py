"""The cell with which a notebook brings its own checks, data and self-check, for where only it travels."""

import base64
import io
import tempfile
import zipfile
from pathlib import Path

from autograder import __version__
from autograder.config import Config
from autograder.course.sheet import SheetCell
from autograder.course.wheel import build_wheel
from autograder.engine.released import CHECKS_NAME
from autograder.errors import AuthorError
from autograder.i18n import translate
from autograder.submissions.bundles import BUNDLE_NAME

# Colab folds a cell that begins like this. Indented under its `def`, it is one statement that grading leaves out.
_CELL = """# @title {title} {{ display-mode: "form" }}
def {name}():
    import base64, importlib, importlib.metadata, importlib.util, io, os, subprocess, sys, tempfile, zipfile
    files = zipfile.ZipFile(io.BytesIO(base64.b64decode("{content}")))
    for name in files.namelist():
        if name == {checks!r} or not (name == {wheel!r} or os.path.exists(name)):
            files.extract(name)
    if [own.version for own in importlib.metadata.distributions(name="sigmagrade")][:1] != [{version!r}]:
        extras = ",".join(name for name in {extras!r} if not importlib.util.find_spec(name))
        with tempfile.TemporaryDirectory() as folder:
            wheel = files.extract({wheel!r}, folder) + (f"[{{extras}}]" if extras else "")
            done = subprocess.run([sys.executable, "-m", "pip", "install", "-q", wheel], capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(done.stderr)
        importlib.invalidate_caches()
{name}()"""


def bundle_cell(files: dict[str, bytes], extras: list[str], config: Config) -> SheetCell:
    """`extras` are the optional libraries to install where they are missing."""
    with tempfile.TemporaryDirectory() as folder:
        wheel = build_wheel(Path(folder))
        files = files | {wheel.name: wheel.read_bytes()}
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    text = base64.b64encode(packed.getvalue()).decode()
    if len(text) > config.limits.submission_mb * 2**20 / 2:
        raise AuthorError(
            f"A self-contained notebook would take {len(text) / 2**20:.0f} MB, more than half of what students may "
            "hand in. Use smaller data, or raise limits.submission_mb."
        )
    title = translate("data-bundle", config.language)
    source = _CELL.format(
        title=title,
        name=BUNDLE_NAME,
        content=text,
        checks=CHECKS_NAME,
        wheel=wheel.name,
        version=__version__,
        extras=extras,
    )
    return SheetCell("bundle", "self_check", source)
