"""Runs that are cut short or overlap, as real processes."""

import signal

import psutil
import pytest

from tests.batch.classroom import RIGHT, is_running, slow, wait_for


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_goes_on_where_it_was(room, how):
    for student in ("ada", "bob"):
        room.hand_in(student, RIGHT)
    room.hand_in("cy", slow(600))
    room.configure(limits={"idle_seconds": 900})
    with room.start() as run:
        try:
            wait_for(lambda: len(room.results()) == 2)
            helpers = psutil.Process(run.pid).children(recursive=True)
        finally:
            run.send_signal(how)
        output, _ = run.communicate(timeout=60)
    assert run.returncode == (130 if how == signal.SIGINT else -how)
    assert "Traceback" not in output
    assert helpers and wait_for(lambda: not any(map(is_running, helpers)), 30)

    draft = room.out / "ada" / f".{'0' * 32}.tmp"
    draft.write_text("half")
    room.hand_in("cy", RIGHT)
    assert "1 graded now, 2 unchanged" in room.grade()
    assert room.scores() == {"ada": "10", "bob": "10", "cy": "10"}
    assert not draft.exists()


def test_two_runs_on_one_folder_take_turns(room):
    for number in range(3):
        room.hand_in(f"s{number}", slow(0.5))
    with room.start() as first:
        wait_for((room.out / ".sigmagrade/assignment").exists)
        output = room.grade()
        first.communicate(timeout=60)
    assert first.returncode == 0
    assert "Waiting for another run" in output and "0 graded now, 3 unchanged" in output
    assert list(room.scores().values()) == ["10"] * 3
