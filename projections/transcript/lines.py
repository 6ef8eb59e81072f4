"""A run of events as lines of a transcript."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from holotable.domain.events import AnyEvent, Revealed, administration, game, story
from holotable.domain.events.base import SheetEvent
from holotable.domain.state.game import Game
from holotable.projections.transcript.sentences import Stage, teller_of

_TOLD_TWICE = {game.OrderSet, administration.Voided, administration.Lapsed}


def narrate(events: Iterable[AnyEvent], before: Game, *, running: bool = True) -> list[str]:
    """A line for each event that is news.

    If the events are `running`, that is, they come right after `before`, each change to a pool
    is followed by the new value. Otherwise the game only supplies names.
    """
    stage, lines = Stage(before, running), []
    for event in _joined(list(events)):
        if running:
            event.apply(stage)
        if not event.bookkeeping and (line := teller_of(type(event))(event, stage)):
            lines.append(line.replace("\n", "\n  "))  # so that no text can pose as a line of ours
        if type(event) is Revealed:
            lines += narrate(event.events, before, running=False)
    return lines


def explained_rolls(events: Iterable[AnyEvent]) -> list[AnyEvent]:
    """Put back into each NPC's roll the terms that were kept apart for the GM."""
    events = list(events)
    apart = {(e.character, e.roll): e for e in events if type(e) is story.RollExplained}
    return [
        replace(event, target=extra.target, terms=extra.terms, target_terms=extra.target_terms)
        if type(event) is story.Rolled and (extra := apart.get((event.character, event.roll)))
        else event
        for event in events
        if type(event) is not story.RollExplained
    ]


def with_reasons(events: Iterable[AnyEvent]) -> Iterator[AnyEvent]:
    """Put back into each change of a sheet the reason that was kept apart from the table."""
    reasons: dict[str, str] = {}
    for event in events:
        if isinstance(event, story.Explained):
            reasons[event.character] = event.why
        elif isinstance(event, SheetEvent) and not event.why and event.character in reasons:
            yield replace(event, why=reasons.pop(event.character))
        else:
            yield event


def _joined(events: list[AnyEvent]) -> list[AnyEvent]:
    """Where the table heard a short version and this reader also has the full one, keep that."""
    kinds = set(map(type, events))
    if story.RollExplained in kinds:
        events = explained_rolls(events)
    if story.Explained in kinds:
        events = list(with_reasons(events))
    if Revealed in kinds:
        events = _reveals_joined(events)
    if twice := kinds & _TOLD_TWICE:
        last = {type(event): event for event in events}
        events = [e for e in events if type(e) not in twice or e is last[type(e)]]
    return events


def _reveals_joined(events: list[AnyEvent]) -> list[AnyEvent]:
    """An entry is revealed once to each of its audiences, and the GM is in all of them."""
    shown: dict[int, tuple[AnyEvent, ...]] = {}
    for each in reversed(events):  # the table's share comes last, and is where the story starts
        if isinstance(each, Revealed):
            shown[each.entry] = shown.get(each.entry, ()) + each.events
    return [
        Revealed(each.entry, shown.pop(each.entry)) if isinstance(each, Revealed) else each
        for each in events
        if not isinstance(each, Revealed) or each.entry in shown
    ]
