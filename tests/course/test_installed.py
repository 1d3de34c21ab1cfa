"""The package as users get it: installed outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from autograder.course.wheel import build_wheel
from tests.conftest import ROOT


def call(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def git_url(folder):
    for name in ("autograder", "reference"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    git = ["git", "-C", folder, "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for step in (["init"], ["add", "."], ["commit", "-m", "Test"]):
        call(*git, *step)
    return f"git+{folder.as_uri()}"


@pytest.mark.parametrize("source", [build_wheel, git_url])
def test_init_makes_a_course_that_grades_by_the_commands_that_it_prints(tmp_path, source):
    target = tmp_path / "installed"
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--no-build-isolation"]
    call(*pip, "--target", target, source(tmp_path / "source"))
    assert sorted(path.name for path in target.iterdir() if "-" not in path.name) == ["autograder", "bin"]

    # A fresh environment that has this copy and the dependencies, but not the checkout.
    call(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    (site,) = (tmp_path / "venv").glob("lib/*/site-packages")
    for entry in [*target.iterdir(), *os.scandir(Path(pytest.__file__).parent.parent)]:
        if not (entry.name.endswith(".pth") or (site / entry.name).exists()):
            (site / entry.name).symlink_to(entry)
    script = (target / "bin" / "autograder").read_text().partition("\n")[2]
    command = tmp_path / "venv" / "bin" / "autograder"
    command.write_text(f"#!{command.with_name('python')}\n{script}")
    command.chmod(0o755)
    options = {"cwd": tmp_path, "env": {**os.environ, "PATH": f"{command.parent}:{os.environ['PATH']}"}}

    printed = call("autograder", "init", "my course", **options)
    call("sh", "-ec", "\n".join(line for line in printed.splitlines() if line.startswith("  ")), **options)
    results = {
        path.parent.name: json.loads(path.read_text())
        for path in tmp_path.glob("my course/out/*/result.json")
    }
    assert {name: result["score"] for name, result in results.items()} == {
        "sample_right": 3,
        "sample_half_done": 1,
        "sample_wrong": 0,
    }


def test_the_wheel_holds_nothing_of_the_course(tmp_path):
    with zipfile.ZipFile(build_wheel(tmp_path)) as wheel:
        assert not [
            name
            for name in wheel.namelist()
            if b"sigma_neg_proof" in wheel.read(name) and "dist-info" not in name
        ]


def test_help_imports_nothing_heavy():
    script = "import sys\nfrom autograder.cli import main\nmain(['--help'], standalone_mode=False)\nprint(*sys.modules)"
    loaded = set(call(sys.executable, "-c", script).splitlines()[-1].split())
    assert "click" in loaded
    assert not loaded & {"numpy", "torch", "sympy", "pydantic", "django", "nbgrader", "jinja2"}
