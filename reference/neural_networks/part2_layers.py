import numpy as np

from autograder.authoring import Section, exercise

section = Section(
    en="""Layers

    A forward pass returns its output and a *cache*: whatever your backward pass will need, in any form. The
    backward pass gets that cache and `dout`, the gradient of the loss with respect to the output. It returns the
    gradient with respect to each input of the forward pass, in that input's shape.
    """,
    de="""Schichten

    Ein Vorwärtsschritt gibt seine Ausgabe und einen *Cache* zurück: alles, was Ihr Rückwärtsschritt braucht, in
    beliebiger Form. Der Rückwärtsschritt erhält diesen Cache und `dout`, den Gradienten des Verlusts nach der
    Ausgabe. Er gibt den Gradienten nach jeder Eingabe des Vorwärtsschritts zurück, in der Form dieser Eingabe.
    """,
)

ROWS = ("rows", "Zeilen")
IMAGES = ("images", "Bilder")


def layer(rng, shape, outputs):
    """x, w and b, and a gradient for the output."""
    shapes = [shape, (int(np.prod(shape[1:])), outputs), outputs, (shape[0], outputs)]
    return tuple(rng.normal(size=size).round(1) for size in shapes)


@exercise(
    points=1,
    de="""Affine Schicht: vorwärts

    `x` hat die Form `(n, d1, …, dk)`. Machen Sie aus jedem der `n` Beispiele eine Zeile der Länge
    `d = d1 · … · dk`, und berechnen Sie `out` $= xw + b$ für `w` der Form `(d, m)` und `b` der Form `(m,)`. Geben
    Sie `out, cache` zurück.
    """,
)
def affine_forward(x, w, b):
    """The affine layer: forward

    `x` has the shape `(n, d1, …, dk)`. Flatten each of the `n` samples into a row of length `d = d1 · … · dk`, and
    compute `out` $= xw + b$ for `w` of shape `(d, m)` and `b` of shape `(m,)`. Return `out, cache`.
    """
    return x.reshape(len(x), -1) @ w + b, (x, w)


@affine_forward.cases(*ROWS)
def _(rng):
    yield layer(rng, (2, 3), 2)[:3]
    yield layer(rng, (1, 4), 1)[:3]


@affine_forward.cases(*IMAGES)
def _(rng):
    yield layer(rng, (4, 2, 3, 2), 5)[:3]


@affine_forward.steps
def _(answer, x, w, b):
    out, _cache = answer(x, w, b)
    yield "out", out


@affine_forward.mistake(en="The bias is missing.", de="Der Bias fehlt.")
def no_bias(x, w, b):
    return affine_forward(x, w, 0 * b)


affine_forward.equivalent_mutant("(x, w)", reason="The cache is judged with the backward pass.")
affine_forward.equivalent_mutant(
    "-1", "-2", reason="NumPy takes any negative length for the one to work out."
)


@exercise(
    points=3,
    de="""Affine Schicht: rückwärts

    `cache` stammt aus Ihrem `affine_forward`, und `dout` hat die Form `(n, m)`. Geben Sie `dx, dw, db` zurück.
    """,
)
def affine_backward(dout, cache):
    """The affine layer: backward

    `cache` comes from your `affine_forward`, and `dout` has the shape `(n, m)`. Return `dx, dw, db`.
    """
    x, w = cache
    return (dout @ w.T).reshape(x.shape), x.reshape(len(x), -1).T @ dout, dout.sum(axis=0)


@affine_backward.cases(*ROWS)
def _(rng):
    yield layer(rng, (2, 3), 4)
    yield layer(rng, (3, 3), 3)
    yield layer(rng, (1, 2), 1)


@affine_backward.cases(*IMAGES)
def _(rng):
    yield layer(rng, (4, 2, 3, 2), 5)


@affine_backward.steps
def _(answer, x, w, b, dout):
    _out, cache = affine_forward(x, w, b)
    affine_forward(2 * x, 2 * w, b)
    dx, dw, db = answer(dout, cache)
    yield "dx", dx
    yield "dw", dw
    yield "db", db


@affine_backward.alternative
def by_einsum(dout, cache):
    x, w = cache
    dx = np.einsum("nm,dm->nd", dout, w).reshape(x.shape)
    return dx, np.tensordot(x, dout, (0, 0)).reshape(w.shape), np.ones(len(x)) @ dout


