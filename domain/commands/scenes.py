"""Scenes: groups of characters, each with its own combat."""

from collections.abc import Iterable
from typing import Any, ClassVar

from holotable.domain.events.characters import Moved
from holotable.domain.events.game import SceneClosed, SceneOpened
from holotable.domain.plugin import turn_order
from holotable.domain.plugin.command import Move
from holotable.domain.plugin.resolution import Plan, Play
from holotable.domain.plugin.view import View
from holotable.domain.refusal import Refusal
from holotable.domain.state.game import FIRST_SCENE
from holotable.domain.validation import limits
from holotable.domain.validation.fields import Characters, Id, Name, SceneId
from holotable.domain.validation.names import quoted


class OpenScene(Move, frozen=True):
    """Open a scene, and move some characters into it."""

    always_public: ClassVar[bool] = True

    scene: Id
    name: Name | None = None
    characters: Characters = ()

    def check(self, view: View[Any]) -> Plan:
        if self.scene in view.game.scenes:
            raise Refusal("id_taken", f"There is already a scene {quoted(self.scene)}.")
        if len(view.game.scenes) >= limits.SCENES:
            raise Refusal("too_many_scenes", f"A table holds {limits.SCENES} scenes. Close one.")
        view.characters(self.characters)

        def resolve(play: Play[Any]) -> None:
            play.emit(SceneOpened(self.scene, self.name or self.scene, play.seq))
            _move(play, self.characters, self.scene)

        return resolve


class MoveCharacters(Move, frozen=True):
    """Move characters to another scene, and out of any combat that they were in."""

    scene: SceneId
    characters: Characters

    def can_be_private(self, view: View[Any]) -> bool:
        return all(each.hidden for each in view.characters(self.characters))

    def check(self, view: View[Any]) -> Plan:
        view.scene(self.scene)
        if not view.characters(self.characters):
            raise Refusal("missing_input", "Name the `characters` to move.")
        return lambda play: _move(play, self.characters, self.scene)


class CloseScene(Move, frozen=True):
    """Close a scene. Whoever is still in it goes back to the main one."""

    always_public: ClassVar[bool] = True

    scene: SceneId

    def check(self, view: View[Any]) -> Plan:
        fighting = view.scene(self.scene).combat is not None
        if self.scene == FIRST_SCENE:
            raise Refusal("main_scene", "The main scene always stays open.")
        present = [each.id for each in view.game.characters.values() if each.scene == self.scene]

        def resolve(play: Play[Any]) -> None:
            if fighting:
                turn_order.end(play, self.scene)
            _move(play, present, FIRST_SCENE)
            play.emit(SceneClosed(self.scene))

        return resolve


def _move(play: Play[Any], characters: Iterable[str], scene: str) -> None:
    for character in characters:
        if play.character(character).scene != scene:
            turn_order.leave(play, character)
            play.emit(Moved(character, scene))
            play.rules.on_scene_enter(play, character)
