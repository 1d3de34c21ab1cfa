"""What a function's name means when it meets its arguments, in text and in SymPy objects alike."""

from functools import reduce

from autograder.formulas import tree
from autograder.formulas.tree import Node
from autograder.formulas.vocabulary import COMPOUND, NOTATIONS, Vocabulary

MAX_ORDER = 6
WITH_TUPLES = ("sum", "prod", "integrate", "Piecewise")
_REDUCTIONS = ("sum", "prod", "mean", "max", "min")


def apply_function(name: str, args: list[Node], vocabulary: Vocabulary, primes: int = 0) -> Node | None:
    """None if the function does not take these arguments."""
    is_compound = name in COMPOUND or (name in _REDUCTIONS and len(_without_options(args)) == 1)
    if is_compound and not vocabulary.forms_of(name):
        options = {arg.name for arg in args if arg.op == "option"}
        return None if primes else _compound(name, _without_options(args), options)
    if (
        primes > MAX_ORDER
        or (primes and (len(args) != 1 or name in NOTATIONS))
        or args != _without_options(args)
    ):
        return None
    match "" if vocabulary.forms_of(name) else name, args:
        case "log", [operand]:
            return tree.call("ln", operand, primes=primes)
        case "log2" | "log10", [operand]:
            return tree.call("log", operand, tree.number(int(name.removeprefix("log"))))
        case "root", [operand, tree.TWO]:
            return tree.call("sqrt", operand)
        case "pow", [base, exponent]:
            return Node("pow", (base, exponent), "*" * vocabulary.has_arrays)
        case "heaviside", [operand, at_zero]:
            return tree.add(
                tree.relation(">", operand, tree.ZERO),
                tree.mul(at_zero, tree.relation("=", operand, tree.ZERO)),
            )
        case "square", [base]:
            return Node("pow", (base, tree.TWO), "*" * vocabulary.has_arrays)
        case "Rational", [numerator, denominator]:
            return tree.div(numerator, denominator)
        case "S" | "Rational", [operand]:
            return None if operand.free else operand
        case "max" | "min", [_, _, *_]:
            return reduce(lambda left, right: tree.call(name, left, right), args)
        case "diff", [operand, *by]:
            return _derivative(operand, by)
    return tree.call(name, *args, primes=primes) if len(args) == vocabulary.arity(name) else None


def _without_options(args: list[Node]) -> list[Node]:
    return [arg for arg in args if arg.op != "option"]


def _compound(name: str, args: list[Node], options: set[str]) -> Node | None:
    """`options` holds NumPy's axis, and `keep` for keepdims."""
    if name in ("sum", "mean") and args[1:] in ([tree.ZERO], [tree.ONE]):
        args, options = args[:1], options | {args[1].name}
    axis = [tree.number(int(option != "0")) for option in sorted(options - {"keep"})[:1]]
    match name, args:
        case "sum" | "prod" | "mean" | "max" | "min" | "softmax", [operand]:
            node = tree.array(name, operand, *axis)
            is_kept = "keep" in options and axis and name != "softmax"
            return tree.array("row" if "0" in options else "column", node) if is_kept else node
        case "logsumexp", [operand]:
            return tree.call("ln", _compound("sum", [tree.call("exp", operand)], options) or operand)
        case "log_softmax", [operand]:
            return tree.call("ln", tree.array("softmax", operand, *axis))
    if options:
        return None
    match name, args:
        case "sum" | "prod" | "integrate", [body, *limits] if limits:
            return _with_limits(name, body, limits)
        case "limit", [body, Node(op="variable") as variable, place]:
            return Node("limit", (body, variable, place))
        case "float" | "array", [operand]:
            return operand
        case "integrate", [Node(op="compare") as condition]:  # Python's int
            return condition
        case "where", [condition, value, otherwise]:
            return tree.cases(value, condition, otherwise)
        case "Piecewise", [_, *_] if all(arg.op == "list" and len(arg.args) == 2 for arg in args):
            return reduce(
                lambda rest, branch: Node("cases", (*branch.args, rest)), reversed(args), tree.UNDEFINED
            )
        case "clip", [operand, low, high]:
            return tree.call("min", tree.call("max", operand, low), high)
        case "KroneckerDelta", [left, right]:
            return tree.relation("=", left, right)
        case "trace" | "det" | "diag" | "pinv" | "len" | "eye", [operand]:
            return tree.array(name, operand)
        case "diag", [_, _, *_]:
            return tree.array(name, Node("list", tuple(args)))
        case "norm", [operand, *order] if len(order) < 2:
            return tree.array(name, operand, *(item for item in order if item != tree.variable("F")))
        case "ones" | "zeros", [Node(op="list", args=(_, _)) as shape]:
            return tree.array(name, *shape.args)
        case "ones" | "zeros", [_] | [_, _]:
            return tree.array(name, *args)
        case "ones_like" | "zeros_like", [operand]:
            return tree.add(tree.number(int(name == "ones_like")), tree.mul(tree.ZERO, operand))
        case "transpose", [operand]:
            return Node("transpose", (operand,))
        case "inv", [operand]:
            return Node("matpow", (operand, tree.neg(tree.ONE)))
        case "solve", [matrix, right]:
            return tree.signed_product([Node("matpow", (matrix, tree.neg(tree.ONE))), right], "@")
        case "dot" | "matmul" | "multiply" | "outer", [_, _]:
            return tree.signed_product(args, {"dot": "•", "matmul": "@", "multiply": "*", "outer": "⊗"}[name])
        case "divide", [_, _]:
            return Node("div", tuple(args), "*")
    return None


def _with_limits(name: str, body: Node, limits: list[Node]) -> Node | None:
    """As SymPy takes them, the innermost first: `(k, 1, n)`, or `k, 1, n`, or only `k`."""
    if limits[0].op == "variable" and len(limits) == 3:
        limits = [Node("list", tuple(limits))]
    for item in limits:
        variable, *ends = item.args if item.op == "list" else [item]
        if variable.op != "variable" or len(ends) not in (0, 2):
            return None
        is_integral = name == "integrate"
        body = (
            Node("integral", (body, variable, *ends))
            if is_integral
            else tree.over(name, body, variable.name, *ends)
        )
    return body


def _derivative(operand: Node, by: list[Node]) -> Node | None:
    """As SymPy takes it: `diff(f)`, `diff(f, x)`, `diff(f, x, y)` or `diff(f, x, 2)`."""
    targets = [] if by else list(map(tree.variable, sorted(operand.free)))
    for item in by:
        if item.op in ("variable", "entry"):
            targets.append(item)
        elif targets and item.op == "number" and item.value in range(1, MAX_ORDER + 1):
            targets += targets[-1:] * (int(item.value) - 1)
        else:
            return None
    if not by and len(targets) != 1:
        return None
    for target in targets:
        operand = Node("partial", (operand, target)) if target.args else tree.derivative(operand, target.name)
    return operand
