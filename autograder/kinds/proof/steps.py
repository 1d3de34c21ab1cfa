"""Whether a true step is also justified, or leans on the claim. docs/proofs.md states the rule."""

from dataclasses import replace
from functools import lru_cache
from itertools import cycle

from autograder.formulas import tree
from autograder.formulas.normal_forms import Level, normal_form, reordered, term, unpadded
from autograder.formulas.reading import read
from autograder.formulas.space import Space
from autograder.formulas.tree import Node
from autograder.formulas.unrolling import Unroller
from autograder.formulas.vocabulary import SCALAR
from autograder.kinds.proof.definitions import Definitions
from autograder.kinds.proof.dependence import Demand, Dependence, Undecided, follows
from autograder.kinds.proof.padding import is_padded
from autograder.kinds.proof.spec import ProofSpec
from autograder.kinds.proof.written_out import written_out


class StepRule:
    def __init__(self, space: Space, spec: ProofSpec) -> None:
        self.space = space
        self.claims = claims = [
            (self._plain(space.read(a)), self._plain(space.read(b))) for a, b in spec.claims
        ]
        self.lemmas = list(map(self._lemma, spec.lemmas))
        self.intermediate = spec.intermediate
        defined = {definition.name for definition in space.vocabulary.definitions if definition.parameters}
        sides = [side for equation in (*claims, *self.lemmas) for side in equation]
        subjects = frozenset(name for side in sides for name in _outermost(side, defined))
        self._is_plain_algebra = not subjects and not any(map(tree.has_derivative, sides))
        columns = [space.evaluate(space.expand(end)) for claim in claims for end in claim]
        real = [i for i in space.typical if all(column[i] is not None for column in columns)]
        self.dependence = Dependence(space, subjects, (real or space.typical)[0])
        self.definitions = Definitions(self.dependence)
        self.determining = any(len(self.dependence.of_step(*claim)) == 1 for claim in claims)
        """Whether the claim gives a function's value outright, so that any step would follow from it."""
        self._ends = lru_cache(maxsize=None)(self._end_forms)
        self.objection = lru_cache(maxsize=4096)(self._objection)

    def _lemma(self, sides: tuple[str, str]) -> tuple[Node, Node]:
        """A lemma holds at any argument, so a variable of its own can take the name of a declared one."""
        left, right = (read(side, replace(self.space.vocabulary, any_variable=True)).node for side in sides)
        used = written_out(left).free | written_out(right).free
        spare = [tree.variable(name) for name in self.space.names if name not in used]
        names = dict(zip(sorted(used - set(self.space.names)), cycle(spare)))
        return self._plain(tree.substitute(left, names)), self._plain(tree.substitute(right, names))

    def _plain(self, line: Node) -> Node:
        """Without abbreviations, and with sums and the like worked out around the calls in them."""
        line, space = written_out(line), self.space
        if tree.is_scalar(line):
            return line
        if line.op in tree.SCALAR_OPS and all(space.shape(space.expand(arg)) == SCALAR for arg in line.args):
            return line.map(self._plain)
        defined = frozenset(form.name for form in space.vocabulary.definitions if len(form.parameters) == 1)
        return Unroller(space.vocabulary, space.domains, {}, defined).formula(line, {})[0][0]

    def form(self, line: Node) -> Node:
        """Equal for a line and a side of the claim if the line is that side."""
        return reordered(written_out(line))

    def _objection(self, before: Node, after: Node) -> str | None:
        """Why a true step does not count: `claim` or `unexplained`. Raises `Undecided`."""
        lines = [self.definitions.helpers_written_out(self._plain(line)) for line in (before, after)]
        # Cancelling powers is real work in the step that differentiates, and padding anywhere else.
        level = Level.CANCEL if any(map(tree.has_derivative, lines)) else Level.MERGE
        if self._joins_the_ends(lines, level) or (
            self.intermediate and self._is_written_out_claim(lines, level)
        ):
            return "claim"
        demand = self.dependence.of_step(*lines)
        if not demand or follows(demand, allowed := self.dependence.instances(self.lemmas, lines)):
            return None
        if follows(demand, allowed + self.definitions.shown(lines)):
            return None
        if self.determining:
            return "unexplained"
        if follows(demand, allowed + self.dependence.instances(self.claims, lines)):
            return "claim"
        return None if self._rests_on_definitions(lines, allowed, level) else "unexplained"

    def _rests_on_definitions(self, lines: list[Node], allowed: list[Demand], level: Level) -> bool:
        """For a step that the claim does not give: whether it shows enough of the definitions to follow."""
        if not any(self.definitions.shows_ingredients(normal_form(line, level)) for line in lines):
            return False
        about_derivative = any(tree.has_derivative(end) for claim in self.claims for end in claim)
        if all(map(self.dependence.of_line, lines)) or (about_derivative and level == Level.MERGE):
            return True
        # The functions vanish all at once, so each must have left something in its place.
        replaced = self.definitions.shown(lines) + self.definitions.replaced(lines)
        return follows(self.dependence.of_step(*lines), allowed + replaced)

    def restates_an_end(self, line: Node) -> bool:
        return bool(self._sides(self.definitions.helpers_written_out(self._plain(line)), Level.MERGE))

    def is_new_form(self, line: Node) -> bool:
        """Whether the line is more than an end of the claim, written out or in disguise."""
        if self.restates_an_end(line):
            return False
        line = self.definitions.helpers_written_out(self._plain(line))
        try:
            folded = self.definitions.folded(line, Level.MERGE)
            for end in (end for claim in self.claims for end in claim if self.dependence.of_line(end)):
                allowed = self.dependence.instances(self.lemmas, [folded, end])
                if follows(self.dependence.of_step(folded, end), allowed):
                    return not self.intermediate and not self.dependence.of_line(line)
        except Undecided:
            return False
        return True

    def writes_out(self, end: Node, line: Node) -> bool:
        """Whether getting from the end to the line takes a definition."""
        end, line = self._plain(end), self._plain(line)
        try:
            allowed = self.dependence.instances(self.lemmas, [end, line])
            return not follows(self.dependence.of_step(end, line), allowed)
        except Undecided:
            return False

    def _joins_the_ends(self, lines: list[Node], level: Level) -> bool:
        first, second = (self._sides(line, level) for line in lines)
        return any((claim, 1 - side) in second for claim, side in first) and not first & second

    def _sides(self, line: Node, level: Level) -> set[tuple[int, int]]:
        """Which ends of which claims the line restates."""
        found = unpadded(self._forms(line)[0], level)
        while found.op in ("add", "mul"):
            # A term that is 0 and a factor that is 1 are padding, whatever they look like.
            rest = [arg for arg in found.args if not self._has_value(arg, int(found.op == "mul"))]
            if len(rest) == len(found.args) or all(arg.rational is not None for arg in rest):
                break
            found = unpadded(tree.add(*rest) if found.op == "add" else tree.mul(*rest), level)
        sides = self._ends(level).get(found, set())
        if self._is_plain_algebra:
            # To spell out a power or a multiple is the very work that is wanted. Padding never saves a numeral.
            sides = {(at, side) for at, side in sides if _numerals(line) >= _numerals(self.claims[at][side])}
            sides = set() if _sets_up_a_binomial(line) else sides
        if any(
            self._is_what_ln_gives(line, self.claims[claim][side], self.claims[claim][1 - side])
            for claim, side in sides
        ):
            return set()
        return sides or {
            (number, side)
            for number, claim in enumerate(self.claims)
            for side in (0, 1)
            if self._is_disguised(line, claim[side], claim[1 - side])
        }

    def _is_what_ln_gives(self, line: Node, end: Node, other_end: Node) -> bool:
        """Differentiating ln u brings a divisor u, and to cancel it is real work."""
        if not tree.has_derivative(other_end):
            return False
        parts = self.definitions.helpers_written_out(other_end).parts
        arguments = {reordered(part.args[0]) for part in parts if (part.op, part.name) == ("call", "ln")}
        arguments -= {reordered(part.args[1]) for part in end.parts if part.op == "div"}
        return any(part.op == "div" and reordered(part.args[1]) in arguments for part in line.parts)

    def _is_disguised(self, line: Node, end: Node, other_end: Node) -> bool:
        try:
            if (
                self.dependence.of_line(end)
                or not self.dependence.of_line(other_end)
                or tree.has_derivative(other_end)
            ):
                return False
            origins = [end, *self.definitions.writings(self.definitions.helpers_written_out(other_end))]
            return is_padded(line, end, origins, self.dependence.key)
        except Undecided:
            return False

    def _has_value(self, node: Node, value: int) -> bool:
        try:
            return self.dependence.key(node) == value
        except Undecided:
            return False

    def _forms(self, line: Node) -> list[Node]:
        return self.definitions.writings(line) if self.intermediate else [line]

    def _end_forms(self, level: Level) -> dict[Node, set[tuple[int, int]]]:
        ends: dict[Node, set[tuple[int, int]]] = {}
        for number, claim in enumerate(self.claims):
            for side, end in enumerate(claim):
                first, *others = self._forms(self.definitions.helpers_written_out(end))
                if not self.determining:
                    others = [form for form in others if _is_only_restated(form, claim[1 - side])]
                for form in (first, *others):
                    ends.setdefault(unpadded(form, level), set()).add((number, side))
        return ends

    def _is_written_out_claim(self, lines: list[Node], level: Level) -> bool:
        """Whether the step is the claim, at any argument, once written-out definitions are folded back."""
        if self.determining or len({normal_form(self._forms(line)[0], level) for line in lines}) == 1:
            return False
        folded = [self.definitions.folded(line, level) for line in lines]
        demand = self.dependence.of_step(*folded)
        if not demand or not all(map(self.dependence.of_line, folded)):
            return False
        allowed = self.dependence.instances(self.lemmas, folded)
        return not follows(demand, allowed) and follows(
            demand, allowed + self.dependence.instances(self.claims, folded)
        )


