"""Runs a later solution with an earlier exercise's mistake in that exercise's place."""

import ast
import inspect
import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any

from autograder.exercises.base import Exercise, exercise_of
from autograder.exercises.code import CodeExercise
from autograder.exercises.source import VALUE_EXERCISES, definition, is_authors, names_of
from autograder.runner.patching import replaced


def exercises_used_by(implementation: Any) -> list[CodeExercise]:
    """Those that it calls or inherits from, also through their solutions and the author's helpers."""
    found: list[CodeExercise] = []
    pending = [implementation]
    for own in pending:
        names = names_of(module := sys.modules[own.__module__])
        for node in ast.walk(definition(own)):
            value = names.get(node.id) if isinstance(node, ast.Name) else None
            used = exercise_of(value)
            if isinstance(used, CodeExercise) and used.solution not in pending:
                found.append(used)
                pending.append(used.solution)
            elif used is None and is_authors(value, module) and value not in pending:
                pending.append(value)
    return found


def solutions_called_by(exercise: Exercise) -> dict[str, str]:
    """As a student's source, by exercise: the functions that its solution or an alternative builds on.

    No other function may stand in for a wrong one, or an answer could earn its points by calling its own twin.
    """
    forms = [exercise.solution, *exercise.alternatives] if isinstance(exercise, CodeExercise) else []
    used = {own.id: own for form in forms for own in exercises_used_by(form) if own is not exercise}
    return {
        name: source
        for name, own in used.items()
        if inspect.isfunction(own.solution)
        for source in own.comparable_solutions()[:1]
    }


@contextmanager
def values_bound(values: Mapping[Exercise, Any]) -> Iterator[None]:
    """While this lasts, the name of each of these exercises means this value, in each file that has it."""
    package = next((vars(exercise)["solution"].__module__.partition(".")[0] for exercise in values), None)
    modules = [module for name, module in list(sys.modules.items()) if name.partition(".")[0] == package]
    with ExitStack() as undo:
        for module in modules:
            for name, exercise in vars(module).get(VALUE_EXERCISES, {}).items():
                if exercise in values:
                    undo.enter_context(replaced(module, name, values[exercise]))
        yield


@contextmanager
def standing_in(earlier: CodeExercise, version: Any, user: Any) -> Iterator[None]:
    """While this lasts, `user` and the solutions that it uses get `version` for the earlier exercise."""
    solution = earlier.solution

    def stand_in(*args: Any, **kwargs: Any) -> Any:
        with replaced(
            earlier, "solution", solution
        ):  # a mistake that builds on the solution gets the real one
            return version(*args, **kwargs)

    with ExitStack() as undo:
        if not inspect.isclass(solution):
            undo.enter_context(replaced(earlier, "solution", stand_in))
        else:
            for own in (user, *(used.solution for used in exercises_used_by(user) if used is not earlier)):
                if solution in getattr(own, "__bases__", ()):
                    undo.callback(setattr, own, "__bases__", own.__bases__)
                    own.__bases__ = tuple(version if base is solution else base for base in own.__bases__)
                elif vars(module := sys.modules[own.__module__]).get(earlier.id) is solution:
                    undo.enter_context(replaced(module, earlier.id, version))
        yield
