"""What an instructor has changed in a form.

Each form repeats what it showed. So only the fields that were edited are saved, and a page that was open for a while
undoes nothing that somebody else has saved since.
"""

import json
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from django.http import QueryDict

from autograder.lti.models import Student
from autograder.lti.refusals import Refusal
from autograder.lti.site import catalogue

Fields = list[str]
"""The texts of the fields that hold one decision."""


@dataclass(frozen=True)
class Edit:
    typed: Fields
    """Empty where the decision is taken back."""
    shown: Fields | None
    """None if the form did not say."""

    def check_against(self, stored: Fields) -> None:
        """Refuses if somebody else has changed the same decision in another way."""
        if self.shown is not None and stored not in (self.shown, self.typed):
            raise Refusal(409, "lti-changed-meanwhile", stored=" · ".join(filter(None, stored)) or "–")


def override_shown(override: dict[str, Any] | None) -> Fields:
    if not override:
        return ["", ""]
    return [f"{override['score']:.10g}", " ".join(override.get("comment", "").split())]


def terms_shown(student: Student) -> dict[str, Fields]:
    zone = catalogue().zone(student.activity.assignment)
    extension = f"{student.extension.astimezone(zone):%Y-%m-%dT%H:%M}" if student.extension else ""
    return {"extension": [extension], "extra_attempts": [str(student.extra_attempts)]}


def override_edits(form: QueryDict) -> dict[str, Edit]:
    """By exercise. A final score's name is empty."""
    edits = {}
    columns = map(form.getlist, ("exercise", "score", "comment", "shown"))
    for name, score, comment, shown in zip_longest(*columns, fillvalue=""):
        typed = [score.strip().replace(",", "."), " ".join(comment.split())]
        edits[name] = Edit(typed, _shown(shown))
    if (name := form.get("remove")) is not None:
        edits[name] = Edit([], edits[name].shown if name in edits else None)
    return {name: edit for name, edit in edits.items() if edit.typed != edit.shown}


def terms_edits(form: QueryDict) -> dict[str, Edit]:
    names = [name for name in ("extension", "extra_attempts") if name in form]
    edits = {name: Edit([form[name].strip()], _shown(form.get(f"shown_{name}", ""))) for name in names}
    return {name: edit for name, edit in edits.items() if edit.typed != edit.shown}


def _shown(field: str) -> Fields | None:
    try:
        return [str(text) for text in json.loads(field)] if field else None
    except (ValueError, TypeError, RecursionError):
        raise Refusal(400, "lti-bad-request") from None
