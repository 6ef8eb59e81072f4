"""Turning untrusted data into typed values, or into a refusal that names the field."""

from typing import Any, TypeVar

import msgspec

from holotable.domain.refusal import Refusal
from holotable.domain.validation.aliases import normalise
from holotable.domain.validation.problems import FieldProblem, dotted, find_problems

T = TypeVar("T")

_MOST_TYPED = 300
_MOST_IN_A_REFUSAL = 20


class BadFields(Refusal):
    """Its message names the first problem. A form can show all of `problems`, each in its place."""

    def __init__(self, code: str, what: str, problems: list[FieldProblem]) -> None:
        super().__init__(code, f"In {what}, {explain(problems[0])}")
        self.problems = problems


def decode(data: object, kind: type[T], what: str, *, code: str = "bad_field") -> T:
    """Convert plain data to `kind`. `what` names the data in a refusal, as in "the sheet"."""
    try:
        return msgspec.convert(data, kind)
    except (msgspec.ValidationError, RecursionError):
        raise BadFields(code, what, find_problems(data, kind, _MOST_IN_A_REFUSAL)) from None


def decode_as_typed(data: object, kind: type[T], what: str, *, code: str = "bad_field") -> T:
    """`decode`, for what a person may have typed. Exact ids cost nothing more."""
    try:
        return msgspec.convert(data, kind)
    except (msgspec.ValidationError, RecursionError):
        typed = _few_enough_to_be_typed(data)
        return decode(normalise(data, kind) if typed else data, kind, what, code=code)


def _few_enough_to_be_typed(data: object) -> bool:
    """Respelling is slow, and a message may hold a few hundred thousand values."""
    values = [data]
    for each in values:
        if isinstance(each, dict | list):
            values += each.values() if isinstance(each, dict) else each
        if len(values) > _MOST_TYPED:
            return False
    return True


def to_json_data(value: object) -> Any:
    """The value exactly as it will read after being stored: dicts, lists, text and numbers."""
    return msgspec.json.decode(msgspec.json.encode(value))


def explain(problem: FieldProblem) -> str:
    """The problem as the end of a sentence, with the field that it is in."""
    path = problem.path[:-1] if problem.kind == "unknown" else problem.path
    where = f"field `{dotted(path)}`: " if path else ""
    return f"{where}{problem.message[0].lower()}{problem.message[1:]}"
