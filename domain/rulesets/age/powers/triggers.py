"""What an effect's triggers do. They stay as they were when the effect began."""

from __future__ import annotations

from typing import TYPE_CHECKING

import msgspec

from holotable.domain.api import Firing, Happening, Play, fire
from holotable.domain.rulesets.age.model.content import Outcomes, Trigger
from holotable.domain.rulesets.age.powers import outcomes
from holotable.domain.rulesets.age.powers.facts import holds
from holotable.domain.rulesets.age.rolls.attempt import Attempt, Reached

if TYPE_CHECKING:
    from holotable.domain.rulesets.age.ruleset import AGE


def answer(play: Play[AGE], bearer: str, happening: Happening) -> None:
    def triggers_of(firing: Firing) -> list[Trigger]:
        return msgspec.convert(firing.kept["triggers"], list[Trigger])

    def carry_out(trigger: Trigger, firing: Firing) -> None:
        who = {"bearer": bearer, "user": firing.user, "attacker": firing.attacker}[trigger.on]
        if not (who and holds(play, trigger.only_if, Attempt(firing.user), who, firing.amount)):
            return
        done = Outcomes(
            name=firing.effect.name,
            damage=trigger.damage,
            penetrating=trigger.penetrating,
            heal=trigger.heal,
            drain=trigger.drain,
            conditions=trigger.conditions,
        )
        attempt = Attempt(firing.user, targets=(who,))
        outcomes.apply(play, attempt, done, [Reached(who)], firing.kept["times"])

    fire(play, bearer, happening, triggers_of, carry_out)
