"""Likely causes of a wrong formula. Each is an edit that would make it right, so no author has to list it."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations, permutations

from autograder.formulas import tree
from autograder.formulas.edits import Cause, Edit, Search, anywhere, sign_changes
from autograder.formulas.errors import ReadError
from autograder.formulas.printing import maths, side_by_side, text_name
from autograder.formulas.reading import read
from autograder.formulas.tree import Node
from autograder.formulas.vocabulary import Vocabulary
from autograder.results import Maths, say

Agrees = Callable[[Node, str, bool], bool]
"""Whether an expanded formula is right inside, or outside, one of the space's `diagonals`."""


def diagnose(written: Node, search: Search, agrees: Agrees) -> Cause | None:
    """The simplest explanations come first."""
    vocabulary = search.vocabulary
    arrays = vocabulary.has_arrays
    return (
        (search.first(_of_the_whole(written, vocabulary)) if arrays else None)
        or search.first(anywhere(written, partial(_of_a_part, vocabulary=vocabulary)))
        or search.first(
            (_cause("one_sign", "one-sign", part), changed) for part, changed in sign_changes(written)
        )
        or (_one_case_only(written, search, agrees) if arrays else None)
        or search.first(_inner_derivatives(written, vocabulary))
        or search.first(anywhere(written, _of_a_term))
        or search.first(_slips(written))
    )


def _slips(whole: Node) -> Iterator[Edit]:
    """Edits of no known cause, which only show the part to look at. The smallest part comes first."""
    names = [tree.variable(name) for name in sorted(whole.free)]
    for part in sorted(whole.parts[1:], key=lambda own: own.size):
        if not part.args or part.op not in ("add", "mul", "div", "pow", "call", "neg"):
            continue
        others = [*part.args, tree.div(tree.ONE, part), tree.power(part, tree.number(2))]
        others += [part.with_args(part.args[::-1]), tree.add(*part.args), tree.mul(*part.args)] * (
            len(part.args) == 2
        )
        for at, arg in enumerate(part.args):
            changed = [
                tree.add(arg, tree.ONE),
                tree.add(arg, tree.neg(tree.ONE)),
                tree.mul(tree.number(2), arg),
            ]
            for new in (*changed, tree.ONE, *names) if not arg.args else ():
                others.append(part.with_args((*part.args[:at], new, *part.args[at + 1 :])))
        yield from ((_cause("", "slip", part), tree.replace(whole, {part: other})) for other in others)


def _cause(mistake: str, key: str, part: Node) -> Cause:
    return Cause(mistake, say(f"formula-cause-{key}", "hint", part=maths(part)))


def _of_the_whole(node: Node, vocabulary: Vocabulary) -> Iterator[Edit]:
    yield Cause("transposed", say("formula-cause-transposed", "hint")), Node("transpose", (node,))
    for count in (1, 2):
        for chosen in permutations(map(tree.variable, vocabulary.ranges), count):
            yield (
                Cause("whole_array", say("formula-cause-whole-array", "hint")),
                Node("entry", (node, *chosen)),
            )
    missing_sum = Cause("missing_sum", say("formula-cause-sum-missing", "hint"))
    yield missing_sum, tree.array("sum", node)
    indices = [
        name for name in sorted(node.free) if name in vocabulary.ranges or not _is_known(name, vocabulary)
    ]
    for index in indices:
        yield missing_sum, tree.over("sum", node, index)
    for size in map(tree.variable, vocabulary.sizes):
        factor = maths(tree.div(tree.ONE, size))
        yield (
            Cause("missing_mean", say("formula-cause-mean-missing", "hint", factor=factor)),
            tree.div(node, size),
        )
        yield (
            Cause("extra_mean", say("formula-cause-mean-extra", "hint", factor=factor)),
            tree.mul(size, node),
        )
        for index in indices:
            yield missing_sum, tree.div(tree.over("sum", node, index), size)
    for own, other in permutations(map(tree.variable, vocabulary.sizes), 2):
        cause = Cause("wrong_size", say("formula-cause-size", "hint", own=maths(own)))
        yield cause, tree.substitute(node, {own.name: other})


