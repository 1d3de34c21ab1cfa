"""After one check has changed, only what depends on it runs again, and the result is that of a full run."""

from autograder.batch.store import Renderer
from tests.batch.classroom import Classroom

REFERENCE = """
from autograder.authoring import exercise

@exercise(points=1)
def double(x):
    "Double\\n\\nDouble it."
    return {factor} * x

@exercise(points=1)
def quadruple(x):
    "Quadruple\\n\\nQuadruple it."
    return 4 * x

for each in (double, quadruple):
    each.cases(lambda rng: [rng.uniform(1, 2)])
"""
DOUBLE = "def double(x):\n    return 2 * x\n"


def test_only_the_changed_exercise_and_its_users_run_again(tmp_path, monkeypatch):
    room = Classroom(tmp_path)
    room.hand_in("apart", DOUBLE + "def quadruple(x):\n    return 5 * x\n")
    room.hand_in("builds_on_it", DOUBLE + "def quadruple(x):\n    return double(x)\n")
    room.reference.write_text(REFERENCE.format(factor=3))
    room.grade()

    kept, real = {}, Renderer.standing

    def noted(self, record):
        if standing := real(self, record):
            kept[standing.student] = [own.id for own in standing.exercises]
        return standing

    monkeypatch.setattr(Renderer, "standing", noted)
    room.reference.write_text(REFERENCE.format(factor=2))
    room.grade()
    assert kept == {"apart": ["quadruple"], "builds_on_it": []}
    assert room.scores() == {"apart": "1", "builds_on_it": "1"}

    partly = room.results(), room.page("apart")
    room.grade("--no-cache")
    assert (room.results(), room.page("apart")) == partly
