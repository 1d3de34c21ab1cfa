"""The grammar of indices, transposes, norms, and vectors and matrices that are written out."""

from typing import TYPE_CHECKING

from autograder.formulas import tree
from autograder.formulas.tokens import CLOSERS, Token
from autograder.formulas.tree import Node

if TYPE_CHECKING:
    from autograder.formulas.parser import Parser

_NEW_AXIS = Node("constant", name="None")


def superscript(parser: "Parser", base: Node) -> Node | None:
    """After `^`: a transpose, an element-wise power, or the number of an example. None for any other exponent."""
    ahead = parser.ahead(7)
    codes = "".join(_code(parser, token) for token in ahead)
    for opener, closer in (("{", "}"), ("", ""), ("(", ")")):
        for middle in ("T", "-T", "†", "+", "(i)", "(i)T"):
            if codes.startswith(pattern := opener + middle + closer) and (
                opener or middle not in ("+", "(i)T")
            ):
                parser.skip(len(pattern))
                return _marked(base, middle, ahead[len(opener) :])
    if codes.startswith("+") and (not ahead[1].glued or ahead[1].kind == "end"):
        return _marked(base, parser.take().text, ahead)
    if codes.startswith(("{⊙", "(⊙")):
        with parser.until(opener_token := parser.take(), CLOSERS[opener_token.text]):
            parser.take()
            return Node("pow", (base, parser.sum()), "⊙")
    return None


def _code(parser: "Parser", token: Token) -> str:
    if token.kind == "variable" and (
        token.text in parser.vocabulary.ranges or token.text not in parser.vocabulary.names
    ):
        return "i"
    if token.kind in ("open", "close"):
        return token.text
    return {"top": "T", "dagger": "†", "-": "-", "+": "+", "⊙": "⊙"}.get(token.kind, ".")


def _marked(base: Node, mark: str, tokens: list[Token]) -> Node:
    if mark in ("†", "+"):
        return tree.array("pinv", base)
    if mark == "-T":
        base = tree.power(base, tree.neg(tree.ONE))
    if mark.startswith("(i)"):
        # In x_j^(i) the example comes first: it is the entry in row i and column j.
        array, *others = base.args if base.op == "entry" and len(base.args) == 2 else [base]
        base = Node("entry", (array, tree.variable(tokens[1].text), *others), "^")
    return Node("transpose", (base,), tokens[0].text[:1]) if mark.endswith("T") else base


def subscripted(parser: "Parser", base: Node) -> Node:
    in_brackets = parser.take().text == "["
    if base == tree.ONE:
        below = parser.atom()
        return below if _is_condition(below) else tree.array("ones", below)
    found = indices(parser)
    if base.op == "pow" and base.args[0].name == "norm":
        return base.with_args((_norm(base.args[0].args[0], found[0]), base.args[1]))
    if base.name == "inner" and found == [tree.variable("F")]:
        return base
    if _NEW_AXIS in found:
        column = base if tree.ALL in found else Node("entry", (base, found[found[0] == _NEW_AXIS]), "[")
        return tree.array("column" if found[-1] == _NEW_AXIS else "row", column)
    if base.op == "transpose" and len(found) == 1 and not in_brackets:
        return base.with_args((Node("entry", (*base.args, *found)),))
    return Node("entry", (base, *found), "[" if in_brackets else "")


def indices(parser: "Parser") -> list[Node]:
    """After `_`: `{ij}`, `{i,j+1}` or `[i, :]`."""
    if parser.next.kind != "open":
        return [parser.atom()]
    opener = parser.take()
    found: list[Node] = []
    with parser.until(opener, CLOSERS[opener.text]):
        while not found or parser.next.kind not in ("close", "end"):
            found.append(_index(parser))
            is_cross = parser.next.text in ("×", r"\times")
            parser.skip(is_cross or parser.next.kind == ";")
    return found


def _index(parser: "Parser") -> Node:
    if parser.next.kind in (":", "*", "none"):
        return _NEW_AXIS if parser.take().kind == "none" else tree.ALL
    with parser.nested():
        terms = [parser.postfix(parser.atom())]
        while parser.next.kind in ("+", "-"):
            terms.append(tree.neg(parser.atom()) if parser.take().kind == "-" else parser.atom())
        if parser.next.kind == "relation":
            return tree.relation(parser.take().text, tree.add(*terms), parser.sum())
    return tree.add(*terms)


