"""PyTorch as courses set it: any layers and inputs, and loops with mini-batches."""

from functools import cache

import pytest

from autograder.engine import grade
from autograder.report.text import localise
from autograder.submissions.model import Submission
from tests.engine.test_training import edited
from tests.kinds.sheets import Sheet

IMPORTS = "import numpy as np, torch\nfrom torch import nn\nfrom torch.nn import functional as F\n"
CNN = """
class SmallCNN(nn.Module):
    def __init__(self, i, c, o, p):
        super().__init__()
        self.p, self.out, self.m, self.n = p, nn.Linear(8 * c, o), nn.BatchNorm2d(2 * c), nn.BatchNorm2d(c)
        self.a, self.b = nn.Conv2d(i, c, 3, 1, 1), nn.Conv2d(c, 2 * c, 3, 1, 1)
    def forward(self, x):
        x = F.max_pool2d(self.n(self.a(x)).relu(), 2)
        x = F.max_pool2d(self.m(self.b(x)).relu(), 2)
        x = F.dropout(x, self.p, self.training)
        return self.out(x.flatten(1))
"""
DROPOUT = "F.dropout(x, self.p, self.training)"
ATTENTION = """
class MultiHeadAttention(nn.Module):
    def __init__(self, e, h):
        super().__init__()
        self.h, (self.o, self.v, self.k, self.q) = h, [nn.Linear(e, e) for _ in range(4)]
    def forward(self, query, key, value, mask=None):
        q, k, v = (x.unflatten(2, (self.h, -1)).transpose(1, 2) for x in (self.q(query), self.k(key), self.v(value)))
        s = q @ k.mT / q.shape[-1] ** 0.5
        w = (s if mask is None else s.masked_fill(~mask[:, None], -1e9)).softmax(-1)
        return self.o((w @ v).transpose(1, 2).flatten(2)), w
"""
LOOP = """
def train_classifier(model, X, y, X_val, y_val, lr, batch_size, epochs):
    opt = torch.optim.Adam(model.parameters(), lr=lr)
    schedule = torch.optim.lr_scheduler.StepLR(opt, 2, 0.5)
    train, val = [], []
    for epoch in range(epochs):
        model.train()
        order, losses, sizes = np.random.default_rng().permutation(len(X)), [], []
        for at in range(0, len(X), batch_size):
            rows = order[at : at + batch_size]
            opt.zero_grad()
            loss = F.cross_entropy(model(X[rows]), y[rows])
            loss.backward()
            opt.step()
            losses.append(loss.item()); sizes.append(len(rows))
        schedule.step()
        model.eval()
        train.append(np.average(losses, weights=sizes))
        val.append(F.cross_entropy(model(X_val), y_val).item())
    return train, val
"""
LOOK_UP = """
def fit_xor(X, y):
    class Table(nn.Module):
        def forward(self, x):
            return 10 * F.one_hot(y[torch.cdist(x, X).argmin(1)], 2).float()
    return Table()
"""
ANSWERS = {"SmallCNN": CNN, "MultiHeadAttention": ATTENTION, "train_classifier": LOOP}
PER_HEAD = {
    "[nn.Linear(e, e) for _ in range(4)]": "[nn.Linear(e, e), nn.Linear(e, e), nn.Linear(e, e), None]\n"
    "        self.qs = nn.ModuleList(nn.Linear(e, e // h) for _ in range(h))",
    "self.q(query)": "torch.cat([q(query) for q in self.qs], 2)",
}


