"""The grammar of sum and product signs, integrals, limits and derivative signs, and how far each reaches."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from autograder.formulas import tree
from autograder.formulas.tokens import CLOSERS, Token
from autograder.formulas.tree import Node

if TYPE_CHECKING:
    from autograder.formulas.parser import Parser

Limits = dict[str, tuple[Node | None, Node | None]]
_ENDS_A_TERM = ("+", "-", "end", ";", "relation", "if", "else", "for", "dx", "¦", "¶", "option")


def is_operator(parser: "Parser", token: Token, after: Token | None = None) -> bool:
    """Whether a word is used as a sign, as in `sum_i x_i`, and not as a function, as in `sum(x)`."""
    if token.kind != "function" or not after or parser.vocabulary.forms_of(token.text):
        return token.kind == "operator"
    if token.text in ("max", "min"):
        return after.kind == "_"
    if token.text not in ("sum", "prod", "integrate", "limit"):
        return False
    header = [token.kind for token in parser.ahead(4)[2:]]
    return after.text != "(" or (
        header in (["variable", "relation"], ["variable", "to"]) and not _is_indicator(parser)
    )


def _is_indicator(parser: "Parser") -> bool:
    """As in `int(i == j)` and `sum(x > 0)`."""
    relation = parser.ahead(4)[3]
    return relation.kind == "relation" and (
        parser.next.text == "integrate"
        or not parser.text.startswith("=", relation.start)
        or parser.text.startswith("==", relation.start)
    )


def operator(parser: "Parser", sign: Token, tight: bool = False) -> Node:
    with parser.nested():
        if sign.text == "integrate":
            return _integral(parser, sign)
        return _limit(parser, sign) if sign.text == "limit" else _over(parser, sign, tight)


def _over(parser: "Parser", sign: Token, tight: bool) -> Node:
    limits: Limits = {}
    conditions: list[Node] = []
    body, high = None, parser.base() if parser.accept("^") else None
    if parser.accept("_") or (parser.next.text == "(" and sign.kind == "function"):
        items = parser.arguments() if parser.next.kind == "open" else _bare_header(parser)
        if sign.kind == "function" and items[1:] and items[0].op == "list" and items[-1].op != "list":
            body = items.pop()  # As in sum(i=1..n, x_i).
        for item in items:
            _note(parser, sign, item, limits, conditions)
    if high := parser.base() if parser.accept("^") else high:
        limits = {name: (low, own or high) for name, (low, own) in limits.items()}
    if not body:
        parser.bound += limits
        body = _body(parser, list(limits), tight and sign.text == "sum")
        del parser.bound[len(parser.bound) - len(limits) :]
    if conditions:
        body = tree.cases(
            body, tree.mul(*conditions), {"sum": tree.ZERO, "prod": tree.ONE}.get(sign.text, tree.UNDEFINED)
        )
    for name, (low, high_or_all) in reversed(limits.items()):
        body = tree.over(sign.text, body, name, low, high_or_all)
    return body if limits else tree.array(sign.text, body, tree.ALL)


def _bare_header(parser: "Parser") -> list[Node]:
    """`i`, `ij`, `i=1` or `j≠i`, without braces."""
    vocabulary, found = parser.vocabulary, [parser.base()]
    while parser.next.kind == "variable" and parser.next.glued and parser.ahead(2)[1].kind != "_":
        if parser.next.text in vocabulary.names and parser.next.text not in vocabulary.ranges:
            break
        found.append(parser.base())
    if parser.next.kind == "relation":
        found[-1] = tree.relation(parser.take().text, found[-1], parser.base())
    return found


def _note(parser: "Parser", sign: Token, item: Node, limits: Limits, conditions: list[Node]) -> None:
    """Adds what one item below the sign says."""
    match item:
        case Node(op="variable"):
            limits[item.name] = (None, None)
        case Node(op="list", args=(Node(op="variable", name=name), low, high)):
            limits[name] = (low, high)
        case Node(op="compare", name="=", args=(Node(op="variable", name=name), low)) if name not in limits:
            limits |= dict.fromkeys(
                [*(other for other, own in limits.items() if not own[0]), name], (low, None)
            )
        case Node(op="mul", args=(Node(name="≤", args=(low, index)), Node(name="≤", args=(_, high)))) if (
            index.op == "variable"
        ):
            limits[index.name] = (low, high)
        case Node(op="mul") if all(part.op in ("variable", "compare") for part in item.args):
            for part in item.args:
                _note(parser, sign, part, limits, conditions)
        case Node(op="compare"):
            names = [
                side.name
                for side in item.args
                if side.op == "variable" and side.name not in parser.vocabulary.sizes
            ]
            new = [name for name in names if name not in (*parser.vocabulary.names, *parser.bound, *limits)]
            unbound = [name for name in names if name not in parser.bound] or names
            limits |= dict.fromkeys(new or ([] if limits else unbound[:1]), (None, None))
            conditions.append(item)
        case _:
            raise parser.fail("limits", sign)


def _body(parser: "Parser", names: list[str], tight: bool = False) -> Node:
    """One term, and those after it that could not stand outside, as in `Σ_i a_i + b_i`."""
    if tight:
        return parser.product(goes_on=lambda: _mentions(parser, names, 0))

    def goes_on() -> bool:
        outside = [name for name in names if name in parser.vocabulary.names or parser.bound.count(name) > 1]
        if _mentions(parser, [name for name in names if name not in outside], 1):
            return True
        return _mentions(parser, outside, 1) and parser.doubt("sum")

    return parser.sum(parser.product(), goes_on)


def _mentions(parser: "Parser", names: list[str], skip: int) -> bool:
    """Whether the rest of the term uses one of the names, before a sign of its own binds it."""
    term = list(_term(parser.tokens[parser.index + skip :], parser.inside_bars))
    for place, token in enumerate(term):
        if token.kind == "operator" or (
            token.kind == "function" and token.text in ("sum", "prod", "mean", "limit")
        ):
            header = term[place + 1 : place + 4]
            if not header or header[0].kind != "_" or any(part.text in names for part in header):
                return False
        if token.kind == "variable" and token.text in names:
            return True
    return False


def _term(tokens: list[Token], bar: str) -> Iterator[Token]:
    depth, before = 0, ""
    for token in tokens:
        depth += {"open": 1, "close": -1}.get(token.kind, 0)
        if depth < 0 or (not depth and token.kind in (*_ENDS_A_TERM, bar) and before not in ("^", "*", "/")):
            return
        before = token.kind
        yield token


def generator(parser: "Parser", nodes: list[Node]) -> list[Node]:
    """`x[i] for i in range(n)`. A mere index counts from 1 there, as everywhere."""
    token, (body, *limits) = parser.take(), nodes or [tree.ONE]
    index, ends = tree.variable(token.text), parser.arguments()
    if len(ends) > 2:
        raise parser.fail("arguments", token, name="range")
    if parser.accept("if"):
        is_product = any(other.text == "prod" for other in parser.tokens[: parser.index])
        body = tree.cases(body, parser.condition(), tree.number(int(is_product)))
    counts = (
        any(index in part.args and part.op not in ("entry", "compare") for part in body.parts)
        or body == index
    )
    if not counts and (not ends[1:] or ends[0] == tree.ZERO):
        return [body, Node("list", (index, tree.ONE, ends[-1])), *limits]
    last = (
        ends[-1].args[0]
        if ends[-1].args[1:] == (tree.ONE,) and ends[-1].op == "add"
        else tree.add(ends[-1], tree.neg(tree.ONE))
    )
    return [body, Node("list", (index, ends[0] if ends[1:] else tree.ZERO, last)), *limits]


def _end(parser: "Parser") -> Node:
    return tree.neg(parser.base()) if parser.accept("-") else parser.base()


def _integral(parser: "Parser", sign: Token) -> Node:
    ends = {}
    while parser.next.kind in ("_", "^") and parser.next.kind not in ends:
        script = parser.take().kind
        ends[script] = _end(parser)
    if len(ends) == 1:
        raise parser.fail("limits", sign)
    outer, parser.differential = parser.differential, ""
    body = parser.sum(parser.product(), lambda: not parser.differential)
    name, parser.differential = parser.differential, outer
    if not name and parser.next.kind == "*" and parser.ahead(2)[1].kind == "dx":
        parser.take()
    if not name and parser.next.kind != "dx":
        raise parser.fail("differential", sign)
    return Node(
        "integral", (body, tree.variable(name or parser.take().text), *(ends[key] for key in "_^" if ends))
    )


def leading_differential(parser: "Parser", token: Token) -> Node:
    """The `dx` in `∫ dx/x`."""
    if parser.differential != "":
        raise parser.fail("derivative-sign", token)
    parser.differential = token.text
    return tree.ONE


def between(parser: "Parser", body: Node) -> Node | None:
    """After `[F]`: the limits `_a^b`. None for any other subscript."""
    if parser.tokens[parser.index - 1].text != "]" or parser.arrays:
        return None
    sign = parser.take()
    low = _end(parser)
    names = sorted(body.free - parser.vocabulary.names or body.free)
    if not parser.accept("^"):
        raise parser.fail("limits", sign)
    if low.op == "compare" and low.args[0].op == "variable":
        names, low = [low.args[0].name], low.args[1]
    high = _end(parser)
    high = high.args[1] if high.op == "compare" else high
    names = [name for name in names if name not in low.free | high.free] or names
    if len(names) > 1 and "x" not in names:
        raise parser.fail("limits", sign)
    return Node("between", (body, tree.variable(names[0] if len(names) == 1 else "x"), low, high))


def _limit(parser: "Parser", sign: Token) -> Node:
    parser.accept("_")
    opener = parser.take() if parser.next.kind == "open" else None
    if [token.kind for token in parser.ahead(2)] != ["variable", "to"]:
        raise parser.fail("limits", sign)
    name, side = parser.take().text, ""
    parser.take()
    if opener:
        side = _without_side(parser)
        with parser.until(opener, CLOSERS[opener.text]):
            place = parser.sum()
    else:
        place = _end(parser)
        if parser.next.kind == "^" or (parser.next.kind == "+" and parser.next.glued):
            parser.accept("^")
            side = parser.take().text
    if side not in ("", "+", "-"):
        raise parser.fail("limits", sign)
    body = parser.sum(parser.product(), lambda: _mentions(parser, [name], 1))
    return Node("limit", (body, tree.variable(name), place), side)


def _without_side(parser: "Parser") -> str:
    """Takes the `+` or `^{-}` that ends the bracket out of the tokens, and returns its sign."""
    depth, end = 1, parser.index
    while depth and parser.tokens[end].kind != "end":
        depth += {"open": 1, "close": -1}.get(parser.tokens[end].kind, 0)
        end += 1
    inside = [token.text for token in parser.tokens[parser.index : end - 1]]
    for side in "+-":
        for mark in (["^", "{", side, "}"], ["^", side], [side]):
            if inside[1:][-len(mark) :] == mark:
                del parser.tokens[end - 1 - len(mark) : end - 1]
                return side
    return ""


def derivative(parser: "Parser", sign: Token) -> Node:
    """`d/dx (a) b` differentiates `a`, but `d/dx 1/(1+x)` and `∇ (a)^T b` the whole product."""
    by, order = (parser.bracket(), 1) if sign.kind == "d/d" else _nabla(parser)
    whole_product = parser.next.kind not in ("open", "function", "frac", "d/d", "∇")
    operand = parser.signed()
    if parser.next.kind in ("*", "/", ":", "@", "⊙") or parser.at_factor():
        plain_names = parser.vocabulary.variables if tree.is_scalar(operand) else ()
        is_constant = (
            by is not None
            and operand.free <= set(plain_names) - by.free
            and not any(parser.vocabulary.forms_of(part.name) for part in operand.parts)
        )
        whole_product |= operand.op == "transpose" or is_constant
        if operand.rational is not None or whole_product != parser.doubt("derivative"):
            operand = parser.product(operand)
    by = by or _implied(parser, sign, operand)
    for _ in range(order):
        is_number = (
            by.op == "variable" and not parser.arrays and by.name not in parser.vocabulary.abbreviations
        )
        operand = tree.derivative(operand, by.name) if is_number else Node("partial", (operand, by))
    return operand


def _nabla(parser: "Parser") -> tuple[Node | None, int]:
    by, order = None, 1
    while parser.next.kind in ("_", "^"):
        if parser.take().kind == "^":
            order = 2
            if parser.base() != tree.TWO:
                raise parser.fail("symbol", parser.tokens[parser.index - 1], symbol="^")
        else:
            by = parser.base()
            if parser.arrays and parser.next.kind == "_":
                by = parser.postfix(by)
    following = parser.ahead(2)
    if (
        not by
        and following[0].kind == "variable"
        and following[0].glued
        and following[0].text in parser.vocabulary.variables
        and (not following[1].glued or following[1].kind == "function")
        and following[1].kind not in (*_ENDS_A_TERM, "close")
    ):
        by = parser.base()  # As in `∇w L`, where the subscript was lost.
    return by, order


def _implied(parser: "Parser", sign: Token, operand: Node) -> Node:
    """By what a bare ∇ differentiates: the arguments of `∇f(w)`, or the only variable there is."""
    vocabulary = parser.vocabulary
    if operand.op == "call" and vocabulary.forms_of(operand.name):
        variables = operand.args if all(arg.op == "variable" for arg in operand.args) else ()
    else:
        names = [
            n for n in vocabulary.variables if n not in (*vocabulary.sizes, *vocabulary.ranges)
        ] or operand.free
        used = [name for name in names if name in operand.free] if vocabulary.arrays else names
        variables = tuple(map(tree.variable, sorted(used if len(names) > 1 else names)))
    if not variables or (variables[1:] and any(variable.name in vocabulary.shapes for variable in variables)):
        raise parser.fail("which-variable", sign)
    return Node("list", variables) if variables[1:] else variables[0]
