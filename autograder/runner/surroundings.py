"""What student code finds around it: no screen, no keyboard, and the same random state at every call."""

import builtins
import linecache
import random
import sys
import warnings
from collections.abc import Mapping, Sequence
from functools import cache, partial
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

import autograder
from autograder.runner import stand_ins
from autograder.runner.eager import defer_compiler
from autograder.runner.stand_ins import DISPLAY_LIBRARIES


class _Importer:
    """Serves the student's helper files, and stand-ins for the libraries that are replaced."""

    def __init__(self, helpers: Mapping[str, str], replaced: frozenset[str]) -> None:
        self._helpers, self._replaced = helpers, replaced
        self._root = Path.cwd()

    def find_spec(self, name: str, path: Sequence[str] | None, target: Any = None) -> ModuleSpec | None:
        # As in Python, a folder without __init__.py yields to an installed package of its name.
        is_folder = any(helper.startswith(f"{name}.") for helper in self._helpers)
        is_own = name in self._helpers or (is_folder and not PathFinder.find_spec(name, path))
        if is_own or name.partition(".")[0] in self._replaced:
            return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        if (source := self._helpers.get(module.__name__)) is not None:
            if not any(helper.startswith(f"{module.__name__}.") for helper in self._helpers):
                module.__package__ = module.__name__.rpartition(".")[0]
                module.__spec__.submodule_search_locations = None  # type: ignore[union-attr]
            name = f"<helper {module.__name__.replace('.', '/')}.py>"
            remember_source(name, source)
            file = module.__name__.replace(".", "/") + (
                "/__init__.py" if module.__package__ == module.__name__ else ".py"
            )
            module.__file__ = str(self._root / file)
            exec(compile(source, name, "exec"), vars(module))
        elif module.__name__.partition(".")[0] in self._replaced:
            vars(module)["__getattr__"] = partial(stand_ins.member, module.__name__)


def remember_source(name: str, source: str) -> None:
    linecache.cache[name] = (len(source), None, [line + "\n" for line in source.split("\n")], name)


@cache
def preloaded_display_modules() -> list[str]:
    """Ask in the warm process: going through all names makes a fork copy each page that holds one."""
    return [name for name in sys.modules if name.partition(".")[0] in DISPLAY_LIBRARIES]


def prepare(helpers: Mapping[str, str], displaying: bool) -> None:
    """Once, in a process that exists only to run a submission. If `displaying`, it keeps the real display libraries."""
    replaced = frozenset(library for library in DISPLAY_LIBRARIES if not (displaying and find_spec(library)))
    for name in preloaded_display_modules():
        if name.partition(".")[0] in replaced:
            sys.modules.pop(name, None)
    sys.meta_path.insert(0, _Importer(helpers, replaced))
    defer_compiler()
    sys.breakpointhook = stand_ins.do_nothing
    sys.argv = ["submission"]
    vars(builtins).update(display=stand_ins.do_nothing, get_ipython=stand_ins.StandIn(None))
    vars(autograder)["check"] = stand_ins.do_nothing
    # An unseeded np.random.default_rng() draws its seed here.
    vars(np.random.bit_generator)["randbits"] = random.getrandbits
    reset()


def reset(seed: int = 0) -> None:
    """Before each call: no setting that earlier code left behind may decide a grade."""
    random.seed(seed)
    np.random.seed(seed)
    np.seterr(all="ignore")
    warnings.simplefilter("ignore")
    if torch := sys.modules.get("torch"):
        torch.default_generator.manual_seed(seed)
        if not torch.is_grad_enabled():
            torch.set_grad_enabled(True)
        if torch.get_default_dtype() is not torch.float32:
            torch.set_default_dtype(torch.float32)
