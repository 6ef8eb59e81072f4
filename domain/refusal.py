"""Saying no, with the cause."""


class Refusal(Exception):
    """Input that will not be acted on. Programs read the code, and people the message."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message


class Hidden(Exception):
    """The answer rests on something that this reader may not see."""
