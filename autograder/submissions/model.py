"""One student's hand-in, held in memory so that it can be sent to another machine."""

import hashlib
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from autograder.results import Message

SUFFIXES = (".py", ".ipynb")
DATA_SUFFIXES = (
    *(".json", ".whl", ".yml", ".yaml", ".toml", ".lock", ".pyc", "requirements.txt"),
    *(".csv", ".tsv", ".parquet", ".npy", ".npz", ".mat", ".h5", ".pkl", ".pt", ".pth"),
)
"""Of files that hold no answers. Any other may, such as a PDF or a photo."""
_ARCHIVE = re.compile(r"(?i)\.(?:zip|7z|rar|tar|tgz|(?:tar|py|ipynb)\.(?:gz|bz2|xz|zst))$")


def is_archive(name: str) -> bool:
    """Whether a file of this name may have scripts or notebooks packed in it."""
    return bool(_ARCHIVE.search(name))


@dataclass(frozen=True)
class Submission:
    student: str
    files: Mapping[str, bytes] = field(default_factory=dict)
    """Content by relative POSIX path. A document, or a data file that is too large to read, is empty."""
    name: str = ""
    """For people to read, where `student` is an id."""
    submitted_at: datetime | None = None
    refusal: Message | None = None
    """Why the files were not read, such as their size. The result then asks for a person."""

    @cached_property
    def digest(self) -> str:
        """Equal for hand-ins with the same files, whoever sent them and when."""
        return self._digest(self.files)

    @property
    def code_digest(self) -> str:
        """As `digest`, but of the other files than code only the names count."""
        files = self.files.items()
        return self._digest({path: data if path.lower().endswith(SUFFIXES) else b"" for path, data in files})

    def _digest(self, files: Mapping[str, bytes]) -> str:
        parts = [(path, hashlib.sha256(data).hexdigest()) for path, data in sorted(files.items())]
        return hashlib.sha256(ascii((parts, self.refusal)).encode()).hexdigest()


@dataclass(frozen=True)
class LazySubmission:
    """A hand-in that is read only when its turn comes, so that a class need not fit in memory."""

    student: str
    load: Callable[[], Submission]
