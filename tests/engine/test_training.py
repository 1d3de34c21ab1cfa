import pytest

LOOP = """
def train(model, X, y, lr, epochs):
    opt = torch.optim.SGD(model.parameters(), lr=lr)
    losses = []
    for epoch in range(epochs):
        opt.zero_grad()
        loss = LOSS
        loss.backward()
        opt.step()
        losses.append(loss.item())
    return losses
"""
FIT = """
def fit_softmax(X, y, num_classes):
    model = nn.Linear(X.shape[1], num_classes)
    opt = torch.optim.SGD(model.parameters(), lr=1.0)
    for epoch in range(120):
        opt.zero_grad()
        loss = F.cross_entropy(model(X), y)
        loss.backward()
        opt.step()
    return model
"""
LOSSES = {"train_linear": "F.mse_loss(model(X), y)", "train_logistic": "F.binary_cross_entropy(model(X), y)"}
BY_HAND = "with torch.no_grad():\n            for p in model.parameters(): "


def edited(source, changes):
    for old, new in changes.items():
        assert old in source
        source = source.replace(old, new)
    return source


def loop(name, changes):
    return edited(LOOP, changes).replace("LOSS", LOSSES[name]).replace("def train", f"def {name}")


@pytest.mark.parametrize("name", LOSSES)
@pytest.mark.parametrize(
    "changes",
    [
        {"opt.zero_grad()": "pass", "opt.step()": "opt.step(); model.zero_grad()"},
        {"opt.zero_grad()": "pass", "loss.backward()": "opt.zero_grad(); loss.backward()"},
        {"opt.step()": BY_HAND + "p -= lr * p.grad"},
        {"opt.step()": "opt.step(); model.eval(); model(X[:3]); model.train(); torch.rand(3)"},
        {"loss.item()": "loss", "return losses": "return tuple(losses)"},
        {
            "loss = LOSS": "loss = LOSS; f = lambda p: torch.func.functional_call(model, p, X).sum()",
            "opt.step()": "opt.step(); torch.func.grad(f)(dict(model.named_parameters()))",
        },
        {"loss.item()": "round(loss.item(), 6)"},
        {"    losses = []": "    losses = []; model, X, y = model.double(), X.double(), y.double()"},
        {"    losses = []": "    losses = []; __import__('copy').deepcopy(model.to('cpu'))(X)"},
        {
            "    losses = []": "    losses = []; from torch.utils import data; rows = data.TensorDataset(X, y)",
            "opt.zero_grad()": "opt.zero_grad(); [(X, y)] = data.DataLoader(rows, 999, True, num_workers=2)",
        },
    ],
)
def test_every_right_way_passes(judge, name, changes):
    assert judge(name, loop(name, changes)).status == "passed"


def test_settings_left_at_top_level_cost_nothing(judge):
    source = (
        loop("train_linear", {}) + "torch.set_grad_enabled(False)\ntorch.set_default_dtype(torch.float64)"
    )
    assert judge("train_linear", source).status == "passed"


