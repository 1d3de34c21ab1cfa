"""Scoring a proof: its ends, the truth of each step, and whether each step is justified."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache, partial
from itertools import islice, pairwise, takewhile

from autograder.checks.protocol import Score
from autograder.formulas.abbreviations import without_abbreviations
from autograder.formulas.chains import chain_of, check_size, without_remarks
from autograder.formulas.compare import MAX_EFFORT, compare, effort, unreal_point
from autograder.formulas.described import steps_from
from autograder.formulas.edits import Search, negated, sign_changes
from autograder.formulas.errors import ReadError
from autograder.formulas.plain import plain
from autograder.formulas.printing import side_by_side, text
from autograder.formulas.reading import Written, read, readings
from autograder.formulas.shapes import ShapeError
from autograder.formulas.tree import INFINITY, Node
from autograder.formulas.vocabulary import Vocabulary, canonical
from autograder.kinds.formula.feedback import guarded, status_of
from autograder.kinds.proof.dependence import Undecided
from autograder.kinds.proof.explain import explain, explain_unreadable
from autograder.kinds.proof.findings import Findings, Line, Step
from autograder.kinds.proof.rules import rule_of
from autograder.kinds.proof.spec import ProofSpec
from autograder.results import Status

_SLIP_CREDIT = 0.5
_MAX_SIGNS = 30
_PROCESS_EFFORT = 250
_MISFIT = Step("false", misfit=True)
_SIGN = r"(?:[d∂]|\\partial)"
_DERIVATIVE_LABEL = re.compile(
    rf"(?:\\frac\{{)?{_SIGN}(?P<name>\\?[^\W\d_]+)(?:\([^()]*\))?(?:/|\}}\{{){_SIGN}(?P<by>[^/()]+?)\}}?"
)


def score_proof(spec: ProofSpec, described: object) -> Score:
    """`described` comes from the probe, or from a forger."""
    check = _prepared(spec.model_dump_json())
    return guarded(lambda: check.score(steps_from(described, check.space.vocabulary)))


@lru_cache(maxsize=128)
def _prepared(spec: str) -> "ProofCheck":
    return ProofCheck(ProofSpec.model_validate_json(spec))


class ProofCheck:
    def __init__(self, spec: ProofSpec) -> None:
        self.spec, self.rule = spec, rule_of(spec)
        self.space, self.claims = self.rule.space, self.rule.claims
        self.ends = {self.rule.form(end) for claim in self.claims for end in claim}
        self.score = lru_cache(maxsize=1024)(self._score)
        self._step = lru_cache(maxsize=4096)(self._examine_step)

    def _score(self, written: tuple[Written, ...]) -> Score:
        lines: list[Line] = []
        try:
            check_size("\n".join(step for step in written if isinstance(step, str)))
            rest, vocabulary = without_abbreviations(written, self.space.vocabulary)
            bare, remarks = without_remarks(rest, vocabulary)
            for line in self._read(chain_of(bare, vocabulary), vocabulary):
                lines.append(line)
        except ReadError as error:
            return Score(
                status_of(error), explain=partial(explain_unreadable, self.rule, error, len(lines), written)
            )
        nodes = [line.node for line in lines]
        steps = [_MISFIT if a.misfit or b.misfit else self._step(a.node, b.node) for a, b in pairwise(lines)]
        marks = [step.mark for step in steps]
        joined = bool(steps) and self._joins_the_ends(nodes)
        one_slip = False
        status: Status
        if joined and not {"false", "gap"} & set(marks):
            status, credit = ("review", 0.0) if "undecided" in marks else ("passed", 1.0)
        else:
            credit = self._credit(lines, marks) if steps else 0.0
            one_slip = (
                credit < _SLIP_CREDIT
                and {"ok", "false"} <= set(marks)
                and self._has_one_slip(lines, vocabulary)
            )
            credit = _SLIP_CREDIT if one_slip else credit
            status = "partial" if credit else "failed"
        found = Findings(lines, vocabulary, steps, joined, credit, remarks, one_slip)
        return Score(status, credit, explain=cache(partial(explain, self.rule, found)))

    def _joins_the_ends(self, nodes: Sequence[Node]) -> bool:
        form = self.rule.form
        return any({form(nodes[0]), form(nodes[-1])} == set(map(form, claim)) for claim in self.claims)

    def _read(self, chain: list[Written], vocabulary: Vocabulary) -> Iterator[Line]:
        """Of the ways to read each line, the first that fits into the chain. Each one tried counts as work."""
        before, work = None, 0
        for place, written in enumerate(chain):
            tried = []
            try:
                for option in readings(
                    self._labelled(written, vocabulary) if not place else written, vocabulary
                ):
                    work += effort(self.space.expand(option.node), self.space) + _process_effort(option.node)
                    if work > MAX_EFFORT:
                        raise ReadError("too-complex")
                    if not option.doubts or self._fits(before, option.node):
                        break
                    tried.append(option)
                else:
                    option = tried[0]
            except ShapeError as error:
                if not place or not error.written:
                    raise
                yield Line(side_by_side(error.written), error.written, misfit=error)
            else:
                before = option.node
                yield Line(option.node, option.written, option.doubts)

    def _labelled(self, first: Written, vocabulary: Vocabulary) -> Written:
        """A chain may start with `∂ℓ/∂z`, for a function that the claim has but does not name."""
        label = _DERIVATIVE_LABEL.fullmatch("".join(plain(first).split())) if isinstance(first, str) else None
        if not label or canonical(label["name"]) in vocabulary.meanings:
            return first
        by = canonical(label["by"])
        for side in (side for claim in self.spec.claims for side in claim):
            node = self.space.read(side)
            if node.op in ("derivative", "partial") and by == canonical(node.name or text(node.args[1])):
                return side
        return first

    def _fits(self, before: Node | None, line: Node) -> bool:
        return self._step(before, line).mark != "false" if before else self.rule.form(line) in self.ends

    def _examine_step(self, before: Node, after: Node) -> Step:
        space = self.space
        left, right = space.expand(before), space.expand(after)
        verdict = compare(left, right, space)
        if verdict.counterexample or verdict.shapes:
            return Step("false", verdict.counterexample, misfit=bool(verdict.shapes))
        gaps = [unreal_point(right, space.expand(side), space) for side in self.claims[0]]
        if all(gaps) or verdict.equal is False:
            return Step("false", unreal_at=gaps[0] or space.points[0])
        try:
            if verdict.equal is None:
                raise Undecided
            objection = self.rule.objection(before, after)
        except (Undecided, ReadError):
            return Step("undecided")
        return Step("gap", objection=objection) if objection else Step("ok")

    def _has_one_slip(self, lines: list[Line], vocabulary: Vocabulary) -> bool:
        """Whether the proof is complete without one false line, or with one sign mended in some lines in a row."""
        space, mended, wrong = self.space, [], []
        goal = space.expand(self.claims[0][0] if lines[0].misfit else lines[0].node)
        search = Search(space, vocabulary, space.shape(goal), lambda _: True)

        def is_right(expanded: Node | None) -> bool:
            return expanded is not None and bool(compare(expanded, goal, space).equal)

        for place, line in enumerate(lines):
            if not line.misfit and is_right(space.expand(line.node)):
                mended.append(line.node)
                continue
            wrong.append(place)
            changes = (
                negated(line.written),
                *(changed for _, changed in islice(sign_changes(line.written), _MAX_SIGNS)),
            )
            found = next((own for own in changes if is_right(search.expanded(own))), None)
            if found:
                mended.append(read(found, vocabulary).node)
        is_one = (
            wrong == list(range(wrong[0], wrong[-1] + 1)) and len(lines) - len(mended) <= (len(wrong) == 1)
            if wrong
            else False
        )
        return (
            is_one
            and len(mended) > 1
            and self._joins_the_ends(mended)
            and all(self._step(*pair).mark == "ok" for pair in pairwise(mended))
        )

    def _credit(self, lines: Sequence[Line], marks: Sequence[str]) -> float:
        """For the sound run of steps from an end: half for a new form, a quarter for a definition alone.

        Where the chain also leans on the claim, only a new form counts, and only a quarter.
        """
        forward = 1 + len(list(takewhile("ok".__eq__, marks)))
        backward = 1 + len(list(takewhile("ok".__eq__, reversed(marks))))
        leans = "gap" in marks
        both = (lines[:forward], lines[::-1][:backward])
        runs = [[line.node for line in run] for run in both if not run[0].misfit]
        from_end = [run for run in runs if self.rule.form(run[0]) in self.ends]
        if not (anchored := from_end or [run for run in runs if self.rule.restates_an_end(run[0])]):
            return 0
        end, *reached = anchored[0]
        if any(map(self.rule.is_new_form, reached)):
            return 0.25 if leans else 0.5
        return (
            0.25 if from_end and not leans and any(self.rule.writes_out(end, line) for line in reached) else 0
        )


def _process_effort(line: Node) -> int:
    """SymPy works out each integral, limit and endless sum in a process of its own."""
    slow = [part for part in line.parts if part.op == "limit" or (part.op == "integral" and part.args[2:])]
    endless = [part for part in line.parts if part.op == "over" and INFINITY in part.args]
    return _PROCESS_EFFORT * len(slow + endless)
