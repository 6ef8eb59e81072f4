"""Drawing boxes and circles on a scene's map."""

from typing import Annotated, Any, ClassVar

from msgspec import Meta
from msgspec.structs import replace

from holotable.domain.events.scenery import (
    AnySceneryEvent,
    SceneryChanged,
    SceneryDrawn,
    SceneryErased,
)
from holotable.domain.plugin.command import Move
from holotable.domain.plugin.resolution import Plan, Play
from holotable.domain.plugin.scenery import scenery_audience
from holotable.domain.plugin.view import View
from holotable.domain.refusal import Refusal
from holotable.domain.state.game import FIRST_SCENE
from holotable.domain.state.position import Position
from holotable.domain.state.scenery import Piece, Shape
from holotable.domain.validation import limits
from holotable.domain.validation.fields import Coordinate, SceneId, Seq

Length = Annotated[float, Meta(ge=0.1, le=limits.METRES, description="In metres.")]
Label = Annotated[str, Meta(max_length=limits.NAME)]


class _OfScenery(Move, frozen=True, kw_only=True):
    always_public: ClassVar[bool] = True

    scene: SceneId = FIRST_SCENE

    @property
    def identity(self) -> tuple[object, ...]:
        return *super().identity, self.scene

    def told_in(self, view: View[Any]) -> str:
        return self.scene


class DrawScenery(_OfScenery, frozen=True):
    """Draw a box or a circle around a point on the map. It has no rules."""

    shape: Shape
    x: Coordinate
    y: Coordinate
    width: Length
    height: Length | None = None
    label: Label = ""

    def check(self, view: View[Any]) -> Plan:
        if len(view.scene(self.scene).scenery) >= limits.SCENERY:
            raise Refusal(
                "too_much_scenery", f"A scene holds {limits.SCENERY} pieces of scenery. Erase one."
            )
        _require_round(self.shape, self.width, self.height)
        centre, height = Position.near(self.x, self.y), self.height or self.width

        def resolve(play: Play[Any]) -> None:
            piece = Piece(play.seq, self.shape, centre, self.width, height, self.label.strip())
            _show(play, SceneryDrawn(self.scene, piece))

        return resolve


class _OfAPiece(_OfScenery, frozen=True):
    piece: Annotated[Seq, Meta(description="The entry that drew it.")]

    def found(self, view: View[Any]) -> Piece:
        scene = view.scene(self.scene)
        for each in scene.scenery:
            if each.id == self.piece:
                return each
        raise Refusal("unknown_scenery", f"{scene.name} has no scenery from entry {self.piece}.")


class ChangeScenery(_OfAPiece, frozen=True):
    """Move, resize or relabel a piece of scenery."""

    x: Coordinate | None = None
    y: Coordinate | None = None
    width: Length | None = None
    height: Length | None = None
    label: Label | None = None

    def check(self, view: View[Any]) -> Plan:
        old = self.found(view)
        width = self.width or old.width
        _require_round(old.shape, width, self.height)
        new = replace(
            old,
            centre=Position.near(
                old.centre.x if self.x is None else self.x,
                old.centre.y if self.y is None else self.y,
            ),
            width=width,
            height=width if old.shape == "circle" else self.height or old.height,
            label=old.label if self.label is None else self.label.strip(),
        )
        if new == old:
            raise Refusal("no_change", "That would leave the scenery as it is.")
        return lambda play: _show(play, SceneryChanged(self.scene, new))


class EraseScenery(_OfAPiece, frozen=True):
    """Take a piece of scenery off the map."""

    def check(self, view: View[Any]) -> Plan:
        piece = self.found(view)
        return lambda play: _show(play, SceneryErased(self.scene, piece))


def _require_round(shape: Shape, width: float, height: float | None) -> None:
    if shape == "circle" and height not in (None, width):
        raise Refusal("bad_field", "A circle has only a `width`, so leave out the `height`.")


def _show(play: Play[Any], event: AnySceneryEvent) -> None:
    play.emit(event, scenery_audience(play.game, event.scene))
