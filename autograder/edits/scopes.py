"""The names that an edit of a function may bring in."""

import ast
import builtins
from collections.abc import Collection
from dataclasses import dataclass
from difflib import get_close_matches

Function = ast.FunctionDef | ast.Lambda
NUMPY = "__import__('numpy')"
"""Among the outer names, it stands for NumPy where the exercise is about arrays but the answer has not imported it."""
_MOST_NAMES = 12


@dataclass(frozen=True)
class Scope:
    parameters: list[str]
    """Without `self`."""
    variables: list[str]
    """The parameters, and then what the function binds."""
    attributes: list[str]
    """Of `self`, as far as the function names them."""
    outer: Collection[str]
    has_self: bool

    @classmethod
    def of(cls, function: Function, outer: Collection[str]) -> "Scope":
        nodes = list(ast.walk(function))
        parameters = [node.arg for node in ast.walk(function.args) if isinstance(node, ast.arg)]
        bound = [node for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
        bound.sort(key=lambda node: (node.lineno, node.col_offset))
        inner = [node.arg for node in nodes if isinstance(node, ast.arg)]
        names = [
            name
            for name in dict.fromkeys([*parameters, *(node.id for node in bound), *inner])
            if name != "self"
        ]
        attributes = [
            n.attr for n in nodes if isinstance(n, ast.Attribute) and getattr(n.value, "id", "") == "self"
        ]
        own = [name for name in parameters if name != "self"]
        return cls(own, names, list(dict.fromkeys(attributes)), outer, "self" in parameters)

    def is_defined(self, name: str) -> bool:
        return name == "self" or name in self.variables or name in self.outer or hasattr(builtins, name)

    def others(self, name: str) -> list[str]:
        """What may have been meant in place of this name."""
        if self.is_defined(name):
            return (
                [other for other in self.variables if other != name][:_MOST_NAMES]
                if name in self.variables
                else []
            )
        known = [*self.variables, *sorted(self.outer), "True", "False", "None", "len", "range"]
        libraries = [
            f"{library}.{name}" for library in ("self", "np", "math", "torch") if self.is_defined(library)
        ]
        return list(
            dict.fromkeys([*get_close_matches(name, known), *libraries, *self.variables[:_MOST_NAMES]])
        )

    def library(self, *names: str) -> str | None:
        """The first of these modules that can be used, as an expression."""
        known = (NUMPY if name == "np" and NUMPY in self.outer else name for name in names)
        return next((name for name in known if name in self.outer), None)
