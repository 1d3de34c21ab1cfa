"""Edits of a function's statements: one too many, missing, moved, wrongly indented, or of the wrong form."""

import ast
from collections.abc import Iterator
from functools import partial
from itertools import permutations
from typing import Any

from autograder.edits.changes import with_fields
from autograder.edits.edit import Edit, Slot, filled, outline
from autograder.edits.scopes import Scope

Block = list[ast.stmt]
_WHOLE = slice(None)
PARENTS_CONSTRUCTOR = "super(type(self), self).__init__()"
"""A bare `super()` works only in a method that was compiled with it."""


def statement_edits(function: ast.FunctionDef, scope: Scope) -> Iterator[Edit]:
    calls = list(dict.fromkeys(_usual_calls(function)))
    for block, outer in _blocks(function.body, []):
        for at, statement in enumerate(block):
            if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant):
                continue
            yield _edit("statement_extra", 1.8, statement, (block, _without(block, at)))
            for form, (slip, rank, new) in enumerate(_other_forms(statement, scope)):
                if len(new) == 1 and isinstance(new[0], ast.stmt):
                    pattern = (
                        outline(statement),
                        outline(getattr(statement, "value", None) or statement),
                        form,
                    )
                    yield Edit(slip, rank, statement, partial(list, [(block, at, new[0])]), pattern)
                else:
                    yield _edit(slip, rank, statement, (block, [*block[:at], *new, *block[at + 1 :]]))
            yield from _moves(block, at, outer)
            for call in calls:
                rank = 0 if _is_usual_place(call, statement, block[at - 1] if at else None) else 2
                yield _edit("statement_missing", rank, statement, (block, [*block[:at], call, *block[at:]]))
        for call in calls:
            rank = 0 if _is_usual_place(call, None, block[-1]) else 3
            yield _edit("statement_missing", rank, block[-1], (block, [*block, call]))
    yield from _missing_returns(function, scope)


def _edit(slip: str, rank: float, place: ast.stmt, *blocks: tuple[Block, list[Any]]) -> Edit:
    return Edit(slip, rank, place, partial(_slots, blocks))


def _slots(blocks: tuple[tuple[Block, list[Any]], ...]) -> list[Slot]:
    """A new statement may be given as its source, which is parsed only if the edit is tried."""

    def statement(own: Any) -> ast.stmt:
        node = filled(own) if isinstance(own, str) else own
        return ast.Expr(node) if isinstance(node, ast.expr) else node

    return [(block, _WHOLE, list(map(statement, new))) for block, new in blocks]


def _without(block: Block, at: int) -> list[Any]:
    return [*block[:at], *block[at + 1 :]] or ["pass"]


def _blocks(block: Block, outer: list[tuple[Block, int]]) -> Iterator[tuple[Block, list[tuple[Block, int]]]]:
    """Each block, with the places of the statements around it, from the innermost out."""
    yield block, outer
    for at, statement in enumerate(block):
        around = [] if isinstance(statement, ast.FunctionDef) else [(block, at), *outer]
        for inner in (getattr(statement, field, None) for field in ("body", "orelse")):
            if inner:
                yield from _blocks(inner, around)


def _other_forms(statement: ast.stmt, scope: Scope) -> Iterator[tuple[str, float, list[Any]]]:
    def stored(node: Any, context: ast.expr_context) -> Any:
        return with_fields(node, ctx=context)

    match statement:
        case ast.AugAssign(target, operator, value):
            yield (
                "in_place",
                1,
                [ast.Assign([target], ast.BinOp(stored(target, ast.Load()), operator, value))],
            )
            yield "assignment", 2, [ast.Assign([target], value)]
        case ast.Assign([ast.Name() | ast.Attribute() | ast.Subscript() as target], value):
            yield (
                "in_place",
                1 if ast.unparse(target) in map(ast.unparse, ast.walk(value)) else 3,
                [
                    ast.Assign(
                        [ast.Subscript(stored(target, ast.Load()), ast.Constant(...), ast.Store())], value
                    )
                ],
            )
            yield "assignment", 2, [ast.AugAssign(target, ast.Add(), value)]
            if isinstance(value, ast.Call):
                yield "assignment", 1, [ast.Expr(value)]
            for read in ast.walk(value) if isinstance(target, ast.Name) else ():
                if isinstance(read, ast.Subscript) and isinstance(read.slice, ast.Constant):
                    yield "assignment", 3, [statement, f"{ast.unparse(read)} = {ast.unparse(target)}"]
            if isinstance(target, ast.Name) and scope.has_self:
                yield "assignment", 2, [statement, f"self.{target.id} = {target.id}"]
        case ast.Expr(ast.Call(func=ast.Name(id="print"), args=[value])):
            yield "return", 0, [ast.Return(value)]
        case ast.Expr(ast.Compare(ast.Name() | ast.Subscript() as target, [ast.Eq()], [value])):
            yield "assignment", 0, [ast.Assign([stored(target, ast.Store())], value)]
        case ast.Expr(value):
            if isinstance(value, ast.Attribute):
                yield "call", 0, [ast.Expr(ast.Call(value, [], []))]
            yield "return", 2, [ast.Return(value)]
            used = [
                node.id
                for node in ast.walk(value)
                if isinstance(node, ast.Name) and node.id in scope.variables
            ]
            yield from (
                ("assignment", 0.5, [ast.Assign([ast.Name(own, ast.Store())], value)]) for own in used[:1]
            )
        case ast.Return(value):
            if isinstance(value, ast.Call):
                used = [
                    node.id
                    for node in ast.walk(value)
                    if isinstance(node, ast.Name) and node.id in scope.variables
                ]
                yield from (("return", 2, [ast.Expr(value), f"return {own}"]) for own in used[:1])
            yield from (("return", 5, [f"return {own}"]) for own in _usual_results(scope))
            if value and not isinstance(value, ast.Tuple):
                yield "return", 3, [ast.Return(ast.Tuple([value, ast.Constant(None)], ast.Load()))]
        case ast.Break() | ast.Continue():
            yield "loop", 1, ["continue" if isinstance(statement, ast.Break) else "break"]
        case ast.If(test, body, orelse):
            yield "condition", 1, [*body]
            # The best value so far, which is compared with and never updated.
            sides = [test.left, *test.comparators] if isinstance(test, ast.Compare) else []
            for best, new in permutations(sides, 2):
                if isinstance(best, ast.Name):
                    update = ast.Assign([stored(best, ast.Store())], new)
                    yield "statement_missing", 2, [with_fields(statement, body=[*body, update])]
            if orelse:
                yield "statement_extra", 2, [with_fields(statement, orelse=[])]
                yield "condition", 3, [*orelse]
            yield "loop", 3, [ast.While(test, body, [])]
        case ast.With(body=body):
            yield "statement_extra", 3, [*body]


