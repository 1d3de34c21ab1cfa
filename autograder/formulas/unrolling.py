"""Writes a resolved formula out at given sizes, until each of its entries is an expanded tree of single numbers.

An entry of an array variable becomes a variable of its own, such as `X[1,2]`. Sums are written out, derivatives
are carried out, and integrals and limits are worked out by SymPy.
"""

import operator
from collections.abc import Callable, Mapping
from fractions import Fraction

from autograder.formulas import grids, tree
from autograder.formulas.array_domains import length
from autograder.formulas.balls import sum_work
from autograder.formulas.calculus import Derivative, written_out
from autograder.formulas.domains import Domain
from autograder.formulas.errors import ReadError
from autograder.formulas.grids import Grid
from autograder.formulas.indexing import roots
from autograder.formulas.tree import ONE, ZERO, Node
from autograder.formulas.vocabulary import Vocabulary

MAX_STEPS = 60_000
"""Of writing out one formula at one setting of the sizes. Each makes about one node."""
MAX_SYMBOLIC = 6
"""Integrals, limits and endless sums in one formula."""
_MAX_WRITTEN_TERMS = 40
_MAX_MATRIX_POWER = 12
_SOME_CONSTANT = tree.number(Fraction(1_234_567, 987_653))
_RELATIONS: dict[str, Callable[..., bool]] = {
    "=": operator.eq,
    "≠": operator.ne,
    "<": operator.lt,
    "≤": operator.le,
    ">": operator.gt,
    "≥": operator.ge,
}

Values = Mapping[str, Grid]
"""Of parameters and indices, and of what is being differentiated by."""


class OutOfRange(Exception):
    """An index lies beyond its array, at these sizes."""


