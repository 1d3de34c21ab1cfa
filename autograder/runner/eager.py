"""Spares a process the import of PyTorch's compiler, which takes nearly as long as PyTorch's own.

Every optimiser imports it, only to tell it which code not to compile. Any other use loads the real one.
"""

import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

_COMPILER = "torch._dynamo"


def defer_compiler() -> None:
    if _COMPILER not in sys.modules and not any(isinstance(finder, _Deferral) for finder in sys.meta_path):
        sys.meta_path.insert(0, _Deferral())


class _Deferral:
    def __init__(self) -> None:
        self._is_over = False

    def find_spec(self, name: str, path: Sequence[str] | None, target: Any = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name == _COMPILER and not self._is_over else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        vars(module).update(
            disable=_disable, graph_break=lambda *args, **kwargs: None, __getattr__=self._real
        )

    def _real(self, name: str) -> Any:
        # Tools that look through all modules ask for such names. Only `__path__` announces an import.
        if name.startswith("__") and name != "__path__":
            raise AttributeError(name)
        if not self._is_over:
            self._is_over = True
            del sys.modules[_COMPILER], vars(sys.modules["torch"])["_dynamo"]
        return getattr(import_module(_COMPILER), name)


def _disable(function: Callable[..., Any] | None = None, *args: Any, **kwargs: Any) -> Callable[..., Any]:
    return function or _disable
