"""Gives each part of a written formula its meaning, which for vectors and matrices depends on their shapes.

In the resolved tree `mul` and `pow` work entry by entry, every sum has its limits, every `I` its size, and
every abbreviation its body. Shapes that do not fit raise `ShapeError`, and a name that nothing binds `Unbound`.
"""

from dataclasses import dataclass, field, replace
from functools import lru_cache

from autograder.formulas import array_functions, indexing, tree
from autograder.formulas.errors import ReadError, UnknownNotation
from autograder.formulas.printing import maths
from autograder.formulas.products import Product
from autograder.formulas.shapes import Shaped, ShapeError, Sizes, size_node
from autograder.formulas.tree import Node
from autograder.formulas.vocabulary import SCALAR, Definition, Shape, Vocabulary


class Unbound(Exception):
    """Its argument is the name."""


@dataclass(frozen=True)
class Scope:
    vocabulary: Vocabulary
    """With the definitions that may be used here: in a definition, only those before it."""
    shapes: dict[str, Shape] = field(default_factory=dict)
    """Of the parameters and bound variables."""
    ranges: dict[str, str] = field(default_factory=dict)
    """The size up to which each index runs, where that is known."""

    def knows(self, name: str) -> bool:
        return name in self.shapes or name in self.vocabulary.names or bool(self.vocabulary.matrix_of(name))

    def binding(self, name: str, size: str | None = None, shape: Shape = SCALAR) -> "Scope":
        ranges = {other: own for other, own in (self.ranges | {name: size}).items() if own}
        return Scope(self.vocabulary, self.shapes | {name: shape}, ranges)

    def within(self, form: Definition) -> "Scope":
        earlier = self.vocabulary.definitions[: self.vocabulary.definitions.index(form)]
        return replace(self, vocabulary=_with_definitions(self.vocabulary, earlier))


@lru_cache(maxsize=256)
def _with_definitions(vocabulary: Vocabulary, definitions: tuple[Definition, ...]) -> Vocabulary:
    return replace(vocabulary, definitions=definitions)


@lru_cache(maxsize=1024)
def is_elementwise(name: str, vocabulary: Vocabulary) -> bool:
    """Whether the function is one of numbers alone, which a tree can keep as a plain call."""
    if not (forms := vocabulary.forms_of(name)):
        return True
    form, earlier = forms[0], Scope(vocabulary).within(forms[0]).vocabulary
    outside = () if vocabulary.has_arrays else vocabulary.variables
    return not form.local and _is_plain(form.body, earlier, (*form.parameters, *outside))


def _is_plain(node: Node, vocabulary: Vocabulary, names: tuple[str, ...]) -> bool:
    calls = {part.name for part in node.parts if part.op == "call"} if vocabulary.definitions else ()
    return (
        tree.is_scalar(node)
        and node.free.issubset(names)
        and all(is_elementwise(c, vocabulary) for c in calls)
    )


