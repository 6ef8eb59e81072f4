"""A difference between a log and the rules, in words."""

from msgspec import json

from holotable.domain.log.facts import Difference

_LONGEST_VALUE = 80


def in_words(difference: Difference) -> str:
    event = difference.event.replace("_", " ")
    if not difference.path:
        if difference.stored is None:
            return f'the rules give a "{event}" event that the log does not have'
        return f'the log has a "{event}" event that the rules do not give'
    field = " ".join(difference.path).replace("_", " ")
    stored, decided = _short(difference.stored), _short(difference.decided)
    return f'in its "{event}" event, {field} is {stored}, and the rules give {decided}'


def _short(value: object) -> str:
    text = json.encode(value).decode()
    return text if len(text) <= _LONGEST_VALUE else text[:_LONGEST_VALUE] + "…"
