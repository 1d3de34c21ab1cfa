"""Accuracy and speed of the formula and proof checker, beside the usual SymPy idiom.

    python -m benchmarks.formulas PAIRS.jsonl [PAIRS.jsonl ...] [--answers ANSWERS.jsonl] [--derivations CHAINS.jsonl]

A row of PAIRS has `answer`, `reference`, `variables` and `equal`; an answer whose shapes do not fit counts as
unequal. A row of CHAINS has `claim`, `variables`, `definitions`, `text`, `right` and `first_false_step`. A row of
ANSWERS has `exercise`, `code`, `right` and perhaps `first_false_step`. The peer and ANSWERS run their rows as
Python, so use only data that you trust.
The exit status is 1 if a target is missed.
"""

import json
import runpy
import signal
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from autograder import compare_formulas
from autograder.authoring import proof
from autograder.engine.explaining import explained
from autograder.errors import AuthorError
from autograder.exercises.base import Seeds
from autograder.formulas.describing import describe
from autograder.formulas.shapes import ShapeError
from autograder.kinds.formula.declare import WrittenExercise
from autograder.kinds.formula.score import score_formula
from autograder.kinds.proof.score import score_proof
from autograder.results import Judgement
from autograder.values import wire

Row = dict[str, Any]
REFERENCE = Path(__file__).parents[1] / "reference" / "logistic_regression"
PEER_SECONDS = 5
CAUSES = ("proof-law-", "formula-cause-", "formula-sign", "proof-step-factor")


def ours(row: Row) -> bool | None:
    try:
        return compare_formulas(row["answer"], row["reference"], row["variables"]).equal
    except ShapeError:
        compare_formulas(row["reference"], row["reference"], row["variables"])
        return False


def sympy_idiom() -> Callable[[Row], bool]:
    """`simplify(a - b) == 0` at its best: with declared symbols, implicit products and exact decimals."""
    import sympy
    from sympy.parsing import sympy_parser as parsing

    steps = (*parsing.standard_transformations, parsing.implicit_multiplication_application)
    steps += (parsing.convert_xor, parsing.rationalize)
    names = {"e": sympy.E, "ln": sympy.log, "abs": sympy.Abs, "cosec": sympy.csc}
    names |= {f"arc{name}": getattr(sympy, f"a{name}") for name in ("sin", "cos", "tan", "sec", "csc")}
    u = sympy.Dummy()
    names |= {
        "sigma": sympy.Lambda(u, 1 / (1 + sympy.exp(-u))),
        "logit": sympy.Lambda(u, sympy.log(u / (1 - u))),
    }

    def decide(row: Row) -> bool:
        assumptions = {
            name: "positive" if kind == "unit" else kind for name, kind in row["variables"].items()
        }
        known = names | {name: sympy.Symbol(name, **{kind: True}) for name, kind in assumptions.items()}
        a, b = (parsing.parse_expr(row[side], dict(known), steps) for side in ("answer", "reference"))
        return bool(sympy.simplify(a - b) == 0)

    return decide


def give_up(*_: object) -> None:
    raise TimeoutError


