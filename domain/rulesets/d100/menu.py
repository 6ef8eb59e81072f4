"""The D100 game as a client sees it: its powers, a character's numbers, and what she can do."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from holotable.domain.api import (
    Ask,
    Character,
    Choice,
    PowerInfo,
    Ring,
    Stat,
    Term,
    View,
    in_metres,
)
from holotable.domain.rulesets.d100 import effects
from holotable.domain.rulesets.d100.checks import Roll, defence_check, force_power_check
from holotable.domain.rulesets.d100.content import Content, Power
from holotable.domain.rulesets.d100.defences import can_be_resisted
from holotable.domain.rulesets.d100.learning import COST_FACTOR, Train
from holotable.domain.rulesets.d100.powers import UsePower
from holotable.domain.rulesets.d100.recharge import PassTime

if TYPE_CHECKING:
    from holotable.domain.rulesets.d100.ruleset import D100


def powers(content: Content) -> Iterator[PowerInfo]:
    for key, power in content.powers.items():
        group = content.disciplines[power.discipline].name
        yield PowerInfo(key, power.name, group, power.summary, tuple(_facts(content, power)))


def stats(rules: D100, character: Character) -> Iterator[Stat]:
    check = force_power_check(rules, character)
    yield Stat("The Force", "Force Power", str(check.value), check.terms)
    for key, defence in rules.content.defences.items():
        check = defence_check(rules, character, key)
        yield Stat("Defences", defence.name, str(check.value), check.terms)


def choices(view: View[D100], character: Character) -> Iterator[Choice]:
    rules = view.rules
    content, sheet, who = rules.content, rules.sheet(character), character.id
    for key, power in content.powers.items():
        yield from _ways_to_use(view, character, key, power)
    yield Choice("Force Power", "Checks", Roll(who))
    for key, defence in content.defences.items():
        yield Choice(defence.name, "Checks", Roll(who, key))
    for key, discipline in content.disciplines.items():
        if key not in sheet.disciplines:
            train = Train(who, key, holocron=key in sheet.holocrons)
            asks = (Ask("teacher"), Ask("holocron"))
            yield Choice(f"Train in {discipline.name}", "Learning", train, asks)
    rest = PassTime(60, characters=(who,), activity="meditation")
    yield Choice("Rest", "Time", rest, (Ask("minutes"), Ask("activity"), Ask("ritual")))


def _ways_to_use(view: View[D100], user: Character, key: str, power: Power) -> Iterator[Choice]:
    rules, placed = view.rules, user.position is not None
    group = rules.content.disciplines[power.discipline].name
    learning = power.discipline not in rules.sheet(user).disciplines
    facts = (Term("Casting", str(power.casting * COST_FACTOR)),) if learning else ()
    reach = () if power.range is None else (Ring("Range", power.range),)
    area = (Ring("Area", power.radius),) if power.radius else ()
    asks = [*_asks(rules, power)]
    asks += [Ask("distance")] if reach and placed and view.seat.is_gm else []
    usual = Choice(power.name, group, UsePower(user.id, key), tuple(asks), facts=facts, reach=reach)
    yield usual._replace(area=area) if power.area and not view.seat.is_gm else usual
    if placed and (area or (view.seat.is_gm and (power.area or Ask("area") in asks))):
        all_placed = all(each.position for each in view.cast(user.scene))
        kept = [e for e in asks if e.field != "area" and not (e.field == "targets" and all_placed)]
        kept += [Ask("radius", required=not area)] if view.seat.is_gm else []
        yield usual._replace(
            label=f"{power.name}: an area",
            command=UsePower(user.id, key, area=True),
            asks=(Ask("at", required=True), *kept),
            area=area,
        )


def _asks(rules: D100, power: Power) -> Iterator[Ask]:
    if can_be_resisted(rules, power, area=False) or effects.reach_targets(power):
        yield Ask("targets", oneself=not can_be_resisted(rules, power, area=False))
    if power.strength or (power.damage and power.damage.points_per_bonus) or effects.scale(power):
        yield Ask("points")
    defences = (rules.content.defences[each] for each in rules.content.defences_against(power))
    if not power.area and not all(each.against_area for each in defences):
        yield Ask("area")
    yield Ask("manner")


def _facts(content: Content, power: Power) -> Iterator[Term]:
    yield Term("Casting", str(power.casting))
    if power.channeling:
        yield Term("Channeling", str(power.channeling))
    defences = [content.defences[each].name for each in content.defences_against(power)]
    if defences := defences + [content.powers[each].name for each in power.countered_by]:
        yield Term("Defence", " or ".join(defences))
    if strength := power.strength:
        more = f", and {strength.per_point} for each extra point" * bool(strength.per_point)
        yield Term("Strength", f"{strength.base} {strength.unit}{more}")
    if damage := power.damage:
        more = f", +1 for each {damage.points_per_bonus} points" * bool(damage.points_per_bonus)
        yield Term(damage.label, f"{damage.dice}d{damage.sides}{more}")
    yield from effects.in_words(content, power)
    if power.area:
        yield Term("Reach", "an area")
    if power.range is not None:
        yield Term("Range", in_metres(power.range))
    if power.radius:
        yield Term("Radius of an area", in_metres(power.radius))
    if power.most_points is not None:
        yield Term("Most points", str(power.most_points))
    if power.side:
        yield Term("Side", power.side)
    yield Term("Tier", str(power.tier))
