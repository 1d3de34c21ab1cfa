"""Makes a student's kernel behave like the grader's process for the length of a check, and then as before."""

import builtins
import random
import sys
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, NoReturn

import numpy as np

from autograder.runner.patching import replaced
from autograder.runner.stand_ins import do_nothing, replacing
from autograder.selfcheck.cell_errors import running_shell


@contextmanager
def borrowed(namespace: dict[str, Any], displaying: bool) -> Iterator[None]:
    """As in grading, display libraries are replaced unless the run is `displaying`."""
    with ExitStack() as undo:
        undo.enter_context(warnings.catch_warnings())
        undo.enter_context(np.errstate(**np.geterr()))
        undo.callback(random.setstate, random.getstate())
        undo.callback(np.random.set_state, np.random.get_state(legacy=False))
        undo.enter_context(replaced(np.random.bit_generator, "randbits", random.getrandbits))
        undo.enter_context(replaced(builtins, "input", _no_keyboard))
        undo.enter_context(replaced(builtins, "display", do_nothing))
        undo.enter_context(replaced(sys, "breakpointhook", do_nothing))
        undo.callback(_restore_names, namespace, dict(namespace))
        # IPython's own would end the kernel.
        namespace.update({n: sys.exit for n in ("exit", "quit") if hasattr(namespace.get(n), "set_ip")})
        _borrow_torch(undo)
        _hide_displays(namespace, undo, displaying)
        yield


def _no_keyboard(prompt: object = "") -> NoReturn:
    raise EOFError("EOF when reading a line")


def _restore_names(namespace: dict[str, Any], before: dict[str, Any]) -> None:
    for name in namespace.keys() - before.keys():
        del namespace[name]
    namespace.update(before)


def _borrow_torch(undo: ExitStack) -> None:
    if (torch := sys.modules.get("torch")) is None:
        undo.callback(_unseed_torch)
        return
    undo.callback(torch.set_rng_state, torch.get_rng_state())
    undo.callback(torch.set_grad_enabled, torch.is_grad_enabled())
    undo.callback(torch.set_default_dtype, torch.get_default_dtype())
    undo.callback(torch.set_num_threads, torch.get_num_threads())
    # The limit is on CPU time, of which threads that wait for work use a lot.
    torch.set_num_threads(1)


def _unseed_torch() -> None:
    """An answer may have imported it during the check."""
    if torch := sys.modules.get("torch"):
        torch.default_generator.seed()


def _hide_displays(namespace: dict[str, Any], undo: ExitStack, displaying: bool) -> None:
    """An answer is called many times. Its plots and progress bars would cost time and bury the feedback."""
    for name, value in [] if displaying else list(namespace.items()):
        if (stand_in := replacing(value)) is not None:
            namespace[name] = stand_in
    # What the real libraries would still show, such as a progress bar's widget.
    if shell := running_shell():
        undo.enter_context(replaced(shell.display_pub, "publish", do_nothing))
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        undo.enter_context(replaced(pyplot, "show", do_nothing))
    undo.callback(_close_other_figures, pyplot.get_fignums() if pyplot else [])


def _close_other_figures(kept: list[int]) -> None:
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        for number in set(pyplot.get_fignums()).difference(kept):
            pyplot.close(number)
