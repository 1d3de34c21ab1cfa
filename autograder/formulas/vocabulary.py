"""The names that a formula may use: variables, constants and functions."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from autograder.formulas.tree import Node

_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon "
    "phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
)
GREEK = dict(zip(_GREEK_NAMES.split(), "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ", strict=True))
SPELT_OUT = str.maketrans({letter: name for name, letter in GREEK.items()})
VARIABLE_NAME = re.compile(r"[a-zA-Z][a-zA-Z0-9]*(_[a-zA-Z0-9]+)*")

PRIMITIVES = ("ln", "sin", "cos", "arcsin", "arctan", "abs", "sign", "floor", "Gamma", "erf")
"""The functions that are evaluated directly. All others are written out in terms of these and powers."""

DERIVED = {
    "sigma": "1/(1+e^-u)",
    "logit": "ln(u/(1-u))",
    "odds": "u/(1-u)",
    "sqrt": "u^(1/2)",
    "cbrt": "sign(u) abs(u)^(1/3)",
    "root": "u^(1/v)",
    "log": "ln(u)/ln(v)",
    "log1p": "ln(1+u)",
    "expm1": "e^u-1",
    "tan": "sin(u)/cos(u)",
    "cot": "cos(u)/sin(u)",
    "sec": "1/cos(u)",
    "csc": "1/sin(u)",
    "arccos": "pi/2-arcsin(u)",
    "arccot": "arctan(1/u)",
    "arcsec": "pi/2-arcsin(1/u)",
    "arccsc": "arcsin(1/u)",
    "atan2": "(1+sign(u)-sign(u)^2) arccos(v/(u^2+v^2)^(1/2))",
    "sinh": "(e^u-e^-u)/2",
    "cosh": "(e^u+e^-u)/2",
    "tanh": "1-2/(e^(2u)+1)",
    "coth": "1+2/(e^(2u)-1)",
    "sech": "2/(e^u+e^-u)",
    "csch": "2/(e^u-e^-u)",
    "arsinh": "ln(u+(u^2+1)^(1/2))",
    "arcosh": "ln(u+(u^2-1)^(1/2))",
    "artanh": "ln((1+u)/(1-u))/2",
    "arcoth": "ln((u+1)/(u-1))/2",
    "arsech": "ln(1/u+(1/u^2-1)^(1/2))",
    "arcsch": "ln(1/u+(1/u^2+1)^(1/2))",
    "ceil": "-floor(-u)",
    "max": "(u+v+abs(u-v))/2",
    "min": "(u+v-abs(u-v))/2",
    "factorial": "Gamma(u+1)",
    "binomial": "Gamma(u+1)/(Gamma(v+1) Gamma(u-v+1))",
}

NOTATIONS = ("exp", "log2", "log10", "pow", "Rational", "square", "S", "diff")
"""Written like functions, but read as something else: `pow(a, b)` is a power."""

ARITY = dict.fromkeys(("root", "log", "atan2", "max", "min", "binomial", "pow", "Rational", "diff"), 2)

_CIRCULAR = ("sin", "cos", "tan", "cot", "sec", "csc")
INVERSES = {name: f"arc{name}" for name in _CIRCULAR} | {f"{name}h": f"ar{name}h" for name in _CIRCULAR}
ALIASES = {
    **{f"{prefix}{name}": inverse for name, inverse in INVERSES.items() for prefix in ("a", "arc")},
    **dict.fromkeys(("sigmoid", "sig", "logistic", "expit"), "sigma"),
    **{"cosec": "csc", "cosech": "csch", "arccosec": "arccsc", "arctan2": "atan2"},
    **{
        "lg": "log10",
        "ld": "log2",
        "sgn": "sign",
        "fabs": "abs",
        "gamma": "Gamma",
        "ceiling": "ceil",
        "fact": "factorial",
    },
    **{"maximum": "max", "minimum": "min", "power": "pow", "Fraction": "Rational", "Derivative": "diff"},
}
CONSTANTS = {"e": "e", "E": "e", "pi": "pi", "Pi": "pi"}


def canonical(name: str) -> str:
    """One spelling for each name: `θ₁`, `\\theta_{1}` and `theta_1` are the same."""
    name = re.sub(r"(?<![₀-ₜ_])(?=[₀-ₜ])", "_", name)
    return re.sub(r"[\\{}\s]", "", unicodedata.normalize("NFKC", name)).translate(SPELT_OUT)


@dataclass(frozen=True)
class Definition:
    name: str
    parameters: tuple[str, ...]
    body: Node


@dataclass(frozen=True)
class Vocabulary:
    variables: tuple[str, ...] = ()
    definitions: tuple[Definition, ...] = ()
    """An author's functions. Further definitions of one name are other ways to write it."""
    any_variable: bool = False
    """Whether every letter that has no other meaning is a variable."""

    def __hash__(self) -> int:
        return hash((self.variables, len(self.definitions)))

    def with_variables(self, names: Iterable[str]) -> "Vocabulary":
        return Vocabulary(tuple(names), self.definitions)

    def forms_of(self, name: str) -> list[Definition]:
        return [definition for definition in self.definitions if definition.name == name]

    def arity(self, name: str) -> int:
        forms = self.forms_of(name)
        return len(forms[0].parameters) if forms else ARITY.get(name, 1)

    @cached_property
    def meanings(self) -> dict[str, tuple[str, str]]:
        """For each spelling, its kind of token and its canonical name. Later entries hide earlier ones."""
        functions = {name: name for name in (*PRIMITIVES, *DERIVED, *NOTATIONS)} | ALIASES
        capitals = {key.upper(): name for key, name in functions.items() if len(key) > 2 or key == "ln"}
        functions = capitals | {key.capitalize(): name for key, name in functions.items()} | functions
        # With variables l and g, `lg` is their product: only a function's own name comes before that.
        letters = set(self.variables)
        functions = {key: name for key, name in functions.items() if key == name or not set(key) <= letters}
        functions |= {definition.name: definition.name for definition in self.definitions}
        meanings = {spelling: ("function", name) for spelling, name in functions.items()}
        meanings["d"] = ("d", "d")
        if self.any_variable:
            free = [*"abcdfghijklmnopqrstuvwxyzABCDFGHIJKLMNOPQRSTUVWXYZ", *GREEK]
            meanings |= {name: ("variable", name) for name in free if name not in ("sigma", "Gamma")}
        meanings |= {spelling: ("constant", name) for spelling, name in CONSTANTS.items()}
        meanings |= {
            name.replace("_", ""): ("variable", name) for name in self.variables if name[-1].isdigit()
        }
        return meanings | {name: ("variable", name) for name in self.variables}
