"""The number that each of a power's rolls must meet."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from holotable.domain.api import Character, Formula, Hidden
from holotable.domain.rulesets.d6.model.options import (
    BANDS,
    PROXIMITIES,
    RELATIONSHIPS,
    Difficulty,
    in_words,
)
from holotable.domain.rulesets.d6.model.pack_schema import PerPoint, Power, Resist, Row
from holotable.domain.rulesets.d6.model.sheet import ForceSkill
from holotable.domain.rulesets.d6.powers.facts import facts_of
from holotable.domain.rulesets.d6.powers.reach import proximity_of
from holotable.domain.rulesets.d6.powers.relationships import relationship_of
from holotable.domain.rulesets.d6.powers.use import Use
from holotable.domain.rulesets.d6.rolls.dice_pool import lure_on
from holotable.domain.rulesets.d6.rolls.rolling import Target
from holotable.domain.rulesets.d6.state import wounds

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6

_FLAT_STEP = 5


class Bar(NamedTuple):
    """A difficulty, before anyone has rolled to resist."""

    base: Target
    extras: tuple[tuple[str, int], ...] = ()
    resist: Resist | None = None
    resisters: tuple[Character, ...] = ()

    def against(self, resistance: int | None) -> Target:
        target = self.base
        if self.resist == "apart":
            resistance = None
        if resistance is not None and self.resist == "add":
            target = target.showing("Resistance", resistance)
        elif resistance is not None and (self.resist == "replace" or resistance > target.value):
            target = Target.of("Resistance", resistance)
        for source, change in self.extras:
            target = target.showing(source, change)
        return target.plus("At least 1", 1 - target.value) if target.value < 1 else target

    def resistance(self, rolled: int | None) -> int:
        """What stands in for Strength when the power's roll is its damage."""
        if self.resist == "apart":
            return rolled or 0
        bar = self._replace(resist="replace") if self.resist == "higher" else self
        return bar.against(rolled).value


def bar_for(
    rules: D6, use: Use, user: Character, targets: Sequence[Character], skill: ForceSkill
) -> Bar:
    """Raises Hidden if it rests on the sheet of a target who is only an outline."""
    if skill in use.request.difficulties:
        return Bar(Target.of("GM", use.request.difficulties[skill]))
    check = use.power.checks[skill]
    others = [each for each in targets if each.id != user.id]
    rows = use.rows
    if any(getattr(row, skill) is not None or row.adds for row in use.power.by_wound):
        rows.append(
            wound_row(use.power, patient(use.power, user, targets)) or use.power.by_wound[0]
        )

    base = band(rules, use, user, check.difficulty)
    for row in rows:
        if getattr(row, skill) is not None:
            base = band(rules, use, user, getattr(row, skill), row.label)
    extras = [*_from_rows(use, rows, skill), *per_point(user, use.power.per_point)]
    flat = rules.options.difficulty_mode == "flat"
    facts = facts_of(rules, use, {"user": user, "target": next(iter(targets), None)}, {})
    if check.levels and not flat:
        base = harder(rules, base, Formula.read(check.levels).value(facts))
    if check.adds and (added := Formula.read(check.adds).value(facts)):
        extras.append((use.power.name, added))
    if rules.sheet(user).refuses_lure and lure_on(rules, user):
        extras.append(("Refusing the lure", _to_next_level(rules, base.value)))
    if others or not targets:  # a power used on oneself has no distance to cross
        extras += _from_distance(rules, use, user, others, skill)
    if skill == ("sense" if use.power.sense else "control") and use.power.affects_targets:
        extras += (("A trance", total) for each in others if (total := veil(rules, each)))

    resisters = tuple(each for each in others if check.resist and resists(rules, use, each))
    resist = "higher" if flat and check.resist != "apart" else check.resist
    return Bar(base, tuple(extras), resist, resisters)


