"""Telling clients of durable entries. No fault here may pass for a refusal, or skip an entry.

If an update cannot be made, its clients are asked to resume. The welcome then gives them the whole
state, and a bare update, with the entry's events alone, fills its place in the sequence.
"""

import logging
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property

from holotable.domain.log.transitions import Transition
from holotable.domain.plugin.ruleset import Rules
from holotable.domain.state.audience import ALL_SEEING, Seat
from holotable.projections.transcript.lines import UNTOLD
from holotable.projections.views.history import news
from holotable.projections.views.updates import Update, Updates, update_for
from holotable.server.application.table_repository import TableRepository
from holotable.server.live.answers import KeptAnswers
from holotable.server.live.client import Client
from holotable.server.protocol import encode

logger = logging.getLogger("holotable")


class Delivery:
    """One entry on its way to a table's clients."""

    def __init__(
        self, repository: TableRepository, transition: Transition, seats: Iterable[Seat]
    ) -> None:
        """It makes these seats' updates now, so that it can be done off the event loop."""
        self.transition = transition
        self._repository = repository
        with suppress(Exception):  # `push` meets any fault again
            for seat in seats:
                self._updates[seat]

    @cached_property
    def _updates(self) -> Updates:
        return Updates(self.transition, self._repository.plugin.ruleset)

    def push(self, clients: Iterable[Client], answers: KeptAnswers) -> dict[Client, Update]:
        """Send it to every client that has caught up, or else ask them all to resume."""
        live = [client for client in clients if client.live]
        try:
            if answers:
                answers.follow(self._updates[ALL_SEEING].update)
            prepared = {client: self._updates[client.seat] for client in live}
        except Exception:
            _log_failure(self.transition)
            answers.clear()
            for client in live:
                client.live = False
                client.connection.ask_to_resume()
            return {}
        for client, each in prepared.items():
            client.connection.send(each.json)
        return {client: each.update for client, each in prepared.items()}


def update_or_bare(
    transition: Transition, seat: Seat, ruleset: type[Rules] | None = None
) -> Update:
    """An update for a client that does not take its state from it."""
    try:
        return update_for(transition, seat, ruleset)
    except Exception:
        _log_failure(transition)
        return _bare(transition, seat)


def missed(repository: TableRepository, since: int, upto: int, client: Client) -> list[bytes]:
    """The updates of stored entries. Only one that the client's welcome included may be bare."""
    messages = []
    for transition in repository.transitions(since, upto):
        make = update_or_bare if transition.entry.seq <= client.welcomed_at else update_for
        messages.append(encode(make(transition, client.seat, repository.plugin.ruleset)))
    return messages


def _bare(transition: Transition, seat: Seat) -> Update:
    entry = transition.entry.seen_by(seat)
    events = news(entry.events)
    revised = (
        new.entry.seq
        for old, new in transition.revised
        if news(old.seen_by(seat).events) != news(new.seen_by(seat).events)
    )
    return Update(
        seq=entry.seq,
        head=entry.hash,
        seat=entry.stamp.seat,
        at=entry.stamp.at,
        command=entry.intent.command if entry.intent else None,
        events=[*events],
        lines=[UNTOLD] if events else [],
        line_events=[[]] if events else [],
        characters={},
        revised_from=next(revised, None),
    )


def _log_failure(transition: Transition) -> None:
    logger.exception("Entry %d is stored, but its update could not be made", transition.entry.seq)
