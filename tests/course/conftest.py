import pytest
from click.testing import CliRunner

from autograder.cli import main
from autograder.course.scaffold import create_course


@pytest.fixture
def starter(tmp_path, monkeypatch):
    """A new course, as the working directory."""
    create_course(tmp_path / "course")
    monkeypatch.chdir(tmp_path / "course")
    return tmp_path / "course"


@pytest.fixture
def run():
    return lambda *args: CliRunner().invoke(main, [str(arg) for arg in args], catch_exceptions=False)
