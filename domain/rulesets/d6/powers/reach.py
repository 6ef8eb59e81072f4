"""What the map says of a use of a power: its proximity, and whether it can reach."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import inf
from typing import TYPE_CHECKING

from holotable.domain.api import Character, Refusal, metres_to_farthest
from holotable.domain.rulesets.d6.combat.ranges import ARMS_REACH, require_reach
from holotable.domain.rulesets.d6.model.mechanics import Damage
from holotable.domain.rulesets.d6.model.options import PROXIMITIES, Proximity
from holotable.domain.rulesets.d6.model.pack_schema import Power
from holotable.domain.rulesets.d6.powers.use import Request, Use

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6

_OUT_OF_SIGHT: dict[Proximity, float] = {
    "within_100_m": 100,
    "within_10_km": 10_000,
    "within_1000_km": inf,
}


def proximity_of(
    request: Request, user: Character, targets: Iterable[Character]
) -> Proximity | None:
    """The map has no walls, so it takes a target to be in sight unless the request says not."""
    stated, metres = request.proximity, metres_to_farthest(user, targets)
    if metres is None or "proximity" in request.ruled:
        return stated
    mapped: Proximity = "touching" if metres <= ARMS_REACH.metres else "in_sight"
    if stated in _OUT_OF_SIGHT:
        mapped = next(band for band, end in _OUT_OF_SIGHT.items() if metres <= end)
    return max(mapped, stated or mapped, key=PROXIMITIES.__getitem__)


def crosses_scenes(power: Power, proximity: Proximity | None) -> bool:
    """One that counts proximity and rolls no Alter does, once its user has said how far."""
    if power.alter or power.touch or not any(each.proximity for each in power.checks.values()):
        return False
    if proximity in (None, "touching", "in_sight"):
        raise Refusal(
            "other_scene", "Someone in another scene is out of sight. Give a proximity to match."
        )
    return True


def require_touch(rules: D6, user: Character, use: Use, targets: Sequence[Character]) -> None:
    power = use.power
    for each in targets if power.touch else ():
        if each.scene != user.scene:
            raise Refusal(
                "out_of_reach", f"{power.name} needs touch, and {each.name} is elsewhere."
            )
    blows = any(isinstance(each, Damage) and each.melee for each in use.mechanics(rules.options))
    if (power.touch or blows) and "proximity" not in use.request.ruled:
        for each in targets:
            require_reach(user, each, power.name)
