"""Telling plain folders from downloads, archives that are refused, and what a submission may hold."""

import io
import stat
import struct
import zipfile
from datetime import UTC, datetime

import pytest

from autograder.errors import UsageError
from autograder.submissions import archive, gathering
from tests.lms.samples import ENGLISH, moodle, refusal_of, unpack, zipped


def link(name):
    info = zipfile.ZipInfo(name)
    info.external_attr = (stat.S_IFLNK | 0o777) << 16
    return info


def patched(content, offset, layout, value):
    """With one field of the last record in the zip's index changed."""
    data = bytearray(content)
    struct.pack_into(layout, data, content.rindex(b"PK\x01\x02") + offset, value)
    return bytes(data)


@pytest.mark.parametrize(
    "paths",
    [
        ["ada/starter.py", "bob/work/starter.ipynb", "cy.py"],
        ["ada/starter.py", "ada/helper.py"],
        ["ada/hw_1_2_final.py"],
        ["ada_2027_1_hw.py", "bob_2027_1_hw.py"],
        ["ada_1234567_2027_hw.py", "bob_2345678_2027_hw.py"],
        ["ada_20270115_2359_hw.py", "bob_20270114_1201_hw.py"],
        ["ada/ada_42_9001_hw.py", "bob/bob_43_9002_hw.py"],
        ["ada_42_9001_hw.py", "bob.py", "cy.py"],
        ["Fake_Ada_ml_1234/starter.py", "Fake_Bob_ml_2345/starter.py"],
        ["Team 1/starter.py", "Team 2/starter.py", "status.csv"],
        [f"ada/{moodle('Ada', 1)}", "bob/starter.py"],
    ],
)
def test_plain_folders_and_zips_are_no_download_and_read_alike(trip, tmp_path, paths):
    files = dict.fromkeys(paths, "3")
    from_zip, from_folder = trip(files), trip(unpack(files, tmp_path / "Submissions"))
    assert from_zip.lms is from_folder.lms is None
    assert from_zip.submissions == from_folder.submissions
    assert not from_zip.folder.exists()


@pytest.mark.parametrize(
    "paths",
    [
        ["submissions/ada.py", "submissions/bob.py"],
        ["download/ada.py", "download/bob/a.py"],
        ["week 1/ada/a.py", "week 1/bob/a.py", "__MACOSX/week 1/._ada"],
        ["ada\\a.py", "bob\\a.py"],
    ],
)
def test_a_zipped_class_folder_is_not_one_student(trip, paths):
    assert set(trip(dict.fromkeys(paths, "3")).submissions) == {"ada", "bob"}


def test_a_zip_in_nbgraders_layout_keeps_its_times(trip):
    stamp = "2027-01-15 22:41:07 CET"
    files = {
        f"submitted/{folder}/{name}": content
        for folder in ("ada/starter", "ada/other", "bob/other")
        for name, content in {"timestamp.txt": stamp, "a.py": folder}.items()
    }
    done = trip(files)
    assert list(done.submissions) == ["ada"]
    assert done.submissions["ada"].files == {"a.py": b"ada/starter"}
    assert done.submissions["ada"].submitted_at == datetime(2027, 1, 15, 21, 41, 7, tzinfo=UTC)
    assert "bob" in done.warnings[0]


def test_recognition_can_be_switched_off(trip):
    assert list(trip({"ada_42_9001_hw.py": "3"}, lms="none").submissions) == ["ada_42_9001_hw"]


def test_a_worksheet_without_a_download_is_refused(trip):
    with pytest.raises(UsageError, match="--worksheet needs a download"):
        trip({"ada.py": "3"}, [ENGLISH])


@pytest.mark.parametrize("name", ["Jörg".encode(), "Jo\u0308rg".encode(), "Jörg".encode("cp437")])
def test_umlauts_from_each_systems_zip_tool(trip, name):
    placeholder = "J" * len(name)
    content = zipped({moodle(placeholder, 1): "3"}).replace(placeholder.encode(), name)
    assert trip(content).submissions["1"].name == "Jörg"


