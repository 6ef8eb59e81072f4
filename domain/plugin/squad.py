"""Commands that the GM gives to several characters at once."""

from typing import Annotated, Any

from msgspec import Meta

from holotable.domain.plugin.command import Command, Consequence, Move, Secrecy
from holotable.domain.plugin.view import View
from holotable.domain.validation.fields import CharacterId, Characters

Others = Annotated[Characters, Meta(description="Others to whom the same applies.")]


def squad_secrecy(command: Command, view: View[Any]) -> Secrecy:
    """One hidden subject does not hide what happens to the rest."""
    subjects = [each for each in map(view.game.characters.get, command.subjects) if each]
    if subjects and all(each.hidden for each in subjects):
        return "hidden"
    return "sealed" if any(each.npc for each in subjects) else "open"


class _WithOthers(Move, frozen=True, kw_only=True):
    others: Others = ()


class SquadMove(_WithOthers, frozen=True):
    """A move about a character, and any `others`."""

    character: CharacterId

    @property
    def squad(self) -> tuple[str, ...]:
        return self.character, *self.others


class SquadConsequence(Consequence, frozen=True, kw_only=True):
    """Something that the GM does to a character, and to any `others`."""

    others: Others = ()

    @property
    def subjects(self) -> tuple[str, ...]:
        return self.character, *self.others

    def secrecy(self, view: View[Any]) -> Secrecy:
        return squad_secrecy(self, view)
