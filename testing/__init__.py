"""Tools for testing a ruleset: given/when/then examples, and properties of random play."""

from holotable.testing.editions import corrected, reworded
from holotable.testing.hidden_positions import check_hidden_positions
from holotable.testing.properties import Broken, Report, check_properties
from holotable.testing.spec import Outcome, Spec
from holotable.testing.twins import Twins, check_secrecy

__all__ = [
    "Broken",
    "Outcome",
    "Report",
    "Spec",
    "Twins",
    "check_hidden_positions",
    "check_properties",
    "check_secrecy",
    "corrected",
    "reworded",
]
