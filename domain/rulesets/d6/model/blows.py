"""Damage on its way to someone, and what the damage chart makes of it."""

from typing import Literal, NamedTuple

from holotable.domain.rulesets.d6.model.mechanics import Harm
from holotable.domain.rulesets.d6.model.options import Difficulty

Injury = Literal["stunned", "wounded", "incapacitated", "mortally_wounded", "killed"]
ChartResult = Literal[Injury, "knocked_out"]


class Blow(NamedTuple):
    source: str
    harm: Harm = "physical"
    stun: bool = False
    ignores_armour: bool = False
    absorb_at: Difficulty | None = None
    keeps_powers: bool = False
