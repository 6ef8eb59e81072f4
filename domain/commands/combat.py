"""Running a combat."""

from typing import Annotated, Any, ClassVar, Self

from msgspec import Meta
from msgspec.structs import replace

from holotable.domain.commands.player_run import (
    PlayerRun,
    own_characters,
    require_present,
    require_unset,
    require_welcome,
)
from holotable.domain.commands.scenes import enter
from holotable.domain.plugin import turn_order
from holotable.domain.plugin.command import Move
from holotable.domain.plugin.resolution import Plan, Play
from holotable.domain.plugin.squad import SquadMove
from holotable.domain.plugin.view import View
from holotable.domain.refusal import Refusal
from holotable.domain.state.character import Character
from holotable.domain.state.game import FIRST_SCENE, Combat
from holotable.domain.validation.fields import CharacterId, Characters, SceneId
from holotable.domain.validation.names import named_suggestion


class StartCombat(PlayerRun, frozen=True):
    """Begin round 1 and the first turn. With no `order`, the scene joins by initiative.

    The dead and the defeated stay out, unless they are named.
    """

    always_public: ClassVar[bool] = True

    order: Characters | None = None
    scene: SceneId | None = None

    def permit_player(self, view: View[Any]) -> None:
        scene = self._players_scene(view)
        require_present(view, scene)
        if self.order is None and scene == FIRST_SCENE:
            raise Refusal(
                "not_allowed",
                "Everyone starts in the main scene, so they have not chosen to be here. "
                "Open a scene for the fight, or name the fighters in its `order`.",
            )
        if self.order and not set(self.order) & set(view.seat.characters):
            raise Refusal("not_in_combat", "One of your own characters must be in the fight.")

    def meant(self, view: View[Any]) -> Self:
        return self if view.seat.is_gm else replace(self, scene=self._players_scene(view))

    def _players_scene(self, view: View[Any]) -> str:
        if self.scene:
            return self.scene
        fighters = view.characters(self.order[:1]) if self.order else own_characters(view)
        scenes = {each.scene for each in fighters}
        if len(scenes) != 1:
            raise Refusal("missing_input", "Say which `scene` the fight is in.")
        return scenes.pop()

    def told_in(self, view: View[Any]) -> str:
        return self.scene or (view.character(self.order[0]).scene if self.order else FIRST_SCENE)

    def check(self, view: View[Any]) -> Plan:
        named, scene = view.characters(self.order or ()), self.told_in(view)
        if view.scene(scene).combat:
            raise Refusal("combat_running", f"A combat is running in {view.scene(scene).name}.")
        if absent := [each.name for each in named if each.scene != scene]:
            raise Refusal("other_scene", f"{absent[0]} is not in {view.scene(scene).name}.")
        standing = (each for each in view.cast(scene) if not turn_order.is_out(view.rules, each))
        fighters = [each.id for each in (standing if self.order is None else named)]
        if not fighters:
            raise Refusal("missing_input", "A combat needs at least one character in its `order`.")
        return lambda play: turn_order.start(
            play,
            scene,
            self.order or turn_order.rolled_order(play, fighters, play.rules.initiative),
        )


class Advance(Move, frozen=True):
    """A step in one scene's combat."""

    never_lapses: ClassVar[bool] = True
    always_public: ClassVar[bool] = True

    scene: SceneId | None = None

    def meant(self, view: View[Any]) -> Self:
        # Stored with its scene, or an amendment that revives another combat would confuse it.
        return replace(self, scene=fought_in(view, self.scene))

    def told_in(self, view: View[Any]) -> str | None:
        return self.scene


class FightersAdvance(Advance, PlayerRun, frozen=True):
    """One that a player may take in a fight that a character of hers is in."""

    def meant(self, view: View[Any]) -> Self:
        return replace(self, scene=self.fight(view)[0])

    def fight(self, view: View[Any]) -> tuple[str, Combat]:
        """With no `scene`, a player means her own fight."""
        named = self.scene
        if named is None and not view.seat.is_gm:
            own = {each.scene for each in own_characters(view) if view.game.combat_of(each)}
            named = own.pop() if len(own) == 1 else None
        scene = fought_in(view, named)
        combat = view.scene(scene).combat
        assert combat, "a scene that is fought in has one"
        return scene, combat

    def own_fighters(self, view: View[Any]) -> tuple[str, ...]:
        scene, combat = self.fight(view)
        if own := tuple(each for each in combat.order if each in view.seat.characters):
            return own
        name = view.scene(scene).name
        raise Refusal("not_in_combat", f"You have no character in the fight in {name}.")


class NextRound(Advance, frozen=True):
    """Begin the next round, skipping any turns that are left."""

    def check(self, view: View[Any]) -> Plan:
        scene = fought_in(view, self.scene)
        return lambda play: turn_order.next_round(play, scene)