@pytest.mark.parametrize("name", LOSSES)
@pytest.mark.parametrize(
    ("changes", "mistake"),
    [
        ({"opt.zero_grad()": "pass"}, "no_zero_grad"),
        ({"opt.zero_grad()": "pass", "losses = []": "losses = []; opt.zero_grad()"}, "no_zero_grad"),
        ({"opt.zero_grad()": "list(model.parameters())[0].grad = None"}, "some_not_cleared"),
        ({"opt.zero_grad()": "list(model.parameters())[1].grad = None"}, "some_not_cleared"),
        ({"opt.step()": "pass", "opt.zero_grad()": "opt.step(); opt.zero_grad()"}, "step_before_backward"),
        ({"opt.step()": "opt.zero_grad(); opt.step()"}, "gradient_gone_at_step"),
        ({"opt.step()": "opt.zero_grad(False); opt.step()"}, "gradient_gone_at_step"),
        ({"loss.backward()": "loss.backward"}, "no_backward"),
        ({"opt.step()": "opt.step"}, "no_step"),
        ({"opt.step()": BY_HAND + "p = p - lr * p.grad"}, "no_step"),
        ({"opt.step()": "pass", "return losses": "opt.step(); return losses"}, "step_outside_loop"),
        ({"    return losses": "        return losses"}, "single_update"),
        ({"SGD(model.": "SGD(nn.Linear(1, 1)."}, "other_model"),
        ({"    opt = ": "    model = __import__('copy').deepcopy(model)\n    opt = "}, "trains_a_copy"),
        ({"LOSS": "LOSS * len(X)"}, "sum_for_mean"),
        ({"LOSS": "LOSS / len(X)"}, "divided_twice"),
        ({"LOSS": "LOSS / 2"}, "scaled_update"),
        ({"lr=lr": "lr=0.05"}, "fixed_rate"),
        ({"range(epochs)": "range(100)"}, "fixed_epochs"),
        ({"range(epochs)": "range(1, epochs)"}, "update_missing"),
        ({"range(epochs)": "range(epochs + 1)"}, "extra_update"),
        ({"range(epochs)": "range(min(epochs, 10))"}, "stops_early"),
        ({"opt.step()": BY_HAND + "p += lr * p.grad"}, "ascent"),
        ({"lr=lr": "lr=lr, momentum=0.5"}, "momentum"),
        ({"lr=lr": "lr=lr, weight_decay=1e-6"}, "weight_decay"),
        ({"LOSS": "LOSS + 0.01 * sum((p**2).sum() for p in model.parameters())"}, "weight_decay"),
        ({"LOSS": "LOSS + 0.01 * (next(model.parameters()) ** 2).sum()"}, "weight_decay"),
        ({"SGD": "RMSprop"}, "other_optimiser"),
        ({"opt.step()": "nn.utils.clip_grad_norm_(model.parameters(), 1.0); opt.step()"}, "rate_changes"),
        (
            {"opt.step()": "opt.step(); opt.param_groups[0]['lr'] *= 0.1 if epoch == 99 else 1"},
            "rate_changes",
        ),
        ({"model.parameters()": "list(model.parameters())[:1]"}, "some_parameters"),
        ({"losses = []": "losses = []; X, y = X[:32], y[:32]"}, "mini_batches"),
        ({"losses = []": "losses = []; [nn.init.normal_(p) for p in model.parameters()]"}, "resets_weights"),
        ({"return losses": "X *= 2; return losses"}, "changes_data"),
        ({"return losses": "pass"}, "no_return"),
        ({"return losses": "return losses[-1]"}, "last_loss_only"),
        ({"return losses": "return model, losses"}, "not_a_list"),
        ({"return losses": "return losses[::10]"}, "loss_count"),
        ({"loss.item()": "LOSS.item()"}, "loss_after_update"),
        ({"loss.item()": "loss.item() / len(X)"}, "reports_divided"),
        ({"loss.item()": "1 / (1 + epoch)"}, "invented_losses"),
        ({"loss = LOSS": "pass", "losses = []": "losses = []; loss = LOSS"}, "forward_outside_loop"),
        ({"opt.step()": "for p in model.parameters(): p -= lr * p.grad"}, "update_tracks_gradient"),
        ({"model.parameters()": "model.linear.parameters()"}, "model_attribute"),
        ({"model.parameters()": "model.parameters"}, "parameters_not_called"),
    ],
)
def test_the_cause_of_a_wrong_loop_is_named(judge, name, changes, mistake):
    result = judge(name, loop(name, changes))
    assert result.score < result.max_score
    assert result.mistake == mistake


@pytest.mark.parametrize(
    ("name", "loss", "mistake"),
    [
        ("train_linear", "F.mse_loss(model(X).flatten(), y)", "broadcast"),
        ("train_linear", "F.mse_loss(model(X), y).sqrt()", "root_of_loss"),
        ("train_linear", "F.l1_loss(model(X), y)", "absolute_error"),
        ("train_linear", "F.smooth_l1_loss(model(X), y)", None),
        ("train_linear", "((model(X) - y) ** 4).mean()", "diverges"),
        ("train_linear", "(model(X) - y) ** 2", "loss_not_scalar"),
        ("train_logistic", "F.binary_cross_entropy_with_logits(model(X), y)", "sigmoid_twice"),
        ("train_logistic", "F.mse_loss(model(X), y)", "mse_for_bce"),
        ("train_logistic", "F.binary_cross_entropy(y, model(X))", "target_range"),
        ("train_logistic", "F.binary_cross_entropy(model(X).round(), y)", "zero_gradient"),
        ("train_logistic", "F.cross_entropy(model(X), y)", "zero_gradient"),
        ("train_logistic", "F.binary_cross_entropy(model(X).flatten(), y)", "target_shape"),
        ("train_logistic", "F.binary_cross_entropy(model(X), y.long())", "wrong_dtype"),
        ("train_logistic", "F.binary_cross_entropy((model(X) > 0.5).float(), y)", "no_graph"),
    ],
)
def test_a_wrong_loss_is_named(judge, name, loss, mistake):
    result = judge(name, loop(name, {"LOSS": loss}))
    assert (result.score, result.mistake) == (0, mistake)


