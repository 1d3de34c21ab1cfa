"""What people write beside a calculation: labels in LaTeX, and a reason at the end of a line."""

import re
from itertools import accumulate

from autograder.formulas.errors import ReadError
from autograder.formulas.plain import GROUP, masked
from autograder.formulas.scanner import Scanner
from autograder.formulas.tokens import KEYWORDS
from autograder.formulas.vocabulary import Vocabulary

_LONGEST_REMARK = 200
_BRACE = re.compile(rf"\\(?:under|over)brace\s*({GROUP})(?:\s*[_^]\s*(?:{GROUP}|\\text{GROUP}|\w))?")
_ORNAMENT = re.compile(
    rf"\\(?:tag|label|[hv]?phantom)\*?{GROUP}|\\begin\{{(?:array|alignat\*?)\}}{GROUP}|[□∎■◻✓✔]"
    r"|\\(?:qed(?:here)?|square|blacksquare|Box|checkmark)\b|(?i:\bq\.?\s?e\.?\s?d\b\.?|\bw\.?z\.?b\.?w\b\.?)"
)
_NUMBERING = re.compile(r"(?:  |\t|\\q?quad ?)\([0-9]{1,2}\)\s*$")
_BAR = re.compile(r"(?<=[\s&])\|\|?")
_WORDS = re.compile(
    r"(?:(?<![^\s&$])[%(\[]|(?<!\\quad)(?=\\text|\\mbox)|\\q?quad)(?:\s*\\(?:text(?:rm|it)?|mbox)\{)?[\s(\[|]*"
    r"(?:[^\W\d_]{1,2}\.? )?(?P<word>[^\W\d_]{3,40})(?![\w(])"
)


def without_labels(text: str) -> str:
    """Labels may hold an equals sign of their own, so they go before a chain is split."""
    return _ORNAMENT.sub(" ", _without_braces(text))


def _without_braces(text: str) -> str:
    return _BRACE.sub(lambda match: _without_braces(match[1]), text)


def split_remark(line: str, vocabulary: Vocabulary) -> tuple[str, str]:
    """The calculation and its remark: `# why`, `| why`, words in brackets or `\\text`, or a line number."""
    if r"\end{" in line and (hidden := masked(line, brackets=False)) != line:
        cut = len(split_remark(hidden, vocabulary)[0])
        return line[:cut], line[cut:]
    if "#" in line:
        start = line.index("#")
        return line[:start], line[start:]
    window = max(len(line) - _LONGEST_REMARK, 0)
    if number := _NUMBERING.search(line, window):
        return line[: number.start()], line[number.start() :]
    if (bar := _BAR.search(line, window)) and line.count("|") == len(bar[0]) and _is_aside(line[bar.end() :]):
        return line[: bar.start()], line[bar.start() :]
    for match in _WORDS.finditer(line, window):
        if _is_aside(line[match.start() :]) and not _is_mathematics(match["word"], vocabulary):
            return line[: match.start()], line[match.start() :]
    return line, ""


def _is_aside(rest: str) -> bool:
    """Whether the rest of a line closes no earlier bracket, and does not carry the chain on."""
    depths = accumulate((character in "([{") - (character in ")]}") for character in rest)
    return all(depth >= (character == "=") for character, depth in zip(rest, depths, strict=True))


def _is_mathematics(word: str, vocabulary: Vocabulary) -> bool:
    if word in KEYWORDS and (
        vocabulary.has_arrays or KEYWORDS[word][0] not in ("if", "else", "and", "or", "to")
    ):
        return word not in ("and", "und")
    try:
        Scanner(word, vocabulary)
    except ReadError as error:
        return error.problem == "misspelt"
    return word not in KEYWORDS
