"""Answers the judge's requests: first to load a submission, then to probe its answers."""

import sys
from functools import partial
from typing import IO, Any

from autograder.runner import failures, forbidden, stand_ins, surroundings
from autograder.runner.cells import Kernel
from autograder.runner.compiling import compile_cells
from autograder.runner.guard import Guard
from autograder.runner.loading import Loader
from autograder.runner.probing import run_probe
from autograder.runner.rebinding import with_values
from autograder.runner.reporting import report
from autograder.runner.right_calls import RightCalls
from autograder.runner.workspace import Workspace
from autograder.values import wire

Reply = dict[str, Any]
DONE: Reply = {"done": True}


def serve(reader: IO[bytes], writer: IO[bytes]) -> None:
    def reply(message: Reply) -> None:
        wire.write_frame(writer, wire.dumps(message))

    def ask(question: Any) -> Any:
        reply({"calls": question})
        return wire.loads(wire.read_frame(reader) or b"")

    reply(DONE)  # what goes wrong before this is not the student's doing
    if (frame := wire.read_frame(reader)) is None:
        return
    load = wire.loads(frame)
    if "notebook" in load:
        kernel = Kernel(load["notebook"])
        reply(DONE)
        while (frame := wire.read_frame(reader)) is not None:
            reply(kernel.observe(wire.loads(frame)))
        return
    workspace = Workspace(load["given"], load["data"], load["faithful"])
    helpers = load["helpers"] | workspace.modules()
    surroundings.prepare(helpers, load["displaying"])
    guard = Guard(load["output_limit"])
    loader = Loader(compile_cells(load["cells"]), load["expected"], helpers, guard, workspace)
    loader.namespace["__package__"] = load["package"] or None
    loader.assumed = load["assuming"]
    names, own_ways = load["right_calls"]
    loader.right_calls = RightCalls(names, own_ways, ask) if names else None
    for message in loader.run(load["seconds"], load["stopped"], load["faithful"]):
        reply(message)
        if "limit" in message:
            return
    reply(report(loader))
    while (frame := wire.read_frame(reader)) is not None:
        request = wire.loads(frame)
        meanings = loader.in_place.get(request["id"], {}) if request["in_place"] else {}
        for args in request["cases"]:
            surroundings.reset()
            with with_values(loader.namespace, meanings | loader.candidates(request["id"])):
                observation = observe(request, args, loader.namespace, guard)
            if failure := observation.get("failure"):
                failure["cause"] = loader.failure_behind(failure["name"])
            if causes := workspace.tidy(failure):
                observation["files"] = causes
            reply(observation)
            if "limit" in observation:
                break
        reply(DONE)


def observe(request: dict[str, Any], args: list[Any], namespace: dict[str, Any], guard: Guard) -> Reply:
    stand_ins.take_used()
    modules = len(sys.modules)
    outcome = guard.run(partial(_probe, request, args, namespace), request["seconds"])
    # A library that the answer imports only when it is called can be watched only on a second go.
    if request["forbid"] and len(sys.modules) != modules and outcome.error is None and not outcome.limit:
        outcome = guard.run(partial(_probe, request, args, namespace), request["seconds"])
    observation = outcome.value if outcome.error is None and not outcome.limit else {}
    if used := stand_ins.take_used():
        observation["stand_ins"] = used
    if outcome.printed:
        observation["printed"] = failures.scrubbed(outcome.printed, 600)
    if outcome.limit:
        observation["limit"] = outcome.limit
    if outcome.error is not None:
        observation["failure"] = failures.describe(outcome.error, namespace)
    return observation


def _probe(request: dict[str, Any], args: list[Any], namespace: dict[str, Any]) -> Reply:
    def run(answer: Any) -> Reply:
        return run_probe(request["probe"], answer, args, request["options"], namespace)

    if not request["forbid"]:
        return run(namespace[request["id"]])
    with forbidden.recording_calls(request["forbid"], namespace[request["id"]]) as (answer, called):
        return {**run(answer), "forbidden": called}
