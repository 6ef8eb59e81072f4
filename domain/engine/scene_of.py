"""Which scene an entry belongs to."""

from collections.abc import Iterator

from holotable.domain.engine.entry_builder import EntryBuilder
from holotable.domain.events import AnyEvent, Revealed
from holotable.domain.events.administration import ContestClosed, Contested, Edited
from holotable.domain.events.characters import Moved
from holotable.domain.events.story import PostedIn
from holotable.domain.log.entry import Intent
from holotable.domain.log.history import AmendedEntry
from holotable.domain.plugin.view import character_seen_by
from holotable.domain.state.audience import Audience, Seat, may_see, reader_of
from holotable.domain.state.game import FIRST_SCENE, Game


def scene_of(played: AmendedEntry, before: Game, seat: Seat) -> str | None:
    """The id of an entry's scene, going only by what `seat` may see of it and of the game before.

    One that shows the seat nothing has none. Otherwise it is the first of these that there is:

    1. a scene that the entry's events or command name
    2. the scene of the character who acted, or else of the first one that its events are about
    3. the scene of the player characters, if they are all in one
    4. the table's first scene

    A return to the first scene belongs to the one that is left.
    """
    seen = played.seen_by(seat)
    events = [*seen.events, *seen.entry.events]  # a void entry has only those that it was made with
    return scene_of_events(seen.entry.intent, events, before, seat)


def scene_of_events(
    intent: Intent | None, events: list[AnyEvent], before: Game, seat: Seat
) -> str | None:
    """`scene_of`, for a caller that already has the intent and events which `seat` may see."""
    command = intent.command if intent else {}
    if not command and all(each.bookkeeping for each in events):
        return None
    returns = [each for each in events if isinstance(each, Moved) and each.scene == FIRST_SCENE]
    named = [getattr(event, "scene", None) for event in events if event not in returns]
    for scene in named if returns else [*named, command.get("scene")]:
        if scene and isinstance(scene, str):
            return scene
    for key in (command.get("character"), *(event.about for event in events)):
        character = before.characters.get(key) if isinstance(key, str) else None
        if character and character_seen_by(seat, character):
            return character.scene
    if len(before.scenes) == 1:
        return FIRST_SCENE
    party = {
        each.scene
        for each in before.characters.values()
        if not (each.npc or each.hidden or each.retired)
    }
    return party.pop() if len(party) == 1 else FIRST_SCENE


def file_with_its_subject(builder: EntryBuilder, audience: Audience) -> None:
    """An entry about an earlier one, such as a contest, goes in that one's scene."""
    game, reader = builder.table.game, reader_of(audience)
    if len(game.scenes) + len(game.closed_scenes) < 2:
        return
    reader = builder.table.record.seats.get(reader.name, reader)  # one seat, with its characters
    seen = (each.event for each in builder.addressed if may_see(reader, each.audience))
    if seq := next((seq for event in seen for seq in _subject(event)), None):
        before = builder.history.as_amended(seq - 1).game
        if scene := scene_of(builder.played(seq), before, reader):
            builder.announce(PostedIn(scene), audience)


def _subject(event: AnyEvent) -> Iterator[int]:
    if isinstance(event, Edited):
        yield event.edit.entry
    elif isinstance(event, Contested):
        yield event.contest.entry
    elif isinstance(event, ContestClosed | Revealed):
        yield event.entry
