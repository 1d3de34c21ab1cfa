"""The grammar. Nothing is evaluated here.

    sum       = product {("+" | "-") product}
    product   = signed {("*" | "/" | ":") signed | power}
    signed    = {"+" | "-"} power
    power     = postfix ["^" signed]
    postfix   = atom {"!" | "%" | "°" | "'" | ".diff" bracket}
    atom      = number | variable | constant | bracket | "|" sum "|" | frac bracket bracket
              | root ["[" sum "]"] bracket | "√" postfix | "d/dx" operand | "d" power "/dx"
              | function ["_" atom] {"'"} ["^" signed] (arguments | bare argument)

Where people disagree on how far an operand reaches, as in `1/2x`, the parser notes a doubt. It settles
the doubts in `flipped` the unusual way.
"""

import re
from fractions import Fraction

from autograder.formulas import tree
from autograder.formulas.errors import ReadError
from autograder.formulas.functions import apply_function
from autograder.formulas.tokens import CLOSERS, Token
from autograder.formulas.tree import Node
from autograder.formulas.vocabulary import INVERSES, Vocabulary

MAX_NESTING = 50
_SIMPLE = ("number", "vulgar", "variable", "constant")
_STARTS = (*_SIMPLE, "open", "function", "frac", "binom", "root", "√", "∛", "∜", "d/d", "d")
_BRACKET_FUNCTIONS = {"⌊": "floor", "⌈": "ceil", "‹": "abs"}
_ROOTS = {"√": 2, "∛": 3, "∜": 4}