def measure(name: str, decide: Callable[[Row], bool | None], rows: list[Row]) -> tuple[int, int, float]:
    """Prints one line, and returns the number right, the false accepts and the median time."""
    verdicts, times = [], []
    signal.signal(signal.SIGVTALRM, give_up)
    for row in rows:
        signal.setitimer(signal.ITIMER_VIRTUAL, PEER_SECONDS)
        start = time.thread_time()
        try:
            verdicts.append(decide(row))
        except Exception:
            verdicts.append(None)
        times.append(1000 * (time.thread_time() - start))
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    right = sum(verdict is row["equal"] for verdict, row in zip(verdicts, rows, strict=True))
    accepted = sum(verdict is True and not row["equal"] for verdict, row in zip(verdicts, rows, strict=True))
    median, slow = statistics.median(times), sorted(times)[len(times) * 99 // 100]
    click.echo(
        f"  {name:<11}{right:>4} of {len(rows)} right, {accepted} false accepts, "
        f"median {median:.2f} ms, 99th percentile {slow:.1f} ms"
    )
    return right, accepted, median


def pairs_meet_targets(path: Path, peer: bool) -> bool:
    rows = read_rows(path)
    click.echo(path.name)
    right, accepted, median = measure("sigmagrade", ours, rows)
    methods = []
    for row in rows:
        try:
            verdict = compare_formulas(row["answer"], row["reference"], row["variables"])
        except ValueError as error:
            if not isinstance(error, ShapeError) or row["equal"]:
                click.echo(f"    unread: {row['answer']} | {row['reference']}: {error}")
            continue
        methods.append(verdict.method)
        if verdict.equal is not row["equal"]:
            click.echo(f"    {verdict.method}: {row['answer']} | {row['reference']}")
    click.echo(f"  {'':<11}{methods.count('proved'):>4} proved, {methods.count('sampled')} sampled")
    if not peer:
        return not accepted
    peer_right, _, peer_median = measure("SymPy", sympy_idiom(), rows)
    click.echo(f"  median time: {median / peer_median:.2f} of SymPy's")
    return not accepted and right >= peer_right and median <= peer_median


def judge(spec: Any, described: object) -> Judgement:
    return explained("", (score_proof if spec.kind == "proof" else score_formula)(spec, described))


def first_false_step(judgement: Judgement) -> int | None:
    marks = [link.mark for detail in judgement.details if detail.kind == "chain" for link in detail.links]
    return marks.index("false") if "false" in marks else None


def answers_meet_targets(path: Path) -> bool:
    specs = {}
    for file in ("part1_formulas.py", "part2_proofs.py"):
        for name, exercise in runpy.run_path(str(REFERENCE / file)).items():
            if isinstance(exercise, WrittenExercise):
                exercise.id = name
                specs[name] = [exercise.freeze(Seeds(0, hidden)) for hidden in (1, None)]
    rows = [row for row in read_rows(path) if row["exercise"] in specs]
    faults = dict.fromkeys(("right refused", "wrong accepted", "false step missed", "self-check differs"), 0)
    times: dict[str, list[float]] = {name: [] for name in specs}
    for secret, _ in specs.values():  # A spec is prepared once for a whole class, so that is not timed.
        judge(secret, ["text", "0"])
    for row in rows:
        namespace: Row = {}
        exec(row["code"], namespace)
        described = wire.loads(wire.dumps(describe(namespace[row["exercise"]])))
        secret, released = specs[row["exercise"]]
        start = time.thread_time()
        graded = judge(secret, described)
        times[row["exercise"]].append(1000 * (time.thread_time() - start))
        checked, passed = judge(released, described), graded.status == "passed"
        step_missed = row.get("first_false_step") not in (None, first_false_step(graded))
        differs = (checked.status, checked.mistake) != (graded.status, graded.mistake)
        found = (row["right"] and not passed, passed and not row["right"], step_missed, differs)
        for fault in (fault for fault, present in zip(faults, found, strict=True) if present):
            faults[fault] += 1
            click.echo(f"    {fault}: {row['code'].strip()}")
    click.echo(f"{path.name}: {len(rows)} formula and proof answers")
    click.echo("  " + ", ".join(f"{fault}: {count}" for fault, count in faults.items()))
    per_submission = sum(statistics.mean(spent) for spent in times.values() if spent)
    click.echo(f"  {per_submission:.1f} ms for one new answer to each of the {len(specs)} exercises")
    return not any(faults.values())


def derivations_meet_targets(path: Path) -> bool:
    """A right chain must get full marks, and a wrong one must have its first false step marked."""
    rows, right, accepted, explanations = read_rows(path), 0, 0, 0
    click.echo(path.name)
    for row in rows:
        exercise = proof(
            row["claim"],
            model="",
            points=1,
            variables=row["variables"],
            definitions=row["definitions"],
            en="Task",
        )
        try:
            judgement = judge(exercise.freeze(Seeds(0, 1)), ["text", row["text"]])
        except AuthorError as error:
            click.echo(f"    claim refused: {row['claim']}{error}")
            continue
        passed, keys = judgement.status == "passed", [d.key for d in judgement.details if d.kind == "message"]
        is_right = passed if row["right"] else first_false_step(judgement) == row["first_false_step"]
        right, accepted = right + is_right, accepted + (passed and not row["right"])
        explanations += is_right and any(key.startswith(CAUSES) for key in keys)
        if not is_right:
            click.echo(f"    {judgement.status}, {', '.join(keys)}: {row['text']!r}")
    false = sum(not row["right"] for row in rows)
    click.echo(
        f"  {right} of {len(rows)} right, {accepted} false accepts, {explanations} of {false} false steps explained"
    )
    return not accepted


def read_rows(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]


@click.command(help=__doc__)
@click.argument("pairs", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--answers", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--derivations", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--peer/--no-peer", default=True, help="Also run the SymPy idiom.")
def main(pairs: tuple[Path, ...], answers: Path | None, derivations: Path | None, peer: bool) -> None:
    if not pairs and not answers and not derivations:
        raise click.UsageError("Give a file of formula pairs, --answers or --derivations.")
    met = [answers_meet_targets(answers)] if answers else []
    met += [derivations_meet_targets(derivations)] if derivations else []
    met += [pairs_meet_targets(path, peer) for path in pairs]
    raise SystemExit(not all(met))


if __name__ == "__main__":
    main()
