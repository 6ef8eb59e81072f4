"""The GM's commands for scenes and fights, as a player may send them."""

from collections.abc import Iterable
from typing import Any

from holotable.domain.plugin.command import Move
from holotable.domain.plugin.view import View
from holotable.domain.refusal import Refusal
from holotable.domain.state.character import Character


class PlayerRun(Move, frozen=True):
    """A command of the GM's that the option `players_run_scenes` opens to players."""

    def permit(self, view: View[Any]) -> None:
        if view.seat.role == "player" and self.is_open_to_players(view):
            self.permit_player(view)
        else:
            super().permit(view)

    def is_open_to_players(self, view: View[Any]) -> bool:
        return bool(view.rules.options.players_run_scenes)

    def permit_player(self, view: View[Any]) -> None:
        """Refuse whatever would move, or act for, a character who is not hers."""
        raise NotImplementedError


def own_characters(view: View[Any], scene: str | None = None) -> list[Character]:
    return [each for each in view.cast(scene) if each.id in view.seat.characters]


def require_present(view: View[Any], scene: str) -> None:
    name = view.scene(scene).name
    if not own_characters(view, scene):
        raise Refusal("not_in_scene", f"You have no character in {name}.")


def require_welcome(view: View[Any], scene_id: str, characters: Iterable[Character]) -> None:
    """A private scene is open to its guests, and to the other characters of a player in it."""
    scene = view.scene(scene_id)
    if scene.private and not own_characters(view, scene_id):
        for character in characters:
            if character.id not in scene.guests:
                raise Refusal(
                    "private_scene",
                    f"{scene.name} is private. Someone in it can invite {character.name}.",
                )


def require_unset(**fields: object) -> None:
    for field, value in fields.items():
        if value:
            raise Refusal("not_allowed", f"Only the GM can give `{field}`.")
