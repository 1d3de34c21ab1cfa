"""The losses that students take by mistake, for each that a task can name."""

from functools import partial

from torch.nn import functional

from autograder.kinds.training.replay import LossFunction
from autograder.networks.losses import Loss, mean_loss

_bce = partial(mean_loss, "bce")

WRONG: dict[Loss, list[tuple[str, LossFunction]]] = {
    "mse": [
        ("broadcast", lambda output, y: ((output.reshape(-1, 1) - y.flatten()) ** 2).mean()),
        ("root_of_loss", lambda output, y: mean_loss("mse", output, y).sqrt()),
        ("root_of_loss", lambda output, y: (output - y).norm()),
        ("absolute_error", partial(mean_loss, "mae")),
        ("extra_sigmoid", lambda output, y: mean_loss("mse", output.sigmoid(), y)),
        ("not_squared", lambda output, y: (output - y).mean()),
        ("square_outside", lambda output, y: (output - y).mean() ** 2),
    ],
    "bce": [
        ("sigmoid_twice", lambda p, y: _bce(p.sigmoid(), y)),
        ("mse_for_bce", partial(mean_loss, "mse")),
        ("broadcast", lambda p, y: _bce(p, y.double().mean().expand(p.shape))),
        ("one_term", lambda p, y: -(y * p.log()).mean()),
        ("one_term", lambda p, y: -((1 - y) * (1 - p).log()).mean()),
        ("loss_sign", lambda p, y: (-y * p.log() + (1 - y) * (1 - p).log()).mean()),
        ("swapped_labels", lambda p, y: _bce(p, 1 - y)),
        *(("large_epsilon", partial(_bce, epsilon=epsilon)) for epsilon in (1e-4, 1e-3, 1e-2)),
        ("large_epsilon", lambda p, y: _bce(p.clamp(0.01, 0.99), y)),
    ],
    "cross_entropy": [
        ("softmax_twice", lambda logits, y: functional.cross_entropy(logits.softmax(1), y)),
        ("nll_on_logits", partial(mean_loss, "nll")),
    ],
}
