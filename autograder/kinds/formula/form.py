"""What an answer must look like, beyond having the right value."""

from collections.abc import Callable

from autograder.formulas import tree
from autograder.formulas.printing import text_name
from autograder.formulas.tree import Node
from autograder.formulas.vocabulary import Vocabulary, canonical
from autograder.kinds.formula.spec import Form
from autograder.results import Message, say

_FAMILIES = dict.fromkeys(("log", "log2", "log10", "log1p"), "ln") | {"expm1": "exp"}


_SIGNS = ("derivative", "sum", "integral", "limit")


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
    factors = [factor for factor in node.args if factor.free] if node.op in ("mul", "div") else []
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
    "sum": lambda node: any(
        part.op == "over" or (part.op, part.name) == ("array", "sum") for part in node.parts
    ),
    "integral": lambda node: any(part.op in ("integral", "between") for part in node.parts),
    "limit": lambda node: any(part.op == "limit" for part in node.parts),
    "index": lambda node: any(part.op == "entry" for part in node.parts),
}


def functions_in(node: Node) -> set[str]:
    """A power with a variable in its exponent counts as `exp`, and a logarithm to any base as `ln`."""
    names = {_FAMILIES.get(part.name, part.name) for part in node.parts if part.op in ("call", "array")}
    names = {"abs" if name == "bars" else name for name in names} - {
        "eye",
        "ones",
        "zeros",
        "row",
        "column",
        "len",
    }
    if any(part.op == "pow" and part.args[1].free for part in node.parts):
        names.add("exp")
    return names


def resolved(form: Form, vocabulary: Vocabulary) -> Form:
    """With each function under its one canonical name. Raises ValueError for an unknown one."""

    def resolve(name: str) -> str:
        kind, meaning = vocabulary.meanings.get(canonical(name), ("", name))
        if name in FORMS:
            return name
        if kind != "function" and meaning not in vocabulary.abbreviations:
            raise ValueError(f"{name!r} is neither a function nor one of the forms {', '.join(FORMS)}")
        return _FAMILIES.get(meaning, meaning)

    return Form(
        forbid=list(map(resolve, form.forbid)),
        require=list(map(resolve, form.require)),
        only=None if form.only is None else list(map(resolve, form.only)),
    )


def violations(written: Node, form: Form, vocabulary: Vocabulary) -> list[Message]:
    """What an answer's own abbreviations stand for counts as part of it."""
    pieces = [written, *(own.body for own in vocabulary.definitions if own.local)]
    used = set().union(*map(functions_in, pieces)) - {own.name for own in vocabulary.definitions if own.local}
    rules = {*form.forbid, *form.require}
    present = used | {
        name for name in rules for piece in pieces if name in piece.free & vocabulary.abbreviations.keys()
    }
    present = (present - FORMS.keys()) | {name for name in rules & FORMS.keys() if _has(name, pieces)}
    if "derivative" in form.forbid and _has("limit", pieces):
        present.add("derivative")
    forbidden = present & set(form.forbid)
    if form.only is not None:
        forbidden |= used - {*form.only, *form.require, "sqrt", "cbrt", "root"}
        forbidden |= {
            name for name in _SIGNS if name not in (*form.only, *form.require) and _has(name, pieces)
        }
    missing = set(form.require) - present
    return [_message("forbid", name) for name in sorted(forbidden)] + [
        _message("require", name) for name in sorted(missing)
    ]


def _has(name: str, pieces: list[Node]) -> bool:
    """A sign may be anywhere, but the other forms are those of the answer as it stands."""
    return any(map(FORMS[name], pieces if name in (*_SIGNS, "index", "decimal") else pieces[:1]))


def _message(rule: str, name: str) -> Message:
    if name in FORMS:
        return say(f"formula-{rule}-{name}", "hint")
    return say(f"formula-{rule}-function", "hint", name=text_name(name))
