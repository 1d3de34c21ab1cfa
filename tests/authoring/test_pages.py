"""The examples on the authors' further pages are assignments that pass `verify`."""

import re

import pytest

from autograder.course import Course
from autograder.verify.run import verify
from tests.conftest import ROOT


@pytest.mark.parametrize("page", ["steps", "items"])
def test_examples(tmp_path, launcher, page):
    text = (ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8")
    for path, block in re.findall(
        r"^```python\n# (reference/\S+)\n(.*?)^```", text, re.DOTALL | re.MULTILINE
    ):
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(block, encoding="utf-8")
    (tmp_path / "grading_config.yml").write_text(
        "secret_seed: the-guides-secret\nlibraries: [numpy, matplotlib]"
    )
    course = Course.find(tmp_path)
    (name,) = course.names()
    findings = [own for step in verify(course, name, launcher, seeds=0) for own in step.findings]
    assert [f"{own.text}\n{own.detail}" for own in findings if own.severity == "fault"] == []