def _moves(block: Block, at: int, outer: list[tuple[Block, int]]) -> Iterator[Edit]:
    statement, rest = block[at], _without(block, at)
    for to in range(max(at - 4, 0), min(at + 5, len(block))):
        passed = block[min(at, to) : max(at, to) + 1]
        if to not in (at, at - 1) and any(
            _may_interact(statement, own) for own in passed if own is not statement
        ):
            yield _edit(
                "statement_order",
                1 + min(abs(to - at - 1), 2),
                statement,
                (block, [*rest[:to], statement, *rest[to:]]),
            )
    # Out of the blocks around it: the last statement to after them, and the first few to before them.
    for around, position in outer[:3]:
        is_under_condition = len(block) == 1 and isinstance(outer[0][0][outer[0][1]], ast.If)
        for is_at_that_end, to in ((at == len(block) - 1, position + 1), (at < 3, position)):
            if is_at_that_end and not is_under_condition:
                moved = [*around[:to], statement, *around[to:]]
                yield _edit("indentation", 1, statement, (block, rest), (around, moved))
    # Into the block above it, or the one below.
    for neighbour, is_above in ((at - 1, True), (at + 1, False)):
        if 0 <= neighbour < len(block) and isinstance(
            block[neighbour], ast.For | ast.While | ast.If | ast.With
        ):
            body: Block = block[neighbour].body  # type: ignore[attr-defined]
            moved = [*body, statement] if is_above else [statement, *body]
            yield _edit("indentation", 1 + (not is_above), statement, (block, rest), (body, moved))


def _may_interact(one: ast.stmt, other: ast.stmt) -> bool:
    """Two assignments do only through a name that one of them binds."""
    if not (isinstance(one, ast.Assign) and isinstance(other, ast.Assign)):
        return True

    def names(*nodes: ast.AST) -> set[str]:
        return {own.id for node in nodes for own in ast.walk(node) if isinstance(own, ast.Name)}

    return bool(names(*one.targets) & names(other) or names(*other.targets) & names(one))


def _usual_calls(function: ast.FunctionDef) -> Iterator[str]:
    """What a training loop may lack, on the objects that this one has."""
    for node in ast.walk(function):
        if (
            isinstance(node, ast.Assign)
            and isinstance(node.targets[0], ast.Name)
            and isinstance(node.value, ast.Call)
        ):
            name, maker = node.targets[0].id, ast.unparse(node.value.func)
            if "scheduler" in maker or maker.endswith("LR"):
                yield f"{name}.step()"
            elif "optim" in maker or maker in ("SGD", "Adam", "AdamW"):
                yield from (f"{name}.zero_grad()", f"{name}.step()")
            elif "loss" in name.lower() and not maker.endswith("Loss"):
                yield f"{name}.backward()"
        elif (
            isinstance(node, ast.Attribute) and node.attr == "parameters" and isinstance(node.value, ast.Name)
        ):
            yield from (f"{node.value.id}.{method}()" for method in ("train", "eval", "zero_grad"))
    if function.name == "__init__":
        yield PARENTS_CONSTRUCTOR


def _is_usual_place(call: str, below: ast.stmt | None, above: ast.stmt | None) -> bool:
    """Gradients are cleared, then computed, then used. Other places work too, but no tutor would point there."""
    above_calls, below_calls = (
        getattr(getattr(getattr(own, "value", None), "func", None), "attr", "") for own in (above, below)
    )
    return {
        "zero_grad()": below_calls == "backward",
        "backward()": below_calls == "step",
        "step()": above_calls == "backward",
        "train()": above is None,
        "__init__()": above is None,
        "eval()": isinstance(below, ast.With),
    }.get(call.rpartition(".")[2], False)


def _usual_results(scope: Scope) -> list[str]:
    lengths = [f"len({name})" for name in scope.parameters[:3]]
    return [*["self"] * scope.has_self, *reversed(scope.variables[-8:]), *lengths, "0", "True", "False", "[]"]


def _missing_returns(function: ast.FunctionDef, scope: Scope) -> Iterator[Edit]:
    body = function.body
    if not isinstance(body[-1], ast.Return):
        for at, result in enumerate(_usual_results(scope)):
            yield _edit("return", 0.5 if at < 3 else 3, body[-1], (body, [*body, f"return {result}"]))
    # The empty input, which code that looks at a first element or loops over all of them forgets.
    start = int(ast.get_docstring(function) is not None and len(body) > 1)
    for name in scope.parameters[:3]:
        for result in ("0", "False", name):
            guard = f"if len({name}) == 0: return {result}"
            yield _edit("empty", 4, body[start], (body, [*body[:start], guard, *body[start:]]))
