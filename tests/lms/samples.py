"""Downloads and worksheets of invented people, in each system's form."""

import csv
import io
import json
import zipfile

from autograder.submissions.choosing import NothingToGradeError, choose_programs
from autograder.submissions.reading import Handout

RIGHT = (
    'import numpy as np\nerror_slope = "2w - 6"\n'
    "def mean_squared_error(prediction, target):\n    return np.mean((prediction - target) ** 2)\n"
)
ONE_THIRD = RIGHT.replace("np.mean", "np.sum")
TWO_THIRDS = RIGHT.replace("2w - 6", "2w")

ENGLISH = [
    *("Identifier", "Full name", "Email address", "Status", "Grade", "Maximum Grade", "Grade can be changed"),
    *("Last modified (submission)", "Online text", "Last modified (grade)", "Feedback comments"),
]
GERMAN = [
    *("ID", "Vollständiger Name", "E-Mail-Adresse", "Status", "Bewertung", "Bestwertung"),
    *("Bewertung kann geändert werden", "Zuletzt geändert (Abgabe)", "Texteingabe online"),
    *("Zuletzt geändert (Bewertung)", "Feedback als Kommentar"),
]
GRADE, MAXIMUM, COMMENT = 4, 5, 10


def notebook(source):
    return json.dumps({"cells": [{"cell_type": "code", "source": source}]})


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def unpack(files, folder):
    zipfile.ZipFile(io.BytesIO(zipped(files))).extractall(folder)
    return folder


def to_csv(rows, encoding="utf-8-sig", **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return text.getvalue().encode(encoding)


def from_csv(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def moodle(name, number, file="starter.py"):
    return f"{name}_{number}_assignsubmission_file/{file}"


def english_row(number, name, status="Submitted for grading -  - ", grade="", changeable="Yes", comment=""):
    date = "Friday, 15 January 2027, 10:37 AM"
    mail = f"p{number}@example.org"
    return [f"Participant {number}", name, mail, status, grade, "100.00", changeable, date, "", "-", comment]


def german_row(number, name, status="Zur Bewertung abgegeben -  - "):
    date = "Freitag, 15. Januar 2027, 10:37"
    return [
        f"Teilnehmer/in{number}",
        name,
        f"p{number}@example.org",
        status,
        "",
        "10,00",
        "Ja",
        date,
        "",
        "-",
        "",
    ]


def gradebook(*students, columns=("Quiz 1 (70)", "Starter (71)"), points=("5.00", "30.00")):
    """Each student is a name, an id and perhaps the cell in the last assignment's column."""
    blank = [""] * (len(columns) - 1)
    return [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", *columns, "Current Score (2027)"],
        ["", "", "", "", "", *blank, "Manual Posting", ""],
        ["    Points Possible", "", "", "", "", *points, "(read only)"],
        *(
            [name, str(id), f"00{id}", f"u{id}", "A", *blank, "".join(cell), "80.00"]
            for name, id, *cell in students
        ),
    ]


def refusal_of(submission):
    """Why the files, or an archive among them, could not be opened."""
    try:
        choose_programs(submission.files, Handout())
    except NothingToGradeError as nothing:
        if nothing.message.key == "folder-zip-unreadable":
            return nothing.message
    return submission.refusal
