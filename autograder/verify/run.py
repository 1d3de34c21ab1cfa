"""The steps of `verify`, in order."""

from collections.abc import Iterator

from autograder.course import Course
from autograder.engine import Checks
from autograder.errors import AuthorError
from autograder.sandbox import Launcher
from autograder.verify.cases import check_cases
from autograder.verify.findings import Finding, Step
from autograder.verify.imported import check_notebooks
from autograder.verify.limits import check_limits, measure
from autograder.verify.mutation import check_mutants
from autograder.verify.released import Release
from autograder.verify.samples import check_samples
from autograder.verify.texts import check_languages


def verify(
    course: Course, name: str, launcher: Launcher, *, seeds: int, mutants: bool = True
) -> Iterator[Step]:
    """Yields each step as it is done. `seeds` counts the secret seeds to try beside the course's own."""
    try:
        yield from _steps(course, name, launcher, seeds, mutants)
    except AuthorError as error:
        yield Step("Source", "cannot be turned into checks", [Finding("fault", str(error))])


def _steps(course: Course, name: str, launcher: Launcher, seeds: int, mutants: bool) -> Iterator[Step]:
    assignment = course.assignment(name)
    checks = assignment.freeze(course.config, course.config.secret_seed)
    release = Release(course, name)
    if assignment.notebooks:
        yield release.check_files(assignment, checks)
        launcher.wait_until_ready()
        yield from check_notebooks(assignment, checks, launcher, mutants)
        if not assignment.exercises:
            return
        checks = checks.without_cells()

    def rounds() -> Iterator[tuple[str, Checks]]:
        yield "the course's cases", checks
        yield "the public cases", release.checks.without_cells()
        for seed in (f"verify-seed-{number + 1}" for number in range(seeds)):
            try:
                yield (
                    f"the cases of secret_seed {seed}",
                    assignment.freeze(course.config, seed).without_cells(),
                )
            except AuthorError as error:
                raise AuthorError(f"With secret_seed {seed}: {error}") from error

    yield check_languages(assignment, checks)
    yield check_cases(checks)
    if not assignment.notebooks:
        yield release.check_files(assignment, checks)
        launcher.wait_until_ready()
        yield release.check_stubs(checks, launcher)
    right_answers, known_mistakes, sound = check_samples(assignment, rounds(), launcher)
    yield from (right_answers, known_mistakes)
    usages = measure(assignment, checks, sound, launcher)
    yield check_limits(usages, checks.limits.memory_mb)
    if mutants:
        yield check_mutants(assignment, checks, usages, launcher)
