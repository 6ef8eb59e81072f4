"""Die codes in a pack that cannot be read."""

from collections.abc import Iterator

from holotable.domain.api import Problem
from holotable.domain.rulesets.d6.model.die_codes import (
    not_a_bonus,
    not_a_code,
    parse_bonus,
    parse_code,
)


def bad_code(path: str, text: str | None) -> Iterator[Problem]:
    if text is not None and parse_code(text) is None:
        yield Problem(path, not_a_code(text))


def bad_bonus(path: str, text: str) -> Iterator[Problem]:
    if parse_bonus(text) is None:
        yield Problem(path, not_a_bonus(text))
