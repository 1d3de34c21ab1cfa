"""The lab's demo class, through the command."""

import csv
import json
from pathlib import Path

from click.testing import CliRunner

from autograder.cli import main
from autograder.sandbox import sandbox_problem

ROOT = Path(__file__).parent.parent.parent


def test_the_demo_class_gets_its_points(tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    command = ["grade", "logistic_regression_lab", "examples/lab_class", "--out", str(tmp_path)]
    CliRunner().invoke(main, command + ["--no-sandbox"] * bool(sandbox_problem()), catch_exceptions=False)

    with (tmp_path / "grades.csv").open(encoding="utf-8-sig") as file:
        scores = {row["student"]: row["score"] or row["score_so_far"] + "+" for row in csv.DictReader(file)}
    assert scores == {
        "all_right": "24+",
        "duplicates_kept": "20.5+",
        "half_done": "9",
        "only_water": "20+",
        "small_slips": "17+",
    }
    exercises = json.loads((tmp_path / "duplicates_kept/result.json").read_bytes())["exercises"]
    assert [own["mistake"] for own in exercises[:3]] == ["duplicates_kept", *["follow_through"] * 2]