class Unroller:
    def __init__(
        self,
        vocabulary: Vocabulary,
        domains: Mapping[str, Domain],
        sizes: Mapping[str, int],
        keep: frozenset[str] = frozenset(),
    ) -> None:
        """The functions in `keep` stay as calls."""
        self.vocabulary, self.domains, self.sizes, self.keep = vocabulary, domains, sizes, keep
        self.steps = self.depth = 0
        self.gave_up = False
        self.symbolic: dict[Node, Node] = {}
        self._done: dict[object, Grid] = {}

    def formula(self, node: Node, values: Values) -> Grid:
        """Where formulas count only up to a constant, this is the derivative."""
        grid = self(node, values)
        if self.gave_up:
            return grids.each(lambda _: tree.UNKNOWN, grid)
        if by := self.vocabulary.antiderivative:
            slope = Derivative(by)
            # ln(x) is no antiderivative of 1/x where it has no value itself.
            grid = grids.each(
                lambda own: tree.add(slope(own), *[tree.mul(ZERO, own)] * tree.is_scalar(own)), grid
            )
        return grids.each(self._without_integrals, grid) if tree.is_antiderivative(node) else grid

    def __call__(self, node: Node, values: Values) -> Grid:
        key = (node, *[item for item in values.items() if item[0] in node.free])
        if (grid := self._done.get(key)) is None:
            grid = self._done[key] = self._grid(node, values)
            self.spend(grids.count(grid))
        return grid

    def spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > MAX_STEPS:
            raise ReadError("too-complex")

    def number(self, node: Node, values: Values) -> Node:
        return self(node, values)[0][0]

    def _grid(self, node: Node, values: Values) -> Grid:
        match node.op, node.args:
            case "variable" | "named", _ if node.name in values:
                return values[node.name]
            case "variable", _:
                return self._variable(node.name)
            case "named", (body,):
                return self(body, values)
            case "applied", (body, *args):
                parameters = node.name.partition("(")[2].removesuffix(")").split(",")
                return self(
                    body,
                    {**values, **{name: self(a, values) for name, a in zip(parameters, args, strict=True)}},
                )
            case "transpose", (operand,):
                return grids.transposed(self(operand, values))
            case "matmul", (first, *rest):
                grid = self(first, values)
                for factor in rest:
                    grid = self._matmul(grid, self(factor, values))
                return grid
            case "matpow", (base, exponent):
                return self._matrix_power(self(base, values), self.number(exponent, values).rational)
            case "matrix", entries:
                columns = int(node.name)
                return grids.built(
                    len(entries) // columns,
                    columns,
                    lambda i, j: self.number(entries[i * columns + j], values),
                )
            case "entry", _:
                return self._entry(node, values)
            case "array", _:
                return self._array(node.name, [self(arg, values) for arg in node.args])
            case "derivative" | "partial", (operand, *by):
                return self._derivative(operand, by[0] if by else tree.variable(node.name), values)
            case "over" | "tabulate", _:
                return self._over(node, values)
            case "integral" | "limit" | "between", _:
                return self._calculus(node, values)
            case "cases", (value, condition, otherwise) if grids.count(test := self(condition, values)) == 1:
                if (holds := test[0][0].rational) is not None:
                    return self._branch(*((value, otherwise) if holds else (otherwise, value)), values)
            case "pow", (Node(op="array", name="norm", args=(operand,)), tree.TWO):
                return ((grids.sum_of_squares(self(operand, values)),),)
            case _, ():
                return ((_SOME_CONSTANT if node == tree.ANY_CONSTANT else node,),)
        return grids.each(lambda *args: self._scalar(node, args), *[self(arg, values) for arg in node.args])

    def _scalar(self, node: Node, args: tuple[Node, ...]) -> Node:
        match node.op:
            case "mul":
                return grids.times(*args)
            case "call":
                self.spend(4)
                return written_out(node.with_args(args), self.vocabulary, self.keep)
            case "compare" if None not in (numbers := [arg.rational for arg in args]):
                return ONE if _RELATIONS[node.name](*numbers) else ZERO
        return Node(node.op, args, node.name if node.op == "compare" else "")

    def _branch(self, chosen: Node, other: Node, values: Values) -> Grid:
        """In the shape of both, since the other may be a vector where this one is 0."""
        try:
            return grids.each(lambda entry, _: entry, self(chosen, values), self(other, values))
        except OutOfRange:
            return self(chosen, values)

    def _variable(self, name: str) -> Grid:
        if name in self.sizes:
            return ((tree.number(self.sizes[name]),),)
        if name not in self.vocabulary.shapes:
            return ((tree.variable(name),),)
        rows, columns = (length(size, self.sizes) for size in self.vocabulary.shapes[name])
        return _symbols(name, rows, columns)

    def _matmul(self, left: Grid, right: Grid) -> Grid:
        if len(left[0]) != len(right):
            raise OutOfRange
        self.spend(len(left) * grids.count(right))
        return grids.matmul(left, right)

    def _matrix_power(self, base: Grid, exponent: Fraction | None) -> Grid:
        if exponent is None or exponent.denominator > 1 or abs(exponent) > _MAX_MATRIX_POWER:
            return grids.each(lambda _: tree.UNKNOWN, base)
        if exponent < 0:
            self.spend(len(base) ** 2 * 2 ** len(base))
            base = grids.inverse(base)
        grid = grids.identity(len(base))
        for _ in range(abs(exponent.numerator)):
            grid = self._matmul(grid, base)
        return grid

    def _entry(self, node: Node, values: Values) -> Grid:
        base, *indices = node.args
        grid = self(base, values)
        if len(indices) == 1:
            grid = grids.column(grids.entries(grid))
        for index in [*indices, tree.ALL][:2]:
            grid = grids.transposed(grid if index == tree.ALL else _row(grid, self.number(index, values)))
        return grids.column(grids.entries(grid)) if node.name else grid

    def _array(self, name: str, args: list[Grid]) -> Grid:
        grid, others = args[0], [arg[0][0] for arg in args[1:]]
        if name in ("eye", "ones", "zeros", "basis"):
            rows, columns = (int(size.rational or 1) for size in (grid[0][0], *others, ONE)[:2])
            self.spend(rows * rows)
            if name == "basis":
                return grids.transposed(_row(grids.identity(rows), others[0]))
            return (
                grids.identity(rows)
                if name == "eye"
                else grids.built(rows, columns, lambda *_: ONE if name == "ones" else ZERO)
            )
        self.spend(
            len(grid) ** 2 * 2 ** min(len(grid), len(grid[0]))
            if name in ("det", "pinv")
            else grids.count(grid)
        )
        flat, is_vector = grids.entries(grid), 1 in (len(grid), len(grid[0]))
        match name:
            case "softmax" if others or len(grid[0]) == 1:
                return grids.transposed(grids.softmax(grids.transposed(grid)))
            case "softmax":
                return grids.softmax(grid)
            case "pinv":
                return grids.pseudoinverse(grid)
            case "diag" if is_vector:
                return grids.built(len(flat), len(flat), lambda i, j: flat[i] if i == j else ZERO)
            case "diag":
                return grids.column(flat[:: len(grid) + 1])
            case "trace":
                return ((tree.add(*flat[:: len(grid) + 1]),),)
            case "det":
                return ((grids.determinant(grid),),)
            case "norm":
                return ((grids.norm(grid, *others),),)
        groups = [tuple(flat)] if not others else grids.transposed(grid) if others == [ZERO] else grid
        return grids.column([grids.combined(name, group) for group in groups])

    def _over(self, node: Node, values: Values) -> Grid:
        body, index, *limits = node.args
        low, high = (self.number(limit, values) for limit in [ONE, *limits][-2:])
        first, last = low.rational, high.rational
        if first is not None and last is not None and last - first < _MAX_WRITTEN_TERMS:
            if first.denominator > 1 or last.denominator > 1:
                raise OutOfRange
            terms = [
                self(body, {**values, index.name: ((tree.number(k),),)})
                for k in range(int(first), int(last) + 1)
            ]
            if node.op == "tabulate":
                return tuple(tuple(grids.entries(term)) for term in terms)
            if not terms:
                return grids.each(
                    lambda _: grids.combined(node.name, []), self(body, {**values, index.name: ((ONE,),)})
                )
            return grids.each(lambda *entries: grids.combined(node.name, entries), *terms)
        bound, terms_of = self._bound("#k", body, index, values)

        def summed(term: Node) -> Node:
            if node.name not in ("sum", "prod"):
                return tree.UNKNOWN
            whole = Node("over", (term, bound, low, high), node.name)
            is_long = (
                first is not None and last is not None and (last - first + 1) * term.size > sum_work(whole)
            )
            return self._symbolic(whole, tree.INFINITY in (*low.parts, *high.parts) or is_long)

        return grids.each(summed, terms_of)

    def _bound(self, stem: str, body: Node, variable: Node, values: Values) -> tuple[Node, Grid]:
        """The body, with a name for its variable that nothing else has."""
        self.depth += 1
        bound = tree.variable(f"{stem}{self.depth}")
        grid = self(body, {**values, variable.name: ((bound,),)})
        self.depth -= 1
        return bound, grid

    def _calculus(self, node: Node, values: Values) -> Grid:
        body, variable, *places = node.args
        if not places:
            own = self.number(variable, values)
            return grids.each(
                lambda term: node.with_args((term, own)) if own.op == "variable" else tree.UNKNOWN,
                self(body, values),
            )
        bound, terms = self._bound("#x", body, variable, values)
        ends = [self.number(place, values) for place in places]

        def at(term: Node, end: Node) -> Node:
            if tree.INFINITY in end.parts:
                return self._symbolic(Node("limit", (term, bound, end)))
            return tree.substitute(term, {bound.name: end})

        if node.op == "between" and not ends[1:]:
            return grids.each(lambda term: at(term, ends[0]), terms)
        if node.op == "between":
            return grids.each(lambda term: tree.add(at(term, ends[1]), tree.neg(at(term, ends[0]))), terms)
        return grids.each(lambda term: self._symbolic(node.with_args((term, bound, *ends))), terms)

    def _without_integrals(self, node: Node) -> Node:
        return tree.replace(
            node, {part: self._symbolic(part) for part in node.parts if part.op == "integral"}
        )

    def _symbolic(self, node: Node, needs_sympy: bool = True) -> Node:
        """Counts the parts that are slow to evaluate. Once SymPy has failed on one, it is not asked again."""
        from autograder.formulas.symbolic.confined import worked_out

        if node not in self.symbolic:
            if len(self.symbolic) >= MAX_SYMBOLIC or tree.UNKNOWN in self.symbolic.values():
                self.gave_up = True
                return tree.UNKNOWN
            self.symbolic[node] = worked_out(node, self.domains) if needs_sympy else node
        return self.symbolic[node]

    def _derivative(self, operand: Node, by: Node, values: Values) -> Grid:
        """What is no plain variable is one for a moment, and gets its value back afterwards."""
        self.depth += 1
        inner: dict[str, Grid] = dict(values)
        stand_ins: dict[Node, Node] = {}
        for root in roots(by):
            if root.op == "named" or root.name in values:
                own = self(root, values)
                inner[root.name] = _symbols(
                    f"#{root.name}{self.depth}", len(own), len(own[0]), "'" * (not self.vocabulary.has_arrays)
                )
                stand_ins |= zip(grids.entries(inner[root.name]), grids.entries(own), strict=True)
        grid, variables = self(operand, inner), self(by, inner)
        self.depth -= 1
        if by.op != "variable" and any(root.op == "named" for root in roots(by)):
            grid = _in_terms_of(grid, stand_ins)
        slopes = []
        for variable in grids.entries(variables):
            derivative = Derivative(variable.name, self.keep)
            slopes.append(
                [
                    derivative(entry) if variable.op == "variable" else tree.UNKNOWN
                    for entry in grids.entries(grid)
                ]
            )
            self.spend(3 * len(derivative.done))
        if grids.count(variables) == 1 or grids.count(grid) == 1:
            like, flat = max(grid, variables, key=grids.count), [slope for row in slopes for slope in row]
            found = grids.built(len(like), len(like[0]), lambda i, j: flat[i * len(like[0]) + j])
        else:
            found = tuple(map(tuple, slopes))
            found = grids.transposed(found) if len(grid[0]) == 1 else found
        return _replaced(found, stand_ins) if stand_ins else found


