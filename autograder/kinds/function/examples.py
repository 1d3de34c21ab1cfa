"""A failing public case, as a student could run it, with what should and did come of it."""

import ast
import re
from collections.abc import Sequence

import numpy as np

from autograder.checks.differences import describe_difference, digits_for
from autograder.checks.figures import curve
from autograder.checks.trials import Trial, failing
from autograder.kinds.function.probe import RETURNED
from autograder.kinds.function.spec import FunctionSpec, Steps
from autograder.kinds.function.statements import definition_of, names
from autograder.parsing import parse_python
from autograder.results import Detail, Example, Plot, say
from autograder.runner.names import root_name
from autograder.values.compare import differences
from autograder.values.numbers import as_numbers
from autograder.values.show import show, show_assignments, show_call


def example(spec: FunctionSpec, name: str, trial: Trial) -> list[Detail]:
    call = _call(spec, name, trial)
    if not trial.seen.finished:
        # How far stopped code got depends on the machine.
        return [Example(call=call, printed="" if trial.seen.stop else trial.seen.printed)]
    if spec.requirements:
        return [Example(call=call, actual=show(trial.value), printed=trial.seen.printed)]
    actual, expected = trial.value, trial.case.expected
    first = next(differences(actual, expected, trial.case.tolerance), None)
    digits = digits_for(first)
    notes: list[Detail] = []
    if first:
        notes += describe_difference(first, part_name(spec, first.path))
    if first and spec.in_place and isinstance(actual, dict):
        # Of the result and the arguments, the one that is wrong.
        key = next((key for key in expected if first.path.startswith(f"[{key!r}]")), RETURNED)
        actual, expected = actual.get(key), expected.get(key)
        call += "" if key == RETURNED else f"\n{key}"
    elif first and first.path and len(show(expected, digits)) > 200:
        actual, expected = first.actual, first.expected
        call += first.path
    changed = [spec.parameters[index] for index in trial.seen.changed if index < len(spec.parameters)]
    notes += [say("code-changed", name=parameter) for parameter in changed[:1]]
    shown = {"expected": show(expected, digits), "actual": show(actual, digits)}
    return [Example(call=call, printed=trial.seen.printed, **shown), *notes]


def part_name(spec: FunctionSpec, path: str) -> str:
    """A part of the result, by the name that the task is likely to use for it."""
    if spec.in_place and (match := re.match(r"\['(\w+)'\]", path)):
        if match[1] != RETURNED:
            return match[1] + path[match.end() :]
        path = path[match.end() :]
    if (
        spec.result_names
        and (match := re.match(r"\[(\d+)\]", path))
        and int(match[1]) < len(spec.result_names)
    ):
        return spec.result_names[int(match[1])] + path[match.end() :]
    return path


def _call(spec: FunctionSpec, name: str, trial: Trial) -> str:
    args = trial.case.args
    if spec.steps:
        return _lines_of_step(
            spec.steps, trial.case.step.statement, dict(zip(spec.parameters, args, strict=False))
        )
    if spec.in_place:
        return "\n".join(
            [*show_assignments(spec.parameters, args), f"{name}({', '.join(spec.parameters[: len(args)])})"]
        )
    if not spec.probe:
        return show_call(name, spec.parameters, args)
    # The results are the probe's, so students need its lines in order to repeat them.
    last = len(definition_of(spec.probe).body) - 1
    return _lines_of_step(
        Steps(source=spec.probe, own_name=name), last, dict(zip(spec.parameters, args, strict=False))
    )


def _lines_of_step(steps: Steps, last: int, args: dict[str, object]) -> str:
    """The statement that yields the step, after those earlier ones that make or may change what it uses."""
    function = definition_of(steps.source)
    answer = [*function.args.posonlyargs, *function.args.args][0].arg
    local = names(function, ast.Store) | args.keys()
    kept = [function.body[last]]
    needed = names(kept[0], ast.Load)
    for node in reversed(function.body[:last]):
        if _affected_by(node, local) & needed:
            kept.insert(0, node)
            needed |= names(node, ast.Load)
    used = {name: value for name, value in args.items() if name in needed}
    helpers = [
        node
        for node in parse_python(steps.preamble).body
        if not isinstance(node, ast.Import | ast.ImportFrom)
    ]
    if not any(_affected_by(node, frozenset()) & needed for node in helpers):
        helpers = []
    lines = [ast.unparse(_AsScript(answer, steps.own_name, node).visit(node)) for node in (*helpers, *kept)]
    return "\n".join([*show_assignments(list(used), list(used.values())), *lines])


def _affected_by(node: ast.stmt, local: frozenset[str] | set[str]) -> set[str]:
    """The names that a statement binds, and the local objects that it may change."""
    found = set(names(node, ast.Store))
    for part in ast.walk(node):
        match part:
            case ast.FunctionDef() | ast.ClassDef():
                found.add(part.name)
            case ast.alias():
                found.add(part.asname or part.name.partition(".")[0])
            case (
                ast.Call(func=ast.Attribute() as owner)
                | (ast.Attribute(ctx=ast.Store()) as owner)
                | (ast.Subscript(ctx=ast.Store()) as owner)
            ):
                found |= {root_name(owner) or ""} & local
            case ast.Expr(value=ast.Call() as call):
                found |= names(call, ast.Load) & local
            case ast.Call(func=ast.Name(id=called)) if called in local:
                found.add(called)
    return found


class _AsScript(ast.NodeTransformer):
    """Puts the exercise's name for the first parameter, and a plain value for each `yield`."""

    def __init__(self, answer: str, name: str, top: ast.stmt) -> None:
        self._answer, self._name, self._top = answer, name, top

    def visit_Name(self, node: ast.Name) -> ast.Name:
        return ast.Name(self._name, node.ctx) if node.id == self._answer else node

    def visit_Return(self, node: ast.Return) -> ast.AST:
        self.generic_visit(node)
        return ast.Expr(node.value) if node is self._top and node.value else node

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        self.generic_visit(node)
        match node.value:
            case ast.Yield(value=ast.Tuple(elts=[label, value])):
                return ast.Expr(
                    value if node is self._top else ast.Call(ast.Name("print"), [label, value], [])
                )
        return node


def plots(spec: FunctionSpec, trials: Sequence[Trial]) -> list[Detail]:
    for trial in failing(trials):
        given, wanted = as_numbers(trial.value), trial.case.expected
        if not spec.cases[trial.index].plotted or given is None or given.shape != wanted.shape:
            continue
        if not (np.abs(given - wanted) < np.ptp(wanted.astype(float)) / 100).all():
            x = trial.case.args[0]
            curves = [curve("reference", x, wanted), curve("student", x, given)]
            return [Plot(title=say("code-plot"), x_label=spec.parameters[0], curves=curves)]
    return []
