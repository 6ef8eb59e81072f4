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
    Odds,
    Plan,
    Play,
    Refusal,
    Term,
    View,
    choose,
    in_metres,
    limit_dice,
    metres_to_farthest,
)
from holotable.domain.rulesets.age.combat import attacks, turns
from holotable.domain.rulesets.age.combat.wounds import require_standing, roll_amount, worsen
from holotable.domain.rulesets.age.model import distances
from holotable.domain.rulesets.age.model.content import Stunt
from holotable.domain.rulesets.age.model.formulas import formula
from holotable.domain.rulesets.age.model.sheet import STUNT_POINTS
from holotable.domain.rulesets.age.powers import outcomes
from holotable.domain.rulesets.age.powers.activation import affect
from holotable.domain.rulesets.age.powers.command import attack_with, follow_hits
from holotable.domain.rulesets.age.rolls.attempt import (
    Attempt,
    Blow,
    follow_turned,
    forfeit_points,
    latest_attempt,
    was_blind,
)
from holotable.domain.rulesets.age.rolls.modifiers import Score

if TYPE_CHECKING:
    from holotable.domain.rulesets.age.ruleset import AGE

Points = Annotated[int, Meta(ge=1, le=100)]
_StuntKey = Annotated[Name, Meta(extra_json_schema={"choices_of": "stunts"})]


class Bought(NamedTuple):
    stunt: Stunt
    times: int


class BuyStunts(Action, frozen=True):
    """Spend the stunt points of your latest test, all at once. Any that are left are lost."""

    stunts: Annotated[
        dict[_StuntKey, Points],
        Meta(max_length=40, description="The points to put into each stunt."),
    ] = {}
    targets: Annotated[
        Characters, Meta(description="For a stunt that takes more targets, or another one.")
    ] = ()
    distance: distances.RuledSpaces = None

    def permit(self, view: View[AGE]) -> None:
        super().permit(view)
        if not may_spend(view, view.character(self.character)):
            raise Refusal("not_allowed", "That roll was blind, so the GM spends its stunt points.")

    def follows_from(self, view: View[AGE]) -> int | None:
        return latest_attempt(view.character(self.character)).private_entry

    def check(self, view: View[AGE]) -> Plan:
        user = view.character(self.character)
        require_standing(user)
        held, cost = user.pools[STUNT_POINTS].value, sum(self.stunts.values())
        if not held:
            raise Refusal(
                "not_enough_points",
                f"{user.name} has no stunt points. They come from doubles on a successful test, "
                "and go with the next action or the end of the turn.",
            )
        attempt = latest_attempt(user)
        bought = self._bought(view.rules, attempt)
        if cost > held:
            raise Refusal(
                "not_enough_points", f"That costs {cost} stunt points, and {user.name} has {held}."
            )
        targets = view.characters(self.targets)
        self._require_fitting_targets(user, attempt, bought)
        if self.distance is not None and not targets:
            raise Refusal("bad_field", "A `distance` needs `targets` to be measured to.")
        if reach := reach_of(view.rules, user, attempt, [stunt for stunt, _ in bought]):
            reach.require(user, targets, self.distance)
        if targets:
            attempt = replace(attempt, ruled_distance=self.distance)
        return lambda play: self._resolve(play, attempt, bought)

    def odds(self, view: View[AGE]) -> Odds:
        held = view.character(self.character).pools[STUNT_POINTS].value
        cost = sum(self.stunts.values())
        note = f"That leaves {held - cost} unspent, and lost." if cost < held else ""
        spent = (Term("Stunt Points", f"{cost} of {held}"),) if cost else ()
        return Odds(None, (), note=note, cost=spent)

    def _bought(self, rules: AGE, attempt: Attempt) -> list[Bought]:
        on_sale = attempt.stunts_in(rules.content)
        points = {choose("stunt", name, on_sale): each for name, each in self.stunts.items()}
        if len(points) < len(self.stunts):
            raise Refusal("repeated_stunt", "Each stunt can be bought once for a test.")
        bought = [_priced(stunt, points[key]) for key, stunt in on_sale.items() if key in points]
        for stunt, _ in bought:
            if reason := bar_to(rules, attempt, stunt):
                raise Refusal("stunt_unusable", reason)
        if sum(1 for stunt, _ in bought if stunt.redirect) > 1:
            raise Refusal("stunt_unusable", "A stopped attack can be sent to only one place.")
        return bought

    def _require_fitting_targets(
        self, user: Character, attempt: Attempt, bought: list[Bought]
    ) -> None:
        redirected = any(stunt.redirect == "another" for stunt, _ in bought)
        most = redirected + sum(stunt.extra_targets * times for stunt, times in bought)
        if len(self.targets) > most:
            raise Refusal("too_many_targets", f"Of `targets`, these stunts take {most} at most.")
        if attempt.means or redirected:
            attacks.require_other(user, self.targets)
        # A weapon may be swung at the same foe again, but one test works on each target once.
        if not (attempt.means and attempt.means.total is None) and {*self.targets} & {
            *attempt.targets
        }:
            whom = "the attacker" if redirected else "those whom it was first used on"
            raise Refusal("bad_target", f"The `targets` must be other than {whom}.")

    def _resolve(self, play: Play[AGE], attempt: Attempt, bought: list[Bought]) -> None:
        user = play.character(self.character)
        for stunt, times in bought:
            points = stunt.cost * times
            text = f"{user.name} puts {points} into {stunt.name}. {stunt.summary}".strip()
            play.tell(user.id, text, {"stunt": stunt.name, "points": points})
            play.spend(user.id, STUNT_POINTS, points, stunt.name)
        forfeit_points(play, user.id)

        # Those that change the test's own effect come first, so that the others build on it.
        attempt = _still_in_play(play, attempt)
        attempt = _lift_halving(play, attempt, bought)
        attempt = _extend(play, attempt, bought, self.targets)
        for stunt, times in bought:
            attempt = _add_damage(play, attempt, stunt, times)
        for stunt, times in bought:
            outcomes.apply(play, attempt, stunt, attempt.reached, times)
            outcomes.begin_lasting(play, attempt, stunt, times)
            if stunt.action and attempt.took_action:
                turns.rebook(play, user.id, stunt.action)
            if stunt.redirect:
                _redirect(play, attempt, stunt, self.targets)


