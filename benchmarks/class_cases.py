"""The grader's cases as plain calls and asserts, for the two peers: nbgrader's test cells and the floor.

nbgrader's kernel imports a copy of this file, so it needs no judge.
"""

import pickle
from pathlib import Path

import numpy as np
import torch

from autograder.kinds.training.probe import Model
from autograder.networks.models import evaluate
from autograder.values.native import native


def export(checks, path: Path) -> None:
    """By exercise: the kind, and for code each public and hidden case's arguments and expected result."""
    exercises = {}
    for exercise in checks.exercises:
        spec = exercise.spec
        settings = spec.model_dump(include={"kind", "tolerance", "within", "variables", "answer"})
        exercises[exercise.id] = settings | {
            "cases": [(c.inputs(), _expected(c)) for c in getattr(spec, "cases", [])]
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


def call(kind: str, answer, args: list):
    """One case, with none of the grader's observations."""
    args = native(args)
    if kind == "module":
        return answer(*args[0])(*args[1])
    if kind == "training":
        network, arguments = args
        model = Model(network, lambda used, inputs: evaluate(network, list(used.parameters()), [], inputs))
        return answer(*(model if own["role"] == "model" else own["value"] for own in arguments))
    return answer(*args)


def check(exercise: dict, answer) -> None:
    """What an instructor would assert in a test cell."""
    kind = exercise["kind"]
    if kind in ("formula", "proof"):
        return _check_written(exercise, answer)
    for args, expected in exercise["cases"]:
        with np.errstate(all="ignore"):
            value = call(kind, answer, args)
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
