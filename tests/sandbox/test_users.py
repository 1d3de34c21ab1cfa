"""Grading without privileges, and root's way of giving them up. Only root can set these up."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from autograder.errors import UsageError
from autograder.sandbox import open_launcher
from tests.sandbox.driving import LIMITS, require_sandbox

pytestmark = pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="needs root")

ENVIRONMENT = {"PYTHONPATH": os.pathsep.join([str(Path(__file__).parents[2]), sysconfig.get_path("purelib")])}
JUDGE = """
import os, sys
from pathlib import Path
from autograder.errors import UsageError
from autograder.sandbox import filesystem, open_launcher, syscalls
from tests.sandbox.driving import *

course, user, *missing = sys.argv[1:]
for name in missing:
    globals()[name].problem = lambda: "missing"
try:
    with open_launcher(["numpy"], LIMITS, protect=[Path(course)], user=user or None, entry=ENTRY) as launcher:
        child = launcher.start()
        folder = run(child, "result = os.getcwd()")
        seen = {
            "uid": run(child, "import numpy.polynomial; open('own', 'w'); result = os.getuid()"),
            "read": run(child, f"open('{course}/secret')")["raised"],
            "signal": "raised" in run(child, f"os.kill({os.getpid()}, 0)"),
            "stopped": stop(child, "os.mkdir('d', 0o300); open('d/a', 'wb').write(bytes(3 * 2**20))")[0],
        }
    print(json.dumps(seen | {"left": os.path.exists(folder)}))
except UsageError as error:
    print(json.dumps(str(error)))
"""


@pytest.fixture(scope="module")
def python():
    """An interpreter that nobody may run, as one in root's home is not."""
    for candidate in (sys.executable, shutil.which(f"python3.{sys.version_info.minor}", path=os.defpath)):
        try:
            command = [candidate or "", "-c", "import numpy, autograder"]
            subprocess.run(command, user="nobody", env=ENVIRONMENT, cwd="/", check=True, capture_output=True)
            return candidate
        except (OSError, subprocess.CalledProcessError):
            continue
    pytest.skip("no Python that other users can run")


@pytest.fixture
def course(public_folder):
    (public_folder / "secret").write_text("the answer")
    return public_folder


@pytest.fixture
def contained():
    import pwd

    uid = pwd.getpwnam("nobody").pw_uid
    return {"uid": uid, "read": "PermissionError", "signal": True, "stopped": "disk", "left": False}


def judge(python, *arguments, user=None):
    command = [python, "-c", JUDGE, *map(str, arguments)]
    return json.loads(subprocess.check_output(command, user=user, env=ENVIRONMENT, cwd="/"))


def test_a_judge_without_privileges_has_the_sandbox_too(python, course, contained):
    require_sandbox()
    assert judge(python, course, "", user="nobody") == contained


def test_a_change_of_user_adds_to_the_sandbox(python, course, contained):
    require_sandbox()
    assert judge(python, course, "nobody") == contained


@pytest.mark.parametrize("missing", [["filesystem"], ["filesystem", "syscalls"]])
def test_a_change_of_user_stands_in_for_the_sandbox(python, course, contained, missing):
    course.chmod(0o700)
    assert judge(python, course, "nobody", *missing) == contained


def test_without_landlock_a_course_that_others_can_enter_is_refused(python, course):
    course.chmod(0o711)
    assert f"can read {course} (make it private" in judge(python, course, "nobody", "filesystem")


@pytest.mark.parametrize("user", ["root", "no-such-user"])
def test_the_user_must_exist_and_lack_privileges(user):
    with pytest.raises(UsageError, match=user):
        open_launcher([], LIMITS, user=user)
