import os
import shutil
import zipfile
from datetime import datetime
from pathlib import Path

import pytest

from autograder.errors import UsageError
from autograder.lms.source import open_source
from autograder.submissions.folder import list_folder
from autograder.submissions.gathering import MAX_FILES
from tests.batch.results import config


def write(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(content, encoding="utf-8")


def read(root, **options):
    return {lazy.student: lazy.load() for lazy in list_folder(root, "sheet", config(), **options).submissions}


def test_both_layouts_and_their_litter(tmp_path):
    litter = [".DS_Store", "__MACOSX/ada/._a.py", "ada/.ipynb_checkpoints/a.ipynb", "ada/env/pyvenv.cfg"]
    write(
        tmp_path,
        dict.fromkeys(
            [
                *litter,
                "ada/env/bin/x.py",
                "ada/env/lib/python3/site-packages/x.py",
                "ada/._a.py",
                "out/x/result.json",
            ],
            "litter",
        ),
    )
    write(tmp_path, {"ada/a.py": "1", "ada/deep/b.ipynb": "2", "ada/data.csv": "3", "bob.v2.py": "4"})
    (tmp_path / "empty").mkdir()
    assert {student: s.files for student, s in read(tmp_path, ignore=tmp_path / "out").items()} == {
        "ada": {"a.py": b"1", "deep/b.ipynb": b"2", "data.csv": b"3"},
        "bob.v2": {"bob.v2.py": b"4"},
        "empty": {},
    }


def test_all_that_bears_one_name_is_one_submission(tmp_path):
    write(tmp_path, {"ada.py": "1", "ada.ipynb": "2", "ada/ada.py": "3"})
    assert read(tmp_path)["ada"].files == {"ada.py": b"1", "ada.ipynb": b"2", "ada/ada.py": b"3"}


def test_a_zip_is_opened_and_an_appended_suffix_is_dropped(tmp_path):
    write(tmp_path, {"bob/a.py.txt": "2", "bob/b.ipynb.JSON": "3", "bob/notes.txt": "4", "cy/work.7z": "5"})
    (tmp_path / "ada").mkdir()
    with zipfile.ZipFile(tmp_path / "ada/work.zip", "w") as packed:
        packed.writestr("a.py", "1")
    with zipfile.ZipFile(tmp_path / "ada/data.zip", "w") as packed:
        for number in range(MAX_FILES + 1):
            packed.writestr(f"{number}.png", "")
    found = read(tmp_path)
    assert {name: content for name, content in found["ada"].files.items() if content} == {
        "work.zip/a.py": b"1"
    }
    assert found["bob"].files == {"a.py": b"2", "b.ipynb": b"3", "notes.txt": b"4"}
    assert found["cy"].files == {"work.7z": b"5"}


def test_what_is_passed_over_is_named(tmp_path):
    write(tmp_path, {"ada.py": "", "notes.txt": ""})
    assert "notes.txt" in list_folder(tmp_path, "sheet", config()).warnings[0]


@pytest.mark.parametrize("packed", [False, True])
def test_nobody_vanishes(tmp_path, packed):
    files = [
        "ada/pyvenv.cfg",
        "ada/bin/pip.py",
        "ada/a.py",
        "ada/lib/b.py",
        ".bob/a.py",
        "cy/.a.py",
        "di.rar",
    ]
    write(tmp_path / "in", dict.fromkeys([*files, "ed.pdf", "fay.py.txt", "gu\u0308l.py", ".git/x.py"], "1"))
    path = Path(shutil.make_archive(tmp_path / "all", "zip", tmp_path / "in")) if packed else tmp_path / "in"
    with open_source(path, "sheet", config()) as source:
        found = {lazy.student: sorted(lazy.load().files) for lazy in source.listing.submissions}
    assert found == {
        **{"ada": ["a.py", "lib/b.py"], ".bob": ["a.py"], "cy": [".a.py"], "di": ["di.rar"]},
        **{"ed": ["ed.pdf"], "fay": ["fay.py"], "gül": ["gül.py"]},
    }


def test_a_name_in_moodle_may_begin_with_a_dot(tmp_path):
    write(tmp_path, {". Name_7_assignsubmission_file/a.py": "1", "Ada L_8_assignsubmission_file/a.py": "2"})
    with open_source(tmp_path, "sheet", config()) as source:
        found = {lazy.student: lazy.load().files for lazy in source.listing.submissions}
    assert found == {"7": {"a.py": b"1"}, "8": {"a.py": b"2"}}


def test_no_submissions(tmp_path):
    with pytest.raises(UsageError, match="no submissions"):
        read(tmp_path)


def test_a_name_that_is_not_unicode(tmp_path):
    write(tmp_path, {os.fsdecode(b"m\xfcller/l\xf6sung.py"): "1"})
    assert read(tmp_path)["m\\xfcller"].files == {"l\\xf6sung.py": b"1"}


def test_links_and_pipes_are_never_opened(tmp_path):
    write(
        tmp_path,
        {
            "reference/solution.py": "secret",
            "in/ada/own.py": "1",
            "in/eve/notes.txt": "",
            "in/hal/own.py": "1",
        },
    )
    for link in ("hal/a.py", "eve/a.py", "fay.py"):
        (tmp_path / "in" / link).symlink_to(tmp_path / "reference/solution.py")
    for link in ("ada/folder", "gil"):
        (tmp_path / "in" / link).symlink_to(tmp_path / "reference")
    os.mkfifo(tmp_path / "in/ada/pipe")
    found = read(tmp_path / "in")
    assert (found["ada"].files, found["ada"].refusal) == ({"own.py": b"1"}, None)
    for student in ("eve", "fay", "gil", "hal"):
        assert (found[student].files, found[student].refusal.key) == ({}, "folder-link")


def test_limits(tmp_path):
    write(tmp_path, {"big/a.ipynb": "", "data/a.py": "1", "data/images.npy": ""})
    write(tmp_path, {f"many/{n}.png": "" for n in range(MAX_FILES + 1)})
    for name in ("big/a.ipynb", "data/images.npy"):
        os.truncate(tmp_path / name, 2**36)
    assert {student: s.refusal and s.refusal.key for student, s in read(tmp_path).items()} == {
        "big": "folder-too-large",
        "data": None,
        "many": "folder-too-many-files",
    }


def test_nbgraders_submitted_folder(tmp_path):
    stamp = "2027-01-15 10:00:00.123456 UTC"
    root = tmp_path / "submitted"
    write(root, {"ada/sheet/a.ipynb": "1", "ada/sheet/timestamp.txt": stamp, "ada/other/a.ipynb": "2"})
    write(root, {"bob/other/a.ipynb": "3", "bob/other/timestamp.txt": stamp})
    write(root, {"cy/sheet/a.ipynb": "4", "cy/other/a.ipynb": "5"})
    assert {student: (s.files, s.submitted_at) for student, s in read(root).items()} == {
        "ada": ({"a.ipynb": b"1"}, datetime.fromisoformat("2027-01-15 10:00:00.123456Z")),
        "cy": ({"a.ipynb": b"4"}, None),
    }
    assert list_folder(root, "sheet", config()).warnings == [
        "Handed in other assignments, but not sheet: bob"
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2027-01-15 10:00:00.000000 UTC", "2027-01-15 10:00Z"),
        ("2027-01-15 10:00:00", "2027-01-15 10:00Z"),
        ("\ufeff2027-01-15 10:00:00 CET\r\n", "2027-01-15 09:00Z"),
        ("2027-10-31 02:30:00 CEST", "2027-10-31 00:30Z"),
        ("2027-10-31 02:30:00 CET", "2027-10-31 01:30Z"),
        ("2027-01-15 10:00:00.5 -0500", "2027-01-15 15:00:00.5Z"),
        ("2027-01-15 10:00:00 +03", "2027-01-15 07:00Z"),
        ("2027-01-15T10:00:00Z", "2027-01-15 10:00Z"),
        ("2027-01-15 10:00:00 CST", None),
        ("0001-01-01 00:00+05:00", None),
        ("2027-01-15", None),
        ("yesterday", None),
        ("", None),
    ],
)
def test_timestamps(tmp_path, text, expected):
    write(tmp_path, {"ada/sheet/timestamp.txt": text})
    assert read(tmp_path)["ada"].submitted_at == (expected and datetime.fromisoformat(expected))
