"""The order in which a tutor meets the answers: exercise by exercise, the commonest first."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from autograder.policy.decisions import StudentDecisions
from autograder.review.books import State
from autograder.review.cases import WHOLE, Case, digest

Move = Literal["stay", "next", "previous", "open", "apart"]
"""`open` leads to the next open answer, and `apart` to one far from here, out of another tutor's way."""


@dataclass
class Answer:
    """What one or more students have answered alike."""

    exercise: str
    id: str
    cases: list[Case] = field(default_factory=list)
    open: list[Case] = field(default_factory=list)
    """Those of them who have no score, or one for an earlier answer."""


Queues = dict[str, list[Answer]]


def queues_of(state: State, exercises: Iterable[str]) -> Queues:
    """Whole submissions come first, since choosing a file can add to the other queues."""
    found: dict[str, dict[str, Answer]] = {name: {} for name in (WHOLE, *exercises)}
    for case in state.cases.values():
        decisions = state.decided(case.id)
        for exercise, key in _listed(case, decisions).items():
            override = state.override(case.id, exercise)
            if exercise not in found or (decisions.total and not override):
                continue
            if (answer := found[exercise].get(key)) is None:
                answer = found[exercise][key] = Answer(exercise, key)
            answer.cases.append(case)
            is_open = override.answer not in ("", key) if override else exercise in case.answers
            if is_open and not (decisions.total or case.is_being_graded):
                answer.open.append(case)
    return {
        exercise: sorted(answers.values(), key=lambda answer: (-len(answer.cases), answer.id))
        for exercise, answers in found.items()
        if answers
    }


def _listed(case: Case, decisions: StudentDecisions) -> Mapping[str, str]:
    """Its answers that need a person, and what was decided at the desk for others that no longer do."""
    if WHOLE in case.answers:
        return case.answers
    decided = [name for name, own in decisions.overrides.items() if own.answer and name not in case.answers]
    return {name: digest(case.id) for name in [WHOLE] * bool(decisions.file) + decided} | {**case.answers}


def moved(queues: Queues, exercise: str, answer: str, move: Move) -> Answer | None:
    """Where a move leads. Without an answer it leads to the exercise's first open one."""
    every = [own for queue in queues.values() for own in queue]
    at = next((at for at, own in enumerate(every) if (own.exercise, own.id) == (exercise, answer)), None)
    if at is None:
        among = queues.get(exercise, every)
        return next((own for own in among if own.open), among[0] if among else None)
    if move in ("stay", "next", "previous"):
        return every[(at + {"stay": 0, "next": 1, "previous": -1}[move]) % len(every)]
    ahead = [own for own in every[at + 1 :] + every[: at + 1] if own.open]
    if same := [own for own in ahead if own.exercise == exercise]:
        return same[len(same) // 2 if move == "apart" else 0]
    return ahead[0] if ahead else every[at]


def find(queues: Queues, exercise: str, answer: str, name: str) -> tuple[Answer, Case] | None:
    """The next answer by a student with this in their name, in this exercise if they have one there."""
    queue = queues.get(exercise, [])
    at = next((at + 1 for at, own in enumerate(queue) if own.id == answer), 0)
    answers = queue[at:] + queue[:at] + [own for others in queues.values() for own in others]
    wanted = name.casefold().strip()
    return next(
        ((own, case) for own in answers for case in own.cases if wanted in case.name.casefold()), None
    )
