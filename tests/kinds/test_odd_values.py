"""Whatever an answer returns, or a forger sends, it gets a score and an explanation that can be shown."""

import contextlib
import json

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from hypothesis import HealthCheck, Phase, example, given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from autograder.checks.observations import Observation
from autograder.checks.protocol import Context, Score
from autograder.engine import explaining
from autograder.engine.in_process import grade_objects
from autograder.report.text import details_text
from autograder.values import types, wire
from tests.authoring.courses import make_course
from tests.kinds import test_results, test_steps

seeded = settings(
    derandomize=True,
    phases=[Phase.explicit, Phase.generate],
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
shapes = arrays.array_shapes(min_dims=0, max_dims=3, min_side=0, max_side=4)
numeric = arrays.arrays(st.sampled_from(["bool", "int8", "uint64", "f2", "f4", "f8", "c16"]), shapes)
leaves = st.one_of(
    st.none(),
    st.integers() | st.booleans() | st.sampled_from([400, 5000]).map(lambda digits: 10**digits),
    st.floats(),
    st.complex_numbers(),
    st.text(max_size=3) | st.binary(max_size=2),
    numeric,
    numeric.map(types.Tensor),
    arrays.arrays("U2", shapes),
    st.sets(st.integers() | st.floats() | st.text(max_size=1) | st.none(), max_size=3),
    st.sampled_from([object, range(3), scipy.sparse.eye(3), pd.DataFrame(), pd.Series([1.0, None, "x"])]),
    arrays.arrays("f8", (2, 1)).map(lambda numbers: pd.DataFrame(numbers, columns=["x"], index=["a", "b"])),
)
odd = st.recursive(
    leaves,
    lambda inner: st.one_of(
        st.lists(inner, max_size=4),
        st.tuples(inner, inner),
        st.dictionaries(st.sampled_from(["w", "state", "v", "return", 1, None]), inner, max_size=3),
    ),
    max_leaves=5,
)
TAGS = "dict array tensor tuple float int complex bytes opaque set mapping stream objects sparse series frame"
forged = st.recursive(
    st.none()
    | st.integers()
    | st.floats()
    | st.sampled_from(["float64", "str", "", "AAAAAAAA+H8=", "\ud800"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(TAGS.split()), inner, min_size=1, max_size=1)
    ),
    max_leaves=8,
)


@pytest.fixture(scope="module")
def foreign(tmp_path_factory):
    return make_course(tmp_path_factory.mktemp("course"), test_results.SHEET, test_steps.SHEET).checks(
        "sheet"
    )


def judge_everywhere(checks, value):
    for check in checks.exercises:
        keys = [step.key for case in check.spec.all_cases() for step in getattr(case, "steps", ())]
        steps = {"steps": {key: {"label": key[:-2], "statement": 0, "value": value} for key in keys}}
        seen = Observation(value=steps if any(keys) else value)
        context = Context(check.id, checks.limits, 1, observe=lambda request, seen=seen: [seen])
        with np.errstate(all="ignore"):
            score = check.spec.score([seen] * len(check.spec.all_cases()), context)
            assert details_text([*score.explain().details, *score.details], "de").encode()
        assert 0 <= score.credit <= 1 and score.status != "grader_error"


def test_no_result_makes_scoring_or_explaining_raise(checks, foreign):
    @settings(seeded, max_examples=120)
    @example((np.array([], bool), None))
    @given(odd)
    def holds(value):
        for own in (checks, foreign):
            judge_everywhere(own, wire.as_received(value))

    holds()


def test_a_forged_reply_is_refused_or_can_be_judged(foreign):
    @settings(seeded, max_examples=300)
    @given(forged)
    def holds(node):
        with contextlib.suppress(wire.WireError):
            value = wire.loads(json.dumps(node).encode())
            judge_everywhere(foreign.model_copy(update={"exercises": foreign.exercises[6:12]}), value)

    holds()


def test_nor_does_what_a_loop_returns(checks, assignment):
    solution = next(own.solution for own in assignment.exercises if own.id == "train_linear")

    @settings(seeded, max_examples=20)
    @given(odd)
    def holds(value):
        (result,) = grade_objects(checks, {"train_linear": lambda *args: [solution(*args), value][1]})
        assert (result.status, explaining.UNEXPLAINED in result.details) == ("partial", False)

    holds()


def endless():
    while True:
        pass


@pytest.mark.parametrize("explain", [lambda: 1 / 0, endless])
def test_an_explanation_that_fails_leaves_the_score(monkeypatch, explain):
    monkeypatch.setattr(explaining, "BUDGET_SECONDS", 0.05)
    found = explaining.explained("f", Score("partial", 0.5, explain=explain))
    assert (found.status, found.credit, found.details) == ("partial", 0.5, [explaining.UNEXPLAINED])


def test_a_loop_that_squeezes_its_losses_passes(checks, assignment):
    solution = next(own.solution for own in assignment.exercises if own.id == "train_linear")
    (result,) = grade_objects(checks, {"train_linear": lambda *args: np.squeeze(solution(*args))})
    assert result.status == "passed"
