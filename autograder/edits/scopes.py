"""The names that an edit of a function may bring in."""

import ast
import builtins
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from types import ModuleType
from typing import Any

Function = ast.FunctionDef | ast.Lambda
NUMPY, TORCH = "__import__('numpy')", "__import__('torch')"
"""They stand for a library that suits the answer, but that it has not imported under the usual name."""
_MOST_NAMES = 12


@dataclass(frozen=True)
class Scope:
    parameters: list[str]
    """Without `self`."""
    variables: list[str]
    """The parameters, and then what the function binds."""
    attributes: list[str]
    """Of `self`, as far as the function and its fellow methods name them."""
    layers: list[str]
    """Those attributes that can be called on a tensor, each after `self.`."""
    unused: list[str]
    """Variables, and attributes after `self.`, that nothing reads. The mistake is often that something should."""
    entries: list[str]
    """Those that it reads by a fixed key, such as `state['t']`."""
    keys: list[str]
    """The strings that it uses as keys, and the columns of the tables that it is given."""
    compared: set[str]
    """What it orders against something else."""
    words: Sequence[str]
    """The strings that it may be called with."""
    outer: Mapping[str, Any]
    has_self: bool
    numpy: str | None
    """As an expression, where the code is about arrays."""
    uses_torch: bool

    @classmethod
    def of(
        cls,
        function: Function,
        outer: Mapping[str, Any],
        fellows: Iterable[Function] = (),
        words: Sequence[str] = (),
        numeric: bool = False,
    ) -> "Scope":
        nodes = list(ast.walk(function))
        parameters = [node.arg for node in ast.walk(function.args) if isinstance(node, ast.arg)]
        names = sorted((n for n in nodes if isinstance(n, ast.Name)), key=lambda n: (n.lineno, n.col_offset))
        bound = [name.id for name in names if isinstance(name.ctx, ast.Store)]
        inner = [node.arg for node in nodes if isinstance(node, ast.arg)]
        family = [*nodes, *(node for own in fellows if "self" in parameters for node in ast.walk(own))]
        of_self = [n for n in family if isinstance(n, ast.Attribute) and getattr(n.value, "id", "") == "self"]
        read = {name.id for name in names if isinstance(name.ctx, ast.Load)}
        read |= {f"self.{own.attr}" for own in of_self if isinstance(own.ctx, ast.Load)}
        read |= {ast.unparse(node.target) for node in nodes if isinstance(node, ast.AugAssign)}
        assigned = {
            ast.unparse(node.targets[0]): node.value
            for node in family
            if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name | ast.Attribute)
        }
        own = [name for name in parameters if name != "self"]
        variables = [name for name in dict.fromkeys([*own, *bound, *inner]) if name != "self"]
        # A constructor stores what other methods use.
        stored = [name for name in assigned if name.startswith("self.") and not _is_constructor(function)]
        entries = (n for n in nodes if isinstance(n, ast.Subscript) and isinstance(n.slice, ast.Constant))
        # A tensor brings its own functions, and NumPy's would fail on it.
        uses_torch = any(_is_of_torch(outer.get(getattr(node, "id", ""))) for node in family)
        return cls(
            parameters=own,
            variables=variables,
            attributes=list(dict.fromkeys(own.attr for own in of_self)),
            layers=[name for name in stored if uses_torch and isinstance(assigned[name], ast.Call)],
            unused=[n for n in (*own, *(n for n in variables if n in assigned), *stored) if n not in read][
                :4
            ],
            entries=list(dict.fromkeys(map(ast.unparse, entries)))[:4],
            keys=list(dict.fromkeys(_keys(nodes, [outer.get(name) for name in own])))[:_MOST_NAMES],
            compared={own.id for node in nodes for own in _ordered_by(node) if isinstance(own, ast.Name)},
            words=words,
            outer=outer,
            has_self="self" in parameters,
            numpy=None if uses_torch else "np" if "np" in outer else NUMPY if numeric else None,
            uses_torch=uses_torch,
        )

    @property
    def library(self) -> str | None:
        """The module whose functions suit the code's arrays, as an expression."""
        return self.numpy or (("torch" if "torch" in self.outer else TORCH) if self.uses_torch else None)

    def is_defined(self, name: str) -> bool:
        return name == "self" or name in self.variables or name in self.outer or hasattr(builtins, name)

    def others(self, name: str) -> list[str]:
        """What may have been meant in place of this name."""
        if name in self.variables:
            return [other for other in self.variables if other != name][:_MOST_NAMES]
        if self.is_defined(name):
            return []
        public = sorted(own for own in self.outer if not own.startswith("_"))
        known = [*self.variables, *public, "True", "False", "None", "len", "range"]
        libraries = [f"{own}.{name}" for own in ("self", "np", "math", "torch") if self.is_defined(own)]
        return list(
            dict.fromkeys([*get_close_matches(name, known), *libraries, *self.variables[:_MOST_NAMES]])
        )

    def other_members(self, module: str, name: str) -> list[str]:
        """What may have been meant, if a library has nothing of this name."""
        library = self.outer.get(module)
        if not isinstance(library, ModuleType) or name in vars(library):
            return []
        return ["log"] if name == "ln" else get_close_matches(name, vars(library))


def _keys(nodes: list[ast.AST], values: list[Any]) -> list[str]:
    keys = [node.slice for node in nodes if isinstance(node, ast.Subscript)]
    keys += [key for node in nodes if isinstance(node, ast.Dict) for key in node.keys if key]
    looked_up = [getattr(key, "value", None) for key in keys]
    columns = [name for own in values if type(own).__name__ == "DataFrame" for name in own.columns]
    return [own for own in (*looked_up, *columns) if isinstance(own, str)]


def _ordered_by(node: ast.AST) -> list[ast.expr]:
    match node:
        case ast.Compare(left, [ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE()], [right]):
            return [left, right]
        case ast.Call(ast.Name("max" | "min"), [left, right]):
            return [left, right]
    return []


def _is_constructor(function: Function) -> bool:
    return getattr(function, "name", "") == "__init__"


def _is_of_torch(value: Any) -> bool:
    return isinstance(value, ModuleType) and value.__name__.partition(".")[0] == "torch"
