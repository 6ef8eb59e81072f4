"""Damage on its way to someone, and what the damage chart makes of it."""

from typing import Literal, NamedTuple, get_args

from holotable.domain.rulesets.d6.model.mechanics import Harm
from holotable.domain.rulesets.d6.model.options import Difficulty

Injury = Literal["stunned", "wounded", "incapacitated", "mortally_wounded", "killed"]
INJURIES: tuple[Injury, ...] = get_args(Injury)  # from the least severe
ChartResult = Literal[Injury, "knocked_out"]


class Blow(NamedTuple):
    source: str
    harm: Harm = "physical"
    stun: bool = False
    ignores_armour: bool = False
    absorb_at: Difficulty | None = None
    keeps_powers: bool = False
    resisted_with: str | None = None  # a skill that takes the place of Strength
    dealer: str | None = None
    intensity: Difficulty | None = None  # of ambient energy, which a lesser roll cannot absorb
