"""Makes a class of distinct notebooks from an assignment's released notebook and its author's samples.

python -m benchmarks.class_generator FOLDER --size 200
"""

import argparse
import ast
import base64
import copy
import json
import random
from pathlib import Path

from autograder.course import Course
from autograder.submissions.reading import answer_cell_id

REMARKS = ["as in the lecture", "first try", "see slide {n}", "TODO: tidy up", "fixed on day {n}", "not sure"]
HANGS = ["while True:\n    pass", "import time\ntime.sleep(3600)"]


def generate(course: Course, assignment: str, folder: Path, size: int, hanging: bool = False) -> list[str]:
    """Writes <student>/<assignment>.ipynb. With `hanging`, every tenth hangs in one answer: returns those."""
    released = json.loads((course.release_folder(assignment) / f"{assignment}.ipynb").read_bytes())
    samples = {exercise.id: exercise.samples() for exercise in course.assignment(assignment).exercises}
    hangers = []
    for number in range(size):
        student, rng = f"student{number:04}", random.Random(number)
        answers = _answers(samples, rng)
        if hanging and number % 10 == 5:
            name = random.Random(-number).choice(
                [n for n in samples if _is_function(samples[n][0].source, n)]
            )
            hang = HANGS[number // 10 % 2].replace("\n", "\n    ")
            answers[name] = f"def {name}(*args):\n    {hang}"
            hangers.append(student)
        path = folder / student / f"{assignment}.ipynb"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(_notebook(released, answers, rng), indent=1), encoding="utf-8")
    return hangers


def _is_function(source: str, name: str) -> bool:
    return any(isinstance(node, ast.FunctionDef) and node.name == name for node in ast.parse(source).body)


def _answers(samples: dict, rng: random.Random) -> dict[str, str]:
    """Most students get most things right. One in eight gives up part of the way through."""
    ability = rng.betavariate(7, 2)
    attempted = rng.randrange(len(samples) // 2, len(samples)) if rng.random() < 1 / 8 else len(samples)
    answers = {}
    for name in list(samples)[:attempted]:
        right = [sample.source for sample in samples[name] if sample.role != "mistake"]
        known = [sample.source for sample in samples[name] if sample.role == "mistake"]
        if rng.random() < ability:
            tree = ast.parse(rng.choice(right))
        elif known and rng.random() < 0.7:
            tree = ast.parse(rng.choice(known))
        else:
            tree = _with_a_slip(ast.parse(rng.choice(right)), rng)
        # A sample brings the earlier solutions that it calls, where a student relies on their own.
        tree.body = [node for node in tree.body if _answer_in(node) not in samples.keys() - {name}]
        answers[name] = f"# {rng.choice(REMARKS).format(n=rng.randrange(1, 60))}\n{ast.unparse(tree)}"
    return answers


def _answer_in(node: ast.stmt) -> str:
    """The exercise that a sample's statement would answer. A variable's value comes from `compute_<name>`."""
    target = node.targets[0] if isinstance(node, ast.Assign) else node
    return getattr(target, "name", getattr(target, "id", "")).removeprefix("compute_")


def _with_a_slip(tree: ast.Module, rng: random.Random) -> ast.Module:
    """A mistake that the author did not foresee: a sign is turned, or a call in a loop is left out."""
    nodes = list(ast.walk(tree.body[-1]))
    sums = [node for node in nodes if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub)]
    texts = [node for node in nodes if isinstance(node, ast.Constant) and "+" in str(node.value)]
    loops = [node for node in nodes if isinstance(node, ast.For) and len(node.body) > 1]
    calls = [(loop, line) for loop in loops for line in loop.body if isinstance(line, ast.Expr)]
    if calls:
        loop, line = rng.choice(calls)
        loop.body.remove(line)
    elif sums:
        node = rng.choice(sums)
        node.op = ast.Sub() if isinstance(node.op, ast.Add) else ast.Add()
    elif texts := [node for node in texts if isinstance(node.value, str)]:
        node = rng.choice(texts)
        node.value = node.value.replace("+", "-", 1)
    return tree


def _notebook(released: dict, answers: dict[str, str], rng: random.Random) -> dict:
    """With cells in which the student tried things out, and the outputs that a saved notebook holds."""
    sources = {answer_cell_id(name): source for name, source in answers.items()}
    cells = []
    for cell in copy.deepcopy(released["cells"]):
        cells.append(cell)
        if cell["id"] in sources:
            source = sources[cell["id"]]
            is_text = cell["cell_type"] == "markdown"
            cell["source"] = ast.literal_eval(ast.parse(source).body[-1].value) if is_text else source
            if rng.random() < 0.15:
                cells.append(_scratch_cell(f"scratch-{len(cells)}", rng))
    return released | {"cells": cells}


def _scratch_cell(cell_id: str, rng: random.Random) -> dict:
    source = f"import numpy as np\ntrial = np.linspace(-{rng.uniform(1, 9):.3f}, 5, 7)\nprint(np.exp(-trial))"
    outputs = [{"output_type": "stream", "name": "stdout", "text": f"[{rng.random()} ...]\n"}]
    if rng.random() < 0.3:
        picture = base64.b64encode(rng.randbytes(20_000)).decode()
        outputs.append({"output_type": "display_data", "metadata": {}, "data": {"image/png": picture}})
    fields = {"cell_type": "code", "metadata": {}, "execution_count": rng.randrange(1, 99)}
    return fields | {"id": cell_id, "source": source, "outputs": outputs}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--size", type=int, default=200)
    parser.add_argument("--assignment", default="logistic_regression")
    parser.add_argument("--hanging", action="store_true")
    options = parser.parse_args()
    generate(Course.find(None), options.assignment, options.folder, options.size, options.hanging)
