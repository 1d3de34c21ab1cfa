"""Splits a script or a cell into top-level statements, so that a syntax error costs only what it breaks."""

import ast
import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from autograder.parsing import parse_python
from autograder.runner.names import bound_names, imported_modules
from autograder.runner.newer_syntax import parse_as_newer
from autograder.runner.scanning import Scanner

_FOREIGN_CELL = re.compile(r"\s*%%(?!time|capture|prun)")
_DEFINITION = re.compile(r"\s*(?:(?:def|class)\s+(\w+)|(\w+)\s*+(?::[^=\n]*)?=(?!=))")
_LINE_NUMBER = re.compile(r"(?<=\bline )\d+")


@dataclass(frozen=True)
class Statement:
    cell: int | None
    line: int
    source: str
    binds: frozenset[str]
    node: ast.stmt | None = None
    error: SyntaxError | None = None
    """Set in place of `node`, with the line counted from the top of the cell."""
    needs_python: str = ""
    """The later version whose syntax it has. It cannot run then: `node` only shows which names it uses."""
    is_scaffold: bool = False
    """It is a definition with given code in it, and still as the sheet has it."""

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @property
    def is_definition(self) -> bool:
        return isinstance(self.node, ast.FunctionDef | ast.ClassDef)

    @property
    def libraries(self) -> set[str]:
        return imported_modules(self.node) if self.node else set()

    @property
    def alias_of(self) -> str | None:
        """Where it only gives something a second name: `torch` for `sigmoid = torch.sigmoid`."""
        value = self.node.value if isinstance(self.node, ast.Assign | ast.AnnAssign) else None
        while isinstance(value, ast.Attribute):
            value = value.value
        return value.id if isinstance(value, ast.Name) else None

    @property
    def is_stub(self) -> bool:
        """A definition with nothing filled in."""
        match self.node:
            case ast.FunctionDef() | ast.ClassDef():
                return self.is_scaffold or _is_empty(self.node)
            case ast.Assign(value=value) | ast.AnnAssign(value=value):
                return _is_blank(value)
        return False


def split(source: str, cell: int | None = None, scaffolds: Sequence[str] = ()) -> list[Statement]:
    """Takes time in proportion to the length of the source. `scaffolds` are stubs that hold given code."""
    given = {_layout_free(own.node) for scaffold in scaffolds for own in _split(scaffold, None)}
    return [
        replace(own, is_scaffold=True)
        if given and own.is_definition and _layout_free(own.node) in given
        else own
        for own in _split(source, cell)
    ]


def _layout_free(node: ast.stmt | None) -> str:
    """Equal for code that differs only in comments and spacing."""
    try:
        return "".join(ast.unparse(node).split()) if node else ""
    except (RecursionError, ValueError):
        return ""


def _split(source: str, cell: int | None) -> list[Statement]:
    if _FOREIGN_CELL.match(source):
        return []
    lines = source.split("\n")
    if cell is not None:
        lines = _dedented(lines)
    with warnings.catch_warnings(action="ignore"):
        try:
            return _parsed(lines, lines, 0, cell)
        except SyntaxError:
            return list(_salvaged(lines, cell))


def _dedented(lines: list[str]) -> list[str]:
    """Jupyter runs a cell whose first line is indented, by taking that indentation off every line."""
    first = next((line for line in lines if line.strip() and not line.lstrip().startswith("#")), "")
    indentation = first[: len(first) - len(first.lstrip())]
    return [line.removeprefix(indentation) for line in lines]


def _parsed(code: list[str], lines: list[str], start: int, cell: int | None) -> list[Statement]:
    """The statements of `code`, which is what Python is to read for the lines from `start` on."""
    try:
        module = parse_python("\n".join(code))
    except (RecursionError, MemoryError, ValueError) as error:
        raise SyntaxError(str(error) or "too deeply nested", ("", start + 1, 1, "")) from None
    except SyntaxError as error:
        error.lineno = start + min(max(error.lineno or 0, 1), len(code))
        error.msg = _LINE_NUMBER.sub(lambda number: str(int(number[0]) + start), error.msg)
        raise
    statements = []
    for node in (ast.increment_lineno(module, start) if start else module).body:
        first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
        source = "\n".join(lines[first - 1 : node.end_lineno])
        statements.append(Statement(cell, first, source, frozenset(bound_names(node)), node))
    return statements


def _salvaged(lines: list[str], cell: int | None) -> Iterator[Statement]:
    scanner, start = Scanner(lines), 0
    while start < len(lines):
        whole, shortest = scanner.statement_at(start)
        for code in [whole, whole[:shortest]] if shortest < len(whole) else [whole]:
            try:
                yield from _parsed(code, lines, start, cell)
                break
            except SyntaxError as error:
                if newer := parse_as_newer("\n".join(code)):
                    node, version = newer
                    source = "\n".join(lines[start : start + len(code)]).strip()
                    line = start + node.lineno
                    yield Statement(cell, line, source, frozenset(bound_names(node)), node, None, version)
                    break
                if len(code) == shortest:
                    yield from _broken(code, lines, start, cell, error.with_traceback(None))
        start += len(code)


def _broken(
    code: list[str], lines: list[str], start: int, cell: int | None, error: SyntaxError
) -> Iterator[Statement]:
    end, at = start + len(code), (error.lineno or 1) - 1
    if _begins_another_statement(lines[start], lines[at], error):
        try:
            yield from _parsed(code[: at - start], lines, start, cell)
            start = at
        except SyntaxError:
            pass
    error.text = lines[at]
    head = next((line for line in lines[start:end] if line.strip()[:1] not in ("", "#", "@")), "")
    names = [name for name in match.groups() if name] if (match := _DEFINITION.match(head)) else []
    yield Statement(cell, start + 1, "\n".join(lines[start:end]).strip(), frozenset(names), error=error)


def _begins_another_statement(head: str, line: str, error: SyntaxError) -> bool:
    """Whether a wrongly indented line is no part of the statement above it."""
    if not re.match(r"@|(def|class)\b", head):
        return error.msg == "unexpected indent"
    is_outdented = error.msg.startswith("unindent")
    return is_outdented and bool(re.match(r"\s+(class\s|def\s+\w+\s*\((?!\s*self\b))", line))


def _is_blank(node: ast.expr | None) -> bool:
    match node:
        case ast.Constant(value=str(text)):
            return not text.strip(" \n.")
        case ast.Constant(value=value):
            return value is None or value is ...
        case ast.List(elts=items):
            return all(_is_blank(item) for item in items)
    return node is None


def _is_empty(node: ast.stmt) -> bool:
    match node:
        case ast.ClassDef():
            # With no method at all, a class is a finished answer that inherits everything.
            has_methods = any(isinstance(part, ast.FunctionDef) for part in node.body)
            return has_methods and all(_is_empty(part) for part in node.body)
        case ast.FunctionDef():
            return all(_is_empty(part) for part in node.body)
        case ast.Raise(exc=ast.Name(id=name) | ast.Call(func=ast.Name(id=name))):
            return name == "NotImplementedError"
        case ast.Expr(value=ast.Call(func=ast.Attribute(attr="__init__"), args=[], keywords=[])):
            return True
        case ast.Return():
            return _is_blank(node.value) and not isinstance(node.value, ast.List)
    return isinstance(node, ast.Pass) or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))
