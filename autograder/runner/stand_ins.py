"""Stand-ins for the libraries that only display, since plots and progress bars cost time and show nothing here.

A stand-in either does all that the real thing does apart from displaying, or notes that it was used. The engine
takes no points from an answer with such a note before it has run it with the real library.
"""

from collections.abc import Iterator
from functools import partial
from types import FunctionType, ModuleType
from typing import Any, Self

import numpy as np

DISPLAY_LIBRARIES = frozenset({"matplotlib", "mpl_toolkits", "seaborn", "IPython", "ipywidgets", "tqdm"})

_used: set[str] = set()


def take_used() -> list[str]:
    """The libraries whose stand-ins have made up a result since the last call."""
    used = sorted(_used)
    _used.clear()
    return used


def do_nothing(*args: Any, **kwargs: Any) -> None:
    pass


class StandIn:
    """Accepts whatever is done to it, and notes that for its library."""

    def __init__(self, library: str | None) -> None:
        vars(self)["_library"] = library

    def __call__(self, /, *args: Any, **kwargs: Any) -> Self:
        if self._library:
            _used.add(self._library)
        return self

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            # NumPy, `isinstance` or a class statement is asking what this is.
            self()
            raise AttributeError(name)
        return member(self._library, name) if name in _KNOWN else self()

    def __setattr__(self, name: str, value: object) -> None:
        self()
        vars(self)[name] = value

    def __exit__(self, *exception: object) -> None:
        pass

    def __iter__(self) -> Iterator[Any]:
        return iter([self()])

    def __bool__(self) -> bool:
        self()
        return True

    def __hash__(self) -> int:
        return id(self())

    def __repr__(self) -> str:
        self()
        return "<not shown>"


# Where Python refuses the result, as for `len`, the use has been noted by then.
_ARITHMETIC = "add sub mul matmul truediv floordiv mod pow and or xor"
_PROTOCOLS = "getitem setitem delitem enter len next float index neg abs eq ne lt le gt ge instancecheck"
for _operator in [*_PROTOCOLS.split(), *(side + name for name in _ARITHMETIC.split() for side in ("", "r"))]:
    setattr(StandIn, f"__{_operator}__", StandIn.__call__)


class _ProgressBar(StandIn):
    def __init__(self, iterable: Any = (), *args: Any, **kwargs: Any) -> None:
        super().__init__("tqdm")
        vars(self)["iterable"] = iterable

    def __iter__(self) -> Iterator[Any]:
        return iter(self.iterable)

    def __enter__(self) -> Self:
        return self

    update = refresh = close = set_description = set_postfix = set_postfix_str = staticmethod(do_nothing)
    write = staticmethod(print)


class _Tqdm(StandIn):
    """`tqdm` is the name of both a module and its class."""

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return _ProgressBar(*args, **kwargs) if args or kwargs else super().__call__()

    write = staticmethod(print)


def _subplots(nrows: int = 1, ncols: int = 1, *, squeeze: bool = True, **options: Any) -> Any:
    axes = np.empty((nrows, ncols), dtype=object)
    axes.fill(figure := StandIn("matplotlib")())
    return figure, axes.squeeze()[()] if squeeze else axes


_KNOWN: dict[str, Any] = {
    "subplots": _subplots,
    **dict.fromkeys(["tqdm", "tqdm_notebook"], _Tqdm("tqdm")),
    **dict.fromkeys(["trange", "tnrange"], lambda *bounds, **options: _ProgressBar(range(*bounds))),
    "tenumerate": lambda iterable, start=0, *args, **options: enumerate(iterable, start),
    **dict.fromkeys(["show", "clear_output"], do_nothing),
}


def member(module: str | None, name: str) -> Any:
    """What a submission gets for this name from a module that is replaced."""
    stand_in = StandIn(module and module.partition(".")[0])
    if name == "__all__":
        stand_in()  # which names `import *` binds is not known
    if name.startswith("__") and name != "__version__":
        raise AttributeError(name)
    return _KNOWN.get(name, stand_in)


def replacing(value: object) -> Any:
    """The stand-in for a module, class or function of a display library, or None for anything else."""
    if type(value) is ModuleType:
        if value.__name__.partition(".")[0] not in DISPLAY_LIBRARIES:
            return None
        module = ModuleType(value.__name__)
        vars(module)["__getattr__"] = partial(member, value.__name__)
        return module
    if not isinstance(value, FunctionType | type):
        return None
    home = str(value.__module__)
    if home.partition(".")[0] not in DISPLAY_LIBRARIES:
        return None
    # A class may be known by another name than its own, as `tqdm.auto.tqdm` is.
    is_bar = isinstance(value, type) and any(base.__name__ == "tqdm" for base in value.__mro__)
    return member(home, "tqdm" if is_bar else value.__name__)
