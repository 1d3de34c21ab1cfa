"""Says why a test cell fails, from a run that has met no hidden test."""

from typing import Any

import numpy as np

from autograder.checks.cells import CellEvidence, Shown
from autograder.checks.differences import describe_difference, digits_for
from autograder.checks.exceptions import Diagnosis, diagnose_failures, named, safe_type_name, stop_message
from autograder.checks.observations import Failure
from autograder.checks.protocol import Context, Explanation
from autograder.kinds.notebook_test.relations import Comparison
from autograder.kinds.notebook_test.report import Report, read_report
from autograder.results import Detail, Example, Quotation, say
from autograder.values.compare import Tolerance, close, first_difference
from autograder.values.numbers import as_numbers
from autograder.values.show import show


def is_failed_check(failure: Failure) -> bool:
    """Whether the test itself objected, as opposed to code that broke."""
    line = failure.frames[-1].code if failure.frames else ""
    is_raised_by_the_test = line.startswith("raise") and len({frame.cell for frame in failure.frames}) == 1
    return failure.type in ("AssertionError", "Failed") or is_raised_by_the_test


def explain(evidence: CellEvidence, context: Context) -> Explanation:
    shown = evidence.shown()
    seen = shown.seen
    report = (seen and read_report(seen)) or Report()
    earlier, cause = _earlier_cells(shown, context)
    printed: list[Detail] = []
    if seen and (text := (seen.printed + report.complaint).strip()):
        printed = [say("notebook-printed"), Quotation(text=text)]
    if refuted := report.refuted():
        return Explanation([say("notebook-overruled", "bad"), *_values(refuted), *earlier], "overruled")
    if seen is None or seen.stop:
        return Explanation([say("answer-unexplained"), *earlier], cause)
    if seen.failure is None:
        scored = read_report(evidence.seen) or Report()
        is_in_the_open = report.complaint or not (
            evidence.seen.failure or scored.complaint or scored.refuted()
        )
        return Explanation([*([] if is_in_the_open else [_hidden(evidence)]), *printed, *earlier], cause)
    failure = seen.failure
    if not is_failed_check(failure):
        diagnosis = None if earlier else diagnose_failures([failure], failure)
        hint = [diagnosis.detail] if diagnosis else []
        details = [*earlier, *hint, say("notebook-raises", "bad"), failure.traceback(), *printed]
        return Explanation(details, diagnosis.mistake if diagnosis else cause)
    unmet = [
        own for own in report.unmet[:1] if own.operands is None or own.is_refuted() or _is_other_list(own)
    ]
    diagnosis = _diagnose(unmet[0]) if unmet else None
    trace = failure.traceback()
    if unmet and failure.message.startswith("\n"):  # NumPy's own account of the same values
        trace = trace.model_copy(update={"error": ""})
    values = _values(unmet[0]) if unmet else []
    hint = [diagnosis.detail] if diagnosis else []
    details = [*earlier, *hint, say("notebook-fails", "bad"), trace, *values, *printed]
    return Explanation(details, diagnosis.mistake if diagnosis else cause)


def _is_other_list(comparison: Comparison) -> bool:
    """The judge's own reading broadcasts, and takes a tuple for a list. Python's `==` does neither."""
    forms = {(type(own), len(own)) for own in comparison.operands or () if isinstance(own, list | tuple)}
    return comparison.relation == "==" and len(forms) == 2


def _hidden(evidence: CellEvidence) -> Detail:
    failure = evidence.seen.failure
    if failure and not is_failed_check(failure):
        return say("notebook-hidden-raises", "bad", type=safe_type_name(failure))
    return say("notebook-hidden", "bad")


def _earlier_cells(shown: Shown, context: Context) -> tuple[list[Detail], str | None]:
    details: list[Detail] = []
    cause = None
    for number, seen in shown.earlier[:3]:
        details.append(say("notebook-earlier", "bad", cell=str(number)))
        if seen.stop:
            details.append(stop_message(seen.stop, context.limits, context.seconds))
        elif failure := seen.failure:
            details.append(failure.traceback())
            diagnosis = diagnose_failures([failure], failure)
            details += [diagnosis.detail] if diagnosis else []
            cause = cause or ("syntax_error" if failure.syntax else diagnosis.mistake if diagnosis else None)
    return details, cause


def _sides(comparison: Comparison, pair: list[Any]) -> tuple[Any, Any]:
    """The student's, and the expected one."""
    return pair[1 - comparison.expected_side], pair[comparison.expected_side]


def _values(comparison: Comparison) -> list[Detail]:
    if comparison.operands is None:
        if len(comparison.texts) != 2 or comparison.is_ordering:
            return []
        actual, expected = _sides(comparison, comparison.texts)
        return [Example(call=comparison.code, expected=expected, actual=actual)]
    actual, expected = _sides(comparison, comparison.operands)
    if comparison.is_ordering:
        sign = comparison.relation
        sign = sign if comparison.expected_side else sign.translate(str.maketrans("<>", "><"))
        return [Example(call=comparison.code, expected=f"{sign} {show(expected)}", actual=show(actual))]
    difference = first_difference(actual, expected, Tolerance(*comparison.tolerances()))
    digits = digits_for(difference)
    digits = 17 if show(actual, digits) == show(expected, digits) else digits
    example = Example(call=comparison.code, expected=show(expected, digits), actual=show(actual, digits))
    return [example, *(describe_difference(difference, difference.path) if difference else ())]


def _diagnose(comparison: Comparison) -> Diagnosis | None:
    """One comparison shows less than many cases do, so a relation between values needs several of them."""
    if comparison.operands is None or comparison.is_ordering:
        return None
    actual, expected = _sides(comparison, comparison.operands)
    if actual is None and comparison.code.endswith(")"):
        return named("no_return", "code")
    given, wanted = as_numbers(actual), as_numbers(expected)
    if given is None or wanted is None or not wanted.size or not np.isfinite(wanted).all():
        return None
    relative, absolute = comparison.tolerances()

    def is_like(ours: np.ndarray, theirs: np.ndarray) -> bool:
        return ours.shape == theirs.shape and bool(
            close(ours, theirs, relative + 1e-9, absolute + 1e-12).all()
        )

    if given.ndim == 2 and is_like(given.T, wanted):
        return named("transposed", "code")
    if given.shape != wanted.shape:
        return named("wrong_shape", "code") if is_like(given.ravel(), wanted.ravel()) else None
    if is_like(given, wanted):
        return None
    if is_like(-given, wanted):
        return named("wrong_sign", "code")
    if len(np.unique(wanted)) >= 3:
        largest = np.argmax(np.abs(wanted))
        factor, offset = given.flat[largest] / wanted.flat[largest], given.flat[0] - wanted.flat[0]
        if factor and is_like(given, factor * wanted):
            return named("constant_factor", "code", factor=show(float(factor), 4))
        if is_like(given, wanted + offset):
            return named("constant_offset", "code", offset=show(float(offset), 4))
    if close(given, wanted, 5e-3, 0).all() and not is_like(np.round(wanted), wanted):
        return named("imprecise", "notebook")
    return None
