"""A run of events as lines of a transcript."""

import logging
from collections.abc import Iterable, Iterator
from itertools import starmap
from typing import NamedTuple

from msgspec.structs import replace

from holotable.domain.edits import Undisclosed
from holotable.domain.events import AnyEvent, Revealed, administration, game, story
from holotable.domain.events.base import SheetEvent
from holotable.domain.events.sheet import ClockAdvanced, SheetSet
from holotable.domain.state.game import Game
from holotable.projections.transcript.conditions import condition_changes
from holotable.projections.transcript.passing_time import PassingTime
from holotable.projections.transcript.sentences import sentence
from holotable.projections.transcript.sentences.story import speaker
from holotable.projections.transcript.stage import Stage

UNTOLD = "Something is recorded here that Holotable cannot put into words."

_TOLD_TWICE = {story.Whispered, game.OrderSet, administration.Voided, administration.Lapsed}

logger = logging.getLogger("holotable")


class Line(NamedTuple):
    text: str
    events: tuple[AnyEvent, ...]  # the event that it tells of, and then any that add to that one


class _Joined(NamedTuple):
    """An event made whole, and the stored events that its parts came from."""

    event: AnyEvent
    parts: tuple[AnyEvent, ...]


def tell(
    events: Iterable[AnyEvent], game: Game, *, running: bool = True, earlier: Game | None = None
) -> list[Line]:
    """A line for each event that is news.

    If the events are `running`, that is, they come right after `game`, each change to a pool is
    followed by the new value. Otherwise the game only supplies names, and an edit to a sheet is
    spelled out only if the `earlier` game, which the events did follow, is given.
    """
    stage = Stage(game, running, game if running else earlier)
    lines: list[Line] = []
    told = _joined(list(events))
    whole = [each.event for each in told]
    changes = {place: change for change in condition_changes(whole) for place in change.places}
    time = PassingTime(whole, stage)
    for place, (event, parts) in enumerate(told):
        text = _words_for(event, stage)
        if change := changes.get(place):
            first = place == change.places[0]
            text = f"{stage.name(change.character)} {change.words}" if first else None
            parts = tuple(part for each in change.places for part in told[each].parts)
        if isinstance(event, ClockAdvanced):
            lines += starmap(Line, time.step(event))
        if text:
            lines += starmap(Line, time.before_news())
            # Indented, so that no user's text can pose as a line of ours.
            lines.append(Line(text.replace("\n", "\n  "), parts))
        if isinstance(event, Revealed):
            lines += tell(event.events, game, running=False)
    return lines


def narrate(
    events: Iterable[AnyEvent], game: Game, *, running: bool = True, earlier: Game | None = None
) -> list[str]:
    """The words of `tell`, alone."""
    return [line.text for line in tell(events, game, running=running, earlier=earlier)]


def speaker_in(events: Iterable[AnyEvent], game: Game) -> str:
    """Who speaks an entry's post or whisper, in the words that open its line."""
    posts = (each for each in events if isinstance(each, story.Narrated | story.Whispered))
    return next((speaker(each, Stage(game, False, None)) for each in posts), "")


def edits_a_sheet(events: Iterable[AnyEvent]) -> bool:
    """Whether telling them has any use for the `earlier` game, which takes time to work out."""
    return any(isinstance(event, SheetSet) and not event.why for event in events)


def line_events(lines: Iterable[Line], events: Iterable[object]) -> list[list[int]]:
    """For each line, where its events are among these. Those in a `Revealed` count after it."""
    flat = (
        each
        for event in events
        for each in (event, *(event.events if isinstance(event, Revealed) else ()))
    )
    places = {id(event): place for place, event in enumerate(flat)}
    return [[places[id(event)] for event in line.events] for line in lines]


def explained_rolls(events: Iterable[AnyEvent]) -> list[AnyEvent]:
    """Put back into each NPC's roll the terms that were kept apart for the GM."""
    return [each.event for each in _join_rolls(_apart(events))]


