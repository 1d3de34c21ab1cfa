"""Works the desk as its page does, without a browser."""

import json

from autograder.review.folder import FolderBooks
from autograder.review.web import Desk
from tests.batch.classroom import wait_for


class Requests:
    """A subclass says how `ask` reaches the desk."""

    def view(self, **query):
        status, reply = self.ask("view", query)
        assert status == 200, reply
        return reply

    def save(self, step, status=200):
        got, reply = self.ask("save", {}, step)
        assert got == status, reply
        return reply.get("error", step)

    def marking(self, student, exercise="why", **mark):
        answer = self.view(exercise=exercise, find=student)["answer"]
        after = {"answer": answer["id"], **mark} if mark else None
        change = {"cases": answer["selected"], "before": answer["marks"][answer["case"]], "after": after}
        return {"kind": "marks", "exercise": exercise, "changes": [change]}

    def mark(self, student, exercise="why", **mark):
        return self.save(self.marking(student, exercise, **mark))

    def choose(self, student, file, status=200):
        answer = self.view(exercise="*", find=student)["answer"]
        step = {
            "kind": "file",
            "exercise": "*",
            "case": answer["case"],
            "before": answer["file"],
            "after": [file],
        }
        return self.save(step, status)

    def change_item(self, before, after, status=200):
        before, after = (item and {"text": item[0], "points": item[1]} for item in (before, after))
        return self.save(
            {"kind": "item", "exercise": "why", "position": 9, "before": before, "after": after}, status
        )

    def undo(self, step):
        def swapped(own):
            return own | {"before": own["after"], "after": own["before"]}

        self.save(
            step | {"changes": list(map(swapped, step["changes"]))} if "changes" in step else swapped(step)
        )


class Tutor(Requests):
    def __init__(self, out):
        self.books = FolderBooks(out)
        self.desk = Desk(self.books, "en")

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.books.close()

    def ask(self, route, query, body=None):
        reply = self.desk.respond("POST" if body else "GET", route, query, json.dumps(body).encode())
        return reply.status, json.loads(reply.body)

    def wait(self):
        wait_for(lambda: "Updating" not in self.ask("progress", {})[1]["html"])
        assert "are up to date" in (progress := self.ask("progress", {})[1]["html"]), progress
