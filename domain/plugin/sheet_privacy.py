"""Changing who may see a sheet.

An event's audience is fixed when it is decided, so a change holds from then on and cannot be
amended. The sheet is stated whole to its new readers, who fold on from there.
"""

from collections.abc import Iterable
from typing import Any

from holotable.domain.events import AnyEvent
from holotable.domain.events.characters import Recast
from holotable.domain.events.game import OptionsSet
from holotable.domain.events.sheet import NotesWritten, Remembered, SheetRestated
from holotable.domain.plugin.resolution import Play
from holotable.domain.state.audience import GM, controllers_of
from holotable.domain.state.character import Character
from holotable.domain.state.game import Game

OPTION = "private_sheets"


def sheets_are_private(game: Game) -> bool:
    return bool(game.options.get(OPTION))


def recast(play: Play[Any], character_id: str, *, npc: bool) -> None:
    """Make a character an NPC, or a player character whose sheet is as private as the table's.

    Her offers lapse, since an addition would be told to the sheet's earlier readers.
    """
    was = play.character(character_id)
    private = not npc and sheets_are_private(play.game)
    if (was.npc, was.private) == (npc, private):
        return
    veiled = _notes_to_keep(play, was) if was.npc else was.veiled
    play.emit(Recast(character_id, npc, private))
    play.emit(
        SheetRestated(
            character_id,
            was.sheet or {},
            was.clock,
            was.pools,
            was.effects,
            was.cooldowns,
            was.conditions,
            {key: value for key, value in was.memory.items() if not (was.npc or key in veiled)},
            veiled,
        )
    )
    if was.private_notes and not was.npc:  # the GM's notes on an NPC are not passed to a player
        readers = controllers_of(play.character(character_id))
        play.emit(NotesWritten(character_id, was.private_notes), readers)
    for key in veiled:
        play.emit(Remembered(character_id, key, was.memory.get(key), True, key in was.blind), GM)


def _notes_to_keep(play: Play[Any], npc: Character) -> tuple[str, ...]:
    """What the rules remember of an NPC stays veiled. Keys are public, so one that names a hidden
    character is forgotten."""
    hidden = {each.id for each in play.game.characters.values() if each.hidden}
    return tuple(key for key in sorted(npc.memory) if hidden.isdisjoint(key.split(":")))


def follow_option(play: Play[Any]) -> None:
    """Bring every player character's sheet into line with the table's option."""
    for character in list(play.game.characters.values()):
        if not character.npc:
            recast(play, character.id, npc=False)


def changes_privacy(events: Iterable[AnyEvent]) -> bool:
    return any(
        isinstance(event, Recast) or (isinstance(event, OptionsSet) and OPTION in event.options)
        for event in events
    )
