"""A real Dask scheduler and two workers, on loopback."""

import json
import shutil
import socket
import subprocess
import sys

import pytest

from autograder.errors import UsageError
from autograder.submissions.model import Submission
from autograder.workers import open_executor
from tests.batch.classroom import NEARLY, RIGHT, slow, wait_for

distributed = pytest.importorskip("distributed")

from autograder.workers import cluster as executor  # noqa: E402

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture
def cluster(tmp_path):
    """The address, and the processes by name. They start in an empty folder, away from the course."""
    home = tmp_path / "elsewhere"
    home.mkdir()
    processes = {}

    def start(name, *arguments):
        with (home / f"{name}.log").open("w") as log:
            command = [
                sys.executable,
                "-m",
                "dask",
                *arguments,
                *LOOPBACK,
                "--scheduler-file",
                "scheduler.json",
            ]
            processes[name] = subprocess.Popen(command, cwd=home, stdout=log, stderr=log)

    try:
        start("scheduler", "scheduler", "--port", "0")
        for name in ("one", "two"):
            start(name, "worker", "--name", name, "--nthreads", "1", "--no-nanny", "--local-directory", ".")
        with distributed.Client(scheduler_file=home / "scheduler.json", set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield json.loads((home / "scheduler.json").read_text())["address"], processes
    finally:
        for process in processes.values():
            process.kill()
            process.wait()


def test_a_cluster_gives_the_local_results_though_a_worker_is_killed(room, cluster, monkeypatch):
    address, processes = cluster
    for number in range(8):
        room.hand_in(f"s{number}", [slow(0.7), NEARLY][number % 2])
    room.hand_in("spy", RIGHT.replace("return x + x", f"return open({str(room.reference)!r}) and x + x"))
    room.grade("--jobs", "4")
    local = {student: (result, room.page(student)) for student, result in room.results().items()}
    assert room.scores()["spy"] == "4"
    shutil.rmtree(room.out)

    def is_grading(client):
        return client.run(lambda dask_worker: dask_worker.name == "two" and len(dask_worker.active_threads))

    with room.start("--cluster", address) as run, distributed.Client(address, set_as_default=False) as client:
        try:
            wait_for(lambda: room.results() and any(is_grading(client).values()))
            processes["two"].kill()
            output, _ = run.communicate(timeout=120)
        finally:
            run.kill()
    assert run.returncode == 0, output
    assert {student: (result, room.page(student)) for student, result in room.results().items()} == local

    room.configure(libraries=["no_such_library"])
    output = room.grade("--cluster", address, exit_code=1)
    assert "The worker tcp://127.0.0.1" in output and "no_such_library" in output
    monkeypatch.setattr(executor, "__version__", "0.0.1")
    assert "but 0.0.1 is needed" in room.grade("--cluster", address, exit_code=1)
    assert room.results() == {student: result for student, (result, _) in local.items()}

    monkeypatch.undo()
    monkeypatch.setattr(executor, "CONNECT_SECONDS", 3)
    with open_executor(room.course.config, protect=[], cluster=address) as orphan:
        processes["scheduler"].kill()
        processes["scheduler"].wait()
        with pytest.raises(UsageError, match=f"The cluster at {address} failed"):
            orphan.submit(room.course.checks("sheet"), Submission("ada")).result(60)


def test_no_scheduler(room, monkeypatch):
    monkeypatch.setattr(executor, "CONNECT_SECONDS", 0.2)
    room.hand_in("ada", RIGHT)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        assert f"No Dask scheduler answers at {address}" in room.grade("--cluster", address, exit_code=1)
