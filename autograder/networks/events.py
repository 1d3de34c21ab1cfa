"""What `autograder.networks.recording` saw, as the judge reads it."""

from typing import Literal

from autograder.checks.observations import Count, Words
from autograder.results import Data


class Events(Data):
    backwards: Count
    gradients: Count = 0
    """Calls of `torch.autograd.grad`."""
    steps: Count
    clears: Count
    optimises_model: bool
    optimiser: Words = ""
    weight_decay: float = 0
    gradient_at_step: Literal["none", "zero", "some"] = "none"
    """At the first one."""
    loss_got_probabilities: bool = False
    loss_got_logits: bool = False
    loss_is_weighted: bool = False
    loss_is_smoothed: bool = False