class Resolver:
    def __init__(self, vocabulary: Vocabulary, flipped: tuple[str, ...] = ()) -> None:
        self.vocabulary, self.flipped = vocabulary, flipped
        self.sizes = Sizes()
        self.doubts: list[str] = []

    def doubt(self, kind: str) -> bool:
        """Notes a doubt, and says whether this reading settles it the unusual way."""
        self.doubts.append(kind)
        return kind in self.flipped

    def formula(self, written: Node) -> Shaped:
        vocabulary, sizes = self.vocabulary, self.sizes
        if not vocabulary.has_arrays and _is_plain(written, vocabulary, vocabulary.variables):
            return Shaped(written)
        if written == tree.array("zeros") and vocabulary.result:
            written = tree.array("zeros", *map(size_node, vocabulary.result))
        found = self(written, Scope(vocabulary, ranges=vocabulary.ranges))
        sizes.fit(found.shape, vocabulary.result or found.shape)
        declared = {size for _, shape in vocabulary.arrays for size in shape} | set(
            vocabulary.ranges.values()
        )
        for size in filter(sizes.is_open, sizes.open):
            if len(declared - {"1"}) != 1:
                raise ShapeError("size-open")
            sizes.fit([size], list(declared - {"1"}))
        node = tree.substitute(found.node, {size: size_node(sizes[size]) for size in sizes.open})
        return Shaped(node, (sizes[found.shape[0]], sizes[found.shape[1]]))

    def __call__(self, node: Node, scope: Scope) -> Shaped:
        match node.op:
            case "number" | "float" | "constant":
                return Shaped(node)
            case "variable":
                return self.variable(node.name, scope)
            case "add" | "neg" | "div" | "compare" | "cases":
                return self.elementwise(node, scope)
            case "mul" | "matmul":
                return self.product(node, scope)
            case "pow" | "matpow":
                return self.power(node, scope)
            case "transpose":
                return self.transpose(node, scope)
            case "call":
                return self.call(node, scope)
            case "derivative" | "partial":
                return self.derivative(node, scope)
            case "integral" | "limit" | "between":
                return self.binder(node, scope)
            case "entry":
                return indexing.entry(self, node, scope)
            case "over" | "tabulate":
                return indexing.over(self, node, scope)
            case "list" | "matrix":
                return array_functions.written_out(self, node, scope)
            case "array":
                return array_functions.applied(self, node, scope)
        raise ReadError("symbol", symbol=node.name or node.op)

    def number(self, node: Node, scope: Scope) -> Node:
        found = self(node, scope)
        if not found.is_number:
            raise ShapeError("shapes-number", **self.sizes.described(part=found))
        return found.node

    def variable(self, name: str, scope: Scope) -> Shaped:
        vocabulary = scope.vocabulary
        if name in scope.shapes:
            return Shaped(tree.variable(name), scope.shapes[name])
        if form := vocabulary.abbreviations.get(name):
            body = self(form.body, scope.within(form))
            return body._replace(node=Node("named", (body.node,), name))
        if name in vocabulary.variables:
            return Shaped(tree.variable(name), vocabulary.shapes.get(name, SCALAR))
        if matrix := vocabulary.matrix_of(name):
            return self.variable(matrix, scope)
        raise Unbound(name)

    def elementwise(self, node: Node, scope: Scope) -> Shaped:
        fills = {tree.array("ones"): tree.ONE, tree.array("zeros"): tree.ZERO} if node.op != "neg" else {}
        parts = [self(fills.get(arg, arg), scope) for arg in node.args]
        repeats = {"add": node.name or "+", "div": node.name or "+", "call": "+"}.get(node.op, "")
        nodes, shape = self.sizes.elementwise(
            parts, "shapes-sum" if node.op == "add" else "shapes-elementwise", repeats
        )
        name = "" if node.op in ("add", "div") else node.name
        flat = shape[1] == "1" and all(part.flat or part.is_number for part in parts) and shape != SCALAR
        return Shaped(Node(node.op, nodes, name, primes=node.primes), shape, flat)

    def product(self, node: Node, scope: Scope) -> Shaped:
        """A number below a factor goes below the whole product."""
        factors: list[Shaped] = []
        divisors = []
        for sign, arg in zip(" " + tree.signs_of(node), node.args, strict=True):
            # No one writes the number 1 after a matrix.
            is_ones = arg == tree.ONE and sign in " @" and bool(factors) and factors[-1].shape[1] != "1"
            factor = self(tree.array("ones") if is_ones else arg, scope)
            if arg.op == "div" and not factor.is_number and not _may_be_array(arg.args[1], scope):
                divisors.append(factor.node.args[1])
                factor = factor._replace(node=factor.node.args[0])
            factors.append(factor)
        found = Product(self.sizes, self.doubt).of(factors, tree.signs_of(node))
        return found._replace(node=tree.div(found.node, tree.mul(*divisors))) if divisors else found

    def power(self, node: Node, scope: Scope) -> Shaped:
        base, exponent = (self(arg, scope) for arg in node.args)
        is_square = base.is_matrix and self.sizes.fit(base.shape[:1], base.shape[1:])
        is_inverse = node.op == "matpow" or (base.is_matrix and not node.name and exponent.node.op == "neg")
        if is_square and exponent.is_number and not node.name:
            return Shaped(Node("matpow", (base.node, exponent.node)), base.shape)
        if is_inverse and not base.is_number:
            raise ShapeError("shapes-square", **self.sizes.described(part=base))
        nodes, shape = self.sizes.elementwise([base, exponent], "shapes-elementwise")
        return Shaped(Node("pow", nodes, "⊙" * base.is_matrix), shape, base.flat)

    def transpose(self, node: Node, scope: Scope) -> Shaped:
        """`name` is the first character of the mark, since `^T` on a number may be a power."""
        (written,) = node.args
        operand = self(tree.array("ones") if written == tree.ONE else written, scope)
        letter = "T" if node.name == "-" else node.name
        if operand.is_number and letter in ("T", "t") and scope.knows(letter):
            base, exponent = operand.node, tree.variable(letter)
            return Shaped(
                tree.power(base.args[0], tree.neg(exponent))
                if node.name == "-"
                else tree.power(base, exponent)
            )
        if operand.is_number and node.name == "'" and written.op != "entry":
            raise ReadError("which-variable")
        return operand if written.op == "list" and operand.is_column else operand.transposed()

    def call(self, node: Node, scope: Scope) -> Shaped:
        forms = scope.vocabulary.forms_of(node.name)
        is_plain = is_elementwise(node.name, scope.vocabulary)
        if is_plain and (
            not forms or len(node.args) == 1 or not any(_may_be_array(a, scope) for a in node.args)
        ):
            return self.elementwise(node, scope)
        form, args = forms[0], [self(arg, scope) for arg in node.args]
        inner, body = scope.within(form), form.body
        for parameter, arg in zip(form.parameters, args, strict=True):
            inner = inner.binding(parameter, scope.ranges.get(arg.node.name), arg.shape)
        for _ in range(node.primes):
            body = tree.derivative(body, form.parameters[0])
        try:
            found = self(body, inner)
        except ShapeError:
            if tree.is_scalar(form.body) and form.body.free <= set(form.parameters) and not form.local:
                return self.elementwise(node, scope)
            raise
        name = f"{node.name}({','.join(form.parameters)})"
        return found._replace(
            node=Node("applied", (found.node, *(arg.node for arg in args)), name, primes=node.primes)
        )

    def derivative(self, node: Node, scope: Scope) -> Shaped:
        """A gradient has the shape of its variable, and a Jacobian one row for each output."""
        operand = self(node.args[0], scope)
        by = self(node.args[1] if node.op == "partial" else tree.variable(node.name), scope)
        if not indexing.roots(by.node):
            raise ReadError("derivative-sign")
        if by.is_number and by.node.op == "variable":
            return operand._replace(node=tree.derivative(operand.node, by.node.name))
        if by.is_number or operand.is_number:
            shape = operand.shape if by.is_number else by.shape
        elif by.is_matrix or operand.is_matrix:
            raise UnknownNotation("tensor", part=maths(operand.node), by=maths(by.node))
        else:
            length = by.shape[not by.is_column]
            shape = (operand.shape[0], length) if operand.is_column else (length, operand.shape[1])
        return Shaped(Node("partial", (operand.node, by.node)), shape, operand.is_number and by.is_column)

    def binder(self, node: Node, scope: Scope) -> Shaped:
        body, variable, *places = node.args
        if not places:
            self.number(variable, scope)
        found = self(body, scope.binding(variable.name))
        return found._replace(
            node=node.with_args((found.node, variable, *(self.number(p, scope) for p in places)))
        )


def _may_be_array(written: Node, scope: Scope) -> bool:
    """False only for what is plainly a number."""
    vocabulary = scope.vocabulary
    return not _is_plain(written, vocabulary, (*vocabulary.variables, *scope.shapes)) or any(
        scope.shapes.get(name, vocabulary.shapes.get(name, SCALAR)) != SCALAR for name in written.free
    )
