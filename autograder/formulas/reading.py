"""From text to a tree, in each way that it may have been meant."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import combinations, islice
from typing import NamedTuple

from autograder.formulas import tree
from autograder.formulas.errors import ReadError
from autograder.formulas.leibniz import with_derivative_signs
from autograder.formulas.parser import Parser
from autograder.formulas.plain import check_backslashes
from autograder.formulas.printing import text_name
from autograder.formulas.resolving import Resolver, Unbound
from autograder.formulas.scanner import Scanner
from autograder.formulas.shapes import ShapeError
from autograder.formulas.tree import Node
from autograder.formulas.unknown_names import not_a_variable
from autograder.formulas.vocabulary import SCALAR, VARIABLE_NAME, Definition, Shape, Vocabulary, canonical

Written = str | Node
"""Text, or the tree of a SymPy object."""

_ONLY_NOTED = ("comma", "thousands", "scientific", "name")
_MAX_OTHER_READINGS = 7
_DEFINITION = re.compile(
    r"[\s$&]*(?P<name>(?:[^()=]|\(\w+\)(?=\}))+?)\s*(?:\((?P<parameters>[^()=]+)\)(?P<index>_\S+?)?)?[\s&]*(?::?=|≔|\\coloneqq)(?P<body>[^=].*)",
    re.DOTALL,
)


class Reading(NamedTuple):
    node: Node
    written: Node
    """Before its products, indices and abbreviations were resolved."""
    shape: Shape = SCALAR
    doubts: tuple[str, ...] = ()


class Head(NamedTuple):
    """What stands before the equals sign of a definition."""

    name: str
    parameters: tuple[str, ...]
    indices: str
    """The letters of a subscript that may be indices, as in `p_i = ...`."""


@lru_cache(maxsize=2048)
def parse(text: str, vocabulary: Vocabulary, flipped: tuple[str, ...] = ()) -> tuple[Node, tuple[str, ...]]:
    """The tree as it is written, and the doubts about it."""
    scanner = Scanner(text, vocabulary, flipped)
    parser = Parser(
        text, with_derivative_signs(scanner.tokens, vocabulary), vocabulary, flipped, scanner.arrays
    )
    return parser.formula(), (*scanner.doubts, *parser.doubts)


def _attempt(
    written: Written, vocabulary: Vocabulary, flipped: tuple[str, ...]
) -> tuple[Reading | ShapeError, tuple[str, ...]]:
    node, doubts = parse(written, vocabulary, flipped) if isinstance(written, str) else (written, ())
    if vocabulary.any_variable:
        vocabulary = vocabulary.with_variables(sorted(node.free - vocabulary.abbreviations.keys()))
    resolver = Resolver(vocabulary, flipped)
    try:
        found = resolver.formula(node)
    except Unbound as unbound:
        raise _not_declared(unbound.args[0], written, vocabulary) from None
    except ShapeError as error:
        error.written = node
        return error, tuple(dict.fromkeys([*doubts, *resolver.doubts]))
    doubts = tuple(dict.fromkeys([*doubts, *resolver.doubts]))
    return Reading(found.node, node, found.shape, doubts), doubts


def _not_declared(name: str, written: Written, vocabulary: Vocabulary) -> ReadError:
    if not isinstance(written, str):
        return not_a_variable(name, vocabulary)
    starts = [token.start for token in Scanner(written, vocabulary).tokens if token.text == name]
    return not_a_variable(text_name(name), vocabulary, written, starts[0] if starts else None)


def readings(written: Written, vocabulary: Vocabulary) -> Iterator[Reading]:
    """The usual reading, and then any others that a person might have meant. Those whose shapes fit, that is."""
    if isinstance(written, str):
        check_backslashes(written)
        written = written.strip()
    usual, doubts = _attempt(written, vocabulary, ())
    found = isinstance(usual, Reading)
    if isinstance(usual, Reading):
        yield usual
    open_questions = [doubt for doubt in doubts if doubt not in _ONLY_NOTED]
    choices = (flipped for count in (1, 2, 3) for flipped in combinations(open_questions, count))
    for flipped in islice(choices, _MAX_OTHER_READINGS):
        with suppress(ReadError):
            if isinstance(other := _attempt(written, vocabulary, flipped)[0], Reading):
                found = True
                yield other._replace(doubts=doubts)
    if not found and isinstance(usual, ShapeError):
        raise usual


@lru_cache(maxsize=2048)
def read(written: Written, vocabulary: Vocabulary) -> Reading:
    return next(readings(written, vocabulary))


def head_of(text: str) -> Head | None:
    """None if the text is no definition."""
    if not (match := _DEFINITION.fullmatch(text)) or len(match["name"]) > 60:
        return None
    name = canonical(match["name"] + (match["index"] or ""))
    parameters = tuple(map(canonical, match["parameters"].split(","))) if match["parameters"] else ()
    subscript = re.search(r"_([a-z](?:,?[a-z])?)$", name)
    if not all(VARIABLE_NAME.fullmatch(part.replace(",", "")) for part in (name, *parameters)):
        return None
    return Head(name.replace(",", ""), parameters, subscript[1].replace(",", "") if subscript else "")


def with_definitions(vocabulary: Vocabulary, texts: Sequence[str], local: bool = False) -> Vocabulary:
    """Each text is like `H(p) = ...`, `S = ...` or `p_i = ...`. It may use the others, but not in a circle."""
    pending = list(texts)
    while pending:
        errors = []
        for text in pending:
            try:
                vocabulary = _with_definition(vocabulary, text, local)
            except ReadError as error:
                errors.append(error)
            else:
                pending.remove(text)
                break
        else:
            raise errors[-1]
    return vocabulary


def _with_definition(vocabulary: Vocabulary, text: str, local: bool) -> Vocabulary:
    head, match = head_of(text), _DEFINITION.fullmatch(text)
    if not head or not match:
        raise ReadError("definition")
    indices = head.indices if vocabulary.has_arrays else ""
    inner = vocabulary.with_variables(dict.fromkeys([*vocabulary.variables, *head.parameters]))
    if head.parameters:
        inner = replace(inner, any_variable=False)
    body = parse(match["body"].strip(), inner)[0]
    name = head.name
    if indices and body.free >= set(indices):
        name = name.rpartition("_")[0]
        for index in reversed(indices):
            body = Node("tabulate", (body, tree.variable(index), tree.ALL))
    is_open = inner.any_variable or any(
        part.op == "array" and part.name in ("sum", "prod", "mean") for part in body.parts
    )
    for other in sorted(body.free - inner.names):
        if not inner.matrix_of(other) and not (is_open and len(other) == 1):
            raise _not_declared(other, match["body"].strip(), inner)
    form = Definition(name, head.parameters, body, local)
    variables = [other for other in vocabulary.variables if other != name or head.parameters]
    return replace(vocabulary, variables=tuple(variables), definitions=(*vocabulary.definitions, form))
