"""Whether code that is handed an object could change it. None of the student's code runs to find that out."""

import sys
from decimal import Decimal
from fractions import Fraction
from types import FunctionType, GetSetDescriptorType, ModuleType, NoneType

import numpy as np

_CONSTANT = (NoneType, bool, int, float, complex, str, bytes, range, Fraction, Decimal)
_OF_LIBRARIES = (np.number, np.bool_, np.dtype, np.ufunc, ModuleType, GetSetDescriptorType)
_DEEPEST = 4


def is_constant(value: object, depth: int = 0) -> bool:
    """A function or class counts as constant if all that it holds is."""
    kind = type(value)
    if kind in _CONSTANT or issubclass(kind, _OF_LIBRARIES):
        return True
    if (sympy := sys.modules.get("sympy")) and issubclass(kind, sympy.Basic):
        return True
    parts = _parts(value) if depth < _DEEPEST else None
    return parts is not None and all(is_constant(part, depth + 1) for part in parts)


def _parts(value: object) -> list[object] | None:
    if type(value) is tuple or type(value) is frozenset:
        return list(value)
    if type(value) is staticmethod:
        return [value.__func__]
    if type(value) is property:
        return [value.fget, value.fset]
    if type(value) is FunctionType and set(value.__code__.co_freevars) <= {"__class__"}:
        return [*(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values(), *vars(value).values()]
    if type(value) is type:
        return [part for name, part in vars(value).items() if name != "__annotations__"]
    return None
