"""The GM drawing on the map, for random play."""

from random import Random

from holotable.domain.state.game import Game
from holotable.testing.improviser import Json


def scenery_command(game: Game, random: Random, label: str) -> Json:
    key, scene = random.choice(list(game.scenes.items()))
    around = {"x": random.randint(-20, 20), "y": random.randint(-20, 20)}
    shape = {"scene": key, **around, "width": random.choice([0.5, 2, 12]), "label": label}
    if not scene.scenery or random.random() < 0.4:
        return {"type": "draw_scenery", "shape": random.choice(["box", "circle"]), **shape}
    piece = random.choice(scene.scenery).id
    if random.random() < 0.6:
        return {"type": "change_scenery", "piece": piece, **shape}
    return {"type": "erase_scenery", "scene": key, "piece": piece}
