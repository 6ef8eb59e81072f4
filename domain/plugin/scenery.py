"""Who sees a scene's scenery: everyone, or in a private scene whoever is in it now."""

from typing import Any

from holotable.domain.events.scenery import SceneryRestated
from holotable.domain.plugin.resolution import Play
from holotable.domain.state.audience import TABLE, Audience, circle_of, members_of
from holotable.domain.state.game import Game


def scenery_audience(game: Game, scene: str) -> Audience:
    if not game.scenes[scene].private:
        return TABLE
    return circle_of(e for e in game.characters.values() if e.scene == scene and not e.retired)


def show_newcomers(play: Play[Any], before: Game) -> None:
    """Even a bare map is restated, since someone who returns may remember what was erased."""
    for key, scene in play.game.scenes.items():
        if scene.private and key in before.scenes:
            was, now = (members_of(scenery_audience(game, key)) for game in (before, play.game))
            if not {*now} <= {*was}:
                # `cast` stops a seat's own copy of the game, which may lack the scenery.
                play.emit(SceneryRestated(key, scene.scenery), circle_of(play.cast(key)))
