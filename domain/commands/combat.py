"""Running a combat."""

from typing import Any, ClassVar, Self

from msgspec.structs import replace

from holotable.domain.events.characters import Moved
from holotable.domain.plugin import turn_order
from holotable.domain.plugin.command import Move
from holotable.domain.plugin.resolution import Plan, Play
from holotable.domain.plugin.view import View
from holotable.domain.refusal import Refusal
from holotable.domain.state.character import Character
from holotable.domain.state.game import FIRST_SCENE, Combat
from holotable.domain.validation.fields import CharacterId, Characters, SceneId
from holotable.domain.validation.names import suggestion


class StartCombat(Move, frozen=True):
    """Begin round 1 and the first turn. With no `order`, the whole scene joins by initiative."""

    always_public: ClassVar[bool] = True

    order: Characters | None = None
    scene: SceneId | None = None

    def check(self, view: View[Any]) -> Plan:
        named = view.characters(self.order or ())
        scene = self.scene or (named[0].scene if named else FIRST_SCENE)
        if view.scene(scene).combat:
            raise Refusal("combat_running", f"A combat is running in {view.scene(scene).name}.")
        if absent := [each.name for each in named if each.scene != scene]:
            raise Refusal("other_scene", f"{absent[0]} is not in {view.scene(scene).name}.")
        fighters = [each.id for each in (view.cast(scene) if self.order is None else named)]
        if not fighters:
            raise Refusal("missing_input", "A combat needs at least one character in its `order`.")
        return lambda play: turn_order.start(
            play, scene, self.order or play.rules.initiative(play, fighters)
        )


class _Advance(Move, frozen=True):
    never_lapses: ClassVar[bool] = True
    always_public: ClassVar[bool] = True

    scene: SceneId | None = None

    def meant(self, view: View[Any]) -> Self:
        # Stored with its scene, or an amendment that revives another combat would confuse it.
        return replace(self, scene=_fought_in(view, self.scene))


class NextTurn(_Advance, frozen=True):
    """Pass the turn on. After the last character, the next round begins."""

    def check(self, view: View[Any]) -> Plan:
        scene = _fought_in(view, self.scene)
        return lambda play: turn_order.next_turn(play, scene)


class NextRound(_Advance, frozen=True):
    """Begin the next round, skipping any turns that are left."""

    def check(self, view: View[Any]) -> Plan:
        scene = _fought_in(view, self.scene)
        return lambda play: turn_order.next_round(play, scene)


class EndCombat(_Advance, frozen=True):
    """End the combat."""

    def check(self, view: View[Any]) -> Plan:
        scene = _fought_in(view, self.scene)
        return lambda play: turn_order.end(play, scene)


class _Combatant(Move, frozen=True):
    always_public: ClassVar[bool] = True

    character: CharacterId

    def can_be_private(self, view: View[Any]) -> bool:
        return view.character(self.character).hidden


class JoinCombat(_Combatant, frozen=True):
    """Bring a character into a running combat, ahead of another or last."""

    before: CharacterId | None = None
    scene: SceneId | None = None

    def meant(self, view: View[Any]) -> Self:
        own = view.character(self.character).scene
        scene = self.scene or (own if view.scene(own).combat else None)
        return replace(self, scene=_fought_in(view, scene))

    def check(self, view: View[Any]) -> Plan:
        character = view.character(self.character)
        if view.game.combat_of(character):
            raise Refusal("in_combat", f"{character.name} is already in a combat.")
        scene = _fought_in(view, self.scene)
        _check_place(view, scene, self.before)

        def resolve(play: Play[Any]) -> None:
            if scene != character.scene:
                play.emit(Moved(character.id, scene))
            turn_order.place(play, scene, character.id, self.before)
            play.rules.on_combat_join(play, character.id)

        return resolve


class MoveInCombat(_Combatant, frozen=True):
    """Change a character's place in the order: ahead of another, or last."""

    before: CharacterId | None = None

    def check(self, view: View[Any]) -> Plan:
        character = view.character(self.character)
        _combat_of(view, character)
        if self.before == character.id:
            raise Refusal("bad_field", f"{character.name} cannot be both `character` and `before`.")
        _check_place(view, character.scene, self.before)
        return lambda play: turn_order.place(play, character.scene, character.id, self.before)


class LeaveCombat(_Combatant, frozen=True):
    """Take a character out of the combat. If it is her turn, the turn passes on."""

    def check(self, view: View[Any]) -> Plan:
        _combat_of(view, view.character(self.character))
        return lambda play: turn_order.leave(play, self.character)


def _fought_in(view: View[Any], scene: str | None) -> str:
    """The scene whose combat is meant: the one named, or else the only one there is."""
    if scene is not None:
        if not view.scene(scene).combat:
            raise Refusal("no_combat", f"No combat is running in {view.scene(scene).name}.")
        return scene
    running = [key for key, each in view.game.scenes.items() if each.combat]
    if not running:
        raise Refusal("no_combat", "No combat is running.")
    if len(running) > 1:
        raise Refusal(
            "missing_input",
            f"Several combats are running, so give a `scene`. {suggestion('', running)}",
        )
    return running[0]


def _combat_of(view: View[Any], character: Character) -> Combat:
    if found := view.game.combat_of(character):
        return found
    raise Refusal("not_in_combat", f"{character.name} is not in a combat.")


def _check_place(view: View[Any], scene: str, before: str | None) -> None:
    if before is not None:
        other = view.character(before)
        _combat_of(view, other)
        if other.scene != scene:
            raise Refusal("other_scene", f"{other.name} is in another combat.")
