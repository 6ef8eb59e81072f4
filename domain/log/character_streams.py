"""A character's own stream: every event about her, and nothing else."""

from collections.abc import Iterable

from msgspec import Struct

from holotable.domain.events import AnyEvent
from holotable.domain.events.base import CharacterEvent
from holotable.domain.events.evolve import evolve
from holotable.domain.log.entry import AddressedEvent, Entry, gather
from holotable.domain.log.history import rulings_of
from holotable.domain.log.transitions import Transition
from holotable.domain.state.audience import GM, Audience
from holotable.domain.state.character import Character
from holotable.domain.state.game import Game


class CharacterEvents(Struct, frozen=True):
    """One character's share of one action. If it is empty, the action no longer touches her."""

    seq: int
    seat: str
    at: str
    events: tuple[tuple[Audience, AnyEvent], ...]


class StreamRecord(Struct, frozen=True, omit_defaults=True):
    """What one entry wrote to a stream: its own deed, or revisions of earlier ones."""

    revision: int
    deeds: tuple[CharacterEvents, ...]
    reason: str = ""  # an amendment's
    reason_audience: Audience = GM


def stream_records(transition: Transition) -> dict[str, StreamRecord]:
    """By character. A revision goes to every stream that the action touched before or does now."""
    entry = transition.entry
    deeds = {key: [deed] for key, deed in _deeds(entry, entry.addressed).items()}
    for old, new in transition.revised:
        stamp = new.entry.stamp
        gone = CharacterEvents(new.entry.seq, stamp.seat, stamp.at, ())
        was, now = (_deeds(each.entry, gather(each.shares)) for each in (old, new))
        for key, deed in (dict.fromkeys(was, gone) | now).items():
            deeds.setdefault(key, []).append(deed)
    rulings = rulings_of(entry) if transition.revised else []
    reason, audience = (rulings[0].reason, rulings[0].reason_audience) if rulings else ("", GM)
    return {
        key: StreamRecord(entry.seq, tuple(each), reason, audience) for key, each in deeds.items()
    }


def rebuild(stream: Iterable[StreamRecord], start: Character | None = None) -> Character | None:
    """Fold the latest revision of each action, in the order in which they were played.

    For only a span of entries, `start` is the character just before it.
    """
    latest = {deed.seq: deed for stream_record in stream for deed in stream_record.deeds}
    deeds = (latest[seq] for seq in sorted(latest))
    events = (event for deed in deeds for _, event in deed.events)
    alone = Game(characters={start.id: start} if start else {})
    game = evolve(alone, (event for event in events if isinstance(event, CharacterEvent)))
    return next(iter(game.characters.values()), None)


def _deeds(entry: Entry, addressed: list[AddressedEvent]) -> dict[str, CharacterEvents]:
    about: dict[str, list[tuple[Audience, AnyEvent]]] = {}
    for each in addressed:
        if character := each.event.about:
            about.setdefault(character, []).append((each.audience, each.event))
    stamp = entry.stamp
    return {
        key: CharacterEvents(entry.seq, stamp.seat, stamp.at, tuple(each))
        for key, each in about.items()
    }
