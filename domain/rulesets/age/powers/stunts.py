"""Buying stunts. The test has already taken effect, and each stunt adds to what it did."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Annotated, NamedTuple

from msgspec import Meta
from msgspec.structs import replace

from holotable.domain.api import (
    Action,
    Character,
    Characters,
    Name,
    Plan,
    Play,
    Refusal,
    View,
    choose,
    limit_dice,
)
from holotable.domain.rulesets.age.combat import attacks, turns
from holotable.domain.rulesets.age.combat.wounds import Blow, require_standing, roll_amount, worsen
from holotable.domain.rulesets.age.model.content import Stunt
from holotable.domain.rulesets.age.model.formulas import formula
from holotable.domain.rulesets.age.model.sheet import STUNT_POINTS
from holotable.domain.rulesets.age.powers import outcomes
from holotable.domain.rulesets.age.powers.activation import affect
from holotable.domain.rulesets.age.powers.command import attack_with, follow_hits
from holotable.domain.rulesets.age.rolls.last_test import LastTest, forfeit_points, last_test_of
from holotable.domain.rulesets.age.rolls.modifiers import Score

if TYPE_CHECKING:
    from holotable.domain.rulesets.age.ruleset import AGE

Points = Annotated[int, Meta(ge=1, le=100)]


class Bought(NamedTuple):
    stunt: Stunt
    times: int


class BuyStunts(Action, frozen=True):
    """Spend the stunt points of your latest test, all at once. Any that are left are lost."""

    stunts: Annotated[
        dict[Name, Points], Meta(max_length=40, description="The points to put into each stunt.")
    ] = {}
    targets: Annotated[
        Characters, Meta(description="For a stunt that takes more targets, or another one.")
    ] = ()

    def permit(self, view: View[AGE]) -> None:
        super().permit(view)
        if not may_spend(view, view.character(self.character)):
            raise Refusal("not_allowed", "That roll was blind, so the GM spends its stunt points.")

    def check(self, view: View[AGE]) -> Plan:
        user = view.character(self.character)
        require_standing(user)
        held, cost = user.pools[STUNT_POINTS].value, sum(self.stunts.values())
        if not held:
            raise Refusal(
                "not_enough_points",
                f"{user.name} has no stunt points. They come from doubles on a successful test, "
                "and go with her next action or the end of her turn.",
            )
        last = last_test_of(user)
        bought = self._bought(view.rules, last)
        if cost > held:
            raise Refusal(
                "not_enough_points", f"That costs {cost} stunt points, and {user.name} has {held}."
            )
        view.characters(self.targets)
        self._require_fitting_targets(user, last, bought)
        return lambda play: self._resolve(play, last, bought)

    def _bought(self, rules: AGE, last: LastTest) -> list[Bought]:
        on_sale = last.stunts_in(rules.content)
        points = {choose("stunt", name, on_sale): each for name, each in self.stunts.items()}
        if len(points) < len(self.stunts):
            raise Refusal("repeated_stunt", "Each stunt can be bought once for a test.")
        bought = [_priced(stunt, points[key]) for key, stunt in on_sale.items() if key in points]
        for stunt, _ in bought:
            if reason := bar_to(rules, last, stunt):
                raise Refusal("stunt_unusable", reason)
        if sum(1 for stunt, _ in bought if stunt.redirect) > 1:
            raise Refusal("stunt_unusable", "A stopped attack can be sent to only one place.")
        return bought

    def _require_fitting_targets(
        self, user: Character, last: LastTest, bought: list[Bought]
    ) -> None:
        redirected = any(stunt.redirect == "another" for stunt, _ in bought)
        most = redirected + sum(stunt.extra_targets * times for stunt, times in bought)
        if len(self.targets) > most:
            raise Refusal("too_many_targets", f"Of `targets`, these stunts take {most} at most.")
        if last.means or redirected:
            attacks.require_other(user, self.targets)
        # A weapon may be swung at the same foe again, but one test works on each target once.
        if not (last.means and last.means.total is None) and {*self.targets} & {*last.targets}:
            whom = "the attacker" if redirected else "those whom it was first used on"
            raise Refusal("bad_target", f"The `targets` must be other than {whom}.")

    def _resolve(self, play: Play[AGE], last: LastTest, bought: list[Bought]) -> None:
        user = play.character(self.character)
        for stunt, times in bought:
            points = stunt.cost * times
            text = f"{user.name} puts {points} into {stunt.name}. {stunt.summary}".strip()
            play.tell(user.id, text, {"stunt": stunt.name, "points": points})
            play.spend(user.id, STUNT_POINTS, points, stunt.name)
        forfeit_points(play, user.id)

        # Those that change the test's own effect come first, so that the others build on it.
        last = _still_in_play(play, last)
        last = _lift_halving(play, last, bought)
        last = _extend(play, last, bought, self.targets)
        for stunt, times in bought:
            last = _add_damage(play, last, stunt, times)
        for stunt, times in bought:
            outcomes.apply(play, last, stunt, last.reached, times)
            outcomes.begin_lasting(play, last, stunt, times)
            if stunt.action and last.took_action:
                turns.rebook(play, user.id, stunt.action)
            if stunt.redirect:
                _redirect(play, last, stunt, self.targets)


def may_spend(view: View[AGE], character: Character) -> bool:
    """What a stunt adds to a blind roll would tell her player how that roll went."""
    return view.seat.is_gm or not last_test_of(character).blind


def bar_to(rules: AGE, last: LastTest, stunt: Stunt) -> str | None:
    """Why a stunt of this test's own list cannot be bought, if it cannot."""
    power = last.power_in(rules.content)
    either_or = bool(power and power.attack and power.attack.optional)
    needs_attack = stunt.attack_bonus or (stunt.extra_damage and not (power and power.damage))
    if either_or and needs_attack and not last.means:
        return f"{stunt.name} is only for an attack."
    if either_or and stunt.spaces and last.means:
        return f"{stunt.name} is not for an attack."
    if last.turn_began and stunt.effect and stunt.effect.lasts == "turn":
        return f"{stunt.name} would have ended already, at the start of this turn."
    return None


