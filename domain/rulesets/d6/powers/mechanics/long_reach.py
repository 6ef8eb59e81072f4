"""`reach`: her weapon strikes from farther off. `combat/ranges.py` applies it."""

from holotable.domain.api import Ring
from holotable.domain.rulesets.d6.model.mechanics import LongReach
from holotable.domain.rulesets.d6.powers.handler import Handler


class LongReachHandler(Handler[LongReach]):
    kinds = (LongReach,)

    def phrase(self, rule: LongReach) -> str:
        return f"blows with a weapon reach {rule.metres} m"

    def reach(self, rule: LongReach) -> tuple[Ring]:
        return (Ring("Reach", rule.metres),)
