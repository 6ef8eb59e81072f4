"""Which scene an entry belongs to."""

from holotable.domain.log.history import AmendedEntry
from holotable.domain.plugin.view import character_seen_by
from holotable.domain.state.audience import Seat
from holotable.domain.state.game import FIRST_SCENE, Game


def scene_of(played: AmendedEntry, before: Game, seat: Seat) -> str:
    """The id of an entry's scene, going only by what `seat` may see of it and of the game before.

    It is the first of these that there is:

    1. a scene that the entry's events or command name
    2. the scene of the character who acted, or else of the first one that its events are about
    3. the scene of the player characters, if they are all in one
    4. the table's first scene
    """
    seen = played.seen_by(seat)
    command = seen.entry.intent.command if seen.entry.intent else {}
    events = [*seen.events, *seen.entry.events]  # a void entry has only those that it was made with
    for named in (*(getattr(event, "scene", None) for event in events), command.get("scene")):
        if named and isinstance(named, str):
            return named
    for key in (command.get("character"), *(event.about for event in events)):
        character = before.characters.get(key) if isinstance(key, str) else None
        if character and character_seen_by(seat, character):
            return character.scene
    party = {
        each.scene
        for each in before.characters.values()
        if not (each.npc or each.hidden or each.retired)
    }
    return party.pop() if len(party) == 1 else FIRST_SCENE
