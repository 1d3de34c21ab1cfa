"""An entry point that runs each frame as Python, and the judge's side of it."""

import json
import time

from autograder import wire

ENTRY = "tests.sandbox.puppet:serve"


def serve(reader, writer):
    names = {"reader": reader, "writer": writer}
    exec("import ctypes, os, signal, sys, threading, time", names)
    while (source := wire.read_frame(reader)) is not None:
        try:
            exec(source, names)
            reply = names.pop("result", None)
        except Exception as error:
            reply = {"raised": type(error).__name__, "text": str(error)}
        wire.write_frame(writer, json.dumps(reply).encode())


def run(child, source, cpu_seconds=20):
    """What `source` left in `result`, or a description of what it raised."""
    child.send(source.encode())
    return json.loads(child.receive(cpu_seconds))


def eventually(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()
