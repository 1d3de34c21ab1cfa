"""The feedback on a proof: the chain with a mark for each step, and what is wrong with it."""

import hashlib
import re
from collections.abc import Sequence

from autograder.checks.protocol import Explanation
from autograder.formulas.compare import Counterexample
from autograder.formulas.errors import ReadError, UnknownNotation, excerpt
from autograder.formulas.normal_forms import reordered
from autograder.formulas.printing import maths, shape_maths
from autograder.formulas.reading import Written
from autograder.formulas.shapes import ShapeError
from autograder.formulas.tree import Node, has_derivative
from autograder.kinds.formula.feedback import doubt_notes, entry_maths, number_maths, point_maths
from autograder.kinds.formula.fingerprints import rounded
from autograder.kinds.proof.causes import other_statement, unreadable_statement, why_false
from autograder.kinds.proof.findings import Findings, Line, Step
from autograder.kinds.proof.rules import Rule
from autograder.results import Chain, Detail, Link, Message, say

_SHOWN_REMARK = 40
_PROSE = re.compile(r"#|\\text|[^\W\d_]{2,}")


def explain_unreadable(
    rule: Rule, error: ReadError, read_so_far: int, steps: Sequence[Written]
) -> Explanation:
    if cause := unreadable_statement(rule, error, steps):
        return Explanation([cause.message, _format(rule)], cause.mistake, cause.mistake)
    if isinstance(error, UnknownNotation | ShapeError):
        return Explanation(error.messages(), error.mistake, error.problem)
    is_word = _PROSE.match(error.text, error.position or 0) and error.problem.startswith(
        ("unknown", "symbol")
    )
    if is_word or error.mistake == "not_a_chain":
        return Explanation([*error.messages(), _format(rule)], "not_a_chain", error.problem)
    more = [say("proof-unreadable-line", number=read_so_far + 1), _format(rule)]
    placed = error.position is not None and not error.mistake
    return Explanation([*error.messages(), *(more if placed else [])], error.mistake, error.problem)


def explain(rule: Rule, found: Findings) -> Explanation:
    nodes = [line.node for line in found.lines]
    if not found.steps:
        read = [say("formula-read", formula=maths(node)) for node in nodes]
        return Explanation([*read, say("proof-no-steps", "bad"), _format(rule)], "not_a_chain", "not_a_chain")
    links = [Link(expression=maths(nodes[0]), mark="start")]
    for before, line, step in zip(found.lines, found.lines[1:], found.steps, strict=False):
        note = _misfit(rule, before, line) if step.misfit else _note(rule, step)
        links.append(Link(expression=maths(line.node), mark=step.mark, note=note))
    details: list[Detail] = [
        Chain(links=links),
        *doubt_notes(doubt for line in found.lines for doubt in line.doubts),
    ]
    if found.remarks:
        details.append(say("proof-remarks", "hint", remark=excerpt(found.remarks[0][:_SHOWN_REMARK])))
    is_sound = found.joins_the_ends and all(step.mark in ("ok", "undecided") for step in found.steps)
    faults = {} if is_sound else _faults(rule, found, links)
    if not faults:
        return Explanation(
            [*details, say("proof-complete", "good") if found.credit else say("proof-undecided")]
        )
    details += [message for messages in faults.values() for message in messages]
    first = next((i for i, link in enumerate(links) if link.mark in ("false", "gap")), len(nodes) - 1)
    where = repr([list(faults), [reordered(node) for node in nodes[first - 1 : first + 1]]])
    return Explanation(
        [*details, say("proof-one-slip" if found.one_slip else "proof-progress")]
        if found.credit
        else details,
        next(iter(faults)),
        hashlib.sha256(where.encode()).hexdigest()[:12],
    )


