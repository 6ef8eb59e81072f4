"""How scenes bound an action: whom it may reach, and who may take it together."""

from typing import TYPE_CHECKING, Any

from holotable.domain.plugin.hidden_characters import named_in_command
from holotable.domain.plugin.view import View
from holotable.domain.refusal import Refusal

if TYPE_CHECKING:
    from holotable.domain.plugin.command import Action, Addition


def require_same_scene(command: "Action | Addition", view: View[Any]) -> None:
    """Where players run scenes, no GM is there to judge range, so a scene is as far as one acts."""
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


def require_one_audience(action: "Action", view: View[Any]) -> None:
    """An entry has one story, which cannot both stay in a private scene and be told outside it."""
    if len(action.actors) < 2:
        return
    actors = [*filter(None, map(view.game.characters.get, action.actors))]
    private = {key for key, each in view.game.scenes.items() if each.private}
    inside = next((each for each in actors if each.scene in private), None)
    if inside and (outside := next((e for e in actors if e.scene != inside.scene), None)):
        raise Refusal(
            "other_scene",
            f"{inside.name} is in a private scene, and {outside.name} is not in it. "
            "They must act separately.",
        )
