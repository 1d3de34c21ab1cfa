"""What holds for a child of either launcher."""

import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from autograder.sandbox import Stopped, SubprocessLauncher, open_launcher
from autograder.values import wire
from tests.sandbox.driving import ENTRY, LIMITS, eventually, is_dead, require_sandbox, run, stop

SPIN = "end = time.process_time() + {}\nwhile time.process_time() < end: pass\nresult = 'done'"
SLEEPER = "result = os.fork() or time.sleep(60) or os._exit(0)"


@pytest.fixture(scope="module", params=["sandbox", "subprocess"])
def impatient(request):
    limits = LIMITS.model_copy(update={"idle_seconds": 0.3})
    if request.param == "sandbox":
        require_sandbox()
    make = open_launcher if request.param == "sandbox" else SubprocessLauncher
    with make([], limits, entry=ENTRY) as launcher:
        yield launcher


def test_frames_of_any_size_arrive_in_order(child):
    for number in range(50):
        child.send(f"result = {number}".encode())
    assert [int(child.receive(5)) for _ in range(50)] == list(range(50))
    text = "x" * (wire.MAX_BYTES - 2)
    assert run(child, f"result = '{text}'") == text
    assert run(child, "") is None


def test_surroundings(child):
    assert run(child, "result = os.listdir()") == []
    assert run(child, "import tempfile; result = os.path.samefile(tempfile.gettempdir(), '.')")
    assert run(child, "result = sys.flags.hash_randomization, os.environ['OMP_NUM_THREADS']") == [0, "1"]
    assert run(child, "print('x' * 10**6); os.write(2, b'y'); result = sys.stdin.read()") == ""
    null = "result = [os.path.samestat(os.fstat(fd), os.stat(os.devnull)) for fd in (0, 1, 2)]"
    assert run(child, null) == [True] * 3


def test_closing_removes_processes_and_files(child):
    pid, folder = run(child, "open('left', 'w').close(); result = os.getpid(), os.getcwd()")
    grandchild = run(child, SLEEPER)
    child.close()
    assert eventually(lambda: is_dead(pid) and is_dead(grandchild) and not Path(folder).exists())


def test_cpu_time_is_counted_for_each_receive(child):
    assert [run(child, SPIN.format(0.12), cpu_seconds=0.25) for _ in range(3)] == ["done"] * 3
    pid = run(child, "result = os.getpid()")
    assert stop(child, "while True: pass", cpu_seconds=0.1) == ("time", "")
    assert eventually(lambda: is_dead(pid))
    assert stop(child, "result = 1") == ("time", "")


@pytest.mark.parametrize(
    "source",
    [
        "if os.fork(): os.wait()\nwhile True: pass",
        "os.closerange(3, 100)\nwhile True: pass",
        "writer.write(b'\\0\\x7f\\0\\0')\nwhile True: writer.write(b'x'); writer.flush()",
    ],
    ids=["in a fork", "without its channel", "trickling a frame"],
)
def test_no_loop_escapes_the_clock(child, source):
    assert stop(child, source, cpu_seconds=0.1)[0] == "time"


@pytest.mark.parametrize(
    "source", ["time.sleep(60)", "while True: time.sleep(0.001)", "os.kill(os.getpid(), signal.SIGSTOP)"]
)
def test_idle_child_is_stopped(impatient, source):
    with impatient.start() as child:
        assert stop(child, source)[0] == "idle"


def test_send_does_not_hang_on_a_child_that_does_not_read(impatient):
    with impatient.start() as child, pytest.raises(Stopped, match="idle"):
        child.send(b"time.sleep(60)")
        child.send(bytes(wire.MAX_BYTES))
        child.receive(5)


@pytest.mark.skipif(sys.platform != "linux", reason="sets CPU affinity")
def test_waiting_for_a_busy_cpu_is_neither_cpu_time_nor_idle_time(impatient):
    cpu = {min(os.sched_getaffinity(0))}
    with impatient.start() as child:
        pid = run(child, "result = os.getpid()")
        os.sched_setaffinity(pid, cpu)
        os.setpriority(os.PRIO_PROCESS, pid, 5)
        # Some systems share CPU time by session first, so each rival gets its own.
        rivals = [
            subprocess.Popen(["sh", "-c", "while :; do :; done"], start_new_session=True) for _ in range(6)
        ]
        try:
            for rival in rivals:
                os.sched_setaffinity(rival.pid, cpu)
            began = time.monotonic()
            assert run(child, SPIN.format(0.1), cpu_seconds=0.2) == "done"
            assert time.monotonic() - began > 0.4, "the child was not kept waiting"
        finally:
            for rival in rivals:
                rival.kill()
                rival.wait()


@pytest.mark.parametrize(
    ("source", "detail"),
    [
        ("sys.exit()", "exit code 0"),
        ("ctypes.string_at(0)", "SIGSEGV"),
        ("os.kill(os.getpid(), signal.SIGKILL)", "SIGKILL"),
        ("os.fork() and os._exit(3); time.sleep(1)", "exit code 3"),
    ],
)
def test_death_is_described(child, source, detail):
    assert stop(child, source) == ("died", detail)


def test_frames_sent_before_death_are_delivered(child):
    pid = run(child, "result = os.getpid()")
    child.send(b"result = 1")
    child.send(b"os._exit(4)")
    assert eventually(lambda: is_dead(pid))
    child.send(b"result = 2")
    assert child.receive(5) == b"1"
    with pytest.raises(Stopped, match="died: exit code 4"):
        child.receive(5)


def test_a_fork_by_student_code_does_not_answer_too(child):
    assert run(child, "if os.fork(): os.wait()\nresult = 1") == 1
    assert run(child, "result = sorted(os.listdir())") == []


def test_oversized_frame_is_refused_on_its_header(child):
    header = wire.HEADER.pack(wire.MAX_BYTES + 1)
    assert stop(child, f"writer.write({header!r}); writer.flush(); time.sleep(60)")[0] == "protocol"


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("for _ in range(30): os.fork() or time.sleep(60)", "processes"),
        ("open('big', 'wb').write(bytes(3 * 2**20))", "disk"),
        ("for n in range(600): open(str(n), 'w').close()", "disk"),
        ("import tempfile\nfor n in range(3): os.write(os.dup((f := tempfile.TemporaryFile()).fileno()), "
         "bytes(2**20))", "disk"),
    ],
    ids=["forks", "one file", "many files", "unnamed files"],
)  # fmt: skip
def test_quotas(child, source, reason):
    assert stop(child, f"{source}\ntime.sleep(60)")[0] == reason
