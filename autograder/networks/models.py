"""The grader's own small networks as plain data, so that they reach the runner without their source."""

import builtins
import copy
import operator
from collections.abc import Callable, Sequence
from typing import Any, TypedDict

import torch
from torch import nn

# The models are tiny, and a process that has used a second thread cannot be forked safely.
torch.set_num_threads(1)

_LIBRARIES = {"functional": nn.functional, "torch": torch, "operator": operator, "builtins": builtins}
_DROPOUTS = ("dropout", "dropout1d", "dropout2d", "dropout3d")

Noise = Callable[[int, tuple[int, ...]], torch.Tensor]
"""Gives the dropout at this step its uniform numbers, in this shape."""


class Network(TypedDict):
    steps: list[Any]
    """Operations, each on constants and on earlier results."""
    training_steps: list[Any] | None
    """Those of training mode, if they are others."""
    parameters: list[Any]
    frozen: list[int]
    buffers: list[Any]
    training: bool
    """The mode in which it is handed over."""


def describe_network(model: nn.Module) -> Network:
    evaluating, training = (_trace(in_mode(copy.deepcopy(model), training=mode)) for mode in (False, True))
    return {
        "steps": evaluating,
        "training_steps": None if repr(training) == repr(evaluating) else training,
        "parameters": [parameter.detach().clone() for parameter in model.parameters()],
        "frozen": [at for at, parameter in enumerate(model.parameters()) if not parameter.requires_grad],
        "buffers": [buffer.clone() for buffer in model.buffers()],
        "training": model.training,
    }


def _trace(model: nn.Module) -> list[Any]:
    from torch import fx

    class Tracer(fx.Tracer):
        proxy_buffer_attributes = True

        def is_leaf_module(self, m: nn.Module, module_qualified_name: str) -> bool:
            return False

    for part in model.modules():
        # Batch normalisation branches on its input's rank, which a trace does not know.
        vars(part)["_check_input_dim"] = lambda x: None
    held = {"parameter": list(dict(model.named_parameters())), "buffer": list(dict(model.named_buffers()))}
    nodes = list(Tracer().trace(model).nodes)

    def plain(value: Any) -> Any:
        if isinstance(value, fx.Node):
            return {"result": nodes.index(value)}
        if isinstance(value, slice):
            return {"slice": plain([value.start, value.stop, value.step])}
        if isinstance(value, list | tuple):
            return (tuple if isinstance(value, tuple) else list)(map(plain, value))
        return {"ellipsis": None} if value is ... else value

    steps = []
    for node in nodes:
        target: Any = node.target
        if node.op == "get_attr":
            own = [[kind, names.index(target)] for kind, names in held.items() if target in names]
            step = own[0] if own else ["constant", operator.attrgetter(target)(model)]
        elif node.op == "call_function":
            step = [_library_of(target), target.__name__]
        else:
            step = [node.op, target]
        steps.append([*step, plain(node.args), {name: plain(value) for name, value in node.kwargs.items()}])
    return steps


def _library_of(function: Any) -> str:
    for name, library in _LIBRARIES.items():
        if getattr(library, function.__name__, None) is function:
            return name
    raise ValueError(f"{function.__name__} is not from torch, torch.nn.functional or operator")


def evaluate(
    network: Network,
    parameters: Sequence[torch.Tensor],
    buffers: Sequence[torch.Tensor],
    inputs: Sequence[Any],
    noise: Noise | None = None,
) -> Any:
    """With `noise`, in training mode."""
    results: list[Any] = []
    remaining = iter(inputs)

    def filled(value: Any) -> Any:
        if isinstance(value, dict):
            if "result" in value:
                return results[value["result"]]
            return slice(*filled(value["slice"])) if "slice" in value else ...
        return type(value)(map(filled, value)) if isinstance(value, list | tuple) else value

    for kind, target, args, kwargs in (noise and network["training_steps"]) or network["steps"]:
        if kind in ("parameter", "buffer"):
            result = (parameters if kind == "parameter" else buffers)[target]
        elif kind == "placeholder":
            result = next(remaining, args[0] if args else None)
        elif kind == "constant":
            result = target.to(parameters[0].dtype) if target.is_floating_point() else target
        elif kind == "output":
            result = filled(args[0])
        elif noise and kind == "functional" and target in _DROPOUTS and kwargs["training"]:
            x, p = filled(args[0]), kwargs["p"]
            shape = tuple(x.shape if target == "dropout" else (*x.shape[:2], *[1] * (x.dim() - 2)))
            result = x * (noise(len(results), shape) >= p) / (1 - p)
        else:
            values, options = filled(args), {name: filled(value) for name, value in kwargs.items()}
            if kind == "call_method":
                result = getattr(values[0], target)(*values[1:], **options)
            else:
                result = getattr(_LIBRARIES[kind], target)(*values, **options)
        results.append(result)
    return results[-1]


def in_mode(model: nn.Module, *, training: bool) -> nn.Module:
    """Not by `model.train()`, which a student's method of that name may have replaced."""
    for part in model.modules():
        part.training = training
    return model


def as_tensor(values: Any) -> torch.Tensor:
    """Authors may yield arrays; students get float32 or int64 tensors."""
    tensor = torch.as_tensor(values)
    return tensor.float() if tensor.is_floating_point() else tensor.long()
