"""Packs the installed package as a wheel, for students and for Gradescope. It needs no checkout or network."""

import base64
import hashlib
import io
import zipfile
from importlib import metadata
from pathlib import Path

import autograder
from autograder.files import write_atomically

_WHEEL = b"Wheel-Version: 1.0\nGenerator: sigmagrade\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def build_wheel(folder: Path) -> Path:
    distribution, package = metadata.distribution("sigmagrade"), Path(autograder.__file__).parent
    name = f"sigmagrade-{distribution.version}"
    files = {
        path.relative_to(package.parent).as_posix(): path.read_bytes()
        for path in sorted(package.rglob("*"))
        if path.is_file() and "__pycache__" not in path.parts
    }
    for part in ("METADATA", "entry_points.txt"):
        files[f"{name}.dist-info/{part}"] = (distribution.read_text(part) or "").encode()
    files[f"{name}.dist-info/WHEEL"] = _WHEEL
    record = [f"{path},sha256={_digest(content)},{len(content)}\n" for path, content in files.items()]
    files[f"{name}.dist-info/RECORD"] = "".join([*record, f"{name}.dist-info/RECORD,,\n"]).encode()

    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path, content in files.items():
            archive.writestr(zipfile.ZipInfo(path), content, zipfile.ZIP_DEFLATED)
    wheel = folder / f"{name}-py3-none-any.whl"
    write_atomically(wheel, packed.getvalue())
    return wheel


def _digest(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