GOOD = {moodle("Good", 1): "3"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (zipped({**GOOD, "a/../../x.py": ""}), "leads out of it"),
        (zipped({**GOOD, "a\\..\\..\\x.py": ""}), "leads out of it"),
        (zipped({**GOOD, "/tmp/x.py": ""}), "leads out of it"),
        (zipped({**GOOD, "C:\\x.py": ""}), "leads out of it"),
        (zipped({**GOOD, link("a/x.py"): "../reference"}), "holds a link"),
        (zipped(GOOD)[:-30], "cut short"),
        (b"text", "not a zip file"),
        (zipped({}), "no submissions"),
        (patched(zipped(GOOD), 8, "<H", 1), "password"),
        (patched(zipped(GOOD), 10, "<H", zipfile.ZIP_BZIP2), "Deflate"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_archive_is_refused_and_nothing_is_written(trip, tmp_path, content, cause):
    with pytest.raises(UsageError, match=cause):
        trip(content)
    assert [path.name for path in tmp_path.iterdir()] == ["download.zip"]


def test_too_many_bytes_are_refused_unread(trip):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as file:
        file.writestr(moodle("Big", 1), "3")
        file.infolist()[0].file_size = archive.MAX_GB * 2**30 + 1
    with pytest.raises(UsageError, match=f"more than {archive.MAX_GB} GB"):
        trip(packed.getvalue())


def test_too_many_files_are_refused_before_the_index_is_parsed(trip):
    # Parsing would fail with another message, as the records are not whole.
    index = b"PK\x01\x02" * (archive.MAX_ENTRIES + 1)
    end = struct.pack("<4s4H2LH", b"PK\x05\x06", 0, 0, 1, 1, len(index), 0, 0)
    with pytest.raises(UsageError, match="more than 200,000 files"):
        trip(index + end)


def test_a_class_of_2000_is_within_the_limits(trip):
    assert len(trip({moodle("Fake", n): "3" for n in range(1, 2001)}).feedback) == 2000


def test_a_zip_in_a_submission_is_opened_without_its_litter(trip):
    inner = {
        "hw/starter.py": "3",
        "hw/.ipynb_checkpoints/starter.py": "0",
        "__MACOSX/hw/._starter.py": "0",
        "hw/env/pyvenv.cfg": "",
        "hw/env/bin/activate_this.py": "0",
        link("hw/env/bin/python"): "/usr/bin/python3",
        "hw/more.ZIP": zipped({"data.csv": "1"}),
    }
    files = trip({moodle("A", 1, "hw.zip"): zipped(inner)}).submissions["1"].files
    assert files == {"hw.zip/hw/starter.py": b"3", "hw.zip/hw/more.ZIP/data.csv": b"1"}


@pytest.mark.parametrize(
    ("name", "content", "key"),
    [
        ("a.zip", b"not a zip", "folder-zip-unreadable"),
        ("a.zip", zipped({"../a.py": "3"}), "folder-zip-unreadable"),
        ("a.zip", zipped({"b.zip": zipped({"c.zip": zipped({"a.py": "3"})})}), "folder-zip-unreadable"),
        ("a.rar", b"Rar!", "folder-zip-unreadable"),
        ("a.zip", zipped({link("a.py"): "../a.py"}), "folder-link"),
        ("a.zip", zipped({f"{n}.py": "" for n in range(2001)}), "folder-too-many-files"),
        ("a.zip", zipped({"a.py": "0" * 2**21}), "folder-too-large"),
        ("a.zip", patched(zipped({"a.py": "0" * 2**21}), 24, "<L", 1), "folder-unreadable"),
        (
            "a.zip",
            patched(zipped({"b.zip": ""}), 24, "<L", gathering.MAX_ZIP_MB * 2**20),
            "folder-zip-too-large",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_one_students_bad_upload_needs_a_person_and_spares_the_rest(trip, name, content, key):
    done = trip({**GOOD, moodle("Bad", 2, name): content})
    assert refusal_of(done.submissions["2"]).key == key
    assert list(done.feedback.values()) == [b"page of 1"]


def test_links_in_an_unpacked_download_are_not_followed(trip, tmp_path):
    folder = unpack({**GOOD, moodle("Linked", 2, ""): ""}, tmp_path / "unpacked")
    (folder / moodle("Linked", 2)).symlink_to(folder / moodle("Good", 1))
    assert trip(folder).submissions["2"].refusal.key == "folder-link"


@pytest.mark.parametrize(
    ("uploaded", "read"),
    [
        (["tools-2.py"], ["tools.py"]),
        (["tools (1).py"], ["tools.py"]),
        (["Late Submission - tools.py"], ["tools.py"]),
        (["hw-1.py"], ["hw-1.py"]),
        (["tools.py", "tools-1.py"], ["tools.py", "tools-1.py"]),
    ],
)
def test_a_renamed_helper_gets_the_name_by_which_it_is_imported(trip, tmp_path, uploaded, read):
    files = {"ada/main.py": "from tools import mean", **{f"ada/{name}": name for name in uploaded}}
    assert set(trip(files).submissions["ada"].files) == {"main.py", *read}
