"""The grader's own small networks as plain data, so that they reach the runner without their source."""

import operator
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import nn

_LIBRARIES = {"functional": nn.functional, "torch": torch, "operator": operator}


def describe_network(model: nn.Module) -> dict[str, Any]:
    """A list of operations, each on constants and on earlier results."""
    from torch import fx

    class Tracer(fx.Tracer):
        def is_leaf_module(self, m: nn.Module, module_qualified_name: str) -> bool:
            return False

    parameters = dict(model.named_parameters())
    nodes = list(Tracer().trace(model).nodes)
    steps = []
    for node in nodes:
        target: Any = node.target
        if node.op == "get_attr" and target in parameters:
            step = ["parameter", list(parameters).index(target)]
        elif node.op == "get_attr":
            step = ["constant", operator.attrgetter(target)(model)]
        elif node.op == "call_function":
            step = [_library_of(target), target.__name__]
        else:
            step = [node.op, target]
        args, kwargs = fx.node.map_arg((node.args, node.kwargs), lambda used: {"result": nodes.index(used)})
        steps.append([*step, args, dict(kwargs)])
    return {"steps": steps, "parameters": [parameter.detach().clone() for parameter in parameters.values()]}


def _library_of(function: Any) -> str:
    for name, library in _LIBRARIES.items():
        if getattr(library, function.__name__, None) is function:
            return name
    raise ValueError(f"{function.__name__} is not from torch, torch.nn.functional or operator")


def evaluate(steps: list[Any], parameters: Sequence[torch.Tensor], x: torch.Tensor) -> torch.Tensor:
    results: list[Any] = []

    def filled(value: Any) -> Any:
        if isinstance(value, dict):
            return results[value["result"]]
        return type(value)(map(filled, value)) if isinstance(value, list | tuple) else value

    for kind, target, args, kwargs in steps:
        if kind == "parameter":
            results.append(parameters[target])
        elif kind == "placeholder":
            results.append(x)
        elif kind == "constant":
            results.append(target.to(x.dtype) if target.is_floating_point() else target)
        elif kind == "output":
            results.append(filled(args[0]))
        else:
            function = getattr(torch.Tensor if kind == "call_method" else _LIBRARIES[kind], target)
            results.append(function(*filled(args), **{name: filled(value) for name, value in kwargs.items()}))
    return results[-1]


def in_mode(model: nn.Module, *, training: bool) -> nn.Module:
    """Not by `model.train()`, which a student's method of that name may have replaced."""
    for part in model.modules():
        part.training = training
    return model


class Model(nn.Module):
    """The model that a student's loop gets."""

    def __init__(self, description: dict[str, Any], on_forward: Callable[["Model", Any], None]) -> None:
        super().__init__()
        self._steps = description["steps"]
        self._on_forward = on_forward
        for index, values in enumerate(description["parameters"]):
            self.register_parameter(f"parameter{index}", nn.Parameter(values.clone()))

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        self._on_forward(self, x)
        return evaluate(self._steps, list(self._parameters.values()), x)  # type: ignore[arg-type]
