"""A formula as an immutable tree that keeps the form in which it was written."""

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction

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
    """

    __slots__ = ("_hash", "args", "depth", "name", "op", "primes", "size", "value")

    def __init__(
        self,
        op: str,
        args: tuple["Node", ...] = (),
        name: str = "",
        value: Fraction = Fraction(0),
        primes: int = 0,
    ) -> None:
        self.op, self.args, self.name, self.value, self.primes = op, args, name, value, primes
        size = depth = 0
        for arg in args:
            size += arg.size
            if arg.depth > depth:
                depth = arg.depth
        self.size: int = size + 1
        self.depth: int = depth + 1
        if size >= MAX_NODES or depth >= MAX_DEPTH:
            raise ReadError("too-complex")
        self._hash = hash((op, args, name, primes))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Node)
            and self._hash == other._hash
            and (self.op, self.name, self.primes, self.args)
            == (other.op, other.name, other.primes, other.args)
        )

    def __repr__(self) -> str:
        head = self.name + "'" * self.primes
        return f"{self.op}:{head}({','.join(map(repr, self.args))})" if self.args else head

    def with_args(self, args: tuple["Node", ...]) -> "Node":
        return self if args == self.args else Node(self.op, args, self.name, self.value, self.primes)

    def map(self, change: Callable[["Node"], "Node"]) -> "Node":
        return self.with_args(tuple(map(change, self.args))) if self.args else self

    def walk(self) -> Iterator["Node"]:
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            stack.extend(reversed(node.args))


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
    return {part.name for part in node.walk() if part.op == "variable"}


def has_derivative(node: Node) -> bool:
    return any(part.op == "derivative" or part.primes for part in node.walk())


def rational(node: Node) -> Fraction | None:
    """The exact value of arithmetic on numbers, unless it is undefined or very long."""
    if node.op in NUMBERS:
        return node.value
    if node.op not in ("add", "mul", "neg", "div", "pow"):
        return None
    values = []
    for arg in node.args:
        if (value := rational(arg)) is None:
            return None
        values.append(value)
    if sum(map(bit_length, values)) > MAX_NUMBER_BITS:
        return None
    first, last = values[0], values[-1]
    match node.op:
        case "add":
            return sum(values, Fraction(0))
        case "mul":
            for value in values[1:]:
                first *= value
            return first
        case "neg":
            return -first
        case "div" if last:
            return first / last
        case "pow" if first and last.denominator == 1 and bit_length(first) * abs(last) <= MAX_NUMBER_BITS:
            return first**last.numerator
    return None
