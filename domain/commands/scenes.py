"""Scenes: groups of characters, each with its own combat."""

from collections.abc import Iterable
from typing import Any

from holotable.domain import combat, limits
from holotable.domain.command import Move
from holotable.domain.events.game import SceneClosed, SceneOpened
from holotable.domain.events.presence import Moved
from holotable.domain.fields import Characters, Id, Name, SceneId
from holotable.domain.game import FIRST_SCENE
from holotable.domain.play import Plan, Play
from holotable.domain.refusal import Refusal, quoted
from holotable.domain.view import View


class OpenScene(Move, frozen=True):
    """Open a scene, and move some characters into it."""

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

    def check(self, view: View[Any]) -> Plan:
        view.scene(self.scene)
        if not view.characters(self.characters):
            raise Refusal("missing_input", "Name the `characters` to move.")
        return lambda play: _move(play, self.characters, self.scene)


class CloseScene(Move, frozen=True):
    """Close a scene. Whoever is still in it goes back to the main one."""

    scene: SceneId

    def check(self, view: View[Any]) -> Plan:
        fighting = view.scene(self.scene).combat is not None
        if self.scene == FIRST_SCENE:
            raise Refusal("main_scene", "The main scene always stays open.")
        present = [each.id for each in view.game.characters.values() if each.scene == self.scene]

        def resolve(play: Play[Any]) -> None:
            if fighting:
                combat.end(play, self.scene)
            _move(play, present, FIRST_SCENE)
            play.emit(SceneClosed(self.scene))

        return resolve


def _move(play: Play[Any], characters: Iterable[str], scene: str) -> None:
    for character in characters:
        if play.character(character).scene != scene:
            combat.leave(play, character)
            play.emit(Moved(character, scene))
