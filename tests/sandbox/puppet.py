"""An entry point that runs each frame as Python."""

import json

from autograder.values import wire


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
