"""Taking text with equals signs apart into the expressions between them."""

import re
from collections.abc import Iterator, Sequence

from autograder.formulas.answers import Written
from autograder.formulas.errors import ReadError
from autograder.formulas.reading import read
from autograder.formulas.shapes import reordered
from autograder.formulas.tokens import check_backslashes, plain
from autograder.formulas.tree import Node
from autograder.formulas.vocabulary import Vocabulary
from autograder.runner.written import MAX_STEPS, MAX_TEXT

_LABEL = r"\{(?:[^{}]|\{[^{}]*\})*\}"
_EQUALS = re.compile(rf"\\(?:overset|underset|stackrel)\s*{_LABEL}\s*(?:\{{\s*=\s*\}}|=)|\{{=\}}|:?==?|＝|≔")
_LINE_BREAK = re.compile(r"\\\\(?:\[[\d.]+[a-z]{2}\])?|\\newline|\r\n?|\n")
_ORNAMENT = re.compile(
    rf"\\(?:tag|label)\*?{_LABEL}|\\begin\{{(?:array|alignat\*?)\}}{_LABEL}|[□∎■◻✓✔]"
    r"|\\(?:qed(?:here)?|square|blacksquare|Box|checkmark)\b|(?i:\bq\.?\s?e\.?\s?d\b\.?)"
)
_LOGIC = re.compile(r"[⇔⇒⇐⟺⟹⟸↔→]|<=+>|=+>|<?->|\\(?:iff|implies|to|(?:[Ll]ong)?(?:[Ll]eft)?[Rr]ightarrow)\b")


def equated(text: str) -> list[str]:
    """The expressions of `a = b = c`, however it is broken into lines."""
    _check(text)
    return [part for part in _EQUALS.split(_ORNAMENT.sub(" ", text)) if plain(part).strip()] or [""]


def chain_of(steps: Sequence[Written], vocabulary: Vocabulary) -> list[Written]:
    """One expression after the other. A line may begin by repeating the last one, or the very first."""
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


def _check(text: str) -> None:
    if len(text) > MAX_TEXT:
        raise ReadError("too-long", limit=MAX_TEXT)
    if max(text.count("=") // 2, text.count("\n") + text.count("\r"), text.count("\\\\")) > 4 * MAX_STEPS:
        raise ReadError("too-many-steps", limit=MAX_STEPS)
    check_backslashes(text)
    if arrow := _LOGIC.search(text):
        raise ReadError("arrow", mistake="not_a_chain", symbol=arrow[0])


def _lines(steps: Sequence[Written]) -> Iterator[Sequence[Written]]:
    """Each line as what stands between its equals signs. A broken expression is joined up again."""
    if sum(len(step) for step in steps if isinstance(step, str)) > MAX_TEXT:
        raise ReadError("too-long", limit=MAX_TEXT)
    for step in steps:
        if not isinstance(step, str):
            yield [step]
            continue
        _check(step)
        lines: list[str] = []
        for line in _LINE_BREAK.split(_ORNAMENT.sub(" ", step)):
            if lines and _continues(lines[-1], line, "=" in step or len(steps) > 1):
                lines[-1] += " " + line
            elif not _is_blank(line):
                lines.append(line)
        yield from map(_EQUALS.split, lines)


def _continues(before: str, line: str, has_equals: bool) -> bool:
    last, first = plain(_EQUALS.split(before)[-1]).strip(), plain(_EQUALS.split(line)[0]).strip()
    if not last or not first:
        return False
    unclosed = sum(map(last.count, "([{")) > sum(map(last.count, ")]}"))
    operator = first.startswith(("+", "*", "/", r"\cdot", r"\times")) or last.endswith((*"+-*/", r"\cdot"))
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
        return reordered(read(part.strip(), vocabulary).node if isinstance(part, str) else part)
    except ReadError:
        return None
