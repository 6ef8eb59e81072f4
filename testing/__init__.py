"""Tools for testing a ruleset: given/when/then examples, and properties of random play."""

from holotable.testing.spec import Outcome, Spec

__all__ = ["Outcome", "Spec"]