def _is_known(name: str, vocabulary: Vocabulary) -> bool:
    return name in vocabulary.names or bool(vocabulary.matrix_of(name))


def _one_case_only(written: Node, search: Search, agrees: Agrees) -> Cause | None:
    """A vector may be the diagonal of the matrix that is wanted."""
    for candidate in (written, tree.array("diag", written)):
        try:
            reading = read(candidate, search.vocabulary)
        except ReadError:
            continue
        for diagonal in search.space.diagonals(search.shape) if reading.shape == search.shape else ():
            expanded = search.space.expand(reading.node)
            row, column = map(text_name, diagonal.split() or ("i", "j"))
            for inside in (True, False) if diagonal else (True,):
                # With both cases written down, one of them is simply wrong, and there is more to say.
                is_one_case = not any(part.op == "compare" for part in reading.node.parts)
                if is_one_case and agrees(expanded, diagonal, inside):
                    sign, latex = ("=", "=") if inside else ("≠", r"\neq")
                    case = Maths(latex=f"{row} {latex} {column}", text=f"{row} {sign} {column}")
                    mistake = "diagonal_only" if inside else "off_diagonal_only"
                    return Cause(mistake, say("formula-cause-diagonal-only", "hint", case=case))
    return None


def _of_a_part(node: Node, vocabulary: Vocabulary) -> Iterator[Edit]:
    if node.op == "over":
        body, index, low, high = node.args
        cause = _cause("sum_limits", "sum-limits", node)
        for first in dict.fromkeys((tree.ONE, tree.ZERO, low)):
            for last in (high, tree.ALL, tree.add(high, tree.ONE), tree.add(high, tree.neg(tree.ONE))):
                if high != tree.ALL or last == high:
                    yield cause, node.with_args((body, index, first, last))
    if not vocabulary.has_arrays:
        return
    if node.op == "mul":
        yield from _of_a_product(node, vocabulary)
    if node.op == "entry":
        base, *indices = node.args
        yield _cause("indices_swapped", "indices", node), node.with_args((base, *indices[::-1]))
        for other in map(tree.variable, vocabulary.ranges if len(indices) == 1 else ()):
            yield _cause("wrong_index", "index", node), node.with_args((base, other))
    for place, term in enumerate(node.args if node.op == "add" else ()):
        is_array = _is_array(term, vocabulary)
        mended = tree.array("diag", term) if is_array else tree.mul(term, tree.array("eye"))
        cause = (
            _cause("missing_diag", "diag", term) if is_array else _cause("missing_identity", "identity", term)
        )
        yield cause, node.with_args((*node.args[:place], mended, *node.args[place + 1 :]))
        if any(not _is_known(name, vocabulary) for name in term.free):
            cause = Cause("missing_sum", say("formula-cause-sum-missing", "hint"))
            yield (
                cause,
                node.with_args((*node.args[:place], tree.array("sum", term), *node.args[place + 1 :])),
            )
        for size in map(tree.variable, vocabulary.sizes):
            cause = Cause(
                "missing_mean",
                say("formula-cause-mean-missing", "hint", factor=maths(tree.div(tree.ONE, size))),
            )
            yield cause, node.with_args((*node.args[:place], tree.div(term, size), *node.args[place + 1 :]))


def _of_a_term(node: Node) -> Iterator[Edit]:
    for place, term in enumerate(node.args if node.op == "add" else ()):
        for mended in (tree.mul(tree.TWO, term), tree.div(term, tree.TWO)) if term.free else ():
            yield (
                _cause("term_factor", "term-factor", term),
                node.with_args((*node.args[:place], mended, *node.args[place + 1 :])),
            )


def _is_array(node: Node, vocabulary: Vocabulary) -> bool:
    """False only for what is plainly a number."""
    try:
        return read(node, vocabulary).shape != ("1", "1")
    except ReadError:
        return node.op != "entry" or any(
            vocabulary.matrix_of(part.name) for part in node.args[:1] if part.name
        )


