"""Scores a choice. Right ticks earn, and wrong ones cost, so that ticking at random earns nothing on average."""

import re
from functools import partial
from typing import Any

from autograder.checks.protocol import Explanation, Score
from autograder.kinds.choice.spec import ChoiceSpec, Key
from autograder.results import Detail, Hint, Status, say

_JOINING_WORDS = {"and", "und", "option", "options", "optionen"}


def score(spec: ChoiceSpec, written: Any, name: str) -> Score:
    ticked = _letters(spec, written)
    if ticked is None or (len(ticked) > 1 and not spec.multiple):
        letters = ", ".join(spec.options)
        key = "choice-unreadable" if ticked is None else "choice-only-one"
        # What cannot be read may mean the right thing, such as 0 or 1 for the first option.
        status: Status = "error" if spec.key is None else "review" if ticked is None else "failed"
        return Score(status, details=[say(key, "hint", name=name, letters=letters)])
    if spec.key is None:
        return Score("answered", details=[say("choice-answered", letters=", ".join(sorted(ticked)))])
    right = set(spec.key.right)
    if ticked == right:
        return Score("passed", 1, details=[say("choice-passed", "good")])
    credit = max(
        0.0, len(ticked & right) / len(right) - len(ticked - right) / (len(spec.options) - len(right))
    )
    return Score("partial" if credit else "failed", credit, explain=partial(_explain, spec, spec.key, ticked))


def _letters(spec: ChoiceSpec, written: Any) -> set[str] | None:
    """From "a, c", "(A) and (C)", "ac", or an option's own words."""
    if not isinstance(written, list) or not all(isinstance(item, str) for item in written):
        return None
    by_words = {_plain(words): letter for letter, text in spec.options.items() for words in text.values()}
    found: set[str] = set()
    for item in written:
        words = [word for word in re.findall(r"\w+", item.lower()) if word not in _JOINING_WORDS]
        letters = "".join(words)
        is_letters = set(letters) <= spec.options.keys() and len(set(letters)) == len(letters)
        if _plain(item) in by_words and not (is_letters and len(letters) == 1):
            found.add(by_words[_plain(item)])
        elif is_letters:
            found.update(letters)
        else:
            return None
    return found or None


def _plain(words: str) -> str:
    return " ".join(words.lower().strip(" .$`").split())


def _explain(spec: ChoiceSpec, key: Key, ticked: set[str]) -> Explanation:
    extra = sorted(ticked.difference(key.right))
    left_out = sorted(set(key.right) - ticked) if spec.multiple else []
    details: list[Detail] = []
    for letter in sorted([*extra, *left_out]):
        details.append(say("choice-wrong" if letter in extra else "choice-left-out", "bad", letter=letter))
        if hint := key.hints.get(letter):
            details.append(Hint(text=hint))
    mistake = f"chose_{extra[0]}" if extra else f"left_out_{left_out[0]}"
    return Explanation(details, mistake, "".join(sorted(ticked)))