def _symbols(name: str, rows: int, columns: int, mark: str = "") -> Grid:
    return grids.built(rows, columns, lambda i, j: tree.variable(f"{name}[{i + 1},{j + 1}]{mark}"))


def _row(grid: Grid, index: Node) -> Grid:
    """An index that is itself an entry, such as a class label, chooses among all rows."""
    if (place := index.rational) is not None:
        if place.denominator > 1 or not 1 <= place <= len(grid):
            raise OutOfRange
        return (grid[int(place) - 1],)
    found: Grid = ((tree.UNDEFINED,),)
    for number, row in enumerate(grid, 1):
        found = grids.each(tree.cases, (row,), ((tree.relation("=", index, tree.number(number)),),), found)
    return found


def _replaced(grid: Grid, replacements: Mapping[Node, Node]) -> Grid:
    flat = tree.replace(Node("cells", tuple(grids.entries(grid))), replacements).args
    return grids.built(len(grid), len(grid[0]), lambda i, j: flat[i * len(grid[0]) + j])


def _in_terms_of(grid: Grid, stand_ins: Mapping[Node, Node]) -> Grid:
    """With an abbreviation also where it stands written out. Where it cannot be found, nothing is known."""
    grid = _replaced(grid, {value: symbol for symbol, value in stand_ins.items() if value.free})
    used = frozenset().union(*(entry.free for entry in grids.entries(grid)))
    if any(symbol.name in used for symbol in stand_ins) or not any(
        value.free & used for value in stand_ins.values()
    ):
        return grid
    return grids.each(lambda _: tree.UNKNOWN, grid)
