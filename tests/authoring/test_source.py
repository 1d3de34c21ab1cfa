"""Each sample must run by itself, and do what the author's function does."""

import numpy as np

from tests.authoring.courses import DOUBLE, make_course


def run_samples(course, name):
    (exercise,) = (own for own in course.assignment("sheet").exercises if own.id == name)
    answers = []
    for sample in exercise.samples():
        namespace = {}
        exec(sample.source, namespace)
        answers.append(namespace[name])
    return answers


def test_mistakes_may_build_on_the_solution(tmp_path):
    mistakes = """
    def plus_one(x):
        return double(x) + 1

    @double.mistake(en="Hint")
    def too_much(x):
        return 2 * double(x)

    @too_much.variant
    def _(x):
        return plus_one(x)

    @too_much.variant
    def _(x):
        return 10 * x
    """
    answers = run_samples(make_course(tmp_path, DOUBLE, mistakes), "double")
    assert [answer(3) for answer in answers] == [6, 12, 7, 30]


def test_recursion_stays_recursion(tmp_path):
    factorial = """
    @exercise(en="Factorial")
    def factorial(n):
        return n * factorial(n - 1) if n else 1
    """
    course = make_course(tmp_path, factorial)
    assert run_samples(course, "factorial")[0](4) == 24
    assert course.assignment("sheet").exercises[0].samples()[0].source.count("def ") == 1


def test_constants_helpers_and_decorators_come_along(tmp_path):
    shared = "import numpy\nSIZE = 3\nGRID = numpy.arange(SIZE)\ndef total(v):\n    return v.sum()\n"
    source = """
    from functools import cache
    from ._shared import GRID, total as add_up

    LOW, HIGH = 1, 10
    scale = lambda v: HIGH * v

    @cache
    def offset():
        return LOW

    @exercise(en="Weigh")
    @np.errstate(all="ignore")
    def weigh(x):
        return add_up(scale(GRID) * x) + offset() + np.exp(-1 / np.float64(0))
    """
    (answer,) = run_samples(make_course(tmp_path, source, _shared=shared), "weigh")
    assert answer(np.ones(3)) == 31


def test_classes_of_one_name_are_told_apart(tmp_path):
    source = """
    from torch import nn

    @module(en="Scale")
    class Scale(nn.Module):
        def forward(self, x):
            return x

    @Scale.mistake(en="Hint")
    class too_large(Scale):
        def forward(self, x):
            return 2 * super().forward(x)

    @too_large.variant
    class _(Scale):
        def forward(self, x):
            return 3 * x

    @too_large.variant
    class _(Scale):
        def forward(self, x):
            return 4 * x
    """
    assert [answer()(1) for answer in run_samples(make_course(tmp_path, source), "Scale")] == [1, 2, 3, 4]
