"""Finds the abbreviations that an answer introduces, such as `S = e^x + e^y` or `where p = σ(Xw)`."""

import re
from collections.abc import Sequence

from autograder.formulas.errors import ReadError
from autograder.formulas.plain import LINE_BREAK, plain, split_where
from autograder.formulas.reading import Written, head_of, with_definitions
from autograder.formulas.vocabulary import CONSTANTS, Vocabulary

MAX_ABBREVIATIONS = 12
_INTRODUCTION = re.compile(
    r"[,;.]?\s{0,4}(?:\\q?quad\s{0,4})?(?:\\text\{\s{0,4})?(?<![\w\\])(?i:where|with|let|define|set|mit|wobei|sei(?:en)?|setze)\b[:\s]*\}?"
)
_SEPARATOR = re.compile(r"(?<!\\)[,;](?![0-9])|(?:\\text\{\s*)?\b(?:and|und)\b(?:\s*\})?|\\q?quad\b")
_EQUALS = re.compile(r"[:=]?=|≔|\\coloneqq")


def without_abbreviations(
    steps: Sequence[Written], vocabulary: Vocabulary
) -> tuple[list[Written], Vocabulary]:
    """What is left of the steps, and the vocabulary in which to read it.

    An abbreviation is a new name, one equals sign and a formula. It has a line of its own, or follows a word
    such as `where`. After such a word, a name that the exercise has already is only repeated, and is skipped.
    """
    lines: list[tuple[int, Written]] = [
        (number, line)
        for number, step in enumerate(steps)
        for line in (split_where(LINE_BREAK, step, brackets=False) if isinstance(step, str) else [step])
        if not isinstance(line, str) or plain(line).strip()
    ]
    kept: list[list[Written]] = [[] for _ in steps]
    found: list[str] = []
    for place, (number, line) in enumerate(lines):
        if isinstance(line, str):
            following = lines[place + 1][1] if lines[place + 1 :] else None
            word = _INTRODUCTION.search(line)
            before, after = (line[: word.start()], line[word.end() :]) if word else ("", line)
            parts = [
                part.strip().rstrip(".:") for part in split_where(_SEPARATOR, after) if plain(part).strip()
            ]
            is_continued = (
                isinstance(following, str)
                and plain(following).lstrip().startswith("=")
                and not before.strip()
            )
            if word and not parts:
                line = before
            elif all(map(_is_definition, parts)) and (word or (len(lines) > 1 and not is_continued)):
                new = [
                    part
                    for part in parts
                    if _is_new(part, vocabulary) and (word or _is_used(part, lines, place))
                ]
                if word or len(new) == len(parts):
                    found, line = found + new, before
        kept[number].append(line)
    if len(found) > MAX_ABBREVIATIONS:
        raise ReadError("too-complex")
    if not found and not any(isinstance(line, str) and _INTRODUCTION.search(line) for _, line in lines):
        return list(steps), vocabulary
    rest = [
        "\n".join(map(str, own)) if isinstance(step, str) else step
        for step, own in zip(steps, kept, strict=True)
    ]
    return rest, with_definitions(vocabulary, found, local=True)


def _is_definition(text: str) -> bool:
    return len(split_where(_EQUALS, text)) == 2 and head_of(text) is not None


def _is_new(text: str, vocabulary: Vocabulary) -> bool:
    head = head_of(text)
    assert head
    names = [head.name, *([head.name.rpartition("_")[0]] if head.indices and vocabulary.has_arrays else [])]
    # SymPy's S is no reason to refuse the usual letter for a sum.
    taken = [name for name in names if name in vocabulary.meanings and name not in ("S", "d")]
    return (
        not taken
        and not any(name in vocabulary.names or name in CONSTANTS for name in names)
        and len(head.name.partition("_")[0]) < 8
        and head.name not in ("LHS", "RHS")
    )


def _is_used(text: str, lines: Sequence[tuple[int, Written]], place: int) -> bool:
    """Otherwise the name is only the label of a result."""
    letter = re.search(r"(?:\\(?:hat|bar|tilde|math\w+|boldsymbol)\W*)*(\\?[^\W\d_]+)", text)
    return bool(letter) and any(
        isinstance(line, str) and letter[1] in line
        for own, (_, line) in enumerate(lines)
        if own != place and letter
    )
