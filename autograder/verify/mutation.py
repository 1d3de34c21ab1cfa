"""A mutant of the reference that passes is a wrong answer that the cases miss, or else is right."""

import ast
import difflib
import re
from collections.abc import Iterator, Mapping

from autograder.course.assignment import Assignment
from autograder.engine import Checks
from autograder.exercises.code import CodeExercise, Equivalence
from autograder.parsing import parse_python
from autograder.results import ExerciseResult
from autograder.sandbox import Launcher
from autograder.verify.bench import Answer, grade_answers
from autograder.verify.findings import Finding, Severity, Step, counted
from autograder.verify.limits import Usage
from autograder.verify.mutants import mutate, of_another_type, own_part, with_axis_from_the_end

# A mutant that runs this much longer than the reference is taken to hang.
_PATIENCE = 20
_LEAST_SECONDS = 0.5


def check_mutants(
    assignment: Assignment, checks: Checks, usages: Mapping[str, Usage], launcher: Launcher
) -> Step:
    """Of the exercises in `usages`: those in code whose reference passes."""
    ids = {exercise.id for exercise in assignment.exercises}
    exercises = [
        own
        for own in assignment.exercises
        if isinstance(own, CodeExercise) and own.has_mutants and own.id in usages
    ]
    parts = {own.id: own_part(own.samples()[0].source, ids - {own.id}) for own in exercises}
    given = {own.id: _given_lines(assignment, own) for own in exercises}
    mutants = [
        (name, mutant)
        for name, (_, original) in parts.items()
        for mutant in mutate(original)
        if not _is_in_given_code(given[name], original, mutant)
    ]
    answers = [Answer(name, f"{parts[name][0]}\n{mutant}") for name, mutant in mutants]
    results = grade_answers(_impatient(checks, usages), answers, launcher)
    findings: list[Finding] = []
    declared = harmless = 0
    with_other_axes = []
    for exercise in exercises:
        own = {
            mutant: result
            for (name, mutant), result in zip(mutants, results, strict=True)
            if name == exercise.id
        }
        original = parts[exercise.id][1]
        passing = {mutant for mutant, result in own.items() if result.status == "passed"}
        undeclared = {
            mutant
            for mutant in passing
            if not any(covers(known, original, mutant) for known in exercise.equivalences)
        }
        other_axes = undeclared & with_axis_from_the_end(original, passing)
        excused = other_axes | of_another_type(original, undeclared)
        findings += _findings(
            exercise, original, {mutant: own[mutant] for mutant in own if mutant not in excused}
        )
        declared += len(passing - undeclared)
        harmless += len(excused)
        with_other_axes += [exercise.id] if other_axes else []
    if with_other_axes:
        advice = "If a task allows arrays with more or fewer axes than its cases have, add such a case."
        findings.append(
            Finding("note", f"{', '.join(with_other_axes)}: an axis may be counted from the end.", advice)
        )
    survivors = sum(result.status == "passed" for result in results)
    summary = f"{len(mutants) - survivors} of {counted(len(mutants), 'mutant')} caught"
    if hanging := sum(result.status == "limit" for result in results):
        summary += f" ({hanging} by a limit)"
    if harmless:
        summary += f", {harmless} harmless"
    if declared:
        summary += f", {declared} declared equivalent"
    return Step("Mutants", summary, findings)


def _given_lines(assignment: Assignment, exercise: CodeExercise) -> set[str]:
    """The statements that students get, as `ast.unparse` writes them. Signatures are among them."""
    sources = [exercise.stub("en"), *(own for part in assignment.parts for own in part.given_code("en"))]
    return {line.strip() for source in sources for line in ast.unparse(parse_python(source)).split("\n")}


def _is_in_given_code(given: set[str], original: str, mutant: str) -> bool:
    return all(line[1:].strip() in given for line in changed_lines(original, mutant) if line.startswith("-"))


def _impatient(checks: Checks, usages: Mapping[str, Usage]) -> Checks:
    seconds = {name: max(_PATIENCE * usage.seconds, _LEAST_SECONDS) for name, usage in usages.items()}
    exercises = [
        check.model_copy(update={"seconds": min(check.seconds, seconds.get(check.id, check.seconds))})
        for check in checks.exercises
    ]
    return checks.model_copy(update={"exercises": exercises, "digest": ""})


def _findings(exercise: CodeExercise, original: str, results: dict[str, ExerciseResult]) -> Iterator[Finding]:
    survivors = [mutant for mutant, result in results.items() if result.status == "passed"]
    undeclared = list(survivors)
    for declared in exercise.equivalences:
        covered = [mutant for mutant in survivors if covers(declared, original, mutant)]
        if not covered:
            call = ", ".join(repr(part) for part in (declared.old, declared.new) if part is not None)
            yield Finding("warning", f"{exercise.id}: equivalent_mutant({call}) matches no surviving mutant.")
        elif diffs := [
            line for mutant in covered if mutant in undeclared for line in changed_lines(original, mutant)
        ]:
            yield Finding(
                "note", f"{exercise.id}: equivalent. {declared.reason}", "\n".join(dict.fromkeys(diffs))
            )
        undeclared = [mutant for mutant in undeclared if mutant not in covered]
    for mutant in undeclared:
        old, new = (
            "\n".join(line[1:].strip() for line in changed_lines(original, mutant) if line[0] == sign)
            for sign in "-+"
        )
        if exercise.is_value:
            advice = (
                "A student who writes this gets the points. If they should not, change the data or the tolerance. "
                f'If they should: {exercise.id}.equivalent_mutant({old!r}, {new!r}, reason="...")'
            )
            yield Finding(
                "warning",
                f"{exercise.id}: a mutant gives the same value.",
                f"{_diff(original, mutant)}\n{advice}",
            )
            continue
        advice = (
            "If it is wrong, add a case that it fails. If it is right, say why:\n"
            f'{exercise.id}.equivalent_mutant({old!r}, {new!r}, reason="...")'
        )
        yield Finding("fault", f"{exercise.id}: a mutant survives.", f"{_diff(original, mutant)}\n{advice}")
    for mutant, result in results.items():
        if result.status in ("grader_error", "review"):
            severity: Severity = "fault" if result.status == "grader_error" else "warning"
            yield Finding(severity, f"{exercise.id}: a mutant gets {result.status}.", _diff(original, mutant))


def covers(declared: Equivalence, original: str, mutant: str) -> bool:
    """Whether the mutant is the original with one occurrence of `old` changed. Spacing does not count."""
    original, mutant, old = map(_plain, (original, mutant, declared.old))
    for start in (at for at in range(len(original)) if original.startswith(old, at)):
        before, after = original[:start], original[start + len(old) :]
        middle = ".*" if declared.new is None else re.escape(_plain(declared.new))
        if re.fullmatch(re.escape(before) + middle + re.escape(after), mutant):
            return True
    return False


def _plain(source: str) -> str:
    return "".join(source.split()).replace('"', "'")


def _diff(original: str, mutant: str, context: int = 2) -> str:
    lines = difflib.unified_diff(original.split("\n"), mutant.split("\n"), lineterm="", n=context)
    return "\n".join(line for line in list(lines)[2:] if not line.startswith("@@"))


def changed_lines(original: str, mutant: str) -> list[str]:
    return _diff(original, mutant, context=0).split("\n")
