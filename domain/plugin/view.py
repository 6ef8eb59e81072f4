"""What a command is checked against: the game as its sender may see it, and no dice."""

from collections.abc import Container, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, TypeVar, cast

from msgspec.structs import replace

from holotable.domain.refusal import Hidden, Refusal
from holotable.domain.state.audience import (
    GM,
    TABLE,
    Audience,
    Seat,
    controllers_of,
    may_see,
    presence_audience,
    sheet_audience,
)
from holotable.domain.state.character import Character
from holotable.domain.state.game import Combat, Game, Scene
from holotable.domain.validation.names import unknown_id

if TYPE_CHECKING:
    from holotable.domain.plugin.ruleset import Ruleset

RulesT = TypeVar("RulesT", bound="Ruleset[Any, Any, Any]")


def character_seen_by(seat: Seat, character: Character) -> Character | None:
    if may_see(seat, GM):
        return character
    if may_see(seat, sheet_audience(character)):
        return _without_secrets(seat, character)
    return character.outline() if may_see(seat, presence_audience(character)) else None


def combat_seen_by(seat: Seat, game: Game, combat: Combat) -> Combat:
    order = tuple(
        each for each in combat.order if may_see(seat, presence_audience(game.characters[each]))
    )
    return Combat(
        order,
        combat.round,
        combat.turn if combat.turn in order else None,
        tuple(each for each in order if each in combat.acted),
        tuple(each for each in order if each in combat.delayed),
        tuple(each for each in order if each in combat.agreed),
        combat.since,
    )


@contextmanager
def refusing_secrets() -> Iterator[None]:
    """Refuse a command whose check needs something that its sender's view does not hold."""
    try:
        yield
    except Hidden:
        raise Refusal(
            "not_allowed", "That rests on something that you cannot see. The GM can send it."
        ) from None


def _without_secrets(seat: Seat, character: Character) -> Character:
    """Leave out what private actions have left on a sheet that the seat may otherwise see.

    In the result, `blind` lists the keys of memory that were left out.
    """
    if character.private_notes and not may_see(seat, controllers_of(character)):
        character = replace(character, private_notes="")
    if not (character.veiled or character.offers or character.offers_open_to):
        return character
    unseen = character.blind if may_see(seat, controllers_of(character)) else character.veiled
    memory = {key: value for key, value in character.memory.items() if key not in unseen}
    offers = tuple(e for e in character.offers if may_see(seat, Audience(e.audience or TABLE)))
    return replace(character, memory=memory, offers=offers, blind=unseen, offers_open_to=())


class _SeenCharacters(Mapping[str, Character]):
    """Each is filtered as it is read, so a check pays only for those that it looks at."""

    def __init__(self, characters: Mapping[str, Character], seat: Seat) -> None:
        self._characters = characters
        self._seat = seat
        self._seen: dict[str, Character | None] = {}

    def __getitem__(self, key: str) -> Character:
        if key not in self._seen:
            self._seen[key] = character_seen_by(self._seat, self._characters[key])
        if seen := self._seen[key]:
            return seen
        raise KeyError(key)

    def __iter__(self) -> Iterator[str]:
        everyone = self._characters.items()
        return (key for key, each in everyone if may_see(self._seat, presence_audience(each)))

    def __len__(self) -> int:
        return sum(1 for _ in self)


class View(Generic[RulesT]):
    """It holds only what `seat` may see, so no refusal can betray a secret."""

    def __init__(
        self,
        rules: RulesT,
        game: Game,
        seat: Seat,
        now: str | None = None,
        corrected: Container[str] = (),
    ) -> None:
        self.rules = rules
        self.now = now  # the new entry's stamp, for `permit` and `meant`. A check has none
        self.seat = seat
        self._corrected = corrected
        self._whole = game
        self._characters: Mapping[str, Character] = (
            game.characters if may_see(seat, GM) else _SeenCharacters(game.characters, seat)
        )

    @cached_property
    def game(self) -> Game:
        if may_see(self.seat, GM):
            return self._whole
        whole = self._whole
        scenes = {
            key: replace(
                each,
                combat=each.combat and combat_seen_by(self.seat, whole, each.combat),
                scenery=() if each.private else each.scenery,
            )
            for key, each in whole.scenes.items()
        }
        characters = cast(dict[str, Character], self._characters)
        proposals = tuple(each for each in whole.proposals if may_see(self.seat, each.audience))
        return replace(whole, scenes=scenes, characters=characters, proposals=proposals)

    def is_gms(self, field: str) -> bool:
        """Whether a field of the command is the GM's word: she sent it, or has corrected it."""
        return self.seat.is_gm or field in self._corrected

    def character(self, character_id: str) -> Character:
        """Someone still in play. If the seat may not see her sheet, she is an outline."""
        seen = self._characters.get(character_id)
        if not seen:
            # Not even the GM is offered a hidden name: a refusal may become a public lapse.
            known = {each.id: each.name for each in self.cast() if not each.hidden}
            raise unknown_id("character", character_id, known)
        if seen.retired:
            raise Refusal("retired", f"{seen.name} has been retired.")
        return seen

    def cast(self, scene: str | None = None) -> Iterator[Character]:
        """Everyone in play, or in one scene."""
        for seen in self._characters.values():
            if not seen.retired and scene in (None, seen.scene):
                yield seen

    def characters(self, ids: tuple[str, ...]) -> list[Character]:
        """Several different characters."""
        found = [self.character(each) for each in ids]
        if len(set(ids)) < len(ids):
            twice = next(each for each in found if ids.count(each.id) > 1)
            raise Refusal("repeated_character", f"{twice.name} is named more than once.")
        return found

    def own(self, ids: tuple[str, ...]) -> list[Character]:
        """Several different characters, all of whom the seat plays."""
        found = self.characters(ids)
        if others := [each.name for each in found if each.id not in self.seat.characters]:
            raise Refusal("not_your_character", f"{others[0]} is not your character.")
        return found

    def scene(self, scene_id: str) -> Scene:
        if closed := self.game.closed_scenes.get(scene_id):
            raise Refusal("unknown_scene", f"The scene {closed.name} has closed.")
        if scene_id not in self.game.scenes:
            names = {key: each.name for key, each in self.game.scenes.items()}
            raise unknown_id("scene", scene_id, names)
        return self.game.scenes[scene_id]


def whole_game(view: View[Any]) -> Game:
    """The game behind a view, secrets included. It is the engine's, and no part of the API."""
    return view._whole
