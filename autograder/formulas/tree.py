"""A formula as an immutable tree that keeps the form in which it was written."""

import math
import threading
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from weakref import WeakValueDictionary

from autograder.formulas.errors import ReadError

MAX_NODES = 5000
MAX_DEPTH = 120
MAX_NUMBER_BITS = 4096
NUMBERS = ("number", "float")
BINDERS = ("over", "tabulate", "integral", "limit", "between")
SCALAR_OPS = frozenset(
    (
        *NUMBERS,
        "variable",
        "constant",
        "add",
        "mul",
        "neg",
        "div",
        "pow",
        "call",
        "derivative",
        "compare",
        "cases",
    )
)
"""What works on single numbers, and on arrays entry by entry."""


class Node:
    """`op` says what the other fields mean:

    number, float   `value`, with the digits as typed in `name`; a float is only approximate
    variable        `name`
    constant        `name`: e, pi, or one of the constants below
    add, mul        two or more `args`; the `name` of a product of arrays holds the signs between its factors
    neg, div, pow   one, two and two `args`
    call            the function `name` at `args`, with `primes` derivative marks
    derivative      of `args[0]` by the variable `name`
    compare         1 if the relation `name` holds between two `args`, else 0
    cases           a value, its condition, and the value otherwise
    partial         the derivative of `args[0]` by `args[1]`: an array, one of its entries, or an abbreviation
    matmul, matpow  a matrix product, and a whole power of a matrix
    transpose       of `args[0]`
    entry           of the array `args[0]`, at the indices that follow
    matrix, list    the entries row by row, with the number of columns in `name`; items between commas
    array           the function `name` of whole arrays, such as det
    named           the abbreviation `name`, which stands for `args[0]`
    applied         the function `name`, as in `L(w)`: its body, and then the values of its parameters
    table, cells    a formula written out entry by entry: see `unrolling`

    The `BINDERS` have a body and a variable as their first two `args`:

    over            the sum, prod, max or min (`name`) between two limits
    tabulate        the vector of the body's values, up to a size
    integral        with two limits, or none
    limit           at a place, from the side `name`
    between         the body at the second limit minus the body at the first, or at the only one

    Equal trees are one object, so comparing and hashing them costs nothing.
    """

    op: str
    args: tuple["Node", ...]
    name: str
    value: Fraction
    primes: int
    size: int
    depth: int
    unrolled: bool
    """Whether it holds entries of arrays. Such trees share most of their parts, and `size` overstates them."""

    def __new__(
        cls,
        op: str,
        args: tuple["Node", ...] = (),
        name: str = "",
        value: Fraction = Fraction(0),
        primes: int = 0,
    ) -> "Node":
        key = (op, args, name, primes)
        if (node := _NODES.get(key)) is not None:
            return node
        node = super().__new__(cls)
        node.op, node.args, node.name, node.value, node.primes = op, args, name, value, primes
        node.size = 1 + sum([arg.size for arg in args])
        node.depth = 1 + max([arg.depth for arg in args], default=0)
        node.unrolled = op in ("table", "cells") or True in [arg.unrolled for arg in args] or name[-1:] == "]"
        if (node.size > MAX_NODES and not node.unrolled) or node.depth > MAX_DEPTH:
            raise ReadError("too-complex")
        with _CREATING:
            return _NODES.setdefault(key, node)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Node, (self.op, self.args, self.name, self.value, self.primes)

    def __repr__(self) -> str:
        return self._spelling

    @cached_property
    def _spelling(self) -> str:
        head = self.name + "'" * self.primes
        return f"{self.op}:{head}({','.join(map(repr, self.args))})" if self.args else head

    @cached_property
    def _descendants(self) -> tuple["Node", ...]:
        found: dict[Node, None] = {}
        pending = list(self.args[::-1])
        while pending:
            if (part := pending.pop()) not in found:
                found[part] = None
                pending += part.args[::-1]
        return tuple(found)

    @property
    def parts(self) -> tuple["Node", ...]:
        """The node and all below it, each once, in the order of writing."""
        return (self, *self._descendants)

    @cached_property
    def free(self) -> frozenset[str]:
        """The variables and abbreviations on which the value depends."""
        if self.op == "variable":
            return frozenset([self.name])
        names = [arg.free for arg in self.args]
        if self.op in BINDERS and (self.op != "integral" or len(self.args) > 2):
            names[:2] = [names[0] - names[1]]
        return frozenset([self.name] if self.op == "named" else []).union(*names)

    @cached_property
    def rational(self) -> Fraction | None:
        """The exact value of arithmetic on numbers, unless it is undefined or very long."""
        if self.op in NUMBERS:
            return self.value
        values = [value for arg in self.args if (value := arg.rational) is not None]
        if not values or len(values) < len(self.args) or sum(map(bit_length, values)) > MAX_NUMBER_BITS:
            return None
        first, last = values[0], values[-1]
        match self.op:
            case "add":
                return sum(values, Fraction(0))
            case "mul":
                return math.prod(values, start=Fraction(1))
            case "neg":
                return -first
            case "div" if last:
                return first / last
            case "pow" if (
                first and last.denominator == 1 and bit_length(first) * abs(last) <= MAX_NUMBER_BITS
            ):
                return first**last.numerator
        return None

    def with_args(self, args: tuple["Node", ...]) -> "Node":
        return self if args == self.args else Node(self.op, args, self.name, self.value, self.primes)

    def map(self, change: Callable[["Node"], "Node"]) -> "Node":
        return self.with_args(tuple(map(change, self.args))) if self.args else self


