"""A play-by-post game of percentile checks, paid for from a pool of Force Points."""

from holotable.domain.rulesets.d100.ruleset import D100

__all__ = ["D100"]
