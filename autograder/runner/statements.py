"""Splits a script or a cell into top-level statements, so that a syntax error costs only what it breaks."""

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

_MAGIC = re.compile(
    r"\s*(?:[%!?]|[\w, ]+=\s*[%!]|[\w.]+\?{1,2}\s*$|(?:pip3?|conda) +(?:install|list|show)\b)"
)
_TIMED = re.compile(r"%time +")
_FOREIGN_CELL = re.compile(r"\s*%%(?!time|capture|prun)")
_CONTINUATION = re.compile(r"[\s#)\]}]|$|(?:else|elif|except|finally)\b")
_INCOMPLETE = re.compile(r"never closed|unterminated triple|unexpected EOF")
_DEFINITION = re.compile(r"\s*(?:(?:def|class)\s+(\w+)|(\w+)\s*(?::[^=\n]*)?=(?!=))")
_OPENS_STRING = re.compile(r"""\w+\s*=\s*[rR]?(?:\"{3}|'{3})""")
_MOST_PIECES_IN_A_STATEMENT = 300


@dataclass(frozen=True)
class Statement:
    cell: int | None
    line: int
    source: str
    binds: frozenset[str]
    node: ast.stmt | None = None
    error: SyntaxError | None = None
    """Set in place of `node`, with the line counted from the top of the cell."""

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @property
    def libraries(self) -> set[str]:
        """The top-level modules that this statement imports, at any depth."""
        found: set[str] = set()
        for node in ast.walk(self.node) if self.node else ():
            if isinstance(node, ast.Import):
                found.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                found.add(node.module)
        return {name.partition(".")[0] for name in found}

    @property
    def is_stub(self) -> bool:
        """A definition with nothing filled in."""
        match self.node:
            case ast.FunctionDef() | ast.ClassDef():
                return _is_empty(self.node)
            case ast.Assign(value=value) | ast.AnnAssign(value=value):
                return _is_blank(value)
        return False


def split(source: str, cell: int | None = None) -> list[Statement]:
    if _FOREIGN_CELL.match(source):
        return []
    lines = source.split("\n")
    if cell is not None:
        lines = _dedented(lines)
    with warnings.catch_warnings(action="ignore"):
        try:
            return list(_statements(lines, 0, len(lines), cell))
        except SyntaxError:
            return list(_salvage(lines, cell))


def _dedented(lines: list[str]) -> list[str]:
    """Jupyter runs a cell whose first line is indented, by taking that indentation off every line."""
    first = next((line for line in lines if line.strip() and not line.lstrip().startswith("#")), "")
    indentation = first[: len(first) - len(first.lstrip())]
    return [line.removeprefix(indentation) for line in lines]


def _statements(lines: list[str], start: int, end: int, cell: int | None) -> Iterator[Statement]:
    for node in _parse(lines[start:end], start).body:
        first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
        source = "\n".join(lines[first - 1 : node.end_lineno])
        yield Statement(cell, first, source, frozenset(_bound_names(node)), node)


def _parse(lines: list[str], offset: int) -> ast.Module:
    """Only a line that Python refuses can be an IPython magic: `% 2` or `!` may well be inside a string."""
    lines = [""] * offset + lines
    while True:
        try:
            return ast.parse("\n".join(lines))
        except (RecursionError, MemoryError, ValueError) as error:
            raise SyntaxError(str(error) or "too deeply nested", ("", offset + 1, 1, "")) from None
        except SyntaxError as error:
            index = (error.lineno or 0) - 1
            if not (offset <= index < len(lines) and _MAGIC.match(line := lines[index])):
                raise
            indentation = line[: len(line) - len(line.lstrip())]
            lines[index] = _TIMED.sub("", line) if _TIMED.search(line) else indentation + "pass"


def _salvage(lines: list[str], cell: int | None) -> Iterator[Statement]:
    starts = [
        index
        for index, line in enumerate(lines)
        if index == 0 or not (_CONTINUATION.match(line) or lines[index - 1].startswith("@"))
    ]
    starts.append(len(lines))
    piece = 0
    while piece < len(starts) - 1:
        start, ends = starts[piece], starts[piece + 1 : piece + _MOST_PIECES_IN_A_STATEMENT]
        errors: list[SyntaxError] = []
        for last, end in pairwise([start, *ends]):
            if errors and _OPENS_STRING.match(lines[last]):
                break  # the next answer's opening quotes must not close a string that was left open
            try:
                yield from _statements(lines, start, end, cell)
                piece += len(errors)
                errors = []
                break
            except SyntaxError as error:
                errors.append(error)
                if not _INCOMPLETE.search(error.msg):
                    break
        if errors:
            yield from _broken(lines, start, ends[0], cell, errors[0])
        piece += 1


def _broken(
    lines: list[str], start: int, end: int, cell: int | None, error: SyntaxError
) -> Iterator[Statement]:
    error.lineno = min(max(error.lineno or 0, start + 1), end)
    if _begins_another_statement(lines[start], lines[error.lineno - 1], error):
        try:
            yield from _statements(lines, start, error.lineno - 1, cell)
            start = error.lineno - 1
        except SyntaxError:
            pass
    error.text = lines[error.lineno - 1]
    head = next((line for line in lines[start:end] if line.strip()[:1] not in ("", "#", "@")), "")
    names = [name for name in match.groups() if name] if (match := _DEFINITION.match(head)) else []
    yield Statement(cell, start + 1, "\n".join(lines[start:end]).strip(), frozenset(names), error=error)


def _begins_another_statement(head: str, line: str, error: SyntaxError) -> bool:
    """Whether a wrongly indented line is no part of the statement above it."""
    if not re.match(r"@|(def|class)\b", head):
        return error.msg == "unexpected indent"
    is_outdented = error.msg.startswith("unindent")
    return is_outdented and bool(re.match(r"\s+(class\s|def\s+\w+\s*\((?!\s*self\b))", line))


def _bound_names(statement: ast.stmt) -> Iterator[str]:
    pending: list[ast.AST] = [statement]
    while pending:
        match node := pending.pop():
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                yield node.name
            case ast.alias():
                yield node.asname or node.name.partition(".")[0]
            case ast.Name(ctx=ast.Store()):
                yield node.id
            case ast.Lambda() | ast.comprehension():
                pass
            case _:
                pending.extend(ast.iter_child_nodes(node))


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
