"""A tree as text and as LaTeX. Both leave no doubt about the reading, and can be read back."""

import re
from functools import lru_cache

from autograder.formulas import tree
from autograder.formulas.tree import NUMBERS, Node
from autograder.formulas.vocabulary import ACCENTS, GREEK, Shape
from autograder.results import Maths

_SUM, _PRODUCT, _POWER, _ATOM = range(4)
_BINDING = {
    **dict.fromkeys(("add", "neg"), _SUM),
    **dict.fromkeys(("mul", "matmul", "div", "derivative", "partial", "over", "integral", "limit"), _PRODUCT),
    **dict.fromkeys(("pow", "matpow", "transpose"), _POWER),
}
_OPEN_ENDED = ("over", "limit", "derivative", "partial")
_LATEX_FUNCTIONS = {"ln", "sin", "cos", "tan", "cot", "sinh", "cosh", "tanh", "arcsin", "arccos", "arctan"}
_LATEX_FENCES = {"abs": ("|", "|"), "floor": (r"\lfloor ", r"\rfloor "), "ceil": (r"\lceil ", r"\rceil ")}
_LATEX_SIGNS = {"⊙": r" \odot ", "⊗": r" \otimes ", "*": r" \ast ", "∗": r" \ast ", "@": r"\,"}
_LATEX_RELATIONS = {"≠": r" \neq ", "≤": r" \leq ", "≥": r" \geq ", "<": r" \lt ", ">": r" \gt "}
_TEXT_SIGNS = {"⊙": " ⊙ ", "⊗": " ⊗ ", "*": " * ", "∗": " * ", "@": " "}


@lru_cache(maxsize=2048)
def maths(node: Node) -> Maths:
    return Maths(latex=latex(node), text=text(node))


def side_by_side(written: Node) -> Node:
    """For showing a product of arrays as it was typed: a dot between them would be an inner product."""
    written = written.map(side_by_side)
    if written.op != "mul" or any(arg.op in NUMBERS for arg in written.args[1:]):
        return written
    return tree.signed_product(written.args, tree.signs_of(written).replace(" ", "@"))


def shape_maths(shape: Shape) -> Maths:
    rows, columns = (f"({size})" if re.search("[-+]", size) else size for size in shape)
    return Maths(latex=rf"{latex_name(rows)} \times {latex_name(columns)}", text=f"{rows}×{columns}")


def _binding(node: Node) -> int:
    return _binding(node.args[0]) if node.op == "tabulate" else _BINDING.get(node.op, _ATOM)


def _factor_bindings(product: Node) -> list[int]:
    """A matrix product or a sum sign needs no brackets where it ends a product with numbers."""
    *_, last = product.args
    is_plain = product.op == "mul" and not product.name and last.op in ("matmul", "over")
    return [_POWER] * (len(product.args) - 1) + [_PRODUCT if is_plain else _POWER]


def _ends_openly(node: Node) -> bool:
    return node.op in _OPEN_ENDED or (node.op == "mul" and node.args[-1].op == "over")


def _rows(matrix: Node) -> list[tuple[Node, ...]]:
    columns = int(matrix.name or 1)
    return [matrix.args[start : start + columns] for start in range(0, len(matrix.args), columns)]


def _branches(node: Node) -> list[tuple[Node, Node | None]]:
    if node.op != "cases":
        return [] if node == tree.UNDEFINED else [(node, None)]
    return [(node.args[0], node.args[1]), *_branches(node.args[2])]


def _is_delta(node: Node) -> bool:
    return node.name == "=" and all(arg.op == "variable" and len(arg.name) == 1 for arg in node.args)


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
        case "mul" | "matmul", factors:
            signs = ["", *(_TEXT_SIGNS.get(sign, "·") for sign in tree.signs_of(node))]
            return "".join(map(str.__add__, signs, map(text, factors, _factor_bindings(node))))
        case "div", (numerator, denominator):
            is_product = numerator.op in ("mul", "matmul") and not _ends_openly(numerator)
            return f"{text(numerator, _PRODUCT if is_product else _POWER)}/{text(denominator, _POWER)}"
        case "pow", (base, exponent) if node.name:
            return f"{text(base, _ATOM)}^(⊙{text(exponent, _ATOM)})"
        case "pow" | "matpow", (base, exponent):
            return f"{text(base, _ATOM)}^{text(exponent, _ATOM)}"
        case "derivative", (operand,):
            return f"d/d{text_name(node.name)} ({text(operand)})"
        case "call", args:
            return text_name(node.name) + "'" * node.primes + f"({', '.join(map(text, args))})"
        case "applied", (_, *args):
            return text(Node("call", tuple(args), node.name.partition("(")[0], primes=node.primes))
        case "named", _:
            return text_name(node.name)
    if node.args or node.op == "array":
        return _text_compound(node)
    return node.name if node.op in NUMBERS else text_name(node.name)


