"""A character's own stream: every event about her, and nothing else."""

from collections.abc import Iterable

from msgspec import Struct

from holotable.domain.audience import GM, Audience
from holotable.domain.character import Character
from holotable.domain.entry import Entry, Heard, gather
from holotable.domain.events import AnyEvent
from holotable.domain.events.base import CharacterEvent
from holotable.domain.evolve import evolve
from holotable.domain.game import Game
from holotable.domain.history import rulings_of
from holotable.projections.steps import Step


class Deed(Struct, frozen=True):
    """One character's share of one action. If it is empty, the action no longer touches her."""

    seq: int
    seat: str
    at: str
    events: tuple[tuple[Audience, AnyEvent], ...]


class Chapter(Struct, frozen=True, omit_defaults=True):
    """What one entry wrote to a stream: its own deed, or revisions of earlier ones."""

    revision: int
    deeds: tuple[Deed, ...]
    reason: str = ""  # an amendment's
    reason_audience: Audience = GM


def chapters(step: Step) -> dict[str, Chapter]:
    """By character. A revision goes to every stream that the action touched before or does now."""
    entry = step.entry
    deeds = {key: [deed] for key, deed in _deeds(entry, entry.heard).items()}
    for old, new in step.revised:
        stamp = new.entry.stamp
        gone = Deed(new.entry.seq, stamp.seat, stamp.at, ())
        was, now = (_deeds(each.entry, gather(each.shares)) for each in (old, new))
        for key, deed in (dict.fromkeys(was, gone) | now).items():
            deeds.setdefault(key, []).append(deed)
    rulings = rulings_of(entry) if step.revised else []
    reason, audience = (rulings[0].reason, rulings[0].reason_audience) if rulings else ("", GM)
    return {key: Chapter(entry.seq, tuple(each), reason, audience) for key, each in deeds.items()}


def rebuild(
    stream: Iterable[Chapter], start: Character | None = None, span: range | None = None
) -> Character | None:
    """Fold the latest revision of each action, in the order in which they were played.

    For only a `span` of entries, `start` is the character just before it.
    """
    latest = {deed.seq: deed for chapter in stream for deed in chapter.deeds}
    deeds = (latest[seq] for seq in sorted(latest) if span is None or seq in span)
    events = (event for deed in deeds for _, event in deed.events)
    alone = Game(characters={start.id: start} if start else {})
    game = evolve(alone, (event for event in events if isinstance(event, CharacterEvent)))
    return next(iter(game.characters.values()), None)


def _deeds(entry: Entry, heard: list[Heard]) -> dict[str, Deed]:
    about: dict[str, list[tuple[Audience, AnyEvent]]] = {}
    for each in heard:
        if character := each.event.about:
            about.setdefault(character, []).append((each.audience, each.event))
    stamp = entry.stamp
    return {key: Deed(entry.seq, stamp.seat, stamp.at, tuple(each)) for key, each in about.items()}
