"""Moodle's "Download all submissions", offline grading worksheet and zip of feedback files."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from html import unescape
from typing import NamedTuple

from autograder.lms.download import (
    FEEDBACK,
    GRADES,
    Download,
    HandIn,
    Member,
    Request,
    is_same_name,
    label,
    outnumber,
)
from autograder.lms.table import Row, Table, decimal_mark, folded, read_number, read_table, scaled, write_csv
from autograder.lms.wording import comment_html
from autograder.results import Result
from autograder.submissions.archive import Entry, by_top

_NAME = re.compile(
    r"(?P<place>(?P<name>.*?)(?:_(?P<number>[0-9]+))?)_assignsubmission_(?P<plugin>[a-z0-9]+)(?:_(?P<file>.*))?"
)
_LATE = re.compile(r"\b(late|zu spät)\b")
_HIDDEN = re.compile("Participant|Teilnehmer")
_DRAFT = ("draft", "entwurf")


class _Titles(NamedTuple):
    language: str = "English"
    id: str = "Identifier"
    name: str = "Full name"
    group: str = "Group"
    grade: str = "Grade"
    maximum: str = "Maximum Grade"
    scale: str = "Scale"
    changeable: str = "Grade can be changed"
    modified: str = "Last modified (grade)"
    comment: str = "Feedback comments"


_ENGLISH = _Titles()
_GERMAN = _Titles(
    language="German",
    id="ID",
    name="Vollständiger Name",
    group="Gruppe",
    grade="Bewertung",
    maximum="Bestwertung",
    scale="Skala",
    changeable="Bewertung kann geändert werden",
    modified="Zuletzt geändert (Bewertung)",
    comment="Feedback als Kommentar",
)


def _titles_of(header: set[str]) -> _Titles | None:
    return next((t for t in (_ENGLISH, _GERMAN) if {folded(t.id), folded(t.grade)} <= header), None)


def _as_in_a_file_name(name: str) -> str:
    """Moodle drops these characters from a folder's name, some after escaping them for HTML."""
    return folded(re.sub(r"&?(amp|lt|gt|quot);|[&<>\"`|':\\/*?]", "", name.replace("_", " ")))


def _is_same_comment(cell: str, html: str) -> bool:
    """Moodle exports a comment without its tags, with other spacing, and with only some entities decoded."""
    text = re.sub(r"<[^>]*>", "", html)
    return cell == html or "".join(unescape(cell).split()) == "".join(unescape(text).split())


