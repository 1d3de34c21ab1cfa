"""What the exercises that train a model share."""

from typing import Any, get_args

from autograder.checks.losses import Loss
from autograder.errors import AuthorError
from autograder.exercises.code import CodeExercise


class LoopExercise(CodeExercise):
    def __init__(self, *args: Any, loss: Loss) -> None:
        super().__init__(*args)
        if isinstance(self.solution, type):
            raise AuthorError("this takes a function. For an nn.Module, use @module")
        if loss not in get_args(Loss):
            raise AuthorError(f"loss must be one of {', '.join(get_args(Loss))}, not {loss!r}")
        self.loss: Loss = loss


def as_tensor(values: Any) -> Any:
    """Authors may yield arrays; students get float32 or int64 tensors."""
    import torch

    tensor = torch.as_tensor(values)
    return tensor.float() if tensor.is_floating_point() else tensor.long()
