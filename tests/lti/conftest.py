import pytest

from tests.importing.conftest import run
from tests.importing.notebooks import checking, notebook_of, saved, solution
from tests.lti.courses import CUBE, hours_from_now, make_course
from tests.lti.lms import INSTRUCTOR, Lms
from tests.lti.service import Service, Visitor


@pytest.fixture(scope="package")
def service(tmp_path_factory):
    """Tests share it, and each makes its own activities."""
    course = make_course(
        tmp_path_factory.mktemp("lti") / "course",
        limited={"attempts": 2, "counts": "last"},
        late={"deadline": hours_from_now(-30), "late_policy": {"percent_per_day": 10}},
        ahead={
            "deadline": hours_from_now(30),
            "late_policy": {"percent_per_day": 10, "max_percent": 25, "zero_after_days": 4},
        },
        closed={"deadline": hours_from_now(-1), "late_policy": {"zero_after_days": 0}},
        fragile={"attempts": 1},
        strict={"attempts": 2, "deadline": hours_from_now(-30), "late_policy": {"percent_per_day": 10}},
        odd={"points": {"error_slope": 10.5}},
    )
    (source := course / "source" / "theirs").mkdir(parents=True)
    cells = solution("cube", CUBE), checking("cube-test", "assert cube(2) == 8", 3)
    (source / "cubes.ipynb").write_bytes(saved(notebook_of(*cells)))
    run(course, "import", source)
    with Service(course) as running:
        yield running
    assert "Traceback" not in running.log.read_text()


def _registered(service, flavour):
    lms = Lms(flavour)
    lms.number = service.register(lms)
    yield lms
    lms.stop()


@pytest.fixture(scope="package")
def moodle(service):
    yield from _registered(service, "moodle")


@pytest.fixture(scope="package")
def canvas(service):
    yield from _registered(service, "canvas")


@pytest.fixture
def activity(moodle):
    """Makes a new activity, and launches a student and an instructor into it."""

    def make(assignment="starter", lms=moodle, **options):
        link = lms.add_link(assignment, **options)
        student, instructor = Visitor(lms, link, "ada"), Visitor(lms, link, "tutor", roles=[INSTRUCTOR])
        assert student.launch().ok and instructor.launch().ok
        return link, student, instructor

    return make
