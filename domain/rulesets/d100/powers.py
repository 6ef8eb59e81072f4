"""Using a power: declare it, check, pay, and let the targets defend."""

from __future__ import annotations

from math import prod
from typing import TYPE_CHECKING

from msgspec import Struct

from holotable.domain.api import (
    Amount,
    Character,
    Characters,
    Dice,
    Happening,
    Name,
    Note,
    Odds,
    Plan,
    Play,
    Refusal,
    Term,
    View,
    choose,
)
from holotable.domain.rulesets.d100 import channeling, defeat, effects, learning, recharge, triggers
from holotable.domain.rulesets.d100.checks import Check, Modified, force_power_check
from holotable.domain.rulesets.d100.content import Power
from holotable.domain.rulesets.d100.defences import best_defence, can_be_resisted
from holotable.domain.rulesets.d100.sheet import FORCE_POINTS

if TYPE_CHECKING:
    from holotable.domain.rulesets.d100.ruleset import D100


class _Use(Struct, frozen=True):
    key: str
    power: Power
    check: Check
    points: int  # what it costs: now, or when the channel ends
    extra: int  # of those, the points beyond the least that it could cost
    learning: bool
    area: bool
    defenders: tuple[str, ...]


class UsePower(Modified, frozen=True):
    """Declare a power, the manner of its use and the points. A failure still costs them."""

    power: Name
    targets: Characters = ()
    manner: Note = ""
    points: Amount | None = None
    area: bool = False

    def check(self, view: View[D100]) -> Plan:
        use = self._use(view)
        return lambda play: self._resolve(play, use)

    def odds(self, view: View[D100]) -> Odds:
        use = self._use(view)
        own, cost = use.check.odds(use.power.name), _cost(use)
        defenders = view.characters(use.defenders)
        if any(each.sheet is None for each in defenders):
            note = "A defence that you cannot see may stop it."
            return Odds(use.check.chance, (own,), note=note, cost=cost)
        defences = [best_defence(view.rules, each, use.power, use.area) for each in defenders]
        stopped = prod(each.chance for each in defences) if defences else 0
        theirs = (d.odds(f"{c.name} defends") for c, d in zip(defenders, defences, strict=True))
        note = f"It gets past the defence {use.check.chance * (1 - stopped):.0%} of the time."
        return Odds(use.check.chance, (own, *theirs), note=note if defences else "", cost=cost)

    def _use(self, view: View[D100]) -> _Use:
        rules, user = view.rules, view.character(self.character)
        key = choose("power", self.power, rules.content.powers)
        power, sheet = rules.content.powers[key], rules.sheet(user)
        targets = view.characters(self.targets)
        defeat.require_conscious(user)
        if power.side and sheet.side and power.side != sheet.side:
            raise Refusal(
                "wrong_side", f"{power.name} is of the {power.side} side, and {user.name} is not."
            )
        unlearned = power.discipline not in sheet.disciplines
        if unlearned:
            learning.require_attempt(view, user, power)
        elif reason := effects.why_idle(power, user, targets):
            raise Refusal("no_effect", f"{power.name} would do nothing: {reason}.")
        if any(each.power == key for each in channeling.channels(user)):
            raise Refusal("already_active", f"{user.name} is already channeling {power.name}.")

        cost = power.casting * (learning.COST_FACTOR if unlearned else 1)
        points = cost if self.points is None else self.points
        _require_points(user, power, cost, points)
        area = self.area or power.area
        resisted = can_be_resisted(rules, power, area)
        awake = (each.id for each in targets if not defeat.state_of(each))
        defenders = tuple(each for each in awake if resisted and each != user.id)
        check = force_power_check(rules, user).plus("GM", self.modifier)
        return _Use(key, power, check, points, points - cost, unlearned, area, defenders)

    def _resolve(self, play: Play[D100], use: _Use) -> None:
        user, power = self.character, use.power
        play.declare(
            user, use.key, power.name, targets=self.targets, manner=self.manner, points=use.points
        )
        recharge.interrupt(play, user)
        rolled = use.check.roll(play, user, "check", power.name)
        success, channel = bool(rolled.success), None
        unharmed = [each for each in use.defenders if success and _defends(play, each, use)]
        struck = [each for each in self.targets if each not in unharmed]
        works = success and bool(struck or not self.targets)

        if works and power.channeling:
            channel = channeling.begin(play, user, use.key, power, use.points)
            marks = {
                target: play.begin_effect(target, effects.under(power), parent=channel.id)
                for target in struck
                if target != user
            }
            triggers.arm_channel(play, user, channel, marks)
        else:
            if not success:
                text = f"{play.character(user).name}'s {power.name} fails."
                play.tell(user, text, {"failed": use.key})
            fate = "" if works else ", which was resisted" if success else ", which failed"
            play.spend(user, FORCE_POINTS, use.points, power.name + fate)
        if works:
            _take_effect(play, user, use)
        figures = {
            "points": use.points,
            "extra": use.extra,
            "roll": rolled.total,
            "margin": abs(use.check.value - rolled.total),
        }
        source = effects.Source(play, user, use.key, struck, figures, channel)
        source.carry_out(power.effects if works else () if success else power.failure)
        for target in (each for each in struck if works and each != user):
            play.rules.on_occasion(play, target, Happening("hit", attacker=user))
        if use.learning:
            learning.record_attempt(play, user, power.discipline, success)


def _cost(use: _Use) -> tuple[Term, ...]:
    points = f"Force Points{', doubled while learning' * use.learning}"
    if not use.power.channeling:
        return (Term(points, str(use.points)),)
    held = Term("Force Points held while it lasts", str(use.power.channeling))
    return held, Term(f"{points}, when it ends or fails", str(use.points))


def _require_points(user: Character, power: Power, cost: int, points: int) -> None:
    if points < cost:
        raise Refusal("too_few_points", f"{power.name} costs {user.name} at least {cost} points.")
    if power.most_points is not None and power.casting + points - cost > power.most_points:
        most = power.most_points + cost - power.casting
        raise Refusal("too_many_points", f"{power.name} takes {most} points at most.")
    # A channel holds one figure and later costs the other, so it needs the larger.
    needed, owed = max(points, power.channeling), channeling.shortfall(user)
    has = user.pools[FORCE_POINTS].value
    if has - owed < needed:
        debt = f", of which {owed} will be owed when a channel ends" if owed else ""
        raise Refusal(
            "not_enough_points",
            f"{power.name} needs {needed} Force Points, and {user.name} has {has}{debt}.",
        )


def _defends(play: Play[D100], defender: str, use: _Use) -> bool:
    defence = best_defence(play.rules, play.character(defender), use.power, use.area)
    return bool(
        defence.roll(play, defender, "defence", f"Defence against {use.power.name}").success
    )


def _take_effect(play: Play[D100], user: str, use: _Use) -> None:
    power = use.power
    if strength := power.strength:
        amount = strength.base + strength.per_point * use.extra
        text = f"{power.name} works on up to {amount:,} {strength.unit}."
        play.tell(user, text, {"amount": amount, "unit": strength.unit})
    if damage := power.damage:
        points = power.casting + use.extra
        bonus = points // damage.points_per_bonus if damage.points_per_bonus else 0
        terms = [Term(power.name, f"{damage.dice}d{damage.sides}")]
        terms += [Term(f"{points} points", f"+{bonus}")] if bonus else []
        thrown = play.throw(user, "damage", Dice(damage.dice, damage.sides))
        play.rolled(thrown, damage.label, total=thrown.total + bonus, terms=terms)
