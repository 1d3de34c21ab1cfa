"""For contributors: `python -m autograder.lti.migrations` takes the arguments of Django's `makemigrations`."""

import sys

import django
from django.conf import settings
from django.core.management import call_command

if __name__ == "__main__":
    settings.configure(
        INSTALLED_APPS=["autograder.lti"],
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}},
    )
    django.setup()
    call_command("makemigrations", "lti", "--no-header", *sys.argv[1:])
