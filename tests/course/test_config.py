import pytest

from autograder.config import EXAMPLE_SEED
from autograder.course import Course

SEED = "secret_seed: something-secret\n"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (SEED + "langauge: de", ["langauge", "Did you mean language?"]),
        (SEED + "language: fr", ["language", "'de' or 'en'", "'fr'"]),
        (SEED + "limits: {cpu: 3}", ["limits.cpu", "cpu_seconds, idle_seconds"]),
        (SEED + "limits: {cpu_seconds: -1}", ["limits.cpu_seconds", "greater than 0"]),
        (SEED + "limits:\n  cpu_seconds: 2,5", ["limits.cpu_seconds", "number", "'2,5'"]),
        (SEED + "limits: 3", ["limits", "Allowed: cpu_seconds"]),
        (SEED + "assignments: {starter: {point: {}}}", ["assignments.starter.point", "Did you mean points?"]),
        (SEED + "assignments: {strater: }", ["assignments.strater", "Allowed: starter"]),
        (SEED + "assignments: {starter: {points: {mse: 1}}}", ["points.mse", "mean_squared_error"]),
        (SEED + "assignments: {starter: {points: {error_slope: .nan}}}", ["points.error_slope", "finite"]),
        (SEED + "libraries: [scikit-learn]", ["libraries", "imported"]),
        (SEED + "version: 2", ["version", "should be 1"]),
        (SEED + "language: de\nlanguage: en", ["line 3", "language is given twice"]),
        (SEED + "limits:\n\tcpu_seconds: 1", ["line 3"]),
        ("language: de", ["secret_seed", "required"]),
        ("", ["Allowed: version, language"]),
    ],
)
def test_a_mistake_names_the_key_and_what_is_allowed(starter, run, text, words):
    (starter / "grading_config.yml").write_text(text)
    outcome = run("build")
    assert outcome.exit_code == 1
    assert [word for word in words if word not in outcome.output] == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_config_as_windows_saves_it(starter, encoding):
    (starter / "grading_config.yml").write_bytes(f"# Übung\r\nlanguage: de\r\n{SEED}".encode(encoding))
    assert Course.find().config.language == "de"


def test_a_config_in_another_encoding_says_so(starter, run):
    (starter / "grading_config.yml").write_bytes(f"# Übung\n{SEED}".encode("cp1252"))
    assert "Save it as UTF-8" in run("build").output


def test_the_published_seed_gets_a_warning_and_a_new_course_has_its_own(starter, run):
    assert "Warning" not in run("build").output
    (starter / "grading_config.yml").write_text(f"secret_seed: {EXAMPLE_SEED}")
    assert "published example" in run("build").output


def test_the_course_is_found_from_below_or_by_name(starter, run, monkeypatch):
    monkeypatch.chdir(starter / "reference" / "starter")
    assert Course.find().root == starter
    monkeypatch.chdir(starter.parent)
    assert "autograder init" in run("build").output
    assert run("build", "--course", starter).exit_code == 0


def test_configured_points_replace_the_authors(starter):
    (starter / "grading_config.yml").write_text(SEED + "assignments: {starter: {points: {error_slope: 0.5}}}")
    assert [check.points for check in Course.find().checks("starter").exercises] == [0.5, 2]


def test_a_missing_library_stops_grading_before_any_result(starter, run):
    (starter / "grading_config.yml").write_text(SEED + "libraries: [numpy, no_such_library]")
    outcome = run("grade", "starter", "submissions", "--out", "out", "--no-sandbox")
    assert outcome.exit_code == 1
    assert "no_such_library" in outcome.output
    assert not list(starter.glob("out/*/result.json"))
