"""Answers that are worked out once, for all the seats that would get the same."""

import asyncio
from collections.abc import Callable
from typing import NamedTuple
from weakref import WeakValueDictionary

from msgspec import Raw

from holotable.domain.state.audience import Seat
from holotable.projections.views.updates import Update
from holotable.server.application.queries.base import TableQuery
from holotable.server.application.table_repository import TableRepository
from holotable.server.protocol import encode

MOST_BYTES = 4 * 1024 * 1024  # for one table


class Encoded(NamedTuple):
    json: Raw
    serves: Callable[[Seat], bool] | None


def encoded_answer(query: TableQuery, repository: TableRepository, seat: Seat) -> Encoded:
    result, serves = query.shared_answer(repository, seat)
    return Encoded(Raw(encode(result)), serves)


class KeptAnswers:
    """One table's answers that are true of its latest entry."""

    def __init__(self) -> None:
        self._kept: dict[bytes, tuple[TableQuery, list[Encoded]]] = {}
        self._locks = WeakValueDictionary[bytes, asyncio.Lock]()

    def __bool__(self) -> bool:
        return bool(self._kept)

    def lock(self, query: TableQuery) -> asyncio.Lock:
        """Pages ask all at once after an update. With this, the rest wait for the first."""
        return self._locks.setdefault(encode(query), asyncio.Lock())

    def find(self, query: TableQuery, seat: Seat) -> Encoded | None:
        _, answers = self._kept.get(encode(query), (query, []))
        return next((each for each in answers if each.serves and each.serves(seat)), None)

    def keep(self, query: TableQuery, answer: Encoded) -> None:
        if not answer.serves:
            return
        if sum(len(each.json) for _, kept in self._kept.values() for each in kept) > MOST_BYTES:
            self.clear()
        self._kept.setdefault(encode(query), (query, []))[1].append(answer)

    def follow(self, update: Update) -> None:
        """Drop whatever a new entry may have changed. `update` is the GM's, who sees it all."""
        self._kept = {key: each for key, each in self._kept.items() if each[0].outlasts(update)}

    def clear(self) -> None:
        self._kept = {}
