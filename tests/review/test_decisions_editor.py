"""Saving keeps what was written by hand."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.batch.decisions_editor import DecisionsEditor
from autograder.batch.decisions_file import read_decisions
from autograder.config import Config
from autograder.policy.decisions import Override, StudentDecisions
from autograder.policy.rubrics import Mark, Rubric
from tests.conftest import ROOT

CONFIG = Config(secret_seed="a secret for tests", timezone="Europe/Berlin")
BY_HAND = """\
# Sheet 3
version: 1
students:
    # She was ill.
    007:
        extension: 2027-01-22 23:59:00  # certificate seen
        overrides:
            why:
                score: 1,5  # generous
                comment: 'no'
            # about fit_xor
            fit_xor: {score: 1}

    "Jo\u0308rg":
        total:   {score: 2}
# The end
"""
LAYOUTS = {
    "by hand": BY_HAND,
    "the first release": (ROOT / "tests/formats/v1/course/decisions/networks.yml").read_text(),
    "empty": "",
    "only a comment": "# nothing yet",
    "nobody": "version: 1\nstudents:  # none\n",
    "braces": "{students: {'007': {total: {score: 1}}}}  # short",
    "markers": "---\nstudents:\n  '007':\n    overrides:\n  bob: {total: {score: 1}}\nversion: 1\n...\n",
    "aliases": "students:\n  '007': &team  # a pair\n    overrides: {why: {score: 1}}\n  bob: *team\n",
    "long text": "students:\n  007:\n    total:\n      score: 1\n      comment: |\n        One.\n\n        # Two.\n",
}


def editor_of(path):
    return DecisionsEditor(path, CONFIG, {"why": 3, "fit_xor": 5})


def put(editor, student, override, rubrics=None):
    with editor.locked():
        old = editor.read().students.get(student, StudentDecisions())
        overrides = {name: own for name, own in (old.overrides | {"why": override}).items() if own}
        editor.write({student: old.model_copy(update={"overrides": overrides})}, rubrics or {})


def stored(path):
    students = read_decisions(path, CONFIG).students
    return {student: own.model_dump() for student, own in students.items() if own != StudentDecisions()}


@pytest.mark.parametrize("text", LAYOUTS.values(), ids=LAYOUTS)
@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]
)
def test_any_layout_keeps_its_decisions_and_comments(tmp_path, text, encoding, newline):
    path = tmp_path / "sheet.yml"
    path.write_text(text, encoding=encoding, newline=newline)
    expected, editor, rubric = stored(path), editor_of(path), Rubric(items={"yes: #1": 2, "no": -0.5})
    override = Mark(rubric=["yes: #1", "no"]).scored(rubric)
    for student in ("007", "Jörg", "new", "new"):
        put(editor, student, override, {"why": rubric})
        expected.setdefault(student, StudentDecisions().model_dump())["overrides"]["why"] = (
            override.model_dump()
        )
        assert stored(path) == expected
    for student in ("007", "Jörg", "new"):
        put(editor, student, None)
    assert not any("why" in own["overrides"] for student, own in stored(path).items() if student != "bob")
    written = path.read_bytes().decode(encoding)
    assert all(line[line.index("#") :] in written for line in text.split("\n") if "#" in line)
    assert "\n" not in text or written.count("\n") == written.count(newline)


def test_only_the_changed_value_moves(tmp_path):
    (real := tmp_path / "real.yml").write_text(BY_HAND)
    real.chmod(0o600)
    (path := tmp_path / "sheet.yml").symlink_to(real)
    put(editor_of(path), "007", Override(score=2.5, comment="no"))
    assert real.read_text() == BY_HAND.replace("1,5", "2.5")
    assert path.is_symlink() and real.stat().st_mode & 0o777 == 0o600


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.text("a #:-'\"\n\r\t\\*&[{|>ü𝑥\x85\u2028\x1b", max_size=8))
def test_any_words_come_back(tmp_path_factory, words):
    (path := tmp_path_factory.mktemp("words") / "sheet.yml").write_text(BY_HAND)
    rubric = Rubric(items={f"{words}.": 1})
    override = Mark(rubric=[f"{words}."], comment=words).scored(rubric)
    put(editor_of(path), "007", override, {"why": rubric})
    put(editor_of(path), f"s{words}", override)
    assert [stored(path)[own]["overrides"]["why"] for own in ("007", f"s{words}")] == [
        override.model_dump()
    ] * 2
