"""Classes, forward and backward pairs and callables, judged step by step."""

import pytest

from autograder.verify.run import verify
from tests.kinds.sheets import Sheet

SHEET = '''
import torch
from torch import nn

@exercise(points=4)
class Standardiser:
    """Standardising"""

    def fit(self, X):
        """Store the mean and the standard deviation."""
        self.mean, self.std = X.mean(axis=0), X.std(axis=0)
        return self

    def transform(self, X):
        return (X - self.mean) / self.std

@Standardiser.cases
def _(rng):
    yield rng.normal(size=(5, 2)).round(1), rng.normal(size=(3, 2)).round(1)

@Standardiser.steps(weights={"transform": 2})
def _(answer, train, test):
    scaler = answer()
    yield "fit returns self", scaler.fit(train) is scaler
    yield "mean", scaler.mean
    yield "transform", scaler.transform(test)

Standardiser.equivalent_mutant("axis=0", "axis=-2", reason="X is a matrix.")

@Standardiser.mistake("Divide by the standard deviation.")
class by_variance(Standardiser):
    def transform(self, X):
        return (X - self.mean) / self.std**2

@exercise(points=2)
class Clipper(Standardiser):
    """Clipping"""

    def transform(self, X):
        return super(Clipper, self).transform(X).clip(-1, 1)

Clipper.cases(lambda rng: [rng.normal(size=(20, 2))])

@Clipper.steps
def _(answer, X):
    yield "clipped", answer().fit(X).transform(X)

@exercise(points=1)
def layer_forward(x, w):
    """Forward"""
    out = np.tanh(x @ w)
    return out, (x, w, out)

layer_forward.cases(lambda rng: [(rng.normal(size=(2, 3)), rng.normal(size=(3, 4)))])

@layer_forward.steps
def _(answer, x, w):
    yield "out", answer(x, w)[0]

@exercise(points=2)
def layer_backward(dout, cache):
    """Backward"""
    x, w, out = cache
    dz = dout * (1 - out**2)
    return dz @ w.T, x.T @ dz

layer_backward.cases(lambda rng: [(rng.normal(size=(2, 3)), rng.normal(size=(3, 4)), rng.normal(size=(2, 4)))])

@layer_backward.steps
def _(answer, x, w, dout):
    _, cache = layer_forward(x, w)
    dx, dw = answer(dout, cache)
    yield "dx", dx
    yield "dw", dw

@exercise(points=2)
class Squash:
    """A layer"""

    def forward(self, x):
        self.out = np.tanh(x)
        return self.out

    def backward(self, dout):
        return dout * (1 - self.out**2)

Squash.cases(lambda rng: [(rng.normal(size=3), rng.normal(size=3))])

@Squash.steps
def _(answer, x, dout):
    layer = answer()
    yield "forward", layer.forward(x)
    yield "backward", layer.backward(dout)

@exercise(points=1)
def ridge(w, y):
    """Loss and gradient"""
    loss, dw = ((w - y) ** 2).sum(), 2 * (w - y)
    return loss, dw

ridge.cases(lambda rng: [(rng.normal(size=3), rng.normal(size=3))])

@exercise(points=2, may_change_arguments=True)
def iterates(f, x, n):
    """Iterating"""
    for _ in range(n):
        x = f(x)
        yield x

iterates.cases(lambda rng: [rng.normal(size=2)])

@iterates.steps
def _(answer, start):
    for value in answer(lambda x: x / 2, start, 3):
        yield "halving", value
    yield "cosine", list(answer(np.cos, start, 1))

@module(points=1)
class Doubler(nn.Module):
    """A module"""

    def forward(self, x):
        return x + x

Doubler.cases(lambda rng: [torch.randn(2, 2, 2)])

@Doubler.steps
def _(answer, x):
    with torch.no_grad():
        yield "output", answer()(x)
'''


@pytest.fixture(scope="module")
def sheet(tmp_path_factory, launcher):
    return Sheet(tmp_path_factory.mktemp("course"), launcher, SHEET)


