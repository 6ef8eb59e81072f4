"""From a sheet to a pool of dice. The stats, the odds and the rolls all use these pools."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from holotable.domain.api import Breakdown, Character, Effect, choose, slug
from holotable.domain.rulesets.d6.hooks import first
from holotable.domain.rulesets.d6.model.die_codes import PIPS_PER_DIE, Code, known
from holotable.domain.rulesets.d6.model.mechanics import Modify, Purpose
from holotable.domain.rulesets.d6.model.options import in_words
from holotable.domain.rulesets.d6.model.sheet import (
    ABBREVIATIONS,
    ATTRIBUTES,
    AVERAGE,
    DARK_SIDE_POINTS,
    FORCE_SKILLS,
    Sheet,
    Weapon,
)
from holotable.domain.rulesets.d6.state import wounds
from holotable.domain.rulesets.d6.state.action_count import Load
from holotable.domain.rulesets.d6.state.effects import Doubled, held, trait, traits
from holotable.domain.rulesets.d6.state.points import has_fallen

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6

ACTIONS: tuple[Purpose, ...] = ("action", "attack", "defence", "power")


class Score(NamedTuple):
    """An attribute, a skill or a specialisation, as the sheet has it."""

    name: str
    code: Code
    skill: str  # for a specialisation, the skill that it narrows
    attribute: str | None
    specialised: bool = False


class Task(NamedTuple):
    skill: str
    purpose: Purpose = "action"
    load: Load = Load()
    opponent: str | None = None
    force_point: bool = False


class DicePool(Breakdown[Code], frozen=True):
    """The dice for one roll."""

    name: str | None = None
    point_limit: int = 0  # the book's limit on Character Points; 0 if none may be spent at all
    uses_up: tuple[Effect, ...] = ()  # effects that end with this roll
    doubled: bool = False

    @property
    def code(self) -> Code:
        return self.value

    @property
    def label(self) -> str:
        """What the table sees it as: by default, the skill or weapon that it starts from."""
        return self.name or self.terms[0].source

    def called(self, name: str) -> DicePool:
        return replace(self, name=name)

    def taking_points(self, limit: int) -> DicePool:
        return replace(self, point_limit=limit)

    def using_up(self, effect: Effect) -> DicePool:
        return replace(self, uses_up=(*self.uses_up, effect))


def skill_named(rules: D6, sheet: Sheet, word: str) -> str:
    if word in sheet.skills or word in ATTRIBUTES:
        return word
    names = (*ATTRIBUTES, *FORCE_SKILLS, *sheet.skills, *rules.content.skills)
    known_names = dict.fromkeys((*names, *sheet.specialisations))
    if slug(word) in ABBREVIATIONS and slug(word) not in map(slug, known_names):
        return ABBREVIATIONS[slug(word)]
    return choose("skill", word, known_names)


def score_of(rules: D6, sheet: Sheet, key: str) -> Score:
    """A skill that she has not trained is rolled at its attribute. A Force skill has none."""
    special = sheet.specialisations.get(key)
    skill = special.skill if special else key
    listed = rules.content.skills.get(skill)
    attribute: str | None = sheet.skill_attributes.get(skill, listed.attribute if listed else None)
    if skill in ATTRIBUTES:
        attribute = skill
    if special:
        return Score(key, known(special.dice), skill, attribute, specialised=True)
    untrained = sheet.attributes.get(attribute, AVERAGE) if attribute else "0D"
    return Score(in_words(key), known(sheet.skills.get(key, untrained)), skill, attribute)


def purpose_of(rules: D6, sheet: Sheet, key: str) -> Purpose:
    """What a bare roll of a skill is taken to be for."""
    skill = rules.content.skills.get(score_of(rules, sheet, key).skill)
    if skill is None or skill.use is None:
        return "action"
    return "defence" if skill.use == "defence" else "attack"


def pool_for(rules: D6, character: Character, task: Task) -> DicePool:
    """Double first, then add bonuses, then take penalties."""
    sheet = rules.sheet(character)
    score = score_of(rules, sheet, task.skill)
    generous = score.specialised or task.purpose in ("defence", "toughness")
    limit = 0 if task.purpose == "initiative" else 5 if generous else 2
    pool = _doubled(character, task, DicePool.of(score.name, score.code).taking_points(limit))
    pool = _modified(rules, character, task, score, pool)
    if score.skill in FORCE_SKILLS and score.code.dice and task.purpose in ACTIONS:
        pool = pool.plus("The lure", Code(0 if sheet.refuses_lure else lure_on(rules, character)))
    if sheet.worn and score.attribute == "dexterity":
        pool = pool.plus(sheet.worn.name, -known(sheet.worn.penalty))
    if task.purpose == "attack" and wounds.BLIND in character.conditions:
        pool = pool.plus("Blind", Code(-rules.options.blind_penalty))
    if task.purpose in (*ACTIONS, "initiative"):
        pool = _hurt(rules, character, pool)
    if task.purpose in ACTIONS and (penalty := task.load.penalty):
        pool = pool.plus(str(task.load), Code(-penalty))
    return pool


def lure_on(rules: D6, character: Character) -> int:
    """The dice that the dark side offers her Force skills, until she has fallen."""
    tempted = rules.options.dark_side_lure and not has_fallen(character)
    return character.pools[DARK_SIDE_POINTS].value if tempted else 0


def damage_pool(
    rules: D6, character: Character, name: str, weapon: Weapon, task: Task, chosen: int | None
) -> DicePool:
    """If a power lends a skill to damage, `chosen` is how many of its dice to add or take off."""
    sheet = rules.sheet(character)
    score = score_of(rules, sheet, weapon.skill)._replace(attribute=None)
    if weapon.adds_strength:
        score = score._replace(attribute="strength")
        pool = DicePool.of("Strength", score_of(rules, sheet, "strength").code).taking_points(2)
        pool = _doubled(character, task, pool).plus(name, known(weapon.damage))
    else:
        pool = DicePool.of(name, known(weapon.damage)).taking_points(2)
        pool = pool.taking_points(0) if trait(character, Doubled) else pool
    pool = _modified(rules, character, task, score, pool, chosen)
    return pool.plus("At least 1D", Code(max(0, 1 - pool.code.dice))).called("Damage")


def resistance_pool(rules: D6, character: Character, allowed: tuple[str, ...]) -> DicePool:
    """The skill in `resists_with` if it is `allowed`, or else the best. The label hides which."""
    choice = rules.sheet(character).resists_with
    pools = {key: pool_for(rules, character, Task(key, "resistance")) for key in allowed}
    best = max(pools.values(), key=lambda pool: pool.code.in_pips)
    chosen = pools.get(choice, best)
    return (chosen if chosen.code.dice > 0 else best).called("Resistance")


def _doubled(character: Character, task: Task, pool: DicePool) -> DicePool:
    effect, doubled = trait(character, Doubled) or (None, None)
    if effect and doubled and doubled.once:
        if task.purpose not in ACTIONS:
            return pool
        pool = pool.using_up(effect)
    if task.force_point or doubled:
        return replace(pool.plus("Force Point", pool.code), point_limit=0, doubled=True)
    return pool


def _modified(
    rules: D6,
    character: Character,
    task: Task,
    score: Score,
    pool: DicePool,
    chosen: int | None = None,
) -> DicePool:
    for effect, modify in traits(character, Modify):
        if not (
            _applies(modify, task, score)
            and modify.during.covers(character.clock - held(effect).since)
        ):
            continue
        bonus = known(modify.bonus)
        if modify.less_per_dark_side_point:
            lost = modify.less_per_dark_side_point * character.pools[DARK_SIDE_POINTS].value
            bonus = Code(bonus.dice, max(0, bonus.pips - lost))
        if modify.dice_of:
            lent = score_of(rules, rules.sheet(character), modify.dice_of).code
            bonus += _lent_to_damage(lent, task, chosen) if task.purpose == "damage" else lent
        pool = _less_pips(pool.plus(effect.name, bonus), effect.name, modify.lose_pips)
        if modify.once:
            pool = pool.using_up(effect)
    return pool


def _applies(modify: Modify, task: Task, score: Score) -> bool:
    # A change to an attribute reaches every roll of it, the free ones too.
    purposes = modify.rolls or (() if modify.attribute else ACTIONS)
    return (
        (not purposes or task.purpose in purposes)
        and (not modify.skills or score.skill in modify.skills or task.skill in modify.skills)
        and modify.attribute in (None, score.attribute)
        and (
            bool(modify.unnamed)
            or not modify.opponents
            or task.opponent in (None, *modify.opponents)
        )
    )


def _lent_to_damage(skill: Code, task: Task, chosen: int | None) -> Code:
    """Damage takes no multi-action penalty, but the skill that is lent to it does."""
    most = skill + Code(-task.load.penalty)
    if most.dice < 1:
        return Code()
    if chosen is None or abs(chosen) > most.dice:
        return -most if chosen and chosen < 0 else most
    return Code(chosen)


def _less_pips(pool: DicePool, source: str, pips: int) -> DicePool:
    """Pips are borrowed from dice: 3D less a pip is 2D+2."""
    dice, left = pool.code.dice, pool.code.pips - pips
    borrowed = max(0, -(left // PIPS_PER_DIE)) if pips else 0
    after = Code(dice - borrowed, left + borrowed * PIPS_PER_DIE) if borrowed <= dice else Code()
    whole, odd = divmod(pips, PIPS_PER_DIE)
    written = f"-{pips} pip{'s' * (pips > 1)}" if odd else f"-{whole}D"
    return pool.plus(source, after + -pool.code, written) if pips else pool


def _hurt(rules: D6, character: Character, pool: DicePool) -> DicePool:
    wound, stun = wounds.wound_penalty(character), int(wounds.STUNNED in character.conditions)
    if not (wound or stun):
        return pool
    pool = pool.plus(in_words(wounds.level_of(character)), Code(-wound))
    pool = pool.plus("Stunned", Code(-stun))
    relief = first(each.pain_relief(character) for each in rules.hooks)
    return pool.plus(relief, Code(wound + stun)) if relief else pool