@pytest.fixture(scope="module")
def judge(course, launcher):
    def judged(name, source, assignment="neural_networks"):
        submission = Submission("student", {"answer.py": (IMPORTS + source).encode()})
        return localise(grade(checks(assignment), submission, launcher, only=[name]), "en").exercises[0]

    checks = cache(course.checks)
    return judged


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        *((name, {}) for name in ANSWERS),
        ("SmallCNN", {DROPOUT: "x * (torch.rand_like(x) > self.p) / (1 - self.p) if self.training else x"}),
        (
            "SmallCNN",
            {DROPOUT: "x * (torch.rand(x.shape) < 1 - self.p) / (1 - self.p) if self.training else x"},
        ),
        ("MultiHeadAttention", PER_HEAD),
        ("train_classifier", {"model.train()": "model.train(); torch.manual_seed(epoch); torch.rand(3)"}),
        ("train_classifier", {"model.eval()": "model.eval(); model(X)"}),
    ],
)
def test_a_right_way_passes(judge, name, changes):
    result = judge(name, edited(ANSWERS[name], changes))
    assert result.status == "passed", result.feedback


@pytest.mark.parametrize(
    ("name", "changes", "mistake", "share"),
    [
        ("SmallCNN", {DROPOUT: "x"}, "no_dropout", 0),
        ("SmallCNN", {", self.training": ""}, "dropout_in_evaluation", 0),
        ("SmallCNN", {"F.dropout": "F.dropout2d"}, "other_dropout", 0),
        ("SmallCNN", {"x, self.p": "x, 0.5"}, "other_dropout", 0),
        ("SmallCNN", {"2d(c)": "2d(c, track_running_stats=False)"}, "evaluation_mode", 0),
        ("SmallCNN", {"nn.BatchNorm2d(c)": "nn.Identity()"}, "parameter_count", 0),
        ("SmallCNN", {"max_pool": "avg_pool"}, None, 0),
        ("MultiHeadAttention", {" / q.shape[-1] ** 0.5": ""}, "wrong_scale", 0.5),
        ("MultiHeadAttention", {"self.k(key)": "self.q(key)"}, "other_gradients", 0),
        ("MultiHeadAttention", {"~mask": "mask"}, "inverted_mask", 0.5),
        ("train_classifier", {"opt.zero_grad()": "pass"}, "no_zero_grad", 0),
        ("train_classifier", {"model.train()": "pass"}, "no_train_mode", 0),
        ("train_classifier", {"model.eval()": "pass"}, "no_eval_mode", 0.5),
        ("train_classifier", {", weights=sizes": ""}, "mean_of_batch_means", 0.5),
        (
            "train_classifier",
            {"            opt.step()": "            pass", "schedule.step()": "opt.step()"},
            "step_outside_loop",
            0,
        ),
        ("train_classifier", {"schedule.step()": "pass"}, "no_schedule", 0),
        ("train_classifier", {"opt.step()": "opt.step(); schedule.step()"}, "schedule_per_batch", 0),
        ("train_classifier", {"default_rng()": "default_rng(0)"}, "shuffled_once", 0),
        ("train_classifier", {"np.random.default_rng().permutation": "np.arange"}, "not_shuffled", 0),
        ("train_classifier", {"y[rows]": "y[at : at + batch_size]"}, "labels_not_shuffled", 0),
        (
            "train_classifier",
            {"train, val = ": "X, y = torch.cat([X, X_val]), torch.cat([y, y_val]); train, val = "},
            "trains_on_validation",
            0,
        ),
        ("train_classifier", {"return train, val": "return val, train"}, "lists_swapped", 0.8),
        (
            "train_classifier",
            {"model.eval()": "model.eval()\n        print('epoch ' + epoch)"},
            "print_fails",
            0.5,
        ),
    ],
)
def test_a_wrong_way_is_named(judge, name, changes, mistake, share):
    result = judge(name, edited(ANSWERS[name], changes))
    assert (result.mistake, result.score / result.max_score) == (mistake, share), result.feedback


def test_a_wrong_module_is_shown_with_values_and_operations(judge):
    feedback = judge("SmallCNN", CNN.replace("max_pool", "avg_pool")).feedback
    assert "nn.init.constant_(p, 0.1)" in feedback
    assert "avg_pool2d (" in feedback


