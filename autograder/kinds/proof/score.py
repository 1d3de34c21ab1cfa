"""Scoring a proof: its ends, the truth of each step, and whether each step is justified."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache, partial
from itertools import pairwise, takewhile

from autograder.checks.protocol import Score
from autograder.formulas.chains import chain_of, without_remarks
from autograder.formulas.compare import MAX_EFFORT, compare, effort, unreal_point
from autograder.formulas.described import Written, steps_from
from autograder.formulas.errors import ReadError
from autograder.formulas.normal_forms import reordered
from autograder.formulas.reading import Reading, readings
from autograder.formulas.space import space_of
from autograder.formulas.tree import Node
from autograder.kinds.formula.feedback import guarded
from autograder.kinds.proof.dependence import Undecided
from autograder.kinds.proof.explain import explain, explain_unreadable
from autograder.kinds.proof.findings import Findings, Step
from autograder.kinds.proof.spec import ProofSpec
from autograder.kinds.proof.steps import StepRule
from autograder.results import Status


def score_proof(spec: ProofSpec, described: object) -> Score:
    """`described` comes from the probe, or from a forger."""
    check = _prepared(spec.model_dump_json())
    return guarded(lambda: check.score(steps_from(described, check.space.vocabulary)))


@lru_cache(maxsize=128)
def _prepared(spec: str) -> "ProofCheck":
    return ProofCheck(ProofSpec.model_validate_json(spec))


class ProofCheck:
    def __init__(self, spec: ProofSpec) -> None:
        self.space = space_of(spec.variables, spec.definitions)
        self.rule = StepRule(self.space, spec)
        self.claims = self.rule.claims
        self.ends = {reordered(end) for claim in self.claims for end in claim}
        self.score = lru_cache(maxsize=1024)(self._score)
        self._step = lru_cache(maxsize=4096)(self._examine_step)

    def _score(self, written: tuple[Written, ...]) -> Score:
        lines: list[Reading] = []
        try:
            bare, remarks = without_remarks(written, self.space.vocabulary)
            for reading in self._read(chain_of(bare, self.space.vocabulary)):
                lines.append(reading)
        except ReadError as error:
            return Score("failed", explain=partial(explain_unreadable, self.rule, error, len(lines)))
        nodes = [line.node for line in lines]
        steps = [self._step(*pair) for pair in pairwise(nodes)]
        marks = [step.mark for step in steps]
        joined = bool(steps) and any(
            {reordered(nodes[0]), reordered(nodes[-1])} == set(map(reordered, claim)) for claim in self.claims
        )
        status: Status
        if joined and not {"false", "gap"} & set(marks):
            status, credit = ("review", 0.0) if "undecided" in marks else ("passed", 1.0)
        else:
            credit = self._credit(nodes, marks) if steps else 0.0
            status = "partial" if credit else "failed"
        found = Findings(lines, steps, joined, credit, remarks)
        return Score(status, credit, explain=cache(partial(explain, self.rule, found)))

    def _read(self, chain: list[Written]) -> Iterator[Reading]:
        """Of the ways to read each line, the first that fits into the chain. Each one tried counts as work."""
        before, work = None, 0
        for written in chain:
            tried = []
            for option in readings(written, self.space.vocabulary):
                work += effort(self.space.expand(option.node), self.space)
                if work > MAX_EFFORT:
                    raise ReadError("too-complex")
                if not option.doubts or self._fits(before, option.node):
                    break
                tried.append(option)
            else:
                option = tried[0]
            before = option.node
            yield option

    def _fits(self, before: Node | None, line: Node) -> bool:
        return self._step(before, line).mark != "false" if before else reordered(line) in self.ends

    def _examine_step(self, before: Node, after: Node) -> Step:
        space = self.space
        left, right, claim = space.expand(before), space.expand(after), space.expand(self.claims[0][0])
        verdict = compare(left, right, space)
        if verdict.counterexample:
            return Step("false", verdict.counterexample)
        point = unreal_point(right, claim, space)
        if point or verdict.equal is False:
            return Step("false", unreal_at=point or space.points[0])
        try:
            if verdict.equal is None:
                raise Undecided
            objection = self.rule.objection(before, after)
        except (Undecided, ReadError):
            return Step("undecided")
        return Step("gap", objection=objection) if objection else Step("ok")

    def _credit(self, nodes: Sequence[Node], marks: Sequence[str]) -> float:
        """For the sound run of steps from an end: half for a new form, a quarter for a definition alone.

        Where the chain also leans on the claim, only a new form counts, and only a quarter.
        """
        forward = 1 + len(list(takewhile("ok".__eq__, marks)))
        backward = 1 + len(list(takewhile("ok".__eq__, reversed(marks))))
        leans = "gap" in marks
        runs = (nodes[:forward], nodes[::-1][:backward])
        from_end = [run for run in runs if reordered(run[0]) in self.ends]
        if not (anchored := from_end or [run for run in runs if self.rule.restates_an_end(run[0])]):
            return 0
        end, *reached = anchored[0]
        if any(map(self.rule.is_new_form, reached)):
            return 0.25 if leans else 0.5
        return (
            0.25 if from_end and not leans and any(self.rule.writes_out(end, line) for line in reached) else 0
        )
