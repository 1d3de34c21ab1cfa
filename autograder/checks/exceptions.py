"""What a tutor says about an exception, or about code that was stopped."""

import builtins
import re
from collections.abc import Sequence
from dataclasses import dataclass

from autograder.checks.observations import Failure, Stop
from autograder.config import Limits
from autograder.results import Detail, Message, say

# An exception's type and text -> the cause that it reveals. `error-<cause>` is the message.
_CAUSES = {
    "no_parent_init": r"AttributeError: (cannot assign \w+ before Module.__init__|.* no attribute '_\w+_hooks')",
    "super_not_called": r"TypeError: descriptor '__init__' (of 'super' object|requires a 'super' object)",
    "super_of_other_class": r"TypeError: super\(type, obj\): obj",
    "no_forward": r'NotImplementedError: .*missing the required "forward"',
    "leftover_stub": r"NotImplementedError",
    "forward_outside_loop": r"RuntimeError: Trying to backward through the graph a second time",
    "update_tracks_gradient": r"RuntimeError: .*leaf Variable that requires grad is being used in an in-place",
    "no_graph": r"RuntimeError: element 0 of tensors does not require grad",
    "loss_not_scalar": r"RuntimeError: grad can be implicitly created only for scalar outputs",
    "needs_detach": r"RuntimeError: Can't call numpy\(\) on Tensor that requires grad",
    "target_shape": r"ValueError: (Using a target size|Target size) .* input size",
    "not_probabilities": r"RuntimeError: all elements of input should be between 0 and 1",
    "target_range": r"RuntimeError: all elements of target should be between 0 and 1",
    "wrong_dtype": r"RuntimeError: .*(Found dtype|same dtype|expected scalar type"
    r"|Expected floating point type|expected target dtype)",
    "layer_sizes": r"RuntimeError: mat1 and mat2 shapes cannot be multiplied",
    "class_count": r"IndexError: Target \d+ is out of bounds",
    "no_parameters": r"ValueError: optimizer got an empty parameter list",
    "parameters_not_called": r"TypeError: ('method' object is not iterable|'Model' object is not iterable)",
    "model_attribute": r"AttributeError: 'Model' object has no attribute",
    "caret_power": r"TypeError: (ufunc 'bitwise_xor'|unsupported operand type\(s\) for \^)",
    "times_missing": r"TypeError: '(float|int|numpy\.\w+)' object is not callable",
    "tensor_called": r"TypeError: 'Tensor' object is not callable",
    "tuple_by_comma": r"TypeError: ('tuple' object is not callable|unsupported operand type.* 'tuple')",
    "not_called": r"(TypeError: (unsupported|bad) operand type.* '(function|numpy.ufunc|\w*method)'"
    r"|AttributeError: '(function|\w*method)' object has no attribute)",
    "and_needs_brackets": r"TypeError: (ufunc 'bitwise_(and|or)'|unsupported operand type\(s\) for [&|]:)",
    "array_as_condition": r"ValueError: The truth value of an array",
    "array_as_number": r"TypeError: only (\w+-1|0-dimensional) arrays can be converted",
    "float_index": r"(IndexError: (arrays used as indices must|only integers, slices)"
    r"|TypeError: \w+ indices must be int)",
    "matrix_shapes": r"ValueError: (matmul: Input operand \d has a mismatch|shapes .* not aligned)",
    "shapes_do_not_broadcast": r"(ValueError: operands could not be broadcast|RuntimeError: The size of tensor a)",
    "no_such_axis": r"(AxisError|IndexError: Dimension out of range)",
    "second_argument": r"TypeError: (return arrays must be of ArrayType|Cannot construct a dtype from an array"
    r"|Cannot interpret .* as a data type)",
    "torch_keyword": r"TypeError: .*unexpected keyword argument '(dim|keepdim)'",
    "no_ln": r"AttributeError: module '[\w.]+' has no attribute 'ln'",
    "not_in_library": r"AttributeError: module '[\w.]+' has no attribute",
    "no_gpu": r"(AssertionError: Torch not compiled with CUDA|RuntimeError: .*(No CUDA GPUs|NVIDIA driver))",
    "layer_not_built": r"TypeError: \w+\.__init__\(\) takes 1 positional argument but 2",
    "scalar_indexed": r"IndexError: invalid index of a 0-dim tensor",
    "remainder_by_zero": r"ZeroDivisionError: (integer (division or )?modulo by zero)",
    "local_before_assignment": r"UnboundLocalError",
    "reads_input": r"EOFError",
    "exits": r"SystemExit",
    "endless_recursion": r"RecursionError",
    "undefined_name": r"NameError",
    "missing_library": r"ModuleNotFoundError",
}


