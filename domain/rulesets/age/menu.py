"""The AGE game as a client sees it: its powers, a character's numbers, and what she can do."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import combinations, islice
from typing import TYPE_CHECKING

from holotable.domain.api import (
    Ask,
    Character,
    Choice,
    PowerInfo,
    Stat,
    Term,
    View,
    equipment_choices,
    in_metres,
)
from holotable.domain.rulesets.age.combat import attacks
from holotable.domain.rulesets.age.combat.turns import TakeAction, actions_in_words
from holotable.domain.rulesets.age.model import distances
from holotable.domain.rulesets.age.model.conditions import PRONE
from holotable.domain.rulesets.age.model.content import Content, Power, Stunt
from holotable.domain.rulesets.age.model.sheet import ABILITIES, STUNT_POINTS, Sheet, titled
from holotable.domain.rulesets.age.powers import sensing, talent
from holotable.domain.rulesets.age.powers.activation import group_test
from holotable.domain.rulesets.age.powers.command import UsePower
from holotable.domain.rulesets.age.powers.in_words import power_in_words, stunt_in_words
from holotable.domain.rulesets.age.powers.stunts import BuyStunts, bar_to, may_spend, reach_of
from holotable.domain.rulesets.age.rolls import modifiers
from holotable.domain.rulesets.age.rolls.ability_tests import ability_test, forcepower, named
from holotable.domain.rulesets.age.rolls.attempt import latest_attempt
from holotable.domain.rulesets.age.rolls.command import Roll

if TYPE_CHECKING:
    from holotable.domain.rulesets.age.ruleset import AGE

_MOST_BASKETS = 12
_TARGET = Ask("target", required=True)


def powers(content: Content) -> Iterator[PowerInfo]:
    for key, power in content.powers.items():
        group = content.groups[power.group].name
        yield PowerInfo(key, power.name, group, power.summary, tuple(_facts(power)))


def stats(view: View[AGE], character: Character) -> Iterator[Stat]:
    rules, sheet = view.rules, view.rules.sheet(character)
    for name, score in (
        ("Defense", modifiers.defense(sheet, character)),
        ("Armour", modifiers.armour(sheet, character)),
    ):
        yield Stat("Combat", name, str(score.value), score.terms)
    mapped = Term("On the map", in_metres(rules.move_in_metres(character)))
    yield Stat("Combat", "Move", str(sheet.speed), (mapped,) if character.position else ())
    if (combat := view.game.combat_of(character)) and combat.turn == character.id:
        yield Stat("Combat", "Actions left", actions_in_words(character))
    for name in sheet.carried or ([] if sheet.put_down else [attacks.UNARMED]):
        means = attacks.wielding(sheet, name)
        bonus = attacks.attack_test(rules, character, means).bonus
        yield Stat("Attacks", name, f"{bonus.value:+}, {means.weapon.damage}", bonus.terms)
    for ability in ABILITIES:
        bonus = ability_test(rules, character, ability).bonus
        yield Stat("Abilities", ability.title(), f"{bonus.value:+}", bonus.terms)
    for focus in dict.fromkeys(sheet.focuses):
        yield Stat("Focuses", f"{titled(focus)} focus", f"{sheet.focus_bonus(focus):+}")
    if sheet.has_degree("novice"):
        yield Stat("The Force", "Force Sensitive", str(sheet.talent))
        in_use = {power.group for power in rules.content.powers.values()}
        for key, group in rules.content.groups.items():
            if key in in_use:
                bonus = group_test(rules, character, key).bonus
                yield Stat("The Force", f"{group.name} powers", f"{bonus.value:+}", bonus.terms)
                score = forcepower(rules, character, key)
                yield Stat("The Force", f"{group.name} Forcepower", str(score.value), score.terms)


def choices(view: View[AGE], character: Character) -> Iterator[Choice]:
    rules, sheet, who = view.rules, view.rules.sheet(character), character.id
    modifier = (Ask("modifier"),) if view.seat.is_gm else ()
    rulings = (*modifier, Ask("free")) if view.seat.is_gm else ()
    placed, by_map = character.position is not None, _goes_by_the_map(view, character)
    yield from _stunt_choices(view, character)
    for key, power in rules.content.powers.items():
        if sheet.has_degree("novice") or sheet.has_degree(power.talent):
            group = rules.content.groups[power.group].name
            reach = distances.rings(distances.range_of(power, sheet))
            for label, command, asks in _ways_to_use(
                UsePower(who, key), power, sheet, placed, by_map
            ):
                yield Choice(label, group, command, (*asks, Ask("manner"), *rulings), reach=reach)
    for name in (*sheet.carried, *({attacks.UNARMED} - sheet.weapons.keys())):
        attack = attacks.Attack(who, weapon=name)
        reach = distances.rings(attacks.reach_of(attacks.wielding(sheet, name)))
        ruled = _distance_ruling(view, character) if reach else ()
        yield Choice(f"Attack: {name}", "Combat", attack, (_TARGET, *rulings, *ruled), reach=reach)
    yield from equipment_choices(who, sheet)
    if PRONE in character.conditions:
        yield Choice("Stand up", "Combat", TakeAction(who, "stand_up"))
    yield Choice("Minor action", "Combat", TakeAction(who, "minor"), (Ask("manner"),))
    yield Choice("Major action", "Combat", TakeAction(who, "major"), (Ask("manner"),))
    yield from _talent_choices(rules, sheet, who, rulings, by_map)
    yield from _test_choices(sheet, who, modifier)


def _goes_by_the_map(view: View[AGE], character: Character) -> bool:
    """Whether the map gives every distance that this seat could. The GM may always give one."""
    placed = character.position and all(each.position for each in view.cast(character.scene))
    return bool(placed) and not view.seat.is_gm


def _distance_ruling(view: View[AGE], character: Character) -> tuple[Ask, ...]:
    return (Ask("distance"),) if view.seat.is_gm and character.position else ()


def _test_choices(sheet: Sheet, who: str, modifier: tuple[Ask, ...]) -> Iterator[Choice]:
    focus = (Ask("focus", choices={each: titled(each) for each in sheet.focuses}),)
    shared = (*(focus if sheet.focuses else ()), *modifier)
    for ability in ABILITIES:
        asks = (Ask("difficulty"), Ask("target"), Ask("object"), *shared)
        yield Choice(ability.title(), "Tests", Roll(who, ability), asks)
    sides = (Ask("ability", required=True), _TARGET, Ask("opposed_by", required=True))
    yield Choice("Opposed test", "Tests", Roll(who), (*sides, Ask("opposing_focus"), *shared))


def _ways_to_use(
    command: UsePower, power: Power, sheet: Sheet, placed: bool, by_map: bool
) -> Iterator[tuple[str, UsePower, list[Ask]]]:
    attacks_them = power.attack or power.weapon_attack or power.move or power.damage or power.drain
    targets = Ask("targets", oneself=not attacks_them)
    aimed = [targets] if power.targets and power.action != "interrupt" else []
    aimed += [Ask("distance")] if power.range is not None and not by_map else []
    thing = [Ask("object")] + ([Ask("weight_kg")] if power.most_kg is not None else [])
    if power.weapon_attack:
        aimed.append(Ask("weapon", choices={name: name for name in attacks.throwable(sheet)}))
    moves = placed and power.move and power.action != "interrupt"
    yield power.name, command, [*aimed, Ask("spaces")] if moves else aimed
    if power.move:
        yield f"{power.name}: an object", command, [Ask("object", required=True), *thing[1:]]
    if power.attack and power.attack.optional:
        attack = UsePower(command.character, command.power, attack=True)
        yield f"{power.name}: attack", attack, [*aimed, *thing]


def _talent_choices(
    rules: AGE, sheet: Sheet, who: str, rulings: tuple[Ask, ...], by_map: bool
) -> Iterator[Choice]:
    group = "Force Sensitive"
    if sheet.has_degree("novice"):
        yield Choice("Use the Force: boost a test", group, talent.UseTheForce(who, "boost"))
        yield Choice("Use the Force: ward yourself", group, talent.UseTheForce(who, "ward"))
        yield Choice("Conceal your presence", group, sensing.Conceal(who))
    if sheet.has_degree("journeyman"):
        beyond = () if by_map else (Ask("beyond"),)
        yield Choice("Sense others", group, sensing.Sense(who), beyond, reach=(sensing.REACH,))
    if sheet.has_degree("master"):
        names = {key: power.name for key, power in rules.content.powers.items()}
        yield Choice("Ready a counter", group, talent.Counter(who), (Ask("target"),))
        asks = (_TARGET, Ask("power", choices=names), *rulings)
        yield Choice("Disrupt a power", group, talent.Disrupt(who), asks)


def _stunt_choices(view: View[AGE], character: Character) -> Iterator[Choice]:
    """A button for each way to use the points well, and a form for any other."""
    held = character.pools[STUNT_POINTS].value
    if not (held and may_spend(view, character)):
        return
    rules, attempt, who = view.rules, latest_attempt(character), character.id
    on_sale = {
        key: stunt
        for key, stunt in attempt.stunts_in(rules.content).items()
        if stunt.cost <= held and not bar_to(rules, attempt, stunt)
    }
    made_with = attempt.power_in(rules.content) or attempt.means
    group = f"Stunts{f' for {made_with.name}' if made_with else ''}: {held} to spend"

    def choice(label: str, command: BuyStunts, stunts: list[Stunt], *asks: Ask) -> Choice:
        reach = distances.rings(reach_of(rules, character, attempt, stunts))
        asks += (Ask("targets"),) if any(map(_takes_targets, stunts)) else ()
        asks += _distance_ruling(view, character) if reach else ()
        return Choice(label, group, command, asks, prompt=True, reach=reach)

    for basket in islice(_baskets(on_sale, min(held, 100)), _MOST_BASKETS):
        label = " and ".join(f"{on_sale[key].name} ({points})" for key, points in basket.items())
        yield choice(label, BuyStunts(who, basket), [on_sale[key] for key in basket])
    if len(on_sale) > 1:
        prices = {key: f"{each.name} ({_price(each)})" for key, each in on_sale.items()}
        form = Ask("stunts", required=True, choices=prices)
        yield choice("Choose stunts", BuyStunts(who), [*on_sale.values()], form)
    yield Choice("No stunts", group, BuyStunts(who), prompt=bool(on_sale))


def _baskets(on_sale: Mapping[str, Stunt], held: int) -> Iterator[dict[str, int]]:
    """Up to two stunts of a fixed cost, with what is left going into one that scales."""
    fixed = [key for key, stunt in on_sale.items() if not stunt.scales]
    for size in range(3):
        for keys in combinations(fixed, size):
            basket = {key: on_sale[key].cost for key in keys}
            left = held - sum(basket.values())
            if left < 0 or sum(1 for key in keys if on_sale[key].redirect) > 1:
                continue
            fillers = {k: s.cost for k, s in on_sale.items() if s.scales and s.cost <= left}
            for key, cost in fillers.items():
                yield {**basket, key: left - left % cost}
            if basket and not fillers:
                yield basket


def _takes_targets(stunt: Stunt) -> bool:
    return bool(stunt.extra_targets) or stunt.redirect == "another"


def _price(stunt: Stunt) -> str:
    return f"{stunt.cost}{'+' if stunt.scales else ''}"


def _facts(power: Power) -> Iterator[Term]:
    yield Term("Action", power.action)
    yield Term("Target number", str(power.target_number))
    if power.recharge:
        yield Term("Recharge", f"{power.recharge}+")
    if power.resist:
        yield Term("Resisted by", named(power.resist.ability, power.resist.focus))
    if power.talent != "novice":
        yield Term("Degree", power.talent)
    yield from power_in_words(power)
    for stunt in power.stunts.values():
        yield Term(f"Stunt: {stunt.name} ({_price(stunt)})", stunt_in_words(stunt))