def with_reasons(events: Iterable[AnyEvent]) -> Iterator[AnyEvent]:
    """Put back into each change of a sheet the reason that was kept apart from the table."""
    return (each.event for each in _join_reasons(_apart(events)))


def _words_for(event: AnyEvent, stage: Stage) -> str | None:
    """An event is stored for good, so a fault in its wording must not make the log unreadable."""
    try:
        stage.advance(event)
        return sentence(event, stage)
    except Exception:
        logger.exception("A %s event could not be put into words", event.tag())
        return UNTOLD


def _apart(events: Iterable[AnyEvent]) -> list[_Joined]:
    return [_Joined(event, (event,)) for event in events]


def _joined(events: list[AnyEvent]) -> list[_Joined]:
    """Where the table heard a short version and this reader also has the full one, keep that."""
    last = {type(event): event for event in events}
    once = [e for e in events if type(e) not in _TOLD_TWICE or e is last[type(e)]]
    if administration.ContestClosed in last:
        once = list(_one_verdict_each(once))
    told = _apart(_known_edits(once) if administration.Edited in last else once)
    if story.RollExplained in last:
        told = list(_join_rolls(told))
    if story.Explained in last:
        told = list(_join_reasons(told))
    return _join_reveals(told) if Revealed in last else told


def _one_verdict_each(events: list[AnyEvent]) -> Iterator[AnyEvent]:
    """An amendment upholds every contest of an entry, and that is said once."""
    answered = set()
    for event in events:
        if isinstance(event, administration.ContestClosed):
            if event.entry in answered:
                continue
            answered.add(event.entry)
        yield event


def _known_edits(events: list[AnyEvent]) -> Iterator[AnyEvent]:
    """A stand-in for an edit is told only to a reader who has the reason and not the edit."""
    edits = [event.edit for event in events if isinstance(event, administration.Edited)]
    read = {edit.entry for edit in edits if not isinstance(edit, Undisclosed)}
    has_reason = any(isinstance(event, administration.Amended) for event in events)
    for event in events:
        edit = event.edit if isinstance(event, administration.Edited) else None
        if not isinstance(edit, Undisclosed) or (has_reason and edit.entry not in read):
            yield event


def _join_rolls(told: list[_Joined]) -> Iterator[_Joined]:
    apart = {(e.character, e.roll): e for e, _ in told if isinstance(e, story.RollExplained)}
    for event, parts in told:
        if isinstance(event, story.Rolled) and (extra := apart.get((event.character, event.roll))):
            whole = replace(
                event, target=extra.target, terms=extra.terms, target_terms=extra.target_terms
            )
            yield _Joined(whole, (*parts, extra))
        elif not isinstance(event, story.RollExplained):
            yield _Joined(event, parts)


def _join_reasons(told: Iterable[_Joined]) -> Iterator[_Joined]:
    reasons: dict[str, story.Explained] = {}
    for event, parts in told:
        if isinstance(event, story.Explained):
            reasons[event.character] = event
        elif event.bookkeeping:  # it has no reason, so it must not take another's
            yield _Joined(event, parts)
        elif isinstance(event, SheetEvent) and not event.why and event.character in reasons:
            reason = reasons.pop(event.character)
            yield _Joined(replace(event, why=reason.why), (*parts, reason))
        else:
            yield _Joined(event, parts)


def _join_reveals(told: list[_Joined]) -> list[_Joined]:
    """An entry is revealed once to each of its audiences, and the GM is in all of them."""
    shares: dict[int, list[Revealed]] = {}
    for event, _ in reversed(told):  # the table's share comes last, and is where the story starts
        if isinstance(event, Revealed):
            shares.setdefault(event.entry, []).append(event)
    joined = []
    for event, parts in told:
        if not isinstance(event, Revealed):
            joined.append(_Joined(event, parts))
        elif reveals := shares.pop(event.entry, None):
            shown = tuple(each for reveal in reveals for each in reveal.events)
            joined.append(_Joined(Revealed(event.entry, shown), tuple(reveals)))
    return joined
