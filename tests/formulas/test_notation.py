"""Sums, vectors, matrices, integrals and limits, in each notation: the pairs of pairs.txt."""

from pathlib import Path

import pytest

from autograder import compare_formulas
from autograder.formulas import ReadError


def labelled_pairs():
    for line in Path(__file__).with_name("pairs.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("[") and ": " in line:
            declared, _, defined = line[1:-1].partition(" | ")
            variables = dict(item.split(": ") for item in declared.split("; "))
            definitions = defined.split("; ") if defined else []
        elif line[:2] in ("= ", "≠ ", "! "):
            yield pytest.param(line[0], line[2:], reference, variables, definitions, id=line)  # noqa: F821
        elif line and not line.startswith("#"):
            reference = line  # noqa: F841


@pytest.mark.parametrize(("label", "answer", "reference", "variables", "definitions"), list(labelled_pairs()))
def test_pairs(label, answer, reference, variables, definitions):
    if label == "!":
        with pytest.raises(ReadError) as caught:
            compare_formulas(answer, reference, variables, definitions=definitions)
        assert caught.value.problem.startswith(("shapes", "index")), str(caught.value)
    else:
        assert compare_formulas(answer, reference, variables, definitions=definitions).equal is (label == "=")