def may_spend(view: View[AGE], character: Character) -> bool:
    """What a stunt adds to a blind roll would tell her player how that roll went."""
    return view.seat.is_gm or not was_blind(character)


def bar_to(rules: AGE, attempt: Attempt, stunt: Stunt) -> str | None:
    """Why a stunt of this test's own list cannot be bought, if it cannot."""
    power = attempt.power_in(rules.content)
    either_or = bool(power and power.attack and power.attack.optional)
    needs_attack = stunt.attack_bonus or (stunt.extra_damage and not (power and power.damage))
    if either_or and needs_attack and not attempt.means:
        return f"{stunt.name} is only for an attack."
    if either_or and stunt.spaces and attempt.means:
        return f"{stunt.name} is not for an attack."
    if attempt.turn_began and stunt.effect and stunt.effect.lasts == "turn":
        return f"{stunt.name} would have ended already, at the start of this turn."
    return None


def reach_of(
    rules: AGE, user: Character, attempt: Attempt, stunts: Sequence[Stunt]
) -> distances.Range | None:
    """How far from her the new targets of these stunts may be."""
    if redirect := next((each for each in stunts if each.redirect == "another"), None):
        melee = attempt.stopped and not attempt.stopped.ranged
        return distances.adjacent(redirect.name) if melee else None
    if not any(each.extra_targets for each in stunts):
        return None
    if power := attempt.power_in(rules.content):
        return distances.range_of(power, rules.sheet(user))
    return attacks.reach_of(attempt.means) if attempt.means else None


def _priced(stunt: Stunt, points: int) -> Bought:
    times, odd = divmod(points, stunt.cost)
    if odd or (times > 1 and not stunt.scales):
        price = f"a multiple of {stunt.cost}" if stunt.scales else stunt.cost
        raise Refusal("bad_cost", f"{stunt.name} costs {price} stunt points, not {points}.")
    for amount in filter(None, (stunt.damage, stunt.extra_damage, stunt.heal, stunt.drain)):
        limit_dice(formula(amount).dice_count * times)
    return Bought(stunt, times)


def _still_in_play(play: Play[AGE], attempt: Attempt) -> Attempt:
    gone = {each for each in attempt.targets if play.character(each).retired}
    return replace(
        attempt,
        reached=tuple(each for each in attempt.reached if each.target not in gone),
        blows=tuple(each for each in attempt.blows if each.target not in gone),
        misses=tuple(each for each in attempt.misses if each.target not in gone),
    )


