"""The grader's cases as plain calls and asserts, for the two peers: nbgrader's test cells and the floor.

nbgrader's kernel imports a copy of this file, so it needs no judge.
"""

import pickle
from contextlib import suppress
from pathlib import Path

import numpy as np
import torch

from autograder.checks.protocol import Request
from autograder.kinds.function.probe import function_from
from autograder.kinds.prediction import probe as prediction
from autograder.kinds.training.arguments import build
from autograder.kinds.training.probe import Model
from autograder.networks.models import evaluate
from autograder.runner.probing import Call
from autograder.values.native import native

ASSERTED = "logistic_regression"
"""The assignment for whose exercises `check` has asserts."""
_CALLED = ("function", "module", "training", "fit", "plot", "prediction")


def export(checks, path: Path) -> None:
    """By exercise: the kind, and each public and hidden case's arguments and, for `check`, expected result."""
    exercises = {}
    for exercise in checks.exercises:
        spec = exercise.spec
        settings = spec.model_dump(include={"kind", "tolerance", "within", "variables", "answer"})
        is_called = spec.kind in _CALLED or getattr(spec, "plot", False)
        cases = spec.all_cases() if is_called else []
        request = spec.request(range(len(cases)), exercise.seconds) if cases else Request([])
        expected = [_expected(case) if checks.assignment == ASSERTED else None for case in cases]
        exercises[exercise.id] = settings | {
            "cases": list(zip(request.inputs, expected, strict=True)),
            "options": request.options,
        }
    path.write_bytes(pickle.dumps(exercises))


def _expected(case):
    if hasattr(case, "steps"):
        return case.steps[0].expected
    if hasattr(case, "target"):
        return case.target.outcome.returned
    return case.shapes[0] if hasattr(case, "shapes") else case.optimum


def load(path: Path | str) -> dict:
    return pickle.loads(Path(path).read_bytes())


def call(exercise: dict, answer, args: list, namespace: dict):
    """One case, with none of the grader's observations."""
    kind, options, args = exercise["kind"], exercise["options"], native(args)
    if kind == "module":
        return answer(*args[0])(*args[1])
    if kind == "training":
        network, arguments = args
        return answer(*build(arguments, _model(network), lambda: 0))
    if kind == "prediction":
        return prediction.observe(Call(answer, args, args, namespace), **options)
    if steps := options.get("steps"):
        scope = {"np": np, steps["own_name"]: answer} | {
            name: namespace.get(name) for name in steps["others"]
        }
        exec(f"{steps['preamble']}\n{steps['source']}", scope)
        # A figure's steps end where they ask what has been drawn, which only the grader can tell.
        with suppress(*[AttributeError] * (kind == "plot")):
            return list(scope.popitem()[1](answer, *args))
        return None
    return function_from(source)(answer, *args) if (source := options.get("source")) else answer(*args)


def _model(network: dict) -> Model:
    def forward(used: Model, inputs: list):
        noise = (lambda step, shape: torch.rand(shape)) if used.training else None
        buffers = list(used.buffers()) if network["buffers"] else []
        return evaluate(network, list(used.parameters()), buffers, inputs, noise)

    return Model(network, forward)


def check(exercise: dict, answer) -> None:
    """What an instructor would assert in a test cell."""
    kind = exercise["kind"]
    if kind in ("formula", "proof"):
        return _check_written(exercise, answer)
    for args, expected in exercise["cases"]:
        with np.errstate(all="ignore"):
            value = call(exercise, answer, args, {})
        if kind == "function":
            np.testing.assert_allclose(
                value, expected, rtol=exercise["tolerance"], atol=exercise["tolerance"]
            )
        elif kind == "module":
            assert tuple(value.shape) == expected
        elif kind == "training":
            losses = [torch.as_tensor(loss).item() for loss in value]
            np.testing.assert_allclose(losses, expected, rtol=1e-3, atol=1e-4)
        else:
            X, y = native(args)[:2]
            assert torch.nn.functional.cross_entropy(value(X), y) <= expected + exercise["within"]
    return None


def _check_written(exercise: dict, answer) -> None:
    """Compares at a point. `simplify` is the custom, but it is slow, and would flatter us."""
    import sympy
    from sympy.parsing import sympy_parser

    u = sympy.Symbol("u")
    names = {"e": sympy.E, "ln": sympy.log, "logit": sympy.Lambda(u, sympy.log(u / (1 - u)))}
    names |= dict.fromkeys(["σ", "sigma"], sympy.Lambda(u, 1 / (1 + sympy.exp(-u))))
    rules = (*sympy_parser.standard_transformations, sympy_parser.convert_xor)
    rules += (sympy_parser.implicit_multiplication,)
    if exercise["kind"] == "formula":
        chain = [answer, exercise["answer"]]
    else:
        chain = answer.split("=") if isinstance(answer, str) else answer
        chain = [step for step in chain if "'" not in step and "d/d" not in step]  # SymPy reads neither
    point = {sympy.Symbol(name): 0.3 + 0.1 * n for n, name in enumerate(exercise["variables"])}
    values = [complex(sympy.parse_expr(str(step).strip(), names, rules).subs(point)) for step in chain]
    assert len(values) > 1
    np.testing.assert_allclose(values, values[0])
