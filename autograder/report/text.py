"""Feedback as plain text: for result.json, terminals and comment fields."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from functools import lru_cache

from autograder.i18n import pick
from autograder.report.markup import fill, markdown
from autograder.results import (
    Chain,
    Detail,
    Example,
    Excerpt,
    Frame,
    Groups,
    Hint,
    Language,
    Maths,
    Message,
    Quotation,
    Result,
    Text,
    Traceback,
    say,
)

MARKS = {
    "start": " ",
    "ok": "✓",
    "passed": "✓",
    "false": "✗",
    "failed": "✗",
    "gap": "?",
    "undecided": "?",
    "not_run": "–",
}
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_SYMBOLS = {
    **{
        "top": "T",
        "intercal": "T",
        "cdot": "·",
        "sum": "Σ",
        "prod": "Π",
        "dots": "…",
        "ldots": "…",
        "|": "‖",
    },
    **{",": " ", ";": " ", ":": " ", " ": " ", "!": "", "quad": " ", "qquad": " "},
    **dict.fromkeys(("left", "right", "big", "bigl", "bigr", "Big", "Bigl", "Bigr"), ""),
}
"""Where plain text does better than the sign that LaTeX prints."""
_ACCENTS = {"hat": "\u0302", "tilde": "\u0303", "bar": "\u0304"}


def localise(result: Result, language: Language) -> Result:
    """The result with each exercise's `feedback` written out."""
    exercises = [
        exercise.model_copy(update={"feedback": details_text(exercise.details, language)})
        for exercise in result.exercises
    ]
    return result.model_copy(update={"language": language, "exercises": exercises})


def details_text(details: Iterable[Detail], language: Language) -> str:
    return _CONTROL.sub("\ufffd", "\n".join(line for detail in details for line in _lines(detail, language)))


def message_text(message: Message, language: Language) -> str:
    return _CONTROL.sub("\ufffd", fill(message, language, _plain, _argument_text))


def words_text(words: Text | Message, language: Language) -> str:
    return message_text(words, language) if isinstance(words, Message) else _plain(pick(words, language))


def place(frame: Frame | Excerpt) -> Message:
    if frame.file and frame.cell is not None:
        return say("page-place-cell", cell=str(frame.cell), line=str(frame.line)).about(frame.file)
    if frame.file:
        return say("page-place-file", file=frame.file, line=str(frame.line))
    if frame.cell is None:
        return say("page-place-line", line=str(frame.line))
    return say("page-place-cell", cell=str(frame.cell), line=str(frame.line))


def example_rows(example: Example) -> list[tuple[Message, str]]:
    rows = example.model_dump(exclude={"kind"})
    return [(say(f"page-{name}"), value) for name, value in rows.items() if value]


def _lines(detail: Detail, language: Language) -> Iterator[str]:
    match detail:
        case Message():
            yield message_text(detail, language)
        case Hint():
            yield words_text(detail.text, language)
        case Example():
            rows = [(message_text(label, language) + ":", value) for label, value in example_rows(detail)]
            width = max(len(label) for label, _ in rows) + 3
            for label, value in rows:
                yield f"  {label}".ljust(width) + textwrap.indent(value, " " * width).strip()
        case Traceback():
            for frame in detail.frames:
                yield f"  {message_text(place(frame), language)}: {frame.code}"
            if detail.error:
                yield f"  {detail.error}"
        case Chain():
            for index, link in enumerate(detail.links):
                yield f"  {MARKS[link.mark]} {'=' if index else ' '} {link.expression.text}"
                if link.note:
                    yield f"      {message_text(link.note, language)}"
        case Excerpt():
            if detail.cell is not None or detail.file:
                yield f"  {message_text(place(detail), language)}:"
            for number, before, marked, after in detail.rows():
                yield f"  {'→' if marked else ' '} {number:>3} | {before}{marked}{after}"
                if marked and detail.columns:
                    yield f"        | {' ' * len(before)}{'^' * len(marked)}"
        case Quotation():
            yield textwrap.indent(detail.text, "  > ", lambda line: True)
        case Groups():
            groups = (f"{MARKS[group.outcome]} {words_text(group.name, language)}" for group in detail.groups)
            yield f"{message_text(say('page-tried'), language)}: {', '.join(groups)}"


def _argument_text(argument: Maths | str) -> str:
    return argument.text if isinstance(argument, Maths) else argument


@lru_cache(maxsize=4096)
def _plain(source: str) -> str:
    parts = []
    for token in markdown().parseInline(source)[0].children or ():
        if token.type.startswith("math"):
            parts.append(_plain_maths(token.content))
        elif token.type == "code_inline":
            parts.append(f"`{token.content}`")
        else:
            parts.append(" " if token.type.endswith("break") else token.content)
    return "".join(parts)


def _plain_maths(latex: str) -> str:
    """Enough for the short formulas in a hint; what it does not know stays readable LaTeX."""

    def bracketed(part: str) -> str:
        return part if part.isalnum() else f"({part})"

    text = re.sub(
        r"\\(?:math[a-z]+|boldsymbol|operatorname|text)\{([^{}]*)\}|\{(,)\}",
        lambda m: m[1] or m[2] or "",
        latex,
    )
    text = re.sub(
        r"\\(hat|tilde|bar)\b\s*(?:\{(\\?\w+)\}|(\\[A-Za-z]+|\w))",
        lambda m: (m[2] or m[3]) + _ACCENTS[m[1]],
        text,
    )
    text = re.sub(r"\\sqrt\{([^{}]*)\}", lambda m: "√" + bracketed(m[1]), text)
    text = re.sub(r"\\(?![dt]?frac)([A-Za-z]+|[,;:! |])", lambda m: _symbol(m[1]), text)
    fraction_or_script = re.compile(
        r"\\[dt]?frac\s*(?:\{([^{}]*)\}|(\w))\s*(?:\{([^{}]*)\}|(\w))|([_^])\{([^{}]*)\}"
    )
    while match := fraction_or_script.search(text):
        if match[5]:
            written = match[5] + bracketed(match[6])
        else:
            written = f"{bracketed(match[1] or match[2] or '')}/{bracketed(match[3] or match[4] or '')}"
        text = text[: match.start()] + written + text[match.end() :]
    return text


def _symbol(command: str) -> str:
    """The sign for a LaTeX command. One that has none, such as `ln`, is its name."""
    if command in _SYMBOLS:
        return _SYMBOLS[command]
    from latex2mathml.symbols_parser import convert_symbol

    code = convert_symbol(f"\\{command}")
    return chr(int(code, 16)) if code else command
