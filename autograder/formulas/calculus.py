"""Writing out definitions and carrying out derivatives, until only primitive functions are left."""

from functools import cache, lru_cache

from autograder.formulas import tree
from autograder.formulas.errors import ReadError
from autograder.formulas.reading import read
from autograder.formulas.tree import ONE, ZERO, Node
from autograder.formulas.vocabulary import ARITY, DERIVED, Definition, Vocabulary

_SLOPES = {
    "ln": "1/u",
    "sin": "cos(u)",
    "cos": "-sin(u)",
    "arcsin": "(1-u^2)^(-1/2)",
    "arctan": "1/(1+u^2)",
    "abs": "u/abs(u)",
    "sign": "0",
    "floor": "0",
    "erf": "2/pi^(1/2) * e^(-u^2)",
}


@cache
def _built_in(name: str, body: str) -> Definition:
    parameters = ("u", "v")[: ARITY.get(name, 1)]
    return Definition(name, parameters, read(body, Vocabulary(parameters)).node)


def instance(definition: Definition, args: tuple[Node, ...]) -> Node:
    return tree.substitute(definition.body, dict(zip(definition.parameters, args, strict=True)))


@lru_cache(maxsize=8192)
def expand(node: Node, vocabulary: Vocabulary, keep: frozenset[str] = frozenset()) -> Node:
    """The functions in `keep` stay as calls, with primes where they are differentiated."""
    node = node.map(lambda arg: expand(arg, vocabulary, keep))
    if node.op == "derivative":
        return differentiate(node.args[0], node.name, keep)
    if node.op != "call" or node.name in keep:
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
        body = differentiate(body, definition.parameters[0], keep)
    return Definition(name, definition.parameters, body)


def differentiate(node: Node, by: str, keep: frozenset[str] = frozenset()) -> Node:
    if not node.args:
        return ONE if node.op == "variable" and node.name == by else ZERO
    args, slopes = node.args, [differentiate(arg, by, keep) for arg in node.args]
    if all(slope == ZERO for slope in slopes):
        return ZERO
    match node.op:
        case "add":
            return _sum(*slopes)
        case "neg":
            return tree.neg(slopes[0])
        case "mul":
            return _sum(*(_product(*args[:i], slope, *args[i + 1 :]) for i, slope in enumerate(slopes)))
        case "div":
            top = _sum(_product(slopes[0], args[1]), _product(tree.neg(ONE), args[0], slopes[1]))
            return tree.div(top, tree.power(args[1], tree.TWO))
        case "pow":
            base, exponent = args
            lowered = tree.power(base, tree.add(exponent, tree.neg(ONE)))
            logarithm = ONE if base == tree.E else tree.call("ln", base)
            return _sum(_product(exponent, lowered, slopes[0]), _product(node, logarithm, slopes[1]))
    if node.name in keep and len(args) == 1:
        return _product(tree.call(node.name, *args, primes=node.primes + 1), slopes[0])
    if node.name not in _SLOPES:
        raise ReadError("no-derivative", name=node.name)
    return _product(instance(_built_in(node.name, _SLOPES[node.name]), args), slopes[0])


def _sum(*terms: Node) -> Node:
    return tree.add(*(term for term in terms if term != ZERO))


def _product(*factors: Node) -> Node:
    return ZERO if ZERO in factors else tree.mul(*(factor for factor in factors if factor != ONE))