def _text_compound(node: Node) -> str:
    match node.op, node.args:
        case "transpose", (operand,):
            return text(operand, _ATOM) + "ᵀ"
        case "partial", (operand, by):
            return f"∇({text(operand)})" if by.op == "matrix" else f"∂/∂{text(by)} ({text(operand)})"
        case "entry", (base, *indices):
            if node.name.isalpha():
                base, indices = tree.variable(node.name), [index for index in indices if index != tree.ALL]
            written = ",".join(map(text, indices)).replace(" ", "")
            stem = f"({text(base)})" if "_" in base.name or base.op == "entry" else text(base, _ATOM)
            return f"{stem}_{written}" if len(written) == 1 else f"{stem}_{{{written}}}"
        case "over", (body, index, low, high):
            sign = {"sum": "Σ", "prod": "Π"}.get(node.name, node.name)
            limits = (
                f"_{{{text(index)}}}"
                if high == tree.ALL
                else f"_{{{text(index)}={text(low)}}}^{{{text(high)}}}"
            )
            return f"{sign}{limits} {text(body, _PRODUCT)}"
        case "integral", (body, variable, *ends):
            limits = f"_{{{text(ends[0])}}}^{{{text(ends[1])}}}" if ends else ""
            return f"∫{limits} {text(body, _POWER if _ends_openly(body) else _PRODUCT)} d{text(variable)}"
        case "limit", (body, variable, place):
            return f"lim_{{{text(variable)}→{text(place)}{node.name}}} {text(body, _PRODUCT)}"
        case "between", (body, variable, low, high):
            return f"[{text(body)}]_{{{text(variable)}={text(low)}}}^{{{text(high)}}}"
        case "compare", (left, right):
            return (
                f"δ_{{{text(left)},{text(right)}}}"
                if _is_delta(node)
                else f"[{text(left)} {node.name} {text(right)}]"
            )
        case "cases", _:
            rows = (
                f"{text(value)} {f'if {text(cond)}' if cond else 'otherwise'}"
                for value, cond in _branches(node)
            )
            return f"{{{'; '.join(rows)}}}"
        case "matrix" | "list", _:
            cells = [", ".join(map(text, row)) for row in _rows(node)]
            return f"[{', '.join(cells if node.name in ('', '1') else (f'[{row}]' for row in cells))}]"
        case "tabulate", (body, *_):
            return text(body)
    args = _shown_args(node)
    match node.name, args:
        case "eye" | "ones" | "zeros" | "basis", _:
            letter = {"eye": "I", "ones": "𝟙", "zeros": "𝟘", "basis": "e"}[node.name]
            return letter + (f"_{{{'×'.join(map(text, args))}}}" if args else "")
        case "norm" | "bars", (operand, *order):
            bar = "‖" if node.name == "norm" else "|"
            return f"{bar}{text(operand)}{bar}" + "".join(f"_{{{text(item)}}}" for item in order)
        case _, (operand, axis) if node.name != "inner":
            return f"{node.name}({text(operand)}, axis={text(axis)})"
    return f"{node.name}({', '.join(map(text, args))})"


def _shown_args(array: Node) -> tuple[Node, ...]:
    args = array.args[-1:] if array.name == "basis" else array.args
    return tuple(arg for arg in args if arg != tree.ALL and not arg.name.startswith("?"))


def _name_parts(name: str) -> tuple[str, str, str]:
    """The stem, the accent and the subscript."""
    stem, _, index = re.sub(r"(?<=^[a-z])prime$", "'", name).partition("_")
    accent, _, rest = index.partition("_")
    return (stem, accent, rest) if accent in ACCENTS else (stem, "", index)


def text_name(name: str) -> str:
    stem, accent, index = _name_parts(name)
    return GREEK.get(stem, stem) + ACCENTS.get(accent, "") + (index and f"_{index}")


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
        case "mul" | "matmul", factors:
            signs = ["", *(_LATEX_SIGNS.get(sign, r" \cdot ") for sign in tree.signs_of(node))]
            return "".join(map(str.__add__, signs, map(latex, factors, _factor_bindings(node))))
        case "div", (numerator, denominator):
            return rf"\frac{{{latex(numerator)}}}{{{latex(denominator)}}}"
        case "pow", (base, exponent) if node.name:
            return rf"{latex(base, _ATOM)}^{{\odot {latex(exponent, _ATOM)}}}"
        case "pow" | "matpow", (base, exponent):
            return f"{latex(base, _ATOM)}^{{{latex(exponent)}}}"
        case "derivative", (operand,):
            return rf"\frac{{d}}{{d {latex_name(node.name)}}}\left({latex(operand)}\right)"
        case "call", _:
            return _latex_call(node)
        case "applied", (_, *args):
            return _latex_call(Node("call", tuple(args), node.name.partition("(")[0], primes=node.primes))
        case "named", _:
            return latex_name(node.name)
    if node.args or node.op == "array":
        return _latex_compound(node)
    return latex_digits(node.name) if node.op in NUMBERS else latex_name(node.name)


