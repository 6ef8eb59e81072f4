"""The steps that every use of a power shares, on her own turn or as an interrupt."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from holotable.domain.api import Character, Play, Rolled
from holotable.domain.rulesets.age.model import distances
from holotable.domain.rulesets.age.model.content import Power
from holotable.domain.rulesets.age.powers import outcomes, recharge, talent
from holotable.domain.rulesets.age.rolls.ability_tests import AbilityTest, ability_test
from holotable.domain.rulesets.age.rolls.attempt import Attempt, award_points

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
    attempt: Attempt,
    take_effect: Callable[[Rolled], Attempt],
    modifier: int = 0,
    manner: str = "",
) -> bool:
    """Declare a power and test it. If it works, and is not countered, it takes effect."""
    assert attempt.power, "only a power is activated"
    power, user = play.rules.content.powers[attempt.power], play.character(attempt.user)
    play.declare(user.id, attempt.power, power.name, targets=attempt.targets, manner=manner)
    # An interrupt is made against the attack, and not against the attacker.
    against = [] if power.action == "interrupt" else [play.character(t) for t in attempt.targets]
    test = group_test(play.rules, user, power.group, against, attempt.thing).plus("GM", modifier)
    test = test.noting(distances.terms(user, against, attempt.ruled_distance))
    rolled = test.called(power.name).roll(play, "test", power.target_number)
    if not rolled.success:
        play.tell(user.id, f"{user.name}'s {power.name} fails.", {"failed": attempt.power})
    works = bool(rolled.success) and not talent.countered(play, user.id, power)
    if works:
        award_points(play, take_effect(rolled), rolled)
    recharge.spend(play, user.id, attempt.power, power, bool(rolled.success))
    return works


def affect(
    play: Play[AGE], attempt: Attempt, power: Power, targets: Sequence[str], extra_spaces: int = 0
) -> Attempt:
    """Work a power on some targets, and add what came of it to the attempt."""
    reached = outcomes.reach(play, attempt, power, targets)
    if power.move:
        outcomes.move(play, attempt, power.move, reached, extra_spaces)
    attempt = replace(attempt, reached=(*attempt.reached, *reached))
    attempt = outcomes.apply(play, attempt, power, reached)
    outcomes.begin_lasting(play, attempt, power)
    return attempt
