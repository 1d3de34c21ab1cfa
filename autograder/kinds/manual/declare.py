"""Declares an item that a tutor scores."""

import inspect
import math
from collections.abc import Mapping

from autograder.errors import AuthorError
from autograder.exercises.base import Exercise, Sample, Seeds, bilingual
from autograder.i18n import translate
from autograder.kinds.manual.spec import ManualSpec
from autograder.results import Language, Message, Text, say


class Manual(Exercise):
    def __init__(
        self, points: float, text: Text, rubric: Mapping[str, float], answer: str, plot: bool
    ) -> None:
        super().__init__(points, text)
        is_sound = isinstance(rubric, Mapping) and all(
            isinstance(item, str)
            and isinstance(worth, int | float)
            and math.isfinite(worth)
            and abs(worth) <= points
            for item, worth in rubric.items()
        )
        if not is_sound:
            raise AuthorError(
                f'a rubric is like {{"names the cause": 1}}, with at most {points:g} points for an item'
            )
        self._rubric, self._answer, self._plot = dict(rubric), inspect.cleandoc(answer), plot

    def stub(self, language: Language) -> str:
        if self._plot:
            return f"def {self.id}():\n    # {translate('sheet-your-code', language)}\n    raise NotImplementedError"
        return f'# {translate("manual-stub", language)}\n{self.id} = r"""\n\n"""'

    def markdown_stub(self, language: Language) -> str | None:
        return None if self._plot else translate("manual-placeholder", language)

    def rules(self) -> list[Message]:
        return [say("manual-rule-plot" if self._plot else "manual-rule")]

    def freeze(self, seeds: Seeds) -> ManualSpec:
        if seeds.hidden is None:
            return ManualSpec(plot=self._plot)
        return ManualSpec(plot=self._plot, rubric=self._rubric, model_answer=self._answer)

    def samples(self) -> list[Sample]:
        if self._plot:
            source = f"def {self.id}():\n    import matplotlib.pyplot as plt\n\n    plt.plot([0, 1])\n"
        else:
            source = f"{self.id} = {self._answer or '; '.join(self._rubric) or 'An answer.'!r}\n"
        return [Sample("reference", self.id, source)]

    def written_answer(self) -> str:
        return self._answer


def manual(
    *,
    points: float,
    en: str | None = None,
    de: str | None = None,
    rubric: Mapping[str, float] | None = None,
    answer: str = "",
    plot: bool = False,
) -> Manual:
    """Free text with maths or, with `plot`, a figure. Only tutors see the `rubric` and your own `answer`."""
    return Manual(points, bilingual(en, de), rubric or {}, answer, plot)
