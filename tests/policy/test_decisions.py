from datetime import date, datetime

import pytest
from pydantic import ValidationError

from autograder.batch.decisions_file import read_decisions
from autograder.errors import UsageError
from autograder.policy.decisions import StudentDecisions, decide
from autograder.report.page import feedback_page
from autograder.report.text import localise
from autograder.results import say
from tests.batch.results import config, exercise, result

DEADLINE = "2027-01-15 23:59"
at = datetime.fromisoformat


@pytest.mark.parametrize(
    ("submitted", "policy", "days", "score"),
    [
        ("2027-01-15 22:59:00Z", {}, 0, 10),
        ("2027-01-15 22:59:01Z", {}, 1, 9),
        ("2027-01-15 17:59-05:00", {}, 0, 10),
        ("2027-01-16 22:59Z", {}, 1, 9),
        ("2027-01-16 23:00Z", {}, 2, 8),
        ("2027-01-15 23:14Z", {"grace_minutes": 15}, 0, 10),
        ("2027-01-15 23:15Z", {"grace_minutes": 15}, 1, 9),
        ("2027-01-25 12:00Z", {"max_percent": 30}, 10, 7),
        ("2027-03-01 12:00Z", {}, 45, 0),
        ("2027-01-17 12:00Z", {"zero_after_days": 2}, 2, 8),
        ("2027-01-18 12:00Z", {"zero_after_days": 2, "max_percent": 30}, 3, 0),
    ],
)
def test_late_policy(submitted, policy, days, score):
    decided = decide(result(), config(DEADLINE, percent_per_day=10, **policy), at(submitted))
    assert (decided.timing.days_late, decided.score, decided.timing.deduction) == (days, score, 10 - score)


def test_a_day_has_24_hours_when_the_clocks_change():
    decisions = StudentDecisions(submitted_at="2027-03-28 12:30")
    assert decide(result(), config("2027-03-27 12:00"), None, decisions).timing.days_late == 1


def test_without_a_deadline_nothing_changes():
    assert decide(result(), config(percent_per_day=10), at("2030-01-01 00:00Z")) == result()


def test_an_unknown_time_costs_nothing_and_is_said():
    decided = decide(result(), config(DEADLINE, percent_per_day=10))
    assert (decided.score, decided.timing.submitted_at) == (10, None)
    assert [note.key for note in decided.notes] == ["decision-time-unknown"]


@pytest.mark.parametrize(("extension", "score"), [("2027-01-20 12:00", 10), ("2027-01-01 12:00", 8)])
def test_an_extension_only_ever_helps(extension, score):
    late = at("2027-01-17 12:00Z")
    decisions = StudentDecisions(extension=extension)
    assert decide(result(), config(DEADLINE, percent_per_day=10), late, decisions).score == score


@pytest.mark.parametrize(("score", "status"), [(0, "failed"), (1.5, "partial"), (2, "passed")])
def test_an_override_settles_a_review(score, status):
    open_ = result("ada", exercise("a", "review", 0, details=[say("class-worker-died")]), exercise("b"))
    decided = decide(open_, config(), None, StudentDecisions(overrides={"a": {"score": score}}))
    assert open_.needs_a_person and not decided.needs_a_person
    assert (decided.exercises[0].status, decided.score) == (status, 2 + score)
    assert [detail.key for detail in decided.exercises[0].details] == ["decision-settled"]


def test_the_late_policy_applies_to_overridden_exercises_but_not_to_a_total():
    terms = config(DEADLINE, percent_per_day=50), at("2027-01-16 12:00Z")
    open_ = result("ada", exercise("a", "grader_error", 0), exercise("b"))
    assert decide(open_, *terms, StudentDecisions(overrides={"a": {"score": 1}})).score == 1.5
    total = decide(open_, *terms, StudentDecisions(total={"score": 3}))
    assert (total.score, total.needs_a_person) == (3, False)


