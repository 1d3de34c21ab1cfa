"""What an answer must look like, beyond having the right value."""

from collections.abc import Callable

from autograder.formulas import tree
from autograder.formulas.printing import text_name
from autograder.formulas.tree import Node
from autograder.formulas.vocabulary import Vocabulary, canonical
from autograder.kinds.formula.spec import Form
from autograder.results import Message, say

_FAMILIES = dict.fromkeys(("log", "log2", "log10", "log1p"), "ln") | {"expm1": "exp"}


def _unsigned(node: Node) -> Node:
    return _unsigned(node.args[0]) if node.op == "neg" else node


def _has_sum_as_factor(node: Node) -> bool:
    factors = {"mul": node.args, "neg": node.args, "div": node.args[:1], "pow": node.args[:1]}.get(
        node.op, ()
    )
    return any(factor.op == "add" or _has_sum_as_factor(factor) for factor in factors)


def _is_expanded(node: Node) -> bool:
    return all(map(_is_expanded, node.args)) if node.op == "add" else not _has_sum_as_factor(node)


def _is_factored(node: Node) -> bool:
    """A product or power of sums; a sum times a mere number is not."""
    node = _unsigned(node)
    if node.op == "pow":
        return _has_sum_as_factor(node) and node.args[1].rational != 1
    factors = (
        [factor for factor in node.args if tree.variables_in(factor)] if node.op in ("mul", "div") else []
    )
    return _has_sum_as_factor(node) and (len(factors) > 1 or any(map(_is_factored, factors)))


def _is_fraction(node: Node) -> bool:
    return _unsigned(node).op == "div" and sum(part.op == "div" for part in node.parts) == 1


def _is_number(node: Node) -> bool:
    node = _unsigned(node)
    return all(_unsigned(part).op in tree.NUMBERS for part in (node.args if node.op == "div" else [node]))


FORMS: dict[str, Callable[[Node], bool]] = {
    "derivative": tree.has_derivative,
    "decimal": lambda node: any(
        part.op in tree.NUMBERS and part.value.denominator > 1 for part in node.parts
    ),
    "number": _is_number,
    "fraction": _is_fraction,
    "expanded": _is_expanded,
    "factored": _is_factored,
}


def functions_in(node: Node) -> set[str]:
    """A power with a variable in its exponent counts as `exp`, and a logarithm to any base as `ln`."""
    names = {_FAMILIES.get(part.name, part.name) for part in node.parts if part.op == "call"}
    if any(part.op == "pow" and tree.variables_in(part.args[1]) for part in node.parts):
        names.add("exp")
    return names


def resolved(form: Form, vocabulary: Vocabulary) -> Form:
    """With each function under its one canonical name. Raises ValueError for an unknown one."""

    def resolve(name: str) -> str:
        kind, meaning = vocabulary.meanings.get(canonical(name), ("", name))
        if kind != "function" and name not in FORMS:
            raise ValueError(f"{name!r} is neither a function nor one of the forms {', '.join(FORMS)}")
        return _FAMILIES.get(meaning, meaning)

    return Form(
        forbid=list(map(resolve, form.forbid)),
        require=list(map(resolve, form.require)),
        only=None if form.only is None else list(map(resolve, form.only)),
    )


def violations(node: Node, form: Form) -> list[Message]:
    used = functions_in(node)
    present = used | {name for name in (*form.forbid, *form.require) if name in FORMS and FORMS[name](node)}
    forbidden = present & set(form.forbid)
    if form.only is not None:
        forbidden |= used - {*form.only, *form.require, "sqrt", "cbrt", "root"}
        forbidden |= {"derivative"} if tree.has_derivative(node) else set()
    missing = set(form.require) - present
    return [_message("forbid", name) for name in sorted(forbidden)] + [
        _message("require", name) for name in sorted(missing)
    ]


def _message(rule: str, name: str) -> Message:
    if name in FORMS:
        return say(f"formula-{rule}-{name}", "hint")
    return say(f"formula-{rule}-function", "hint", name=text_name(name))
