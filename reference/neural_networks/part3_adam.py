import numpy as np

from autograder.authoring import Section, exercise

section = Section("An optimiser", "Ein Optimierer")


@exercise(
    points=3,
    de=r"""Ein Schritt von Adam

    `state` enthält die Arrays `"m"` und `"v"` in der Form von `w` und die Zahl `"t"` der bisherigen Schritte.
    Die vorgegebene Zeile erhöht $t$ um 1. Setzen Sie dann $m \leftarrow \beta_1 m + (1 - \beta_1) g$ und
    $v \leftarrow \beta_2 v + (1 - \beta_2) g^2$ mit dem Gradienten $g$ = `dw`, und schließlich
    $w \leftarrow w - \mathrm{lr} \cdot \hat m / (\sqrt{\hat v} + \varepsilon)$ mit $\hat m = m / (1 - \beta_1^t)$
    und $\hat v = v / (1 - \beta_2^t)$.
    """,
)
def adam_step(w, dw, state, lr, beta1, beta2, eps):
    r"""One step of Adam

    `state` holds the arrays `"m"` and `"v"`, shaped like `w`, and the number `"t"` of steps so far. The given line
    raises $t$ by 1. Then set $m \leftarrow \beta_1 m + (1 - \beta_1) g$ and
    $v \leftarrow \beta_2 v + (1 - \beta_2) g^2$ for the gradient $g$ = `dw`, and at last
    $w \leftarrow w - \mathrm{lr} \cdot \hat m / (\sqrt{\hat v} + \varepsilon)$,
    where $\hat m = m / (1 - \beta_1^t)$ and $\hat v = v / (1 - \beta_2^t)$.
    """
    state["t"] += 1
    ### BEGIN SOLUTION
    state["m"] = beta1 * state["m"] + (1 - beta1) * dw
    state["v"] = beta2 * state["v"] + (1 - beta2) * dw**2
    m_hat, v_hat = state["m"] / (1 - beta1 ** state["t"]), state["v"] / (1 - beta2 ** state["t"])
    w -= lr * m_hat / (np.sqrt(v_hat) + eps)
    ### END SOLUTION


@adam_step.cases
def _(rng):
    for shape, t, settings in [
        (2, 2, (0.1, 0.9, 0.99, 0.01)),
        (3, 0, (0.01, 0.9, 0.999, 1e-8)),
        ((3, 4), int(rng.integers(3, 9)), (0.5, 0.7, 0.8, 0.1)),
    ]:
        w, dw, m, v = (rng.normal(size=shape).round(1) for _ in range(4))
        yield w, dw, {"m": m * (t > 0), "v": v**2 * (t > 0), "t": t}, *settings


@adam_step.alternative
def wholly_in_place(w, dw, state, lr, beta1, beta2, eps):
    m, v = state["m"], state["v"]
    t = state["t"] = state["t"] + 1
    m += (1 - beta1) * (dw - m)
    v += (1 - beta2) * (dw * dw - v)
    w[...] = w - lr / (1 - beta1**t) * m / ((v / (1 - beta2**t)) ** 0.5 + eps)
    return w


def corrected(w, dw, state, beta1, beta2):
    """Updates the state alone, and returns the two moments with their bias corrected."""
    state.update(m=beta1 * state["m"] + (1 - beta1) * dw, v=beta2 * state["v"] + (1 - beta2) * dw**2)
    state["t"] += 1
    return state["m"] / (1 - beta1 ** state["t"]), state["v"] / (1 - beta2 ** state["t"])


@adam_step.mistake(
    en=r"The bias correction is missing: the step takes $\hat m$ and $\hat v$, not $m$ and $v$.",
    de=r"Die Bias-Korrektur fehlt: Der Schritt verwendet $\hat m$ und $\hat v$, nicht $m$ und $v$.",
)
def no_bias_correction(w, dw, state, lr, beta1, beta2, eps):
    corrected(w, dw, state, beta1, beta2)
    w -= lr * state["m"] / (np.sqrt(state["v"]) + eps)


@adam_step.mistake(
    en=r"Your $\varepsilon$ is under the square root. It is added after the root has been taken.",
    de=r"Ihr $\varepsilon$ steht unter der Wurzel. Es wird erst nach dem Wurzelziehen addiert.",
    credit=0.5,
)
def epsilon_under_root(w, dw, state, lr, beta1, beta2, eps):
    m_hat, v_hat = corrected(w, dw, state, beta1, beta2)
    w -= lr * m_hat / np.sqrt(v_hat + eps)


@adam_step.mistake(
    en=r"You keep $\hat m$ and $\hat v$ in `state`, so the next step would correct them again. Keep $m$ and $v$.",
    de=r"Sie speichern $\hat m$ und $\hat v$ in `state`, der nächste Schritt würde sie also erneut korrigieren. "
    "Speichern Sie $m$ und $v$.",
)
def keeps_corrected_moments(w, dw, state, lr, beta1, beta2, eps):
    state["m"], state["v"] = corrected(w, dw, state, beta1, beta2)
    w -= lr * state["m"] / (np.sqrt(state["v"]) + eps)
