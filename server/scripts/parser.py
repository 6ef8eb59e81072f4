"""Reading a script into statements."""

import re
from collections import deque
from collections.abc import Iterator
from typing import Any, NamedTuple

from holotable.domain.refusal import Refusal
from holotable.domain.validation.names import quoted
from holotable.server.scripts.values import Word, settled

_TOKEN = re.compile(
    r"""(?P<space>\s+)
      | (?P<comment>\#.*)
      | "(?P<text>(?:[^"\\]|\\.)*)"
      | \u201c(?P<curly>[^\u201d]*)\u201d
      | (?P<mark>[=,\[\]{}]|:(?=\s|$))
      | (?P<word>(?:[^\s=,\[\]{}":\u201c]|:(?!\s|$))+)""",
    re.VERBOSE,
)
_DEEPEST = 16


class Statement(NamedTuple):
    line: int
    seat: str | None
    verb: str
    values: list[Any]
    fields: dict[str, Any]


class _Token(NamedTuple):
    kind: str
    text: str
    line: int


def statements(script: str) -> Iterator[Statement]:
    """A statement starts in the first column, and runs on over indented lines."""
    tokens: list[_Token] = []
    for number, line in enumerate(script.split("\n"), 1):
        found = list(_tokens(line, number))
        if found and tokens and not line[0].isspace() and found[0].text not in ("]", "}"):
            yield _Parser(tokens).statement()
            tokens = []
        tokens += found
    if tokens:
        yield _Parser(tokens).statement()


def value(text: str) -> Any:
    """One value, as it would be written in a script. Anything else is plain text."""
    try:
        return settled(_Parser(list(_tokens(text, 1))).only_value(), {})
    except Refusal:
        return text


def at_line(number: int, problem: str) -> Refusal:
    return Refusal("bad_script", f"Line {number}: {problem}")


def _tokens(line: str, number: int) -> Iterator[_Token]:
    position = 0
    while position < len(line):
        found = _TOKEN.match(line, position)
        if found is None or found.lastgroup is None:
            raise at_line(number, "A quotation is not closed.")
        kind, text, position = found.lastgroup, found[found.lastgroup], found.end()
        if kind == "text":
            text = re.sub(r"\\(.)", lambda each: "\n" if each[1] == "n" else each[1], text)
        if kind not in ("space", "comment"):
            yield _Token("text" if kind == "curly" else kind, text, number)


class _Parser:
    def __init__(self, tokens: list[_Token]) -> None:
        self._tokens = deque(tokens)
        self._line = tokens[0].line if tokens else 1

    def statement(self) -> Statement:
        line, seat, verb = self._line, None, self._name()
        if self._skip(":"):
            seat, verb = verb, self._name()
        values: list[Any] = []
        fields: dict[str, Any] = {}
        while self._tokens:
            if len(self._tokens) > 1 and self._tokens[1][:2] == ("mark", "="):
                self._field(fields, 0)
            else:
                values.append(self._value(0))
            self._skip(",")
        return Statement(line, seat, verb, values, fields)

    def only_value(self) -> Any:
        found = self._value(0)
        if self._tokens:
            raise self._unexpected(self._take(), "nothing more")
        return found

    def _field(self, fields: dict[str, Any], depth: int) -> None:
        key = self._name()
        if key in fields:
            raise at_line(self._line, f"{quoted(key)} is given twice.")
        if not (self._skip("=") or self._skip(":")):
            raise self._unexpected(self._take(), f"= after {quoted(key)}")
        fields[key] = self._value(depth)

    def _value(self, depth: int) -> Any:
        if depth > _DEEPEST:
            raise at_line(self._line, "The brackets are nested too deeply.")
        if self._skip("["):
            items = []
            while not self._skip("]"):
                items.append(self._value(depth + 1))
                self._skip(",")
            return items
        if self._skip("{"):
            fields: dict[str, Any] = {}
            while not self._skip("}"):
                self._field(fields, depth + 1)
                self._skip(",")
            return fields
        token = self._take()
        if token.kind == "mark":
            raise self._unexpected(token, "a value")
        return token.text if token.kind == "text" else Word(token.text)

    def _name(self) -> str:
        token = self._take()
        if token.kind == "mark":
            raise self._unexpected(token, "a name")
        return Word(token.text) if token.kind == "word" and token.text[0] == "@" else token.text

    def _take(self) -> _Token:
        if not self._tokens:
            raise at_line(self._line, "The statement stops short. Is a bracket or a value missing?")
        self._line = self._tokens[0].line
        return self._tokens.popleft()

    def _skip(self, mark: str) -> bool:
        return bool(self._tokens and self._tokens[0][:2] == ("mark", mark) and self._take())

    def _unexpected(self, token: _Token, wanted: str) -> Refusal:
        return at_line(token.line, f"Expected {wanted}, and found {quoted(token.text)}.")
