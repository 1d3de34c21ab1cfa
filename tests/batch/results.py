"""Results made by hand, for the parts that need no engine."""

from autograder.config import Config
from autograder.results import ExerciseResult, Result


def exercise(id="a", status="passed", score=2.0, max_score=2.0, **fields):
    return ExerciseResult(id=id, status=status, score=score, max_score=max_score, **fields)


def result(student="ada", *exercises, **fields):
    exercises = exercises or (exercise("a", score=6, max_score=6), exercise("b", score=4, max_score=4))
    return Result(
        assignment="sheet",
        student=student,
        score=sum(e.score for e in exercises),
        max_score=sum(e.max_score for e in exercises),
        exercises=list(exercises),
        **fields,
    )


def config(deadline=None, timezone="Europe/Berlin", **late_policy):
    return Config(
        secret_seed="a secret for tests",
        timezone=timezone,
        late_policy=late_policy,
        assignments={"sheet": {"deadline": deadline}},
    )
