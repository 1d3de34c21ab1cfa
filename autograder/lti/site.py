"""Sets Django up for one data folder, and holds what all parts of the service need to know."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

import django
from django.conf import settings
from django.core.management import call_command
from django.db import Error, connection

from autograder.errors import UsageError
from autograder.lti.addresses import origin
from autograder.lti.data_folder import SQLITE, DataFolder, Keys, Options

if TYPE_CHECKING:
    from autograder.lti.catalogue import Catalogue


@dataclass(frozen=True)
class Site:
    url: str
    keys: Keys
    uploads_per_minute: int

    @property
    def path(self) -> str:
        """What every route begins with."""
        return urlsplit(self.url).path + "/"

    @property
    def login_url(self) -> str:
        return f"{self.url}/lti/login"

    @property
    def launch_url(self) -> str:
        return f"{self.url}/lti/launch"

    @property
    def jwks_url(self) -> str:
        return f"{self.url}/lti/jwks"


def site() -> Site:
    return settings.SITE


def catalogue() -> Catalogue:
    return settings.CATALOGUE


def set_catalogue(offered: Catalogue) -> None:
    settings.CATALOGUE = offered
    # With the form around it. Uploads stay in memory, so that none is left in a shared temporary folder.
    settings.FILE_UPLOAD_MAX_MEMORY_SIZE = offered.upload_bytes + 2**16


def open_site(folder: DataFolder, options: Options, uploads_per_minute: int = 0) -> Site:
    """Once in a process. Makes the keys if there are none, and brings the database up to date."""
    opened = Site(options.public_url, folder.keys(), uploads_per_minute)
    settings.configure(
        SITE=opened,
        SECRET_KEY=opened.keys.secret,
        INSTALLED_APPS=["autograder.lti"],
        DATABASES={"default": _database(folder, options.database)},
        ROOT_URLCONF="autograder.lti.web.urls",
        MIDDLEWARE=["autograder.lti.web.guard.SafetyMiddleware", "django.middleware.csrf.CsrfViewMiddleware"],
        # No address is ever built from the Host header, so a proxy may send any.
        ALLOWED_HOSTS=["*"],
        CSRF_TRUSTED_ORIGINS=[origin(opened.url)],
        CSRF_COOKIE_PATH=opened.path,
        CSRF_COOKIE_AGE=None,
        CSRF_FAILURE_VIEW="autograder.lti.web.guard.forged_form",
        FILE_UPLOAD_HANDLERS=["django.core.files.uploadhandler.MemoryFileUploadHandler"],
        TIME_ZONE="UTC",
        USE_I18N=False,
        LOGGING_CONFIG=None,
    )
    django.setup()
    try:
        with folder.setting_up():
            _migrate()
    except Error as error:
        raise UsageError(f"The database cannot be used: {str(error).strip()}") from None
    return opened


def _database(folder: DataFolder, url: str) -> dict[str, Any]:
    shared = {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
    if url == SQLITE:
        options = {
            # FULL, so that an acknowledged upload also outlives a power cut.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
        }
        return {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": folder.sqlite_file,
            "OPTIONS": options,
            **shared,
        }

    from psycopg import ProgrammingError
    from psycopg.conninfo import conninfo_to_dict

    try:
        parts = conninfo_to_dict(url) if url.startswith(("postgres://", "postgresql://")) else {}
    except ProgrammingError:
        parts = {}
    if "dbname" not in parts:
        # Without the URL itself, which may hold a password.
        raise UsageError(f"--database must be postgresql://USER:PASSWORD@HOST/NAME, or the word {SQLITE}.")
    name = parts.pop("dbname")
    options = {"connect_timeout": 10, **parts}
    return {"ENGINE": "django.db.backends.postgresql", "NAME": name, "OPTIONS": options, **shared}


def _migrate() -> None:
    from django.db.migrations.loader import MigrationLoader

    loader = MigrationLoader(connection)
    applied = {key for key in loader.applied_migrations if key[0] == "lti"}
    if applied - loader.disk_migrations.keys():
        raise UsageError("A newer sigmagrade has changed this database. Upgrade, or restore a backup.")
    if loader.disk_migrations.keys() - applied:
        call_command("migrate", verbosity=0)
