"""Finds the comparisons in a test cell that the judge can decide, and has their operands noted as they run."""

import ast
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

WATCHER = "__sigmagrade__"
"""The name under which rewritten code finds the probe's `Watcher`."""

OPERATORS = {ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_CONDITIONS = {
    *("numpy.allclose", "numpy.isclose", "numpy.array_equal", "numpy.array_equiv", "math.isclose"),
    *("torch.allclose", "torch.isclose", "torch.equal"),
}
_NUMPY = "equal array_equal allclose almost_equal array_almost_equal"
_NOSE = "equal equals almost_equal almost_equals list_equal tuple_equal dict_equal set_equal"
_STATEMENTS = {
    *(f"numpy.testing.assert_{name}" for name in _NUMPY.split()),
    *(f"nose.tools.assert_{name}" for name in _NOSE.split()),
    *("nose.tools.eq_", "torch.testing.assert_close"),
    *("pandas.testing.assert_frame_equal", "pandas.testing.assert_series_equal"),
}
_ASSERTS_TRUTH = {"nose.tools.assert_true", "nose.tools.ok_", "numpy.testing.assert_"}
_KNOWN = _CONDITIONS | _STATEMENTS | _ASSERTS_TRUTH | {"numpy.all", "torch.all"}
_SOUNDS_EXPECTED = re.compile(r"(?i)expect|correct|desired|solution|^ref|^true_|_true$|^ans$")


def imported_names(trees: Iterable[ast.Module]) -> dict[str, str]:
    """What the instructor's names for comparing functions and their modules stand for, where that never changes."""
    meanings: dict[str, set[str]] = {}
    for node in (node for tree in trees for node in ast.walk(tree)):
        for name, meaning in _bound(node):
            meanings.setdefault(name, set()).add(meaning)
    sure = {name: own.pop() for name, own in sorted(meanings.items()) if len(own) == 1}
    return {name: own for name, own in sure.items() if any(f"{k}.".startswith(f"{own}.") for k in _KNOWN)}


def _bound(node: ast.AST) -> Iterator[tuple[str, str]]:
    match node:
        case ast.Import(names=names):
            for alias in names:
                top = alias.name.partition(".")[0]
                yield (alias.asname, alias.name) if alias.asname else (top, top)
        case ast.ImportFrom(module=module, names=[ast.alias(name="*")]):
            yield from ((own.rpartition(".")[2], own) for own in _KNOWN if own.rpartition(".")[0] == module)
        case ast.ImportFrom(module=module, names=names):
            yield from ((alias.asname or alias.name, f"{module}.{alias.name}") for alias in names)
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name) | ast.Name(id=name, ctx=ast.Store()):
            yield name, "?"


@dataclass(frozen=True)
class Comparison:
    node: ast.Compare | ast.Call
    relation: str
    """An operator, or the full name of a function."""
    operands: tuple[ast.expr, ast.expr]


