"""Takes no points from an answer that may depend on something which did not run as the student wrote it.

The first run is fast: it leaves out the statements that no answer plainly needs, replaces display libraries, and
undoes changes to given files. An exercise that loses points there, and may depend on any of that, is assessed again
in a faithful run, which counts.
If doubts remain, it is left to a person.
"""

from collections.abc import Callable, Collection
from contextlib import AbstractContextManager
from functools import partial

from autograder.checks.exceptions import stop_message
from autograder.config import Limits
from autograder.engine.assessing import assess, exercise_result
from autograder.engine.checks import Checks, ExerciseCheck
from autograder.engine.locating import is_worth_locating, with_faults
from autograder.engine.replies import Doubt, Fidelity, NotLoadedError, OpenSolution, Runner
from autograder.results import Detail, ExerciseResult, Judgement, Message, Traceback, say
from autograder.submissions.gathering import MAX_DATA_MB

OpenRunner = Callable[[Checks, Fidelity], AbstractContextManager[Runner]]


def assess_beyond_doubt(
    checks: Checks,
    open_runner: OpenRunner,
    only: Collection[str] | None = None,
    open_solution: OpenSolution | None = None,
) -> tuple[list[ExerciseResult], list[Message]]:
    """The result of each exercise, or of those in `only`, and the notes on the file as a whole."""
    asked = [check for check in checks.exercises if only is None or check.id in only]
    drawing = [check for check in asked if check.spec.display_libraries]
    plain = [check for check in asked if not check.spec.display_libraries]
    run = partial(_assess, checks, open_runner, open_solution)
    found, notes = run(plain, "fast") if plain or not drawing else ({}, [])
    if drawing:
        drawn, same_notes = run(drawing, "displaying")
        found, notes = found | drawn, notes or same_notes
    fidelities: dict[str, Fidelity] = {}
    if again := [check for check in asked if any(doubt.is_shortcut for doubt in found[check.id][1])]:
        for name, (result, doubts) in run(again, "faithful")[0].items():
            # The time that real plots take costs a right answer nothing, and so must not cost this one more.
            fast = found[name][0]
            found[name] = fast if result.status == "limit" and result.score <= fast.score else result, doubts
            fidelities[name] = "fast" if found[name][0] is fast else "faithful"
    results = [
        _for_review(*entry, checks.limits) if entry[1] else entry[0]
        for entry in (found[check.id] for check in asked)
    ]
    for fidelity in ("fast", "faithful") if checks.has_secrets else ():
        wrong = {
            at: result
            for at, (check, result) in enumerate(zip(asked, results, strict=True))
            if fidelities.get(check.id, "fast") == fidelity and is_worth_locating(checks, check, result)
        }
        if wrong:
            needed = {name for result in wrong.values() for name in (result.id, *result.uses)}
            with open_runner(checks.with_only(needed), fidelity) as runner:
                located = with_faults(checks, runner, list(wrong.values()), open_solution)
            for at, result in zip(wrong, located, strict=True):
                results[at] = result
    if any(result.status != "missing" for result in results):
        notes = [note for note in notes if note.key != "file-no-answers"]
    return results, notes


def _assess(
    checks: Checks,
    open_runner: OpenRunner,
    open_solution: OpenSolution | None,
    asked: list[ExerciseCheck],
    fidelity: Fidelity,
) -> tuple[dict[str, tuple[ExerciseResult, list[Doubt]]], list[Message]]:
    """Each result, with the doubts about the points that it takes."""
    with open_runner(checks, fidelity) as runner:
        try:
            results, notes = assess(checks, runner, [check.id for check in asked], open_solution)
        except NotLoadedError as error:
            unknown = Judgement(status="review")
            return {check.id: (exercise_result(check, unknown), [error.doubt]) for check in asked}, []
        found = {}
        for check, result in zip(asked, results, strict=True):
            is_beyond_doubt = result.status in ("passed", "answered", "grader_error")
            names = () if is_beyond_doubt else (check.id, *check.spec.uses)
            found[check.id] = result, [doubt for name in names for doubt in runner.doubts.get(name, ())]
        # With nothing to keep from it, this process can search too. A student's next one would import PyTorch anew.
        if not checks.has_secrets:
            sure = [(check, found[check.id][0]) for check in asked if not found[check.id][1]]
            wrong = [result for check, result in sure if is_worth_locating(checks, check, result)]
            found |= {result.id: (result, []) for result in with_faults(checks, runner, wrong, None)}
    return found, notes


def _for_review(result: ExerciseResult, doubts: list[Doubt], limits: Limits) -> ExerciseResult:
    """It keeps the points that it has earned. What was seen of it may help the tutor, unless it was cut off."""
    details: list[Detail] = []
    for doubt in doubts:
        details += [detail for detail in _cause(doubt, limits) if detail not in details]
    if result.status not in ("missing", "review") and all(doubt.cause != "overtime" for doubt in doubts):
        details += [say("doubt-without"), *result.details]
    return result.model_copy(
        update={"status": "review", "mistake": None, "behaviour": None, "details": details}
    )


def _cause(doubt: Doubt, limits: Limits) -> list[Detail]:
    stop = [stop_message(doubt.stop, limits, limits.cpu_seconds)] if doubt.stop else []
    if doubt.cause == "overtime":
        return [say("doubt-overtime", "hint", limit=limits.submission_seconds)]
    if doubt.cause == "stand_in":
        return [say("doubt-library", "hint", library=doubt.library)]
    if doubt.cause == "file_unread":
        return [say("data-unread", "hint", limit=MAX_DATA_MB)]
    if doubt.cause == "library_closed":
        return [say("doubt-closed", "hint")]
    if doubt.frame is None:
        return [say("doubt-not-loaded", "hint"), *stop]
    statement = Traceback(frames=[doubt.frame.model_copy(update={"code": doubt.frame.code[:200]})], error="")
    if doubt.cause == "newer_python":
        return [say("doubt-python", "hint", needed=doubt.python), statement]
    return [say("doubt-statement", "hint"), statement, *stop]
