"""Canvas's "Download Submissions", gradebook CSV and "Re-Upload Submissions"."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import NamedTuple

from autograder.errors import UsageError
from autograder.lms.download import (
    FEEDBACK,
    GRADES,
    PAGE,
    Download,
    HandIn,
    Member,
    Request,
    is_same_name,
    label,
    outnumber,
)
from autograder.lms.table import Row, Table, decimal_mark, folded, read_number, read_table, scaled
from autograder.lms.wording import full_text
from autograder.results import Result
from autograder.submissions.archive import Entry, without_litter

_ANONYMOUS = re.compile(
    r"(?P<name>)(?P<late>LATE_)?anon_(?P<id>[A-Za-z0-9]{5})_(?=[1-9]\d*_.|(text|link)\.html$)"
)
_AFTER_THE_NAME = re.compile(
    r"_(?=(?P<late>LATE_|late_)?(?P<id>[1-9]\d*)_(?P<rest>[1-9]\d*_.+|(text|link)\.html)$)"
)
_ASSIGNMENT = re.compile(r"(?P<title>.*?)\s*\((?P<id>\d+)\)", re.DOTALL)
_POINTS = "    Points Possible"
_POSTING = {"muted": "Muted", "manual posting": "Manual Posting", "": ""}
_LOCKED = {"ex": "the student is excused", "n/a": "Canvas hides this grade or has not assigned the work"}
_TITLES = ("SIS User ID", "SIS Login ID", "Integration ID", "Root Account", "Section")


class _FileName(NamedTuple):
    name: str
    id: str
    is_late: bool
    attachment: str
    """Empty for a typed text or link."""
    file: str

    @classmethod
    def of(cls, name: str, user: str, late: str | None, rest: str) -> "_FileName":
        attachment, _, file = rest.partition("_")
        return cls(name, user, bool(late), attachment if file else "", file or rest)


def _readings(entry: Entry) -> Iterator[_FileName]:
    """More than one where numbers follow each other: group_1_42_9001_a.py, ada_42_9001_1_intro.py."""
    if entry.folders:
        return
    if match := _ANONYMOUS.match(entry.name):
        yield _FileName.of("", f"anon-{match['id']}", match["late"], entry.name[match.end() :])
        return
    for match in _AFTER_THE_NAME.finditer(entry.name):
        name = entry.name[: match.start()]
        if name == name.lower() and not re.search(r"[\s!-,./:-@]|_\d+_|_late$", name):
            yield _FileName.of(name, match["id"], match["late"], match["rest"])


def _likeliest(readings: list[_FileName]) -> _FileName | None:
    """A small number is rather a group's than a user's, if an upload's larger id follows the next one."""
    if len(readings) > 1 and len(readings[0].id) <= 2:
        return max(readings, key=lambda file: int(file.attachment or 0))
    return next(iter(readings), None)


def _look_like_ids(files: list[_FileName]) -> bool:
    """Not like the numbers that people type: ada_2027_1_hw.py, hw_1_2_final.py, ada_20270115_2359_hw.py."""
    users = {file.id for file in files}
    uploads = [file.attachment for file in files if file.attachment]
    return (
        len({(file.id, file.name) for file in files}) == len(users)
        and len(set(uploads)) == len(uploads)
        and any(len(upload) > 2 for upload in uploads)
        and not all(re.fullmatch(r"\d|20\d\d[01]\d[0-3]\d", user) for user in users)
    )


def _is_posting(row: Row, points: Row) -> bool:
    """Canvas has several wordings for its row of posting policies, which it puts above the maxima."""
    return row.line < points.line or all(folded(cell) in _POSTING for cell in row.cells)


def _words(title: str) -> str:
    return " " + " ".join(re.findall(r"[^\W\d_]+|\d+", folded(title))) + " "