class RollInitiative(Advance, frozen=True):
    """Roll for a new order. Whoever has had a turn in this round does not get another."""

    def check(self, view: View[Any]) -> Plan:
        scene = fought_in(view, self.scene)

        def resolve(play: Play[Any]) -> None:
            combat = play.game.scenes[scene].combat
            assert combat, "the check found one"
            order = turn_order.rolled_order(play, combat.order, play.rules.initiative_again)
            turn_order.set_order(play, scene, order)

        return resolve


class DelayTurn(Move, frozen=True):
    """Put off the rest of your turn until later in the round. You keep your new place."""

    gm_only: ClassVar[bool] = False
    always_public: ClassVar[bool] = True

    character: CharacterId
    after: Annotated[CharacterId | None, Meta(description="By default, after everyone.")] = None

    @property
    def actors(self) -> tuple[str, ...]:
        return (self.character,)

    @property
    def subjects(self) -> tuple[str, ...]:
        return ()  # the next turn begins in the open, even if she is hidden

    @property
    def identity(self) -> tuple[object, ...]:
        return self.tag(), self.character

    def told_in(self, view: View[Any]) -> str:
        return view.character(self.character).scene

    def check(self, view: View[Any]) -> Plan:
        character = view.character(self.character)
        if _combat_of(view, character).turn != character.id:
            raise Refusal("not_your_turn", f"It is not {character.name}'s turn.")
        if not turn_order.can_take_turn(view.rules, character):
            raise Refusal("cannot_act", f"{character.name} cannot act.")
        waiting = still_to_act(view, character)
        if self.after is not None and self.after not in waiting:
            name = view.character(self.after).name
            raise Refusal("not_waiting", f"{name} has no turn to come in this round.")
        if not waiting:
            raise Refusal("not_waiting", "Nobody else has a turn to come in this round.")
        return lambda play: turn_order.delay(play, character.scene, character.id, self.after)


def still_to_act(view: View[Any], character: Character) -> dict[str, str]:
    """The names of those in her combat who have a turn to come, as far as the seat can tell."""
    waiting = map(view.character, _combat_of(view, character).waiting)
    return {each.id: each.name for each in waiting if turn_order.can_take_turn(view.rules, each)}


class _Combatant(SquadMove, frozen=True):
    always_public: ClassVar[bool] = True

    def can_be_private(self, view: View[Any]) -> bool:
        return all(each.hidden for each in view.characters(self.squad))


class JoinCombat(_Combatant, PlayerRun, frozen=True):
    """Bring characters into a running combat, ahead of another or last."""

    before: CharacterId | None = None
    scene: SceneId | None = None

    def permit_player(self, view: View[Any]) -> None:
        require_unset(before=self.before)
        squad = view.own(self.squad)
        require_welcome(view, fought_in(view, self.meant(view).scene), squad)

    def meant(self, view: View[Any]) -> Self:
        own = view.character(self.character).scene
        scene = self.scene or (own if view.scene(own).combat else None)
        return replace(self, scene=fought_in(view, scene))

    def check(self, view: View[Any]) -> Plan:
        squad = view.characters(self.squad)
        if fighting := [each.name for each in squad if view.game.combat_of(each)]:
            raise Refusal("in_combat", f"{fighting[0]} is already in a combat.")
        scene = fought_in(view, self.scene)
        _check_place(view, scene, self.before)

        def resolve(play: Play[Any]) -> None:
            for character in squad:
                if scene != character.scene:
                    enter(play, character.id, scene)
            turn_order.place(play, scene, self.squad, self.before)
            for character in squad:
                play.rules.on_combat_join(play, character.id)

        return resolve


class MoveInCombat(_Combatant, frozen=True):
    """Change places in the order: ahead of another, or last. Nobody gains or loses a turn."""

    before: CharacterId | None = None

    def check(self, view: View[Any]) -> Plan:
        squad = view.characters(self.squad)
        scene = squad[0].scene
        for character in squad:
            _check_place(view, scene, character.id)
            if self.before == character.id:
                raise Refusal("bad_field", f"{character.name} cannot both move and be `before`.")
        _check_place(view, scene, self.before)
        return lambda play: turn_order.place(play, scene, self.squad, self.before)


class LeaveCombat(_Combatant, PlayerRun, frozen=True):
    """Take characters out of the combat. If the turn is one of theirs, it passes on."""

    def permit_player(self, view: View[Any]) -> None:
        view.own(self.squad)

    def check(self, view: View[Any]) -> Plan:
        for character in view.characters(self.squad):
            _combat_of(view, character)
        return lambda play: turn_order.leave(play, *self.squad)


def fought_in(view: View[Any], scene: str | None) -> str:
    """The scene whose combat is meant: the one named, or else the only one there is."""
    if scene is not None:
        if not view.scene(scene).combat:
            raise Refusal("no_combat", f"No combat is running in {view.scene(scene).name}.")
        return scene
    running = {key: each.name for key, each in view.game.scenes.items() if each.combat}
    if not running:
        raise Refusal("no_combat", "No combat is running.")
    if len(running) > 1:
        raise Refusal(
            "missing_input",
            f"Several combats are running, so give a `scene`. {named_suggestion('', running)}",
        )
    return next(iter(running))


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