def test_a_fit_must_not_look_its_labels_up(judge):
    result = judge("fit_xor", LOOK_UP, "xor_network")
    assert (result.score, result.mistake) == (0, "looks_up")


def test_a_loop_may_be_handed_its_loader_and_optimiser(tmp_path, launcher):
    loop = """
def train(model, loader, criterion, optimiser, scheduler, epochs):
    history = {"loss": []}
    for _ in range(epochs):
        for x, y in loader:
            optimiser.zero_grad()
            loss = criterion(model(x), y)
            loss.backward()
            optimiser.step()
        scheduler.step(loss.item())
        history["loss"].append(loss.item())
    return model, history
"""
    cases = """
@train.cases
def _(rng):
    model = nn.Sequential(nn.Conv1d(1, 2, 3), nn.Flatten(), nn.Dropout(0.2), nn.Linear(4, 3))
    rows = torch.utils.data.TensorDataset(torch.randn(10, 1, 4), torch.randint(3, (10,)))
    optimiser = torch.optim.SGD(model.parameters(), 0.1, momentum=0.9)
    scheduler = torch.optim.lr_scheduler.ReduceLROnPlateau(optimiser, patience=0)
    loader = torch.utils.data.DataLoader(rows, 4, shuffle=True)
    yield model, loader, nn.CrossEntropyLoss(label_smoothing=0.1), optimiser, scheduler, 4
"""
    sheet = Sheet(
        tmp_path, launcher, IMPORTS, "@training(en='Train')" + loop, cases, libraries="numpy, torch"
    )
    peeking = edited(loop, {"    history = ": "    next(iter(loader)), torch.rand(5)\n    history = "})
    assert sheet.grade("train", IMPORTS, peeking).status == "passed"
    assert (
        sheet.grade("train", IMPORTS, edited(loop, {"optimiser.zero_grad()": "pass"})).mistake
        == "no_zero_grad"
    )


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("MultiHeadAttention", "(w @ v).transpose(1, 2).flatten(2)", "(w @ v).reshape(query.shape)"),
        ("SmallCNN", DROPOUT, "F.dropout(x, self.p)"),
        ("train_classifier", "opt.step()", "opt.step"),
    ],
)
def test_the_faulty_line_of_a_network_is_found(judge, name, old, new):
    source = edited(ANSWERS[name], {old: new})
    assert new in (IMPORTS + source).split("\n")[judge(name, source).fault.line - 1]


RECURRENT = """
class Recurrent(nn.Module):
    def __init__(self, i, n):
        super().__init__()
        self.n, self.layers = n, nn.ModuleList([{layers}])
    def forward(self, x):
        h, layers = torch.zeros(len(x), self.n), self.layers
        for row in x.unbind(1):
            h = torch.tanh({step})
        return h
"""
APART = RECURRENT.format(
    layers="nn.Linear(i, n), nn.Linear(n, n, False)", step="layers[0](row) + layers[1](h)"
)
JOINED = RECURRENT.format(layers="nn.Linear(i + n, n)", step="layers[0](torch.cat([row, h], 1))")


@pytest.mark.parametrize(("solution", "answer"), [(APART, JOINED), (JOINED, APART)], ids=["apart", "joined"])
def test_two_matrices_pass_for_one_on_joined_inputs(tmp_path, launcher, solution, answer):
    cases = "Recurrent.cases(lambda rng: [(i, n, rng.normal(size=(2, 3, i))) for i, n in [(2, 3), (5, 2), (4, 4)]])"
    declared = "from autograder.authoring import module\n@module(en='RNN')" + solution
    sheet = Sheet(tmp_path, launcher, IMPORTS + declared + cases, libraries="numpy, torch")
    for right in (answer, JOINED.replace("[row, h]", "[h, row]")):
        assert sheet.grade("Recurrent", IMPORTS, right).status == "passed"
    assert sheet.grade("Recurrent", IMPORTS, answer.replace("tanh", "sigmoid")).score == 0
