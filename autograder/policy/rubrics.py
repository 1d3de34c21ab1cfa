"""Rubrics, and the marks that tutors give by them."""

from collections.abc import Mapping
from math import inf
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from autograder.fields import MAY_BE_BLANK, Settings
from autograder.policy.decisions import DECIMAL_COMMA, OneOrMore, Override, Score

Worth = Annotated[float, Field(allow_inf_nan=False), DECIMAL_COMMA]


class Rubric(Settings):
    start: Score = 0
    """The points to which the items are added."""
    items: Annotated[dict[str, Worth], MAY_BE_BLANK] = Field(default_factory=dict)
    """By their words. One that is worth 0 is a reusable comment."""

    @classmethod
    def of(cls, items: Mapping[str, float], most: float) -> Self:
        """An author's rubric. One that only deducts starts from full marks."""
        deducts = max(items.values(), default=0) <= 0 and any(items.values())
        return cls(start=most if deducts else 0, items=dict(items))


class Mark(Settings):
    """What a tutor enters for an answer. Without a score of its own, it follows the rubric."""

    score: Annotated[Score | None, BeforeValidator(lambda value: None if value == "" else value)] = None
    rubric: OneOrMore = []
    comment: str = ""
    answer: str = ""

    @model_validator(mode="after")
    def _gives_points(self) -> Self:
        if self.score is None and not self.rubric:
            raise ValueError("it needs a `score`, or items under `rubric`")
        return self

    @classmethod
    def of(cls, override: Override | None) -> Self | None:
        if override is None:
            return None
        score = None if override.follows_rubric else override.score
        return cls(
            score=score, rubric=list(override.rubric), comment=override.comment, answer=override.answer
        )

    def scored(self, rubric: Rubric, most: float = inf) -> Override:
        """Raises KeyError for an item that the rubric lacks."""
        items = {item: rubric.items[item] for item in self.rubric}
        total = round(min(max(rubric.start + sum(items.values()), 0), most), 6)
        return Override(
            score=total if self.score is None else self.score,
            comment=self.comment,
            rubric=items,
            follows_rubric=self.score is None,
            answer=self.answer,
        )