def harder(rules: D6, target: Target, levels: int) -> Target:
    """Some levels up the scale, or down it. Above heroic, a level is 5."""
    if not levels:
        return target
    scale = sorted(map(rules.options.number, BANDS))
    place = bisect_left(scale, target.value) + levels
    if levels > 0 and target.value not in scale:
        place -= 1  # the first step only reaches the next level
    top = max(scale[-1], target.value)
    beyond = place - (len(scale) - 1)
    number = top + beyond * _FLAT_STEP if beyond > 0 else scale[max(0, place)]
    size = abs(levels)
    source = f"{size} level{'s' * (size > 1)} {'harder' if levels > 0 else 'easier'}"
    return target.plus(source, number - target.value)


def band(rules: D6, use: Use, user: Character, difficulty: Difficulty, row: str = "") -> Target:
    """A difficulty from a power's table, or what the flat mode puts in its place."""
    if rules.options.difficulty_mode == "per_power":
        name = "Difficulty" if isinstance(difficulty, int) else in_words(difficulty)
        return Target.of(
            f"{row}: {name.lower()}" if row else name, rules.options.number(difficulty)
        )
    skills = len(use.power.checks)
    base = Target.of(f"{skills}-skill power", _FLAT_STEP * (skills + 1))
    eased = use.power.untrained and use.request.power in rules.sheet(user).powers
    return base.plus("Learned", -_FLAT_STEP) if eased else base


def patient(power: Power, user: Character, targets: Sequence[Character]) -> Character | None:
    """The one whose injury picks the row."""
    return next(iter(targets), None) if power.targets else user


def wound_row(power: Power, character: Character | None) -> Row | None:
    if character is None:
        return None
    if character.sheet is None:
        raise Hidden
    return next((row for row in power.by_wound if wounds.hurt_of(character) in row.wounds), None)


def resists(rules: D6, use: Use, target: Character) -> bool:
    if any(row.unresisted for row in use.rows):
        return False
    skills = (rules.content.skills.get(each) for each in use.power.resisted_with)
    evades = all(each and each.use == "defence" for each in skills)
    by_choice = evades or use.power.resisted == "if_unwilling"
    if wounds.level_of(target) == "killed" or (by_choice and wounds.is_senseless(rules, target)):
        return False
    if use.power.resisted == "if_sensitive":
        return rules.sheet(target).force_sensitive
    return use.power.resisted == "always" or unwilling(rules, use, target)


def unwilling(rules: D6, use: Use, target: Character) -> bool:
    return use.request.resisted or rules.sheet(target).unwilling


def veil(rules: D6, character: Character) -> int:
    """What her effects add to the difficulty of powers aimed at her."""
    if character.sheet is None:
        raise Hidden
    return sum(each.veil(character) for each in rules.hooks)


def per_point(character: Character, rates: PerPoint) -> Iterator[tuple[str, int]]:
    for pool, rate in rates.items():
        if held := character.pools[pool].value:
            yield in_words(pool).title(), rate * held


def by_points(character: Character, target: Target, rates: PerPoint) -> Target:
    return Bar(target, tuple(per_point(character, rates))).against(None)


def _to_next_level(rules: D6, number: int) -> int:
    levels = map(rules.options.number, BANDS) if rules.options.difficulty_mode != "flat" else ()
    return min((level - number for level in levels if level > number), default=_FLAT_STEP)


def _from_rows(use: Use, rows: Sequence[Row], skill: ForceSkill) -> Iterator[tuple[str, int]]:
    for row in rows:
        if skill in row.adds:
            given = use.request.surcharge if row.adds_up_to is not None else None
            yield row.label, row.adds[skill] if given is None else given
    count = use.power.count
    if count and count.each and count.skill == skill and use.request.count > 1:
        yield f"{count.label}: {use.request.count}", count.each * (use.request.count - 1)


def _from_distance(
    rules: D6, use: Use, user: Character, others: Sequence[Character], skill: ForceSkill
) -> Iterator[tuple[str, int]]:
    check, request = use.power.checks[skill], use.request
    if check.proximity and (proximity := proximity_of(request, user, others)):
        yield in_words(proximity), PROXIMITIES[proximity]
    affected = others if use.power.affects_targets else ()
    if check.relationship and (relationship := relationship_of(rules, use, user, affected)):
        added = RELATIONSHIPS[relationship]
        inverse = max(RELATIONSHIPS.values()) - added
        yield in_words(relationship), inverse if check.relationship == "inverse" else added
