"""Says what is wrong with a training loop, with a case that shows it and a plot of its loss."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from autograder.checks.code import KnownMistake
from autograder.checks.exceptions import Diagnosis, named
from autograder.checks.figures import curve, loss_plot
from autograder.checks.protocol import Context, Explanation
from autograder.checks.trials import Trial, diagnose_exceptions, explain_trials, failing, shown_trial
from autograder.kinds.training.runs import Run
from autograder.kinds.training.spec import Argument, TrainingCase, TrainingSpec
from autograder.results import Detail, Example, say
from autograder.values.show import show
from autograder.values.types import Tensor


def explain(
    spec: TrainingSpec,
    context: Context,
    trials: Sequence[Trial],
    known: KnownMistake | None,
    only_printing: bool,
) -> Explanation:
    return explain_trials(
        spec,
        context,
        trials,
        shown=shown_trial(trials, lambda trial: (_diverges(trial.case), _updates(trial))),
        example=partial(_example, spec, context.name),
        diagnose=lambda: named("print_fails", "training") if only_printing else _diagnose(trials),
        known=known,
        figures=_figures(trials),
    )


def _updates(trial: Trial) -> int:
    return len(trial.case.target.plan.sizes)


def _diverges(case: TrainingCase) -> bool:
    """On such a case a wrong loop may look better than the right one, so it is the last to be shown."""
    return case.optimum is not None and bool(case.curve[-1] > case.curve[0])


def _diagnose(trials: Sequence[Trial]) -> Diagnosis | None:
    from autograder.kinds.training.faults import diagnose

    # Many errors strike only in the second update.
    if found := diagnose_exceptions([trial for trial in trials if _updates(trial) != 1]):
        return found
    return diagnose(trials) if all(trial.value for trial in trials) else None


def _call(spec: TrainingSpec, name: str, case: TrainingCase) -> str:
    values, notes = [], []
    for parameter, argument in zip(spec.parameters, case.arguments, strict=False):
        is_plain = argument.role == "value" and isinstance(argument.value, int | float | str | None)
        values.append(show(argument.value) if is_plain else parameter)
        if note := _note(argument):
            notes.append(f"{parameter}: {note}")
    return f"# {', '.join(notes)}\n" * bool(notes) + f"{name}({', '.join(values)})"


def _note(argument: Argument) -> str:
    value = argument.value
    if argument.role == "loader":
        return f"{value['columns'][0].array.shape}, batch_size={value['batch_size']}"
    if argument.role in ("optimiser", "scheduler", "criterion"):
        return str(value["name"].rpartition(".")[2])
    return str(value.array.shape) if isinstance(value, Tensor) else ""


def _example(spec: TrainingSpec, name: str, trial: Trial) -> list[Detail]:
    call = _call(spec, name, trial.case)
    run: Run | None = trial.value
    if run is None:
        return [Example(call=call, printed="" if trial.seen.stop else trial.seen.printed)]
    if run.seen.was_cut or (run.target.plan.draws_batches and run.batch_fault):
        sizes = [len(batch) for batch in run.seen.batch_of_each_update]
        if sizes == run.target.plan.sizes:
            return [Example(call=call), say("training-first-rows", rows=_first_rows(run))]
        return [
            Example(call=call),
            say("training-batch-sizes", expected=show(run.target.plan.sizes), actual=show(sizes)),
        ]
    notes: list[Detail] = [say("training-own-batches")] if run.target.plan.draws_batches else []
    if run.weights_are_right and not run.reports(run.returned):
        expected, actual = show(_listed(run.expected.returned)), show(_listed(run.returned))
    elif run.weights_are_right and run.expected.buffers.size:
        call += "\nmodel.buffers()"
        expected, actual = show(run.expected.buffers.tolist(), 5), show(run.seen.buffers.tolist(), 5)
    elif run.weights_are_right:
        return [Example(call=call)]
    else:
        call = f"# model.parameters(): {show(run.start.tolist(), 5)}\n{call}\nmodel.parameters()"
        expected, actual = show(run.expected.weights.tolist(), 5), show(run.seen.weights.tolist(), 5)
    return [Example(call=call, expected=expected, actual=actual), *notes]


def _first_rows(run: Run) -> str:
    own, starts = run.seen.batch_of_each_update, np.cumsum([0, *run.target.plan.epochs[:-1]])
    return ", ".join(f"`{show(own[at][:6].tolist())}`" for at in starts[:3])


def _listed(returned: Any) -> Any:
    if isinstance(returned, tuple | list):
        return type(returned)(map(_listed, returned))
    return returned.tolist() if isinstance(returned, np.ndarray) else returned


def _figures(trials: Sequence[Trial]) -> list[Detail]:
    """The longest public run that shows the fault."""
    public = [trial for trial in failing(trials) or trials if trial.value and not trial.case.hidden]
    if not public:
        return []
    run: Run = max(public, key=lambda trial: (not _diverges(trial.case), _updates(trial))).value
    case, reference = run.case, curve("reference", range(len(run.case.curve)), run.case.curve)
    if case.optimum is None:
        losses = run.seen.losses.ravel()[:500]
        has_plot = losses.size > 1 and not run.weights_are_right
        return [loss_plot(curve("student", range(len(losses)), losses), reference)] if has_plot else []
    # They are the reference's weights, whose losses are known: a passing self-check needs no PyTorch here.
    true_losses = list(case.curve)
    if not run.weights_are_right:
        from autograder.kinds.training.descent import Descent

        true_losses = Descent(run).true_losses()
    amounts = {"loss": true_losses[-1], "reference": case.curve[-1], "optimum": case.optimum}
    return [
        say(
            "training-gap",
            epochs=len(case.curve) - 1,
            **{name: f"{own:.4g}" for name, own in amounts.items()},
        ),
        loss_plot(curve("student", range(len(true_losses)), true_losses), reference, case.optimum),
    ]
