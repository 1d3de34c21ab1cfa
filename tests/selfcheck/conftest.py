import pytest

from tests.selfcheck.sheets import copy_release


@pytest.fixture(autouse=True)
def in_english(monkeypatch):
    monkeypatch.setenv("AUTOGRADER_LANG", "en")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A fresh release, which is also the working directory. Its name is one that students' folders have."""
    copy = copy_release(tmp_path / "Übung 1+2 (neu)")
    monkeypatch.chdir(copy)
    return copy
