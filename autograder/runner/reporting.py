"""What the judge is told about a submission once it is loaded."""

from difflib import get_close_matches
from types import FunctionType
from typing import Any

from autograder.runner import answers, failures
from autograder.runner.bindings import Binding
from autograder.runner.loading import Loader

_SHOWN_CHARACTERS = 3000


def report(loader: Loader) -> dict[str, Any]:
    own_names = {
        name.casefold(): name
        for statement in loader.statements
        if not statement.is_import and not statement.is_stub
        for name in sorted(statement.binds - loader.expected.keys())
    }
    return {
        "answers": {name: _answer(loader, name, own_names) for name in loader.expected},
        "syntax_errors": _syntax_errors(loader),
    }


def report_on(answer: object, expects: str, namespace: dict[str, Any]) -> dict[str, Any]:
    rank = answers.rank(answer, expects)
    if rank == answers.PLACEHOLDER:
        return {"state": "missing"}
    if rank == answers.UNUSABLE:
        return {"state": "other_kind", "type_name": type(answer).__name__}
    code = answer.__code__ if isinstance(answer, FunctionType) else None
    parameters = list(code.co_varnames[: code.co_argcount]) if code else []
    return {
        "state": "ready",
        "uses": sorted(answers.names_used_by(answer, namespace)),
        "parameters": parameters,
    }


def _answer(loader: Loader, name: str, own_names: dict[str, str]) -> dict[str, Any]:
    binding, failed = loader.bindings.best.get(name), loader.failed_statement(name)
    told = report_on(binding.value if binding else None, loader.expected[name], loader.namespace)
    index = binding.index if binding else None
    states = loader.states.get(name)
    if binding and told["state"] == "ready" and _is_stray_import(loader, name, binding):
        told = {"state": "missing"}
    if told["state"] != "ready" and failed is not None and not loader.statements[failed].is_stub:
        failure, index = loader.failures[failed], failed
        # `odds = odds(0.5)` below an untouched stub is no attempt.
        if failure["type"] != "NotImplementedError":
            cause = loader.failure_behind(failure.get("name", ""))
            if states and not failure.get("name") and not failure.get("syntax"):
                cause = states.first_failure(loader.failures)
            told = {"state": "broken", "failure": {**failure, "cause": None if cause is failure else cause}}
    if told["state"] == "ready":
        told["redefined"] = sorted(loader.in_place[name])
    if binding and told["state"] == "ready" and not states:
        # An alias, a default argument or a table of functions leaves no name in the answer's own code.
        named = loader.dependencies.named_by(binding.index) & loader.expected.keys()
        told["uses"] = sorted({*told["uses"], *named})
    if told["state"] == "missing":
        close = get_close_matches(name.casefold(), own_names, n=1, cutoff=0.88)
        told["similar"] = own_names[close[0]][:100] if close else ""
    binders = (loader.statements[binder] for binder in loader.dependencies.binders(name))
    told["definitions"] = sum(
        s.is_definition and not s.is_stub and s.cell not in loader.compiled.retyped_cells for s in binders
    )
    if index is not None and told["state"] != "missing":
        told["source"] = loader.statements[index].source[:_SHOWN_CHARACTERS]
    if states and told["state"] == "ready":
        told["source"] = states.source()[:_SHOWN_CHARACTERS]
    if states and told["state"] in ("ready", "broken") and (origins := states.origins()):
        told["uses"] = sorted(set().union(*origins.values()) & loader.expected.keys() - {name})
    # Where the answer's own definition broke a limit, there is no doubt about that.
    relevant = loader.possible_dependencies(name) - {index if told["state"] == "broken" else None}
    relevant |= loader.file_doubts.keys() & {index}
    # What a stand-in made up cannot be why nothing has the answer's name.
    is_unbound = told["state"] == "missing" and not loader.dependencies.binders(name)
    told["doubts"] = [d for d in _doubts(loader, relevant) if not (is_unbound and d["cause"] == "stand_in")]
    if "source" not in told and any(doubt["cause"] == "newer_python" for doubt in told["doubts"]):
        sources = [loader.statements[binder].source for binder in loader.dependencies.binders(name)]
        told["source"] = "".join(sources[-1:])[:_SHOWN_CHARACTERS]
    return told


def _doubts(loader: Loader, relevant: set[int]) -> list[dict[str, Any]]:
    """How these statements ran otherwise than the student's own Python would run them: the first case of each."""
    found: dict[tuple[str, str], dict[str, Any]] = {}
    for index in sorted(relevant):
        doubts = [{"cause": "stand_in", "library": library} for library in loader.stand_ins.get(index, ())]
        doubts += [{"cause": cause} for cause in loader.file_doubts.get(index, ())]
        if index in loader.left_out:
            doubts.append({"cause": "left_out"})
        if version := loader.statements[index].needs_python:
            doubts.append({"cause": "newer_python", "python": version})
        if stop := loader.failures.get(index, {}).get("stop"):
            doubts.append({"cause": "stopped", "stop": stop})
        for doubt in doubts:
            if (key := (doubt["cause"], doubt.get("library", ""))) not in found:
                found[key] = {**doubt, "frame": loader.frame(index)}
    return list(found.values())


def _is_stray_import(loader: Loader, name: str, binding: Binding) -> bool:
    """`from scipy.special import *` answers nothing, and hides no attempt that failed."""
    statement = loader.statements[binding.index]
    is_ready_made = not getattr(getattr(binding.value, "__code__", None), "co_filename", "").startswith("<")
    attempted = loader.failed_statement(name) is not None
    return not binding.is_own and is_ready_made and (name not in statement.binds or attempted)


def _syntax_errors(loader: Loader) -> list[failures.Failure]:
    """What follows a broken statement and defines nothing is most likely its remains."""
    broken = loader.compiled.syntax_errors
    return [broken[index] for index in broken if index - 1 not in broken or loader.statements[index].binds][
        :10
    ]