def standardiser(mean="X.mean(0)", end="return self", transform="return (X - self.mean) / self.scale"):
    fit = f"self.mean = {mean}\n        self.scale = X.std(0)\n        {end}"
    methods = f"    def fit(self, X):\n        {fit}\n    def transform(self, X):\n        {transform}\n"
    return "class Standardiser:\n" + methods


def forward(out="np.tanh(x @ w)", cache="x, w, out"):
    return f"def layer_forward(x, w):\n    out = {out}\n    return out, ({cache})\n"


def backward(result="dz @ w.T, x.T @ dz", cache="x, w, out", dz="dout * (1 - out**2)"):
    return f"def layer_backward(dout, cache):\n    {cache} = cache\n    dz = {dz}\n    return {result}\n"


def squash(out="np.tanh(x)", slope="1 - self.kept**2"):
    methods = [f"forward(self, x):\n        self.kept = {out}\n        return self.kept.copy()"]
    methods += [f"backward(self, dout):\n        return dout * ({slope})"]
    return "class Squash:\n" + "".join(f"    def {method}\n" for method in methods)


def test_the_authors_answers_and_mutants_are_judged_through_the_steps(sheet, launcher):
    steps = {step.name: step for step in verify(sheet.course, "sheet", launcher, seeds=1)}
    assert [found for step in steps.values() for found in step.findings if found.severity == "fault"] == []
    assert int(steps["Mutants"].summary.split()[0]) > 50


@pytest.mark.parametrize(
    ("source", "score", "mistake"),
    [
        (standardiser(), 4, None),
        (standardiser(end="pass"), 3, None),
        (standardiser(transform="return (X - self.mean) / self.scale**2"), 2, "by_variance"),
        (standardiser(transform="return (self.mean - X) / self.scale"), 2, "wrong_sign"),
        (standardiser(transform="raise NotImplementedError"), 2, "leftover_stub"),
        (standardiser(transform="X -= self.mean; return X / self.scale"), 3, "changes_input"),
        (standardiser(mean="-X.mean(0)"), 3, "wrong_sign"),
        (standardiser(mean="-X.mean(0)", transform="return X - self.mean"), 1, "wrong_sign"),
        (standardiser(mean="X.mean(5)"), 0, "no_such_axis"),
        ("Standardiser = 3", 0, "wrong_kind"),
    ],
)
def test_each_label_earns_its_share(sheet, source, score, mistake):
    result = sheet.grade("Standardiser", source)
    assert (result.score, result.mistake, result.status == "passed") == (score, mistake, score == 4)


def test_feedback_shows_lines_that_a_student_can_run(sheet):
    source = standardiser(transform="return X - self.mean")
    (example,) = [own for own in sheet.grade("Standardiser", source).details if own.kind == "example"]
    *lines, last = example.call.split("\n")
    assert [*lines[-2:], last] == [
        "scaler = Standardiser()",
        "scaler.fit(train) is scaler",
        "scaler.transform(test)",
    ]
    scope = {}
    exec("import numpy as np\n" + source + "\n".join(lines), scope)
    assert f"{eval(last, scope)[0, 0]:.6g}" in example.actual


def test_one_exception_is_shown_once(sheet):
    feedback = sheet.grade("Standardiser", standardiser(mean="X.mean(5)")).feedback
    assert feedback.count("AxisError") == 1 and "AttributeError" not in feedback
    assert "same reason: `mean, transform`" in feedback


def test_a_subclass_does_not_pay_again_for_its_base(sheet):
    base = standardiser(transform="return (X - self.mean) / self.scale**2")
    own = "class Clipper(Standardiser):\n    def transform(self, X):\n        return super().transform(X).clip(-1, 1)"
    result = sheet.grade("Clipper", base, own)
    assert (result.score, result.mistake) == (2, "follow_through")


