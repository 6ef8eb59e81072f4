"""From a sheet to the dice in hand. The sheet, the odds and the rolls all come through here."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from holotable.domain.api import Character, Effect, Term, choose
from holotable.domain.rulesets.d6.model.die_codes import PIPS_PER_DIE, Code, known
from holotable.domain.rulesets.d6.model.mechanics import Modify, Purpose
from holotable.domain.rulesets.d6.model.options import in_words
from holotable.domain.rulesets.d6.model.sheet import (
    ATTRIBUTES,
    AVERAGE,
    DARK_SIDE_POINTS,
    FORCE_SKILLS,
    Sheet,
    Weapon,
)
from holotable.domain.rulesets.d6.state import wounds
from holotable.domain.rulesets.d6.state.action_count import Load
from holotable.domain.rulesets.d6.state.effects import Doubled, trait, traits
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


class DicePool(NamedTuple):
    """The dice for one roll, with where each part comes from."""

    label: str
    code: Code
    terms: tuple[Term, ...]
    point_limit: int = 0  # the book's limit on Character Points; 0 if none may be spent at all
    uses_up: tuple[Effect, ...] = ()
    doubled: bool = False

    @classmethod
    def of(cls, label: str, code: Code) -> DicePool:
        return cls(label, code, (Term(label, str(code)),))

    def plus(self, source: str, change: Code, written: str | None = None) -> DicePool:
        if not change:
            return self
        term = Term(source, written or change.signed)
        return self._replace(code=self.code + change, terms=(*self.terms, term))

    def called(self, label: str) -> DicePool:
        return self._replace(label=label)


def skill_named(rules: D6, sheet: Sheet, word: str) -> str:
    names = (*ATTRIBUTES, *FORCE_SKILLS, *sheet.skills, *rules.content.skills)
    return choose("skill", word, dict.fromkeys((*names, *sheet.specialisations)))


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


def hand_for(rules: D6, character: Character, task: Task) -> DicePool:
    """Double first, then add bonuses, then take penalties."""
    sheet = rules.sheet(character)
    score = score_of(rules, sheet, task.skill)
    generous = score.specialised or task.purpose in ("defence", "toughness")
    limit = 0 if task.purpose == "initiative" else 5 if generous else 2
    dice_pool = _doubled(
        character, task, DicePool.of(score.name, score.code)._replace(point_limit=limit)
    )
    dice_pool = _modified(rules, character, task, score, dice_pool)
    if score.skill in FORCE_SKILLS and score.code.dice and task.purpose in ACTIONS:
        dice_pool = dice_pool.plus(
            "The lure", Code(0 if sheet.refuses_lure else lure_on(rules, character))
        )
    if sheet.armour and score.attribute == "dexterity":
        dice_pool = dice_pool.plus(sheet.armour.name, -known(sheet.armour.penalty))
    if task.purpose == "attack" and wounds.BLIND in character.conditions:
        dice_pool = dice_pool.plus("Blind", Code(-rules.options.blind_penalty))
    if task.purpose in (*ACTIONS, "initiative"):
        dice_pool = _hurt(character, dice_pool)
    if task.purpose in ACTIONS:
        dice_pool = dice_pool.plus(str(task.load), Code(-task.load.penalty))
    return dice_pool


def lure_on(rules: D6, character: Character) -> int:
    """The dice that the dark side offers her Force skills, until she has fallen."""
    tempted = rules.options.dark_side_lure and not has_fallen(character)
    return character.pools[DARK_SIDE_POINTS].value if tempted else 0


def damage_hand(
    rules: D6, character: Character, name: str, weapon: Weapon, task: Task, chosen: int | None
) -> DicePool:
    """`chosen` is how many dice of a skill that a power lends to damage she adds or takes off."""
    sheet = rules.sheet(character)
    score = score_of(rules, sheet, weapon.skill)._replace(attribute=None)
    if weapon.adds_strength:
        score = score._replace(attribute="strength")
        dice_pool = DicePool.of("Strength", score_of(rules, sheet, "strength").code)._replace(
            point_limit=2
        )
        dice_pool = _doubled(character, task, dice_pool).plus(name, known(weapon.damage))
    else:
        dice_pool = DicePool.of(name, known(weapon.damage))._replace(point_limit=2)
        dice_pool = dice_pool._replace(point_limit=0) if trait(character, Doubled) else dice_pool
    dice_pool = _modified(rules, character, task, score, dice_pool, chosen)
    return dice_pool.plus("At least 1D", Code(max(0, 1 - dice_pool.code.dice))).called("Damage")


def resistance_hand(rules: D6, character: Character, allowed: tuple[str, ...]) -> DicePool:
    """Her standing choice if the power allows it, or else her best. The label hides which."""
    choice = rules.sheet(character).resists_with
    hands = {key: hand_for(rules, character, Task(key, "resistance")) for key in allowed}
    best = max(hands.values(), key=lambda dice_pool: dice_pool.code.in_pips)
    chosen = hands.get(choice, best)
    return (chosen if chosen.code.dice > 0 else best).called("Resistance")


def _doubled(character: Character, task: Task, dice_pool: DicePool) -> DicePool:
    effect, doubled = trait(character, Doubled) or (None, None)
    if effect and doubled and doubled.once:
        if task.purpose not in ACTIONS:
            return dice_pool
        dice_pool = dice_pool._replace(uses_up=(effect,))
    if task.force_point or doubled:
        return dice_pool.plus("Force Point", dice_pool.code)._replace(point_limit=0, doubled=True)
    return dice_pool


def _modified(
    rules: D6,
    character: Character,
    task: Task,
    score: Score,
    dice_pool: DicePool,
    chosen: int | None = None,
) -> DicePool:
    for effect, modify in traits(character, Modify):
        if not _applies(modify, task, score):
            continue
        bonus = known(modify.bonus)
        if modify.less_per_dark_side_point:
            lost = modify.less_per_dark_side_point * character.pools[DARK_SIDE_POINTS].value
            bonus = Code(bonus.dice, max(0, bonus.pips - lost))
        if modify.dice_of:
            lent = score_of(rules, rules.sheet(character), modify.dice_of).code
            bonus += _lent_to_damage(lent, task, chosen) if task.purpose == "damage" else lent
        dice_pool = _less_pips(dice_pool.plus(effect.name, bonus), effect.name, modify.lose_pips)
        if modify.once:
            dice_pool = dice_pool._replace(uses_up=(*dice_pool.uses_up, effect))
    return dice_pool


def _applies(modify: Modify, task: Task, score: Score) -> bool:
    # A change to an attribute reaches every roll of it, the free ones too.
    purposes = modify.rolls or (() if modify.attribute else ACTIONS)
    return (
        (not purposes or task.purpose in purposes)
        and (not modify.skills or score.skill in modify.skills or task.skill in modify.skills)
        and modify.attribute in (None, score.attribute)
        and (not modify.opponents or task.opponent in (None, *modify.opponents))
    )


def _lent_to_damage(skill: Code, task: Task, chosen: int | None) -> Code:
    """Damage takes no multi-action penalty, but the skill that is lent to it does."""
    most = skill + Code(-task.load.penalty)
    if most.dice < 1:
        return Code()
    if chosen is None or abs(chosen) > most.dice:
        return -most if chosen and chosen < 0 else most
    return Code(chosen)


def _less_pips(dice_pool: DicePool, source: str, pips: int) -> DicePool:
    """Pips are borrowed from dice: 3D less a pip is 2D+2."""
    dice, left = dice_pool.code.dice, dice_pool.code.pips - pips
    borrowed = max(0, -(left // PIPS_PER_DIE)) if pips else 0
    after = Code(dice - borrowed, left + borrowed * PIPS_PER_DIE) if borrowed <= dice else Code()
    whole, odd = divmod(pips, PIPS_PER_DIE)
    written = f"-{pips} pip{'s' * (pips > 1)}" if odd else f"-{whole}D"
    return dice_pool.plus(source, after + -dice_pool.code, written) if pips else dice_pool


def _hurt(character: Character, dice_pool: DicePool) -> DicePool:
    wound, stun = wounds.wound_penalty(character), int(wounds.STUNNED in character.conditions)
    dice_pool = dice_pool.plus(in_words(wounds.level_of(character)), Code(-wound))
    dice_pool = dice_pool.plus("Stunned", Code(-stun))
    relief = wounds.pain_relief(character)
    return dice_pool.plus(relief, Code(wound + stun)) if relief else dice_pool
