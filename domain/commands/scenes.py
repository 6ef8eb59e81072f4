"""Scenes: groups of characters, each with its own combat."""

from collections.abc import Iterable
from typing import Annotated, Any, ClassVar

from msgspec import Meta

from holotable.domain.commands.player_run import PlayerRun, require_present, require_welcome
from holotable.domain.events.characters import Moved
from holotable.domain.events.game import (
    GuestArrived,
    GuestsInvited,
    SceneClosed,
    SceneMadePrivate,
    SceneOpened,
)
from holotable.domain.plugin import turn_order
from holotable.domain.plugin.hidden_characters import still_hidden
from holotable.domain.plugin.resolution import Plan, Play
from holotable.domain.plugin.view import View
from holotable.domain.refusal import Refusal
from holotable.domain.state.game import FIRST_SCENE
from holotable.domain.validation import limits
from holotable.domain.validation.fields import Characters, Id, Name, SceneId
from holotable.domain.validation.names import quoted


class OpenScene(PlayerRun, frozen=True):
    """Open a scene, and move some characters into it."""

    always_public: ClassVar[bool] = True

    scene: Id
    name: Name | None = None
    characters: Characters = ()
    private: Annotated[
        bool, Meta(description="Only those in it, and the GM, see its posts and rolls.")
    ] = False
    guests: Annotated[Characters, Meta(description="Who may join it, if it is private.")] = ()

    @property
    def identity(self) -> tuple[object, ...]:
        return *super().identity, self.private

    def permit_player(self, view: View[Any]) -> None:
        if not view.own(self.characters) and self.private:
            raise Refusal("missing_input", "Bring one of your `characters` into a private scene.")

    def check(self, view: View[Any]) -> Plan:
        if self.scene in view.game.scenes:
            raise Refusal("id_taken", f"There is already a scene {quoted(self.scene)}.")
        if len(view.game.scenes) >= limits.SCENES:
            raise Refusal("too_many_scenes", f"A table holds {limits.SCENES} scenes. Close one.")
        view.characters(self.characters)
        if self.guests and not self.private:
            raise Refusal(
                "bad_field", "Anyone can join a scene that is not `private`, so it has no `guests`."
            )
        guests = tuple(each for each in _guests(view, self.guests) if each not in self.characters)

        def resolve(play: Play[Any]) -> None:
            play.emit(SceneOpened(self.scene, self.name or self.scene, play.seq))
            if self.private:
                play.emit(SceneMadePrivate(self.scene))
            _move(play, self.characters, self.scene)
            if guests:
                play.emit(GuestsInvited(self.scene, guests))

        return resolve


class MoveCharacters(PlayerRun, frozen=True):
    """Move characters to another scene, and out of any combat that they were in."""

    scene: SceneId
    characters: Characters

    def permit_player(self, view: View[Any]) -> None:
        require_welcome(view, self.scene, view.own(self.characters))

    def can_be_private(self, view: View[Any]) -> bool:
        return all(each.hidden for each in view.characters(self.characters))

    def check(self, view: View[Any]) -> Plan:
        view.scene(self.scene)
        if not view.characters(self.characters):
            raise Refusal("missing_input", "Name the `characters` to move.")
        return lambda play: _move(play, self.characters, self.scene)


class InviteToScene(PlayerRun, frozen=True):
    """Let some player characters join a private scene. Each reads it from when they come."""

    always_public: ClassVar[bool] = True

    scene: SceneId
    guests: Characters

    def permit_player(self, view: View[Any]) -> None:
        require_present(view, self.scene)

    def check(self, view: View[Any]) -> Plan:
        scene = view.scene(self.scene)
        if not scene.private:
            raise Refusal("not_private", f"{scene.name} is not private, so anyone can join it.")
        if not self.guests:
            raise Refusal("missing_input", "Name the `guests` to invite.")
        welcome = {*scene.guests, *(each.id for each in view.cast(self.scene))}
        guests = tuple(each for each in _guests(view, self.guests) if each not in welcome)
        if not guests:
            raise Refusal("no_change", f"Each of them is in {scene.name}, or invited already.")
        return lambda play: play.emit(GuestsInvited(self.scene, guests))


class CloseScene(PlayerRun, frozen=True):
    """Close a scene. Whoever is still in it goes back to the main one."""

    always_public: ClassVar[bool] = True

    scene: SceneId

    def permit_player(self, view: View[Any]) -> None:
        require_present(view, self.scene)
        others = [
            each.name for each in view.cast(self.scene) if each.id not in view.seat.characters
        ]
        if others and self.scene != FIRST_SCENE:
            raise Refusal(
                "not_your_character",
                f"{others[0]} is still in the scene. The last to leave closes it.",
            )

    def check(self, view: View[Any]) -> Plan:
        fighting = view.scene(self.scene).combat is not None
        if self.scene == FIRST_SCENE:
            raise Refusal("main_scene", "The main scene always stays open.")

        def resolve(play: Play[Any]) -> None:
            present = [
                key for key, each in play.game.characters.items() if each.scene == self.scene
            ]
            if fighting:
                turn_order.end(play, self.scene)
            _move(play, present, FIRST_SCENE)
            play.emit(SceneClosed(self.scene))

        return resolve


def enter(play: Play[Any], character: str, scene: str) -> None:
    play.emit(Moved(character, scene))
    if character in play.game.scenes[scene].guests and not play.in_private:
        play.emit(GuestArrived(scene, character))


def _guests(view: View[Any], ids: tuple[str, ...]) -> tuple[str, ...]:
    for guest in view.characters(ids):
        if guest.hidden:
            raise still_hidden(guest)
        if guest.npc:
            raise Refusal("bad_target", f"{guest.name} is an NPC, with no player to invite.")
    return ids


def _move(play: Play[Any], characters: Iterable[str], scene: str) -> None:
    for character in characters:
        if play.character(character).scene != scene:
            turn_order.leave(play, character)
            enter(play, character, scene)
            play.rules.on_scene_enter(play, character)
