"""Tools for testing a ruleset: given/when/then examples, and properties of random play."""

from holotable.testing.editions import corrected, reworded
from holotable.testing.properties import Broken, Report, check_properties
from holotable.testing.spec import Outcome, Spec

__all__ = ["Broken", "Outcome", "Report", "Spec", "check_properties", "corrected", "reworded"]
