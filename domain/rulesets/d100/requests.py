"""The check that the GM can ask for."""

from holotable.domain.api import Ask, RequestForm
from holotable.domain.rulesets.d100.checks import Roll
from holotable.domain.rulesets.d100.content import FORCE_POWER, Content


def request_form(content: Content) -> RequestForm:
    """A check is against the roller's own score, so its modifier is all the difficulty it has."""
    skills = {FORCE_POWER: "Force Power"} | {key: it.name for key, it in content.defences.items()}
    asks = Ask("skill", required=True, choices=skills), Ask("modifier")
    return RequestForm(Roll, asks, "modifier")