_NODES: WeakValueDictionary[object, Node] = WeakValueDictionary()
_CREATING = threading.Lock()


@lru_cache(maxsize=1024)
def number(value: Fraction | int, digits: str = "", op: str = "number") -> Node:
    value = Fraction(value)
    if bit_length(value) > MAX_NUMBER_BITS:
        raise ReadError("number-too-long")
    if value < 0:
        return neg(number(-value, digits.lstrip("-"), op))
    if value.denominator > 1 and not digits:
        return div(number(value.numerator), number(value.denominator))
    return Node(op, name=digits or str(value), value=value)


def bit_length(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def variable(name: str) -> Node:
    return Node("variable", name=name)


def add(*terms: Node) -> Node:
    return Node("add", terms) if len(terms) > 1 else terms[0] if terms else ZERO


def mul(*factors: Node) -> Node:
    return Node("mul", factors) if len(factors) > 1 else factors[0] if factors else ONE


def neg(operand: Node) -> Node:
    return Node("neg", (operand,))


def div(numerator: Node, denominator: Node) -> Node:
    return Node("div", (numerator, denominator))


def power(base: Node, exponent: Node) -> Node:
    return Node("pow", (base, exponent))


def call(name: str, *args: Node, primes: int = 0) -> Node:
    if name == "exp":
        return power(E, args[0])
    return Node("call", args, name, primes=primes)


def derivative(operand: Node, name: str) -> Node:
    return Node("derivative", (operand,), name)


def transpose(operand: Node) -> Node:
    return operand.args[0] if operand.op == "transpose" else Node("transpose", (operand,))


def array(name: str, *args: Node) -> Node:
    return Node("array", args, name)


def signed_product(factors: Sequence[Node], signs: str) -> Node:
    """`signs` has one character for each gap: see `products`."""
    return Node("mul", tuple(factors), signs if signs.strip() else "") if factors[1:] else mul(*factors)


def signs_of(product: Node) -> str:
    gaps = len(product.args) - 1
    return "@" * gaps if product.op == "matmul" else product.name.ljust(gaps)


def relation(name: str, left: Node, right: Node) -> Node:
    return Node("compare", (left, right), name)


def cases(value: Node, condition: Node, otherwise: Node) -> Node:
    return Node("cases", (value, condition, otherwise))


def over(name: str, body: Node, index: str, low: Node | None = None, high: Node | None = None) -> Node:
    return Node("over", (body, variable(index), low or ONE, high or ALL), name)


ZERO, ONE, TWO = number(0), number(1), number(2)
E, PI, INFINITY = (Node("constant", name=name) for name in ("e", "pi", "∞"))
ANY_CONSTANT = Node("constant", name="C")
"""The constant of integration."""
ALL = Node("constant", name=":")
"""As an index, the whole row or column. As a limit, as far as the index fits."""
UNDEFINED = Node("constant", name="undefined")
"""The value where no case applies, or where an index lies beyond its array."""
UNKNOWN = Node("constant", name="unknown")
"""A value that could not be worked out."""


def substitute(node: Node, values: Mapping[str, Node]) -> Node:
    """With values for the free variables."""
    done: dict[Node, Node] = {}

    def change(part: Node) -> Node:
        if part.op == "variable":
            return values.get(part.name, part)
        if part.free.isdisjoint(values):
            return part
        if part.op in BINDERS and part.args[1].name in values:
            others = {name: value for name, value in values.items() if name != part.args[1].name}
            return part.with_args(
                (substitute(part.args[0], others), part.args[1], *map(change, part.args[2:]))
            )
        if part not in done:
            done[part] = part.map(change)
        return done[part]

    return change(node)


def replace(node: Node, replacements: Mapping[Node, Node]) -> Node:
    """With other trees in the place of these parts."""
    done = dict(replacements)

    def change(part: Node) -> Node:
        if part not in done:
            done[part] = part.map(change)
        return done[part]

    return change(node)


def is_scalar(node: Node) -> bool:
    """Whether the tree has nothing but `SCALAR_OPS`."""
    return all(part.op in SCALAR_OPS for part in node.parts)


def has_derivative(node: Node) -> bool:
    return any(part.op in ("derivative", "partial") or part.primes for part in node.parts)


def is_antiderivative(node: Node) -> bool:
    """Whether the formula is only determined up to a constant."""
    return any(part == ANY_CONSTANT or (part.op == "integral" and len(part.args) == 2) for part in node.parts)
