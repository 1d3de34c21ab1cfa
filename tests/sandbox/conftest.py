import tempfile
from pathlib import Path

import pytest

from autograder.sandbox import SubprocessLauncher, open_launcher
from tests.sandbox.driving import ENTRY, LIMITS, require_sandbox


@pytest.fixture(scope="session")
def sandbox():
    require_sandbox()
    with open_launcher(["numpy"], LIMITS, entry=ENTRY) as launcher:
        yield launcher


@pytest.fixture(scope="session", params=["sandbox", "subprocess"])
def launcher(request):
    if request.param == "sandbox":
        yield request.getfixturevalue("sandbox")
    else:
        with SubprocessLauncher(["numpy"], LIMITS, entry=ENTRY) as launcher:
            yield launcher


@pytest.fixture
def child(launcher):
    with launcher.start() as child:
        yield child


@pytest.fixture
def confined(sandbox):
    with sandbox.start() as child:
        yield child


@pytest.fixture
def public_folder():
    """Unlike tmp_path, other users can reach it."""
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o777)
        yield Path(name)
