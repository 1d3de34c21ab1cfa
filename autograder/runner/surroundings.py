"""What student code finds around it: no screen, no keyboard, and the same random state at every call."""

import builtins
import linecache
import random
import sys
import warnings
from collections.abc import Iterator, Mapping, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

import numpy as np

import autograder
from autograder.runner.eager import defer_compiler

DISPLAY_ONLY = frozenset({"matplotlib", "mpl_toolkits", "seaborn", "IPython", "ipywidgets", "tqdm"})


class _Inert:
    """Accepts whatever is done to it. Plots cost time and show nothing here."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return _SPECIAL.get(name, self)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self

    __getitem__ = __setitem__ = __enter__ = __add__ = __sub__ = __mul__ = __call__

    def __exit__(self, *exception: object) -> None:
        pass

    def __iter__(self) -> Iterator[Any]:
        return iter([self])

    def __repr__(self) -> str:
        return "<not shown>"


class _Progress(_Inert):
    def __init__(self, iterable: Any = (), *args: Any, **kwargs: Any) -> None:
        self._iterable = iterable

    def __iter__(self) -> Iterator[Any]:
        return iter(self._iterable)

    write = staticmethod(print)


def _subplots(nrows: int = 1, ncols: int = 1, *, squeeze: bool = True, **options: Any) -> Any:
    axes = np.empty((nrows, ncols), dtype=object)
    axes.fill(_Inert())
    return _Inert(), axes.squeeze()[()] if squeeze else axes


_SPECIAL: dict[str, Any] = {
    "subplots": _subplots,
    "tqdm": _Progress,
    "trange": lambda *bounds, **options: _Progress(range(*bounds)),
}


def stand_in(name: str) -> Any:
    """What a submission gets for this name from a library that only displays."""
    return _SPECIAL.get(name, _Inert())


class _Importer:
    """Serves the student's helper files, and inert stand-ins for libraries that only display."""

    def __init__(self, helpers: Mapping[str, str]) -> None:
        self._helpers = helpers

    def find_spec(self, name: str, path: Sequence[str] | None, target: Any = None) -> ModuleSpec | None:
        # As in Python, a folder without __init__.py yields to an installed package of its name.
        is_folder = any(helper.startswith(f"{name}.") for helper in self._helpers)
        is_own = name in self._helpers or (is_folder and not PathFinder.find_spec(name, path))
        if is_own or name.partition(".")[0] in DISPLAY_ONLY:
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
            exec(compile(source, name, "exec"), vars(module))
        elif module.__name__.partition(".")[0] in DISPLAY_ONLY:
            vars(module)["__getattr__"] = _Inert().__getattr__


def remember_source(name: str, source: str) -> None:
    linecache.cache[name] = (len(source), None, [line + "\n" for line in source.split("\n")], name)


def prepare(helpers: Mapping[str, str]) -> None:
    """Once, in a process that exists only to run a submission."""
    # Going through the names makes a fork copy each page that holds one.
    if any(library in sys.modules for library in DISPLAY_ONLY):
        for name in [name for name in sys.modules if name.partition(".")[0] in DISPLAY_ONLY]:
            del sys.modules[name]
    sys.meta_path.insert(0, _Importer(helpers))
    defer_compiler()
    sys.breakpointhook = _Inert()
    sys.argv = ["submission"]
    vars(builtins).update(display=_Inert(), get_ipython=_Inert())
    vars(autograder)["check"] = _Inert()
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
        torch.set_grad_enabled(True)
        if torch.get_default_dtype() is not torch.float32:
            torch.set_default_dtype(torch.float32)
