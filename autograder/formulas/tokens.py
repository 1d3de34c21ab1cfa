"""The one kind of token that plain text, Python, Unicode and LaTeX become, and the symbols that are one."""

from typing import NamedTuple


class Token(NamedTuple):
    kind: str
    text: str
    start: int
    glued: bool = False
    """Whether it follows the token before it without a space."""


CLOSERS = {"(": ")", "[": "]", "{": "}", "⌊": "⌋", "⌈": "⌉", "‹": "›", "⟨": "⟩", "⟦": "⟧"}


def _all_as(kind: str, spellings: str, text: str = "") -> dict[str, tuple[str, str]]:
    return {spelling: (kind, text or spelling) for spelling in spellings.split()}


SYMBOLS: dict[str, tuple[str, str]] = {
    **{symbol: (symbol, symbol) for symbol in "+-*/:^!%°'|;_√∛∜@¦¶"},
    **_all_as(";", ","),
    **_all_as("^", "** .^"),
    **_all_as("d", r"∂ \partial"),
    **_all_as("∇", r"∇ \nabla"),
    **_all_as("'", r"\prime"),
    **_all_as("%", r"\%"),
    **_all_as("°", r"\degree"),
    **_all_as("over", r"\over"),
    **_all_as("choose", r"\choose"),
    **_all_as("root", r"\sqrt"),
    **_all_as("*", r"\cdot \times \ast \cdotp \bullet"),
    **_all_as("⊙", r"⊙ .* \odot \circ"),
    **_all_as("⊗", r"⊗ \otimes"),
    **_all_as("/", r"⊘ ./ \oslash"),
    **_all_as(":", r"\div \colon"),
    **_all_as("|", r"\vert \mid"),
    **_all_as("‖", r"‖ \| \Vert \lVert \rVert \parallel", "‖"),
    **_all_as("frac", r"\frac \dfrac \tfrac \cfrac \nicefrac \sfrac"),
    **_all_as("binom", r"\binom \dbinom \tbinom"),
    **_all_as("top", r"⊤ ⊺ \top \intercal \T"),
    **_all_as("dagger", r"† \dagger"),
    **_all_as("operator", r"∑ \sum", "sum"),
    **_all_as("operator", r"∏ \prod", "prod"),
    **_all_as("operator", r"∫ \int", "integrate"),
    **_all_as("operator", r"\lim", "limit"),
    **_all_as("to", r"→ -> \to \rightarrow \longrightarrow"),
    **_all_as("constant", r"∞ \infty", "∞"),
    **_all_as("special", "𝟙", "ones"),
    **_all_as("special", "𝟘", "zeros"),
    **_all_as("if", "⁇"),
    **_all_as("and", r"∧ \land \wedge"),
    **_all_as("or", r"∨ \lor \vee"),
    **_all_as("relation", "= ==", "="),
    **_all_as("relation", r"≠ != \ne \neq \not=", "≠"),
    **_all_as("relation", r"< \lt", "<"),
    **_all_as("relation", r"> \gt", ">"),
    **_all_as("relation", r"≤ <= \le \leq \leqslant", "≤"),
    **_all_as("relation", r"≥ >= \ge \geq \geqslant", "≥"),
}
"""The kind and text of each symbol's token."""

BRACKETS = {
    **{bracket: bracket for pair in CLOSERS.items() for bracket in pair},
    **{r"\{": "{", r"\}": "}", r"\lbrack": "[", r"\rbrack": "]", r"\lvert": "‹", r"\rvert": "›"},
    **{r"\lfloor": "⌊", r"\rfloor": "⌋", r"\lceil": "⌈", r"\rceil": "⌉", r"\left|": "‹", r"\right|": "›"},
    **{r"\langle": "⟨", r"\rangle": "⟩", r"\llbracket": "[", r"\rrbracket": "]"},
}

KEYWORDS: dict[str, tuple[str, str]] = {
    **_all_as("if", "if for when falls wenn für"),
    **_all_as("else", "else otherwise sonst andernfalls"),
    **_all_as("and", "and und"),
    **_all_as("or", "or oder"),
    **_all_as("to", "to bis"),
    **_all_as("constant", "oo inf infinity", "∞"),
    **_all_as("number", "True", "1"),
    **_all_as("∇", "nabla grad"),
    **_all_as("d", "partial"),
    **_all_as("none", "None newaxis"),
}
