"""Runs the built `run_autograder`, with the packed wheel's code, on Gradescope's folder layout."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner

from autograder.cli import main
from autograder.lms.gradescope.build import _requirements
from autograder.sandbox import sandbox_problem
from tests.lms.samples import ONE_THIRD, RIGHT, TWO_THIRDS, unpack, unzipped, zipped

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")
needs_sandbox = pytest.mark.skipif(bool(sandbox_problem()), reason="no sandbox here")

# As in a container that does not know these calls.
WITHOUT = """
import errno, os, sys, pyseccomp
rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), 444)  # landlock_create_ruleset
rules.load()
os.execv(sys.argv[1], sys.argv[1:])
"""
# Earns the points only if each of these is refused.
NOSY = """
import os
def refused(path, flags):
    try:
        os.close(os.open("{root}/" + path, flags))
    except PermissionError:
        return True
assert refused("source", os.O_RDONLY) and refused("source/checks.json", os.O_RDONLY)
assert refused("submission_metadata.json", os.O_RDONLY) and refused("results/results.json", os.O_WRONLY)
"""


def build(course, out, *options):
    run = CliRunner().invoke(
        main, ["gradescope", "starter", "--course", str(course), "--out", str(out), *options]
    )
    assert run.exit_code == 0, run.output
    return out


@pytest.fixture(scope="module")
def built(starter, tmp_path_factory):
    with (starter / "grading_config.yml").open("a") as config:
        config.write(
            "timezone: Europe/Berlin\nlate_policy: {percent_per_day: 10}\n"
            "assignments: {starter: {deadline: 2027-01-15 23:59}}\n"
        )
    return build(starter, tmp_path_factory.mktemp("built") / "autograder.zip")


class Container:
    def __init__(self, folder, built):
        self.root, self.bin = folder / "autograder", folder / "bin"
        self.install(built)
        zipfile.ZipFile(next(self.root.glob("source/*.whl"))).extractall(folder / "packages")
        self.environment = {
            "PATH": f"{self.bin}:{os.defpath}",
            "PYTHONPATH": f"{folder / 'packages'}:{Path(pytest.__file__).parent.parent}",
        }
        self.bin.mkdir()
        self.use_python(f'exec {sys.executable} "$@"')

    def install(self, built):
        zipfile.ZipFile(built).extractall(self.root / "source")
        Path(shutil.copy(self.root / "source" / "run_autograder", self.root)).chmod(0o755)

    def use_python(self, command):
        (self.bin / "python3").write_text(f"#!/bin/sh\n{command}\n")
        (self.bin / "python3").chmod(0o755)

    def run(self, files, through=(), created_at="2027-01-15T10:00:00.000000-08:00", **metadata):
        (self.root / "submission").mkdir(exist_ok=True)
        unpack(files, self.root / "submission")
        (self.root / "submission_metadata.json").write_text(
            json.dumps({"created_at": created_at, **metadata})
        )
        command = [*through, self.root / "run_autograder"]
        subprocess.run(command, cwd=self.root, env=self.environment, check=True, timeout=120)
        return json.loads((self.root / "results" / "results.json").read_bytes())


@pytest.fixture
def container(built):
    """Unlike tmp_path, it is open to other users, as /autograder is."""
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        yield Container(Path(name), built)


def nosy(container):
    guard = "".join(f"    {line}\n" for line in NOSY.format(root=container.root).splitlines())
    return {"starter.py": RIGHT.replace("    return np", f"{guard}    return np")}


def test_the_zip_holds_what_gradescope_needs_and_no_seed(built, starter):
    with zipfile.ZipFile(built) as archive:
        for script in ("setup.sh", "run_autograder"):
            assert archive.getinfo(script).external_attr >> 16 & 0o111
            subprocess.run(["bash", "-n"], input=archive.read(script), check=True)
    files = unzipped(built.read_bytes())
    seed = (starter / "grading_config.yml").read_text().split('secret_seed: "')[1][:32]
    assert not any(seed.encode() in content for content in files.values())
    pins = dict(line.split("==") for line in files["requirements.txt"].decode().split())
    assert "numpy" in pins and not pins.keys() & {"torch", "pandas"}
    assert "+" not in next(pin for pin in _requirements(["torch"]) if pin.startswith("torch=="))


def test_a_library_that_gradescope_cannot_install_is_refused(starter, tmp_path):
    config = Path(shutil.copytree(starter, tmp_path / "course")) / "grading_config.yml"
    config.write_text(config.read_text().replace("[numpy]", "[numpy, json, our_own_tools]"))
    run = CliRunner().invoke(main, ["gradescope", "starter", "--course", str(config.parent)])
    assert run.exit_code == 1 and "our_own_tools" in run.output


@needs_sandbox
def test_a_test_for_each_exercise_with_feedback(container):
    results = container.run({"hw.zip": zipped({"starter.py": ONE_THIRD})})
    assert results["score"] == 1
    assert [(t["score"], t["max_score"], t["status"]) for t in results["tests"]] == [
        (1, 1, "passed"),
        (0, 2, "failed"),
    ]
    assert "The task asks for their mean" in results["tests"][1]["output"]
    assert {part["output_format"] for part in (results, *results["tests"])} == {"text"}


@needs_sandbox
def test_lateness_comes_from_gradescope_with_its_extensions(container):
    results = container.run(
        {"starter.py": RIGHT, "timestamp.txt": "2027-01-01 10:00:00 UTC"},
        created_at="2027-01-20T10:00:00.365935-08:00",
        assignment={"due_date": "2027-01-15T14:59:00-08:00", "total_points": "3.0"},
        users=[{"name": "Testa Fake", "assignment": {"due_date": "2027-01-18T14:59:00-08:00"}}],
    )
    assert results["score"] == 2.4
    assert "2 days late" in results["output"]


@needs_sandbox
def test_held_back_results_show_no_points_outside_the_tests(container, starter, tmp_path):
    container.install(build(starter, tmp_path / "a.zip", "--visibility", "after_published", "--lang", "de"))
    results = container.run({"starter.py": RIGHT}, created_at="2027-01-16T10:00:00Z")
    assert (results["visibility"], results["output"], results["score"]) == ("after_published", "", 2.7)
    assert results["tests"][-1]["name"] == "Hinweise zu Ihrer Abgabe"


@needs_sandbox
def test_an_open_result_is_marked_as_provisional(container):
    results = container.run({"a.py": RIGHT, "b.py": TWO_THIRDS})
    assert results["extra_data"]["needs_a_person"]
    assert "provisional" in results["output"]
    assert not any("score" in test for test in results["tests"])


@pytest.mark.parametrize("fault", ["killed", "no python", "damaged"])
def test_a_failed_run_still_has_valid_results(container, fault):
    if fault == "damaged":
        (container.root / "source" / "checks.json").write_text("{")
    else:
        container.use_python("kill -9 $$" if fault == "killed" else "exit 127")
    results = container.run({"starter.py": RIGHT})
    assert "not your score" in results["output"]
    assert results["score"] == 0
    assert [test["tags"] for test in results["tests"]] == [["grader_error"]] * 2


@needs_sandbox
def test_student_code_cannot_read_the_source(container):
    assert container.run(nosy(container))["score"] == 3


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="needs root")
def test_student_code_cannot_read_the_source_without_landlock(container):
    for python in (sys.executable, shutil.which(f"python3.{sys.version_info.minor}", path=os.defpath)):
        try:
            command = [python or "", "-c", "import numpy, autograder"]
            subprocess.run(command, user="nobody", env=container.environment, cwd="/", check=True)
            break
        except (OSError, subprocess.CalledProcessError):
            continue
    else:
        pytest.skip("no Python that other users can run")
    container.use_python(f'exec {python} "$@"')
    files = {
        name: code.replace("    import os\n", "    import os\n    assert os.getuid()\n")
        for name, code in nosy(container).items()
    }
    assert container.run(files, through=[sys.executable, "-c", WITHOUT])["score"] == 3