def _numerals(node: Node) -> int:
    return (node.op in tree.NUMBERS) + sum(map(_numerals, node.args))


def _sets_up_a_binomial(line: Node) -> bool:
    """As (a+b)² - a² - b² does, even where a + b is 1: multiplied out, the power cancels the other terms."""
    terms = _terms(line)
    taken_away = {reordered(own.args[0]) for own in terms if own.op == "neg"}
    for base, exponent in (own.args for own in terms if own.op == "pow" and own.args[0].op == "add"):
        powers = {reordered(tree.power(part, exponent)) for part in base.args}
        if exponent.rational != 1 and len(powers) == len(base.args) and powers <= taken_away:
            return True
    return False


def _terms(node: Node) -> list[Node]:
    return [own for arg in node.args for own in _terms(arg)] if node.op == "add" else [node]


def _outermost(node: Node, names: set[str]) -> set[str]:
    if node.op == "call" and node.name in names:
        return {node.name}
    return {name for arg in node.args for name in _outermost(arg, names)}


def _is_only_restated(form: Node, other_end: Node) -> bool:
    """Whether an end, written out by a second definition, still shows no work.

    Between σ(-x) and 1 - σ(x) the second definition is the very algebra that is wanted, and e^x/(1+e^x)^2 is
    σ(x)σ(-x) written out, but also just what differentiating gives.
    """
    if not tree.has_derivative(other_end):
        return False
    has_bracket = any(base.op == "add" and exponent > 0 for base, exponent in term(form, Level.CANCEL)[1])
    return has_bracket or reordered(other_end).op != "call"
