"""Where players run scenes, no GM is there to judge range, so a scene is as far as one acts."""

from typing import TYPE_CHECKING, Any

from holotable.domain.plugin.hidden_characters import named_in_command
from holotable.domain.plugin.view import View
from holotable.domain.refusal import Refusal

if TYPE_CHECKING:
    from holotable.domain.plugin.command import Action, Addition


def require_same_scene(command: "Action | Addition", view: View[Any]) -> None:
    if view.seat.is_gm or not view.rules.options.players_run_scenes:
        return
    actor, game = view.character(command.character), view.game
    named = map(game.characters.get, named_in_command(command, command.__struct_fields__))
    far = next((e for e in named if e and not e.retired and e.scene != actor.scene), None)
    if far and not command.reaches_other_scenes(view):
        raise Refusal(
            "other_scene",
            f"{far.name} is in another scene, {game.scene_name(far.scene)}, "
            f"and out of {actor.name}'s reach.",
        )
