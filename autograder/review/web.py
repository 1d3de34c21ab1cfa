"""The desk's page and the three requests that it makes, for any server that has checked who is asking."""

import json
import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from pydantic import TypeAdapter, ValidationError

from autograder.engine.versions import versions
from autograder.errors import UsageError
from autograder.i18n import pick
from autograder.policy.rubrics import Mark
from autograder.report.html import environment, message_html
from autograder.report.markup import markdown
from autograder.results import LANGUAGES, Data, Language, Message, say
from autograder.review.books import Books, State
from autograder.review.cases import WHOLE, Case, digest, reason_about_files
from autograder.review.files import blocks_of
from autograder.review.queues import Answer, Move, find, moved, queues_of
from autograder.review.steps import COMMENT_CHARACTERS, Refused, Step, save


@dataclass(frozen=True)
class Reply:
    body: str
    status: int = 200
    content_type: str = "application/json"
    nonce: str = ""
    """Of the page's one style and one script, for the content security policy."""


class _Place(Data):
    exercise: str = ""
    answer: str = ""
    move: Move = "stay"
    case: str = ""
    """Whose files are shown, of those who gave this answer."""
    code: bool = False
    find: str = ""


@dataclass(frozen=True)
class Desk:
    books: Books
    language: Language
    """Unless the address asks for another."""
    headers: Mapping[str, str] | None = None
    """What the page must send with a save."""
    back: tuple[str, Message] | None = None
    """The address and text of a link at the top."""

    def respond(self, method: str, route: str, query: Mapping[str, str], body: bytes = b"") -> Reply:
        """`route` is the path below the desk's own address, which ends in a slash."""
        language = next((own for own in LANGUAGES if own == query.get("lang")), self.language)
        try:
            match method, route:
                case "GET", "":
                    return self._page(language)
                case "GET", "view":
                    return Reply(json.dumps(self._view(_Place.model_validate(query), language)))
                case "GET", "progress":
                    return Reply(json.dumps(self._progress(language)))
                case "POST", "save":
                    save(self.books, _steps().validate_json(body))
                    return Reply("{}")
            return _refusal(404, say("review-bad-request"), language)
        except ValidationError:
            return _refusal(400, say("review-bad-request"), language)
        except Refused as refused:
            return _refusal(409 if refused.is_conflict else 400, refused.message, language)
        except (UsageError, OSError) as error:
            return _refusal(503, say("review-trouble", reason=str(error)), language)

    def _page(self, language: Language) -> Reply:
        nonce = secrets.token_urlsafe(16)
        context = {"title": self.books.checks.title, "headers": self.headers or {}, "back": self.back}
        html = _render("desk.html", language, nonce=nonce, limit=COMMENT_CHARACTERS, **context)
        return Reply(html, content_type="text/html; charset=utf-8", nonce=nonce)

    def _progress(self, language: Language) -> dict[str, Any]:
        progress = self.books.progress()
        words = message_html(progress.message, language)
        return {"html": words, "tone": progress.message.tone, "busy": progress.is_busy}

    def _view(self, place: _Place, language: Language) -> dict[str, Any]:
        books, state = self.books, self.books.state()
        queues, shown = queues_of(state, books.tasks), place.case
        answer = moved(queues, place.exercise, place.answer, place.move)
        if place.find.strip():
            if not (found := find(queues, place.exercise, place.answer, place.find)):
                raise Refused("review-nobody", name=place.find)
            answer, shown = found[0], found[1].id
        titles = {WHOLE: say("review-whole")} | {check.id: check.title for check in books.checks.exercises}
        left = {name: sum(bool(own.open) for own in queue) for name, queue in queues.items()}
        context = {"queues": queues, "titles": titles, "left": left, "answer": answer}
        data = None
        if answer:
            cases = answer.open or answer.cases
            case = next((own for own in answer.cases if own.id == shown), cases[0])
            data = self._data(state, answer, case)
            context |= self._answer(state, answer, case, place.code, language)
            context |= {"position": queues[answer.exercise].index(answer) + 1, "data": data}
        html = _render("view.html", language, **context)
        return {"html": html, "answer": data, "progress": self._progress(language)}

    def _data(self, state: State, answer: Answer, case: Case) -> dict[str, Any]:
        """What the script needs to fill in the form, and to say what a save replaces."""
        marks = {own.id: Mark.of(state.override(own.id, answer.exercise)) for own in answer.cases}
        rubric = self.books.rubric(state, answer.exercise)
        # A save goes to those who are still open, and never to one who was scored differently.
        alike = [own for own in answer.cases if marks[own.id] == marks[case.id]]
        return {
            "exercise": answer.exercise,
            "id": answer.id,
            "case": case.id,
            "isOpen": bool(answer.open),
            "marks": {own: mark and mark.model_dump() for own, mark in marks.items()},
            "selected": [own.id for own in (answer.open if case in answer.open else alike)],
            "most": self.books.points(answer.exercise),
            "start": rubric.start,
            "items": [{"text": text, "points": points} for text, points in rubric.items.items()],
            "file": state.decided(case.id).file,
        }

    def _answer(
        self, state: State, answer: Answer, case: Case, with_code: bool, language: Language
    ) -> dict[str, Any]:
        books, name = self.books, answer.exercise
        result = books.result(case.id)
        with_code |= name == WHOLE
        submission = books.submission(case.id) if with_code else None
        files = sorted(submission.files.items()) if submission else []
        reasons = (reason_about_files(exercise, result) for exercise in result.exercises)
        guidance = next((check.spec.guidance for check in books.checks.exercises if check.id == name), None)
        rubric, authors = books.rubric(state, name), books.authors_rubric(name)
        return {
            "case": case,
            "result": result,
            "is_whole": name == WHOLE,
            "exercise": next((own for own in result.exercises if own.id == name), None),
            "waiting": say("manual-waiting"),
            "reason": next(filter(None, reasons), None),
            "task": markdown().render(pick(books.tasks.get(name, {}), language)),
            "model_answer": guidance.model_answer if guidance else "",
            "rubric": rubric,
            "authors_rubric": authors if authors.items.items() - rubric.items.items() else None,
            "overrides": {own.id: state.override(own.id, name) for own in answer.cases},
            "alias": lambda own: digest(own.id)[:4].upper(),
            "with_code": with_code,
            "has_files": submission is not None,
            "files": {file: blocks_of(file, content) for file, content in files},
            "versions": versions(books.checks, submission) if submission and name == WHOLE else {},
        }


@cache
def _steps() -> TypeAdapter[Step]:
    return TypeAdapter(Step)


def _render(template: str, language: Language, **context: Any) -> str:
    return environment("autograder.review").get_template(template).render(context, language=language)


def _refusal(status: int, message: Message, language: Language) -> Reply:
    return Reply(json.dumps({"error": message_html(message, language)}), status)
