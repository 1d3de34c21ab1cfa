"""What a release holds, what it must not, and what happens when it cannot be read."""

import io
import json
import zipfile

import pytest

from autograder.checks.code import CodeSpec
from autograder.course.release import stale_files
from autograder.course.wheel import build_wheel
from autograder.engine.released import dump_checks, read_checks
from autograder.errors import UsageError
from autograder.selfcheck.release import open_release
from autograder.values import wire
from tests.selfcheck.sheets import NAME, RELEASE


def rewrite(folder, **changes):
    path = folder / "checks.json"
    path.write_bytes(wire.dumps(wire.loads(path.read_bytes()) | changes))


def test_nothing_is_lost_on_the_way_to_the_student():
    content = (RELEASE / "checks.json").read_bytes()
    assert b'"opaque"' not in content
    assert json.loads(dump_checks(read_checks(RELEASE / "checks.json"))) == json.loads(content)


def test_a_release_does_not_depend_on_the_secret_seed(course):
    config = course.config.model_copy(update={"secret_seed": "a different secret"})
    assert not stale_files(type(course)(course.root, config), NAME)


def test_a_release_holds_no_hidden_case_and_no_formula(checks):
    for released, full in zip(open_release(RELEASE).checks.exercises, checks.exercises, strict=True):
        if isinstance(released.spec, CodeSpec):
            public = {wire.dumps(case.inputs()) for case in released.spec.cases}
            # A few, such as the ends of a range, are the same under every seed.
            assert any(wire.dumps(case.inputs()) not in public for case in full.spec.cases if case.hidden)
            assert not any(case.hidden for case in released.spec.cases)
        elif released.spec.kind == "formula":
            assert full.spec.answer and released.spec.answer is None
            assert released.spec.variables or not released.spec.rounded


def test_neither_release_nor_wheel_holds_a_line_of_a_solution(assignment, checks, tmp_path):
    with zipfile.ZipFile(io.BytesIO(build_wheel(tmp_path).read_bytes())) as wheel:
        assert not any(name.startswith("reference") for name in wheel.namelist())
        assert b"autograder.selfcheck.pytest_plugin" in wheel.read(
            next(name for name in wheel.namelist() if name.endswith("entry_points.txt"))
        )
    handed_out = repr(wire.loads((RELEASE / "checks.json").read_bytes())) + (
        RELEASE / f"{NAME}.py"
    ).read_text("utf-8")
    code = {check.id for check in checks.exercises if isinstance(check.spec, CodeSpec)}
    samples = [sample for e in assignment.exercises if e.id in code for sample in e.samples()]
    lines = {line.strip() for sample in samples for line in sample.source.split("\n")}
    returns = [line for line in lines if line.startswith("return ") and len(line) > 20]
    assert len(returns) > 50
    assert [line for line in returns if line in handed_out] == []


@pytest.mark.parametrize(
    "changes",
    [
        {"made_with": "7.1.0", "format": 3},
        {"made_with": "7.1.0"},
        {"made_with": "0.0.1", "exercises": "in some other form"},
    ],
)
def test_another_version_is_told_which_wheel_to_install(folder, changes):
    rewrite(folder, **changes)
    with pytest.raises(UsageError, match=f"pip install sigmagrade-{changes['made_with']}-py3-none-any.whl"):
        open_release(folder)


def test_an_earlier_version_of_the_same_format_is_read(folder):
    rewrite(folder, made_with="0.0.1")
    assert "sigmoid" in open_release(folder).exercises


def test_a_refusal_is_in_the_language_of_the_course(folder, monkeypatch):
    monkeypatch.delenv("AUTOGRADER_LANG")
    rewrite(folder, format=3)
    with pytest.raises(UsageError, match="Installieren Sie"):
        open_release(folder)


@pytest.mark.parametrize("content", [b"", b"[]", b"<html>Please log in</html>", b'{"dict":{"format":1}}'])
def test_a_damaged_download_says_so(folder, content):
    (folder / "checks.json").write_bytes(content)
    with pytest.raises(UsageError, match="Download it again"):
        open_release(folder)


def test_the_language_is_the_argument_then_the_variable_then_the_course(folder, monkeypatch):
    assert (open_release(folder, "de").language, open_release(folder).language) == ("de", "en")
    monkeypatch.delenv("AUTOGRADER_LANG")
    assert open_release(folder).language == "de"
    with pytest.raises(UsageError, match="not `fr`"):
        open_release(folder, "fr")
