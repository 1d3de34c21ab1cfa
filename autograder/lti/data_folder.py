"""The service's private folder: its keys, its remembered options and, by default, its database."""

import fcntl
import os
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.types import PrivateKeyTypes
from filelock import FileLock
from pydantic import ValidationError
from pylti1p3.dynamic_registration import generate_key_pair

from autograder.config import Settings
from autograder.errors import UsageError
from autograder.files import write_atomically
from autograder.lti.addresses import host_and_port

DEFAULT_NAME = "lti-data"
SQLITE = "sqlite"
_HANDOVER_SECONDS = 60
"""How long the web server of a killed service may take to end, on a busy machine too."""


class Options(Settings):
    """What every `serve` command must agree on, so it is given once and remembered."""

    version: Literal[1] = 1
    url: str | None = None
    bind: str = "127.0.0.1:8000"
    database: str = SQLITE

    @property
    def public_url(self) -> str:
        return self.url or f"http://localhost:{host_and_port(self.bind)[1]}"


@dataclass(frozen=True, repr=False)
class Keys:
    private: PrivateKeyTypes
    public: str
    secret: str
    """Signs cookies and forms."""


@dataclass(frozen=True)
class DataFolder:
    path: Path

    @classmethod
    def open(cls, path: Path) -> Self:
        """Makes the folder if need be, and closes it to other users and to git."""
        folder = cls(path.resolve())
        try:
            folder.path.mkdir(parents=True, exist_ok=True)
            others = [e for e in folder.path.iterdir() if e.name[0] != "." and e.name != "lost+found"]
            if others and not folder._options_file.exists():
                raise UsageError(f"{folder.path} holds other files. Give --data a folder of its own.")
            folder.path.chmod(0o700)
            os.umask(0o077)
            with folder.setting_up():
                if not folder._options_file.exists():
                    write_atomically(folder.path / ".gitignore", "*\n")
                    folder.remember(Options())
        except OSError as error:
            raise UsageError(f"The data folder {folder.path} cannot be used: {error}") from None
        return folder

    @property
    def _options_file(self) -> Path:
        return self.path / "options.json"

    @property
    def sqlite_file(self) -> Path:
        return self.path / "database.sqlite3"

    def options(self) -> Options:
        try:
            return Options.model_validate_json(self._options_file.read_text(encoding="utf-8-sig"))
        except (ValidationError, UnicodeError):
            raise UsageError(f"{self._options_file} is damaged, or from a newer sigmagrade.") from None

    def remember(self, options: Options) -> None:
        write_atomically(self._options_file, options.model_dump_json(indent=1) + "\n")

    def keys(self) -> Keys:
        key_file, secret_file = self.path / "private-key.pem", self.path / "secret"
        with self.setting_up():
            if not key_file.exists():
                write_atomically(key_file, generate_key_pair(3072)[0])
            if not secret_file.exists():
                write_atomically(secret_file, secrets.token_urlsafe(48))
        try:
            # Testing its primes again would slow every command down, and we made the key ourselves.
            key = serialization.load_pem_private_key(
                key_file.read_bytes(), None, unsafe_skip_rsa_key_validation=True
            )
        except (ValueError, TypeError):
            raise UsageError(f"{key_file} is damaged. Restore it, or delete it to get a new key.") from None
        form = serialization.Encoding.PEM, serialization.PublicFormat.SubjectPublicKeyInfo
        public = key.public_key().public_bytes(*form).decode()
        return Keys(key, public, secret_file.read_text())

    def setting_up(self) -> FileLock:
        return FileLock(self.path / ".setup.lock", mode=0o600)

    @contextmanager
    def serving(self) -> Iterator[None]:
        """One service at a time, and the next only once the web server has gone too."""
        with (
            (self.path / ".service.lock").open("w") as own,
            (self.path / ".serve.lock").open("w") as file,
        ):
            # A fork inherits what `flock` has locked, but not what `lockf` has.
            try:
                fcntl.lockf(own, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except (BlockingIOError, PermissionError):
                raise UsageError(f"Another `autograder serve` is running on {self.path}.") from None
            give_up = time.monotonic() + _HANDOVER_SECONDS
            while True:
                try:
                    fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    break
                except BlockingIOError:
                    if time.monotonic() > give_up:
                        raise UsageError(
                            f"A process of an earlier `autograder serve` still runs on {self.path}."
                        ) from None
                    time.sleep(0.05)
            yield
