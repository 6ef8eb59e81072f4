"""Moving characters about the map and drawing on it, for random play."""

from collections.abc import Callable
from random import Random

from holotable.domain.state.audience import Seat
from holotable.domain.state.character import Character
from holotable.domain.state.game import Game
from holotable.testing.improviser import Json
from holotable.testing.scenery_play import scenery_command

_STEPS = (0, 1, 1, 1, 2, 4, 12, 30)  # in metres: mostly near enough for a blow


def map_command(game: Game, seat: Seat, random: Random, words: Callable[[], str]) -> Json:
    """A player moves her own characters, and the GM does anything."""
    cast = [each for each in game.characters.values() if not each.retired]
    movable = [each for each in cast if seat.is_gm or each.id in seat.characters]
    kinds = {"place": 6, "place_squad": 2, "unplace": 1, "scenery": 2}
    [kind] = random.choices([*kinds], [*kinds.values()]) if seat.is_gm else ["place"]
    if kind == "scenery" or not movable:
        return scenery_command(game, random, words())
    first = random.choice(movable)
    peers = [each for each in movable if each.scene == first.scene and each is not first]
    others = random.sample(peers, 0 if kind == "place" else min(len(peers), random.randint(0, 3)))
    command: Json = {"type": kind, "character": first.id}
    command |= {"others": [each.id for each in others]} if others else {}
    if kind == "unplace":
        return command
    return command | point_near(game, first, random, marked=all(e.hidden for e in (first, *others)))


def point_near(game: Game, who: Character, random: Random, *, marked: bool) -> Json:
    """Near someone in sight. A `marked` point has odd centimetres, by which a leak is known."""
    seen = (e for e in game.characters.values() if e.scene == who.scene and not e.hidden)
    x, y = random.choice([(e.position.x, e.position.y) for e in seen if e.position] or [(0, 0)])

    def near(coordinate: float) -> float:
        whole = round(coordinate) + random.choice(_STEPS) * random.choice([-1, 1])
        return round(whole + marked * random.randrange(1, 50, 2) / 100, 2)

    return {"x": near(x), "y": near(y)}
