"""The domains of vectors, matrices and indices, and the fixed values that are drawn from them."""

import math
import random
import re
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from autograder.formulas.domains import Domain, DomainName, domain_text, read_domain
from autograder.formulas.vocabulary import SCALAR, VARIABLE_NAME, Shape, canonical, size_name

MAX_SIZE = 8
"""Of a size that is given as a number."""
_SIZE = r"(?:[^\W\d]\w*(?:[-+][1-2])?|[1-9][0-9]*)"
_ARRAY = re.compile(rf"(?:vector\(({_SIZE})|matrix\(({_SIZE}),({_SIZE}))(?:,(.+))?\)")
_INDEX = re.compile(rf"index\(({_SIZE})\)")
_STRUCTURES = {"simplex": "positive", "onehot": "real", "symmetric": "real", "spd": "real"}
_SETTINGS = ((2, 3, 4, 5), (3, 2, 5, 4), (4, 5, 3, 2), (5, 3, 2, 4))
"""The values of the sizes. Of any two of the first four, each is the larger one in some setting."""
_WHOLE_NUMBERS = [Fraction(value) for value in (1, 2, -1, 3, -2, 1, 2, -1)]
_QUARTERS = [Fraction(value, 4) for value in (1, 2, 3)]

Rows = list[list[Fraction]]


@dataclass(frozen=True)
class ArrayDomain:
    shape: Shape
    entries: Domain
    structure: str = ""
    index_of: str = ""
    """Where the values are indices: the size up to which they run."""


Domains = tuple[tuple[str, Domain | ArrayDomain], ...]


def read_domains(variables: Mapping[str, DomainName]) -> Domains:
    """By name. Each size is among them, whether it is declared or not."""
    domains = {canonical(name): _read(domain_text(domain)) for name, domain in variables.items()}
    arrays = [domain for domain in domains.values() if isinstance(domain, ArrayDomain)]
    for name in {size_name(size) for domain in arrays for size in (*domain.shape, domain.index_of)} - {""}:
        if isinstance(domains.get(name), ArrayDomain):
            raise ValueError(f"{name!r} is no size, since it is declared as an array or index")
        domains[name] = read_domain("natural")
    for name in domains:
        if not VARIABLE_NAME.fullmatch(name):
            raise ValueError(f"{name!r} is no name for a variable: use letters and a subscript, as in x_1")
    return tuple(sorted(domains.items()))


@lru_cache(maxsize=256)
def _read(text: str) -> Domain | ArrayDomain:
    compact = text.replace(" ", "")
    if match := _INDEX.fullmatch(compact):
        return ArrayDomain(SCALAR, read_domain("natural"), index_of=_size(match[1]))
    if not (match := _ARRAY.fullmatch(compact)):
        return read_domain(text)
    shape = (_size(match[1] or match[2]), _size(match[3] or "1"))
    kind = match[4] or "real"
    if kind in ("symmetric", "spd") and shape[0] != shape[1]:
        raise ValueError(f"{text!r} is no domain: only a square matrix can be {kind}")
    if index := _INDEX.fullmatch(kind):
        return ArrayDomain(shape, read_domain("natural"), index_of=_size(index[1]))
    return ArrayDomain(shape, read_domain(_STRUCTURES.get(kind, kind)), kind if kind in _STRUCTURES else "")


def _size(text: str) -> str:
    if text.isdigit() and int(text) > MAX_SIZE:
        raise ValueError(f"{text} is no size that can be checked: give a number up to {MAX_SIZE}, or a name")
    return canonical(text)


def settings(sizes: tuple[str, ...]) -> list[dict[str, int]]:
    """The values that the sizes take together. Released fingerprints rest on them."""
    rows = _SETTINGS if sizes else _SETTINGS[:1]
    return [
        {name: row[(place + place // 4 * (number + 1)) % 4] for place, name in enumerate(sizes)}
        for number, row in enumerate(rows)
    ]


def length(size: str, setting: Mapping[str, int]) -> int:
    name = size_name(size)
    return max(setting.get(name, 0) + int(size[len(name) :] or 0), 1)


@lru_cache(maxsize=4096)
def drawn(
    name: str, domain: ArrayDomain, rows: int, columns: int, classes: int, seed: int, scale: Fraction
) -> Rows:
    """The entries of one variable at one point. Released fingerprints rest on them.

    Seeds -1 and -2 give round numbers to show. Of the others, some put all entries of all variables between 0
    and 1, and some those of one variable, so that `ln(p)` and `ln(1 - p)` have a value for a real vector p.
    """
    draw = random.Random(f"{name} {rows} {columns} {seed}").random
    kinds = ("unit", "mixed", "unit", "positive", "negative", "mixed")
    kind = (
        ("unit", "mixed", "unit", "mixed", "positive")[seed]
        if 0 <= seed < 5
        else kinds[math.floor(draw() * 6)]
    )
    entries = domain.entries
    if entries.whole or None not in (entries.low, entries.high):
        kind = "mixed"
    simple = [
        value for value in (_WHOLE_NUMBERS if seed == -1 else _QUARTERS) if value in entries
    ] or entries.simple()

    def entry() -> Fraction:
        if domain.index_of:
            return Fraction(1 + math.floor(draw() * classes))
        if seed < 0:
            return simple[math.floor(draw() * len(simple))]
        share = Fraction(2**26 + math.floor(draw() * 14 * 2**26), 2**30)
        sign = -1 if kind == "negative" or (kind == "mixed" and draw() < 0.5) else 1
        return entries.place(sign * scale * share * (1 if kind == "unit" else 2))

    return _structured([[entry() for _ in range(columns)] for _ in range(rows)], domain.structure)


def _structured(rows: Rows, structure: str) -> Rows:
    size = range(len(rows))
    if structure in ("simplex", "onehot") and len(rows[0]) == 1 < len(rows):
        return [[value] for value in _structured([[value for (value,) in rows]], structure)[0]]
    match structure:
        case "simplex":
            return [[value / sum(row) for value in row] for row in rows]
        case "onehot":
            return [[Fraction(place == row.index(max(row))) for place in range(len(row))] for row in rows]
        case "symmetric":
            return [[rows[min(i, j)][max(i, j)] for j in size] for i in size]
        case "spd":
            return [
                [sum((rows[i][k] * rows[j][k] for k in size), Fraction(i == j)) for j in size] for i in size
            ]
    return rows
