"""What a product of vectors and matrices means, from the signs between its factors and from their shapes.

| Sign       | Typed as                 | Means                                                             |
|------------|--------------------------|-------------------------------------------------------------------|
| space, `@` | side by side, `@`, `×`   | the matrix product                                                |
| `⊙`        | `⊙`, `∘`, `.*`           | entry by entry                                                    |
| `*`        | `*` in NumPy's style     | entry by entry, with broadcasting                                 |
| `∗`        | `*` in other text        | entry by entry for equal shapes, and otherwise the matrix product |
| `·`, `•`   | `·`; `dot`               | the inner product of two vectors, and otherwise the matrix product |
| `⊗`        | `⊗`, `outer`             | the outer product of two vectors                                  |
"""

from collections.abc import Callable, Iterator, Sequence

from autograder.formulas import tree
from autograder.formulas.shapes import Shaped, ShapeError, Sizes
from autograder.formulas.tree import Node

_BINDING = {" ": 3, "⊙": 1}
_STRENGTH = " ·∗*⊙•⊗@"
"""Where a number stands between two arrays, the later of its two signs in this list joins them."""
_MAX_REGROUPED = 6


class Product:
    def __init__(self, sizes: Sizes, doubt: Callable[[str], bool]) -> None:
        self.sizes, self.doubt = sizes, doubt
        self.misfit: ShapeError | None = None

    def of(self, factors: Sequence[Shaped], signs: str) -> Shaped:
        """Numbers go to the front. The arrays are grouped in the usual way or, if that cannot be, in one that fits."""
        arrays, between, pending = [], "", " "
        for factor, sign in zip(factors, " " + signs, strict=True):
            pending = max(pending, sign, key=_STRENGTH.index)
            if not factor.is_number:
                arrays.append(factor)
                between, pending = between + pending, " "
        numbers = [factor.node for factor in factors if factor.is_number]
        if not arrays:
            return Shaped(tree.mul(*numbers))
        regroup = len(arrays) <= _MAX_REGROUPED and "*" not in between[1:]
        if (core := next(self._groupings(arrays, between[1:], regroup), None)) is None:
            assert self.misfit
            raise self.misfit
        return core._replace(node=tree.mul(*numbers, core.node))

    def _groupings(self, arrays: Sequence[Shaped], signs: str, regroup: bool) -> Iterator[Shaped]:
        if not signs:
            yield arrays[0]
        gaps = sorted(range(len(signs)), key=lambda gap: (_BINDING.get(signs[gap], 2), -gap))
        for gap in gaps if regroup else gaps[:1]:
            before = dict(self.sizes.found)
            for left in self._groupings(arrays[: gap + 1], signs[:gap], regroup):
                for right in self._groupings(arrays[gap + 1 :], signs[gap + 1 :], regroup):
                    try:
                        yield self._joined(left, signs[gap], right)
                    except ShapeError as error:
                        self.misfit = self.misfit or error
            self.sizes.found = before

    def _joined(self, left: Shaped, sign: str, right: Shaped) -> Shaped:
        if left.is_number or right.is_number:
            number, other = (left, right) if left.is_number else (right, left)
            return other._replace(node=tree.mul(number.node, other.node))
        vectors = not left.is_matrix and not right.is_matrix
        if sign == "⊗" and vectors:
            left, right = (part if part.is_column else part.transposed() for part in (left, right))
            return _matmul(left, right.transposed())
        if sign in "∗·" and (vectors or sign == "∗") and self.sizes.fit(left.shape, right.shape):
            is_square = left.shape[0] == left.shape[1]
            if sign == "∗":
                sign = "@" if is_square and self.doubt("star") else "⊙"
            else:
                sign = "⊙" if self.doubt("dot") else "•"
        if sign in "⊙*":
            nodes, shape = self.sizes.elementwise([left, right], "shapes-elementwise", sign.strip("⊙"))
            return Shaped(Node("mul", nodes, "⊙"), shape, left.flat and right.flat and "1" in shape)
        if sign != "⊗":
            if self.sizes.fit(left.shape[1:], right.shape[:1]):
                return _matmul(left, right)
            is_loose = left.flat or (sign == "•" and left.is_column) or (right.flat and left.is_column)
            if is_loose and self.sizes.fit(left.shape[:1], right.shape[:1]):
                return (
                    _matmul(left.transposed(), right)
                    if vectors
                    else _matmul(right.transposed(), left._replace(flat=True))
                )
            if sign == "•" and vectors and self.sizes.fit(left.shape, right.shape):
                return _matmul(left, right.transposed())
            if left.node.op == "partial" and right.flat and self.sizes.fit(left.shape[:1], right.shape[:1]):
                return _matmul(
                    left.transposed(), right
                )  # The chain rule, with the Jacobian in the other layout.
        problem = (
            "shapes-columns"
            if left.is_column and self.sizes.fit(left.shape, right.shape)
            else "shapes-product"
        )
        raise ShapeError(problem, **self.sizes.described(left=left, right=right))


def _matmul(left: Shaped, right: Shaped) -> Shaped:
    factors = [
        node
        for part in (left, right)
        for node in (part.node.args if part.node.op == "matmul" else [part.node])
    ]
    shape = (left.shape[0], right.shape[1])
    return Shaped(Node("matmul", tuple(factors)), shape, right.flat and shape[0] != "1")
