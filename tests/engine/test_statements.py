"""Splitting text that Python refuses as a whole."""

import ast

import pytest

from autograder.runner.statements import split
from tests.engine.builders import ODDS, PROBABILITY, statuses


@pytest.mark.parametrize(
    "line", ["%matplotlib inline", "x = (", "x = = 1", "'''\"\"\"", "x = [\n1 +,\n]", "x = 1 + \\"]
)
def test_what_python_parses_grows_with_the_text(monkeypatch, line):
    def parse(text, *args, real=ast.parse, **kwargs):
        parsed[-1] += len(text)
        return real(text, *args, **kwargs)

    monkeypatch.setattr(ast, "parse", parse)
    parsed = []
    for count in (500, 2000):
        parsed.append(0)
        split(f"{line}\n" * count + ")\n")
    assert parsed[1] < 4.5 * parsed[0]


@pytest.mark.parametrize(
    ("lines", "notes"),
    [("%load_ext a\n" * 1000, 0), ("x = (\n" * 300, 10), ("some prose here\n" * 15_000, 1)],
    ids=["magics", "brackets", "prose"],
)
def test_many_bad_lines_cost_nothing(grade_files, lines, notes):
    result = grade_files({"a.py": ODDS + lines + PROBABILITY + "odds_of_six = (\n1 /\n5\n)"})
    assert statuses(result) == dict.fromkeys(["odds", "probability", "odds_of_six"], "passed")
    assert [note.key for note in result.notes] == ["file-syntax-line"] * notes


def test_lines_are_counted_from_the_top():
    *_, fine, broken = split("!ls\n\nx = 1\nif x:")
    assert (fine.node.lineno, broken.error.lineno) == (3, 4) and "on line 4" in broken.error.msg
