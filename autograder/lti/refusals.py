"""Saying no to a request, in words that its sender can act on."""

from autograder.results import Argument, Message, say


class Refusal(Exception):
    def __init__(self, status: int, why: str | Message, /, **args: Argument) -> None:
        self.status = status
        self.message = why if isinstance(why, Message) else say(why, "bad", **args)


def printable(text: object, limit: int = 200) -> str:
    """One line of someone else's text, fit for any database and for the log."""
    return "".join(filter(str.isprintable, " ".join(str(text).split())))[:limit]
