"""What a function's name means when it meets its arguments, in text and in SymPy objects alike."""

from functools import reduce

from autograder.formulas import tree
from autograder.formulas.tree import Node
from autograder.formulas.vocabulary import NOTATIONS, Vocabulary

MAX_ORDER = 6


def apply_function(name: str, args: list[Node], vocabulary: Vocabulary, primes: int = 0) -> Node | None:
    """None if the function does not take these arguments."""
    if primes > MAX_ORDER or (primes and (len(args) != 1 or name in NOTATIONS)):
        return None
    match "" if vocabulary.forms_of(name) else name, args:
        case "log", [operand]:
            return tree.call("ln", operand, primes=primes)
        case "log2" | "log10", [operand]:
            return tree.call("log", operand, tree.number(int(name.removeprefix("log"))))
        case "root", [operand, tree.TWO]:
            return tree.call("sqrt", operand)
        case "pow", [base, exponent]:
            return tree.power(base, exponent)
        case "square", [base]:
            return tree.power(base, tree.TWO)
        case "Rational", [numerator, denominator]:
            return tree.div(numerator, denominator)
        case "S" | "Rational", [operand]:
            return None if tree.variables_in(operand) else operand
        case "max" | "min", [_, _, *_]:
            return reduce(lambda left, right: tree.call(name, left, right), args)
        case "diff", [operand, *by]:
            return _derivative(operand, by)
    return tree.call(name, *args, primes=primes) if len(args) == vocabulary.arity(name) else None


def _derivative(operand: Node, by: list[Node]) -> Node | None:
    """As SymPy takes it: `diff(f)`, `diff(f, x)`, `diff(f, x, y)` or `diff(f, x, 2)`."""
    names = [] if by else sorted(tree.variables_in(operand))
    for item in by:
        if item.op == "variable":
            names.append(item.name)
        elif names and item.op == "number" and item.value in range(1, MAX_ORDER + 1):
            names += names[-1:] * (int(item.value) - 1)
        else:
            return None
    return reduce(tree.derivative, names, operand) if by or len(names) == 1 else None
