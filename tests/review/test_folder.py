"""The desk over an output folder."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner

from autograder.cli import main
from autograder.errors import UsageError
from autograder.results import ExerciseResult, Quotation, Result
from autograder.review.cases import Case
from tests.batch.classroom import RIGHT
from tests.review.tutor import Tutor


def test_equal_answers_are_scored_once_and_a_changed_item_changes_everyone(room, tutor):
    view = tutor.view(exercise="why")
    assert sorted(view["answer"]["selected"]) == ["007", "ada"]
    assert "<msup>" in view["html"] and "Because." in view["html"] and "2 to go" in view["html"]
    tutor.mark("ada", rubric=["names it"], comment="See $x^2$.")
    tutor.mark("cy", rubric=["names it"], score=0.5)
    tutor.wait()
    assert room.scores() == {"007": "12", "ada": "12", "cy": "10.5", "silent": "10", "two": ""}
    assert "<strong>+2</strong> names it" in room.page("ada") and "<msup>" in room.page("ada")

    change = tutor.change_item(("names it", 2), ("names saturation", 1.5))
    tutor.wait()
    assert [room.scores()[own] for own in ("007", "ada", "cy")] == ["11.5", "11.5", "10.5"]
    assert "names saturation" in room.page("cy")
    assert "cannot be removed" in tutor.change_item(("names saturation", 1.5), None, status=400)
    tutor.undo(change)
    tutor.wait()
    assert room.scores()["007"] == "12"

    files = {path: path.read_bytes() for path in room.out.glob("[!.]*/*.*")}
    assert "Changed since" not in room.grade("--no-cache")
    assert files == {path: path.read_bytes() for path in files}

    room.decisions.write_text(room.decisions.read_text().replace("names it: 2", "names it: 2,5"))
    tutor.view()
    tutor.wait()
    assert room.scores()["ada"] == "12.5"


def test_a_rubric_can_count_down_and_never_leaves_the_range(room, tutor):
    tutor.change_item(None, ("too long", -1))
    tutor.mark("ada", rubric=["too long"])
    tutor.mark("cy", rubric=["compares"])
    tutor.wait()
    assert (room.scores()["ada"], room.scores()["cy"]) == ("10", "11")
    tutor.save({"kind": "start", "exercise": "why", "before": 0, "after": 3})
    tutor.wait()
    assert "Changed since" not in room.grade()
    assert (room.scores()["ada"], room.scores()["cy"]) == ("12", "13")


def test_the_chosen_version_is_graded_with_its_helper(room, tutor):
    html = tutor.view()["html"]
    assert "Which file counts?" in html and "return 2 * x" in html and "return x\n" in html
    tutor.choose("two", "helper.py", status=400)
    choice = tutor.choose("two", "sheet.py")
    assert "Late." in tutor.view(exercise="why", find="two")["html"]
    tutor.mark("two", score=3)
    tutor.undo(choice)
    assert tutor.view()["answer"]["isOpen"]
    tutor.choose("two", "old.py")
    assert "changed since it was scored" in tutor.view(exercise="why", find="two")["html"]
    tutor.mark("two")
    tutor.wait()
    assert room.scores()["two"] == "4" and "A tutor chose <code>old.py</code>" in room.page("two")
    assert "0 graded now" in room.grade()

    room.decide(two={"file": "sheet.py", "overrides": {"why": {"score": 1}}}, ada={"file": "gone.py"})
    assert "gone.py for ada, who has no such file" in room.grade()
    assert room.scores()["two"] == "11"


def test_a_total_settles_a_whole_submission(room, tutor):
    step = tutor.mark("two", "*", score=7, answer="")
    tutor.wait()
    assert room.scores()["two"] == "7" and "to be reviewed" not in room.page("two")
    tutor.undo(step)
    tutor.wait()
    assert room.scores()["two"] == "" and "two" not in room.decisions.read_text()


def test_two_tutors_lose_nothing(room, tutor):
    with Tutor(room.out) as other:
        late = other.marking("cy", score=1)
        tutor.mark("cy", score=2)
        assert "somebody else" in other.save(late, status=409)
        tutor.change_item(None, ("Nice.", 0))
        other.change_item(None, ("Too long.", 0))
        assert len(tutor.view(exercise="why")["answer"]["items"]) == 4

        def work(one, student):
            for score in (0, 0.5, 1, 1.5, 3):
                one.mark(student, score=score)

        with ThreadPoolExecutor() as pool:
            list(pool.map(work, (tutor, other), ("ada", "cy")))

        tutor.choose("two", "sheet.py")
        other.view()
        other.wait()
        assert "Late." in other.view(exercise="why", find="two")["html"]
    tutor.wait()
    assert [room.scores()[own] for own in ("ada", "cy")] == ["13", "13"]


def test_a_score_given_by_hand_is_left_alone_and_a_new_answer_comes_back(room, tutor):
    room.decide(ada={"overrides": {"why": {"score": 1}}})
    assert tutor.view(exercise="why")["answer"]["selected"] == ["007"]
    tutor.mark("007", score=2)
    room.hand_in("007", f"{RIGHT}why = 'Another thought.'\n")
    assert "files have changed" in tutor.view(exercise="why", find="007", code="true")["html"]
    room.grade()
    view = tutor.view(exercise="why", find="007", code="true")
    assert (
        view["answer"]["isOpen"]
        and "changed since it was scored" in view["html"]
        and "def double" in view["html"]
    )
    assert (room.scores()["ada"], room.scores()["007"]) == ("11", "12")


@pytest.mark.parametrize("mark", [{"score": 3.5}, {"score": -1}, {"score": "nan"}, {"comment": "only"}])
def test_a_bad_mark_is_refused(room, tutor, mark):
    tutor.save(tutor.marking("cy", **mark), status=400)
    assert not room.decisions.exists()


def test_what_a_killed_desk_had_saved_is_applied_by_the_next(room):
    room.decide(cy={"overrides": {"why": {"score": 1}}})
    with Tutor(room.out):
        pass
    assert room.scores()["cy"] == "11"


def test_files_that_cannot_be_written_are_reported_and_tried_again(room):
    (room.out / "report.html").unlink()
    (room.out / "report.html").mkdir()
    with pytest.raises(UsageError, match=r"saved, but .* not up to date"), Tutor(room.out) as tutor:
        tutor.mark("cy", score=1)
    assert "score: 1" in room.decisions.read_text()


def test_the_command_says_what_is_amiss(room):
    def output(folder):
        return CliRunner().invoke(main, ["review", str(folder)]).output

    assert "not the --out" in output(room.submissions)
    room.configure(assignments={"sheet": {"points": {"why": 5}}})
    assert "points have changed" in output(room.out)
    room.submissions.rename(room.submissions.with_name("elsewhere"))
    assert "no longer in" in output(room.out)


@pytest.mark.parametrize(
    ("fields", "are_equal"),
    [
        ({"answer": "a = '2x'"}, True),
        ({"answer": "a = helper()"}, False),
        ({"answer": "def a():\n    return helper()"}, False),
        ({"manual": True, "details": [Quotation(text="![](attachment:image.png)")]}, False),
    ],
)
def test_answers_that_rest_on_other_work_are_never_equal(fields, are_equal):
    exercise = ExerciseResult(id="a", status="review", score=0, max_score=1, **fields)
    result = Result(assignment="sheet", student="", score=0, max_score=1, exercises=[exercise])
    assert (Case.of("ada", "", result).answers == Case.of("bob", "", result).answers) == are_equal