def _of_a_product(node: Node, vocabulary: Vocabulary) -> Iterator[Edit]:
    places = [place for place, factor in enumerate(node.args) if _is_array(factor, vocabulary)]
    if not 2 <= len(places) <= 5:
        return

    shown = side_by_side(node)

    def with_factors(changes: dict[int, Node]) -> Node:
        return node.with_args(tuple(changes.get(place, factor) for place, factor in enumerate(node.args)))

    def turned(factor: Node) -> Node:
        return factor.args[0] if factor.op == "transpose" else Node("transpose", (factor,))

    order, transpose = _cause("factor_order", "order", shown), _cause("missing_transpose", "transpose", shown)
    for first, second in combinations(places, 2):
        yield order, with_factors({first: node.args[second], second: node.args[first]})
    for place in places:
        yield transpose, with_factors({place: turned(node.args[place])})
    signs = tree.signs_of(node)
    for gap in places[1:]:
        other = "@" if signs[gap - 1] in "⊙*" else "⊙"
        yield (
            _cause("wrong_product", "product", shown),
            tree.signed_product(node.args, signs[: gap - 1] + other + signs[gap:]),
        )
    for first, second in combinations(places, 2):
        yield transpose, with_factors({first: turned(node.args[first]), second: turned(node.args[second])})
        yield order, with_factors({first: turned(node.args[second]), second: node.args[first]})
        yield order, with_factors({first: node.args[second], second: turned(node.args[first])})


def _inner_derivatives(node: Node, vocabulary: Vocabulary) -> Iterator[Edit]:
    """Multiplies a term by the derivative of something that stands in a function, power or bracket in it."""
    skipped = (*vocabulary.sizes, *vocabulary.ranges)

    def change(term: Node) -> Iterator[Edit]:
        for inner in _inner_parts(term)[:4]:
            cause = _cause("inner_derivative", "inner", inner)
            if inner.op == "call" and len(inner.args) == 1:
                yield (
                    cause,
                    tree.signed_product(
                        [term, tree.call(inner.name, *inner.args, primes=inner.primes + 1)], "⊙"
                    ),
                )
            for name in [
                name
                for name in vocabulary.variables
                if name not in skipped and _depends(inner, name, vocabulary)
            ]:
                by = tree.variable(name)
                slope = (
                    Node("partial", (inner, by)) if vocabulary.has_arrays else tree.derivative(inner, name)
                )
                yield cause, tree.signed_product([term, slope], "⊙" * vocabulary.has_arrays)
                if name in vocabulary.shapes:
                    yield cause, tree.mul(Node("transpose", (slope,)), term)
                    for index in vocabulary.ranges:
                        yield (
                            cause,
                            tree.mul(
                                term, Node("partial", (inner, Node("entry", (by, tree.variable(index)))))
                            ),
                        )

    def terms(part: Node) -> Iterator[Edit]:
        for place, arg in enumerate(part.args[:1] if part.op == "over" else part.args):
            if part.op in ("add", "over") or (part.op == "mul" and vocabulary.has_arrays):
                for cause, changed in change(arg):
                    yield cause, part.with_args((*part.args[:place], changed, *part.args[place + 1 :]))

    if not tree.has_derivative(node):
        yield from change(node)
    yield from anywhere(node, terms)


def _depends(node: Node, name: str, vocabulary: Vocabulary) -> bool:
    bodies = [form.body for other, form in vocabulary.abbreviations.items() if other in node.free]
    return name in node.free or any(_depends(body, name, vocabulary) for body in bodies)


def _inner_parts(term: Node) -> list[Node]:
    found = []
    for part in term.parts:
        if part.op == "call" or (part.op == "pow" and part.args[0] == tree.E):
            found.append(part.args[-1])
        elif part.op in ("pow", "div"):
            found.append(part.args[part.op == "div"])
        elif part.op == "add":
            found += [arg for arg in part.args if arg.op == "call"] + [part]
    return [part for part in dict.fromkeys(found) if part.free and part.args and part.op != "entry"]
