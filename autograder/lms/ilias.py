"""An ILIAS exercise's "Download all Submissions", its multi-feedback zip, and a plugin's status file."""

import re
from collections.abc import Iterable, Iterator

from autograder.batch.spreadsheet import as_text
from autograder.errors import UsageError
from autograder.i18n import format_points
from autograder.lms.download import FEEDBACK, GRADES, PAGE, Download, HandIn, Member, Request, label
from autograder.lms.table import MAX_MB, Table, read_number, read_table, write_csv
from autograder.lms.wording import total
from autograder.results import Result
from autograder.submissions.archive import Entry, below, by_top

STATUS = "status.csv"
_PERSON = re.compile(r"(?P<last>[^_]+)_(?P<first>[^_]*)_(?P<login>.+)_(?P<id>[1-9][0-9]*)")
_TEAM = re.compile(r"(?P<word>[^_]+)[ _](?P<id>[0-9]+)")
_LATE = re.compile(r"(late.submission|versp\w+tete.abgabe).-.", re.IGNORECASE)
_SUBMISSIONS = ("Abgaben", "Submissions")
_PEER_REVIEWS = "Feedback_files"
_COLUMNS = ["status", "mark", "notice", "comment", "plagiarism", "plag_comment"]
_LAYOUTS = (
    ["update", "usr_id", "login", "lastname", "firstname", *_COLUMNS],
    ["update", "team_id", "logins", *_COLUMNS],
)


def _teams(entries: list[Entry]) -> set[str]:
    """The teams' folders. Their word for "team" is translated, so the members' folders give them away."""
    return {
        entry.path[0]
        for entry in entries
        if len(entry.folders) > 1 and _TEAM.fullmatch(entry.path[0]) and _PERSON.fullmatch(entry.path[1])
    }


def _holds_people(entries: list[Entry]) -> bool:
    """Whether most folders here are named as ILIAS names them, each with an id of its own."""
    tops = {entry.path[0] for entry in entries if entry.folders}
    people = {match["id"] for top in tops if (match := _PERSON.fullmatch(top))}
    # A lone "Sheet 1" is rather the assignment's folder.
    teams = {top for top in _teams(entries) if len(tops) > 1 or top.startswith("Team")}
    return 2 * (len(people) + len(teams)) > len(tops)


def _submissions_folder(entries: list[Entry]) -> str | None:
    """The one folder that holds the people's folders, under whatever name."""
    folders = {entry.path[0] for entry in entries if entry.folders or entry.is_code} - {_PEER_REVIEWS}
    if len(folders) != 1:
        return None
    folder = folders.pop()
    is_team = re.fullmatch(r"Team[ _][0-9]+", folder)
    return folder if not is_team and _holds_people(below(entries, folder)) else None