def _latex_compound(node: Node) -> str:
    match node.op, node.args:
        case "transpose", (operand,):
            return latex(operand, _ATOM) + r"^{\top}"
        case "partial", (operand, by):
            if by.op == "matrix":
                return rf"\nabla\left({latex(operand)}\right)"
            if operand.op in ("named", "applied", "variable", "entry"):
                return rf"\frac{{\partial {latex(operand)}}}{{\partial {latex(by)}}}"
            return rf"\frac{{\partial}}{{\partial {latex(by)}}}\left({latex(operand)}\right)"
        case "entry", (base, *indices):
            if node.name.isalpha():
                base, indices = tree.variable(node.name), [index for index in indices if index != tree.ALL]
            has_subscript = _name_parts(base.name)[2] or base.op == "entry"
            stem = rf"\left({latex(base)}\right)" if has_subscript else latex(base, _ATOM)
            are_letters = all(index.op == "variable" and len(index.name) == 1 for index in indices)
            return f"{stem}_{{{('' if are_letters else ',').join(map(latex, indices))}}}"
        case "over", (body, index, low, high):
            sign = rf"\operatorname{{{node.name}}}" if node.name == "mean" else rf"\{node.name}"
            limits = (
                f"_{{{latex(index)}}}"
                if high == tree.ALL
                else f"_{{{latex(index)}={latex(low)}}}^{{{latex(high)}}}"
            )
            return f"{sign}{limits} {latex(body, _PRODUCT)}"
        case "integral", (body, variable, *ends):
            limits = f"_{{{latex(ends[0])}}}^{{{latex(ends[1])}}}" if ends else ""
            return rf"\int{limits} {latex(body, _POWER if _ends_openly(body) else _PRODUCT)} \,d {latex(variable)}"
        case "limit", (body, variable, place):
            side = node.name and f"^{{{node.name}}}"
            return rf"\lim_{{{latex(variable)} \to {latex(place)}{side}}} {latex(body, _PRODUCT)}"
        case "between", (body, variable, low, high):
            return rf"\left[{latex(body)}\right]_{{{latex(variable)}={latex(low)}}}^{{{latex(high)}}}"
        case "compare", (left, right):
            return (
                rf"\delta_{{{latex(left)}{latex(right)}}}"
                if _is_delta(node)
                else rf"\left[{_latex_condition(node)}\right]"
            )
        case "cases", _:
            rows = [
                rf"{latex(value)} & {_latex_condition(cond)}" if cond else rf"{latex(value)} & \text{{else}}"
                for value, cond in _branches(node)
            ]
            return r"\begin{cases}" + r" \\ ".join(rows) + r"\end{cases}"
        case "matrix" | "list", _:
            return latex_matrix([list(map(latex, row)) for row in _rows(node)])
        case "tabulate", (body, *_):
            return latex(body)
    args = _shown_args(node)
    match node.name, args:
        case "eye" | "ones" | "zeros" | "basis", _:
            letter = {"eye": "I", "ones": r"\mathbf{1}", "zeros": r"\mathbf{0}", "basis": "e"}[node.name]
            return letter + ("_{" + r" \times ".join(map(latex, args)) + "}" if args else "")
        case "norm" | "bars", (operand, *order):
            bar = r"\|" if node.name == "norm" else "|"
            return (
                rf"{{\left{bar}{latex(operand)}\right{bar}"
                + "".join(f"_{{{latex(item)}}}" for item in order)
                + "}"
            )
        case _, (operand, axis) if node.name != "inner":
            return rf"\mathrm{{{node.name}}}\left({latex(operand)}, \mathrm{{axis}}={latex(axis)}\right)"
    return _latex_call(Node("call", args, node.name))


def _latex_condition(node: Node) -> str:
    if node.op != "compare":
        return latex(node)
    return latex(node.args[0]) + _LATEX_RELATIONS.get(node.name, node.name) + latex(node.args[1])


def latex_matrix(rows: list[list[str]]) -> str:
    return r"\begin{pmatrix}" + r" \\ ".join(" & ".join(row) for row in rows) + r"\end{pmatrix}"


def latex_digits(digits: str) -> str:
    return re.sub(r"[eE]\+?(-?)0*([0-9]+)", r" \\cdot 10^{\1\2}", digits)


def latex_name(name: str) -> str:
    stem, accent, index = _name_parts(name)
    written = rf"\{stem} " if stem in GREEK else stem if len(stem.rstrip("'")) == 1 else rf"\mathrm{{{stem}}}"
    written = rf"\{accent}{{{written.strip()}}}" if accent else written.replace("∞", r"\infty ")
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
    tall = any(part.op in ("div", "derivative", "over", "matrix") for part in node.parts)
    left, right = (r"\left(", r"\right)") if tall else ("(", ")")
    return name + "'" * node.primes + left + ", ".join(args) + right
