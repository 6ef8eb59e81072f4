"""Putting characters on a scene's map, moving them, and taking them off."""

from math import ceil, sqrt
from typing import Annotated, Any, ClassVar

from msgspec import Meta

from holotable.domain.events.characters import Placed
from holotable.domain.plugin import movement
from holotable.domain.plugin.command import Move, Secrecy
from holotable.domain.plugin.resolution import Plan, Play
from holotable.domain.plugin.squad import SquadMove, squad_secrecy
from holotable.domain.plugin.view import View
from holotable.domain.refusal import Refusal
from holotable.domain.state.position import Position
from holotable.domain.validation.fields import CharacterId, Coordinate


class Placing(Move, frozen=True):
    """A position is as visible as its character's name, whatever the command's visibility."""

    def can_be_private(self, view: View[Any]) -> bool:
        return all(each.hidden for each in view.characters(self.subjects))


class Place(Placing, frozen=True):
    """Put a character on the map, or move them. It costs no action."""

    gm_only: ClassVar[bool] = False

    character: CharacterId
    x: Coordinate
    y: Coordinate

    @property
    def actors(self) -> tuple[str, ...]:
        return (self.character,)

    def check(self, view: View[Any]) -> Plan:
        view.character(self.character)
        return lambda play: _walk(play, self.character, Position.near(self.x, self.y))


class _PlacingSquad(Placing, SquadMove, frozen=True):
    @property
    def subjects(self) -> tuple[str, ...]:
        return self.squad

    def secrecy(self, view: View[Any]) -> Secrecy:
        return squad_secrecy(self, view)


class PlaceSquad(_PlacingSquad, frozen=True):
    """Put several characters on the map, in rows around one point."""

    x: Coordinate
    y: Coordinate
    spacing: Annotated[float, Meta(gt=0, le=100, description="Metres between neighbours.")] = 2

    def check(self, view: View[Any]) -> Plan:
        squad = view.characters(self.squad)
        if len({each.scene for each in squad}) > 1:
            raise Refusal("other_scene", "A squad is placed within one scene.")
        # The hidden form up behind the rest, whose rows then tell nothing of them.
        seen = [each.id for each in squad if not each.hidden]
        ranked = [*seen, *(each.id for each in squad if each.hidden)]
        width = ceil(sqrt(len(seen or ranked)))
        depth = ceil(len(seen or ranked) / width)

        def resolve(play: Play[Any]) -> None:
            for number, character in enumerate(ranked):
                row, column = divmod(number, width)
                x = self.x + (column - (width - 1) // 2) * self.spacing
                y = self.y + (row - (depth - 1) // 2) * self.spacing
                _walk(play, character, Position.near(x, y))

        return resolve


class Unplace(_PlacingSquad, frozen=True):
    """Take characters off the map. Distances to them are then the GM's to judge."""

    def check(self, view: View[Any]) -> Plan:
        if absent := [each.name for each in view.characters(self.squad) if not each.position]:
            raise Refusal("not_placed", f"{absent[0]} is not on the map.")

        def resolve(play: Play[Any]) -> None:
            for character in self.squad:
                play.place(character, None)

        return resolve


def _walk(play: Play[Any], character_id: str, to: Position) -> None:
    walker = play.character(character_id)
    # Not `play.place`, so that the words about the move come before whatever it sets off.
    play.emit(Placed(character_id, to, walker.position))
    movement.judge(play, walker, to)
    play.rules.on_place(play, character_id, walker.position)
