import pytest

from autograder.batch.class_report import class_report
from autograder.batch.similarity import Similarity
from autograder.results import ExerciseResult, Quotation, Result

USUAL = "def f(x):\n    return x.sum() / len(x)"
ODD = """def f(x):
    total, count = 0.0, 0
    seen = sorted(x, key=lambda item: abs(item - x[0]))
    for item in seen[::-1]:
        total, count = total + item * 1.0, count + 1
    return total / max(count, 1)"""
DISGUISED = """def f(v):
    order=sorted(v,key=lambda e:abs(e-v[0]))  # first sort
    s,n=0.0,0

    for e in order[::-1]: s,n=s+e*1.0,n+1
    return s/max(n,1)"""
COMMENT = "def f(x):\n    # <b>the trick that we saw on Tuesday morning\n    return %s"


def results(*answers):
    made = []
    for number, answer in enumerate([*answers, *[USUAL] * 20]):
        fields = answer if isinstance(answer, dict) else {"answer": answer}
        exercise = ExerciseResult(**{"id": "f", "status": "passed", "score": 1, "max_score": 1} | fields)
        made.append(Result(assignment="a", student=str(number), score=1, max_score=1, exercises=[exercise]))
    return made


def pairs(*answers, given=()):
    compared = Similarity(given)
    for result in results(*answers):
        compared.add(result)
    return [(pair.students, pair.shared[0].sorts) for pair in compared.pairs(10)]


def test_unusual_code_is_found_under_other_names_order_and_spacing():
    assert pairs(ODD, USUAL, DISGUISED) == [(("0", "2"), ["code"])]


def test_so_are_the_same_comment_and_the_same_free_text():
    assert pairs(COMMENT % "x.mean()", COMMENT % "sum(x)") == [(("0", "1"), ["words"])]
    texts = [f"{start} the curve goes flat like a lazy river" for start in ("Since", "I think that")]
    assert pairs(*({"details": [Quotation(text=text)]} for text in texts)) == [(("0", "1"), ["words"])]


@pytest.mark.parametrize(("answers", "given"), [([ODD] * 8, []), ([ODD, DISGUISED], [ODD])])
def test_what_many_share_or_the_sheet_gives_counts_for_nothing(answers, given):
    assert pairs(*answers, given=given) == []


def test_a_rare_set_of_uncommon_answers_makes_a_pair_though_none_is_rare():
    compared = Similarity()
    for student in range(60):
        # Each of five exercises has six further students with the odd answer, and they have no other.
        exercises = [
            ExerciseResult(
                id=f"f{at}", status="passed", score=1, max_score=1, answer=ODD if is_odd else USUAL
            )
            for at in range(5)
            for is_odd in [student >= 58 or student // 6 == at]
        ]
        compared.add(Result(assignment="a", student=str(student), score=5, max_score=5, exercises=exercises))
    (pair,) = compared.pairs(10)
    assert pair.students == ("58", "59")
    assert [(own.sharers, own.answers) for own in pair.shared] == [(8, (ODD, ODD))] * 5


def test_the_report_shows_both_answers_as_text():
    page = class_report(results(COMMENT % "x.mean()", COMMENT % "sum(x)"), lambda result: result.student)
    assert page.count("# &lt;b&gt;the trick") == 2 and "only these two" in page
