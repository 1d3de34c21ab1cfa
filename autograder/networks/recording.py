"""Records what a training loop does with PyTorch. Events help to name a cause; they never make an answer pass."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import torch
from torch.optim.optimizer import register_optimizer_step_pre_hook
from torch.utils.data import DataLoader

from autograder.runner.patching import noticing, replaced

_MOST_LOSSES = 20_000


class Recorder:
    def __init__(self) -> None:
        self.losses: list[float] = []
        self._counts = {"backwards": 0, "gradients": 0, "steps": 0, "clears": 0}
        self._facts: dict[str, Any] = {}
        self._optimised: list[torch.Tensor] = []
        self._loss_inspected = False
        self._backward_came_last = False

    def summary(self, model: Any) -> dict[str, Any]:
        own = (
            {id(parameter) for parameter in model.parameters()}
            if isinstance(model, torch.nn.Module)
            else set()
        )
        on_model = any(id(parameter) in own for parameter in self._optimised)
        return {**self._counts, **self._facts, "optimises_model": on_model}

    def on_backward(self, loss: torch.Tensor, *args: Any, **kwargs: Any) -> None:
        self._counts["backwards"] += 1
        self._backward_came_last = True
        if len(self.losses) < _MOST_LOSSES and loss.numel() == 1:
            self.losses.append(loss.item())

    def on_gradient(self, *args: Any, **kwargs: Any) -> None:
        self._counts["gradients"] += 1

    def on_clear(self, *args: Any, **kwargs: Any) -> None:
        self._counts["clears"] += 1
        self._backward_came_last = False

    def on_step(self, optimiser: torch.optim.Optimizer, args: Any, kwargs: Any) -> None:
        self._counts["steps"] += 1
        self._optimised = optimiser.param_groups[0]["params"]
        if self._counts["steps"] == 1:
            self._facts = {
                **self._facts,
                "optimiser": type(optimiser).__name__,
                "weight_decay": float(max(group.get("weight_decay", 0) for group in optimiser.param_groups)),
                "gradient_at_step": self._gradient(),
            }

    def _gradient(self) -> str:
        """Zeros that a clearing has left are no gradient; zeros that `backward` gave are one."""
        gradients = [parameter.grad for parameter in self._optimised if parameter.grad is not None]
        if any(gradient.any() for gradient in gradients):
            return "some"
        return "zero" if gradients and self._backward_came_last else "none"

    def on_cross_entropy(self, input: torch.Tensor, *args: Any, **kwargs: Any) -> None:
        if not self._loss_inspected and isinstance(input, torch.Tensor) and input.dim() == 2:
            self._loss_inspected = True
            scores = input.detach()
            is_distribution = bool((scores >= 0).all() and ((scores.sum(1) - 1).abs() < 1e-4).all())
            self._facts["loss_got_probabilities"] = is_distribution
            self._facts["loss_is_weighted"] = kwargs.get("weight") is not None
            self._facts["loss_is_smoothed"] = bool(kwargs.get("label_smoothing"))

    def on_nll_loss(self, input: torch.Tensor, *args: Any, **kwargs: Any) -> None:
        if not self._loss_inspected and isinstance(input, torch.Tensor) and input.dim() == 2:
            self._loss_inspected = True
            scores = input.detach()
            # Logits that start at zero are no log-probabilities either.
            is_normalised = any(
                (total.abs() < 1e-3).all() for total in (scores.logsumexp(1), scores.sum(1) - 1)
            )
            self._facts["loss_got_logits"] = (
                not is_normalised and not (scores.logsumexp(0).abs() < 1e-3).all()
            )


@contextmanager
def recording_events() -> Iterator[Recorder]:
    events = Recorder()
    watched: list[tuple[Any, str, Any]] = [
        (torch.Tensor, "backward", events.on_backward),
        (torch.autograd, "grad", events.on_gradient),
        (torch.optim.Optimizer, "zero_grad", events.on_clear),
        (torch.nn.Module, "zero_grad", events.on_clear),
        (torch.nn.functional, "cross_entropy", events.on_cross_entropy),
        (torch.nn.functional, "nll_loss", events.on_nll_loss),
    ]
    with ExitStack() as patches:
        for owner, name, notice in watched:
            patches.enter_context(replaced(owner, name, noticing(getattr(owner, name), notice)))
        patches.callback(register_optimizer_step_pre_hook(events.on_step).remove)
        # Worker processes need shared memory, which the sandbox denies. The batches are the same without.
        patches.enter_context(
            replaced(DataLoader, "_get_iterator", _single_process(DataLoader._get_iterator))
        )
        yield events


def _single_process(get_iterator: Any) -> Any:
    def in_this_process(loader: DataLoader) -> Any:
        loader.num_workers, loader.timeout = 0, 0
        return get_iterator(loader)

    return in_this_process
