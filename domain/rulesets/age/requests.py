"""The ability test that the GM can ask for."""

from holotable.domain.api import Ask, RequestForm
from holotable.domain.rulesets.age.model.sheet import ABILITIES
from holotable.domain.rulesets.age.rolls.command import Roll

_ABILITIES = {str(each): each.title() for each in ABILITIES}

REQUEST_FORM = RequestForm(
    Roll,
    (
        Ask("ability", required=True, choices=_ABILITIES),
        *map(Ask, ("focus", "difficulty", "modifier", "target")),
        Ask("opposed_by", choices=_ABILITIES),
        Ask("opposing_focus"),
    ),
    "difficulty",
)
