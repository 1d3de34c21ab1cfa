"""A formula as an immutable tree that keeps the form in which it was written."""

import math
import threading
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cached_property, lru_cache
from weakref import WeakValueDictionary

from autograder.formulas.errors import ReadError

MAX_NODES = 5000
MAX_DEPTH = 120
MAX_NUMBER_BITS = 4096
NUMBERS = ("number", "float")


class Node:
    """`op` says what the other fields mean:

    number, float   `value`, with the digits as typed in `name`; a float is only approximate
    variable        `name`
    constant        `name`: e or pi
    add, mul        two or more `args`
    neg, div, pow   one, two and two `args`
    call            the function `name` at `args`, with `primes` derivative marks
    derivative      of `args[0]` by the variable `name`

    Equal trees are one object, so comparing and hashing them costs nothing.
    """

    op: str
    args: tuple["Node", ...]
    name: str
    value: Fraction
    primes: int
    size: int
    depth: int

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
        if node.size > MAX_NODES or node.depth > MAX_DEPTH:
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
        return tuple(dict.fromkeys([part for arg in self.args for part in arg.parts]))

    @property
    def parts(self) -> tuple["Node", ...]:
        """The node and all below it, each once, in the order of writing."""
        return (self, *self._descendants)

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


ZERO, ONE, TWO = number(0), number(1), number(2)
E, PI = Node("constant", name="e"), Node("constant", name="pi")


def substitute(node: Node, values: Mapping[str, Node]) -> Node:
    if node.op == "variable":
        return values.get(node.name, node)
    return node.map(lambda arg: substitute(arg, values))


def variables_in(node: Node) -> set[str]:
    return {part.name for part in node.parts if part.op == "variable"}


def has_derivative(node: Node) -> bool:
    return any(part.op == "derivative" or part.primes for part in node.parts)
