"""A character's own stream: every event about her, and nothing else."""

from collections.abc import Iterable

from msgspec import Struct

from holotable.domain.audience import GM, Audience
from holotable.domain.character import Character
from holotable.domain.entry import Entry, Shares, gather
from holotable.domain.events import AnyEvent
from holotable.domain.events.base import CharacterEvent
from holotable.domain.evolve import evolve_character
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
    deeds = {key: [deed] for key, deed in _deeds(entry, entry.shares).items()}
    for old, new in step.revised:
        stamp = new.entry.stamp
        gone = Deed(new.entry.seq, stamp.seat, stamp.at, ())
        revised = dict.fromkeys(_deeds(old.entry, old.shares), gone) | _deeds(new.entry, new.shares)
        for key, deed in revised.items():
            deeds.setdefault(key, []).append(deed)
    rulings = rulings_of(entry) if step.revised else []
    reason, audience = (rulings[0].reason, rulings[0].reason_audience) if rulings else ("", GM)
    return {key: Chapter(entry.seq, tuple(each), reason, audience) for key, each in deeds.items()}


def rebuild(stream: Iterable[Chapter]) -> Character | None:
    """Fold the latest revision of each action, in the order in which they were played."""
    latest = {deed.seq: deed for chapter in stream for deed in chapter.deeds}
    character = None
    for seq in sorted(latest):
        for _, event in latest[seq].events:
            if isinstance(event, CharacterEvent):
                character = evolve_character(character, event)
    return character


def _deeds(entry: Entry, shares: Shares) -> dict[str, Deed]:
    about: dict[str, list[tuple[Audience, AnyEvent]]] = {}
    for audience, event, _ in gather(shares):
        if character := event.about:
            about.setdefault(character, []).append((audience, event))
    stamp = entry.stamp
    return {key: Deed(entry.seq, stamp.seat, stamp.at, tuple(each)) for key, each in about.items()}