class Parser:
    def __init__(self, text: str, tokens: list[Token], vocabulary: Vocabulary, flipped: tuple[str, ...]):
        self.text, self.vocabulary, self.flipped = text, vocabulary, flipped
        self.tokens = [*tokens, Token("end", "", len(text.rstrip()))]
        self.index = self.nesting = 0
        self.next = self.tokens[0]
        self.inside_bars = False
        self.doubts: list[str] = []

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
        return self.next.kind in _STARTS or (self.next.kind == "|" and not self.inside_bars)

    def formula(self) -> Node:
        node = self.stacked()
        if self.next.kind != "end":
            raise self.unexpected()
        return node

    def unexpected(self) -> ReadError:
        problems = {"close": "unopened", ";": "comma"}
        return self.fail(problems.get(self.next.kind, "symbol"), symbol=self.next.text.replace("›", "|"))

    def stacked(self) -> Node:
        top = self.sum()
        if self.accept("over"):
            return tree.div(top, self.sum())
        return tree.call("binomial", top, self.sum()) if self.accept("choose") else top

    def sum(self) -> Node:
        terms: list[Node] = []
        while not terms or self.next.kind in ("+", "-"):
            negative = self.next.kind in ("+", "-") and self.take().kind == "-"
            term = self.product()
            terms.append(tree.neg(term) if negative else term)
        return tree.add(*terms)

    def product(self, first: Node | None = None) -> Node:
        factors = [first or self.signed()]
        while True:
            if self.accept("*"):
                factors.append(self.signed())
            elif self.accept("/"):
                factors[-1] = tree.div(factors[-1], self.divisor())
            elif self.accept(":"):
                divisor = self.divisor()
                while self.accept("/"):
                    divisor = tree.div(divisor, self.divisor())
                factors = [tree.div(tree.mul(*factors), divisor)]
            elif self.at_factor():
                factors.append(self.juxtaposed())
            else:
                return tree.mul(*factors)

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
        factors = [self.signed()]
        while self.at_factor() and (self.next.glued or not bracketed) and self.doubt("divisor"):
            factors.append(self.juxtaposed())
        return tree.mul(*factors)

    def signed(self) -> Node:
        minuses = 0
        while self.next.kind in ("+", "-"):
            minuses += self.take().kind == "-"
        node = self.power()
        for _ in range(minuses):
            node = tree.neg(node)
        return node

    def power(self) -> Node:
        self.nesting += 1
        if self.nesting > MAX_NESTING:
            raise ReadError("too-deep", limit=MAX_NESTING)
        node = self.postfix()
        while self.accept("^"):
            node = tree.power(node, self.exponent(node))
        self.nesting -= 1
        return node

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

    def postfix(self) -> Node:
        node = self.atom()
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
            elif self.next.kind == "'":
                node = tree.derivative(node, self.only_variable(self.take(), node))
            elif self.next.kind == ".diff":
                node = self.apply(self.take()._replace(text="diff"), [node, *self.arguments()])
            else:
                return node

    def only_variable(self, prime: Token, operand: Node) -> str:
        names = tree.variables_in(operand) or set(self.vocabulary.variables)
        if len(names) != 1:
            raise self.fail("which-variable", prime)
        return names.pop()

    def atom(self) -> Node:
        if self.next.kind == "open":
            return self.bracket()
        if self.next.kind == "end" and not self.index:
            raise ReadError("empty")
        if self.next.kind not in (*_STARTS, "|"):
            raise self.fail("operand-missing")
        token = self.take()
        match token.kind:
            case "number":
                return self.number(token)
            case "vulgar":
                return tree.number(Fraction(token.text))
            case "variable" | "constant":
                return Node(token.kind, name=token.text)
            case "|":
                return tree.call("abs", self.enclosed(token, "|")[0])
            case "frac":
                return tree.div(self.latex_argument(token), self.latex_argument(token))
            case "binom":
                return tree.call("binomial", self.latex_argument(token), self.latex_argument(token))
            case "root":
                degree = self.bracket() if self.next.text == "[" else tree.TWO
                return self.apply(token._replace(text="root"), [self.latex_argument(token), degree])
            case "function":
                return self.function(token)
            case "d/d":
                return self.derivative(token)
            case "d":
                raise self.fail("derivative-sign", token)
        return self.apply(token._replace(text="root"), [self.power(), tree.number(_ROOTS[token.kind])])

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
        (node,) = self.enclosed(opener, CLOSERS[opener.text])
        return tree.call(_BRACKET_FUNCTIONS[opener.text], node) if opener.text in _BRACKET_FUNCTIONS else node

    def arguments(self) -> list[Node]:
        if self.next.kind != "open":
            raise self.fail("operand-missing")
        opener = self.take()
        return self.enclosed(opener, CLOSERS[opener.text], several=True)

    def enclosed(self, opener: Token, closer: str, several: bool = False) -> list[Node]:
        outside, self.inside_bars = self.inside_bars, closer == "|"
        nodes = [self.stacked()]
        while several and self.accept(";"):
            nodes.append(self.sum())
        if self.next.kind != "|" if closer == "|" else self.next.text != closer:
            if self.next.kind not in ("end", "close"):
                raise self.unexpected()
            raise self.fail("unclosed", opener, symbol=closer.replace("›", "|"))
        self.take()
        self.inside_bars = outside
        return nodes

    def derivative(self, sign: Token) -> Node:
        """`d/dx (a) b` differentiates `a`, but `d/dx 1/(1+x)` the whole product."""
        whole_product = self.next.kind not in ("open", "function", "frac", "d/d")
        operand = self.signed()
        more = self.next.kind in ("*", "/", ":") or self.at_factor()
        if more and (operand.rational is not None or whole_product != self.doubt("derivative")):
            operand = self.product(operand)
        return tree.derivative(operand, sign.text)

    def function(self, token: Token) -> Node:
        if token.text == "exp" and self.next.kind == "^" and not self.at_power_of_name():
            return tree.E
        has_base = token.text == "log" and (self.accept("_") or self.at_glued_base())
        base = [self.base()] if has_base else []
        primes = 0
        while self.accept("'"):
            primes += 1
        exponent = self.function_exponent() if self.accept("^") else None
        if exponent and exponent.rational == -1:
            if token.text not in INVERSES:
                raise self.fail("inverse", token)
            token, exponent = token._replace(text=INVERSES[token.text]), None
        if self.next.kind == "open" and self.next.text in "([{":
            spaced = self.text[: self.next.start + 1].endswith(("ln (", "log ("))
            arguments = self.arguments()
            if spaced and len(arguments) == 1:
                arguments = [self.maybe_divided(arguments[0])]
        elif self.at_factor() or self.next.kind == "-":
            arguments = [self.bare_argument()]
        else:
            raise self.fail("argument-missing", token, name=token.text)
        node = self.apply(token, arguments + base, primes)
        return tree.power(node, exponent) if exponent else node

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
        if self.next.kind not in (*_SIMPLE, "open"):
            raise self.fail("operand-missing")
        return self.atom()

    def function_exponent(self) -> Node:
        return tree.neg(self.base()) if self.accept("-") else self.base()

    def bare_argument(self) -> Node:
        """`sin 2x cos x` is sin(2x) cos(x)."""
        simple = self.next.kind in (*_SIMPLE, "-", "frac")
        factors = [self.signed()]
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
