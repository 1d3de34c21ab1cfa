"""Writing out definitions and carrying out derivatives, until only primitive functions are left."""

from functools import cache, lru_cache

from autograder.formulas import tree
from autograder.formulas.errors import ReadError
from autograder.formulas.reading import parse
from autograder.formulas.tree import ONE, ZERO, Node
from autograder.formulas.vocabulary import ARITY, DERIVED, Definition, Vocabulary


@cache
def _built_in(name: str, body: str) -> Definition:
    parameters = ("u", "v")[: ARITY.get(name, 1)]
    return Definition(name, parameters, parse(body, Vocabulary(parameters))[0])


def instance(definition: Definition, args: tuple[Node, ...]) -> Node:
    return tree.substitute(definition.body, dict(zip(definition.parameters, args, strict=True)))


@lru_cache(maxsize=8192)
def expand(node: Node, vocabulary: Vocabulary, keep: frozenset[str] = frozenset()) -> Node:
    """For a tree of `SCALAR_OPS`. The functions in `keep` stay as calls, with primes where they are differentiated."""
    node = node.map(lambda arg: expand(arg, vocabulary, keep))
    if node.op == "derivative":
        return Derivative(node.name, keep)(node.args[0])
    return written_out(node, vocabulary, keep) if node.op == "call" else node


def written_out(node: Node, vocabulary: Vocabulary, keep: frozenset[str] = frozenset()) -> Node:
    """A call whose arguments are expanded already."""
    if node.name in keep:
        return node
    if node.name == "root" and (degree := node.args[1].rational) and degree % 2 == 1:
        return instance(_built_in("root", "sign(u) abs(u)^(1/v)"), node.args)
    definition = _expanded_definition(node.name, node.primes, vocabulary, keep)
    return instance(definition, node.args)


@lru_cache(maxsize=512)
def _expanded_definition(name: str, primes: int, vocabulary: Vocabulary, keep: frozenset[str]) -> Definition:
    forms = vocabulary.forms_of(name)
    definition = forms[0] if forms else _built_in(name, DERIVED.get(name, f"{name}(u)"))
    body = definition.body
    if forms or name in DERIVED:
        # A definition sees only the functions defined before it, so none can refer to itself.
        earlier = vocabulary.definitions[: vocabulary.definitions.index(definition)] if forms else ()
        body = expand(body, Vocabulary((), earlier), keep)
    for _ in range(primes):
        body = Derivative(definition.parameters[0], keep)(body)
    return Definition(name, definition.parameters, body)


class Derivative:
    """Differentiates expanded trees by one variable.

    SymPy differentiates each operation once, with symbols for its operands, and the chain rule puts the results
    together. So the work grows with the size of the tree alone, and nothing cancels that has no value somewhere.
    """

    def __init__(self, by: str, keep: frozenset[str] = frozenset()) -> None:
        self.by, self.keep = by, keep
        self.done: dict[Node, Node] = {}

    def __call__(self, node: Node) -> Node:
        if self.by not in node.free:
            return node if node in (tree.UNDEFINED, tree.UNKNOWN) else ZERO
        if node not in self.done:
            self.done[node] = self._of(node)
        return self.done[node]

    def _of(self, node: Node) -> Node:
        args = node.args
        match node.op, node.name:
            case "variable", _:
                return ONE
            case "add", _:
                return total(*map(self, args))
            case "mul", _ if len(args) > 2:
                return self(tree.mul(tree.mul(*args[: len(args) // 2]), tree.mul(*args[len(args) // 2 :])))
            case ("compare", _) | ("call", "sign" | "floor"):
                return ZERO
            case "call", "nonzero":
                return self(args[0])
            case "cases", _:
                return product(
                    tree.cases(self(args[0]), args[1], self(args[2])), *self._off_the_borders(args[1])
                )
            case "over", "sum":
                return (
                    node.with_args((self(args[0]), *args[1:])) if self.by in args[0].free else tree.UNDEFINED
                )
            case "over", _:
                return product(node, Node("over", (tree.div(self(args[0]), args[0]), *args[1:]), "sum"))
            case "integral", _:
                return args[0] if args[1].name == self.by else node.with_args((self(args[0]), args[1]))
            case "call", name if name in self.keep:
                if len(args) > 1:
                    raise ReadError("no-derivative", name=name)
                return product(tree.call(name, *args, primes=node.primes + 1), self(args[0]))
        from autograder.formulas.symbolic.slopes import slopes

        values = dict(zip("uv", args, strict=False))
        outer = slopes("exp" if args[0] == tree.E else node.name if node.op == "call" else node.op)
        inner = zip(outer, map(self, args), strict=True)
        return total(*(product(tree.substitute(slope, values), own) for slope, own in inner if own != ZERO))

    def _off_the_borders(self, condition: Node) -> list[Node]:
        """Factors that are 1, but have no value where one case meets another."""
        borders = [part for part in condition.parts if part.op == "compare" and self.by in part.free]
        return [tree.cases(ONE, tree.relation("≠", *border.args), tree.UNDEFINED) for border in borders]


def total(*terms: Node) -> Node:
    """A sum without its zeros."""
    return tree.add(*[term for term in terms if term is not ZERO])


def product(*factors: Node) -> Node:
    """A product without its ones, or 0."""
    return ZERO if ZERO in factors else tree.mul(*[factor for factor in factors if factor is not ONE])