@pytest.mark.parametrize(
    ("source", "score", "status"),
    [
        (forward(cache="out, x, w") + backward(cache="out, x, w"), 2, "passed"),
        (forward(out="np.sin(x @ w)") + backward(), 2, "partial"),
        (forward(out="np.sin(x @ w)", cache="out, x, w") + backward(cache="out, x, w"), 2, "partial"),
        (forward(out="x * w") + backward(), 2, "partial"),
        (backward(), 2, "partial"),
        (forward(out="np.sin(x @ w)") + backward("dz @ w.T, 2 * x.T @ dz"), 1, "partial"),
        (forward(cache="out, x, w") + backward(), 0, "error"),
        (forward(out="np.sin(x @ w)") + backward(dz="dout"), 0, "failed"),
    ],
)
def test_a_wrong_forward_pass_does_not_cost_a_right_backward_pass(sheet, source, score, status):
    result = sheet.grade("layer_backward", source)
    assert (result.score, result.status) == (score, status)


def test_nor_does_it_within_one_class(sheet):
    assert sheet.grade("Squash", squash(out="np.sin(x)")).score == 1
    assert sheet.grade("Squash", squash(out="np.sin(x)", slope="self.kept")).score == 0


@pytest.mark.parametrize(
    ("name", "source", "words"),
    [
        ("layer_backward", forward() + backward("dz @ w.T, x.T @ dout"), "`w` is wrong, and does not fit"),
        (
            "layer_backward",
            forward(out="x @ w") + backward(dz="dout"),
            "`x` is wrong, but finite differences",
        ),
        ("layer_backward", forward() + backward("dz @ w.T, dz.T @ x"), "must have the shape of `w`"),
        ("Squash", squash(slope="1 - self.kept"), "`x` is wrong, and does not fit"),
        ("ridge", "ridge = lambda w, y: (((w - y) ** 2).sum(), w - y)", "About `dw`"),
        ("ridge", "ridge = lambda w, y: (((w - y) ** 2).sum() / 2, w - y)", "fits your own forward pass"),
    ],
)
def test_a_wrong_gradient_is_named_and_tried_against_the_students_forward_pass(sheet, name, source, words):
    assert words in sheet.grade(name, source).feedback


@pytest.mark.parametrize(
    ("body", "score"),
    [
        ("return [x := f(x) for _ in range(n)]", 2),
        ("for _ in range(n):\n        x[:] = f(x)\n        yield x", 2),
        ("return [x := f(x) for _ in range(n + (n > 1))]", 1),
        ("return [x := f(x) for _ in range(min(n, 2))]", 1),
        ("assert n == 1\n    return [f(x)]", 1),
    ],
)
def test_steps_may_pass_callables_and_loop_over_the_answer(sheet, body, score):
    assert sheet.grade("iterates", f"def iterates(f, x, n):\n    {body}").score == score


def test_a_module_can_have_steps(sheet):
    source = "from torch import nn\nclass Doubler(nn.Module):\n    def forward(self, x):\n        return %s"
    assert sheet.grade("Doubler", source % "2 * x").status == "passed"
    assert sheet.grade("Doubler", source % "3 * x").mistake == "constant_factor"


def test_a_forbidden_call_is_not_blamed_on_steps_that_never_make_it(tmp_path, launcher):
    source = """
        @exercise(en="Sizes", forbid=["numpy.linalg.norm"])
        class Sizes:
            def length(self, x):
                return np.sqrt(x @ x)

            def total(self, x):
                return x.sum()

        Sizes.cases(lambda rng: [rng.normal(size=3)])

        @Sizes.steps
        def _(answer, x):
            yield "total", answer().total(x)
            yield "length", answer().length(x)
        """
    answer = "class Sizes:\n    length = lambda _, x: np.linalg.norm(x)\n    total = lambda _, x: x.sum()"
    result = Sheet(tmp_path, launcher, source).grade("Sizes", answer)
    assert (result.score, result.mistake) == (0, "ready_made")
    assert "linalg.norm" in result.feedback and "`total`" not in result.feedback
