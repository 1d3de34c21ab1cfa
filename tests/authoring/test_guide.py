"""The examples in the authors' pages are assignments that pass `verify`."""

import re

from autograder.course import Course
from autograder.verify.run import verify
from tests.conftest import ROOT


def test_examples(tmp_path, launcher):
    pages = ("authoring", "functions", "formulas", "proofs", "pytorch", "verify")
    guide = "".join((ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8") for page in pages)
    for block in re.findall(r"^```python\n(.*?)^```", guide, flags=re.DOTALL | re.MULTILINE):
        if "compare_formulas" in block:
            continue
        # A block that names no file continues the one before it.
        if named := re.match(r"# (reference/\S+\.py)", block):
            file = tmp_path / named[1]
            file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("a", encoding="utf-8") as opened:
            opened.write(block + "\n\n")
    (tmp_path / "grading_config.yml").write_text("secret_seed: the-guides-secret")
    course = Course.find(tmp_path)

    def objections(name):
        found = [finding for step in verify(course, name, launcher, seeds=0) for finding in step.findings]
        return [finding for finding in found if finding.severity != "note" and "built" not in finding.text]

    assert course.names() == ["networks"]
    assert [finding.text.partition(",")[0] for finding in objections("networks")] == ["No text is in German"]