def _is_condition(node: Node) -> bool:
    return node.op == "compare" or (node.op == "mul" and all(map(_is_condition, node.args)))


def special(parser: "Parser", token: Token) -> Node:
    """`I`, `𝟙`, `𝟘`, `δ_ij`, `e_i` or the mean `x̄`."""
    name = token.text
    if name.endswith("_bar"):
        return tree.array("mean", tree.variable(name.removesuffix("_bar")), tree.ZERO)
    if name in ("ones", "eye") and parser.next.kind == "open" and _opens_condition(parser):
        return parser.bracket()
    if name == "ones" and parser.accept("_"):
        below = parser.atom()
        return (
            below
            if _is_condition(below)
            else tree.array("ones", *(below.args if below.op == "mul" else [below]))
        )
    if name in ("ones", "zeros") and not parser.arrays:
        return tree.number(int(name == "ones"))
    found = indices(parser) if parser.accept("_") else []
    if len(found) == 1 and _is_condition(found[0]):
        return found[0]
    if name == "delta" and len(found) == 1 and found[0].op == "number" and len(found[0].name) == 2:
        found = [tree.number(int(digit)) for digit in found[0].name]
    are_sizes = all(
        index.rational is not None or index.free & set(parser.vocabulary.sizes) for index in found
    )
    if len(found) == 2 and (name == "delta" or (name == "eye" and not are_sizes)):
        return tree.relation("=", *found)
    if name == "delta" or (name == "basis" and len(found) != 1):
        raise parser.fail("arguments", token, name="δ" if name == "delta" else "e")
    return tree.array(name, *found[: 1 + (name == "zeros")])


def _opens_condition(parser: "Parser") -> bool:
    depth = 0
    for token in parser.tokens[parser.index :]:
        depth += {"open": 1, "close": -1}.get(token.kind, 0)
        if not depth or (depth == 1 and token.kind == "relation"):
            break
    return bool(depth)


def barred(parser: "Parser", bar: str, inside: Node) -> Node:
    """Single bars around an array may be its entries' absolute values, its length or its determinant."""
    if parser.arrays and parser.accept("_"):
        return _norm(inside, indices(parser)[0])
    if bar == "‖":
        return tree.array("norm", inside)
    return tree.array("bars", inside) if parser.arrays else tree.call("abs", inside)


def _norm(operand: Node, order: Node) -> Node:
    return tree.array("norm", operand) if order == tree.variable("F") else tree.array("norm", operand, order)


def inner_product(parser: "Parser", opener: Token) -> Node:
    with parser.until(opener, CLOSERS.get(opener.text, ">")):
        left = parser.sum()
        if not parser.accept(";"):
            raise parser.fail("arguments", opener, name="⟨ ⟩")
        return tree.array("inner", left, parser.sum())


def listed(parser: "Parser", opener: Token) -> Node:
    """What stands in round or square brackets: one expression, a list, or rows parted by semicolons."""
    with parser.until(opener, CLOSERS[opener.text]):
        starts_with_row = opener.text == parser.next.text == "["
        rows = [[parser.expression()]]
        while parser.next.kind == ";":
            rows += [[]] * (parser.take().text == ";")
            rows[-1].append(parser.expression())
    if len(rows) > 1:
        return _matrix(parser, opener, rows)
    return (
        Node("list", tuple(rows[0]))
        if rows[0][1:] or (starts_with_row and rows[0][0].op == "list")
        else rows[0][0]
    )


def matrix(parser: "Parser", opener: Token) -> Node:
    with parser.until(opener, "⟧"):
        rows = [[parser.expression()]]
        while parser.next.kind in ("¦", "¶"):
            rows += [[]] * (parser.take().kind == "¶")
            rows[-1].append(parser.expression())
    return _matrix(parser, opener, rows)


def _matrix(parser: "Parser", opener: Token, rows: list[list[Node]]) -> Node:
    if len(set(map(len, rows))) > 1:
        raise parser.fail("ragged", opener)
    return Node("matrix", tuple(entry for row in rows for entry in row), str(len(rows[0])))
