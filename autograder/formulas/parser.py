"""The grammar. Nothing is evaluated here.

    expression = condition ["if" condition ("else" | ";") expression]
    condition  = sum {relation sum}, joined by "and" and "or"
    sum        = product {("+" | "-") product}
    product    = signed {("*" | "/" | ":" | "@" | "⊙") signed | power}
    signed     = {"+" | "-"} power
    power      = postfix {"^" signed | "^T" | "_" indices}
    postfix    = atom {"!" | "%" | "°" | "'" | "_" indices | ".T" | "." function arguments}
    atom       = number | variable | constant | bracket | "|" sum "|" | "‖" sum "‖" | frac bracket bracket
               | root ["[" sum "]"] bracket | "√" postfix | ("d/dx" | "∇") operand | operator
               | function ["_" atom] {"'"} ["^" signed] (arguments | bare argument)

Sums, integrals and limits are in `operator_syntax`, and indices, lists and norms in `array_syntax`.
Where people disagree on how far an operand reaches, as in `1/2x`, the parser notes a doubt. It settles
the doubts in `flipped` the unusual way.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from itertools import takewhile

from autograder.formulas import array_syntax, operator_syntax, tree
from autograder.formulas.errors import ReadError
from autograder.formulas.functions import WITH_TUPLES, apply_function
from autograder.formulas.tokens import CLOSERS, Token
from autograder.formulas.tree import Node
from autograder.formulas.vocabulary import INVERSES, Vocabulary

MAX_NESTING = 50
_SIMPLE = ("number", "vulgar", "variable", "constant")
_STARTS = (
    *_SIMPLE,
    "open",
    "function",
    "frac",
    "binom",
    "root",
    "√",
    "∛",
    "∜",
    "d/d",
    "d",
    "∇",
    "operator",
    "special",
)
_BRACKET_FUNCTIONS = {"⌊": "floor", "⌈": "ceil"}
_ROOTS = {"√": 2, "∛": 3, "∜": 4}
_NUMPY = re.compile(r"@|\.T\b|\b(?:j?np|numpy|torch)\.|\.(?:sum|mean|dot)\(|\baxis\b|\bNone\b")


class Parser:
    def __init__(
        self, text: str, tokens: list[Token], vocabulary: Vocabulary, flipped: tuple[str, ...], arrays: bool
    ) -> None:
        self.text, self.vocabulary, self.flipped, self.arrays = text, vocabulary, flipped, arrays
        self.numpy = "*" if arrays and _NUMPY.search(text) else ""
        """The name of sums, quotients and powers that follow NumPy's rules."""
        self.tokens = [*tokens, Token("end", "", len(text.rstrip()))]
        self.index = self.nesting = 0
        self.next = self.tokens[0]
        self.inside_bars = ""
        self.in_call = False
        """Whether this is an argument of a function that takes tuples, as `Sum(k, (k, 1, n))` does."""
        self.bound: list[str] = []
        """The indices of the sums around this place."""
        self.differential: str | None = None
        """The `dx` that has turned up as a numerator."""
        self.doubts: list[str] = []

    def ahead(self, count: int) -> list[Token]:
        """The next tokens."""
        return self.tokens[self.index : self.index + count]

    def skip(self, count: int) -> None:
        for _ in range(count):
            self.take()

    def take(self) -> Token:
        token = self.next
        self.index += token.kind != "end"
        self.next = self.tokens[self.index]
        return token

    def accept(self, kind: str) -> bool:
        return self.next.kind == kind and bool(self.take())

    def fail(self, problem: str, token: Token | None = None, **args: str) -> ReadError:
        return ReadError(problem, self.text, (token or self.next).start, None, **args)

    def doubt(self, kind: str) -> bool:
        """Notes a doubt, and says whether this reading settles it the unusual way."""
        self.doubts.append(kind)
        return kind in self.flipped

    def at_factor(self) -> bool:
        return self.next.kind in _STARTS or (
            self.next.kind in ("|", "‖") and self.next.kind != self.inside_bars
        )

    def formula(self) -> Node:
        node = self.conditional(self.stacked())
        if self.next.kind != "end":
            raise self.unexpected()
        return node

    def unexpected(self) -> ReadError:
        problems = {"close": "unopened", ";": "comma", "relation": "unsupported"}
        problem = "symbol" if self.next.text == "=" else problems.get(self.next.kind, "symbol")
        return self.fail(problem, symbol=self.next.text.replace("›", "|"))

    def expression(self) -> Node:
        return self.conditional(self.condition())

    def conditional(self, value: Node) -> Node:
        """`a if c else b`, `a if c; b otherwise`, and the rows of `cases`."""
        branches = []
        while self.accept_keyword("if") and self.next.kind != "else":
            branches.append((value, self.condition()))
            if not self.accept_keyword("else") and not self.accept_keyword(";"):
                value = tree.UNDEFINED
                break
            value = self.stacked()
        if branches and value != tree.UNDEFINED:
            self.accept_keyword("else")
        for branch in reversed(branches):
            value = tree.cases(*branch, value)
        return value

    def accept_keyword(self, kind: str) -> bool:
        """Takes the keyword with the commas before it, and again if it is doubled, as in `& if`."""
        found = False
        while kind in (kinds := [token.kind for token in self.ahead(3)]):
            if set(kinds[: kinds.index(kind)]) - {";"}:
                break
            self.skip(kinds.index(kind) + 1)
            found = True
        return found

    def condition(self) -> Node:
        either = [[self.relation()]]
        while self.next.kind in ("and", "or"):
            either += [[]] * (self.take().kind == "or")
            either[-1].append(self.relation())
        first, *others = (tree.mul(*both) for both in either)
        return tree.relation(">", tree.add(first, *others), tree.ZERO) if others else first

    def relation(self) -> Node:
        """`i = 1..n` becomes the list of these three."""
        left, relations = self.stacked(), []
        while self.next.kind == "relation":
            relations.append(tree.relation(self.take().text, left, left := self.sum()))
            if relations[-1].name == "=" and self.accept("to"):
                return Node("list", (*relations[-1].args, self.sum()))
        return tree.mul(*relations) if relations else left

    def stacked(self) -> Node:
        top = self.sum()
        if self.accept("over"):
            return tree.div(top, self.sum())
        return tree.call("binomial", top, self.sum()) if self.accept("choose") else top

    def sum(self, first: Node | None = None, goes_on: Callable[[], bool] = lambda: True) -> Node:
        terms = [first] if first else []
        while not terms or (self.next.kind in ("+", "-") and goes_on()):
            negative = self.next.kind in ("+", "-") and self.take().kind == "-"
            term = self.product()
            terms.append(tree.neg(term) if negative else term)
        return Node("add", tuple(terms), self.numpy) if terms[1:] else terms[0]

    def product(self, first: Node | None = None, goes_on: Callable[[], bool] = lambda: True) -> Node:
        factors, signs = [first or self.signed()], ""
        while goes_on():
            if self.next.kind in ("*", "@", "⊙", "⊗"):
                signs += self.sign(self.take())
                factors.append(self.signed())
            elif self.accept("/"):
                if "@" in signs:
                    factors, signs = [tree.signed_product(factors, signs)], ""
                factors[-1] = Node("div", (factors[-1], self.divisor()), self.numpy)
            elif self.accept(":"):
                divisor = self.divisor()
                while self.accept("/"):
                    divisor = tree.div(divisor, self.divisor())
                factors, signs = [tree.div(tree.signed_product(factors, signs), divisor)], ""
            elif self.at_factor():
                signs += " "
                factors.append(self.juxtaposed())
            else:
                break
        return tree.signed_product(factors, signs)

    def sign(self, token: Token) -> str:
        """One of those that `products` tells apart. Between numbers they all mean the same."""
        if token.kind != "*":
            return token.kind
        if not self.arrays or token.text in ("×", r"\times"):
            return " "
        return (self.numpy or "∗") if token.text in ("*", "∗", r"\ast") else "·"

    def juxtaposed(self) -> Node:
        before = self.tokens[self.index - 1]
        if self.next.kind == "number":
            if before.kind == "number":
                raise self.fail("two-numbers")
            if before.kind in ("variable", "constant") and self.next.glued:
                raise self.fail("number-after-name", name=before.text, number=self.next.text)
        return self.power()

    def divisor(self) -> Node:
        bracketed = self.next.kind == "open"
        factors = [self.tight()]
        while self.at_factor() and (self.next.glued or not bracketed) and self.doubt("divisor"):
            factors.append(self.juxtaposed())
        return tree.mul(*factors)

    def tight(self) -> Node:
        """A divisor or a bare argument. A sum sign there takes in only the factors that need it."""
        return (
            operator_syntax.operator(self, self.take(), tight=True) if self.at_operator() else self.signed()
        )

    def at_operator(self) -> bool:
        return operator_syntax.is_operator(self, *self.ahead(2))

    def signed(self) -> Node:
        minuses = 0
        while self.next.kind in ("+", "-"):
            minuses += self.take().kind == "-"
        node = self.power()
        for _ in range(minuses):
            node = tree.neg(node)
        return node

    def power(self) -> Node:
        with self.nested():
            node = self.postfix(self.atom())
            while self.next.kind == "^":
                sign = self.take().text
                if not self.arrays or not (raised := array_syntax.superscript(self, node)):
                    name = "⊙" if sign == ".^" else self.numpy if sign == "**" else ""
                    raised = Node("pow", (node, self.exponent(node)), name)
                node = self.postfix(raised) if self.arrays else raised
            return node

    @contextmanager
    def nested(self) -> Iterator[None]:
        self.nesting += 1
        if self.nesting > MAX_NESTING:
            raise ReadError("too-deep", limit=MAX_NESTING)
        yield
        self.nesting -= 1

    def exponent(self, base: Node) -> Node:
        if self.next.text == "{" or (self.at_raised_bracket() and self.doubt("tower")):
            return self.bracket()
        factors = [self.signed()]
        while (
            base.op in ("constant", "number")
            and self.tokens[self.index - 1].kind in _SIMPLE
            and self.next.kind == "variable"
            and self.next.glued
            and self.doubt("exponent")
        ):
            factors.append(self.power())
        if len(factors) > 1 and factors[0].op == "neg":
            return tree.neg(tree.mul(*factors[0].args, *factors[1:]))
        return tree.mul(*factors)

    def at_raised_bracket(self) -> bool:
        """As in `e^(-x)^2`, after the first `^`."""
        if self.next.text != "(":
            return False
        depth = 0
        for index in range(self.index, len(self.tokens) - 1):
            depth += {"open": 1, "close": -1}.get(self.tokens[index].kind, 0)
            if not depth:
                return self.tokens[index + 1].kind == "^"
        return False

    def postfix(self, node: Node) -> Node:
        while True:
            if self.accept("!"):
                if self.next.kind == "!":
                    raise self.unexpected()
                node = tree.call("factorial", node)
            elif node.op == "number" and self.accept("%"):
                if self.at_factor():
                    raise self.fail("symbol", self.tokens[self.index - 1], symbol="%")
                node = tree.div(node, tree.number(100))
            elif self.accept("°"):
                node = tree.div(tree.mul(node, tree.PI), tree.number(180))
            elif self.arrays and self.next.kind in ("'", "top"):
                node = Node("transpose", (node,), self.take().text[:1])
            elif self.next.kind == "'":
                node = tree.derivative(node, self.only_variable(self.take(), node))
            elif self.next.kind == "method":
                node = self.apply(self.take(), [node, *self.arguments()])
            elif self.accept(".T"):
                node = Node("transpose", (node,))
            elif self.next.kind == ".shape":
                node = tree.array("len", Node("transpose", (node,)) if self.take().text == "1" else node)
            elif self.next.kind == "_" and (between := operator_syntax.between(self, node)):
                node = between
            elif self.next.kind == "_" and self.arrays and not self.is_exponent(node):
                node = array_syntax.subscripted(self, node)
            else:
                return node

    def is_exponent(self, node: Node) -> bool:
        """In `x^2_i` the subscript belongs to x."""
        return node.op == "number" and self.tokens[self.index - 2].kind == "^"

    def only_variable(self, prime: Token, operand: Node) -> str:
        names = set(operand.free or self.vocabulary.variables)
        if len(names) != 1:
            raise self.fail("which-variable", prime)
        return names.pop()

    def atom(self) -> Node:
        if self.next.kind == "open":
            return self.bracket()
        if self.next.kind == "end" and not self.index:
            raise ReadError("empty")
        if self.at_operator():
            return operator_syntax.operator(self, self.take())
        if self.arrays and self.next.text == "<":
            return array_syntax.inner_product(self, self.take())
        if (
            self.next.kind == "top" and self.next.text in "Tt"
        ):  # After `^`, but no transpose: a limit, or part of an exponent.
            return tree.variable(self.take().text)
        if self.next.kind not in (*_STARTS, "|", "‖", "dx"):
            raise self.fail("operand-missing")
        token = self.take()
        match token.kind:
            case "number":
                return self.number(token)
            case "vulgar":
                return tree.number(Fraction(token.text))
            case "variable":
                return self.variable(token)
            case "constant":
                return Node("constant", name=token.text)
            case "special":
                return array_syntax.special(self, token)
            case "|" | "‖":
                return array_syntax.barred(self, token.kind, self.enclosed(token, token.kind)[0])
            case "dx":
                return operator_syntax.leading_differential(self, token)
            case "frac":
                return tree.div(self.latex_argument(token), self.latex_argument(token))
            case "binom":
                return tree.call("binomial", self.latex_argument(token), self.latex_argument(token))
            case "root":
                degree = self.bracket() if self.next.text == "[" else tree.TWO
                return self.apply(token._replace(text="root"), [self.latex_argument(token), degree])
            case "function":
                return self.function(token)
            case "d/d" | "∇":
                return operator_syntax.derivative(self, token)
            case "d":
                raise self.fail("derivative-sign", token)
        return self.apply(token._replace(text="root"), [self.power(), tree.number(_ROOTS[token.kind])])

    def variable(self, token: Token) -> Node:
        """An abbreviation may be written with the variables on which it depends, as in `L(w)`."""
        if (
            (form := self.vocabulary.abbreviations.get(token.text))
            and self.next.glued
            and self.next.text == "("
        ):
            inside = list(takewhile(lambda token: token.text != ")", self.tokens[self.index + 1 :]))
            if (
                inside
                and all(token.kind == ";" or token.text in form.body.free for token in inside)
                and len(inside) % 2
                and all(token.kind == ";" for token in inside[1::2])
            ):
                self.skip(len(inside) + 2)
        return tree.variable(token.text)

    def number(self, token: Token) -> Node:
        if re.search(r"[eE][-+]?0*[1-9][0-9]{4}", token.text):
            raise self.fail("number-too-long", token)
        value = Fraction(token.text)
        if self.next.kind == "vulgar" and token.text.isdigit():
            return tree.number(value + Fraction(self.take().text))
        if token.text.isdigit() and self.at_proper_fraction() and not self.doubt("mixed"):
            return tree.add(tree.number(value), self.atom())
        return tree.number(value, token.text.rstrip("."))

    def at_proper_fraction(self) -> bool:
        """Whether the number just taken and a `\\frac` after it look like a mixed number."""
        if self.next.kind != "frac" or self.tokens[self.index - 2].kind in ("^", "_"):
            return False
        ahead = "".join(token.text for token in self.tokens[self.index + 1 : self.index + 7])
        match = re.fullmatch(r"\{([0-9]+)\}\{([0-9]+)\}", ahead)
        return match is not None and int(match[1]) < int(match[2])

    def latex_argument(self, command: Token) -> Node:
        if self.next.kind != "open":
            raise self.fail("argument-missing", command, name=command.text)
        return self.bracket()

    def bracket(self) -> Node:
        opener = self.take()
        if opener.text in "⟦⟨":
            return (array_syntax.matrix if opener.text == "⟦" else array_syntax.inner_product)(self, opener)
        if opener.text in "([" and (self.arrays or self.in_call):
            return array_syntax.listed(self, opener)
        (node,) = self.enclosed(opener, CLOSERS[opener.text])
        if opener.text == "‹":
            return array_syntax.barred(self, "|", node)
        return tree.call(_BRACKET_FUNCTIONS[opener.text], node) if opener.text in _BRACKET_FUNCTIONS else node

    def arguments(self) -> list[Node]:
        if self.next.kind != "open":
            raise self.fail("operand-missing")
        opener = self.take()
        return self.enclosed(opener, CLOSERS[opener.text], several=True)

    def enclosed(self, opener: Token, closer: str, several: bool = False) -> list[Node]:
        with self.until(opener, closer):
            bare = (
                several
                and self.tokens[self.index - 2].kind == "method"
                and self.next.kind in ("close", "option")
            )
            nodes = [] if bare else [self.expression()]
            while several and self.next.kind in (";", "option", "for"):
                if self.next.kind == "for":
                    nodes = operator_syntax.generator(self, nodes)
                elif (token := self.take()).kind == "option":
                    nodes.append(Node("option", name=token.text))
                else:
                    nodes.append(self.expression())
        return nodes

    @contextmanager
    def until(self, opener: Token, closer: str) -> Iterator[None]:
        """For reading what stands between two brackets. It takes the second."""
        outside, self.inside_bars = self.inside_bars, closer if closer in "|‖" else ""
        yield
        if (self.next.kind if closer in "|‖" else self.next.text) != closer:
            if self.next.kind not in ("end", "close"):
                raise self.unexpected()
            raise self.fail("unclosed", opener, symbol=closer.replace("›", "|"))
        self.take()
        self.inside_bars = outside

    def function(self, token: Token) -> Node:
        if token.text == "exp" and self.next.kind == "^" and not self.at_power_of_name():
            return tree.E
        has_base = token.text == "log" and (self.accept("_") or self.at_glued_base())
        base = [self.base()] if has_base else []
        indices = array_syntax.indices(self) if self.arrays and self.accept("_") else []
        primes = 0
        while self.accept("'"):
            primes += 1
        exponent = self.function_exponent() if self.accept("^") else None
        if exponent and exponent.rational == -1:
            if token.text not in INVERSES:
                raise self.fail("inverse", token)
            token, exponent = token._replace(text=INVERSES[token.text]), None
        node = self.apply(token, self.arguments_of(token) + base, primes)
        node = Node("entry", (node, *indices)) if indices else node
        return tree.power(node, exponent) if exponent else node

    def arguments_of(self, function: Token) -> list[Node]:
        if self.next.kind == "open" and self.next.text in "([{" and not self.at_list():
            spaced = self.text[: self.next.start + 1].endswith(("ln (", "log ("))
            outside, self.in_call = self.in_call, function.text in WITH_TUPLES
            arguments = self.arguments()
            self.in_call = outside
            return [self.maybe_divided(arguments[0])] if spaced and len(arguments) == 1 else arguments
        forms = self.vocabulary.forms_of(function.text)
        is_bare = self.next.kind in ("variable", "number") if self.arrays else self.at_factor()
        if forms and not is_bare and self.vocabulary.names.issuperset(forms[0].parameters):
            return list(map(tree.variable, forms[0].parameters))  # As in ∂L/∂w.
        if self.at_factor() or self.next.kind == "-":
            return [self.bare_argument()]
        raise self.fail("argument-missing", function, name=function.text)

    def at_list(self) -> bool:
        """As in `det [[1, 2], [3, 4]]`."""
        return self.arrays and [token.text for token in self.ahead(2)] == ["[", "["]

    def at_power_of_name(self) -> bool:
        """`exp^2(x)` is a square, but `exp^(-x)` is a way to write e^(-x)."""
        ahead = [token.kind for token in self.tokens[self.index + 1 : self.index + 5]]
        return ahead[:2] == ["number", "open"] or ahead == ["open", "number", "close", "open"]

    def at_glued_base(self) -> bool:
        """As in `log3(x)`."""
        if self.next.kind != "number" or not self.next.glued:
            return False
        after = self.tokens[self.index + 1]
        return after.text == "(" and after.glued

    def base(self) -> Node:
        if self.next.kind not in (*_SIMPLE, "open", "top", "frac"):
            raise self.fail("operand-missing")
        return self.atom()

    def function_exponent(self) -> Node:
        return tree.neg(self.base()) if self.accept("-") else self.base()

    def bare_argument(self) -> Node:
        """`sin 2x cos x` is sin(2x) cos(x)."""
        simple = self.next.kind in (*_SIMPLE, "-", "frac")
        factors = [self.tight()]
        while simple and self.next.kind in ("variable", "constant"):
            if not self.next.glued and factors[-1].op != "number" and self.doubt("bare"):
                break
            factors.append(self.power())
        if simple and self.next.text == "(" and self.doubt("bare"):
            factors.append(self.power())
        return self.maybe_divided(tree.mul(*factors)) if simple else factors[0]

    def maybe_divided(self, argument: Node) -> Node:
        while self.next.kind == "/" and self.doubt("argument"):
            self.take()
            argument = tree.div(argument, self.signed())
        return argument

    def apply(self, token: Token, arguments: list[Node], primes: int = 0) -> Node:
        if (node := apply_function(token.text, arguments, self.vocabulary, primes)) is None:
            raise self.fail("arguments", token, name=token.text)
        return node
