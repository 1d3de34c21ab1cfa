"""Exceptions that reveal their cause."""

import pytest

MODULE = """
class LinearRegression(nn.Module):
    def __init__(self, i, o):
        super().__init__()
        self.layer = nn.Linear(i, o)

    def forward(self, x):
        return self.layer(x)
"""
LOOP = """
def train_linear(model, X, y, lr, epochs):
    for epoch in range(epochs):
        loss = F.mse_loss(model(X), y)
        {}
"""


@pytest.mark.parametrize(
    ("body", "mistake"),
    [
        ("return p(1 - p)", "times_missing"),
        ("return p / (1 - np.abs)", "not_called"),
        ("return (0,5 - p) / 2", "tuple_by_comma"),
        ("return np.where(p > 0 & p < 1, p, 0)", "and_needs_brackets"),
        ("return 1 if np.r_[1, 2] > 0 else 0", "array_as_condition"),
        ("return int(np.ones(2))", "array_as_number"),
        ("return np.ones(2)[1.0]", "float_index"),
        ("return np.ones((2, 3)) @ np.ones(2)", "matrix_shapes"),
        ("return np.ones((2, 3)) * np.ones(2)", "shapes_do_not_broadcast"),
        ("return np.sum(p, axis=5)", "no_such_axis"),
        ("return np.log(p, 2)", "second_argument"),
        ("return np.max(p, dim=0)", "torch_keyword"),
        ("return np.ln(p)", "no_ln"),
        ("return np.Log(p)", "not_in_library"),
        ("np = np.abs(p)", "local_before_assignment"),
        ("return rest(p)\ndef rest(p):\n    raise NotImplementedError", "unfinished_helper"),
    ],
)
def test_in_a_function(judge, body, mistake):
    result = judge("odds", f"def odds(p):\n    {body}")
    assert (result.status, result.mistake) == ("error", mistake)


@pytest.mark.parametrize(
    ("right", "wrong", "mistake"),
    [
        ("super()", "super", "super_not_called"),
        ("super()", "super(nn.Linear, self)", "super_of_other_class"),
        ("def __init__", "def _init_", "constructor_signature"),
        ("return self.layer", "return layer", "self_missing"),
        ("return self.layer", "return linear", "undefined_name"),
        ("self.layer(x)", "nn.Sigmoid(self.layer(x))", "layer_not_built"),
        ("self.layer(x)", "np.abs(self.layer(x))", "needs_detach"),
    ],
)
def test_in_a_module(judge, right, wrong, mistake):
    assert judge("LinearRegression", MODULE.replace(right, wrong)).mistake == mistake


@pytest.mark.parametrize(
    ("line", "mistake"),
    [
        ("loss(model(X), y)", "tensor_called"),
        ("nn.MSELoss(model(X), y)", "layer_not_built"),
        ("loss.data[0]", "scalar_indexed"),
        ("epoch % (epochs // 1000)", "remainder_by_zero"),
    ],
)
def test_in_a_loop(judge, line, mistake):
    assert judge("train_linear", LOOP.format(line)).mistake == mistake


def test_a_method_of_the_students_named_train_is_no_fault(judge):
    assert (
        judge("LinearRegression", MODULE + "\n    def train(self, X, y):\n        pass\n").status == "passed"
    )
