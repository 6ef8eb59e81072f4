"""Turning a player character into an NPC, or back."""

from typing import Any, ClassVar

from holotable.domain.events.proposals import CharacterTaken
from holotable.domain.plugin import sheet_privacy
from holotable.domain.plugin.command import Move
from holotable.domain.plugin.hidden_characters import still_hidden
from holotable.domain.plugin.resolution import Plan, Play
from holotable.domain.plugin.view import View
from holotable.domain.refusal import Refusal
from holotable.domain.validation.fields import CharacterId


class SetNpc(Move, frozen=True):
    """Make a character an NPC, or a player character. This cannot be undone, only done again.

    A new NPC is taken from every seat. A new player character's sheet is shown as others are.
    """

    amendable: ClassVar[bool] = False
    always_public: ClassVar[bool] = True

    character: CharacterId
    npc: bool

    @property
    def subjects(self) -> tuple[str, ...]:
        return (self.character,)

    def check(self, view: View[Any]) -> Plan:
        character = view.character(self.character)
        if character.hidden:
            raise still_hidden(character)
        if character.npc == self.npc:
            kind = "an NPC" if self.npc else "a player character"
            raise Refusal("no_change", f"{character.name} is {kind} already.")

        def resolve(play: Play[Any]) -> None:
            if self.npc:
                play.emit(CharacterTaken(character.id))
            sheet_privacy.recast(play, character.id, npc=self.npc)

        return resolve
