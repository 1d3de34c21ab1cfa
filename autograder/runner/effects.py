"""What one top-level statement reads and changes, as far as its text shows."""

import ast
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from autograder.edits.proposals import called_name
from autograder.runner.names import bound_names, root_name
from autograder.runner.stand_ins import DISPLAY_LIBRARIES

# State that no variable holds goes by names that no variable can have.
FILES = "<files>"
SETTINGS = "<settings of libraries>"
ANY_NAME = "<names chosen at run time>"
ARGUMENTS = "<a function's arguments>"
ATTRIBUTES = "<attributes of something unknown>"

_BY_NAME = frozenset({"exec", "eval", "globals", "locals", "vars", "setattr", "delattr", "__builtins__"})
_READS_FILE = re.compile(
    r"open|load(txt|mat)?|read(_\w+)?|genfromtxt|fromfile|exists|is_?file|listdir|glob|connect"
)
_WRITES_FILE = re.compile(
    r"open|save(txt|z|z_compressed|mat)?|dump|to_(csv|json|pickle|parquet|excel)|tofile|write_\w+|chdir|connect"
    r"|extract(all)?|unpack_archive|copy(file|tree|2)|move|mkdir|makedirs"
)
# Apart from those that decide no result, or that are put back before each call.
_SETS = re.compile(
    r"(set|use_|register|enable|disable)(?!_?(printoptions|option|num_threads|grad_enabled|err))"
)
_TENSOR_ATTRIBUTES = ("data", "grad", "requires_grad")


@dataclass
class Access:
    reads: set[str] = field(default_factory=set)
    changes: set[str] = field(default_factory=set)
    """Names whose object is plainly changed in place, and globals that a function assigns."""


@dataclass
class Effects:
    now: Access = field(default_factory=Access)
    """When the statement runs."""
    later: Access = field(default_factory=Access)
    """When a function that it defines is called."""
    calls: bool = False
    """It runs code of which its own text tells nothing."""


def effects_of(statement: ast.stmt, libraries: Mapping[str, str]) -> Effects:
    """`libraries` maps each name that an import binds to the library that it comes from."""
    if _only_shows(statement):
        return Effects()
    reader = _Reader(libraries)
    try:
        reader.visit(statement)
    except RecursionError:
        reader.effects.now.reads.add(ANY_NAME)
    reader.effects.calls |= not isinstance(
        statement, ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom
    )
    return reader.effects


def _only_shows(statement: ast.stmt) -> bool:
    """Whether it is an expression that at most prints, and so changes nothing."""
    return (
        isinstance(statement, ast.Expr)
        and all(
            getattr(node.func, "id", "") in ("print", "display", "len", "type", "round")
            for node in ast.walk(statement)
            if isinstance(node, ast.Call)
        )
        and not any(bound_names(statement))
    )


