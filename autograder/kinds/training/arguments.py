"""A loop's arguments as plain data and back: the model, its data, and PyTorch's objects around them."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from operator import attrgetter
from typing import Any

import numpy as np
import torch
from torch import nn, optim
from torch.utils import data

from autograder.errors import AuthorError
from autograder.networks.models import as_tensor

_NAMED = ("nn.functional", "nn", "optim", "optim.lr_scheduler")
_NOT_SETTINGS = ("params", "foreach", "fused", "capturable", "differentiable")
_SETTING = (int, float, tuple, torch.Tensor)


def describe(value: Any, model: nn.Module) -> dict[str, Any]:
    """As the fields of an `Argument`."""
    role, described = _describe(value, model)
    return {"role": role, "value": described}


def _describe(value: Any, model: nn.Module) -> tuple[str, Any]:
    if value is model:
        return "model", None
    if isinstance(value, data.DataLoader):
        return "loader", _loader(value)
    if isinstance(value, data.Dataset):
        return "dataset", _columns(value)
    if isinstance(value, optim.Optimizer):
        groups = zip(settings_of(value), groups_of(value, list(model.parameters())), strict=True)
        return "optimiser", {"name": _name(type(value)), "groups": [s | {"params": at} for s, at in groups]}
    if isinstance(value, optim.lr_scheduler.LRScheduler):
        state = {name: own for name, own in vars(value).items() if name != "optimizer"}
        if any(callable(own) for own in _leaves(list(state.values()))) or "_schedulers" in state:
            raise AuthorError(f"a case cannot hold a {type(value).__name__}: let the loop build it")
        return "scheduler", {"name": _name(type(value)), "state": state}
    if isinstance(value, nn.Module):
        names = [name for name in inspect.signature(type(value)).parameters if hasattr(value, name)]
        return "criterion", {"name": _name(type(value)), "options": {n: getattr(value, n) for n in names}}
    if callable(value):
        return "name", _name(value)
    return "value", _with_tensors(value)


def _with_tensors(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return type(value)(map(_with_tensors, value))
    if isinstance(value, torch.device):
        return str(value)
    return as_tensor(value) if isinstance(value, np.ndarray | torch.Tensor) else value


def _name(value: Any) -> str:
    name = getattr(value, "__name__", type(value).__name__)
    for place in _NAMED:
        if getattr(attrgetter(place)(torch), name, None) is value:
            return f"{place}.{name}"
    raise AuthorError(f"a case cannot hold {name}: losses, optimisers and schedulers must be PyTorch's own")


def _loader(loader: data.DataLoader) -> dict[str, Any]:
    is_plain = type(loader.sampler) in (data.RandomSampler, data.SequentialSampler)
    if not (is_plain and loader.batch_size and loader.collate_fn is data.default_collate):
        raise AuthorError("a DataLoader in a case may set batch_size, shuffle and drop_last, and no more")
    return {
        "columns": _columns(loader.dataset),
        "batch_size": loader.batch_size,
        "shuffle": isinstance(loader.sampler, data.RandomSampler),
        "drop_last": loader.drop_last,
    }


def _columns(dataset: Any) -> list[torch.Tensor]:
    columns = data.default_collate([dataset[at] for at in range(len(dataset))])
    if not isinstance(columns, list) or not all(isinstance(column, torch.Tensor) for column in columns):
        raise AuthorError(
            "each item of a data set must be a tuple of tensors or numbers, as in a TensorDataset"
        )
    return list(map(as_tensor, columns))


def settings_of(optimiser: optim.Optimizer) -> list[dict[str, Any]]:
    """Those of each group that bear on the updates."""
    return [
        {
            name: tuple(map(float, own))
            if isinstance(own, tuple)
            else own
            if type(own) is bool
            else float(own)
            for name, own in group.items()
            if name not in _NOT_SETTINGS and own is not None and isinstance(own, _SETTING)
        }
        for group in optimiser.param_groups
    ]


def groups_of(optimiser: optim.Optimizer, parameters: Sequence[torch.Tensor]) -> list[list[int]]:
    """Which of these parameters each group holds."""
    places = {id(parameter): at for at, parameter in enumerate(parameters)}
    return [[places[id(p)] for p in group["params"] if id(p) in places] for group in optimiser.param_groups]


class _Shuffled(data.Sampler[int]):
    """An order that depends on how far the training is, and on no random state that a loop could touch."""

    def __init__(self, rows: int, progress: Callable[[], int]) -> None:
        self._rows, self._progress = rows, progress

    def __len__(self) -> int:
        return self._rows

    def __iter__(self) -> Iterator[int]:
        return iter(np.random.default_rng(self._progress()).permutation(self._rows).tolist())


def build(arguments: Sequence[dict[str, Any]], model: nn.Module, progress: Callable[[], int]) -> list[Any]:
    """`progress` counts the updates so far."""
    parameters = list(model.parameters())
    optimisers: list[Any] = []

    def built(role: str, value: Any) -> Any:
        if role == "dataset":
            return data.TensorDataset(*value)
        if role == "loader":
            rows = data.TensorDataset(*value["columns"])
            order = _Shuffled(len(rows), progress) if value["shuffle"] else None
            return data.DataLoader(rows, value["batch_size"], sampler=order, drop_last=value["drop_last"])
        if role == "name":
            return attrgetter(value)(torch)
        if role in ("model", "value"):
            return model if role == "model" else value
        kind = attrgetter(value["name"])(torch)
        if role == "criterion":
            return kind(**value["options"])
        if role == "optimiser":
            groups = [own | {"params": [parameters[at] for at in own["params"]]} for own in value["groups"]]
            optimisers.append(kind(groups))
            return optimisers[-1]
        scheduler = kind.__new__(kind)  # its constructor would take a first step again
        vars(scheduler).update(value["state"], optimizer=optimisers[0])
        return scheduler

    in_order = sorted(enumerate(arguments), key=lambda pair: pair[1]["role"] == "scheduler")
    objects = {at: built(**argument) for at, argument in in_order}
    return [objects[at] for at in range(len(arguments))]


def _leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, list | tuple):
        for item in value:
            yield from _leaves(item)
    else:
        yield value


def data_sets(arguments: Sequence[dict[str, Any]]) -> list[tuple[torch.Tensor, torch.Tensor]]:
    """The inputs and targets among the arguments. Inputs without targets are their own, as an autoencoder's are."""
    found = []
    loose: list[torch.Tensor] = []
    for argument in arguments:
        role, value = argument["role"], argument["value"]
        if role in ("loader", "dataset"):
            columns = value["columns"] if role == "loader" else value
            found.append((columns[0], columns[-1]))
        elif role == "value":
            loose += [own for own in _leaves(value) if isinstance(own, torch.Tensor) and own.dim()]
    while loose:
        x = loose.pop(0)
        fitting = [at for at, y in enumerate(loose) if len(y) == len(x)]
        # In the order X, X_val, y, y_val, the next tensor is not the target.
        at = min(fitting, key=lambda at: loose[at].shape == x.shape and x[0].numel() > 1, default=None)
        found.append((x, x if at is None else loose.pop(at)))
    return found
