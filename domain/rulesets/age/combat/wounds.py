"""Damage, armour and health."""

from __future__ import annotations

from typing import TYPE_CHECKING

from holotable.domain.api import Character, Happening, Play, Refusal, Term, release_target
from holotable.domain.rulesets.age.model.conditions import DEAD, DEFEATED
from holotable.domain.rulesets.age.model.formulas import Formula
from holotable.domain.rulesets.age.model.sheet import HEALTH
from holotable.domain.rulesets.age.rolls.attempt import Blow
from holotable.domain.rulesets.age.rolls.modifiers import Score, armour

if TYPE_CHECKING:
    from holotable.domain.rulesets.age.ruleset import AGE

_ARMOUR_MET = "armour_met"
_OUT_OF_HEALTH = "out_of_health"


def roll_amount(play: Play[AGE], user: str, roll: str, label: str, amount: Formula) -> int:
    """Roll damage or healing. A formula with no dice needs no roll."""
    bonus = Score()
    for source, value in amount.parts(play.rules.sheet(play.character(user)).abilities):
        bonus = bonus.showing(source, value)
    if not amount.dice:
        return bonus.value
    thrown = play.throw(user, roll, *amount.dice)
    dice = [Term("Dice", f"{each.number}d{each.sides}") for each in amount.dice]
    total = thrown.total + bonus.value
    return play.rolled(thrown, label, total=total, terms=[*dice, *bonus.terms]).total


def inflict(play: Play[AGE], blow: Blow) -> None:
    target = play.character(blow.target)
    worn = Score() if blow.penetrating else armour(play.rules.sheet(target), target)
    halved = {0: "", 1: ", halved"}.get(blow.halvings, f", halved {blow.halvings} times")
    armoured = "ignoring armour" if blow.penetrating else "before armour"
    play.tell(
        target.id,
        f"{blow.name} does {blow.damage} damage to {target.name}{halved}, {armoured}.",
        {"damage": blow.damage},
    )
    stopped = max(0, worn.value)
    why = f"{blow.name}: {blow.damage} damage, less {stopped} for armour" if stopped else blow.name
    _wound(play, target.id, blow.damage - stopped, why)
    worn.meet(play, target.id, _ARMOUR_MET)


def worsen(play: Play[AGE], before: Blow, after: Blow, why: str) -> None:
    """A stunt has changed a blow that already landed. Armour still counts only once."""
    target = play.character(after.target)
    worn = armour(play.rules.sheet(target), target)
    stopped = 0 if after.penetrating else worn.as_met(target, _ARMOUR_MET)
    play.tell(
        target.id,
        f"{why} brings the damage to {target.name} from {before.damage} to {after.damage}.",
        {"damage": after.damage},
    )
    _wound(play, target.id, after.damage - max(before.damage, stopped), why)


def heal(play: Play[AGE], character: str, amount: int, why: str) -> None:
    play.change(character, HEALTH, max(0, amount), why)
    judge_health(play, character)


def judge_health(play: Play[AGE], character: str) -> None:
    """Running out of health defeats her, and regaining any ends that. Between, the GM may rule."""
    known = play.character(character)
    down = known.pools[HEALTH].value == 0
    if down == bool(known.recall(_OUT_OF_HEALTH, bool)):
        return
    play.remember(character, _OUT_OF_HEALTH, down or None, secret=False)
    if down and not known.sheet_is_public and DEFEATED not in known.conditions:
        play.tell(character, f"{known.name} goes down.", {"defeated": True})
    play.set_condition(character, DEFEATED, down, "No health left" if down else "Health regained")
    if down:
        let_go(play, character)


def let_go(play: Play[AGE], character: str) -> None:
    """Someone who is down keeps nothing up."""
    for effect in play.character(character).effects:
        if effect.droppable:
            play.end_effect(character, effect, "It can no longer be kept up")


def release_targets(play: Play[AGE], target: str) -> None:
    """She is dead or retiring. What was kept up on her ends, unless it helps its user too."""
    release_target(play, target, goes_on=lambda anchor: bool(anchor.data))


def require_standing(character: Character) -> None:
    if DEAD in character.conditions:
        raise Refusal("defeated", f"{character.name} is dead.")
    if DEFEATED in character.conditions:
        raise Refusal("defeated", f"{character.name} is defeated, and needs health to act.")


def _wound(play: Play[AGE], character: str, amount: int, why: str) -> None:
    if amount > 0:
        lost = -play.change(character, HEALTH, -amount, why)
        judge_health(play, character)
        if lost:
            play.rules.on_occasion(play, character, Happening("damage", lost))
