"""The file of public checks in a released folder."""

from pathlib import Path

from pydantic import ValidationError

from autograder import __version__, wire
from autograder.engine.checks import Checks
from autograder.errors import UsageError

CHECKS_NAME = "checks.json"
FORMAT = 1


def dump_checks(checks: Checks) -> bytes:
    return wire.dumps({"made_with": __version__, **checks.model_dump()}) + b"\n"


def read_checks(path: Path) -> Checks:
    """The checks hold the author's probes as source, so never read them from a submission."""
    try:
        content = wire.loads(path.read_bytes())
        if isinstance(content, dict) and content.get("format", FORMAT) != FORMAT:
            raise UsageError(
                f"{path} was made with sigmagrade {content.get('made_with')}, and version {__version__} cannot "
                "read it. Install the wheel that came with the assignment: pip install --upgrade sigmagrade-*.whl"
            )
        return Checks.model_validate(content)
    except (wire.WireError, ValidationError):
        raise UsageError(f"{path} is damaged. Download the assignment's files again.") from None
