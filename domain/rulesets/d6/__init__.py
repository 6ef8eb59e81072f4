"""Star Wars D6: pools of six-sided dice, the Wild Die, and the powers of the Force."""

from holotable.domain.rulesets.d6.ruleset import D6

__all__ = ["D6"]
