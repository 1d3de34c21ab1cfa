"""Taking text with equals signs apart into the expressions between them."""

import re
from collections.abc import Iterator, Sequence

from autograder.formulas.describing import MAX_STEPS, MAX_TEXT
from autograder.formulas.errors import ReadError
from autograder.formulas.normal_forms import reordered
from autograder.formulas.plain import GROUP, LINE_BREAK, check_backslashes, masked, plain, split_where
from autograder.formulas.reading import Written, read
from autograder.formulas.remarks import split_remark, without_labels
from autograder.formulas.tree import Node
from autograder.formulas.vocabulary import Vocabulary

_EQUALS = re.compile(
    rf"\\(?:overset|underset|stackrel)\s*{GROUP}\s*(?:\{{\s*=\s*\}}|=)"
    r"|\{=\}|:?==?|[＝≔≡≝]|\\(?:equiv|coloneqq)(?![a-zA-Z])"
)
_ALIGNED = re.compile(r"&\s*=|=\s*&")
_NEW_LINE = re.compile("\n")
_LOGIC = re.compile(r"[⇔⇒⇐⟺⟹⟸↔→]|<=+>|=+>|<?->|\\(?:iff|implies|to|(?:[Ll]ong)?(?:[Ll]eft)?[Rr]ightarrow)\b")


def equated(text: str) -> list[str]:
    """The expressions of `a = b = c`, however it is broken into lines."""
    check_size(text)
    _check_logic(text)
    parts = [part for part in _split(without_labels(text)) if not _is_blank(part)]
    if len(parts) > MAX_STEPS:
        raise ReadError("too-many-steps", limit=MAX_STEPS)
    return parts or [""]


def without_remarks(steps: Sequence[Written], vocabulary: Vocabulary) -> tuple[list[Written], list[str]]:
    """The steps, and the remarks that were cut from the ends of their lines."""
    check_size("\n".join(step for step in steps if isinstance(step, str)))
    bare: list[Written] = []
    remarks: list[str] = []
    for step in steps:
        if isinstance(step, str):
            lines = [
                split_remark(line, vocabulary)
                for line in split_where(LINE_BREAK, without_labels(step), brackets=False)
            ]
            remarks += [remark.strip() for _, remark in lines if remark]
            step = "\n".join(line for line, _ in lines)
        bare.append(step)
    return bare, remarks


def chain_of(steps: Sequence[Written], vocabulary: Vocabulary) -> list[Written]:
    """One expression after the other, from steps `without_remarks`.

    A line may begin by repeating the last expression, or the very first.
    """
    chain: list[Written] = []
    linked = True
    for parts in _lines(steps):
        expressions = [part for part in parts if not _is_blank(part)]
        if not expressions:
            continue
        is_equation = len(expressions) > 1 or _is_blank(parts[-1])
        if chain and is_equation and not _is_blank(parts[0]):
            first, last, start = (_form(part, vocabulary) for part in (expressions[0], chain[-1], chain[0]))
            if first and (first == last or (first == start and not linked)):
                expressions = expressions[1:]
            elif first and last and not linked and len(expressions) > 1:
                raise ReadError("separate-equations", mistake="not_a_chain")
        chain += expressions
        linked = _is_blank(parts[-1]) or len(parts) == 1
        if len(chain) > MAX_STEPS:
            raise ReadError("too-many-steps", limit=MAX_STEPS)
    return chain


def _split(text: str) -> list[str]:
    return split_where(_EQUALS, text)


def check_size(text: str) -> None:
    if len(text) > MAX_TEXT:
        raise ReadError("too-long", limit=MAX_TEXT)
    if max(text.count("=") // 2, text.count("\n") + text.count("\r"), text.count("\\\\")) > 4 * MAX_STEPS:
        raise ReadError("too-many-steps", limit=MAX_STEPS)
    check_backslashes(text)


def _check_logic(text: str) -> None:
    if arrow := _LOGIC.search(masked(text)):
        raise ReadError("arrow", mistake="not_a_chain", symbol=arrow[0])


def _lines(steps: Sequence[Written]) -> Iterator[Sequence[Written]]:
    """Each line as what stands between its equals signs. A broken expression is joined up again."""
    for step in steps:
        if not isinstance(step, str):
            yield [step]
            continue
        _check_logic(step)
        lines: list[str] = []
        for line in split_where(_NEW_LINE, step, brackets=False):
            if lines and _continues(lines[-1], line, "=" in step or len(steps) > 1):
                lines[-1] += " " + line
            elif not _is_blank(line):
                lines.append(line)
        yield from map(_split, lines)


def _continues(before: str, line: str, has_equals: bool) -> bool:
    last, first = plain(_split(before)[-1]).strip(), plain(_split(line)[0]).strip()
    if not last or not first:
        return False
    # Where the equals signs are lined up, a line without one carries on the last.
    if len(_split(line)) == 1 and (_ALIGNED.search(before) or plain(before).lstrip().startswith("=")):
        return True
    unclosed = sum(map(last.count, "([{")) > sum(map(last.count, ")]}"))
    operator = first.startswith(("+", "*", "/", "@", "⊙", r"\cdot", r"\times", r"\odot")) or last.endswith(
        (*"+-*/", r"\cdot")
    )
    return (
        unclosed
        or operator
        or (has_equals and first[0] == "-" and first.replace(" ", "") != last.replace(" ", ""))
    )


def _is_blank(part: Written) -> bool:
    return isinstance(part, str) and not plain(part).strip()


def _form(part: Written, vocabulary: Vocabulary) -> Node | None:
    """None if it cannot be read, which is reported when its turn in the chain comes."""
    try:
        return reordered(read(part, vocabulary).node)
    except ReadError:
        return None
