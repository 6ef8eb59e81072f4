"""A game of 3d6 tests, in which Force powers recharge by the turn and have stunts of their own."""

from holotable.domain.rulesets.age.ruleset import AGE

__all__ = ["AGE"]
