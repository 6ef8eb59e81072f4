"""Large amendments, stored a second time in pieces, so that a reader takes only what it needs.

An amendment that revises thousands of entries is megabytes long. Its pieces lie among the
snapshots and are only a cache: where one is missing or damaged, the entry itself is read.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TypeVar

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from holotable.domain.log.entry import Entry, OrderedEvent, Revision, Shares
from holotable.domain.log.history import AmendedEntry, Checkpoint, Table
from holotable.domain.log.transitions import Transition
from holotable.domain.state.audience import Audience
from holotable.domain.state.dice import Throw
from holotable.domain.state.permanent import Reach
from holotable.projections.views.history import news
from holotable.projections.views.updates import REVISIONS_IN_AN_UPDATE
from holotable.server.storage import rows
from holotable.server.storage.store import Store

T = TypeVar("T")

LARGE = 128  # an amendment that revises more entries than this is abridged

_BLOCK = 64  # entries whose revisions share a row

_decode_events = msgspec.json.Decoder(tuple[OrderedEvent, ...]).decode


class _SkimmedRevision(Struct, frozen=True):
    """A `Revision` whose events are still JSON."""

    entry: int
    events: Raw = Raw(b"[]")
    dice: tuple[Throw, ...] = ()


_Block = list[tuple[Audience, Revision]]
_Skimmed = list[tuple[Audience, _SkimmedRevision]]
_Revised = list[tuple[AmendedEntry, AmendedEntry]]


def may_be_large(reach: Reach) -> bool:
    return reach.seq - reach.earliest > LARGE


def is_large(entry: Entry) -> bool:
    return any(len(part.revisions) > LARGE for part in entry.parts.values())


class Abridgements:
    """Those of one table. A row's version is the amendment's number."""

    def __init__(self, store: Store, table: str) -> None:
        self._store = store
        self._table = table

    def keep(self, transition: Transition) -> None:
        """Abridge a durable entry, if it is a large amendment."""
        if not is_large(transition.entry):
            return
        entry, blocks = transition.entry, defaultdict[int, _Block](list)
        for audience, revision in entry.revisions():
            blocks[revision.entry // _BLOCK].append((audience, revision))
        first = transition.after.record.amendments[-1].earliest // _BLOCK
        pieces = {
            "entry": _abridged(entry),
            "revised": list(_first_revised(transition.revised)),
            **{f"block/{n}": blocks[n] for n in range(first, entry.seq // _BLOCK + 1)},
        }
        self._store.keep_states(
            self._table,
            {(self._stream("state"), entry.seq): Checkpoint(entry.seq, transition.after)},
            [rows.cached_row(self._stream(name), entry.seq, each) for name, each in pieces.items()],
        )

    def entry(self, seq: int) -> Entry | None:
        """The amendment without most of its revisions. It folds as the whole one does."""
        return self._piece("entry", seq, Entry)

    def amendments(self, reaches: Sequence[Reach], after: int, upto: int) -> dict[int, Entry]:
        """By number, those that are abridged, with their revisions of the entries in a span.

        Only the last revision of each share is given its events, since it replaces the others.
        """
        found, replaced = dict[int, Entry](), set[tuple[Audience, int]]()
        for reach in filter(may_be_large, reversed(reaches)):
            entry = self.entry(reach.seq)
            if not entry or (stored := self._revisions(reach, after, upto)) is None:
                continue
            revisions = defaultdict[Audience, list[Revision]](list)
            for audience, each in stored:
                share = audience, each.entry
                events = () if share in replaced else _decode_events(each.events)
                revisions[audience].append(Revision(each.entry, events, each.dice))
                replaced.add(share)
            parts = {
                to: replace(part, revisions=tuple(revisions[to]))
                for to, part in entry.parts.items()
            }
            found[reach.seq] = replace(entry, parts=parts)
        return found

    def transition(self, before: Table, entry: Entry) -> Transition | None:
        """An amendment's transition, with only as many revised entries as an update lists."""
        revised = self._piece("revised", entry.seq, _Revised)
        after = self.state(entry.seq)
        if revised is None or after is None or after.seq != entry.seq:
            return None
        return Transition(before, after, entry, [], revised)

    def state(self, upto: int) -> Table | None:
        """The table just after the latest large amendment up to this entry."""
        with suppress(rows.Unreadable):
            found = self._store.state(self._table, self._stream("state"), upto)
            return found.table if found else None
        return None

    def _revisions(self, reach: Reach, after: int, upto: int) -> _Skimmed | None:
        """None if a block is missing."""
        revisions: _Skimmed = []
        first, last = max(after + 1, reach.earliest), min(upto, reach.seq)
        for number in range(first // _BLOCK, last // _BLOCK + 1):
            if (block := self._piece(f"block/{number}", reach.seq, _Skimmed)) is None:
                return None
            revisions += [(to, each) for to, each in block if first <= each.entry <= last]
        return revisions

    def _piece(self, name: str, seq: int, kind: type[T]) -> T | None:
        with suppress(rows.Unreadable):
            return self._store.cached(self._stream(name), seq, kind)
        return None

    def _stream(self, name: str) -> str:
        return rows.abridged_stream(self._table, name)


def _abridged(entry: Entry) -> Entry:
    """A fold needs only the earliest revision, and one that drew dice from the seed."""
    earliest, parts = entry.earliest_touched(), {}
    for audience, part in entry.parts.items():
        drew = (each.entry for each in part.revisions if any(not e.entered for e in each.dice))
        needed = {earliest, next(drew, None)}
        revisions = tuple(each for each in part.revisions if each.entry in needed)
        parts[audience] = replace(part, revisions=revisions)
    return replace(entry, parts=parts)


def _first_revised(revised: _Revised) -> Iterator[tuple[AmendedEntry, AmendedEntry]]:
    """The first few entries that read differently to each audience."""
    listed = Counter[Audience]()
    for old, new in revised:
        wanted = [
            audience
            for audience in {*old.shares, *new.shares}
            if listed[audience] < REVISIONS_IN_AN_UPDATE
            and _news_for(audience, old.shares) != _news_for(audience, new.shares)
        ]
        if wanted:
            listed.update(wanted)
            entry = _abridged(new.entry)
            yield replace(old, entry=entry), replace(new, entry=entry)


def _news_for(audience: Audience, shares: Shares) -> object:
    return news(each.event for each in shares.get(audience, ()))
