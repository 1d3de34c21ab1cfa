import torch
from torch import nn

from autograder.authoring import module


@module(
    points=4,
    forbid=["torch.nn.functional.multi_head_attention_forward"],
    de=r"""Multi-Head-Attention

    Schreiben Sie ein `nn.Module` für Multi-Head-Attention. `query` hat die Form `(n, q, embed_dim)`, `key` und
    `value` haben `(n, k, embed_dim)`.

    1. Schicken Sie jedes der drei durch eine eigene trainierbare affine Abbildung von `embed_dim` nach `embed_dim`,
       mit Bias.
    2. Zerlegen Sie die Merkmale in `num_heads` aufeinanderfolgende Blöcke der Größe $d$, einen je Kopf.
    3. In jedem Kopf sind die Gewichte der Softmax von $Q K^\top / \sqrt{d}$ über die Keys, und das Ergebnis ist
       das Produkt der Gewichte mit $V$.
    4. Setzen Sie die Ergebnisse der Köpfe wieder nebeneinander und schicken Sie sie durch eine vierte solche
       Abbildung.

    `mask` ist `None` oder ein boolescher Tensor der Form `(n, q, k)`, der `True` ist, wo eine Query einen Key sehen
    darf. Jeder andere Key erhält das Gewicht 0, und die übrigen summieren sich weiter zu 1. Jede Query darf
    mindestens einen Key sehen. Es gibt kein Dropout. Geben Sie das Paar aus der Ausgabe der Form
    `(n, q, embed_dim)` und den Gewichten der Form `(n, num_heads, q, k)` zurück. `n`, `q` und `num_heads` können
    jeweils 1 sein. Verwenden Sie nicht `nn.MultiheadAttention`.
    """,
)
class MultiHeadAttention(nn.Module):
    r"""Multi-head attention

    Write an `nn.Module` for multi-head attention. `query` has the shape `(n, q, embed_dim)`, and `key` and `value`
    have `(n, k, embed_dim)`.

    1. Pass each of the three through a trainable affine map of its own, from `embed_dim` to `embed_dim`, with a bias.
    2. Cut the features into `num_heads` consecutive blocks of size $d$, one for each head.
    3. In each head, the weights are the softmax of $Q K^\top / \sqrt{d}$ over the keys, and the result is the weights
       times $V$.
    4. Put the heads' results side by side again, and pass them through a fourth such affine map.

    `mask` is `None`, or a boolean tensor of shape `(n, q, k)` that is `True` where a query may look at a key. Every
    other key gets the weight 0, and the rest still sum to 1. Each query may look at one key at least. There is no
    dropout. Return the pair of the output, of shape `(n, q, embed_dim)`, and the weights, of shape
    `(n, num_heads, q, k)`. Each of `n`, `q` and `num_heads` may be 1. Do not use `nn.MultiheadAttention`.
    """

    def __init__(self, embed_dim, num_heads):
        super().__init__()
        self.num_heads, self.scale = num_heads, (embed_dim / num_heads) ** -0.5
        self.query, self.key, self.value, self.output = (nn.Linear(embed_dim, embed_dim) for _ in "qkvo")

    def heads(self, x):
        return torch.stack(x.chunk(self.num_heads, dim=2), dim=1)

    def forward(self, query, key, value, mask=None):
        scores = self.heads(self.query(query)) @ self.heads(self.key(key)).mT * self.scale
        if mask is not None:
            scores = scores.masked_fill(~mask[:, None], -torch.inf)
        weights = scores.softmax(dim=3)
        results = weights @ self.heads(self.value(value))
        return self.output(torch.cat(results.unbind(1), dim=2)), weights


def sequences(rng, n, q, k, size):
    return [rng.normal(size=(n, length, size)) for length in (q, k, k)]


def some_keys(rng, n, q, k):
    """Each query sees some keys, but not all."""
    return rng.random((n, q, k)).argsort(axis=2) < rng.integers(1, k, size=(n, q, 1))


@MultiHeadAttention.cases("without a mask", "ohne Maske")
def _(rng):
    yield 6, 2, *sequences(rng, 2, 3, 4, 6)
    yield 4, 1, *sequences(rng, 1, 1, 3, 4)


@MultiHeadAttention.cases("with a mask", "mit Maske")
def _(rng):
    yield 6, 3, *sequences(rng, 2, 4, 5, 6), some_keys(rng, 2, 4, 5)


@MultiHeadAttention.alternative
class Stacked(nn.Module):
    def __init__(self, embed_dim, num_heads):
        super().__init__()
        self.output, self.inputs = nn.Linear(embed_dim, embed_dim), nn.Linear(embed_dim, 3 * embed_dim)
        self.num_heads = num_heads

    def forward(self, query, key, value, mask=None):
        q, k, v = (
            self.inputs(x).chunk(3, -1)[at].unflatten(-1, (self.num_heads, -1))
            for at, x in enumerate((query, key, value))
        )
        scores = torch.einsum("nqhd,nkhd->nhqk", q, k) / q.shape[-1] ** 0.5
        weights = (scores if mask is None else scores - 1e9 * ~mask.unsqueeze(1)).softmax(-1)
        return self.output(torch.einsum("nhqk,nkhd->nqhd", weights, v).flatten(2)), weights


@MultiHeadAttention.mistake(
    en=r"Your scores are not divided by $\sqrt{d}$, where $d$ is the size of one head.",
    de=r"Ihre Scores sind nicht durch $\sqrt{d}$ geteilt, wobei $d$ die Größe eines Kopfes ist.",
    credit=0.5,
)
class wrong_scale(MultiHeadAttention):
    def __init__(self, embed_dim, num_heads):
        super().__init__(embed_dim, num_heads)
        self.scale = 1


@wrong_scale.variant
class _(MultiHeadAttention):
    def __init__(self, embed_dim, num_heads):
        super().__init__(embed_dim, num_heads)
        self.scale = embed_dim**-0.5


@MultiHeadAttention.mistake(
    en="You hide the keys where `mask` is `True`. Those are the ones that a query may look at.",
    de="Sie verbergen die Keys, bei denen `mask` `True` ist. Gerade diese darf eine Query sehen.",
)
class inverted_mask(MultiHeadAttention):
    def forward(self, query, key, value, mask=None):
        return super().forward(query, key, value, None if mask is None else ~mask)


MultiHeadAttention.equivalent_mutant(
    "embed_dim / num_heads", "embed_dim // num_heads", reason="The heads divide the features evenly."
)
