"""Faults that many parts of a pack can have."""

from collections.abc import Collection, Iterable, Iterator

from holotable.domain.api import Problem, quoted, suggestion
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


def unknown_names(path: str, names: Iterable[str], known: Collection[str]) -> Iterator[Problem]:
    for name in names:
        if name not in known:
            yield Problem(path, f"{quoted(name)} is unknown. {suggestion(name, known)}")
