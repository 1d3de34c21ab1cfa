"""Which addresses are accepted."""

import pytest

from autograder.errors import UsageError
from autograder.lti.addresses import lms_url, origin, own_url

pytestmark = pytest.mark.lti


def test_the_services_own_address():
    assert own_url("https://Grader.Example.edu:443/ml/") == "https://grader.example.edu/ml"
    assert own_url("http://localhost:8000") == "http://localhost:8000"
    for url in (
        "grader.example.edu",
        "http://grader.example.edu",
        "https://a.example/?x",
        "https://u@a.example",
    ):
        with pytest.raises(UsageError):
            own_url(url)


def test_an_lms_needs_https_unless_all_is_on_loopback():
    assert lms_url("http://127.0.0.1:81/a", "http://localhost")
    assert lms_url("https://lms.example/a?b", "https://grader.example")
    for url, own in [
        ("http://127.0.0.1:81/a", "https://grader.example"),
        ("http://lms.example", "http://localhost"),
        ("http://localhost@lms.example", "http://localhost"),
        ("javascript:alert(1)", "http://localhost"),
        (None, "http://localhost"),
    ]:
        with pytest.raises(UsageError):
            lms_url(url, own)
    assert origin("https://lms.example; script-src *") is None