@pytest.mark.parametrize(("language", "cost"), [("en", "0.85 of the 8.5"), ("de", "0,85 der erreichten 8,5")])
def test_the_feedback_shows_each_decision(language, cost):
    decisions = StudentDecisions(
        extension="2027-01-16 12:00", overrides={"b": {"score": 2.5, "comment": "<b>$x$ **nice**"}}
    )
    decided = decide(result(), config(DEADLINE, percent_per_day=10), at("2027-01-16 12:00Z"), decisions)
    final = localise(decided, language)
    page = feedback_page(final)
    assert "<b>$x$ **nice**" in final.exercises[1].feedback
    time = {"en": "2027-01-16 {} CET", "de": "16.01.2027, {} MEZ"}[language]
    for text in ("&lt;b&gt;<math", "</math> **nice**", time.format("12:00"), time.format("13:00"), cost):
        assert text in page


@pytest.mark.parametrize(
    ("deadline", "zone", "cause"),
    [
        (DEADLINE, None, "has no time zone"),
        (date(2027, 1, 15), "UTC", "with a time of day"),
        ("15.01.2027 23:59", "UTC", "such as 2027-01-15 23:59"),
        ("2027-10-31 02:30", "Europe/Berlin", "clocks in Europe/Berlin change"),
        ("2027-03-28 02:30", "Europe/Berlin", "clocks in Europe/Berlin change"),
        (DEADLINE, "Berlin", "invalid timezone"),
    ],
)
def test_an_ambiguous_deadline_is_refused(deadline, zone, cause):
    with pytest.raises(ValidationError, match=cause):
        config(deadline, zone)


def read(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "decisions.yml"
    path.write_bytes(text.encode(encoding))
    decisions = read_decisions(path, config(DEADLINE))
    decisions.check({"a": 2, "b": 2})
    return decisions


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_file_as_tutors_type_it(tmp_path, encoding):
    text = """
version: 1
students:
  007:
    extension: 2027-01-20 23:59:00
  no:
    overrides:
      a:
        score: 1,5
        comment: Schön
      b: {score: 0, comment: 42}
"""
    students = read(tmp_path, text.replace("\n", "\r\n"), encoding).students
    assert students["007"].extension == at("2027-01-20 23:59")
    assert [(o.score, o.comment) for o in students["no"].overrides.values()] == [(1.5, "Schön"), (0, "42")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("students:\n  ada: {}\n  ada: {}", "line 3: ada is given twice"),
        ("students:\n\tada: {}", "line 2"),
        ("ada: {}", "ada is not a known key"),
        ("version: 2", "version"),
        ("students: {ada: {overrides: {a: 2}}}", "overrides.a must hold"),
        ("students: {ada: {overrides: {a: {score: -1}}}}", "overrides.a.score"),
        ("students: {ada: {overrides: {a: {score: nan}}}}", "overrides.a.score"),
        ("students: {ada: {overrides: {a: {score: 1,5}}}}", "a.5 is not a known key"),
        ("students: {ada: {overrides: {a: {score: 3}}}}", "a is worth 2"),
        ("students: {ada: {overrides: {c: {score: 1}}}}", "no exercise 'c'. There are: a, b"),
        ("students: {ada: {total: {score: 5}}}", "worth 4"),
        ("students: {ada: {extension: 2027-01-20}}", "time of day"),
    ],
)
def test_a_fault_in_the_file_is_named(tmp_path, text, cause):
    with pytest.raises(UsageError, match=cause):
        read(tmp_path, text)


def test_a_decision_for_nobody_gets_a_warning(tmp_path):
    decisions = read(tmp_path, "students: {lovelase: {extension: 2027-01-20 12:00}}")
    assert "Did you mean lovelace?" in decisions.warnings({"lovelace", "bob"}, True)[0]
    assert "has no deadline" in decisions.warnings({"lovelase"}, False)[0]
    assert decisions.warnings({"lovelase"}, True) == []