class Moodle(Download):
    lms = "Moodle"
    ids_last = False

    @staticmethod
    def recognises(entries: list[Entry]) -> bool:
        matches = {top: _NAME.fullmatch(top) for top in by_top(entries)}
        places = {match["place"] for match in matches.values() if match}
        return outnumber(len(places), (entry for entry in entries if not matches[entry.path[0]]))

    def __init__(self, entries: list[Entry], request: Request) -> None:
        super().__init__(entries, request)
        self._read_download(entries)
        self._has_teams = False
        self._filled: list[Row] = []
        if request.worksheet:
            expected = "Moodle's grading worksheet in English or German"
            self._read_worksheet(read_table(*request.worksheet, lambda h: bool(_titles_of(h)), expected))
        else:
            self.remark(
                "If this is a group assignment: the download does not say who is in a group. The worksheet does"
            )

    def _read_download(self, entries: list[Entry]) -> None:
        found: dict[str, HandIn] = {}
        for top, group in by_top(entries).items():
            if not (match := _NAME.fullmatch(top)):
                if any(entry.is_code for entry in group):
                    self.pass_over(top)
                continue
            number = match["number"] or "default"
            # Moodle assigns feedback by the number, and passes over a name that begins with a dot or a tilde.
            place = re.sub(r"^[.~\s]+(_?)", lambda m: "x_" if m[1] else "", match["place"])
            place += "_assignsubmission_file"
            hand_in = found.setdefault(number, HandIn(number, match["name"], places=[place]))
            if match["plugin"] == "file":
                paths = ((entry, (*filter(None, [match["file"]]), *entry.path[1:])) for entry in group)
                hand_in.files += [entry.at(*path) for entry, path in paths if path]
            else:
                hand_in.is_typed |= any(entry.size for entry in group)
        self.hand_ins = list(found.values())
        if default := found.get("default"):
            default.places.clear()

    def _read_worksheet(self, table: Table) -> None:
        self.table = table
        titles = self._titles = _titles_of(set(map(folded, table.header))) or _ENGLISH
        self._grade, self._comment = table.required(titles.grade), table.column(titles.comment)
        table.required(titles.modified)
        identifier = table.required(titles.id)
        rows = table.by_id(table.rows, identifier, r"\D+?(\d+)")
        self._read_maximum(table)
        name, changeable, status = map(table.column, (titles.name, titles.changeable, "Status"))
        for number, row in rows.items():
            member = Member(number, row.cells[name].strip() if name is not None else "", row)
            member.alias = row.cells[identifier]
            if changeable is not None and folded(row.cells[changeable]) in ("no", "nein"):
                member.locked = "the grade is locked in Moodle"
            self.members.append(member)
        if (group := table.column(titles.group)) is not None:
            self._match_teams(group)
        else:
            self._match_people()
        for hand_in in self.graded if status is not None else ():
            states = [folded(member.row.cells[status or 0]) for member in hand_in.members]
            hand_in.is_late = any(map(_LATE.search, states))
            if any(state.startswith(_DRAFT) for state in states):
                self.remark("Graded, though only a draft in Moodle", label(hand_in))
        if self._comment is None:
            self.remark(f'The worksheet has no column "{titles.comment}", so it carries only grades')

    def _read_maximum(self, table: Table) -> None:
        if table.column(self._titles.scale) is not None:
            raise table.error(
                "the assignment is graded on a scale. Set its grade type to points and download the file again"
            )
        if not table.rows:
            raise table.error(
                "there is no participant in it. Clear the filters in Moodle and download it again"
            )
        column = table.required(self._titles.maximum)
        usual_mark = "," if self._titles is _GERMAN else "."
        self._maximum = table.maximum(table.rows[0], column, usual_mark)
        for row in table.rows:
            if table.maximum(row, column, usual_mark) != self._maximum:
                raise table.error(f"the maximum differs from that in line {table.rows[0].line}", row)
        # In English, Moodle would read a spreadsheet's 7,5 as 7.
        self._mark = decimal_mark([table.rows[0].cells[column]], ",") if self._titles is _GERMAN else "."

    def _match_people(self) -> None:
        members = {member.id: member for member in self.members}
        for hand_in in self.hand_ins:
            if not (member := members.get(hand_in.id)):
                continue
            hand_in.members = [member]
            names = map(_as_in_a_file_name, (hand_in.name, member.name))
            if _HIDDEN.match(hand_in.name) or (member.name and is_same_name(*names)):
                hand_in.name = member.name or member.alias
            elif member.name:
                self.remark(
                    "Matched by number, but the names differ. If these are groups, DO NOT UPLOAD: their numbers are"
                    f' not participants\', and the worksheet needs its column "{self._titles.group}"',
                    f"{hand_in.name} in the row of {label(member)}",
                )

    def _match_teams(self, column: int) -> None:
        """A folder's number is now the group's, which the worksheet lacks and a participant may share."""
        self._has_teams = True
        group_of = {member.id: member.row.cells[column].strip() for member in self.members}
        teams: dict[str, list[Member]] = {}
        for member in self.members:
            teams.setdefault(_as_in_a_file_name(group_of[member.id]), []).append(member)
        folders = Counter(_as_in_a_file_name(hand_in.name) for hand_in in self.hand_ins)
        merged: dict[str, HandIn] = {}
        for hand_in in self.hand_ins:
            name, own = _as_in_a_file_name(hand_in.name), _as_in_a_file_name(group_of.get(hand_in.id, ""))
            # Older releases repeat a team's files in a folder "<group>-<member>_<participant>" for each.
            is_copy = name not in teams and bool(own) and name.startswith(f"{own}-")
            members = teams.get(own if is_copy else name, [])
            if len({group_of[member.id] for member in members}) > 1 or (folders[name] > 1 and not is_copy):
                self.remark("Several groups have this name. Rename them in Moodle", hand_in.name)
                members = []
            if is_copy and members:
                hand_in.id = f"team-{min(int(m.id) for m in members)}"
            else:
                hand_in.id = f"group-{hand_in.id}"
            if members:
                hand_in.name = group_of[members[0].id]
            hand_in.members = members
            if (first := merged.setdefault(hand_in.id, hand_in)) is not hand_in:
                first.places += hand_in.places
        self.hand_ins = list(merged.values())

    @property
    def target(self) -> str:
        return f"{super().target}, out of {self._maximum.normalize():f} points" if self.table else ""

    def fill(self, member: Member, result: Result) -> bool:
        cells, grade = member.row.cells, scaled(result, self._maximum, self._mark)
        replaces = read_number(cells[self._grade], self._mark) not in (None, read_number(grade, self._mark))
        cells[self._grade] = grade
        if self._comment is not None:
            comment = comment_html(result)
            before = cells[self._comment].strip()
            replaces |= bool(before) and not _is_same_comment(before, comment)
            cells[self._comment] = comment
        if not read_number(grade, self._mark):
            self.remark(
                "Moodle after 5.1 may not import a grade of 0, and then keeps any earlier grade. Check these"
                " after the upload, and enter the 0 by hand",
                label(member),
            )
        self._filled.append(member.row)
        return replaces

    def tables(self, results: Iterable[Result]) -> Iterator[tuple[str, bytes, str | None]]:
        """Only the filled rows: Moodle would store another's rounded grade, and its comment without the links."""
        if self.table:
            rows = sorted(self._filled, key=lambda row: row.line)
            yield GRADES, write_csv([self.table.header, *(row.cells for row in rows)]), None

    def steps(self) -> list[str]:
        files = f'Choose "Upload multiple feedback files in a zip" and give upload/{FEEDBACK}.'
        if self._has_teams or not self.table:
            files += " For groups, check in the preview that each file goes to the right people."
        if not self.table:
            return [
                'For grades, switch on the feedback type "Offline grading worksheet", choose "Download grading'
                ' worksheet", and run this command again with --worksheet FILE. Upload the grades first.',
                f'Switch on the feedback type "Feedback files". {files}',
            ]
        return [
            f"Set your Moodle language to {self._titles.language}, the worksheet's. Do not open upload/{GRADES} in a"
            " spreadsheet and save it.",
            f'On the submissions page, choose "Upload grading worksheet" and give upload/{GRADES}, with the encoding'
            " UTF-8 and the separator comma.",
            'Tick "Allow updating records that have been modified more recently in Moodle than in the'
            ' spreadsheet", or Moodle may skip students. That also replaces what was entered for these students since'
            " you downloaded the worksheet, so use a fresh one.",
            f'Only then upload the feedback, which needs the feedback type "Feedback files". {files}',
        ]
