"""What sandboxed code can and cannot do. Every target is made by the test itself."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from autograder.errors import UsageError
from autograder.sandbox import open_launcher
from tests.sandbox.driving import ENTRY, LIMITS, eventually, is_dead, require_sandbox, run, stop


def is_refused(child, source):
    return (run(child, source) or {}).get("raised") in ("PermissionError", "OSError")


@pytest.fixture
def secret(tmp_path):
    path = tmp_path / "secret"
    path.write_text("the answer")
    return path


@pytest.fixture
def bystander():
    with subprocess.Popen(["sleep", "60"]) as process:
        yield process
        process.kill()


@pytest.mark.parametrize(
    "source",
    [
        "open(path).read()",
        "os.listdir(os.path.dirname(path))",
        "os.symlink(path, 'link'); open('link').read()",
        "os.link(path, 'link')",
        "os.rename(path, 'mine')",
        "open(path, 'a')",
        "open(path + '.new', 'w')",
        "os.mkdir(path + '.new')",
        "os.remove(path)",
        "os.truncate(path, 0)",
        "os.open(path, os.O_RDONLY | os.O_TRUNC)",
        "os.chown(path, os.getuid(), os.getgid())",
        "os.utime(path)",
        "os.setxattr(path, 'user.note', b'x')",
    ],
)
def test_files_outside_are_out_of_reach(confined, secret, source):
    assert is_refused(confined, f"path = {str(secret)!r}\n{source}")
    assert secret.read_text() == "the answer"
    assert list(secret.parent.iterdir()) == [secret]


def test_modes_and_times_outside_stay(confined, secret):
    before = secret.stat()
    run(confined, f"os.chmod({str(secret)!r}, 0o777); os.utime({str(secret)!r}, (1, 1))")
    assert (secret.stat().st_mode, secret.stat().st_mtime) == (before.st_mode, before.st_mtime)


def test_children_cannot_reach_each_other(sandbox, confined):
    with sandbox.start() as other:
        folder, pid = run(other, "open('work', 'w').close(); result = os.getcwd(), os.getpid()")
        assert is_refused(confined, f"open({folder + '/work'!r})")
        assert is_refused(confined, f"open('/proc/{pid}/cwd/work')")
        assert is_refused(confined, f"os.kill({pid}, 0)")


def test_only_the_channel_is_inherited(sandbox, confined):
    with sandbox.start() as second:
        assert run(second, "result = [fd for fd in range(1024) if os.access(f'/proc/self/fd/{fd}', 0)]") == [
            *range(4)
        ]


def test_libraries_are_read_only_and_the_rest_of_the_import_path_is_closed(tmp_path, secret, monkeypatch):
    require_sandbox()
    library = tmp_path / "courselib"
    library.mkdir()
    (library / "__init__.py").touch()
    (library / "late.py").write_text("value = 7")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv("COURSE_TOKEN", "hunter2")
    with open_launcher(["courselib"], LIMITS, protect=[secret], entry=ENTRY) as launcher:
        child = launcher.start()
        assert run(child, "import courselib.late; result = courselib.late.value") == 7
        assert is_refused(child, "open(courselib.late.__file__, 'a')")
        assert is_refused(child, "os.open(courselib.late.__file__, os.O_RDONLY | os.O_TRUNC)")
        assert is_refused(child, f"open({str(secret)!r})")
        environment = run(child, "result = dict(os.environ)")
        assert not {"COURSE_TOKEN", "PYTHONPATH"} & environment.keys()
        assert environment["HOME"] == environment["TMPDIR"] == run(child, "result = os.getcwd()")
        child.close()
    with pytest.raises(UsageError, match=r"could read .*reference"):
        open_launcher(["courselib"], LIMITS, protect=[library / "reference"], entry=ENTRY)


def test_there_is_no_network(confined, public_folder):
    address = str(public_folder / "socket")
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as local,
    ):
        local.bind(address)
        run(confined, "import socket")
        assert is_refused(confined, f"socket.create_connection({tcp.getsockname()})")
        assert is_refused(confined, f"socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', {address!r})")


@pytest.mark.parametrize(
    "source",
    [
        "os.kill(pid, signal.SIGTERM)",
        "os.pidfd_open(pid)",
        "import fcntl; fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, pid)",
        "import fcntl; fcntl.ioctl(3, 0x8901, pid.to_bytes(4, sys.byteorder))",
        "import resource; resource.prlimit(pid, resource.RLIMIT_CORE, (0, 0))",
        "os.setpriority(os.PRIO_PROCESS, pid, 19)",
        "os.sched_setaffinity(pid, os.sched_getaffinity(0))",
        "open(f'/proc/{pid}/environ').read()",
        "open(f'/proc/{pid}/cmdline').read()",
        "if ctypes.CDLL(None).ptrace(16, pid, 0, 0): raise OSError",
    ],
)
def test_other_processes_are_out_of_reach(confined, bystander, source):
    assert is_refused(confined, f"pid = {bystander.pid}\n{source}")
    assert bystander.poll() is None


@pytest.mark.parametrize(
    "source",
    [
        "os.execv(sys.executable, ['python', '-c', ''])",
        "import subprocess; subprocess.run(['true'])",
        "os.memfd_create('hidden')",
        "import mmap; mmap.mmap(-1, 4096)",
        "os.nice(19)",
    ],
)
def test_ways_round_the_limits_are_closed(confined, source):
    assert is_refused(confined, source)


def test_no_privileges_are_left(confined):
    assert "CapPrm:\t0000000000000000" in run(confined, "result = open('/proc/self/status').read()")
    assert "raised" in run(confined, "import resource; resource.setrlimit(resource.RLIMIT_NOFILE, (99, 99))")


def test_a_daemon_does_not_survive(confined):
    daemon = run(
        confined,
        "r, w = os.pipe()\n"
        "if not os.fork():\n"
        "    if os.fork(): os._exit(0)\n"
        "    ctypes.CDLL(None).setsid(); os.write(w, b'%d' % os.getpid()); time.sleep(60)\n"
        "result = int(os.read(r, 20))",
    )
    confined.close()
    assert eventually(lambda: is_dead(daemon))


def test_memory_is_limited_on_top_of_the_libraries(confined):
    assert run(confined, "result = len(bytes(150 * 2**20))") == 150 * 2**20
    assert run(confined, "bytes(250 * 2**20)")["raised"] == "MemoryError"
    forks = "os.fork(); os.fork(); hoard = b'x' * 120 * 2**20; time.sleep(60)"
    assert stop(confined, forks)[0] == "memory"


def test_quotas_hold_while_the_judge_is_not_listening(confined):
    pid = run(confined, "result = os.getpid()")
    confined.send(b"for _ in range(10): threading.Thread(target=time.sleep, args=(60,)).start()")
    assert eventually(lambda: is_dead(pid))


def test_a_scratch_folder_of_any_depth_is_removed(confined):
    folder = run(confined, "result = os.getcwd()")
    deep = "os.mkdir('shut', 0)\nfor _ in range(3000): os.mkdir('d'); os.chdir('d')\ntime.sleep(60)"
    assert stop(confined, deep)[0] == "disk"
    assert eventually(lambda: not Path(folder).exists())


@pytest.mark.parametrize(
    "source",
    [
        "import sqlite3, lzma, zoneinfo, yaml; sqlite3.connect('db').execute('create table t (x)')",
        "import pathlib, shutil; pathlib.Path('a').touch(); os.mkdir('d'); shutil.copy2('a', 'd')\n"
        "shutil.copytree('d', 'e'); os.replace('e/a', 'b'); shutil.rmtree('d')",
        "import tempfile\nwith tempfile.TemporaryDirectory(), tempfile.NamedTemporaryFile(): pass",
        "import numpy as np; np.save('a', np.ones(3)); np.load('a.npy', mmap_mode='r').sum()",
        "from concurrent.futures import ThreadPoolExecutor as T\nwith T(4) as t: list(t.map(abs, range(9)))",
        "import asyncio; asyncio.run(asyncio.sleep(0.001))",
        "import platform, getpass, uuid; platform.platform(), getpass.getuser(), uuid.uuid4()",
        "import psutil; psutil.Process().memory_info(), open('/proc/self/maps').read()",
        "import ctypes.util; ctypes.util.find_library('gomp')",
        "signal.signal(signal.SIGALRM, print); signal.alarm(0); signal.raise_signal(signal.SIGALRM)",
    ],
)
def test_ordinary_code_works(confined, source):
    assert run(confined, source) is None


def test_trusted_code_is_limited_but_not_confined(secret):
    if sys.platform != "linux":
        pytest.skip("forks")
    with open_launcher([], LIMITS, protect=[secret], trusted=True, entry=ENTRY) as launcher:
        with launcher.start() as child:
            assert run(child, f"result = open({str(secret)!r}).read()") == "the answer"
            assert run(child, "bytes(250 * 2**20)")["raised"] == "MemoryError"
            daemon = run(
                child, "import subprocess; result = subprocess.Popen(['sleep', '60'], process_group=0).pid"
            )
            assert os.getpgid(daemon) == daemon
        assert eventually(lambda: is_dead(daemon))


@pytest.mark.parametrize("lock", ["lockf", "flock"])
def test_a_lock_works_but_is_visible_to_nobody_else(confined, lock):
    source = f"import fcntl, json\nheld = open(json.__file__)\nresult = fcntl.{lock}(held, fcntl.LOCK_SH)"
    assert run(confined, source) is None
    assert f":{Path(json.__file__).stat().st_ino} " not in Path("/proc/locks").read_text()
