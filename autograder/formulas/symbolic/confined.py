"""Has SymPy work out an integral, a limit or an endless sum in a process of its own.

No size bounds that work, so the process has limits of time and memory. Where they stop it, the value is
unknown and a person decides: the clock never makes an answer right or wrong.
"""

import json
import os
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import astuple
from pathlib import Path

from autograder.formulas import tree
from autograder.formulas.calculus import expand
from autograder.formulas.described import Malformed, tree_from
from autograder.formulas.domains import Domain
from autograder.formulas.errors import ReadError
from autograder.formulas.tree import Node
from autograder.formulas.vocabulary import Vocabulary

CPU_SECONDS = 10
_WALL_SECONDS = 6 * CPU_SECONDS
_MAX_REMEMBERED = 1024
_replies: dict[str, bytes] = {}


def worked_out(node: Node, domains: Mapping[str, Domain]) -> Node:
    """An expanded tree of the same value, or `tree.UNKNOWN`."""
    if node.size > tree.MAX_NODES or tree.UNKNOWN in node.parts:
        return tree.UNKNOWN
    # Plain names, so that the same question is asked only once, whatever its letters.
    originals = [part for part in node.parts if part.op == "variable" and part.name in node.free]
    names = {f"v{number}": part for number, part in enumerate(originals)}
    question = tree.substitute(node, {part.name: tree.variable(name) for name, part in names.items()})
    own = {name: astuple(domains[part.name]) for name, part in names.items() if part.name in domains}
    reply = _reply(json.dumps([_as_data(question), own, CPU_SECONDS], default=str))
    vocabulary = Vocabulary(tuple(names))
    try:
        match json.loads(reply):
            case ["constant", "∞" | "-∞" | "undefined" as name]:
                return tree.neg(tree.INFINITY) if name == "-∞" else Node("constant", name=name)
            case described:
                found = expand(tree_from(described, vocabulary), vocabulary)
    except (ReadError, Malformed, ValueError):
        return tree.UNKNOWN
    unfinished = {part: tree.UNKNOWN for part in found.parts if part.op not in tree.SCALAR_OPS}
    return tree.substitute(tree.replace(found, unfinished), names)


def _as_data(node: Node) -> list[object]:
    return [node.op, node.name, str(node.value), *map(_as_data, node.args)]


def _reply(question: str) -> bytes:
    if question not in _replies:
        home = str(Path(__file__).parents[3])
        environment = os.environ | {
            "PYTHONHASHSEED": "0",
            "OPENBLAS_NUM_THREADS": "1",
            "OMP_NUM_THREADS": "1",
        }
        start = f"import sys; sys.path.append(sys.argv[1]); import {__package__}.worker as w; w.main()"
        try:
            done = subprocess.run(
                [sys.executable, "-P", "-c", start, home],
                input=question.encode(),
                env=environment,
                capture_output=True,
                timeout=_WALL_SECONDS,
            )
        except subprocess.TimeoutExpired:
            return b""
        if len(_replies) >= _MAX_REMEMBERED:
            _replies.clear()
        _replies[question] = done.stdout
    return _replies[question]
