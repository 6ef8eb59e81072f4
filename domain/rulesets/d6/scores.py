"""From a sheet to the dice in hand. The sheet, the odds and the rolls all come through here."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from holotable.domain.api import Character, Effect, Term, choose
from holotable.domain.rulesets.d6 import wounds
from holotable.domain.rulesets.d6.codes import PIPS_PER_DIE, Code, known
from holotable.domain.rulesets.d6.lasting import Doubled, trait, traits
from holotable.domain.rulesets.d6.mechanics import Modify, Purpose
from holotable.domain.rulesets.d6.options import in_words
from holotable.domain.rulesets.d6.points import has_fallen
from holotable.domain.rulesets.d6.rounds import Load
from holotable.domain.rulesets.d6.sheet import (
    ATTRIBUTES,
    AVERAGE,
    DARK_SIDE_POINTS,
    FORCE_SKILLS,
    Sheet,
    Weapon,
)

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


class Hand(NamedTuple):
    """The dice for one roll, with where each part comes from."""

    label: str
    code: Code
    terms: tuple[Term, ...]
    point_limit: int = 0  # the book's limit on Character Points; 0 if none may be spent at all
    uses_up: tuple[Effect, ...] = ()
    doubled: bool = False

    @classmethod
    def of(cls, label: str, code: Code) -> Hand:
        return cls(label, code, (Term(label, str(code)),))

    def plus(self, source: str, change: Code, written: str | None = None) -> Hand:
        if not change:
            return self
        term = Term(source, written or change.signed)
        return self._replace(code=self.code + change, terms=(*self.terms, term))

    def called(self, label: str) -> Hand:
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


def hand_for(rules: D6, character: Character, task: Task) -> Hand:
    """Double first, then add bonuses, then take penalties."""
    sheet = rules.sheet(character)
    score = score_of(rules, sheet, task.skill)
    generous = score.specialised or task.purpose in ("defence", "toughness")
    limit = 0 if task.purpose == "initiative" else 5 if generous else 2
    hand = _doubled(character, task, Hand.of(score.name, score.code)._replace(point_limit=limit))
    hand = _modified(rules, character, task, score, hand)
    if score.skill in FORCE_SKILLS and score.code.dice and task.purpose in ACTIONS:
        hand = hand.plus("The lure", Code(0 if sheet.refuses_lure else lure_on(rules, character)))
    if sheet.armour and score.attribute == "dexterity":
        hand = hand.plus(sheet.armour.name, -known(sheet.armour.penalty))
    if task.purpose == "attack" and wounds.BLIND in character.conditions:
        hand = hand.plus("Blind", Code(-rules.options.blind_penalty))
    if task.purpose in (*ACTIONS, "initiative"):
        hand = _hurt(character, hand)
    if task.purpose in ACTIONS:
        hand = hand.plus(str(task.load), Code(-task.load.penalty))
    return hand


def lure_on(rules: D6, character: Character) -> int:
    """The dice that the dark side offers her Force skills, until she has fallen."""
    tempted = rules.options.dark_side_lure and not has_fallen(character)
    return character.pools[DARK_SIDE_POINTS].value if tempted else 0


def damage_hand(
    rules: D6, character: Character, name: str, weapon: Weapon, task: Task, chosen: int | None
) -> Hand:
    """`chosen` is how many dice of a skill that a power lends to damage she adds or takes off."""
    sheet = rules.sheet(character)
    score = score_of(rules, sheet, weapon.skill)._replace(attribute=None)
    if weapon.adds_strength:
        score = score._replace(attribute="strength")
        hand = Hand.of("Strength", score_of(rules, sheet, "strength").code)._replace(point_limit=2)
        hand = _doubled(character, task, hand).plus(name, known(weapon.damage))
    else:
        hand = Hand.of(name, known(weapon.damage))._replace(point_limit=2)
        hand = hand._replace(point_limit=0) if trait(character, Doubled) else hand
    hand = _modified(rules, character, task, score, hand, chosen)
    return hand.plus("At least 1D", Code(max(0, 1 - hand.code.dice))).called("Damage")


def resistance_hand(rules: D6, character: Character, allowed: tuple[str, ...]) -> Hand:
    """Her standing choice if the power allows it, or else her best. The label hides which."""
    choice = rules.sheet(character).resists_with
    hands = {key: hand_for(rules, character, Task(key, "resistance")) for key in allowed}
    best = max(hands.values(), key=lambda hand: hand.code.in_pips)
    chosen = hands.get(choice, best)
    return (chosen if chosen.code.dice > 0 else best).called("Resistance")


def _doubled(character: Character, task: Task, hand: Hand) -> Hand:
    effect, doubled = trait(character, Doubled) or (None, None)
    if effect and doubled and doubled.once:
        if task.purpose not in ACTIONS:
            return hand
        hand = hand._replace(uses_up=(effect,))
    if task.force_point or doubled:
        return hand.plus("Force Point", hand.code)._replace(point_limit=0, doubled=True)
    return hand


def _modified(
    rules: D6, character: Character, task: Task, score: Score, hand: Hand, chosen: int | None = None
) -> Hand:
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
        hand = _less_pips(hand.plus(effect.name, bonus), effect.name, modify.lose_pips)
        if modify.once:
            hand = hand._replace(uses_up=(*hand.uses_up, effect))
    return hand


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


def _less_pips(hand: Hand, source: str, pips: int) -> Hand:
    """Pips are borrowed from dice: 3D less a pip is 2D+2."""
    dice, left = hand.code.dice, hand.code.pips - pips
    borrowed = max(0, -(left // PIPS_PER_DIE)) if pips else 0
    after = Code(dice - borrowed, left + borrowed * PIPS_PER_DIE) if borrowed <= dice else Code()
    whole, odd = divmod(pips, PIPS_PER_DIE)
    written = f"-{pips} pip{'s' * (pips > 1)}" if odd else f"-{whole}D"
    return hand.plus(source, after + -hand.code, written) if pips else hand


def _hurt(character: Character, hand: Hand) -> Hand:
    wound, stun = wounds.wound_penalty(character), int(wounds.STUNNED in character.conditions)
    hand = hand.plus(in_words(wounds.level_of(character)), Code(-wound))
    hand = hand.plus("Stunned", Code(-stun))
    relief = wounds.pain_relief(character)
    return hand.plus(relief, Code(wound + stun)) if relief else hand