@dataclass(frozen=True)
class Diagnosis:
    mistake: str | None
    detail: Detail
    subject: Message | None = None
    """Says which part of the result it concerns, if not the whole."""
    further: Sequence[Detail] = ()
    """The cause of other cases, where there are two."""


def named(mistake: str, area: str, /, **args: str | int | float) -> Diagnosis:
    return Diagnosis(mistake, say(f"{area}-{mistake}", "hint", **args))


def cause_of(failure: Failure) -> str | None:
    text = f"{failure.type}: {failure.message}"
    if not failure.frames and re.match(r"TypeError: .*positional argument", text):
        return "constructor_signature" if ".__init__()" in text else "signature"
    if failure.is_attribute:
        return "self_missing"
    line = failure.frames[-1].code if failure.frames else ""
    if "Boolean value of Tensor" in text and re.search(r"Loss\((?!\))", line):
        return "layer_not_built"
    if failure.type == "NotImplementedError" and not failure.message and _unfinished_helper(failure):
        return "unfinished_helper"
    return next((cause for cause, pattern in _CAUSES.items() if re.match(pattern, text)), None)


def _unfinished_helper(failure: Failure) -> str:
    """The function that raised, if it is not the answer itself or a method."""
    functions = [frame.function for frame in failure.frames]
    is_other = len(set(functions)) > 1 and functions[-1] not in ("__init__", "forward")
    return functions[-1] if is_other else ""


def diagnose_failures(failures: list[Failure | None], shown: Failure | None) -> Diagnosis | None:
    """A cause that every failing case reveals. Only `shown`, from a public case, may be quoted."""
    causes = {cause_of(failure) if failure else None for failure in failures}
    if len(causes) != 1 or (cause := causes.pop()) is None:
        return None
    if cause not in ("undefined_name", "missing_library", "self_missing", "unfinished_helper"):
        return named(cause, "error")
    if shown is None:
        return None
    if cause == "unfinished_helper":
        return named(cause, "error", name=_unfinished_helper(shown))
    if shown.cause is not None:
        return named("never_defined", "error", name=shown.name)
    return named(cause, "error", name=shown.name)


def tracebacks(failure: Failure, limits: Limits) -> list[Detail]:
    details: list[Detail] = [failure.traceback()]
    if cause := failure.cause:
        link = say("error-because", name=failure.name) if failure.name else say("error-earlier")
        details += [link, cause.traceback()]
        if cause.stop:
            details.append(stop_message(cause.stop, limits, limits.cpu_seconds))
    return details


def safe_type_name(failure: Failure) -> str:
    """A name of the student's own making could spell out a hidden case."""
    known = getattr(builtins, failure.type, None)
    return failure.type if isinstance(known, type) and issubclass(known, Exception) else "Exception"


def stop_message(stop: Stop, limits: Limits, seconds: float) -> Message:
    amounts = {
        "time": seconds,
        "idle": limits.idle_seconds,
        "memory": limits.memory_mb,
        "output": limits.output_kb,
        "processes": limits.processes,
        "disk": limits.disk_mb,
    }
    return say(f"stop-{stop.reason}", "bad", limit=amounts.get(stop.reason, 0), detail=stop.detail or "?")
