"""A tutor's item is a manually graded cell."""

from autograder.course.scaffold import create_course
from tests.nbgrader.school import School, cell

ITEMS = """
from autograder.authoring import choice, demo, manual

demo("print(2 + 2)")
best = choice(points=1, en="Best", options=["this", "that"], right="b")
why = manual(points=3, en="Why?", rubric={"names saturation": 3})
"""


def test_free_text_waits_for_a_tutor_and_a_choice_is_scored(tmp_path):
    school = School(tmp_path)
    create_course(school.home / "ml")
    (school.home / "ml/reference/starter/items.py").write_text(ITEMS)
    school.found()
    school.autograder("nbgrader", "starter", school.root)
    school.nbgrader("generate_assignment", "starter")
    untouched = school.released()
    assert "saturation" not in str(untouched) and cell(untouched, "answer-why").cell_type == "markdown"
    school.hand_in("ada", {"starter.ipynb": school.released(best="best = 'b'", why="It *stalls*.")})
    school.hand_in("bob", {"starter.ipynb": untouched})
    school.hand_in("eve", {"starter.py": "why = 'From a script.'"})
    school.nbgrader("autograde", "starter")

    with school.gradebook() as gradebook:
        found = [
            gradebook.find_grade("answer-why", "starter", "starter", own) for own in ("ada", "bob", "eve")
        ]
        assert [(own.auto_score, own.needs_manual_grade, own.max_score) for own in found] == [
            (None, True, 3),
            (0, False, 3),
            (None, True, 3),
        ]
        assert gradebook.find_grade("check-best", "starter", "starter", "ada").score == 1
    assert cell(school.autograded("eve"), "answer-why").source == "From a script."