class Canvas(Download):
    lms = "Canvas"

    @staticmethod
    def recognises(entries: list[Entry]) -> bool:
        named = [(entry, _likeliest(list(_readings(entry)))) for entry in entries]
        files = [file for _, file in named if file]
        others = (entry for entry, file in named if not file)
        return _look_like_ids(files) and outnumber(len({file.id for file in files}), others)

    def __init__(self, entries: list[Entry], request: Request) -> None:
        super().__init__(entries, request)
        if request.worksheet:
            self._read_gradebook(
                read_table(
                    *request.worksheet,
                    lambda header: "id" in header and not header.isdisjoint(("student", "lastname")),
                    "Canvas's gradebook export",
                )
            )
        self._roster = {member.id: member for member in self.members}
        self._read_download(entries)
        self._remark_on_groups()

    def _read_download(self, entries: list[Entry]) -> None:
        found: dict[str, HandIn] = {}
        for entry in entries:
            if not (file := self._choose(list(_readings(entry)))):
                if entry.is_code:
                    self.pass_over(entry.name)
                continue
            hand_in = found.setdefault(file.id, HandIn(file.id, file.name))
            hand_in.is_late |= file.is_late
            hand_in.is_typed |= not file.attachment
            if file.attachment and without_litter([own := entry.at(file.file)]):
                hand_in.files.append(own)
                hand_in.places.append(entry.name.removesuffix(file.file))
        self.hand_ins = list(found.values())
        if self.table and any(user.startswith("anon-") for user in found):
            raise UsageError(
                "This download is anonymous, and Canvas's gradebook does not know its ids. Leave out --worksheet,"
                " or post the grades to lift the anonymity and download both files again."
            )

    def _choose(self, readings: list[_FileName]) -> _FileName | None:
        known = [file for file in readings if file.id in self._roster]
        if len(known) > 1:
            return next((file for file in known if self._is_own(file.id, file.name)), None)
        return _likeliest(known or readings)

    def _is_own(self, user: str, name: str) -> bool:
        return is_same_name(name, self._roster[user].name)

    def _remark_on_groups(self) -> None:
        if not self.table:
            self.remark("If this is a group assignment: the download names only one member of each group")
        for hand_in in self.hand_ins:
            if member := self._roster.get(hand_in.id):
                hand_in.members = [member]
                if self._is_own(hand_in.id, hand_in.name):
                    hand_in.name = member.name
                else:
                    self.remark(
                        "Probably groups. The download does not say who is in them, so one member's row is filled"
                        " and the others count as having no submission. Check their grades after the import",
                        f"{hand_in.name} in the row of {label(member)}",
                    )

    def _read_gradebook(self, table: Table) -> None:
        self.table = table
        names = [
            i for title in ("Student", "LastName", "FirstName") if (i := table.column(title)) is not None
        ]
        user = table.required("ID")
        for title in _TITLES:
            table.column(title)
        if [*names, user] != list(range(len(names) + 1)):
            raise table.error('Canvas needs the columns "Student" and "ID" first. Export the gradebook again')
        points = next((row for row in table.rows if folded(row.cells[0]) == folded(_POINTS)), None)
        if points is None:
            raise table.error('the row "Points Possible" is missing. Export the gradebook again')
        points.cells[0] = _POINTS
        self._column = self._find_column(table, points)
        self._maximum = table.maximum(points, self._column)
        self._mark = decimal_mark((row.cells[self._column] for row in (points, *table.rows)), ".")
        students = []
        for row in table.rows:
            if not any(cell.strip() for cell in row.cells[: user + 1]) and _is_posting(row, points):
                row.cells[:] = [_POSTING.get(folded(cell), cell) for cell in row.cells]
            elif row is not points:
                students.append(row)
        for number, row in table.by_id(students, user).items():
            name = ", ".join(row.cells[index].strip() for index in names)
            self.members.append(Member(number, name, row, _LOCKED.get(folded(row.cells[self._column]), "")))

    def _find_column(self, table: Table, points: Row) -> int:
        matches = {index: _ASSIGNMENT.fullmatch(title) for index, title in enumerate(table.header)}
        columns = {i: m for i, m in matches.items() if m and not points.cells[i].strip().startswith("(")}
        wanted = _words(self.request.column or self.request.assignment)
        choices = [
            [i for i, m in columns.items() if wanted in (_words(m["id"]), _words(m[0]))],
            [i for i, m in columns.items() if wanted == _words(m["title"])],
            [i for i, m in columns.items() if wanted in _words(m["title"])],
        ]
        found = next(filter(None, choices), [])
        if not found and not self.request.column and len(found := list(columns)) == 1:
            self.remark(
                f"The grades are in the export's only assignment, though its title does not say"
                f" {self.request.assignment}. Check that it is the right one, since an unpublished one is not exported",
                table.header[found[0]],
            )
        if len(found) == 1:
            return found[0]
        if not columns:
            raise table.error(
                'there is no assignment\'s column, which reads "Title (123)". Publish the assignment'
            )
        listed = ", ".join(f'"{match[0]}"' for match in columns.values())
        raise table.error(f"say with --column, by title or number, which column gets the grades: {listed}")

    @property
    def target(self) -> str:
        if not self.table:
            return ""
        title = self.table.header[self._column]
        return f'{super().target}, column "{title}", out of {self._maximum.normalize():f} points'

    def fill(self, member: Member, result: Result) -> bool:
        before, grade = member.row.cells[self._column], scaled(result, self._maximum, self._mark)
        member.row.cells[self._column] = grade
        return bool(before.strip()) and read_number(before) != read_number(grade)

    def feedback(self, hand_in: HandIn, result: Result, page: bytes) -> dict[str, bytes]:
        """Canvas renames feedback to the upload whose id it bears, so it must be of that file's type."""
        uploads = list(zip(hand_in.files, hand_in.places, strict=True))
        if not uploads:
            return {}
        graded = (result.file or "").partition("/")[0]
        upload, place = max(uploads, key=lambda pair: (pair[0].name == graded, pair[0].is_code))
        if upload.suffix == ".py":
            text = "".join(f"# {line}".rstrip() + "\n" for line in ["", "", *full_text(result).splitlines()])
            return {f"{place}feedback.py": text.encode()}
        if upload.suffix == ".ipynb":
            return {f"{place}feedback.ipynb": _notebook(result)}
        if upload.suffix == ".zip":
            packed = io.BytesIO()
            with zipfile.ZipFile(packed, "w") as archive:
                archive.writestr(zipfile.ZipInfo(PAGE), page, zipfile.ZIP_DEFLATED)
            return {f"{place}feedback.zip": packed.getvalue()}
        return {place + PAGE: page}

    def steps(self) -> list[str]:
        grades = (
            f'Under Grades, choose Import and give upload/{GRADES}. Check that the preview changes only "'
            f'{self.table.header[self._column]}": older values in other columns would be imported too, so use a'
            " fresh export. Canvas's own late policy applies on top."
            if self.table
            else "For grades, choose Export under Grades, and run this command again with --worksheet FILE."
        )
        return [
            grades,
            f'On the assignment\'s page, choose "Re-Upload Submissions" and give upload/{FEEDBACK}. Each file becomes a'
            " comment's attachment under the name of the student's own file. Every upload adds new comments.",
        ]


def _notebook(result: Result) -> bytes:
    """An indented block stays text in Markdown, whatever is in it."""
    import nbformat

    source = "\n".join(f"    {line}" for line in full_text(result).splitlines())
    cell = nbformat.v4.new_markdown_cell(source, id="feedback")
    return str(nbformat.v4.writes(nbformat.v4.new_notebook(cells=[cell]))).encode()
