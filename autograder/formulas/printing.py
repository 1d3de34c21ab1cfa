"""A tree as text and as LaTeX. Both leave no doubt about the reading, and can be read back."""

import re
from functools import lru_cache

from autograder.formulas.tree import NUMBERS, Node
from autograder.formulas.vocabulary import GREEK
from autograder.results import Maths

_SUM, _PRODUCT, _POWER, _ATOM = range(4)
_BINDING = {"add": _SUM, "neg": _SUM, "mul": _PRODUCT, "div": _PRODUCT, "derivative": _PRODUCT, "pow": _POWER}
_LATEX_FUNCTIONS = {"ln", "sin", "cos", "tan", "cot", "sinh", "cosh", "tanh", "arcsin", "arccos", "arctan"}
_LATEX_FENCES = {"abs": ("|", "|"), "floor": (r"\lfloor ", r"\rfloor "), "ceil": (r"\lceil ", r"\rceil ")}


@lru_cache(maxsize=2048)
def maths(node: Node) -> Maths:
    return Maths(latex=latex(node), text=text(node))


def _binding(node: Node) -> int:
    return _BINDING.get(node.op, _ATOM)


def text(node: Node, at_least: int = _SUM) -> str:
    if _binding(node) < at_least:
        return f"({text(node)})"
    match node.op, node.args:
        case "add", (first, *rest):
            terms = [
                f" - {text(t.args[0], _PRODUCT)}" if t.op == "neg" else f" + {text(t, _PRODUCT)}"
                for t in rest
            ]
            return text(first, _SUM if first.op == "neg" else _PRODUCT) + "".join(terms)
        case "neg", (operand,):
            return "-" + text(operand, _PRODUCT)
        case "mul", factors:
            return "·".join(text(factor, _POWER) for factor in factors)
        case "div", (numerator, denominator):
            return f"{text(numerator, _PRODUCT if numerator.op == 'mul' else _POWER)}/{text(denominator, _POWER)}"
        case "pow", (base, exponent):
            return f"{text(base, _ATOM)}^{text(exponent, _ATOM)}"
        case "derivative", (operand,):
            return f"d/d{text_name(node.name)} ({text(operand)})"
        case "call", args:
            return text_name(node.name) + "'" * node.primes + f"({', '.join(map(text, args))})"
    return node.name if node.op in NUMBERS else text_name(node.name)


def text_name(name: str) -> str:
    stem, underscore, index = name.partition("_")
    return GREEK.get(stem, stem) + underscore + index


def latex(node: Node, at_least: int = _SUM) -> str:
    binding = _POWER if node.op == "div" else _binding(node)
    if node.op in NUMBERS and "e" in node.name.lower():
        binding = _PRODUCT
    if binding < at_least:
        return rf"\left({latex(node)}\right)"
    match node.op, node.args:
        case "add", (first, *rest):
            terms = [
                f"-{latex(t.args[0], _PRODUCT)}" if t.op == "neg" else f"+{latex(t, _PRODUCT)}" for t in rest
            ]
            return latex(first, _SUM if first.op == "neg" else _PRODUCT) + "".join(terms)
        case "neg", (operand,):
            return "-" + latex(operand, _PRODUCT)
        case "mul", factors:
            return r" \cdot ".join(latex(factor, _POWER) for factor in factors)
        case "div", (numerator, denominator):
            return rf"\frac{{{latex(numerator)}}}{{{latex(denominator)}}}"
        case "pow", (base, exponent):
            return f"{latex(base, _ATOM)}^{{{latex(exponent)}}}"
        case "derivative", (operand,):
            return rf"\frac{{d}}{{d {latex_name(node.name)}}}\left({latex(operand)}\right)"
        case "call", _:
            return _latex_call(node)
    return latex_digits(node.name) if node.op in NUMBERS else latex_name(node.name)


def latex_digits(digits: str) -> str:
    return re.sub(r"[eE]\+?(-?)0*([0-9]+)", r" \\cdot 10^{\1\2}", digits)


def latex_name(name: str) -> str:
    stem, _, index = name.partition("_")
    written = rf"\{stem} " if stem in GREEK else stem if len(stem) == 1 else rf"\mathrm{{{stem}}}"
    return f"{written.strip()}_{{{index}}}" if index else written


def _latex_call(node: Node) -> str:
    args = [latex(arg) for arg in node.args]
    match "" if node.primes else node.name, args:
        case "sqrt", [operand]:
            return rf"\sqrt{{{operand}}}"
        case "root", [operand, degree]:
            return rf"\sqrt[{degree}]{{{operand}}}"
        case "log", [operand, base]:
            return rf"\log_{{{base}}}\left({operand}\right)"
        case "abs" | "floor" | "ceil", [operand]:
            left, right = _LATEX_FENCES[node.name]
            return rf"\left{left}{operand}\right{right}"
        case "factorial", _:
            return rf"{{\left({args[0]}\right)!}}"
    name = rf"\{node.name}" if node.name in _LATEX_FUNCTIONS else latex_name(node.name).strip()
    tall = any(part.op in ("div", "derivative") for part in node.parts)
    left, right = (r"\left(", r"\right)") if tall else ("(", ")")
    return name + "'" * node.primes + left + ", ".join(args) + right
