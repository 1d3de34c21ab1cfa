"""Starting, sharing, failing and ending."""

import json
import multiprocessing
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

import autograder.sandbox
from autograder.errors import UsageError
from autograder.sandbox import LauncherError, SubprocessLauncher, open_launcher
from autograder.sandbox.base import WARM_GRACE_SECONDS
from tests.sandbox.driving import ENTRY, LIMITS, eventually, is_dead, require_sandbox, run, stop

PROJECT = Path(__file__).parents[2]


def forking(libraries):
    require_sandbox()
    return open_launcher(libraries, LIMITS, entry=ENTRY)


def cold(libraries):
    return SubprocessLauncher(libraries, LIMITS, entry=ENTRY)


def warm(libraries):
    return SubprocessLauncher(libraries, LIMITS, keep_warm=True, entry=ENTRY)


def square(launcher, number):
    with launcher.start() as child:
        return run(child, f"result = {number} ** 2")


@pytest.mark.parametrize("make", [forking, cold, warm])
def test_a_missing_library_is_named(make):
    with make(["json", "no_such_library"]) as launcher, pytest.raises(UsageError, match="no_such_library"):
        launcher.wait_until_ready()


def test_a_library_that_crashes_is_named(tmp_path, monkeypatch):
    (tmp_path / "crashing.py").write_text("import os; os._exit(1)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with forking(["crashing"]) as launcher, pytest.raises(UsageError, match="importing crashing"):
        launcher.wait_until_ready()


def test_closing_does_not_wait_for_imports(tmp_path, monkeypatch):
    (tmp_path / "slow.py").write_text(f"open({str(tmp_path / 'begun')!r}, 'w'); import time; time.sleep(600)")
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    with ThreadPoolExecutor() as threads, forking(["slow"]) as launcher:
        waiting = threads.submit(launcher.wait_until_ready)
        assert eventually((tmp_path / "begun").exists)
    assert waiting.exception()
    assert not list(scratch.iterdir())
    with pytest.raises(LauncherError, match="closed"):
        launcher.start()


def test_without_a_sandbox_grading_is_refused(monkeypatch):
    monkeypatch.setattr(autograder.sandbox, "sandbox_problem", lambda: "no Landlock")
    with pytest.raises(UsageError, match=r"no Landlock.*--no-sandbox"):
        open_launcher([], LIMITS)


def test_the_self_test_notices_a_sandbox_that_leaks(tmp_path, monkeypatch):
    require_sandbox()
    monkeypatch.setattr("autograder.sandbox.confinement._refuse_exposed", lambda *_: None)
    monkeypatch.setattr("autograder.sandbox.filesystem._SYSTEM", [str(tmp_path)])
    leaking = open_launcher([], LIMITS, protect=[tmp_path], entry=ENTRY)
    with leaking, pytest.raises(UsageError, match=f"self-test.*can read {tmp_path}"):
        leaking.start()


def test_threads_and_forks_share_a_launcher(sandbox):
    def work():
        with ThreadPoolExecutor(3) as threads:
            assert list(threads.map(square, [sandbox] * 9, range(9))) == [n**2 for n in range(9)]

    def worker():
        with sandbox:
            work()

    assert sandbox.shareable
    workers = [multiprocessing.get_context("fork").Process(target=worker) for _ in range(2)]
    for process in workers:
        process.start()
    work()
    for process in workers:
        process.join()
    assert [process.exitcode for process in workers] == [0, 0]
    assert square(sandbox, 3) == 9


def test_a_dead_warm_process_is_our_fault_and_is_replaced():
    with forking([]) as launcher:
        with launcher.start() as child:
            server, folder = run(child, "result = os.getppid(), os.getcwd()")
            grandchild = run(child, "result = os.fork() or time.sleep(60)")
            os.kill(server, signal.SIGKILL)
            with pytest.raises(LauncherError):
                run(child, "time.sleep(60)")
        assert square(launcher, 4) == 16
        assert eventually(lambda: is_dead(grandchild))
        assert not Path(folder).exists()


@pytest.mark.parametrize("make", [forking, cold])
def test_a_broken_entry_point_is_not_blamed_on_the_student(make, monkeypatch):
    monkeypatch.setitem(globals(), "ENTRY", "no_such_runner:serve")
    with make([]) as launcher, pytest.raises((UsageError, LauncherError), match="no_such_runner"):
        square(launcher, 2)


@pytest.mark.parametrize("activity", ["time.sleep(60)", "pass"])
@pytest.mark.parametrize("make", ["open_launcher", "SubprocessLauncher"])
def test_nothing_outlives_a_killed_judge(make, activity, tmp_path):
    require_sandbox()
    script = f"""
from autograder.sandbox import *
from tests.sandbox.driving import *
launcher = {make}([], LIMITS, entry=ENTRY)
child = launcher.start()
run(child, "os.fork() or time.sleep(60)")
child.send({activity!r}.encode())
print(flush=True)
time.sleep(60)
"""
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    command = [sys.executable, "-c", script]
    with subprocess.Popen(command, cwd=PROJECT, env=environment, stdout=subprocess.PIPE) as judge:
        judge.stdout.readline()
        pids = [process.pid for process in psutil.Process(judge.pid).children(recursive=True)]
        judge.kill()
    assert len(pids) >= 2
    assert eventually(lambda: all(map(is_dead, pids)) and not list(tmp_path.iterdir()))


def test_only_a_warm_subprocess_has_imported_the_libraries(monkeypatch):
    monkeypatch.setenv("OWN_SETTING", "kept")
    question = "result = 'wave' in sys.modules, os.environ['OWN_SETTING']"
    with cold(["wave"]) as launcher:
        assert run(launcher.start(), question) == [False, "kept"]
        assert launcher.grace_seconds == 30
    with warm(["wave"]) as launcher:
        assert [run(launcher.start(), question) for _ in range(2)] == [[True, "kept"]] * 2
        assert launcher.grace_seconds == WARM_GRACE_SECONDS


def test_a_subprocess_is_limited_in_memory(monkeypatch):
    monkeypatch.setattr("autograder.sandbox.subprocesses.LIBRARY_BYTES", 0)
    with cold([]) as launcher:
        assert stop(launcher.start(), "hoard = b'x' * 250 * 2**20; time.sleep(60)")[0] == "memory"


def test_subprocesses_need_nothing_that_windows_lacks(tmp_path):
    # It reaches the judge and the child alike. What it prints must not be taken for a frame.
    (tmp_path / "sitecustomize.py").write_text("""
import os, select, signal, subprocess, sys, psutil
for name in "fork register_at_fork killpg getpgid setsid geteuid waitid".split():
    delattr(os, name)
del select.poll, signal.setitimer, signal.alarm, signal.SIGXFSZ
sys.modules.update(dict.fromkeys(["resource", "fcntl", "pwd", "termios", "pyseccomp"]))
psutil.LINUX = False
print("a greeting", end="")
""")
    script = f"""
import json, sys
from autograder.config import Limits
from autograder.sandbox import *
def attempt(source):
    with launcher.start() as child:
        child.send(source)
        try:
            return json.loads(child.receive(0.1))
        except Stopped as stopped:
            return stopped.reason
with SubprocessLauncher([], Limits(idle_seconds=0.2), entry={ENTRY!r}) as launcher:
    sources = [b"result = hasattr(os, 'fork')", b"while True: pass", b"time.sleep(60)"]
    print(json.dumps([attempt(source) for source in sources]))
"""
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    output = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert json.loads(output.removeprefix("a greeting")) == [False, "time", "idle"]
