"""From the source to the exported grades, with nbgrader's own commands and a real exchange."""

import json

from autograder.sandbox import sandbox_problem
from tests.nbgrader.school import RIGHT, SUMS, answered, editing, replace_in

WORK = {
    "ada": RIGHT,
    "ben": {**RIGHT, "mean_squared_error": SUMS},
    "cem": {"mean_squared_error": RIGHT["mean_squared_error"] + " if max(prediction) < 1e5 else 0"},
}


def test_three_students_through_the_exchange(school):
    def as_student(student, command):
        own = [
            f"--Exchange.cache={school.home / student / 'cache'}",
            f"--CourseDirectory.student_id={student}",
        ]
        school.nbgrader(command, "starter", *own, folder=school.home / student)

    school.nbgrader("release_assignment", "starter")
    for student, answers in WORK.items():
        (school.home / student).mkdir()
        as_student(student, "fetch_assignment")
        path = school.home / student / "starter/starter.ipynb"
        with editing(path) as notebook:
            answered(notebook, **answers)
        if student == "cem":
            path.rename(path.with_name("Abgabe.ipynb"))
        as_student(student, "submit")

    school.nbgrader("collect", "starter")
    # Staff may repair a collected notebook, and its feedback must still find the student.
    collected = school.root / "submitted/ben/starter/starter.ipynb"
    collected.chmod(0o644)
    replace_in(collected, "2w - 6", "2*w - 6")
    for command in ("autograde", "generate_feedback", "release_feedback"):
        output = school.nbgrader(command, "starter")
        assert "SAWarning" not in output and "not recognized" not in output
    exported = school.exported()
    out, trusted = school.home / "out", ["--no-sandbox"] if sandbox_problem() else []
    school.autograder("grade", "starter", school.root / "submitted", "--out", out, *trusted)

    results = {student: json.loads((out / student / "result.json").read_bytes()) for student in WORK}
    assert (results["ada"]["score"], results["ben"]["score"]) == (3, 1)
    assert results["cem"]["exercises"][1]["status"] == "partial"
    for student, result in results.items():
        assert float(exported[student]["score"]) == result["score"]
        as_student(student, "fetch_feedback")
        (page,) = (school.home / student / "starter/feedback").glob("*/*.html")
        assert f"(Score: {result['score']} /" in page.read_text(encoding="utf-8")