@affine_backward.mistake(
    en="You average over the samples. `dout` holds any factor $1/n$ already, so each sample's part is added up.",
    de="Sie mitteln über die Beispiele. Einen Faktor $1/n$ enthält `dout` schon, die Beiträge werden also summiert.",
)
def averages(dout, cache):
    dx, dw, db = affine_backward(dout, cache)
    return dx, dw / len(dout), db / len(dout)


@averages.variant
def _(dout, cache):
    dx, dw, db = affine_backward(dout, cache)
    return dx, dw, db / len(dout)


@averages.variant
def _(dout, cache):
    dx, dw, db = affine_backward(dout, cache)
    return dx, dw / len(dout), db


@affine_backward.mistake(
    en="`db` has one entry for each output, so it adds up over the samples. You add up over the outputs.",
    de="`db` hat einen Eintrag je Ausgabe, summiert also über die Beispiele. Sie summieren über die Ausgaben.",
)
def sums_over_outputs(dout, cache):
    return *affine_backward(dout, cache)[:2], dout.sum(axis=1)


affine_backward.equivalent_mutant(
    "-1", "-2", reason="NumPy takes any negative length for the one to work out."
)


def signals(rng, *shape):
    """Inputs on both sides of zero, and a gradient for the output."""
    x = rng.uniform(0.1, 9, size=shape).round(1) * np.resize([1, -1], shape)
    return rng.permuted(x), rng.normal(size=shape).round(2)


@exercise(
    points=1,
    de=r"""ReLU: vorwärts

    Berechnen Sie `out` $= \max(x, 0)$ elementweise, für ein Array beliebiger Form. Geben Sie `out, cache` zurück.
    """,
)
def relu_forward(x):
    r"""ReLU: forward

    Compute `out` $= \max(x, 0)$ element-wise, for an array of any shape. Return `out, cache`.
    """
    return np.maximum(x, 0), x


@relu_forward.cases
def _(rng):
    yield signals(rng, 4)[0]
    yield rng.normal(size=(3, 4, 5)) * np.logspace(-4, 3, 5)


@relu_forward.steps
def _(answer, x):
    out, _cache = answer(x)
    yield "out", out


@exercise(
    points=2,
    de="""ReLU: rückwärts

    `cache` stammt aus Ihrem `relu_forward`. Geben Sie `dx` zurück. Nehmen Sie bei $x = 0$ die Steigung 0.
    """,
)
def relu_backward(dout, cache):
    """ReLU: backward

    `cache` comes from your `relu_forward`. Return `dx`. At $x = 0$, take the slope to be 0.
    """
    return dout * (cache > 0)


@relu_backward.cases("away from 0", "abseits von 0", weight=3)
def _(rng):
    yield signals(rng, 4)
    x, dout = signals(rng, 3, 4, 5)
    yield x * np.logspace(-4, 2, 5), dout


@relu_backward.cases("at 0", "bei 0", edge=True)
def _(rng):
    yield np.array([-1.0, 0.0, 1.0]), rng.uniform(1, 2, size=3).round(1)


@relu_backward.steps
def _(answer, x, dout):
    _out, cache = relu_forward(x)
    relu_forward(-x)
    yield "dx", answer(dout, cache)


@relu_backward.mistake(
    en="You return the slope of the ReLU alone. By the chain rule it still has to be multiplied by `dout`.",
    de="Sie geben nur die Steigung der ReLU zurück. Nach der Kettenregel fehlt noch der Faktor `dout`.",
)
def no_chain_rule(dout, cache):
    return 1.0 * (cache > 0)


@relu_backward.mistake(
    en="You look at the sign of `dout`. Whether a gradient passes depends on the input of the forward pass.",
    de="Sie prüfen das Vorzeichen von `dout`. Ob ein Gradient durchkommt, hängt an der Eingabe des Vorwärtsschritts.",
)
def masks_by_gradient(dout, cache):
    return np.maximum(dout, 0)


@relu_backward.mistake(
    en="At $x = 0$ you let the gradient pass, but the task sets the slope there to 0.",
    de="Bei $x = 0$ lassen Sie den Gradienten durch, laut Aufgabe ist die Steigung dort aber 0.",
)
def slope_one_at_zero(dout, cache):
    return dout * (cache >= 0)
