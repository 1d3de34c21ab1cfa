"""Judges a loop whose optimiser the task fixes: its weights and reported losses must be those of plain SGD."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from autograder.checks.code import KnownMistake
from autograder.checks.exceptions import Diagnosis
from autograder.checks.figures import curve, loss_plot
from autograder.checks.observations import Observation
from autograder.checks.protocol import Context, Explanation, Score
from autograder.checks.trials import (
    Trial,
    diagnose_exceptions,
    explain_trials,
    failing,
    known_mistake,
    make_trials,
    score_trials,
    shown_trial,
)
from autograder.kinds.training.runs import Run, read_run
from autograder.kinds.training.spec import TrainingSpec
from autograder.results import Detail, Example, say
from autograder.values.compare import matches
from autograder.values.show import show


def score(spec: TrainingSpec, observations: Sequence[Observation], context: Context) -> Score:
    trials = make_trials(spec, observations, lambda case, run: run.is_right, read_run)
    trains_right = len(trials) == len(spec.cases) and all(
        t.value and t.value.weights_are_right for t in trials
    )
    known = known_mistake(spec, trials, _behaves_like)
    explain = partial(_explain, spec, context, trials, known)
    return score_trials(spec, trials, explain=explain, known=known, minor_fault=trains_right)


def _behaves_like(trial: Trial, output: Any) -> bool:
    run = trial.value
    return matches(run and [run.weights, run.losses], output, 1e-4, nan_alike=True)


def _explain(
    spec: TrainingSpec, context: Context, trials: Sequence[Trial], known: KnownMistake | None
) -> Explanation:
    return explain_trials(
        spec,
        context,
        trials,
        shown=shown_trial(trials, lambda trial: trial.case.args[4]),
        example=partial(_example, context.name),
        diagnose=partial(_diagnose, spec, trials),
        known=known,
        figures=_figures(spec, trials),
    )


def _diagnose(spec: TrainingSpec, trials: Sequence[Trial]) -> Diagnosis | None:
    from autograder.kinds.training.faults import diagnose

    # Many errors strike only in the second epoch.
    if found := diagnose_exceptions([trial for trial in trials if trial.case.args[4] > 1]):
        return found
    return diagnose(spec, trials) if all(trial.value for trial in trials) else None


def _example(name: str, trial: Trial) -> list[Detail]:
    _, x, y, rate, epochs = trial.case.args
    call = f"{name}(model, X, y, {rate}, {epochs})  # X: {x.array.shape}, y: {y.array.shape}"
    run: Run | None = trial.value
    if run is None:
        return [Example(call=call, printed="" if trial.seen.stop else trial.seen.printed)]
    if run.weights_are_right:
        expected = show(trial.case.expected["losses"].tolist())
        return [
            Example(
                call=call,
                expected=expected,
                actual=show(run.seen.returned if run.losses is None else run.losses.tolist()),
            )
        ]
    call = f"# model.parameters(): {show(run.start.tolist(), 5)}\n{call}\nmodel.parameters()"
    expected = show(trial.case.expected["weights"].tolist(), 5)
    return [Example(call=call, expected=expected, actual=show(run.weights.tolist(), 5))]


def _figures(spec: TrainingSpec, trials: Sequence[Trial]) -> list[Detail]:
    """The longest public run that shows the fault. The student's losses come from their weights."""
    public = [trial for trial in failing(trials) or trials if trial.value and not trial.case.hidden]
    if not public:
        return []
    trial = max(public, key=lambda trial: trial.case.args[4])
    run: Run = trial.value
    expected, epochs = trial.case.expected, run.epochs
    reference = np.append(expected["losses"], expected["final_loss"])
    if run.weights_are_right:
        # They are the reference's weights, whose losses are known: a passing self-check needs no PyTorch here.
        final, losses = expected["final_loss"], list(reference)
    else:
        from autograder.networks.losses import Landscape

        landscape = Landscape(trial.case.args, spec.loss)
        final = landscape.loss(run.weights)
        losses = [landscape.loss(weights) for weights in run.path[: epochs + 1]]
        losses += [final] * (epochs + 1 - len(losses))
    own = curve("student", range(len(losses)), losses)
    amounts = {"loss": final, "reference": expected["final_loss"], "optimum": expected["optimum"]}
    return [
        say("training-gap", epochs=epochs, **{name: f"{amount:.4g}" for name, amount in amounts.items()}),
        loss_plot(own, curve("reference", range(epochs + 1), reference), expected["optimum"]),
    ]
