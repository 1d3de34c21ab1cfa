"""The names that a formula may use: variables, constants and functions."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace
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
    "relu": "(u+abs(u))/2",
    "softplus": "ln(1+e^u)",
    "heaviside": "(1+sign(u))/2",
}

NOTATIONS = ("exp", "log2", "log10", "pow", "Rational", "square", "S", "diff")
"""Written like functions, but read as something else: `pow(a, b)` is a power."""

COMPOUND = (
    *("sum", "prod", "mean", "integrate", "limit", "where", "Piecewise", "clip", "KroneckerDelta", "float"),
    *("trace", "det", "diag", "norm", "softmax", "log_softmax", "logsumexp", "inv", "pinv", "solve"),
    *("transpose", "dot", "outer", "matmul", "multiply", "divide", "array", "len"),
    *("eye", "ones", "zeros", "ones_like", "zeros_like"),
)
"""Functions of arrays, sums and conditions. `functions` says what each becomes."""

ARITY = dict.fromkeys(("root", "log", "atan2", "max", "min", "binomial", "pow", "Rational", "diff"), 2)
ARITY |= dict.fromkeys(("sum", "prod", "integrate", "limit", "where", "clip", "KroneckerDelta", "norm"), 2)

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
    **{
        "tr": "trace",
        "spur": "trace",
        "ReLU": "relu",
        "step": "heaviside",
        "lse": "logsumexp",
        "inverse": "inv",
        "identity": "eye",
    },
    **{"inner": "dot", "vdot": "dot", "hadamard": "multiply", "matrix": "array", "tensor": "array"},
    **{"summation": "sum", "product": "prod", "integral": "integrate", "int": "integrate", "lim": "limit"},
    **{
        "diagflat": "diag",
        "diagonal": "diag",
        "clamp": "clip",
        "indicator": "float",
        "kronecker": "KroneckerDelta",
    },
}
CONSTANTS = {"e": "e", "E": "e", "pi": "pi", "Pi": "pi"}
ACCENTS = {"hat": "\u0302", "bar": "\u0304", "tilde": "\u0303"}

Shape = tuple[str, str]
"""The numbers of rows and columns, each a size such as `n`, `3` or `d+1`."""
SCALAR: Shape = ("1", "1")

_ACCENTED = re.compile(r"\\(?:wide|over)?(hat|bar|line|tilde)\s*\{?\s*(\\[a-zA-Z]+|\w)")
_LAYER = re.compile(r"\^\{?[(\[](\w+)[)\]]\}?")


def canonical(name: str) -> str:
    """One spelling for each name: `θ₁`, `\\theta_{1}` and `theta_1` are the same, and so are `ŷ` and `y_hat`."""
    name = re.sub(r"(?<![₀-ₜ_])(?=[₀-ₜ])", "_", name)
    if not name.replace("_", "").isalnum() or not name.isascii():
        name = re.sub(r"\\(?:math(?:bf|cal|rm)|boldsymbol|bm|vec)\b", "", name).replace(r"\ell", "l")
        name = _ACCENTED.sub(lambda match: f"{match[2]}_{match[1].replace('line', 'bar')}", name)
        name = unicodedata.normalize("NFKD", _LAYER.sub(r"_\1", name))
        for accent, mark in ACCENTS.items():
            name = name.replace(mark, f"_{accent}")
    return re.sub(r"[\\{}\s]", "", name).translate(SPELT_OUT)


@dataclass(frozen=True)
class Definition:
    """A function or, without parameters, an abbreviation. The body is as it was written."""

    name: str
    parameters: tuple[str, ...]
    body: Node
    local: bool = False
    """Whether it comes from the answer itself, so that no other formula knows it."""


@dataclass(frozen=True)
class Vocabulary:
    variables: tuple[str, ...] = ()
    definitions: tuple[Definition, ...] = ()
    """Further definitions of one name are other ways to write it."""
    any_variable: bool = False
    """Whether every letter that has no other meaning is a variable."""
    arrays: tuple[tuple[str, Shape], ...] = ()
    indices: tuple[tuple[str, str], ...] = ()
    """The variables whose values are indices, each with the size up to which they run."""
    result: Shape | None = None
    """The shape that a formula is expected to have. It tells the size of a lone `I`."""
    antiderivative: str = ""
    """Where formulas count only up to a constant: the variable of integration."""

    def __hash__(self) -> int:
        return hash((self.variables, len(self.definitions)))

    def with_variables(self, names: Iterable[str]) -> "Vocabulary":
        return replace(self, variables=tuple(names))

    def forms_of(self, name: str) -> list[Definition]:
        return [form for form in self.definitions if form.name == name and form.parameters]

    def arity(self, name: str) -> int:
        forms = self.forms_of(name)
        return len(forms[0].parameters) if forms else ARITY.get(name, 1)

    @cached_property
    def abbreviations(self) -> dict[str, Definition]:
        return {form.name: form for form in reversed(self.definitions) if not form.parameters}

    @cached_property
    def names(self) -> frozenset[str]:
        """Of the variables and abbreviations."""
        return frozenset((*self.variables, *self.abbreviations))

    @cached_property
    def shapes(self) -> dict[str, Shape]:
        return dict(self.arrays)

    @cached_property
    def ranges(self) -> dict[str, str]:
        return dict(self.indices)

    @cached_property
    def sizes(self) -> tuple[str, ...]:
        """The variables that are sizes."""
        used = [*(size for _, shape in self.arrays for size in shape), *self.ranges.values()]
        return tuple(sorted({size_name(size) for size in used} - {""}))

    @property
    def has_arrays(self) -> bool:
        return bool(self.arrays or self.indices) or self.result not in (None, SCALAR)

    def matrix_of(self, name: str) -> str | None:
        """`X` for `x`: the rows of a matrix go by its small letter."""
        capital = name[0].upper() + name[1:]
        is_matrix = self.shapes.get(capital, SCALAR)[1] != "1" or capital in self.abbreviations
        return capital if capital != name and is_matrix else None

    @cached_property
    def meanings(self) -> dict[str, tuple[str, str]]:
        """For each spelling, its kind of token and its canonical name. Later entries hide earlier ones."""
        # With variables l and g, `lg` is their product: only a function's own name comes before that.
        letters = self.names
        meanings = {
            key: ("function", name)
            for key, name in _FUNCTIONS.items()
            if not letters.issuperset(key) or (self.has_arrays if name in COMPOUND else key == name)
        }
        meanings["d"] = ("d", "d")
        if self.any_variable:
            free = [*"abcdfghijklmnopqrstuvwxyzABCDFGHIJKLMNOPQRSTUVWXYZ", *GREEK]
            meanings |= {name: ("variable", name) for name in free if name not in ("sigma", "Gamma")}
        meanings |= {form.name: ("function", form.name) for form in self.definitions if form.parameters}
        meanings |= {spelling: ("constant", name) for spelling, name in CONSTANTS.items()}
        for name in sorted(self.names):
            if match := _SUFFIXED.fullmatch(name):
                meanings |= dict.fromkeys((match[1] + match[2], f"{match[1]}_{match[2]}"), ("variable", name))
            if name[-1].isdigit():
                meanings[name.replace("_", "")] = ("variable", name)
        return meanings | {name: ("variable", name) for name in self.names}


def size_name(size: str) -> str:
    """`d` for `d+1`, and nothing for `3`."""
    return "" if size.isdigit() else re.split("[-+]", size)[0]


def _function_spellings() -> dict[str, str]:
    functions = {name: name for name in (*PRIMITIVES, *DERIVED, *NOTATIONS, *COMPOUND)} | ALIASES
    capitals = {key.upper(): name for key, name in functions.items() if len(key) > 2 or key == "ln"}
    return capitals | {key.capitalize(): name for key, name in functions.items()} | functions


_FUNCTIONS = _function_spellings()
_SUFFIXED = re.compile(r"([a-zA-Z]+?)_?([0-9]+|hat|bar|tilde)")
