"""Feedback as HTML that needs no script and no network. Maths is MathML, and plots are inline SVG."""

from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

import jinja2
from jinja2.runtime import Context
from markupsafe import Markup, escape

from autograder.i18n import format_points, pick
from autograder.report import plots
from autograder.report.markup import fill, markdown, mathml, with_maths
from autograder.report.text import MARKS, example_rows, place
from autograder.report.verdicts import needs_a_word_on_credit, verdict
from autograder.results import Detail, Language, Maths, Message, Text, say

_PACKAGE = "autograder.report"


def details_html(details: Iterable[Detail], language: Language) -> Markup:
    """Styled by feedback.css, inside an element of the class `sigmagrade`."""
    return Markup(environment().get_template("details.html").render(details=details, language=language))


def message_html(message: Message, language: Language) -> Markup:
    is_tutors = message.key in ("decision-comment", "decision-item")
    return Markup(fill(message, language, _inline, typed_html if is_tutors else argument_html))


def typed_html(text: Maths | str) -> Markup:
    """What a student or a tutor has typed."""
    return argument_html(text) if isinstance(text, Maths) else Markup(with_maths(text))


def text_html(text: Text, language: Language) -> Markup:
    return Markup(_inline(pick(text, language)))


def argument_html(argument: Maths | str) -> Markup:
    return Markup(mathml(argument.latex)) if isinstance(argument, Maths) else escape(argument)


@lru_cache(maxsize=4096)
def _inline(source: str) -> str:
    return str(markdown().renderInline(source))


@cache
def environment(*packages: str) -> jinja2.Environment:
    """Loads these packages' templates/ and ours. Its helpers follow the template's variable `language`."""
    loaders = [jinja2.PackageLoader(name) for name in dict.fromkeys((*packages, _PACKAGE))]
    templates = jinja2.Environment(
        loader=jinja2.ChoiceLoader(loaders),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters.update(points=_points, words=_words, maths=argument_html, typed=typed_html, place=place)
    templates.globals.update(
        t=_translate,
        marks=MARKS,
        example_rows=example_rows,
        verdict=verdict,
        needs_a_word_on_credit=needs_a_word_on_credit,
        plots=plots,
    )
    return templates


@jinja2.pass_context
def _points(context: Context, points: float) -> str:
    return format_points(points, context["language"])


@jinja2.pass_context
def _words(context: Context, words: Text | Message | str) -> Markup:
    if isinstance(words, Message):
        return message_html(words, context["language"])
    return escape(words) if isinstance(words, str) else text_html(words, context["language"])


@jinja2.pass_context
def _translate(context: Context, key: str, /, **args: Any) -> Markup:
    return message_html(say(key, **args), context["language"])
