"""From the source to the exported grades, with nbgrader's own commands and the real assignment."""

import json
import shutil
from pathlib import Path

from autograder.sandbox import sandbox_problem
from tests.nbgrader.school import School, answered, editing

ROOT = Path(__file__).parents[2]
NAME = "logistic_regression"


def test_three_students_through_the_exchange(tmp_path, assignment, solutions):
    school = School(tmp_path, NAME)
    shutil.copytree(ROOT / "reference" / NAME, tmp_path / "ml/reference" / NAME)
    (tmp_path / "ml/grading_config.yml").write_text("secret_seed: only for this test\nlanguage: de\n")
    school.found()
    school.autograder("nbgrader", NAME, school.root)
    school.nbgrader("generate_assignment", NAME)
    school.nbgrader("release_assignment", NAME)

    mistakes = {
        exercise.id: sample.source
        for exercise in assignment.exercises[::2]
        for sample in exercise.samples()
        if sample.role == "mistake"
    }
    work = {"ada": solutions, "ben": solutions | mistakes, "cem": dict(list(solutions.items())[:9])}

    def as_student(student, command):
        cache = f"--Exchange.cache={tmp_path / student / 'cache'}"
        school.nbgrader(
            command, NAME, cache, f"--CourseDirectory.student_id={student}", folder=tmp_path / student
        )

    for student, answers in work.items():
        (tmp_path / student).mkdir()
        as_student(student, "fetch_assignment")
        path = tmp_path / student / NAME / f"{NAME}.ipynb"
        with editing(path) as notebook:
            answered(notebook, **answers)
        if student == "cem":
            path = path.rename(path.with_name("Abgabe.ipynb"))
            assert f"FAILED ON {len(solutions) - 9} CELL(S)" in school.nbgrader("validate", path)
        as_student(student, "submit")

    for command in ("collect", "autograde", "generate_feedback", "release_feedback"):
        school.nbgrader(command, NAME)
    exported = school.exported()
    trusted = ["--no-sandbox"] if sandbox_problem() else []
    school.autograder("grade", NAME, school.root / "submitted", "--out", tmp_path / "out", *trusted)

    results = {name: json.loads((tmp_path / "out" / name / "result.json").read_bytes()) for name in work}
    assert results["ada"]["score"] == results["ada"]["max_score"] == float(exported["ada"]["max_score"])
    assert len({0, *(result["score"] for result in results.values())}) == 4
    for student, result in results.items():
        assert round(float(exported[student]["score"]), 2) == result["score"]
        assert school.grades(student)[0] == {f"check-{e['id']}": e["score"] for e in result["exercises"]}
        as_student(student, "fetch_feedback")
        (page,) = (tmp_path / student / NAME / "feedback").glob("*/*.html")
        assert f"(Score: {result['score']} /" in page.read_text(encoding="utf-8")