def _lift_halving(play: Play[AGE], attempt: Attempt, bought: list[Bought]) -> Attempt:
    """It lifts the power's own halving. That for being untrained stays."""
    stunt = next((stunt for stunt, _ in bought if stunt.full_damage), None)
    if not (stunt and attempt.means and attempt.means.halvings):
        return attempt
    means = replace(attempt.means, halvings=attempt.means.halvings - 1)

    def lifted(blow: Blow) -> Blow:
        return replace(blow, halvings=means.halvings) if blow.name == means.name else blow

    return _worsen_all(play, replace(attempt, means=means), stunt, lifted)


def _extend(
    play: Play[AGE], attempt: Attempt, bought: list[Bought], targets: Sequence[str]
) -> Attempt:
    """A greater distance, a better attack roll and more targets."""
    power = attempt.power_in(play.rules.content)
    spaces = sum(stunt.spaces * times for stunt, times in bought)
    bonus = Score()
    for stunt, times in bought:
        bonus = bonus.plus(stunt.name, stunt.attack_bonus * times)
    if spaces and power and power.move:
        outcomes.move(play, attempt, power.move, attempt.reached, spaces, again=True)
    if bonus.terms:
        attempt = follow_turned(play, attempt, lambda e: replace(e, meets=e.meets + bonus.value))
        attempt = follow_hits(play, attempt, attacks.raise_misses(play, attempt, bonus))
    widening = next((stunt for stunt, _ in bought if stunt.extra_targets), None)
    if widening is None:
        return attempt
    if attempt.means and attempt.means.total is None and not targets:
        targets = [each for each in attempt.targets[:1] if not play.character(each).retired]
    if not targets:
        _leave_to_gm(play, attempt, widening)
        return attempt
    attempt = replace(attempt, targets=tuple(dict.fromkeys((*attempt.targets, *targets))))
    if attempt.means:
        return attack_with(play, attempt, targets, bonus)
    if power is None:
        return attempt
    return replace(
        affect(play, replace(attempt, thing=None), power, targets, spaces), thing=attempt.thing
    )


def _add_damage(play: Play[AGE], attempt: Attempt, stunt: Stunt, times: int) -> Attempt:
    if stunt.extra_damage is None or (attempt.targets and not (attempt.blows or attempt.turned)):
        return attempt
    amount = formula(stunt.extra_damage).times(times)
    extra = roll_amount(play, attempt.user, "damage", f"{stunt.name} damage", amount)
    return _worsen_all(play, attempt, stunt, lambda blow: replace(blow, rolled=blow.rolled + extra))


def _worsen_all(
    play: Play[AGE], attempt: Attempt, stunt: Stunt, change: Callable[[Blow], Blow]
) -> Attempt:
    blows = tuple(map(change, attempt.blows))
    for before, after in zip(attempt.blows, blows, strict=True):
        if after != before:
            worsen(play, before, after, stunt.name)
    attempt = follow_turned(play, attempt, lambda hit: replace(hit, blow=change(hit.blow)))
    return replace(attempt, blows=blows)


def _redirect(play: Play[AGE], attempt: Attempt, stunt: Stunt, named: Sequence[str]) -> None:
    """Where the attack or its new target is not in the log, the GM takes it from here."""
    targets = attempt.targets if stunt.redirect == "attacker" else named
    target = next((each for each in map(play.character, targets) if not each.retired), None)
    if target is None:
        hit = attempt.stopped
        figures = f" It meets Defense {hit.meets}, for {hit.blow.damage} damage." if hit else ""
        _leave_to_gm(play, attempt, stunt, figures)
        return
    metres = metres_to_farthest(play.character(attempt.user), [target])
    if stunt.redirect == "attacker" or not attempt.stopped:
        text = f"The attack turns on {target.name}."
    elif metres is not None:
        text = f"The attack turns on {target.name}, {in_metres(metres)} away."
    else:
        near = "in range" if attempt.stopped.ranged else "adjacent"
        text = f"The attack turns on {target.name}, who must be {near}."
    play.tell(target.id, text, {"redirected": True})
    if attempt.stopped:
        attacks.send_elsewhere(play, attempt.stopped, target.id)


def _leave_to_gm(play: Play[AGE], attempt: Attempt, stunt: Stunt, figures: str = "") -> None:
    text = f"{stunt.name} has no named target, so the GM applies it.{figures}"
    play.tell(attempt.user, text, {"left_to_gm": stunt.name})
