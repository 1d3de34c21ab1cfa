"""Scores the exercises whose answer is a file that was handed in, such as predictions."""

from collections.abc import Mapping
from pathlib import PurePosixPath

import numpy as np

from autograder.checks.observations import Observation
from autograder.checks.protocol import Context, Score
from autograder.engine.assessing import exercise_result
from autograder.engine.checks import Checks, ExerciseCheck
from autograder.engine.explaining import explained
from autograder.results import ExerciseResult, Result, say
from autograder.submissions.gathering import MAX_DATA_MB
from autograder.submissions.given import without_given


def with_answer_files(checks: Checks, files: Mapping[str, bytes], result: Result) -> Result:
    """The result of a submission's code, completed by these exercises."""
    by_id = {check.id: check for check in checks.exercises if check.spec.answer_file}
    if not by_id:
        return result
    exercises = [
        assess_file(checks, by_id[own.id], files) if own.id in by_id else own for own in result.exercises
    ]
    is_answered = any(own.status != "missing" for own in exercises)
    notes = [note for note in result.notes if not (is_answered and note.key == "file-no-answers")]
    score = round(sum(own.score for own in exercises), 2)
    return result.model_copy(update={"exercises": exercises, "score": score, "notes": notes})


def assess_file(checks: Checks, check: ExerciseCheck, files: Mapping[str, bytes]) -> ExerciseResult:
    name = check.spec.answer_file or ""
    taken = {other.spec.answer_file for other in checks.exercises if other is not check}
    own = {
        path: content
        for path, content in without_given(files, checks.files).items()
        if PurePosixPath(path).name not in taken
    }
    found = files_named(name, own)
    if not found:
        score = Score("missing", details=[say("data-answer-missing", file=name)])
    elif len(contents := set(found.values())) > 1:
        score = Score("review", details=[say("file-several", "bad", files=", ".join(sorted(found)[:8]))])
    elif not (content := contents.pop()):
        score = Score("review", details=[say("data-unread", "hint", limit=MAX_DATA_MB)])
    else:
        with np.errstate(all="ignore"):
            score = check.spec.score(
                [Observation(value=content)], Context(check.id, checks.limits, check.seconds)
            )
    return exercise_result(check, explained(check.id, score))


def files_named(name: str, files: Mapping[str, bytes]) -> dict[str, bytes]:
    """The files of this name or, failing that, of one that an LMS or a browser has made from it."""
    wanted, paths = PurePosixPath(name.lower()), {path: PurePosixPath(path.lower()) for path in files}
    exact = [path for path, own in paths.items() if own.name == wanted.name]
    near = [path for path, own in paths.items() if wanted.stem in own.stem and wanted.suffix in own.suffixes]
    return {path: files[path] for path in exact or near}
