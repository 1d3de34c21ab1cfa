"""The result model: what the engine found, as data. Pages, tables and LMS adapters only read it."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

Language = Literal["de", "en"]
LANGUAGES: tuple[Language, ...] = ("de", "en")

Text = dict[Language, str]
"""An author's Markdown, with $maths$, in each language that it was written in."""

Status = Literal[
    "passed", "partial", "failed", "missing", "error", "limit", "review", "grader_error", "answered"
]
"""`answered` is a sealed exercise whose result is not shown yet."""
NEEDS_A_PERSON: frozenset[Status] = frozenset({"review", "grader_error"})


class Data(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Maths(Data):
    """A formula, for pages and for terminals. `latex` comes from our own printer, never from a student."""

    latex: str
    text: str


Argument = Maths | int | float | str
Tone = Literal["good", "bad", "hint", "info"]


class Message(Data):
    """A sentence from autograder/locales. Its arguments stay text wherever it is shown."""

    kind: Literal["message"] = "message"
    key: str
    args: dict[str, Argument] = {}
    tone: Tone = "info"

    def about(self, file: str) -> "Message":
        """The same sentence, to be shown after the name of the file that it concerns."""
        return self.model_copy(update={"args": {**self.args, "in_file": file}})


class Hint(Data):
    """The author's words on a known mistake."""

    kind: Literal["hint"] = "hint"
    text: Text


class Example(Data):
    """A public case: the call, and what should and did come of it."""

    kind: Literal["example"] = "example"
    call: str
    expected: str | None = None
    actual: str | None = None
    printed: str = ""


class Frame(Data):
    """A line of the student's file. `cell` counts a notebook's cells from 1."""

    cell: int | None = None
    line: int
    function: str = ""
    code: str = ""
    file: str = ""
    """Set where the submission has several files."""


class Traceback(Data):
    kind: Literal["traceback"] = "traceback"
    frames: list[Frame]
    error: str


class Link(Data):
    """One expression of a proof, with the mark for the step that leads to it."""

    expression: Maths
    mark: Literal["start", "ok", "false", "gap", "undecided"]
    note: Message | None = None


class Chain(Data):
    kind: Literal["chain"] = "chain"
    links: list[Link]


class Curve(Data):
    role: Literal["student", "reference", "optimum"]
    x: list[float]
    y: list[float | None]
    """None where the value is not a finite number."""


class Plot(Data):
    kind: Literal["plot"] = "plot"
    title: Message
    x_label: Message | str
    curves: list[Curve]


class Picture(Data):
    """A figure that the student's code drew."""

    kind: Literal["picture"] = "picture"
    png: str = Field(pattern=r"^[A-Za-z0-9+/=]*$")
    width: int
    height: int


class Quotation(Data):
    """The student's own free text. It stays text wherever it is shown."""

    kind: Literal["quotation"] = "quotation"
    text: str


class Excerpt(Data):
    """Some of the student's lines, one of which is marked, or a part of it."""

    kind: Literal["excerpt"] = "excerpt"
    cell: int | None = None
    file: Annotated[str, Field(max_length=300)] = ""
    line: int = Field(ge=1, le=10**6)
    columns: tuple[int, int] | None = None
    first_line: int = Field(ge=1, le=10**6)
    lines: list[Annotated[str, Field(max_length=300)]] = Field(max_length=20)

    def rows(self) -> list[tuple[int, str, str, str]]:
        """Each line's number, and its text before, in and after the mark."""
        rows = []
        for number, text in enumerate(self.lines, self.first_line):
            start, end = self.columns or (len(text) - len(text.lstrip()), len(text))
            rows.append(
                (number, text[:start], text[start:end], text[end:])
                if number == self.line
                else (number, text, "", "")
            )
        return rows


class GroupOutcome(Data):
    name: Text | Message
    outcome: Literal["passed", "failed", "not_run"]


class Groups(Data):
    """What was tried: the named groups of cases, and how each went."""

    kind: Literal["groups"] = "groups"
    groups: list[GroupOutcome]


Detail = Annotated[
    Message | Hint | Example | Traceback | Chain | Plot | Picture | Quotation | Excerpt | Groups,
    Field(discriminator="kind"),
]


def say(key: str, tone: Tone = "info", /, **args: Argument) -> Message:
    return Message(key=key, args=args, tone=tone)


class Judgement(Data):
    """A check's finding on one answer, before points and language come into it."""

    status: Status
    credit: float = Field(default=0.0, ge=0, le=1)
    mistake: str | None = None
    details: list[Detail] = []
    behaviour: str | None = None
    """For a wrong answer: a digest of what it does, equal for answers that behave alike."""
    answer: str | None = None
    """In place of the statement that defines the answer."""


class Fault(Data):
    """Where a small edit makes a wrong answer pass. The line counts from 1 in the script, or in that cell."""

    line: int
    cell: int | None = None
    file: str = Field(default="", exclude_if=lambda file: not file)
    """Set where it is not the result's own."""


class ExerciseResult(Data):
    id: str
    status: Status
    score: float
    max_score: float
    mistake: str | None = None
    feedback: str = ""
    """`details` as plain text in the result's language; see `autograder.report.text.localise`."""
    title: Text = {}
    details: list[Detail] = []
    behaviour: str | None = None
    answer: str = ""
    """The student's own source for this answer, shortened."""
    overridden: bool = False
    """A tutor set the score."""
    fault: Fault | None = None
    uses: list[str] = []
    """The other answers that it builds on. result.json leaves them out."""
    repair: str = ""
    """That edit, for staff alone. result.json leaves it out."""
    manual: bool = False
    """It is a tutor's to score, however it is answered."""
    sealed: bool = False
    """Its result would give the answer away to a student who may try again."""

    @property
    def is_done(self) -> bool:
        """Whether the student has nothing left to do here, as far as they may know."""
        return self.status in ("passed", "answered") or (self.manual and self.status == "review")

    def says(self, *keys: str) -> bool:
        """Whether its details hold one of these messages."""
        return any(isinstance(own, Message) and own.key in keys for own in self.details)


class Timing(Data):
    """How a submission stands to the deadline that holds for its student."""

    deadline: datetime
    submitted_at: datetime | None = None
    """None if it is unknown. Nothing is deducted then."""
    days_late: int = 0
    deduction: float = 0
    """The points already taken off the result's score."""


class Result(Data):
    model_config = ConfigDict(populate_by_name=True, serialize_by_alias=True)

    format: Literal[1] = Field(default=1, alias="schema")
    assignment: str
    student: str
    score: float
    max_score: float
    exercises: list[ExerciseResult]
    title: Text = {}
    language: Language = "en"
    name: str = ""
    """The student's name for people to read, where `student` is an id."""
    file: str | None = None
    notes: list[Message] = []
    """What concerns the submission as a whole."""
    checks: str = ""
    """A digest of the checks that gave this result."""
    timing: Timing | None = None
    """Set where the assignment has a deadline."""
    overridden: bool = False
    """A tutor set the total, which settles every open exercise."""

    @property
    def needs_a_person(self) -> bool:
        return not self.overridden and any(exercise.status in NEEDS_A_PERSON for exercise in self.exercises)

    def to_json(self) -> str:
        return self.model_dump_json(indent=1, exclude={"exercises": {"__all__": {"repair", "uses"}}}) + "\n"
