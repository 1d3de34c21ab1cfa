import shutil

import pytest

from tests.batch.classroom import REFERENCE, RIGHT, Classroom
from tests.review.tutor import Tutor

QUESTION = """
from autograder.authoring import manual

why = manual(points=3, en="Why?\\n\\nExplain $x^2$.", rubric={"names it": 2, "compares": 1}, answer="Because.")
"""
ANSWERS = {
    "ada": "It saturates.",
    "007": " It  saturates. ",
    "cy": r"As $\frac{1}{2}$ <b>is</b> $\text{<i>x</i>}$.",
}


@pytest.fixture(scope="package")
def graded(tmp_path_factory):
    room = Classroom(tmp_path_factory.mktemp("review"))
    room.reference.write_text(REFERENCE + QUESTION)
    for student, answer in ANSWERS.items():
        room.hand_in(student, f"{RIGHT}why = {answer!r}\n")
    room.hand_in("two", "from helper import twice\n" + RIGHT.replace("x + x", "twice(x)") + "why = 'Late.'\n")
    (room.submissions / "two/helper.py").write_text("def twice(x):\n    return 2 * x\n")
    (room.submissions / "two/old.py").write_text(RIGHT.replace("x + x", "x"))
    room.hand_in("silent", RIGHT)
    room.grade()
    return room


@pytest.fixture
def room(graded, tmp_path):
    """A copy of the graded class, which also shows that its folders can be moved together."""
    room = Classroom(tmp_path)
    shutil.copytree(graded.root.parent, tmp_path, dirs_exist_ok=True)
    room.decisions = room.root / "decisions/sheet.yml"
    return room


@pytest.fixture
def tutor(room):
    with Tutor(room.out) as opened:
        yield opened
