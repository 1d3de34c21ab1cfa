"""Plants copies in a generated class, and says where the class report ranks them and how its time grows."""

import ast
import json
import random
import tempfile
import time
from pathlib import Path

import click

from autograder.batch import similarity
from autograder.batch.run import grade_class
from autograder.course import Course
from autograder.results import ExerciseResult, Result
from autograder.submissions.folder import list_folder
from benchmarks.class_generator import generate

ASSIGNMENT = "logistic_regression"


class _Renamer(ast.NodeTransformer):
    def __init__(self, tree: ast.AST, rng: random.Random) -> None:
        functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
        nodes = [node for function in functions for node in ast.walk(function)]
        own = {node.arg for node in nodes if isinstance(node, ast.arg)}
        own |= {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
        self.names = {name: f"v{rng.randrange(10**4)}_{at}" for at, name in enumerate(sorted(own - {"self"}))}

    def visit_Name(self, node: ast.Name) -> ast.Name:
        return ast.Name(self.names.get(node.id, node.id), node.ctx)

    def visit_arg(self, node: ast.arg) -> ast.arg:
        return ast.arg(self.names.get(node.arg, node.arg))


def disguised(notebook: dict, rng: random.Random) -> dict:
    """With other names and spacing, no comments, and the answers in another order."""
    answers = [cell for cell in notebook["cells"] if cell["id"].startswith("answer-")]
    for cell in answers:
        tree = ast.parse("".join(cell["source"]))
        cell["source"] = (
            ast.unparse(_Renamer(tree, rng).visit(tree)).replace(" = ", "  =  ").replace("\n", "\n\n")
        )
    others = [cell for cell in notebook["cells"] if cell not in answers]
    classes = [cell for cell in answers if "class " in cell["source"]]
    rest = [cell for cell in answers if cell not in classes]
    return notebook | {"cells": others + classes + rng.sample(rest, len(rest))}


def seconds_to_compare(folder: Path) -> float:
    """On the answers' source alone, which needs no grading."""
    results = []
    for path in sorted(folder.glob("*/*.ipynb")):
        cells = [cell for cell in json.loads(path.read_bytes())["cells"] if cell["id"].startswith("answer-")]
        fields = {"status": "passed", "score": 0, "max_score": 0}
        exercises = [
            ExerciseResult(id=cell["id"], answer="".join(cell["source"]), **fields) for cell in cells
        ]
        results.append(
            Result(assignment="", student=path.parent.name, score=0, max_score=0, exercises=exercises)
        )
    similarity._traits_of_code.cache_clear()
    began, compared = time.process_time(), similarity.Similarity()
    for result in results:
        compared.add(result)
    compared.pairs(25)
    return time.process_time() - began


@click.command(help=__doc__)
@click.option("--size", default=200, show_default=True)
@click.option("--large", default=2000, show_default=True)
@click.option("--seed", default=0, show_default=True, help="Chooses who copies from whom.")
@click.option("--out", type=click.Path(path_type=Path), help="Keep the graded class here.")
def main(size: int, large: int, seed: int, out: Path | None) -> None:
    course, rng = Course.find(), random.Random(seed)
    with tempfile.TemporaryDirectory() as temporary:
        small, big = Path(temporary, "small"), Path(temporary, "big")
        generate(course, ASSIGNMENT, small, size)
        chosen = rng.sample(sorted(small.glob("*/*.ipynb")), 20)
        for original, copy in zip(chosen[:10], chosen[10:], strict=True):
            copy.write_text(json.dumps(disguised(json.loads(original.read_bytes()), rng)), encoding="utf-8")
        planted = [{a.parent.name, b.parent.name} for a, b in zip(chosen[:10], chosen[10:], strict=True)]
        listing = list_folder(small, ASSIGNMENT, course.config)
        graded = grade_class(course, ASSIGNMENT, listing.submissions, out or Path(temporary, "out"))
        compared = similarity.Similarity(course.checks(ASSIGNMENT).given_code)
        for result in graded.results():
            compared.add(result)
        ranks = [at for at, pair in enumerate(compared.pairs(1000), 1) if set(pair.students) in planted]
        click.echo(
            f"planted copies among the first 12 pairs: {sum(at <= 12 for at in ranks)} of 10, at {ranks}"
        )
        generate(course, ASSIGNMENT, big, large)
        few, many = seconds_to_compare(small), seconds_to_compare(big)
        click.echo(f"comparing {size}: {few:.2f} s, {large}: {many:.2f} s, ratio {many / few:.1f}")


if __name__ == "__main__":
    main()