@pytest.mark.parametrize("condition", ["loss < 1e-4", "epoch and loss > losses[-2]"])
def test_stopping_at_a_small_or_rising_loss_is_named(judge, condition):
    stopping = {"    return": f"        if {condition}:\n            break\n    return"}
    assert judge("train_linear", loop("train_linear", stopping)).mistake == "stops_early"


@pytest.mark.parametrize(("margin", "passes"), [(1e-6, True), (0.01, False)])
def test_clamping_probabilities_passes_only_where_it_changes_nothing(judge, margin, passes):
    clamped = f"F.binary_cross_entropy(model(X).clamp({margin}, {1 - margin}), y)"
    assert (judge("train_logistic", loop("train_logistic", {"LOSS": clamped})).status == "passed") == passes


def with_epsilon(epsilon):
    terms = f"y * (model(X) + {epsilon}).log() + (1 - y) * (1 - model(X) + {epsilon}).log()"
    return loop("train_logistic", {"LOSS": f"-({terms}).mean()"})


@pytest.mark.parametrize("epsilon", [1e-12, 1e-7, 1e-6, 5e-6, 1e-5])
def test_a_small_epsilon_in_the_logarithm_passes(judge, epsilon):
    assert judge("train_logistic", with_epsilon(epsilon)).status == "passed"


@pytest.mark.parametrize("epsilon", [1e-4, 1e-3, 1e-2])
def test_a_large_epsilon_in_the_logarithm_is_named(judge, epsilon):
    result = judge("train_logistic", with_epsilon(epsilon))
    assert (result.status, result.mistake) == ("failed", "large_epsilon")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (with_epsilon(3e-5), "large_epsilon"),
        (loop("train_logistic", {"lr=lr": "lr=lr * 1.001"}), "scaled_update"),
        (loop("train_logistic", {"loss.item()": "loss.item() * 1.002"}), None),
    ],
    ids=["epsilon", "rate", "report"],
)
def test_a_near_miss_is_not_blamed_on_another_cause(judge, source, cause):
    result = judge("train_logistic", source)
    assert result.score < result.max_score
    assert result.mistake in (cause, None)


def test_a_fit_that_standardises_each_batch_is_not_linear(judge):
    norm = "nn.BatchNorm1d(X.shape[1], affine=False, track_running_stats=False)"
    source = edited(FIT, {"return model": f"return nn.Sequential({norm}, model)"})
    assert judge("fit_softmax", source).mistake == "not_linear"


def test_a_fit_in_closed_form_is_not_called_untrained(judge):
    solved = """rows = F.pad(X, (0, 1), value=1.0)
    best = torch.linalg.lstsq(rows, F.one_hot(y, num_classes).float()).solution
    model.weight.data, model.bias.data = best[:-1].T, best[-1]
    return model"""
    source = edited(FIT, {"range(120)": "range(0)", "return model": solved})
    assert judge("fit_softmax", source).mistake == "least_squares"


def test_rounded_losses_cost_half(judge):
    result = judge("train_linear", loop("train_linear", {"loss.item()": "round(loss.item(), 2)"}))
    assert (result.score, result.mistake) == (1.5, "rounded_losses")


def test_the_plot_shows_the_true_losses_not_the_reported_ones(judge):
    result = judge(
        "train_linear", loop("train_linear", {"opt.step()": "pass", "loss.item()": "1 / (1 + epoch)"})
    )
    (plot,) = [detail for detail in result.details if detail.kind == "plot"]
    optimum, reference, own = plot.curves
    assert set(own.y) == {reference.y[0]}
    assert optimum.y[0] < reference.y[-1] < reference.y[0]


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"SGD(model.parameters(), lr=1.0)": "Adam(model.parameters(), lr=0.1, weight_decay=1e-4)"},
        {"return model": "return nn.Sequential(model, nn.LogSoftmax(1))"},
        {
            "SGD(model.parameters(), lr=1.0)": "LBFGS(model.parameters())",
            "range(120)": "range(2)",
            "opt.step()": "opt.step(lambda: (opt.zero_grad(), (v := F.cross_entropy(model(X), y)).backward(), v)[2])",
        },
    ],
)
def test_any_optimiser_may_fit(judge, changes):
    assert judge("fit_softmax", edited(FIT, changes)).status == "passed"


