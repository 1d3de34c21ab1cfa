"""The examples in docs/data.md are an assignment that passes `verify`."""

import re

from autograder.course import Course
from autograder.verify.run import verify
from tests.conftest import ROOT
from tests.data.passengers import table


def test_examples(tmp_path, launcher):
    guide = (ROOT / "docs" / "data.md").read_text(encoding="utf-8")
    files = {
        "exercises.py": "\n\n".join(
            re.findall(r"^```python\n(.*?)^```", guide, flags=re.DOTALL | re.MULTILINE)
        ),
        "train.csv": table(1, 200),
        "test.csv": table(2, 200),
        "entrants.csv": re.sub(r",\w+$", "", table(2, 200), flags=re.MULTILINE),
    }
    (folder := tmp_path / "reference" / "harbour").mkdir(parents=True)
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    (tmp_path / "grading_config.yml").write_text("secret_seed: the-guides-secret")
    course = Course.find(tmp_path)

    found = [
        finding.text for step in verify(course, "harbour", launcher, seeds=0) for finding in step.findings
    ]

    assert course.config.libraries == ["numpy", "sympy", "pandas"]
    assert [text for text in found if "built" not in text and "German" not in text] == []
