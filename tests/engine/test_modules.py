import pytest

LAYER = "self.a = nn.Linear(i, o)"
PARAMETERS = "self.w, self.b = nn.Parameter(torch.randn(i, o)), nn.Parameter(torch.zeros(o))"


def model(name, init, forward):
    lines = [
        f"class {name}(nn.Module):",
        "  def __init__(self, i, o):",
        "    super().__init__()",
        f"    {init}",
    ]
    return "\n".join([*lines, "  def forward(self, x):", f"    {forward}", ""])


@pytest.mark.parametrize(
    ("init", "score"),
    [
        (PARAMETERS, "(x @ self.w + self.b)"),
        ("self.a = nn.LazyLinear(o)", "self.a(x)"),
        ("self.a = nn.Conv1d(i, o, 1)", "self.a(x[..., None])[..., 0]"),
        ("self.a = nn.ModuleList(nn.Linear(i, 1) for _ in range(o))", "torch.cat([a(x) for a in self.a], 1)"),
        (
            "self.t, self.o = nn.Parameter(torch.ones(o * i + o)), o",
            "(x @ self.t[self.o:].view(-1, self.o) - self.t[:self.o])",
        ),
        (LAYER + "; self.spare = nn.Linear(4, 4)", "self.a(x)"),
        (LAYER + "; self.b = nn.Parameter(torch.zeros(o))", "(self.a(x) + self.b)"),
    ],
)
@pytest.mark.parametrize(
    ("name", "activation"), [("LinearRegression", ""), ("LogisticRegression", ".sigmoid()")]
)
def test_any_layout_passes(judge, name, activation, init, score):
    assert judge(name, model(name, init, f"return {score}{activation}")).status == "passed"


@pytest.mark.parametrize(
    ("init", "forward", "mistake"),
    [
        (LAYER, "self.a(x)", "no_return"),
        (LAYER, "return self.a", "not_a_tensor"),
        (LAYER, "return self.a(x).squeeze()", "batch_of_one"),
        (LAYER, "y = self.a(x); return y if len(y) > 1 else y[0]", "batch_of_one"),
        (LAYER, "return self.a(x - x.mean(0))", "mixes_rows"),
        (LAYER, "return self.a(x).relu()", "extra_activation"),
        (LAYER, "return self.a(x).sigmoid()", "extra_activation"),
        (LAYER, "return self.a(x).detach()", "no_gradient"),
        (LAYER, "return self.a(x).clamp(-10, 10)", None),
        (LAYER + "; self.d = nn.Dropout(0.1)", "return self.d(self.a(x))", "depends_on_mode"),
        (LAYER, "return self.a(x).relu() if self.training else self.a(x)", "depends_on_mode"),
        (LAYER + ".requires_grad_(False)", "return self.a(x)", "frozen"),
        (LAYER + "; self.a.bias.requires_grad = False", "return self.a(x)", "frozen"),
        (PARAMETERS, "return x @ self.w.data + self.b", "no_gradient"),
        (PARAMETERS, "return x @ self.w", "no_bias"),
        (PARAMETERS, "return x @ self.w + self.b[0]", "shared_bias"),
        (
            "self.w, self.b = nn.Parameter(torch.randn(i, o)), torch.randn(o)",
            "return x @ self.w + self.b",
            "not_registered",
        ),
        ("self.w = torch.randn(i, o, requires_grad=True)", "return x @ self.w", "not_registered"),
        ("self.sizes = i, o", "return nn.Linear(*self.sizes)(x)", "layer_in_forward"),
        ("self.a = nn.Sequential(nn.Linear(i, 8), nn.Linear(8, o))", "return self.a(x)", "hidden_layer"),
        ("self.a = nn.Linear(o, i)", "return self.a(x)", "layer_sizes"),
        ("self.a = nn.Linear(i, 1)", "return self.a(x)", "output_shape"),
        ("self.a = nn.Linear(i, o).double()", "return self.a(x)", "wrong_dtype"),
    ],
)
def test_faults_of_a_linear_model(judge, init, forward, mistake):
    result = judge("LinearRegression", model("LinearRegression", init, forward))
    assert result.score < result.max_score
    assert result.mistake == mistake


@pytest.mark.parametrize(
    ("init", "mistake"),
    [
        ("self.a = made.setdefault((i, o), nn.Linear(i, o))", "shared_weights"),
        (LAYER + "; self.a.bias = nn.Parameter(zeros[:o])", "shared_weights"),
        (LAYER + "; self.a.bias = nn.Parameter(zeros[:o].clone())", None),
        (LAYER + "; self.spare = made.setdefault(0, nn.Linear(4, 4))", None),
        ("self.a = nn.LazyLinear(o)", None),
    ],
)
def test_two_models_must_not_share_the_weights_that_they_use(judge, init, mistake):
    code = model("LinearRegression", init, "return self.a(x)") + "\nmade, zeros = {}, torch.zeros(9)"
    result = judge("LinearRegression", code)
    assert (result.mistake, result.score) == (mistake, 1 if mistake else 2)


@pytest.mark.parametrize(
    ("output", "mistake"),
    [
        ("self.a(x)", "no_activation"),
        ("self.a(x).sigmoid().sigmoid()", "activation_twice"),
        ("self.a(x).tanh()", "other_activation"),
        ("self.a(x).softmax(1)", "softmax_output"),
        ("(self.a(x) > 0).float()", "rounded_output"),
        ("self.a(x.sigmoid())", "activation_first"),
        ("self.a(x).sigmoid() if self.training else self.a(x)", "depends_on_mode"),
        ("self.a(x).sigmoid().clamp(0.01, 0.99)", None),
        ("F.hardsigmoid(self.a(x))", None),
    ],
)
def test_faults_of_a_logistic_model(judge, output, mistake):
    result = judge("LogisticRegression", model("LogisticRegression", LAYER, f"return {output}"))
    assert result.score < result.max_score
    assert result.mistake == mistake


def test_a_class_must_be_a_module(judge):
    source = "class LinearRegression:\n    def __init__(self, i, o):\n        self.a = nn.Linear(i, o)"
    assert judge("LinearRegression", source).mistake == "not_a_module"


def test_an_inherited_fault_is_a_follow_through(judge):
    source = model("LinearRegression", "self.a = nn.Linear(i, o, bias=False)", "return self.a(x)")
    source += (
        "class LogisticRegression(LinearRegression):\n  def forward(self, x):\n    return self.a(x).sigmoid()"
    )
    result = judge("LogisticRegression", source)
    assert (result.status, result.mistake, result.score) == ("partial", "follow_through", 2)
