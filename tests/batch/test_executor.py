import os
import shutil
from concurrent.futures import wait
from contextlib import suppress
from functools import partial
from operator import attrgetter

import psutil
import pytest

from autograder.errors import AuthorError
from autograder.submissions.model import Submission
from autograder.workers import local, open_executor
from autograder.workers.worker import Interpreter
from tests.batch.classroom import FAULTY_CHECK, NEARLY, REFERENCE, RIGHT, is_running, slow, wait_for


def submission(source):
    return Submission("ada", {"sheet.py": source.encode()})


def is_judge(process):
    with suppress(psutil.NoSuchProcess):  # it may end between the two questions
        return is_running(process) and "autograder.workers.worker" in " ".join(process.cmdline())
    return False


def judges():
    """The template first, then its forks."""
    return list(filter(is_judge, psutil.Process().children(recursive=True)))


def opened(room, **settings):
    room.configure(**settings)
    return open_executor(room.course.config, protect=[room.root], jobs=1)


@pytest.mark.parametrize("can_fork", [True, False])
def test_several_assignments_and_a_mended_check(room, monkeypatch, can_fork):
    if not can_fork:
        monkeypatch.setattr(Interpreter, "open_sandbox", lambda self: self._ask("open_sandbox", self._setup))
    shutil.copytree(room.reference.parent, room.root / "reference/other")
    with opened(room) as executor:
        strict, other = room.course.checks("sheet"), room.course.checks("other")
        room.reference.write_text(REFERENCE.replace("1e-6", "0.01"))
        checks = [strict, other, room.course.checks("sheet"), strict]
        futures = [executor.submit(c, submission(NEARLY), attrgetter("assignment", "score")) for c in checks]
        assert [f.result(60) for f in futures] == [("sheet", 4), ("other", 4), ("sheet", 10), ("sheet", 4)]
        assert len(judges()) >= 2 if can_fork else judges()
    assert judges() == []


def test_checks_are_frozen_in_a_process_of_their_own_and_are_the_same(room):
    with opened(room) as executor:
        assert executor.compute(os.getpid) not in (os.getpid(), executor.compute(os.getpid))
        checks = executor.compute(partial(room.course.checks, "sheet"))
        assert checks.digest == room.course.checks("sheet").digest
        assert executor.submit(checks, submission(NEARLY)).result(60).score == 4
        room.reference.write_text(REFERENCE.replace("2 * x", "2 * y"))
        with pytest.raises(AuthorError, match="name 'y' is not defined"):
            executor.compute(partial(room.course.checks, "sheet"))


def test_hanging_jobs_make_room_up_to_a_bound(room, monkeypatch):
    monkeypatch.setattr(local, "SLOW_SECONDS", 0.1)
    monkeypatch.setattr(local, "SLOW_JOBS_PER_SLOT", 2)
    with opened(room, limits={"idle_seconds": 900, "memory_mb": 128}) as executor:
        checks = room.course.checks("sheet")
        hanging = [executor.submit(checks, submission(slow(600))) for _ in range(2)]
        assert executor.submit(checks, submission(RIGHT)).result(60).score == 10
        hanging.append(executor.submit(checks, submission(slow(600))))
        beyond_the_bound = executor.submit(checks, submission(RIGHT))
        assert not wait([*hanging, beyond_the_bound], 1).done
    assert all(future.cancelled() for future in [*hanging, beyond_the_bound])


@pytest.mark.parametrize("victim", [0, 1], ids=["template", "worker"])
def test_a_killed_process_costs_no_result(room, victim):
    with opened(room) as executor:
        checks = room.course.checks("sheet")
        futures = [executor.submit(checks, submission(source)) for source in (slow(1), NEARLY)]
        wait_for(lambda: len(judges()) > 1)
        judges()[victim].kill()
        assert [future.result(60).score for future in futures] == [10, 4]


def test_a_job_that_always_ends_its_worker_is_our_fault_and_stops_nothing(room):
    with opened(room) as executor:
        sound = room.course.checks("sheet")
        room.reference.write_text(REFERENCE + FAULTY_CHECK)
        fatal = submission(RIGHT.replace("x ** 2", "'end the judge'"))
        result = executor.submit(room.course.checks("sheet"), fatal).result(60)
        assert [exercise.status for exercise in result.exercises] == ["grader_error"] * 2
        assert executor.submit(sound, submission(RIGHT)).result(60).score == 10
