"""Makes `pytest` in a released folder run the public checks.

pytest loads this module in every project on the computer, so it imports and adds nothing until it is needed.
"""

from pathlib import Path

import pytest

_CHECKS_NAME = "checks.json"
_SIGNATURE = b'"made_with"'


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    """Only a folder or file that pytest was pointed at counts, not a release deep inside some project."""
    is_named = parent.session.isinitpath
    if file_path.name == _CHECKS_NAME:
        wanted = is_named(file_path) or is_named(file_path.parent)
    else:
        wanted = file_path.suffix == ".ipynb" and is_named(file_path)
    return _collector(file_path, parent) if wanted else None


def pytest_pycollect_makemodule(module_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    """For `pytest answers.py`. A student's own tests stay tests."""
    is_test = any(module_path.match(pattern) for pattern in parent.config.getini("python_files"))
    return _collector(module_path, parent) if parent.session.isinitpath(module_path) and not is_test else None


def _collector(path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    try:
        with path.with_name(_CHECKS_NAME).open("rb") as file:
            head = file.read(80)
    except OSError:
        return None
    if _SIGNATURE not in head or b'"dict"' not in head:
        return None
    from autograder.selfcheck.pytest_items import Sheet

    return Sheet.from_parent(parent, path=path)
