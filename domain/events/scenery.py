"""Changes to a scene's scenery. In a private scene, only those who are there hear them."""

from typing import ClassVar

from msgspec.structs import replace

from holotable.domain.events.game import SceneEvent
from holotable.domain.state.game import Scene
from holotable.domain.state.scenery import Piece


class SceneryDrawn(SceneEvent, frozen=True):
    piece: Piece

    def changed(self, scene: Scene) -> Scene:
        return replace(scene, scenery=(*scene.scenery, self.piece))


class SceneryChanged(SceneEvent, frozen=True):
    piece: Piece

    def changed(self, scene: Scene) -> Scene:
        pieces = (self.piece if each.id == self.piece.id else each for each in scene.scenery)
        return replace(scene, scenery=tuple(pieces))


class SceneryErased(SceneEvent, frozen=True):
    piece: Piece

    def changed(self, scene: Scene) -> Scene:
        return replace(scene, scenery=tuple(e for e in scene.scenery if e.id != self.piece.id))


class SceneryRestated(SceneEvent, frozen=True):
    """All of a private scene's, for someone who has just come into it."""

    bookkeeping: ClassVar[bool] = True

    pieces: tuple[Piece, ...]

    def changed(self, scene: Scene) -> Scene:
        return replace(scene, scenery=self.pieces)


AnySceneryEvent = SceneryDrawn | SceneryChanged | SceneryErased | SceneryRestated