def _priced(stunt: Stunt, points: int) -> Bought:
    times, odd = divmod(points, stunt.cost)
    if odd or (times > 1 and not stunt.scales):
        price = f"a multiple of {stunt.cost}" if stunt.scales else stunt.cost
        raise Refusal("bad_cost", f"{stunt.name} costs {price} stunt points, not {points}.")
    for amount in filter(None, (stunt.damage, stunt.extra_damage, stunt.heal)):
        limit_dice(formula(amount).dice_count * times)
    return Bought(stunt, times)


def _still_in_play(play: Play[AGE], last: LastTest) -> LastTest:
    gone = {each for each in last.targets if play.character(each).retired}
    return replace(
        last,
        reached=tuple(each for each in last.reached if each.target not in gone),
        blows=tuple(each for each in last.blows if each.target not in gone),
        misses=tuple(each for each in last.misses if each.target not in gone),
    )


def _lift_halving(play: Play[AGE], last: LastTest, bought: list[Bought]) -> LastTest:
    """It lifts the power's own halving. That for being untrained stays."""
    stunt = next((stunt for stunt, _ in bought if stunt.full_damage), None)
    if not (stunt and last.means and last.means.halvings):
        return last
    means = replace(last.means, halvings=last.means.halvings - 1)

    def lifted(blow: Blow) -> Blow:
        return replace(blow, halvings=means.halvings) if blow.name == means.name else blow

    return _worsen_all(play, replace(last, means=means), stunt, lifted)


def _extend(
    play: Play[AGE], last: LastTest, bought: list[Bought], targets: Sequence[str]
) -> LastTest:
    """A greater distance, a better attack roll and more targets."""
    power = last.power_in(play.rules.content)
    spaces = sum(stunt.spaces * times for stunt, times in bought)
    bonus = Score()
    for stunt, times in bought:
        bonus = bonus.plus(stunt.name, stunt.attack_bonus * times)
    if spaces and power and power.move:
        outcomes.move(play, last, power.move, last.reached, spaces)
    if bonus.parts:
        last = follow_hits(play, last, attacks.raise_misses(play, last, bonus))
    widening = next((stunt for stunt, _ in bought if stunt.extra_targets), None)
    if widening is None:
        return last
    if last.means and last.means.total is None and not targets:
        targets = [each for each in last.targets[:1] if not play.character(each).retired]
    if not targets:
        _leave_to_gm(play, last, widening)
        return last
    last = replace(last, targets=tuple(dict.fromkeys((*last.targets, *targets))))
    if last.means:
        return attack_with(play, last, targets, bonus)
    if power is None:
        return last
    return replace(
        affect(play, replace(last, thing=None), power, targets, spaces), thing=last.thing
    )


def _add_damage(play: Play[AGE], last: LastTest, stunt: Stunt, times: int) -> LastTest:
    if stunt.extra_damage is None or (last.targets and not last.blows):
        return last
    amount = formula(stunt.extra_damage).times(times)
    extra = roll_amount(play, last.user, "damage", f"{stunt.name} damage", amount)
    return _worsen_all(play, last, stunt, lambda blow: replace(blow, rolled=blow.rolled + extra))


def _worsen_all(
    play: Play[AGE], last: LastTest, stunt: Stunt, change: Callable[[Blow], Blow]
) -> LastTest:
    blows = tuple(map(change, last.blows))
    for before, after in zip(last.blows, blows, strict=True):
        if after != before:
            worsen(play, before, after, stunt.name)
    return replace(last, blows=blows)


def _redirect(play: Play[AGE], last: LastTest, stunt: Stunt, named: Sequence[str]) -> None:
    """Where the attack or its new target is not in the log, the GM takes it from here."""
    targets = last.targets if stunt.redirect == "attacker" else named
    target = next((each for each in map(play.character, targets) if not each.retired), None)
    if target is None:
        hit = last.stopped
        figures = f" It meets Defense {hit.meets}, for {hit.blow.damage} damage." if hit else ""
        _leave_to_gm(play, last, stunt, figures)
        return
    if stunt.redirect == "attacker" or not last.stopped:
        text = f"The attack turns on {target.name}."
    else:
        near = "in range" if last.stopped.ranged else "adjacent"
        text = f"The attack turns on {target.name}, who must be {near}."
    play.tell(target.id, text, {"redirected": True})
    if last.stopped:
        attacks.send_elsewhere(play, last.stopped, target.id)


def _leave_to_gm(play: Play[AGE], last: LastTest, stunt: Stunt, figures: str = "") -> None:
    text = f"{stunt.name} has no named target, so the GM applies it.{figures}"
    play.tell(last.user, text, {"left_to_gm": stunt.name})