class Assertions:
    def __init__(self, names: Mapping[str, str]) -> None:
        self._names = names

    def is_assertion(self, node: ast.AST) -> bool:
        match node:
            case ast.Assert() | ast.If(body=[*_, ast.Raise()]):
                return True
            case ast.Expr(value=ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name))):
                return name.startswith("assert") or name in ("eq_", "ok_")
        return False

    def comparisons(self, node: ast.AST) -> list[Comparison]:
        """Those that hold whenever this statement does not raise."""
        found: list[Comparison] = []
        match node:
            case (
                ast.Assert(test=test)
                | ast.If(test=ast.UnaryOp(op=ast.Not(), operand=test), body=[*_, ast.Raise()])
            ):
                found = list(self._implied(test))
            case ast.If(test=ast.Compare(ops=[ast.NotEq()]) as test, body=[*_, ast.Raise()]):
                found = [Comparison(test, "!=", (test.left, test.comparators[0]))]
            case ast.Expr(value=ast.Call(args=[test, *_]) as call) if (
                self._meaning(call.func) in _ASSERTS_TRUTH
            ):
                found = list(self._implied(test))
            case ast.Expr(value=ast.Call() as call):
                found = list(self._call(call, _STATEMENTS))
        # mock's ANY is meant to equal everything.
        return [own for own in found if not any(map(_is_wildcard, ast.walk(own.node)))]

    def _implied(self, test: ast.expr) -> Iterator[Comparison]:
        match test:
            case ast.BoolOp(op=ast.And(), values=parts):
                for part in parts:
                    yield from self._implied(part)
            case ast.Compare(ops=[op], comparators=[right]) if OPERATORS.get(type(op), "!=") != "!=":
                yield Comparison(test, OPERATORS[type(op)], (test.left, right))
            case ast.Call(func=ast.Attribute(attr="all", value=inner), args=[], keywords=[]):
                yield from self._implied(inner)
            case ast.Call(func=function, args=[inner], keywords=[]) if self._is_all(function):
                yield from self._implied(inner)
            case ast.Call():
                yield from self._call(test, _CONDITIONS)

    def _is_all(self, function: ast.expr) -> bool:
        return self._meaning(function) in ("numpy.all", "torch.all") or getattr(function, "id", "") == "all"

    def _call(self, call: ast.Call, among: set[str]) -> Iterator[Comparison]:
        is_spread = any(isinstance(argument, ast.Starred) for argument in call.args)
        if (name := self._meaning(call.func)) in among and len(call.args) >= 2 and not is_spread:
            yield Comparison(call, name, (call.args[0], call.args[1]))

    def _meaning(self, node: ast.expr) -> str:
        if isinstance(node, ast.Attribute):
            return f"{self._meaning(node.value)}.{node.attr}"
        return self._names.get(node.id, "?") if isinstance(node, ast.Name) else "?"

    def expected_side(self, comparison: Comparison) -> int:
        """0 or 1. Tests are written either way round, and only the feedback depends on this."""

        def likelihood(operand: ast.expr) -> int:
            names = {node.id for node in ast.walk(operand) if isinstance(node, ast.Name)} - self._names.keys()
            is_call = isinstance(operand, ast.Call)
            return 2 if not names else int(not is_call and any(map(_SOUNDS_EXPECTED.search, names)))

        return int(likelihood(comparison.operands[0]) <= likelihood(comparison.operands[1]))


def _is_wildcard(node: ast.AST) -> bool:
    return "ANY" in (getattr(node, "id", ""), getattr(node, "attr", ""))


class Rewriter(ast.NodeTransformer):
    """`assert a == b` becomes `assert watcher.compare(0, None, a, b)`, followed by `watcher.held(0)`."""

    def __init__(self, assertions: Assertions, sites: list[tuple[str, str, int]]) -> None:
        """Each comparison is added to `sites`: its relation, the code that gives the student's value, and its side."""
        self._assertions, self._sites = assertions, sites
        self._numbers: dict[ast.AST, int] = {}

    def visit(self, node: ast.AST) -> ast.AST | list[ast.AST]:
        numbers = []
        for own in self._assertions.comparisons(node) if isinstance(node, ast.stmt) else ():
            side = self._assertions.expected_side(own)
            numbers.append(self._numbers.setdefault(own.node, len(self._sites)))
            self._sites.append((own.relation, ast.unparse(own.operands[1 - side])[:300], side))
        self.generic_visit(node)
        if isinstance(node, ast.Compare) and node in self._numbers:
            operands = [ast.Constant(None), node.left, *node.comparators]
            return _watcher_call(node, "compare", [ast.Constant(self._numbers[node]), *operands], [])
        if isinstance(node, ast.Call) and node in self._numbers:
            arguments = [ast.Constant(self._numbers[node]), node.func, *node.args]
            return _watcher_call(node, "compare", arguments, node.keywords)
        if not numbers:
            return node
        held = ast.Expr(_watcher_call(node, "held", [ast.Constant(number) for number in numbers], []))
        if isinstance(node, ast.If):
            node.orelse.insert(0, ast.copy_location(held, node))
            return node
        return [node, ast.copy_location(held, node)]


def _watcher_call(place: ast.AST, method: str, args: list[ast.expr], keywords: list[ast.keyword]) -> ast.Call:
    function = ast.Attribute(ast.Name(WATCHER, ast.Load()), method, ast.Load())
    return ast.fix_missing_locations(ast.copy_location(ast.Call(function, args, keywords), place))