def _faults(rule: Rule, found: Findings, links: list[Link]) -> dict[str, list[Message]]:
    """The messages under the id of each fault, the gravest first."""
    nodes, marks = [line.node for line in found.lines], [link.mark for link in links]
    faults: dict[str, list[Message]] = {}
    if not any(line.misfit for line in found.lines) and (cause := other_statement(rule, nodes)):
        return {cause.mistake: [cause.message, _format(rule)]}
    if "false" in marks:
        false = marks.index("false")
        why = why_false(found.lines[false - 1], found.lines[false], rule.space, found.vocabulary)
        faults["false_step"] = [say("proof-false-step", "bad", **_step(links, false)), *filter(None, [why])]
    if "gap" in marks:
        gap = marks.index("gap")
        advice = _advice(rule, nodes[gap - 1], nodes[gap], found.steps[gap - 1])
        faults["missing_step"] = [say("proof-gap", "bad", **_step(links, gap)), advice]
    if not found.joins_the_ends:
        faults["ends_not_joined"] = [_ends_complaint(rule, nodes[0], nodes[-1])]
    return faults


def _format(rule: Rule) -> Message:
    start, end = rule.claims[0]
    return say("proof-format", "hint", start=maths(start), end=maths(end))


def _misfit(rule: Rule, before: Line, line: Line) -> Message | None:
    if line.misfit or before.misfit:
        return line.misfit.messages()[-1] if line.misfit else None
    first, second = (shape_maths(rule.space.shape(rule.space.expand(own.node))) for own in (before, line))
    return say("proof-note-shape", "bad", before=first, after=second)


def _note(rule: Rule, step: Step) -> Message | None:
    if step.counterexample:
        return _counterexample(step.counterexample)
    if step.unreal_at:
        place = rule.space.coordinates(step.unreal_at)
        return say("proof-unreal", "bad", point=point_maths(place)) if place else say("formula-unreal", "bad")
    if step.objection:
        return say(f"proof-note-{step.objection}", "bad")
    return say("proof-note-undecided") if step.mark == "undecided" else None


def _advice(rule: Rule, before: Node, after: Node, step: Step) -> Message:
    """How to close the gap between two lines."""
    if has_derivative(before) != has_derivative(after):
        return say("proof-gap-advice-derivative", "hint")
    if not any(own.parameters for own in rule.space.vocabulary.definitions):
        return say("proof-gap-advice-algebra", "hint")
    if not rule.intermediate:
        return say("proof-gap-advice-definition", "hint")
    if step.objection == "unexplained":
        return say("proof-gap-advice-rules", "hint")
    return say("proof-gap-advice", "hint")


def _ends_complaint(rule: Rule, first: Node, last: Node) -> Message:
    directions = [*rule.claims, *((right, left) for left, right in rule.claims)]
    if goals := [end for start, end in directions if rule.form(start) == rule.form(first)]:
        return say("proof-wrong-end", "bad", last=maths(last), goal=maths(goals[0]))
    start, end = next((pair for pair in directions if rule.form(pair[1]) == rule.form(last)), directions[0])
    return say("proof-wrong-start", "bad", first=maths(first), start=maths(start), end=maths(end))


def _step(links: list[Link], number: int) -> dict:
    return {"number": number, "before": links[number - 1].expression, "after": links[number].expression}


def _counterexample(example: Counterexample) -> Message:
    digits = next(
        (n for n in (3, 6, 12) if rounded(example.answer, n) != rounded(example.reference, n)), None
    )
    if digits is None:
        return say("proof-note-slightly", "bad")
    before, after = (number_maths(rounded(value, digits)) for value in (example.answer, example.reference))
    if example.entry and example.point:
        place = {"point": point_maths(example.point), "entry": entry_maths(example.entry)}
        return say("proof-note-entry", "bad", before=before, after=after, **place)
    if not example.point:
        return say("proof-note-values", "bad", before=before, after=after)
    return say(
        "proof-note-counterexample", "bad", point=point_maths(example.point), before=before, after=after
    )
