"""Rows of a character's stream, read without decoding their events.

A deep amendment writes a new version of every deed that it revises, and a reader needs few of them.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

import msgspec
from msgspec import Raw, Struct

from holotable.domain.events import AnyEvent
from holotable.domain.events.base import Event
from holotable.domain.log.character_streams import CharacterEvents, StreamRecord
from holotable.domain.state.audience import GM, Audience

_decode_events = msgspec.json.Decoder(tuple[tuple[Audience, AnyEvent], ...]).decode


class SkimmedDeed(Struct, frozen=True):
    """A `CharacterEvents` whose events are still JSON."""

    seq: int
    seat: str
    at: str
    events: Raw


class SkimmedRecord(Struct, frozen=True):
    """A `StreamRecord` of such deeds."""

    revision: int
    deeds: tuple[SkimmedDeed, ...]
    reason: str = ""
    reason_audience: Audience = GM


def deeds_in(
    stream: Iterable[SkimmedRecord], span: range, followed: Iterable[type[Event]]
) -> Iterator[StreamRecord]:
    """A record for the latest version of each deed in a span of entries.

    If an earlier version has an event of a `followed` kind, there is one for every version.
    Events that cannot be read raise `msgspec.DecodeError`.
    """
    tags = "|".join(sorted(kind.tag() for kind in followed))
    has_followed = re.compile(f'"type":"(?:{tags})"'.encode()).search
    by_entry = defaultdict[int, list[tuple[SkimmedRecord, SkimmedDeed]]](list)
    for record in stream:
        for deed in record.deeds:
            if deed.seq in span:
                by_entry[deed.seq].append((record, deed))
    for versions in by_entry.values():
        every = len(versions) > 1 and any(has_followed(deed.events) for _, deed in versions[:-1])
        for record, deed in versions if every else versions[-1:]:
            whole = CharacterEvents(deed.seq, deed.seat, deed.at, _decode_events(deed.events))
            yield StreamRecord(record.revision, (whole,), record.reason, record.reason_audience)
