"""Who stands behind each submission of an output folder, so that assignments can be added up by person."""

import json
from collections.abc import Iterable, Sequence
from typing import Literal

from pydantic import ValidationError

from autograder.batch.store import Store
from autograder.errors import UsageError
from autograder.files import write_atomically
from autograder.results import Data

_FILE = "people.json"


class Person(Data):
    submission: str | None
    """The `student` of their result. None if they handed in nothing."""
    id: str
    name: str = ""
    email: str = ""


class People(Data):
    version: Literal[1] = 1
    people: list[Person]
    ids_last: bool = True
    """Whether an id means the same person in another assignment. Moodle's does not."""


def behind(submission: str, name: str = "") -> list[Person]:
    """One person, or each member of a team whose file or folder is named like `ada+bob`."""
    members = [member.strip() for member in submission.split("+")]
    if len(members) > 1 and all(members) and len({"@" in member for member in members}) == 1:
        return [Person(submission=submission, id=member) for member in members]
    return [Person(submission=submission, id=submission, name=name)]


def of_submissions(students: Iterable[str]) -> People:
    return People(people=[person for student in students for person in behind(student)])


def write_people(store: Store, people: People) -> None:
    write_atomically(store.state / _FILE, people.model_dump_json())


def read_people(store: Store) -> People:
    """A folder without that file gives the students of its last run."""
    try:
        if (store.state / _FILE).exists():
            return People.model_validate_json((store.state / _FILE).read_bytes())
        lines: Sequence[str] = (store.state / "standings.jsonl").read_text(encoding="utf-8").split("\n")[1:]
        results = [store.result(json.loads(line)["student"]) for line in lines]
    except (OSError, ValidationError, ValueError, KeyError):
        raise UsageError(f"{store.root} is not the --out of a finished `autograder grade`.") from None
    return People(people=[person for result in results for person in behind(result.student, result.name)])
