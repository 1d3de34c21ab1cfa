"""Writes DIR/upload/: what the LMS takes back, and an account of everyone who gets no grade from it."""

import io
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from autograder.errors import UsageError
from autograder.files import write_atomically
from autograder.lms.download import FEEDBACK, GRADES, Download, HandIn, label, printable
from autograder.lms.ilias import STATUS
from autograder.results import Result

FOLDER = "upload"
STEPS = "steps.txt"
_NAMES_SHOWN = 12


@dataclass(frozen=True)
class Upload:
    folder: Path
    lms: str
    files: list[str]
    remarks: dict[str, list[str]]
    steps: list[str]

    def text(self, most: int | None = _NAMES_SHOWN) -> str:
        return "\n".join(map(printable, self._lines(most)))

    def _lines(self, most: int | None) -> Iterator[str]:
        yield f"For {self.lms}, in {self.folder}: {', '.join(self.files)}"
        for sentence, names in self.remarks.items():
            yield ""
            yield f"{sentence} ({len(names)}):" if names else f"{sentence}."
            yield from (f"  {name}" for name in names[:most])
            if most and len(names) > most:
                yield f"  ... and {len(names) - most} more in {self.folder / STEPS}"
        yield ""
        yield "To upload:"
        yield from (f"  {number}. {step}" for number, step in enumerate(self.steps, 1))


def write_upload(
    download: Download, results: Callable[[], Iterable[Result]], page: Callable[[str], Path], out: Path
) -> Upload:
    """`results` goes through the class anew at each call, and `page` finds a student's feedback page."""
    hand_ins = {hand_in.id: hand_in for hand_in in download.graded}
    files: dict[str, bytes] = {}
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for result in results():
            hand_in = hand_ins[result.student]
            _enter(download, hand_in, result)
            if not result.needs_a_person:
                feedback = download.feedback(hand_in, result, page(result.student).read_bytes())
                if not feedback:
                    download.remark(f"{download.lms} cannot assign a feedback file to these", label(hand_in))
                for name, content in feedback.items():
                    archive.writestr(name, content)
        for name, content, path in download.tables(results()):
            files[name] = content
            if path:
                archive.writestr(path, content)
    files[FEEDBACK] = packed.getvalue()
    _remark_on_the_absent(download)
    upload = Upload(out / FOLDER, download.lms, list(files), download.remarks, download.steps())
    files[STEPS] = f"{upload.text(None)}\n".encode()
    try:
        for name in {GRADES, STATUS} - files.keys():
            # An earlier run's grades must not be uploaded beside this run's feedback.
            (upload.folder / name).unlink(missing_ok=True)
        for name, content in files.items():
            write_atomically(upload.folder / name, content)
    except OSError as error:
        raise UsageError(
            f"{upload.folder} cannot be written: {error.strerror}. Close any file from it and run the command again."
        ) from None
    return upload


def _enter(download: Download, hand_in: HandIn, result: Result) -> None:
    if hand_in.is_late and not (result.timing and result.timing.submitted_at):
        download.remark(
            f"Marked late by {download.lms}. The late policy applies once the decisions file gives `submitted_at`",
            label(hand_in),
        )
    if download.table and not hand_in.members:
        download.remark(
            f"Has a submission but NO ROW in {download.table.name}, so gets no grade", label(hand_in)
        )
    if result.needs_a_person:
        download.remark("Needs a person, so gets no grade and no feedback yet", label(hand_in))
        return
    for member in hand_in.members:
        if member.locked:
            download.remark(f"Row left as it was, since {member.locked}", label(member))
        elif download.fill(member, result):
            download.remark("The upload replaces a grade or comment that is already there", label(member))


def _remark_on_the_absent(download: Download) -> None:
    present = {member.id for hand_in in download.graded for member in hand_in.members}
    absent = [label(member) for member in download.members if member.id not in present]
    absent += [label(hand_in) for hand_in in download.hand_ins if hand_in.is_empty and not hand_in.members]
    if absent:
        download.remark("No submission in this download, so gets no grade", *absent)
