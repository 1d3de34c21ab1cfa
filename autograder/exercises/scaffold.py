"""What students get of an author's code: its outline, or all that lies outside its solution markers."""

import ast
import textwrap
from typing import Any, TypeVar

from autograder.errors import AuthorError
from autograder.exercises.parts import Part
from autograder.exercises.source import MARKER, Definition, definition, has_markers, needed_by, source_text
from autograder.parsing import parse_python
from autograder.results import Language

Decorated = TypeVar("Decorated")


def outline(function: ast.FunctionDef, comment: str, *, documented: bool = False) -> list[str]:
    """A function's signature, with nothing in its body."""
    returns = f" -> {ast.unparse(function.returns)}" if function.returns else ""
    head = [f"def {function.name}({ast.unparse(function.args)}){returns}:"]
    if documented:
        head[:0] = [f"@{ast.unparse(decorator)}" for decorator in function.decorator_list]
        if docstring := ast.get_docstring(function):
            head += textwrap.indent(_quoted(docstring), "    ").split("\n")
    return [*head, f"    # {comment}", "    raise NotImplementedError"]


def _quoted(docstring: str) -> str:
    if '"""' in docstring or docstring.endswith(('"', "\\")):
        return repr(docstring)
    return ('r"""' if "\\" in docstring else '"""') + docstring + ('\n"""' if "\n" in docstring else '"""')


def class_outline(node: ast.ClassDef, comment: str) -> list[str]:
    """With each method but the private ones, which are the solution's own business, and a dataclass's fields."""
    bases = ", ".join(map(ast.unparse, [*node.bases, *node.keywords]))
    lines = [f"@{ast.unparse(decorator)}" for decorator in node.decorator_list]
    lines.append(f"class {node.name}({bases}):" if bases else f"class {node.name}:")
    members = [
        [ast.unparse(part)] for part in node.body if isinstance(part, ast.AnnAssign) and node.decorator_list
    ]
    members += [
        [*outline(part, comment, documented=True), ""]
        for part in node.body
        if isinstance(part, ast.FunctionDef) and (not part.name.startswith("_") or part.name.endswith("__"))
    ]
    body = [line for member in members for line in member] or [f"# {comment}", "pass"]
    return [*lines, *(f"    {line}".rstrip() for line in body)]


def without_solutions(source: str, comment: str) -> str:
    """Each region between markers becomes a comment and a statement that raises."""
    lines, kept, start = source.split("\n"), [], None
    functions = [node for node in ast.walk(parse_python(source)) if isinstance(node, ast.FunctionDef)]
    for number, line in enumerate(lines, 1):
        marker = match[1].upper() if (match := MARKER.match(line)) else None
        if marker and (marker == "BEGIN") != (start is None):
            raise AuthorError(
                f"`{line.strip()}` {'inside a solution' if start else 'ends nothing'}: markers come in pairs"
            )
        if marker == "BEGIN":
            start = number
        elif marker and start:
            code = [
                (at, own)
                for at, own in enumerate(lines[start:number], start + 1)
                if own.strip()[:1] not in "#"
            ]
            at, first = code[0] if code else (number, line)
            indentation = first[: len(first) - len(first.lstrip())]
            is_in_function = any(node.lineno < start and at <= (node.end_lineno or 0) for node in functions)
            kept += [
                f"{indentation}# {comment}",
                indentation + ("raise NotImplementedError" if is_in_function else "pass"),
            ]
            start = None
        elif start is None:
            kept.append(line)
    if start is not None:
        raise AuthorError("a `### BEGIN SOLUTION` has no `### END SOLUTION` in the same definition")
    try:
        parse_python(stub := "\n".join(kept))
    except SyntaxError:
        raise AuthorError("solution markers must enclose whole statements") from None
    return stub


def without_docstring(source: str) -> str:
    (node,) = parse_python(source).body
    assert isinstance(node, Definition)
    if ast.get_docstring(node) is None:
        return source
    lines = source.split("\n")
    rest = "\n".join(lines[node.body[0].end_lineno :]).lstrip("\n")
    return "\n".join([*lines[: node.body[0].lineno - 1], rest])


class GivenCode(Part):
    def __init__(self, implementation: Any) -> None:
        super().__init__()
        self._implementation = implementation

    def given_code(self, language: Language) -> list[str]:
        source = source_text(self._implementation)
        if has_markers(source):
            raise AuthorError(
                f"{self._implementation.__name__} is given whole, so it can have no solution markers"
            )
        return [*needed_by(source, self._implementation), source]


def given(implementation: Decorated) -> Decorated:
    """Decorates a function or class that students get as it is, at this place in the sheet."""
    definition(implementation)
    GivenCode(implementation)
    implementation.__given__ = True  # type: ignore[attr-defined]
    return implementation
