"""Using a power: declare it, check, pay, and let the targets defend."""

from __future__ import annotations

from collections.abc import Mapping
from math import ceil, prod
from typing import TYPE_CHECKING, Annotated

from msgspec import Meta, Struct

from holotable.domain.api import (
    SELDOM_NEEDED,
    Amount,
    Character,
    Characters,
    Dice,
    GmOnly,
    Happening,
    Name,
    Note,
    Odds,
    Plan,
    Play,
    Refusal,
    Spot,
    Term,
    View,
    choose,
)
from holotable.domain.rulesets.d100 import channeling, defeat, effects, learning, recharge, triggers
from holotable.domain.rulesets.d100.aim import Circle, Stated, take_aim
from holotable.domain.rulesets.d100.checks import Check, Modified, force_power_check
from holotable.domain.rulesets.d100.content import Power, Radius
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
    targets: tuple[str, ...]  # those named, and those who are seen to be in its circle
    circle: Circle | None


class UsePower(Modified, frozen=True):
    """Declare a power, the manner of its use and the points. A failure still costs them."""

    power: Name
    targets: Characters = ()
    manner: Annotated[Note, Meta(description="How it is done.")] = ""
    points: Annotated[
        Amount | None, Meta(description="To put into it. By default, its casting cost.")
    ] = None
    area: bool = False
    at: Annotated[Spot, Meta(description="The centre of its area, on the map.")] = None
    radius: Annotated[
        GmOnly[Radius | None],
        Meta(description="For the GM: the area's radius, in metres."),
        SELDOM_NEEDED,
    ] = None
    distance: Annotated[
        GmOnly[Amount | None],
        Meta(description="For the GM: metres to the target, whatever the map says."),
        SELDOM_NEEDED,
    ] = None

    def check(self, view: View[D100]) -> Plan:
        use = self._use(view)
        return lambda play: self._resolve(play, use)

    def odds(self, view: View[D100]) -> Odds:
        use = self._use(view)
        own, cost = use.check.odds(use.power.name), _cost(use)
        defenders = view.characters(use.defenders)
        caught = ", ".join(each.name for each in view.characters(use.targets)) or "nobody in sight"
        inside = f"In the area: {caught}. " if use.circle else ""
        if any(each.sheet is None for each in defenders):
            note = f"{inside}A defence that you cannot see may stop it."
            return Odds(use.check.chance, (own,), note=note, cost=cost)
        defences = [best_defence(view.rules, each, use.power, use.area) for each in defenders]
        stopped = prod(each.chance for each in defences) if defences else 0
        theirs = (d.odds(f"{c.name} defends") for c, d in zip(defenders, defences, strict=True))
        note = f"It gets past the defence {use.check.chance * (1 - stopped):.0%} of the time."
        note = inside + note if defences else inside.strip()
        return Odds(use.check.chance, (own, *theirs), note=note, cost=cost)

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
        area = self.area or power.area
        by_gm = view.is_gms("targets")
        stated = Stated(by_gm, targets, area, self.at, self.radius, self.distance)
        circle, terms = take_aim(user, power, stated)
        if circle:
            area = True
            targets += self._others_in(circle, view, power)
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
        resisted = can_be_resisted(rules, power, area)
        awake = (each.id for each in targets if not defeat.state_of(each))
        defenders = tuple(each for each in awake if resisted and each != user.id)
        check = force_power_check(rules, user).plus("GM", self.modifier).noting(terms)
        ids = tuple(each.id for each in targets)
        return _Use(
            key, power, check, points, points - cost, unlearned, area, defenders, ids, circle
        )

    def _others_in(self, circle: Circle, view: View[D100], power: Power) -> list[Character]:
        """It spares its user if it is something to defend against."""
        user = view.character(self.character)
        spared = [user.id] if can_be_resisted(view.rules, power, area=False) else []
        seen = (each for each in view.cast(user.scene) if user.hidden or not each.hidden)
        return [each for each in circle.catches(seen) if each.id not in (*self.targets, *spared)]

    def _resolve(self, play: Play[D100], use: _Use) -> None:
        user, power = self.character, use.power
        play.declare(
            user, use.key, power.name, targets=use.targets, manner=self.manner, points=use.points
        )
        recharge.interrupt(play, user)
        rolled = use.check.roll(play, user, "check", power.name)
        success, channel = bool(rolled.success), None
        unharmed = [each for each in use.defenders if success and _defends(play, each, use)]
        struck = [each for each in use.targets if each not in unharmed]
        works = success and bool(struck or not use.targets or use.circle)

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
            elif not works and play.rules.options.private_sheets:  # its cost is kept from the table
                text = f"{play.character(user).name}'s {power.name} is resisted."
                play.tell(user, text, {"resisted": use.key})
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
        figures |= {} if self.distance is None else {"distance": self.distance, "on_map": 1}
        source = effects.Source(play, user, use.key, struck, figures, channel)
        source.carry_out(power.effects if works else () if success else power.failure)
        for target in (each for each in struck if works and each != user):
            play.rules.on_occasion(play, target, Happening("hit", attacker=user))
        if use.learning:
            learning.record_attempt(play, user, power.discipline, success)
        if success and use.circle:
            for each in use.circle.catches(play.cast(play.character(user).scene)):
                if each.hidden and not play.character(user).hidden:
                    _catch_unseen(play, play.character(user), each, use, figures)


def _catch_unseen(
    play: Play[D100], user: Character, victim: Character, use: _Use, figures: Mapping[str, int]
) -> None:
    """Only the GM hears of it, and nothing comes back to the user, who would learn of her."""
    power = use.power
    play.tell(victim.id, f"{victim.name} is in the area of {power.name}.", {"in_area": True})
    defends = can_be_resisted(play.rules, power, area=True) and not defeat.state_of(victim)
    if defends and _defends(play, victim.id, use):
        return
    if power.channeling:
        text = f"A channel would give {victim.name} away, so the GM applies {power.name}."
        play.tell(victim.id, text, {"left_to_gm": use.key})
        return
    measured = {"distance": ceil(user.metres_to(victim) or 0), "on_map": 1, **figures}
    source = effects.Source(play, user.id, use.key, [victim.id], measured, unseen=True)
    source.carry_out(tuple(each for each in power.effects if each.on == "target"))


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
