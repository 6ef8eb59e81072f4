"""The steps that every use of a power shares, on her own turn or as an interrupt."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from holotable.domain.api import Character, Play, Rolled
from holotable.domain.rulesets.age.model.content import Power
from holotable.domain.rulesets.age.powers import outcomes, recharge, talent
from holotable.domain.rulesets.age.rolls.ability_tests import AbilityTest, ability_test
from holotable.domain.rulesets.age.rolls.last_test import LastTest, award_points

if TYPE_CHECKING:
    from holotable.domain.rulesets.age.ruleset import AGE


def require_usable(rules: AGE, user: Character, key: str) -> None:
    power = rules.content.powers[key]
    talent.require_degree(rules, user, power.talent, power.name)
    recharge.require_ready(user, key, power)


def untrained(rules: AGE, user: Character, power: Power) -> bool:
    return power.group not in rules.sheet(user).trained


def group_test(
    rules: AGE,
    user: Character,
    group: str,
    against: Sequence[Character] = (),
    thing: str | None = None,
) -> AbilityTest:
    """Force, with the group as its focus. Training gives no bonus: it lifts the penalty."""
    test = ability_test(rules, user, "force", group, against=against, thing=thing)
    trained = group in rules.sheet(user).trained
    return test if trained else test.plus("Untrained", rules.untrained_modifier)


def activate(
    play: Play[AGE],
    last: LastTest,
    take_effect: Callable[[Rolled], LastTest],
    modifier: int = 0,
    manner: str = "",
) -> bool:
    """Declare the deed's power and test it. If it works, and is not countered, it takes effect."""
    assert last.power, "only a power is activated"
    power, user = play.rules.content.powers[last.power], play.character(last.user)
    play.declare(user.id, last.power, power.name, targets=last.targets, manner=manner)
    # An interrupt is made against the attack, and not against the attacker.
    against = [] if power.action == "interrupt" else [play.character(t) for t in last.targets]
    test = group_test(play.rules, user, power.group, against, last.thing).plus("GM", modifier)
    rolled = test.called(power.name).roll(play, "test", power.target_number)
    works = bool(rolled.success) and not talent.countered(play, user.id, power)
    if works:
        award_points(play, take_effect(rolled), rolled)
    recharge.spend(play, user.id, last.power, power, bool(rolled.success))
    return works


def affect(
    play: Play[AGE], last: LastTest, power: Power, targets: Sequence[str], extra_spaces: int = 0
) -> LastTest:
    """Work a power on some targets, and add what came of it to the deed."""
    reached = outcomes.reach(play, last, power, targets)
    if power.move:
        outcomes.move(play, last, power.move, reached, extra_spaces)
    last = replace(last, reached=(*last.reached, *reached))
    last = outcomes.apply(play, last, power, reached)
    outcomes.begin_lasting(play, last, power)
    return last
