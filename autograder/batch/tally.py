"""What a class's results add up to. They are read once and not kept."""

import re
import statistics
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Literal

from autograder.policy.scaling import rescale
from autograder.results import (
    NEEDS_A_PERSON,
    Detail,
    Example,
    ExerciseResult,
    Hint,
    Message,
    Result,
    Text,
    Timing,
)

BINS = 10
EXAMPLES_OF_LONE_ANSWERS = 100
"""Past this many groups, an example is kept only once a second student shows the same behaviour."""
_WRONG = frozenset({"partial", "failed", "error", "limit"})


@dataclass(frozen=True, slots=True)
class Student:
    id: str
    name: str
    link: str
    score: float
    max_score: float
    passed: int
    open_exercises: tuple[tuple[str, str], ...]
    """The id and status of each exercise that waits for a person."""
    reason: Message | None
    """Why nothing at all was judged."""
    timing: Timing | None
    by_tutor: bool


@dataclass(frozen=True)
class Ungraded:
    """Somebody in the class who has no result."""

    id: str
    name: str
    status: Literal["missing", "queued"]
    link: str


@dataclass
class Exercise:
    id: str
    title: Text
    max_score: float
    outcomes: Counter[str] = field(default_factory=Counter)
    points: float = 0

    @property
    def judged(self) -> int:
        return self.outcomes.total() - self.outcomes["open"]


@dataclass(slots=True)
class Group:
    """The students who made one named mistake, or whose answers behave alike or need the same edit."""

    exercise: str
    mistake: str | None
    count: int = 0
    students: list[Student] = field(default_factory=list)
    answer: str = ""
    repair: str = ""
    details: list[Detail] | None = None


@dataclass
class Tally:
    assignment: str = ""
    title: Text = field(default_factory=dict)
    max_score: float = 0
    students: list[Student] = field(default_factory=list)
    exercises: dict[str, Exercise] = field(default_factory=dict)
    mistakes: dict[tuple[str, str], Group] = field(default_factory=dict)
    behaviours: dict[tuple[str, str], Group] = field(default_factory=dict)
    _first_keys: dict[tuple[str, str], str] = field(default_factory=dict)
    """Answers that behave alike stay together, whatever mends each."""

    @classmethod
    def of(cls, results: Iterable[Result], link: Callable[[Result], str]) -> "Tally":
        tally = cls()
        for result in results:
            tally._add(result, link(result))
        return tally

    def _add(self, result: Result, link: str) -> None:
        self.assignment, self.title = result.assignment, result.title
        self.max_score = max(self.max_score, result.max_score)
        is_open = result.needs_a_person
        student = Student(
            id=result.student,
            name=result.name,
            link=link,
            score=result.score,
            max_score=result.max_score,
            passed=sum(exercise.status == "passed" for exercise in result.exercises),
            open_exercises=tuple(
                (e.id, e.status) for e in result.exercises if is_open and e.status in NEEDS_A_PERSON
            ),
            reason=next((n for n in result.notes if is_open and n in result.exercises[0].details), None),
            timing=result.timing,
            by_tutor=result.overridden or any(exercise.overridden for exercise in result.exercises),
        )
        self.students.append(student)
        for answer in result.exercises:
            exercise = self.exercises.setdefault(
                answer.id, Exercise(answer.id, answer.title, answer.max_score)
            )
            exercise.outcomes[_outcome(answer)] += 1
            if answer.status not in NEEDS_A_PERSON and answer.max_score:
                exercise.points += float(rescale(answer, exercise.max_score))
            if answer.status not in _WRONG or answer.mistake == "follow_through":
                continue  # that one's cause is counted where it lies
            if answer.mistake:
                _join(self.mistakes, answer.mistake, answer, student)
            elif key := _edit(answer.repair) or answer.behaviour:
                key = self._first_keys.setdefault((answer.id, answer.behaviour or key), key)
                _join(self.behaviours, key, answer, student)

    @property
    def scores(self) -> list[float]:
        """The final ones only. One from before the assignment's points changed is scaled to the highest maximum."""
        final = (student for student in self.students if not student.open_exercises)
        return [float(rescale(own, self.max_score)) for own in final]

    @property
    def mean(self) -> float:
        return statistics.fmean(self.scores)

    @property
    def median(self) -> float:
        return statistics.median(self.scores)

    def distribution(self) -> list[int]:
        """How many final scores fall into each tenth of the maximum. The last includes full marks."""
        shares = (score / self.max_score if self.max_score else 1 for score in self.scores)
        counts = Counter(min(int(round(share * BINS, 6)), BINS - 1) for share in shares)
        return [counts[index] for index in range(BINS)]


def commonest(groups: dict[tuple[str, str], Group]) -> list[Group]:
    return sorted((group for group in groups.values() if group.details is not None), key=lambda g: -g.count)


def _outcome(answer: ExerciseResult) -> str:
    if answer.status in NEEDS_A_PERSON:
        return "open"
    return answer.status if answer.status in ("passed", "partial", "missing") else "wrong"


def _edit(repair: str) -> str:
    """The tokens that a repair takes out and puts in, which are the same in differently written answers."""
    old, new = (
        Counter(
            re.findall(r"[\w.]+|\S", " ".join(line[1:] for line in repair.split("\n") if line[:1] == sign))
        )
        for sign in "-+"
    )
    changed = [sorted(tokens.elements()) for tokens in (old - new, new - old)]
    return str(changed) if any(changed) else repair


def _join(groups: dict[tuple[str, str], Group], key: str, answer: ExerciseResult, student: Student) -> None:
    group = groups.setdefault((answer.id, key), Group(answer.id, answer.mistake))
    group.count += 1
    group.students.append(student)
    if group.details is None and (
        answer.mistake or group.count > 1 or len(groups) <= EXAMPLES_OF_LONE_ANSWERS
    ):
        group.answer, group.repair = answer.answer, answer.repair
        group.details = _explanation(answer)


def _explanation(answer: ExerciseResult) -> list[Detail]:
    """What the student was told: for a named mistake its hint, and otherwise the finding and a case."""
    details = [d for d in answer.details if not (isinstance(d, Message) and d.key.startswith("decision-"))]
    hints = [d for d in details if isinstance(d, Hint) or (isinstance(d, Message) and d.tone == "hint")]
    findings = [d for d in details if isinstance(d, Message) and d.tone == "bad"]
    if answer.mistake:
        return [*(hints or findings)[:1]]
    return [*findings[:1], *[d for d in details if isinstance(d, Example) or d.kind == "traceback"][:1]]
