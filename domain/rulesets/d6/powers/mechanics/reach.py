"""`reach`: her weapon strikes from farther off."""

from holotable.domain.api import Character, Ring
from holotable.domain.rulesets.d6.model.mechanics import LongReach
from holotable.domain.rulesets.d6.powers.handler import Handler
from holotable.domain.rulesets.d6.state.effects import traits


class LongReachHandler(Handler[LongReach]):
    kinds = (LongReach,)

    def phrase(self, rule: LongReach) -> str:
        return f"blows with a weapon reach {rule.metres} m"

    def reach(self, rule: LongReach) -> tuple[Ring]:
        return (Ring("Reach", rule.metres),)

    def weapon_reach(self, character: Character) -> float:
        return max((rule.metres for _, rule in traits(character, LongReach)), default=0)
