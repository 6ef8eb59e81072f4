"""What a command is checked against: the game as its sender may see it, and no dice."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from holotable.domain.refusal import Refusal
from holotable.domain.state.audience import Seat, may_see, presence_audience, sheet_audience
from holotable.domain.state.character import Character
from holotable.domain.state.game import Game, Scene
from holotable.domain.validation.names import unknown

if TYPE_CHECKING:
    from holotable.domain.plugin.ruleset import Ruleset

RulesT = TypeVar("RulesT", bound="Ruleset[Any, Any, Any]")


def character_seen_by(seat: Seat, character: Character) -> Character | None:
    if may_see(seat, sheet_audience(character)):
        return character
    return character.outline() if may_see(seat, presence_audience(character)) else None


class View(Generic[RulesT]):
    """Reach characters through `character` and `cast`, and no refusal can betray a secret."""

    def __init__(self, rules: RulesT, game: Game, seat: Seat) -> None:
        self.rules = rules
        self.game = game
        self.seat = seat

    def character(self, character_id: str) -> Character:
        """Someone still in play. To a player, an NPC is an outline with no sheet."""
        found = self.game.characters.get(character_id)
        seen = found and character_seen_by(self.seat, found)
        if not seen:
            # Not even the GM is offered a hidden name: a refusal may become a public lapse.
            known = (each.id for each in self.cast() if not each.hidden)
            raise unknown("character", character_id, known)
        if seen.retired:
            raise Refusal("retired", f"{seen.name} has been retired.")
        return seen

    def cast(self, scene: str | None = None) -> Iterator[Character]:
        """Everyone in play, or in one scene."""
        for character in self.game.characters.values():
            seen = character_seen_by(self.seat, character)
            if seen and not seen.retired and scene in (None, seen.scene):
                yield seen

    def characters(self, ids: tuple[str, ...]) -> list[Character]:
        """Several different characters."""
        found = [self.character(each) for each in ids]
        if len(set(ids)) < len(ids):
            twice = next(each for each in found if ids.count(each.id) > 1)
            raise Refusal("repeated_character", f"{twice.name} is named more than once.")
        return found

    def scene(self, scene_id: str) -> Scene:
        if scene_id not in self.game.scenes:
            raise unknown("scene", scene_id, self.game.scenes)
        return self.game.scenes[scene_id]
