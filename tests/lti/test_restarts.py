"""Nothing is lost when the service, its database or the LMS goes away."""

import socket
import subprocess
import sys

import psutil
import pytest
import requests

from autograder.sandbox import sandbox_problem
from tests.lti.courses import DOUBLE, WORTH, configure, hours_from_now, make_course
from tests.lti.lms import INSTRUCTOR, Lms
from tests.lti.service import Service, Visitor, free_port, postgres, postgres_programs, until

pytestmark = pytest.mark.lti

CONNECTING = """
def mean_squared_error(p, t):
    import socket
    socket.socket().connect(("127.0.0.1", {port}))
"""


@pytest.fixture(scope="module")
def own_course(tmp_path_factory):
    late = {"deadline": hours_from_now(-1), "late_policy": {"percent_per_day": 50}}
    return make_course(tmp_path_factory.mktemp("restarts") / "course", starter=late, fragile={})


@pytest.fixture
def lms():
    running = Lms()
    yield running
    running.stop()


def launched(lms, link, user, **who):
    visitor = Visitor(lms, link, user, **who)
    assert visitor.launch().ok
    return visitor


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_after_kill_9_grading_and_delivery_go_on_and_changed_rules_apply(own_course, lms):
    with Service(own_course) as service:
        service.register(lms)
        late, fragile = lms.add_link(), lms.add_link("fragile")
        ada, ben, eve = (
            launched(lms, late, "ada"),
            launched(lms, fragile, "ben"),
            launched(lms, fragile, "eve"),
        )
        tutor = launched(lms, late, "tutor", roles=[INSTRUCTOR])
        ada.hand_in(WORTH[3])
        until(lambda: late.points("ada") == 1.5)
        lms.stop()
        ben.hand_in(DOUBLE)
        (own_course / "stall").touch()
        assert eve.upload(DOUBLE, follow=False).status_code == 303

        family = psutil.Process(service.process.pid).children(recursive=True)
        service.kill()
        assert "Attempts: 3, waiting: 1" in service.command("status")
        (own_course / "stall").unlink()
        until(lambda: all(map(is_gone, family)))
        configure(own_course, assignments={"starter": {"points": {"error_slope": 4}}})
        lms.start()
        service.start(remembered=True)

        until(lambda: fragile.points("ben") == fragile.points("eve") == late.points("ada") == 3)
        assert "The checks have changed since one attempt was graded" in tutor.read()
        tutor.post("regrade")
        until(lambda: late.posts[-1]["scoreMaximum"] == 6)
        assert "6 of 6" in ada.read() and "The checks have changed" not in tutor.read()
    assert service.process.returncode == 0


@pytest.mark.skipif(not postgres_programs(), reason="PostgreSQL is not installed")
def test_on_postgresql_a_score_outlives_a_restart_of_the_database(own_course, lms):
    configure(own_course, assignments={"starter": {"attempts": 2}})
    with postgres() as database, Service(own_course, "--database", database.url) as service:
        assert service.register(lms) == "1"
        link = lms.add_link()
        ada, tutor = (
            launched(lms, link, "ada", name="Ada\0"),
            launched(lms, link, "tutor", roles=[INSTRUCTOR]),
        )
        lms.stop()
        attempt = ada.hand_in(WORTH[1])
        until(lambda: "no connection" in tutor.read(tutor.page_of("Ada")))
        database.stop()
        assert ada.upload(WORTH[3], follow=False).status_code == 500
        database.start()
        lms.start()
        until(lambda: link.points("ada") == 1)
        assert ada.get(attempt + "file").text == WORTH[1]
        ada.hand_in(WORTH[3])
        until(lambda: link.points("ada") == 3)
        assert "ada,Ada,3,3,graded" in tutor.get("grades.csv").text and "Ada" in tutor.read("report")
        if not sandbox_problem():
            ben = launched(lms, link, "ben")
            assert "PermissionError" in ben.read(ben.hand_in(CONNECTING.format(port=database.port)))


def test_an_upload_waits_for_the_clusters_first_worker(own_course, lms, tmp_path):
    pytest.importorskip("distributed")
    configure(own_course, assignments={})
    port, dask = free_port(), [sys.executable, "-m", "dask"]
    address, quiet = f"tcp://127.0.0.1:{port}", {"stderr": subprocess.DEVNULL, "cwd": tmp_path}
    on_loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    cluster = [subprocess.Popen([*dask, "scheduler", "--port", str(port), *on_loopback], **quiet)]
    service = Service(own_course, "--cluster", address, "--database", "sqlite")
    try:
        until(lambda: listens(port))
        service.start(wait=False)
        until(lambda: listens(service.port))
        assert requests.get(f"{service.url}/health").ok
        service.register(lms)
        ada = launched(lms, lms.add_link(), "ada")
        assert "will be graded even if you close this page" in ada.upload(WORTH[3]).text
        cluster.append(
            subprocess.Popen([*dask, "worker", address, "--no-nanny", "--nthreads=1", *on_loopback], **quiet)
        )
        until(lambda: ada.link.points("ada") == 3, 120)
    finally:
        for process in filter(None, [service.process, *reversed(cluster)]):
            process.terminate()
            process.wait(30)
