"""The class report: one self-contained page for the instructor."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, partial

from jinja2 import Template

from autograder.batch.similarity import Similarity
from autograder.batch.tally import Tally, Ungraded, commonest
from autograder.report.html import details_html, environment
from autograder.results import Language, Message, Result

MISTAKES_SHOWN = 15
BEHAVIOURS_SHOWN = 40
PAIRS_SHOWN = 25


@cache
def _template() -> Template:
    return environment("autograder.batch").get_template("class_report.html")


def class_report(
    results: Iterable[Result],
    link: Callable[[Result], str],
    language: Language = "en",
    *,
    given: Iterable[str] = (),
    ungraded: Sequence[Ungraded] = (),
    kept: Mapping[str, Sequence[str]] | None = None,
    desk_command: str | None = None,
    nonce: str | None = None,
    back: tuple[str, Message] | None = None,
) -> str:
    """The page for the decided results of one assignment, one per student. `link` leads to a student's page.

    `given` is the code on the sheet. `kept` names, by student, the exercises whose regrade failed, and
    `desk_command` opens the tutor's desk.
    Under a content security policy, pass the `nonce` that it allows: the page has one style element and one
    script, and loads nothing. `back` is the address and text of a link at its top.
    """
    similarity = Similarity(given)

    def compared(result: Result) -> Result:
        similarity.add(result)
        return result

    tally = Tally.of(map(compared, results), link)
    names = Counter([*(own.name for own in tally.students), *(own.name for own in ungraded)])
    return _template().render(
        ungraded=ungraded,
        namesakes={name for name, count in names.items() if name and count > 1},
        language=language,
        tally=tally,
        mistakes=commonest(tally.mistakes)[:MISTAKES_SHOWN],
        behaviours=commonest(tally.behaviours)[:BEHAVIOURS_SHOWN],
        alike=similarity.pairs(PAIRS_SHOWN),
        by_id={student.id: student for student in tally.students},
        kept=kept or {},
        desk_command=desk_command,
        nonce=nonce,
        back=back,
        explain=partial(details_html, language=language),
    )
