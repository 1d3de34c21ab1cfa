"""`nbgrader validate` and its button: the self-check, with no kernel."""

from pathlib import Path
from typing import Any

from nbconvert.filters import ansi2html
from nbformat import from_dict
from nbgrader import utils, validator

from autograder.errors import UsageError
from autograder.nbgrader.origin import cell_key, is_our_notebook
from autograder.submissions.notebooks import NotebookCell, read_cells


class Validator(validator.Validator):
    def validate(self, filename: str) -> dict[str, Any]:
        path = Path(filename).absolute()
        if not is_our_notebook(path):
            return super().validate(filename)
        self.log.info("Validating '%s' with sigmagrade", path)
        try:
            passed, failed = _check(path)
        except UsageError as error:
            return {"failed": [_failure(path.name, str(error))]}
        if self.invert:
            return {"passed": passed} if passed else {}
        failed += [_failure(text, "You did not provide a response.") for text in _unanswered(path)]
        return {"failed": failed} if failed else {}


def _check(path: Path) -> tuple[list[dict[str, str]], list[dict[str, str]]]:
    from autograder.selfcheck.files import check_file
    from autograder.selfcheck.launching import HeadStart
    from autograder.selfcheck.release import open_release
    from autograder.selfcheck.validating import failure_text

    release = open_release(path.parent)
    with HeadStart(release.checks) as launcher:
        result = check_file(release, path, launcher)
    passed, failed = [], []
    for exercise in result.exercises:
        source = f'autograder.check("{exercise.id}", globals())'
        if exercise.is_done:
            passed.append({"source": source})
        else:
            failed.append(_failure(source, failure_text(exercise, result)))
    return passed, failed


def _failure(source: str, text: str) -> dict[str, str]:
    """The button shows `error` as HTML."""
    return {"source": source, "error": ansi2html(text), "raw_error": text}


def _unanswered(path: Path) -> list[str]:
    """The manually graded cells of which every copy is still as it was released."""
    manual = [cell for cell in read_cells(path.read_bytes()) or () if _is_manual(cell)]
    answered = {cell_key(cell.metadata, cell.id) for cell in manual if not _is_untouched(cell)}
    return list(
        {
            cell_key(cell.metadata, cell.id): cell.text.strip()
            for cell in manual
            if cell_key(cell.metadata, cell.id) not in answered
        }.values()
    )


def _is_manual(cell: NotebookCell) -> bool:
    match cell.metadata:
        case {"nbgrader": {"grade": True, "solution": True, "grade_id": str(), "points": int() | float()}}:
            return True
    return False


def _is_untouched(cell: NotebookCell) -> bool:
    roles = cell.metadata["nbgrader"]
    node = from_dict(
        {"cell_type": str(roles.get("cell_type")), "source": cell.text, "metadata": cell.metadata}
    )
    return bool(utils.compute_checksum(node) == roles.get("checksum"))
