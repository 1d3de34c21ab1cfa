"""Makes the space in which formulas are read and compared, from what is declared and what they are like."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from autograder.formulas import tree
from autograder.formulas.array_domains import ArrayDomain, Domains, read_domains
from autograder.formulas.array_space import ArraySpace
from autograder.formulas.domains import Domain, DomainName
from autograder.formulas.errors import ReadError
from autograder.formulas.reading import head_of, parse, read, with_definitions
from autograder.formulas.scanner import has_array_marks
from autograder.formulas.shapes import ShapeError
from autograder.formulas.space import Space
from autograder.formulas.vocabulary import SCALAR, Shape, Vocabulary

_SOME_ARRAY: Shape = ("?", "1")
"""As a result, it only says that lists and subscripts are to be read."""
_INTEGRAL = re.compile(r"∫|(?i:\bint)")
_PLUS_CONSTANT = re.compile(r"\+\s*[Cc][\s$.]*$")


def space_of(
    variables: Mapping[str, DomainName],
    definitions: Iterable[str] = (),
    result: Shape | None = None,
    antiderivative: str = "",
) -> Space:
    """See `Vocabulary` for the last two."""
    return _space(read_domains(variables), tuple(definitions), result, antiderivative)


@lru_cache(maxsize=32)
def _space(
    domains: Domains, definitions: tuple[str, ...], result: Shape | None, antiderivative: str
) -> Space:
    arrays = [(name, domain) for name, domain in domains if isinstance(domain, ArrayDomain)]
    # A name that is declared and also defined is an abbreviation, and no definition may take it for a variable.
    heads = [head for head in map(head_of, definitions) if head and not head.parameters]
    defined = {head.name for head in heads} | {
        head.name.rpartition("_")[0] for head in heads if head.indices and arrays
    }
    vocabulary = Vocabulary(
        tuple(name for name, _ in domains if name not in defined),
        arrays=tuple((name, domain.shape) for name, domain in arrays if domain.shape != SCALAR),
        indices=tuple((name, domain.index_of) for name, domain in arrays if domain.index_of),
        result=result,
        antiderivative=antiderivative,
    )
    vocabulary = with_definitions(vocabulary, definitions)
    own = {name: domain for name, domain in domains if name in vocabulary.variables}
    if arrays:
        return ArraySpace(own, vocabulary)
    return Space({name: domain for name, domain in own.items() if isinstance(domain, Domain)}, vocabulary)


def space_for(
    texts: Sequence[str], variables: Mapping[str, DomainName] | None, definitions: Sequence[str]
) -> Space:
    """The space that fits these formulas, of which the first is the reference.

    Without `variables`, every letter in them is a real variable, or a natural one if a sum runs up to it.
    """
    result = _SOME_ARRAY if any(map(has_array_marks, (*texts, *definitions))) else None
    try:
        return _fitted(texts, variables, definitions, result)
    except ReadError as error:
        if error.problem != "comma" or result or error.text != texts[0].strip() or "(" not in error.text:
            raise
        return _fitted(texts, variables, definitions, _SOME_ARRAY)


def _fitted(
    texts: Sequence[str],
    variables: Mapping[str, DomainName] | None,
    definitions: Sequence[str],
    result: Shape | None,
) -> Space:
    if variables is None:
        variables = _letters(texts, definitions, result)
    space = space_of(variables, definitions, result)
    by = _variable_of_integration(texts, space.vocabulary)
    vocabulary = replace(space.vocabulary, antiderivative=by) if by else space.vocabulary
    for text in texts:
        try:
            shape = read(text, vocabulary).shape
        except ShapeError as error:
            if error.problem != "size-open" or text is texts[-1]:
                raise
        else:
            if shape == SCALAR and not vocabulary.has_arrays and not by:
                return space
            return space_of(
                variables,
                definitions,
                None if shape == SCALAR and not result else shape if shape != SCALAR else result,
                by,
            )
    return space


def _letters(texts: Sequence[str], definitions: Sequence[str], result: Shape | None) -> dict[str, str]:
    vocabulary = with_definitions(Vocabulary(any_variable=True, result=result), definitions)
    nodes = [read(text, vocabulary).node for text in texts]
    limits = [limit for node in nodes for part in node.parts if part.op == "over" for limit in part.args[2:]]
    names = frozenset().union(*(node.free for node in nodes)) - vocabulary.abbreviations.keys()
    names |= frozenset().union(*(form.body.free for form in vocabulary.abbreviations.values()))
    return {name: "natural" if any(name in limit.free for limit in limits) else "real" for name in names}


def _variable_of_integration(texts: Sequence[str], vocabulary: Vocabulary) -> str:
    """If a formula is an indefinite integral, or the reference ends in an undeclared `+ C`."""
    lenient = (
        replace(vocabulary, antiderivative="?")
        if any(_INTEGRAL.search(t) or _PLUS_CONSTANT.search(t) for t in texts)
        else None
    )
    nodes = [parse(text.strip(), lenient)[0] for text in texts] if lenient else []
    for part in (part for node in nodes for part in node.parts):
        if part.op == "integral" and len(part.args) == 2:
            return part.args[1].name
    if nodes and tree.ANY_CONSTANT in nodes[0].parts:
        names = vocabulary.variables
        return "x" if "x" in names else names[0] if len(names) == 1 else ""
    return ""
