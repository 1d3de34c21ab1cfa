import ast
import re

import pytest
from fluent.syntax import ast as fluent
from fluent.syntax import parse

from autograder.checks import exceptions
from autograder.kinds.training import wrong_losses
from autograder.report.html import message_html
from autograder.report.text import message_text
from autograder.results import LANGUAGES, say
from tests.conftest import ROOT

PACKAGE = ROOT / "autograder"


def catalogue(language):
    """Each message's key, with the names of its arguments."""
    messages = {}
    for path in (PACKAGE / "locales" / language).glob("*.ftl"):
        source = path.read_text(encoding="utf-8")
        for entry in parse(source).body:
            assert not isinstance(entry, fluent.Junk), entry.content
            if isinstance(entry, fluent.Message):
                assert entry.id.name.startswith(f"{path.stem}-")
                text = source[entry.span.start : entry.span.end]
                messages[entry.id.name] = set(re.findall(r"(?:\{ *|NUMBER\()\$(\w+)", text))
    return messages


def test_both_languages_have_the_same_messages_and_arguments():
    assert catalogue("de") == catalogue("en")


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_message_renders(language):
    for key, names in catalogue(language).items():
        message = say(key, **dict.fromkeys(names, 2))
        assert message_text(message, language).strip()
        assert "$" not in message_html(message, language) or "`" in message_text(message, language), key


def test_every_key_in_the_source_exists():
    used = {f"error-{cause}" for cause in exceptions._CAUSES}
    used |= {f"training-{mistake}" for wrong in wrong_losses.WRONG.values() for mistake, _ in wrong}
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            match node:
                case ast.Call(func=ast.Name(id="say" | "translate"), args=[ast.Constant(value=key), *_]):
                    used.add(key)
                case ast.Call(
                    func=ast.Name(id="named"), args=[ast.Constant(value=name), ast.Constant(value=area)]
                ):
                    used.add(f"{area}-{name}")
    assert used - catalogue("en").keys() == set()


def test_a_word_selects_a_form_of_a_message():
    from autograder.report.text import details_text
    from autograder.results import say

    assert "columns" in details_text([say("code-labels-missing", what="columns", labels="a")], "en")
    assert "row labels" in details_text([say("code-labels-missing", what="index", labels="a")], "en")


@pytest.mark.parametrize("language", LANGUAGES)
def test_one_point_is_singular(language):
    for key, names in catalogue(language).items():
        text = message_text(say(key, **dict.fromkeys(names, 1.0)), language)
        assert not re.search(r"\b1 (?:points(?! tried)|Punkte)", text), key
