"""Judging a proof: its ends, the truth of each step, and whether each step is justified."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise, takewhile

from autograder.formulas.answers import Written
from autograder.formulas.chains import chain_of, without_remarks
from autograder.formulas.compare import MAX_EFFORT, Counterexample, compare, effort, unreal_point
from autograder.formulas.dependence import Undecided
from autograder.formulas.errors import ReadError, excerpt
from autograder.formulas.feedback import doubt_notes, number_maths, point_maths, unreadable
from autograder.formulas.fingerprints import rounded
from autograder.formulas.printing import maths
from autograder.formulas.reading import Reading, readings
from autograder.formulas.shapes import reordered
from autograder.formulas.space import space_of
from autograder.formulas.steps import StepRule
from autograder.formulas.tree import Node, has_derivative
from autograder.kinds.proof.spec import ProofSpec
from autograder.results import Chain, Detail, Judgement, Link, Message, say

_SHOWN_REMARK = 40
_PROSE = re.compile(r"#|\\text|[^\W\d_]{2,}")


class ProofCheck:
    def __init__(self, spec: ProofSpec) -> None:
        self.space = space_of(spec.variables, spec.definitions)
        self.rule = StepRule(self.space, spec)
        self.claims = self.rule.claims
        self.ends = {reordered(end) for claim in self.claims for end in claim}
        self.judge = lru_cache(maxsize=1024)(self._judge)
        self._link = lru_cache(maxsize=4096)(self._judge_step)

    def _judge(self, steps: tuple[Written, ...]) -> Judgement:
        chain: list[Reading] = []
        try:
            bare, remarks = without_remarks(steps, self.space.vocabulary)
            for reading in self._read(chain_of(bare, self.space.vocabulary)):
                chain.append(reading)
        except ReadError as error:
            return self._unreadable(error, len(chain))
        nodes = [reading.node for reading in chain]
        if len(nodes) < 2:
            shown = [say("formula-read", formula=maths(node)) for node in nodes]
            details = [*shown, say("proof-no-steps", "bad"), self._format()]
            return Judgement(status="failed", mistake="not_a_chain", details=details, behaviour="not_a_chain")
        links = [
            Link(expression=maths(nodes[0]), mark="start"),
            *(self._link(*step) for step in pairwise(nodes)),
        ]
        notes = doubt_notes(doubt for reading in chain for doubt in reading.doubts)
        if remarks:
            notes.append(say("proof-remarks", "hint", remark=excerpt(remarks[0][:_SHOWN_REMARK])))
        return self._verdict(nodes, links, [Chain(links=links), *notes])

    def _format(self) -> Message:
        start, end = self.claims[0]
        return say("proof-format", "hint", start=maths(start), end=maths(end))

    def _unreadable(self, error: ReadError, read_so_far: int) -> Judgement:
        is_word = _PROSE.match(error.text, error.position or 0) and error.problem.startswith(
            ("unknown", "symbol")
        )
        if is_word or error.mistake == "not_a_chain":
            error.mistake = "not_a_chain"
            return unreadable(error, self._format())
        if error.position is None or error.mistake:
            return unreadable(error)
        return unreadable(error, say("proof-unreadable-line", number=read_so_far + 1), self._format())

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
        return self._link(before, line).mark != "false" if before else reordered(line) in self.ends

    def _judge_step(self, before: Node, after: Node) -> Link:
        space, expression = self.space, maths(after)
        left, right, claim = space.expand(before), space.expand(after), space.expand(self.claims[0][0])
        verdict = compare(left, right, space)
        if verdict.counterexample:
            return Link(expression=expression, mark="false", note=_counterexample(verdict.counterexample))
        point = unreal_point(right, claim, space)
        if point or verdict.equal is False:
            place = dict(zip(space.names, (point or space.points[0]).values, strict=True))
            note = (
                say("proof-unreal", "bad", point=point_maths(place))
                if place
                else say("formula-unreal", "bad")
            )
            return Link(expression=expression, mark="false", note=note)
        try:
            if verdict.equal is None:
                raise Undecided
            objection = self.rule.objection(before, after)
        except (Undecided, ReadError):
            return Link(expression=expression, mark="undecided", note=say("proof-note-undecided"))
        if objection:
            return Link(expression=expression, mark="gap", note=say(f"proof-note-{objection}", "bad"))
        return Link(expression=expression, mark="ok")

    def _verdict(self, nodes: list[Node], links: list[Link], shown: list[Detail]) -> Judgement:
        marks = [link.mark for link in links]
        findings: dict[str, list[Message]] = {}
        if "false" in marks:
            findings["false_step"] = [say("proof-false-step", "bad", **_step(links, marks.index("false")))]
        if "gap" in marks:
            gap = marks.index("gap")
            advice = self._advice(nodes[gap - 1], nodes[gap])
            findings["missing_step"] = [say("proof-gap", "bad", **_step(links, gap)), advice]
        if complaint := self._ends_complaint(nodes[0], nodes[-1]):
            findings["ends_not_joined"] = [complaint]
        if not findings and "undecided" in marks:
            return Judgement(status="review", details=[*shown, say("proof-undecided")])
        if not findings:
            return Judgement(status="passed", credit=1, details=[*shown, say("proof-complete", "good")])
        credit = self._credit(nodes, marks)
        details = [*shown, *(message for messages in findings.values() for message in messages)]
        fault = next((i for i, mark in enumerate(marks) if mark in ("false", "gap")), len(nodes) - 1)
        where = repr([list(findings), [reordered(node) for node in nodes[fault - 1 : fault + 1]]])
        return Judgement(
            status="partial" if credit else "failed",
            credit=credit,
            mistake=next(iter(findings)),
            details=[*details, say("proof-progress")] if credit else details,
            behaviour=hashlib.sha256(where.encode()).hexdigest()[:12],
        )

    def _advice(self, before: Node, after: Node) -> Message:
        """How to close the gap between two lines."""
        if has_derivative(before) != has_derivative(after):
            return say("proof-gap-advice-derivative", "hint")
        if not self.rule.intermediate:
            return say("proof-gap-advice-definition", "hint")
        if self.rule.objection(before, after) == "unexplained":
            return say("proof-gap-advice-rules", "hint")
        return say("proof-gap-advice", "hint")

    def _ends_complaint(self, first: Node, last: Node) -> Message | None:
        directions = [*self.claims, *((right, left) for left, right in self.claims)]
        goals = [end for start, end in directions if reordered(start) == reordered(first)]
        if any(reordered(goal) == reordered(last) for goal in goals):
            return None
        if goals:
            return say("proof-wrong-end", "bad", last=maths(last), goal=maths(goals[0]))
        start, end = next(
            (pair for pair in directions if reordered(pair[1]) == reordered(last)), directions[0]
        )
        return say("proof-wrong-start", "bad", first=maths(first), start=maths(start), end=maths(end))

    def _credit(self, nodes: Sequence[Node], marks: Sequence[str]) -> float:
        """For the sound run of steps from an end: half for a new form, a quarter for a definition alone.

        Where the chain also leans on the claim, only a new form counts, and only a quarter.
        """
        forward = 1 + len(list(takewhile("ok".__eq__, marks[1:])))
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


def _step(links: list[Link], number: int) -> dict:
    return {"number": number, "before": links[number - 1].expression, "after": links[number].expression}


def _counterexample(example: Counterexample) -> Message:
    digits = next(
        (n for n in (3, 6, 12) if rounded(example.answer, n) != rounded(example.reference, n)), None
    )
    if digits is None:
        return say("proof-note-slightly", "bad")
    before, after = (number_maths(rounded(value, digits)) for value in (example.answer, example.reference))
    if not example.point:
        return say("proof-note-values", "bad", before=before, after=after)
    return say(
        "proof-note-counterexample", "bad", point=point_maths(example.point), before=before, after=after
    )
