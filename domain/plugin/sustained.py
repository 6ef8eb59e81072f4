"""Effects that one character keeps up on others."""

from collections.abc import Callable
from typing import Any

from holotable.domain.plugin.resolution import Play
from holotable.domain.state.character import Effect


def release_target(
    play: Play[Any], target: str, goes_on: Callable[[Effect], bool] = lambda _: False
) -> None:
    """End what others keep up on her. What sustained it ends too, if it holds nobody else and
    does not say that it `goes_on`."""
    held = [each for each in play.character(target).effects if each.parent]
    others = [each for each in play.cast() if each.id != target] if held else []
    idle = {each.parent for each in held} - {e.parent for each in others for e in each.effects}
    for user in others:
        for effect in user.effects:
            if effect.id in idle and not goes_on(effect):
                play.end_effect(user.id, effect, "It has no target left")
    for effect in held:
        play.end_effect(target, effect, "Its target is gone")
