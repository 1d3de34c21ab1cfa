"""Which of the optional libraries an assignment uses, as far as its text shows. Nothing is run."""

import re
from collections.abc import Iterable
from pathlib import Path

from autograder.config import OPTIONAL_LIBRARIES

# Also in a string, such as a section's setup. A predictor with a target column is given DataFrames.
_USES = {name: re.compile(rf"\b(?:import|from) +{name}\b".encode()) for name in OPTIONAL_LIBRARIES}
_TABLES = re.compile(rb"@predictor\((?:(?!\ndef ).)*\btarget *=", re.DOTALL)


def optional_libraries(files: Iterable[Path]) -> list[str]:
    source = b"\n".join(file.read_bytes() for file in files if file.is_file())
    return [
        name
        for name, use in _USES.items()
        if use.search(source) or (name == "pandas" and _TABLES.search(source))
    ]