class _Reader(ast.NodeVisitor):
    def __init__(self, libraries: Mapping[str, str]) -> None:
        self.effects = Effects()
        self._libraries = libraries
        self._access = self.effects.now
        self._own: set[str] = set()
        """Names that cannot mean what an earlier statement bound: locals, and what this one has surely bound."""
        self._outside_class: set[str] | None = None
        """In a class's body, which its methods do not see into: `_own` as it was around the class."""
        self._parameters: set[str] = set()

    def visit_Constant(self, node: ast.Constant) -> None:
        pass

    def visit_Name(self, node: ast.Name) -> None:
        if node.id in self._own:
            return
        if not isinstance(node.ctx, ast.Store):
            self._access.reads.add(ANY_NAME if node.id in _BY_NAME else node.id)
        is_global = isinstance(node.ctx, ast.Store) and self._access is self.effects.later
        if is_global or isinstance(node.ctx, ast.Del):
            self._access.changes.add(node.id)

    def visit_Attribute(self, node: ast.Attribute) -> None:
        if not isinstance(node.ctx, ast.Load):
            self._store_into(node)
            if node.attr not in _TENSOR_ATTRIBUTES and root_name(node) not in ("self", *self._libraries):
                self._access.reads.add(ATTRIBUTES)
        if node.attr in ("__dict__", "__globals__") or (node.attr, root_name(node)) == ("modules", "sys"):
            self._access.reads.add(ANY_NAME)
        self.visit(node.value)

    def visit_Subscript(self, node: ast.Subscript) -> None:
        if not isinstance(node.ctx, ast.Load):
            self._store_into(node)
        self._visit_all([node.value, node.slice])

    def visit_Expr(self, node: ast.Expr) -> None:
        # A method whose result is thrown away is called for what it does to its object.
        if isinstance(node.value, ast.Call):
            called, root = node.value.func, root_name(node.value)
            if called_name(node.value) == "check" and self._libraries.get(root or "") == "autograder":
                self.visit(called)  # It does nothing here, whatever `globals()` would let it do.
                return
            if root in self._libraries:
                if _SETS.match(called_name(node.value)):
                    self._store_into(called)
            elif isinstance(called, ast.Attribute) and root != "super":
                self._change(root)
        self.visit(node.value)

    def visit_Call(self, node: ast.Call) -> None:
        self.effects.calls |= self._access is self.effects.now
        name = called_name(node)
        if _READS_FILE.fullmatch(name):
            self._access.reads.add(FILES)
        if _WRITES_FILE.fullmatch(name):
            self._access.changes.add(FILES)
        self.generic_visit(node)

    def visit_Assign(self, node: ast.Assign) -> None:
        self._visit_all([node.value, *node.targets])
        self._bind(node.targets)

    def visit_AugAssign(self, node: ast.AugAssign) -> None:
        if isinstance(node.target, ast.Name):
            self.visit_Name(ast.Name(node.target.id, ast.Load()))
        self.generic_visit(node)

    def visit_For(self, node: ast.For) -> None:
        self._visit_all([node.iter, node.target])
        self._block(node.body, [node.target])
        self._block(node.orelse)

    def visit_If(self, node: ast.If | ast.While) -> None:
        self.visit(node.test)
        self._block(node.body)
        self._block(node.orelse)

    visit_While = visit_If

    def visit_With(self, node: ast.With) -> None:
        self._visit_all(node.items)
        self._block(node.body, [item.optional_vars for item in node.items if item.optional_vars])

    def visit_Try(self, node: ast.Try | ast.TryStar) -> None:
        for block in (node.body, node.orelse, node.finalbody):
            self._block(block)
        for handler in node.handlers:
            self._block([handler])

    visit_TryStar = visit_Try

    def visit_match_case(self, node: ast.match_case) -> None:
        self._block(ast.iter_child_nodes(node))

    def visit_ListComp(self, node: ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp) -> None:
        self.visit(node.generators[0].iter)
        before = self._own
        targets = {name for generator in node.generators for name in bound_names(generator.target)}
        self._own = (before if self._outside_class is None else self._outside_class) | targets
        self.generic_visit(node)
        self._own = before

    visit_SetComp = visit_DictComp = visit_GeneratorExp = visit_ListComp

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda) -> None:
        if isinstance(node, ast.Lambda):
            body: list[ast.AST] = [node.body]
        else:
            body = [*node.body]
            self._decorate(node.decorator_list)
            self._visit_all([node.returns] if node.returns else [])
        self.visit(node.args)
        before = self._access, self._own, self._outside_class
        own = {part.arg for part in ast.iter_child_nodes(node.args) if isinstance(part, ast.arg)}
        self._parameters |= own - {"self"}
        own.update(name for part in body for name in bound_names(part))
        if self._access is self.effects.later:
            own |= self._own if self._outside_class is None else self._outside_class
        self._access, self._own, self._outside_class = self.effects.later, own, None
        self._visit_all(body)
        self._access, self._own, self._outside_class = before

    visit_AsyncFunctionDef = visit_Lambda = visit_FunctionDef

    def visit_Global(self, node: ast.Global) -> None:
        self._own.difference_update(node.names)
        self._access.changes.update(name for name in node.names if self._outside_class is not None)

    def visit_ClassDef(self, node: ast.ClassDef) -> None:
        self._decorate(node.decorator_list)
        self._visit_all([*node.bases, *node.keywords])
        before = self._outside_class
        self._outside_class = self._own if before is None else before
        self._block(node.body)
        self._outside_class = before

    def _decorate(self, decorators: list[ast.expr]) -> None:
        self._visit_all(ast.Call(decorator, [], []) for decorator in decorators)

    def _visit_all(self, nodes: Iterable[ast.AST]) -> None:
        for node in nodes:
            self.visit(node)

    def _block(self, nodes: Iterable[ast.AST], targets: Iterable[ast.expr] = ()) -> None:
        """A block that may not run, so that what it binds is sure only inside it."""
        before = self._own
        if self._access is self.effects.now:
            self._own = set(before)
        self._bind(targets)
        self._visit_all(nodes)
        self._own = before

    def _bind(self, targets: Iterable[ast.expr]) -> None:
        if self._access is self.effects.now:
            self._own.update(name for target in targets for name in bound_names(target))

    def _store_into(self, target: ast.expr) -> None:
        root = root_name(target) or ""
        self._change(root)
        library = None if root in self._own else self._libraries.get(root)
        if library and library not in DISPLAY_LIBRARIES:
            self._access.changes.add(SETTINGS)

    def _change(self, name: str | None) -> None:
        if name and name not in self._own:
            self._access.changes.add(name)
        elif name in self._parameters or self._access is self.effects.now:
            # A parameter or a loop's variable, which may stand for anything that was passed in.
            self._access.reads.add(ARGUMENTS)