@pytest.mark.parametrize(
    ("changes", "mistake"),
    [
        ({"return model": "pass"}, "no_return"),
        ({"return model": "return loss"}, "not_a_module"),
        ({"return model": "return nn.Sequential(model, nn.Softmax(1))"}, "returns_probabilities"),
        ({"return model": "return nn.Sequential(model, nn.ReLU())"}, "not_linear"),
        ({"], num_classes)": "], num_classes, bias=False)"}, "no_bias"),
        ({"], num_classes)": "], 10)"}, "output_shape"),
        ({"X.shape[1]": "2"}, "layer_sizes"),
        ({"], num_classes)": "], 3)"}, "class_count"),
        ({"range(120)": "range(0)"}, "no_training"),
        ({"loss.backward()": "pass"}, "no_backward"),
        ({"opt.step()": "pass"}, "no_step"),
        ({"SGD(model.": "SGD(nn.Linear(1, 1)."}, "other_model"),
        ({"opt.step()": "opt.zero_grad(); opt.step()"}, "gradient_gone_at_step"),
        ({"        opt.step()": "    opt.step()"}, "step_outside_loop"),
        ({"lr=1.0": "lr=0.005"}, "stops_early"),
        ({"lr=1.0": "lr=0.5, weight_decay=0.5"}, "weight_decay"),
        ({"lr=1.0": "lr=5.0", "model(X)": "model(X).softmax(1)"}, "softmax_twice"),
        ({"lr=1.0": "lr=1.0, maximize=True"}, "diverges"),
        ({"range(120)": "range(1)"}, "single_update"),
        ({"cross_entropy": "nll_loss"}, "nll_on_logits"),
        ({"(X), y": "(X), y, weight=1 / y.bincount().float()"}, "class_weights"),
        ({"(X), y": "(X), y, label_smoothing=0.3"}, "label_smoothing"),
        (
            {
                "= nn.Linear(": "= nn.Sequential(nn.Linear(",
                "], num_classes)": "], 8), nn.Linear(8, num_classes))",
            },
            "hidden_layer",
        ),
    ],
)
def test_the_cause_of_a_poor_fit_is_named(judge, changes, mistake):
    result = judge("fit_softmax", edited(FIT, changes))
    assert (result.score, result.mistake) == (0, mistake)


@pytest.mark.parametrize(
    ("name", "source", "mistake", "score"),
    [
        (
            "train_logistic",
            with_epsilon(1e-5).replace("loss.item()", "loss.item() * len(X)"),
            "reports_sum",
            1.5,
        ),
        (
            "train_linear",
            loop("train_linear", {"opt.zero_grad()": "", "LOSS": "((model(X).squeeze() - y) ** 2).mean()"}),
            "no_zero_grad",
            0,
        ),
        (
            "train_linear",
            loop("train_linear", {"epoch in range(epochs)": "X, y in list(zip(X, y)) * epochs"}),
            "mini_batches",
            0,
        ),
        ("fit_softmax", edited(FIT, {"return model": "return model, loss"}), "not_a_module", 2),
    ],
    ids=["epsilon and sum", "two faults", "update per sample", "returns more"],
)
def test_a_cause_is_named_beside_a_distraction(judge, name, source, mistake, score):
    result = judge(name, source)
    assert (result.mistake, result.score) == (mistake, score)


def test_a_loop_that_yields_its_losses_is_credited_for_training(judge):
    source = """
def train_linear(model, X, y, lr, epochs):
    optimiser = torch.optim.SGD(model.parameters(), lr=lr)
    for _ in range(epochs):
        optimiser.zero_grad()
        loss = torch.nn.functional.mse_loss(model(X), y)
        loss.backward()
        optimiser.step()
        yield loss.item()
"""
    result = judge("train_linear", "import torch" + source)
    assert result.score / result.max_score == 0.5, result.feedback
    assert result.mistake == "not_a_list"
