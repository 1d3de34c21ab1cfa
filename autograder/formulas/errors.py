"""Why an answer cannot be read."""

from autograder.results import Argument, Maths, Message

EXCERPT_LENGTH = 30


def excerpt(typed: str) -> str:
    """A piece of a student's text, fit to stand between backticks in a message."""
    return "".join(c if c.isprintable() and c != "`" else " " for c in typed).strip()


class ReadError(ValueError):
    """`position` counts characters from 0, and `mistake` is the id of a cause that we recognise."""

    def __init__(
        self,
        problem: str,
        text: str = "",
        position: int | None = None,
        mistake: str | None = None,
        **args: Argument,
    ) -> None:
        super().__init__(problem)
        self.problem = problem
        self.text = text
        self.position = position
        self.mistake = mistake
        self.arguments = args

    def messages(self) -> list[Message]:
        """Where reading stopped, if that is known, and then the cause with its likely mend."""
        cause = Message(key=f"formula-{self.problem}", args=self.arguments, tone="hint")
        if self.position is None:
            return [Message(key="formula-unreadable", tone="bad"), cause]
        before = self.text[: self.position][-EXCERPT_LENGTH:]
        after = self.text[self.position :][:EXCERPT_LENGTH]
        place: dict[str, Argument] = {"position": self.position + 1, "excerpt": excerpt(f"{before}▶{after}")}
        return [Message(key="formula-unreadable-at", args=place, tone="bad"), cause]

    def __str__(self) -> str:
        from autograder.i18n import translate

        def shown(value: Argument) -> str | int | float:
            return value.text if isinstance(value, Maths) else value

        return " ".join(
            translate(message.key, "en", {name: shown(value) for name, value in message.args.items()})
            for message in self.messages()
        )


class UnknownNotation(ReadError):
    """The text may well be good mathematics, but not of a kind that can be checked."""

    def messages(self) -> list[Message]:
        return [
            *(message.model_copy(update={"tone": "info"}) for message in super().messages()),
            Message(key="formula-for-a-person"),
        ]
