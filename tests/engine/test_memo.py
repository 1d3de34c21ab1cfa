"""Equal observations are judged once, and nothing else is taken for equal."""

from dataclasses import replace

import pytest

from autograder.checks.protocol import Context, Explanation, Request, Score
from autograder.config import Limits
from autograder.engine.memo import Memo, scored_once
from autograder.kinds.function import score as scoring

CONTEXT = Context("odds", Limits(), 3, {"sigmoid": Score("passed", 1)}, ["p"])


class Check:
    """Counts its scorings. It runs the answer again in the step that `asks` names."""

    def __init__(self, asks=""):
        self.asks, self.scorings = asks, 0

    def score(self, context):
        def explain():
            if self.asks == "explain":
                context.observe(Request([]))
            return Explanation(mistake=f"number {self.scorings}")

        self.scorings += 1
        if self.asks == "score":
            context.observe(Request([]))
        return Score("failed", explain=explain)

    def judge(self, digests=(b"a",), context=CONTEXT):
        return scored_once(self, digests, context, self.score).explain().mistake


def test_equal_observations_share_their_score_and_explanation():
    check = Check()
    assert [check.judge(), check.judge(), check.judge((b"b",))] == ["number 1", "number 1", "number 2"]
    other = Check()
    other.judge()
    assert other.scorings == 1


@pytest.mark.parametrize(
    "change",
    [
        {"parameters": ["q"]},
        {"earlier": {}},
        {"earlier": {"sigmoid": Score("passed", 1, "follow_through")}},
        {"earlier": {"sigmoid": Score("failed")}},
        {"limits": Limits(memory_mb=64)},
        {"seconds": 1},
    ],
)
def test_another_context_is_judged_anew(change):
    check = Check()
    assert [check.judge(), check.judge(context=replace(CONTEXT, **change))] == ["number 1", "number 2"]


@pytest.mark.parametrize("step", ["score", "explain"])
def test_what_ran_the_answer_again_is_not_kept(step):
    check = Check(asks=step)
    assert [check.judge(), check.judge()] == ["number 1", "number 2"]


def test_what_was_used_least_recently_is_forgotten():
    memo = Memo(2)
    memo.put("a", 1)
    memo.put("b", 2)
    memo.get("a")
    memo.put("c", 3)
    assert [memo.get(key) for key in "abc"] == [1, None, 3]


def test_each_student_keeps_their_own_source(judge, monkeypatch):
    first = judge("odds", "def odds(p):\n    return p / (1 + p)")
    with monkeypatch.context() as patch:
        patch.setattr(scoring, "score", lambda *_: pytest.fail("judged again"))
        second = judge("odds", "def odds(p):\n    return p / (p + 1)")
    assert first.status == "failed"
    assert (second.status, second.behaviour) == (first.status, first.behaviour)
    assert "(p + 1)" in second.answer
    assert judge("odds", "def odds(p):\n    return p / (1 - p)").status == "passed"