class Ilias(Download):
    lms = "ILIAS"

    @staticmethod
    def recognises(entries: list[Entry]) -> bool:
        has_status = any(entry.name in (STATUS, "status.xlsx") for entry in entries)
        if not (folder := _submissions_folder(entries)):
            return has_status and _holds_people(entries)
        # The folder's name is translated. In a language that we do not know, the Excel overview gives it away.
        has_overview = any(not entry.folders and entry.suffix in (".xlsx", ".xls") for entry in entries)
        is_plugins = folder.startswith("Multi_Feedback_") and not _status_file(below(entries, folder))
        return has_status or has_overview or folder in _SUBMISSIONS or is_plugins

    @staticmethod
    def resembles(entries: list[Entry]) -> bool:
        """Whether one folder holds several that are named as in ILIAS, though nothing else is."""
        folder = _submissions_folder(entries)
        return bool(folder) and len(by_top(e for e in below(entries, folder or "") if e.folders)) > 1

    def __init__(self, entries: list[Entry], request: Request) -> None:
        super().__init__(entries, request)
        self._root = f"multi_feedback_{request.assignment}"
        folder = _submissions_folder(entries)
        self._read_download(below(entries, folder) if folder else entries)
        if status := request.worksheet or _status_file(entries):
            self._read_status(
                read_table(*status, lambda header: "update" in header, f"the plugin's {STATUS}")
            )
        elif any(entry.name == "status.xlsx" for entry in entries):
            self.remark('status.xlsx is not read. Save it as "CSV UTF-8" and give that as --worksheet')
        self._is_plugin = bool(self.table) or any(
            p.startswith("Team_") for h in self.hand_ins for p in h.places
        )
        if not self._is_plugin and (teams := [label(h) for h in self.graded if h.id.startswith("team-")]):
            self.remark(
                "The download may not name every member of these teams. Only those whom it names get the"
                " feedback file, so look up the teams in ILIAS",
                *teams,
            )

    def _read_download(self, entries: list[Entry]) -> None:
        found: dict[str, HandIn] = {}
        teams = _teams(entries)
        for top, group in by_top(entries).items():
            inside = below(group, top)
            if group[0].folders and (person := _PERSON.fullmatch(top)):
                hand_in = found.setdefault(person["id"], HandIn(person["id"], _name(person), places=[top]))
                hand_in.files += inside
            elif (
                group[0].folders
                and (team := _TEAM.fullmatch(top))
                and (top in teams or team["word"] == "Team")
            ):
                found[top] = _team(team, inside)
            elif any(entry.is_code for entry in group):
                self.pass_over(top)
        self.hand_ins = list(found.values())
        for hand_in in self.hand_ins:
            hand_in.is_late = any(_LATE.match(entry.path[-1]) for entry in hand_in.files)

    def _read_status(self, table: Table) -> None:
        self.table = table
        has_teams = table.column("team_id") is not None
        layout = _LAYOUTS[has_teams]
        if [table.required(title) for title in layout] != list(range(len(layout))):
            raise table.error(f"the plugin needs these columns first and in this order: {', '.join(layout)}")
        self._mark, self._comment = layout.index("mark"), layout.index("comment")
        for number, row in table.by_id(table.rows, 1).items():
            name = row.cells[2] if has_teams else f"{row.cells[4]} {row.cells[3]}"
            self.members.append(Member(f"team-{number}" if has_teams else number, name.strip(), row))
        members = {member.id: [member] for member in self.members}
        for hand_in in self.hand_ins:
            hand_in.members = members.get(hand_in.id, [])

    def fill(self, member: Member, result: Result) -> bool:
        cells, mark = member.row.cells, format_points(result.score, result.language)
        replaces = bool(cells[self._mark].strip()) and read_number(cells[self._mark]) != read_number(mark)
        replaces |= cells[self._comment].strip() not in ("", total(result))
        cells[0], cells[self._mark], cells[self._comment] = "1", mark, total(result)
        return replaces

    def feedback(self, hand_in: HandIn, result: Result, page: bytes) -> dict[str, bytes]:
        """ILIAS takes exactly root/person/file. The plugin gives each file in a team's folder to all members."""
        places = hand_in.places[:1] if self._is_plugin else [p.rpartition("/")[2] for p in hand_in.places]
        return {f"{self._root}/{place}/{PAGE}": page for place in places}

    def tables(self, results: Iterable[Result]) -> Iterator[tuple[str, bytes, str | None]]:
        marks = {
            result.student: [
                "" if result.needs_a_person else format_points(result.score, result.language),
                format_points(result.max_score, result.language),
                "needs a person" if result.needs_a_person else "",
            ]
            for result in results
        }
        rows = [["usr_id", "lastname", "firstname", "login", "team_id", "mark", "max_points", "remark"]]
        for hand_in in self.hand_ins:
            team = hand_in.id.removeprefix("team-") if hand_in.id.startswith("team-") else ""
            people = (_PERSON.fullmatch(place.rpartition("/")[2]) for place in hand_in.places)
            for person in [m.group("id", "last", "first", "login") for m in people if m] or [("",) * 4]:
                rows.append([*map(as_text, person), team, *marks.get(hand_in.id, ["", "", "no submission"])])
        yield GRADES, write_csv(rows), None
        if self.table:
            yield STATUS, self.table.to_csv(), f"{self._root}/{STATUS}"

    def steps(self) -> list[str]:
        if self.table:
            return [
                f'Under "Submissions and Grades", open the plugin\'s Multi-Feedback upload and give upload/{FEEDBACK}.'
                f" It includes {STATUS}, which sets the marks and comments.",
                "Set passed or failed yourself: that column is left as it was.",
            ]
        return [
            f'Under "Submissions and Grades", choose "Multi-Feedback", give upload/{FEEDBACK}, and confirm the files'
            " that ILIAS lists. Some releases do not offer this for teams.",
            f"ILIAS imports no marks from a file. Enter them there from upload/{GRADES}.",
        ]


def _name(person: re.Match[str]) -> str:
    return f"{person['first']} {person['last']}".strip()


def _team(team: re.Match[str], entries: list[Entry]) -> HandIn:
    """The members' uploads together are the team's."""
    people = {
        top: match for top in by_top(e for e in entries if e.folders) if (match := _PERSON.fullmatch(top))
    }
    files = [entry for entry in entries if entry.path[0] not in people]
    files += [entry for top in people for entry in below(entries, top)]
    name = ", ".join(map(_name, people.values())) or team[0]
    return HandIn(f"team-{team['id']}", name, files, [f"{team[0]}/{top}" for top in people])


def _status_file(entries: list[Entry]) -> tuple[str, bytes] | None:
    entry = next((entry for entry in entries if entry.name == STATUS), None)
    if entry and entry.size > MAX_MB * 2**20:
        raise UsageError(f"{STATUS} is larger than {MAX_MB} MB.")
    return (STATUS, entry.read()) if entry else None
