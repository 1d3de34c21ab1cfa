"""The frozen check of a figure: that of a function with steps, whose feedback shows the picture too."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from autograder.checks.observations import Observation
from autograder.checks.pictures import pictures_in
from autograder.checks.protocol import Context, Score
from autograder.kinds.function.spec import FunctionSpec
from autograder.results import say


class PlotSpec(FunctionSpec):
    kind: str = "plot"

    @property
    def display_libraries(self) -> Sequence[str]:
        return ["matplotlib"]

    @property
    def search_budget(self) -> int:
        """Drawing takes a hundred times as long as a call, and the picture shows the fault better than a line."""
        return 0

    def probe_options(self, indices: Sequence[int] = (), seconds: float = 0) -> dict[str, Any]:
        """Only public cases are rendered: a picture of a hidden one would show its inputs."""
        is_public = bool(indices) and not any(self.cases[index].hidden for index in indices)
        return super().probe_options() | {"rendered": is_public}

    def score(self, observations: Sequence[Observation], context: Context) -> Score:
        from autograder.kinds.function.trials import trials_of

        found = super().score(observations, context)
        public = [at for at, case in enumerate(self.cases) if not case.hidden and observations[at].finished]
        public.sort(key=lambda at: all(trial.passed for trial in trials_of(self, at, observations[at])))
        values = [observations[at].value for at in public[:1]]
        pictures = [picture for value in values for picture in pictures_in(value)]
        is_blank = found.status != "passed" and any(
            isinstance(v, dict) and v.get("is_blank") is True for v in values
        )
        notes = [say("plot-nothing", "hint")] if is_blank else []
        return replace(found, details=[*notes, *pictures, *found.details])


SPEC = PlotSpec
