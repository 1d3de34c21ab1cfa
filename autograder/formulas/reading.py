"""From text to a tree, in each way that it may have been meant."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations, islice
from typing import NamedTuple

from autograder.formulas.errors import ReadError
from autograder.formulas.leibniz import with_derivative_signs
from autograder.formulas.parser import Parser
from autograder.formulas.tokens import Scanner
from autograder.formulas.tree import Node
from autograder.formulas.vocabulary import Definition, Vocabulary, canonical

_REACHES = ("exponent", "divisor", "argument", "bare", "tower", "derivative", "mixed")
_MAX_OTHER_READINGS = 7


class Reading(NamedTuple):
    node: Node
    doubts: tuple[str, ...] = ()


@lru_cache(maxsize=2048)
def read(text: str, vocabulary: Vocabulary, flipped: tuple[str, ...] = ()) -> Reading:
    scanner = Scanner(text, vocabulary)
    parser = Parser(text, with_derivative_signs(scanner.tokens), vocabulary, flipped)
    node = parser.formula()
    return Reading(node, tuple(dict.fromkeys(scanner.doubts + parser.doubts)))


def readings(written: str | Node, vocabulary: Vocabulary) -> Iterator[Reading]:
    """The usual reading, and then any others that a person might have meant."""
    if not isinstance(written, str):
        yield Reading(written)
        return
    text = written.strip()
    usual = read(text, vocabulary)
    yield usual
    open_questions = [doubt for doubt in usual.doubts if doubt in _REACHES]
    choices = (flipped for count in (1, 2, 3) for flipped in combinations(open_questions, count))
    for flipped in islice(choices, _MAX_OTHER_READINGS):
        try:
            yield Reading(read(text, vocabulary, flipped).node, usual.doubts)
        except ReadError:
            continue


def read_definitions(texts: tuple[str, ...]) -> tuple[Definition, ...]:
    """Each text is like `H(p) = ...`, and may use the functions defined before it."""
    definitions: tuple[Definition, ...] = ()
    for text in texts:
        if not (match := re.fullmatch(r"\s*(\\?[^\W\d_]\w*)\s*\(([^()=]+)\)\s*:?=(.+)", text, re.DOTALL)):
            raise ReadError("definition")
        parameters = tuple(canonical(name) for name in match[2].split(","))
        body = read(match[3], Vocabulary(parameters, definitions)).node
        definitions += (Definition(canonical(match[1]), parameters, body),)
    return definitions
