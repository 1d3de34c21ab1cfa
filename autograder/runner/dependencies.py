"""Which top-level statements an answer depends on: plainly, or possibly.

The plain ones run in every process. The possible ones decide whether points may be taken without running the
rest, so that set errs on the large side: whatever can reach an object that can change may have changed it.
"""

import ast
import builtins
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from autograder.runner.effects import ANY_NAME, ARGUMENTS, ATTRIBUTES, SETTINGS, Effects, effects_of
from autograder.runner.names import bound_names
from autograder.runner.statements import Statement

_HELPERS = "<the student's other files>"


class Dependencies:
    """Statements go by their index."""

    def __init__(self, statements: Sequence[Statement], helpers: Collection[str]) -> None:
        self._statements = statements
        self._libraries = _imported_names(statements, helpers)
        self._effects = [effects_of(s.node, self._libraries) if s.node else Effects() for s in statements]
        self._binds = [set(statement.binds) for statement in statements]
        self._link_imports(helpers)
        self._binders, self._readers = _index(self._binds), _index(self._reads(i) for i in self._all())
        self._changers = _index(effects.now.changes for effects in self._effects)
        self._changing_functions = _index(effects.later.changes for effects in self._effects)
        self._argument_changers = set(self._actors([ARGUMENTS], set(), through_values=False))
        self._naming_anything = set(self._actors([ANY_NAME], set(), through_values=False))
        self._patched = self._patched_names()

    def plain(self, answers: Collection[str]) -> set[int]:
        """The statements that bind or plainly change these names, and so on for the names that those read.

        An untouched stub counts only where something else reads it, so that its library need not be imported.
        """
        attempted = [name for name in answers if self._is_attempted(name)]
        return self._closure(attempted, lambda name: (), lambda index: ())

    def possible(self, answer: str, is_constant: Callable[[str], bool], random: Collection[int]) -> set[int]:
        """All statements that may affect this answer.

        `is_constant` tells of a name whether it was seen to hold only what cannot change. The statements in
        `random` drew random numbers, and so depend on all before them.
        """
        if not self._is_attempted(answer):
            return set(self._naming_anything)
        reached: set[str] = set()
        drawn_until = 0

        def users(name: str) -> Iterable[int]:
            if name == ANY_NAME:
                return self._all()
            if name == SETTINGS:
                return self._naming_anything
            is_safe = name in self._libraries or (name not in self._patched and is_constant(name))
            return () if is_safe and name != _HELPERS else self._actors([name], reached, through_values=True)

        def earlier_draws(index: int) -> Iterable[int]:
            nonlocal drawn_until
            before, drawn_until = drawn_until, max(drawn_until, index * (index in random))
            return range(before, drawn_until)

        return self._closure([answer], users, earlier_draws)

    def leading_to(self, name: str, last: int, used_by: Callable[[str], set[str]]) -> dict[int, set[str]]:
        """The statements up to `last` that plainly make what the name then holds, each with the names that it reads.

        `used_by` gives the names that the function of a name relies on.
        """
        found, wanted = {}, {name}
        for index in range(last, -1, -1):
            now, node = self._effects[index].now, self._statements[index].node
            if wanted.isdisjoint(self._binds[index]) and wanted.isdisjoint(now.changes):
                continue
            if isinstance(node, ast.Assign | ast.AnnAssign):
                wanted -= self._binds[index] - now.changes
            found[index] = now.reads.union(*map(used_by, now.reads))
            wanted |= found[index]
        return found

    def named_by(self, index: int) -> set[str]:
        """The names that a statement reads, now or when it is called, and so on for the statements that bind those."""
        found, pending = set(self._binds[index]), [index]
        while pending:
            for name in self._reads(pending.pop()) - found:
                found.add(name)
                pending += self.binders(name)
        return found - self._binds[index]

    def binders(self, name: str) -> list[int]:
        return self._binders.get(name, [])

    def runs_other_code(self, index: int) -> bool:
        return self._effects[index].calls and not _is_fixed(self._statements[index])

    def read_by(self, index: int) -> set[str]:
        """The names that a statement reads when it runs, as far as its own text shows."""
        return self._effects[index].now.reads

    def names_read(self) -> Collection[str]:
        return self._readers.keys()

    def changed_by_functions(self) -> set[str]:
        return set(filter(str.isidentifier, self._changing_functions))

    def _closure(
        self,
        answers: list[str],
        more_for_name: Callable[[str], Iterable[int]],
        more_for_statement: Callable[[int], Iterable[int]],
    ) -> set[int]:
        end = len(self._statements)
        found: set[int] = set()
        binders_taken: dict[str, int] = {}
        functions: set[str] = set()
        wanted = [(name, end) for name in (*answers, "*", SETTINGS)]
        pending: list[int] = []
        while wanted or pending:
            if wanted:
                name, position = wanted.pop()
                if name not in binders_taken:
                    pending += [*self._plain_changers(name, functions), *more_for_name(name)]
                # A cell that stands above the one that it needs gets a second go, so then every binder counts.
                binders, taken = self.binders(name), binders_taken.get(name, 0)
                binders_taken[name] = max(taken, bisect_left(binders, position) or len(binders))
                pending += binders[taken : binders_taken[name]]
            elif (index := pending.pop()) not in found:
                found.add(index)
                wanted += [(name, index) for name in self._effects[index].now.reads]
                wanted += [(name, end) for name in self._effects[index].later.reads]
                pending += more_for_statement(index)
        return found

    def _plain_changers(self, name: str, functions: set[str]) -> Iterator[int]:
        yield from self._changers.get(name, ())
        for index in self._changing_functions.get(name, ()):
            if self._effects[index].calls:
                yield index
            yield from self._actors(self._binds[index], functions, through_values=False)
        if any(not _is_fixed(self._statements[index]) for index in self.binders(name)):
            yield from self._argument_changers.intersection(self._readers.get(name, ()))

    def _actors(self, names: Iterable[str], reached: set[str], through_values: bool) -> Iterator[int]:
        """The statements that may use these names when they run, also by way of functions that do.

        With `through_values`, also by way of whatever was made from them, since it may be the same object.
        Names in `reached` have been followed before.
        """
        pending = list(names)
        while pending:
            if (name := pending.pop()) in reached or name in self._libraries:
                continue
            reached.add(name)
            for index in self._readers.get(name, ()):
                effects = self._effects[index]
                if effects.calls:
                    yield index
                if through_values:
                    pending += effects.now.changes | effects.later.changes
                if through_values or name in effects.later.reads or self._statements[index].is_definition:
                    pending += self._binds[index]

    def _patched_names(self) -> set[str]:
        """Even a function or class can change, where it is handed to something that sets attributes."""
        found: set[str] = set()
        pending = list(self._actors([ATTRIBUTES], set(), through_values=False))
        while pending:
            for name in self._effects[pending.pop()].now.reads - found:
                found.add(name)
                pending += self.binders(name)
        return {name for name in found if any(self._statements[i].is_definition for i in self.binders(name))}

    def _link_imports(self, helpers: Collection[str]) -> None:
        """Imports from one library depend on each other, and the student's files may share any state."""
        for index, statement in enumerate(self._statements):
            modules = statement.libraries if statement.is_import else set()
            self._effects[index].now.reads |= {f"<{module}>" for module in modules}
            self._effects[index].now.changes |= {f"<{module}>" for module in modules}
        from_helpers = [
            i for i in self._all() if helpers and not self._statements[i].libraries.isdisjoint(helpers)
        ]
        for index in from_helpers:
            self._effects[index].later.reads.add(_HELPERS)
        if stars := [index for index in from_helpers if "*" in self._binds[index]]:
            read = set().union(*map(self._reads, self._all()))
            self._binds[stars[0]] |= set(filter(str.isidentifier, read)).difference(
                vars(builtins), *self._binds
            )

    def _is_attempted(self, name: str) -> bool:
        is_bound = any(not self._statements[index].is_stub for index in self.binders(name))
        return is_bound or "*" in self._binders or name in self._readers or name in self._changing_functions

    def _reads(self, index: int) -> set[str]:
        return self._effects[index].now.reads | self._effects[index].later.reads

    def _all(self) -> range:
        return range(len(self._statements))


def _is_fixed(statement: Statement) -> bool:
    """Whether it binds only code or a literal number or string."""
    is_literal = isinstance(statement.node, ast.Assign) and isinstance(statement.node.value, ast.Constant)
    return is_literal or statement.is_import or statement.is_definition


def _imported_names(statements: Sequence[Statement], helpers: Collection[str]) -> dict[str, str]:
    """The names that only imports of libraries bind, each with its library."""
    imported, others = {}, set[str]()
    for statement in statements:
        libraries = statement.libraries if statement.is_import else set()
        if libraries and libraries.isdisjoint(helpers):
            for alias in getattr(statement.node, "names", ()):
                module = getattr(statement.node, "module", alias.name)
                imported.update(dict.fromkeys(bound_names(alias), module.partition(".")[0]))
        else:
            others |= statement.binds
    return {name: library for name, library in imported.items() if name not in others}


def _index(names_by_statement: Iterable[Iterable[str]]) -> dict[str, list[int]]:
    found = defaultdict(list)
    for index, names in enumerate(names_by_statement):
        for name in names:
            found[name].append(index)
    return dict(found)
