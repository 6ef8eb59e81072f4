"""Powers that keep watch: for life, for danger, and for the moment to act."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from holotable.domain.api import (
    Action,
    Character,
    CharacterId,
    Effect,
    Plan,
    Play,
    Refusal,
    View,
    set_order,
)
from holotable.domain.rulesets.d6.model.mechanics import ActAtWill, DetectLife, Forewarn
from holotable.domain.rulesets.d6.model.options import RELATIONSHIPS
from holotable.domain.rulesets.d6.model.sheet import FORCE_SKILLS
from holotable.domain.rulesets.d6.powers import difficulty
from holotable.domain.rulesets.d6.powers.use import Use, is_private, total_behind, use_behind
from holotable.domain.rulesets.d6.rolls import rolling
from holotable.domain.rulesets.d6.rolls.dice_pool import Task, pool_for, resistance_pool, score_of
from holotable.domain.rulesets.d6.rolls.rolling import Target
from holotable.domain.rulesets.d6.state import wounds
from holotable.domain.rulesets.d6.state.effects import ROUND, trait, traits

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6


class _Warned(Struct, frozen=True):
    effect: str
    free_from: int  # the attacker's clock
    free_until: int | None = None  # none, for one who has hidden her intent


class _Scanned(Struct, frozen=True):
    effect: str
    subjects: tuple[str, ...]


class ChoosePlace(Action, frozen=True):
    """Under Combat Sense, choose when you act. You cannot pass a user who rolled higher."""

    before: Annotated[CharacterId | None, Meta(description="By default, she acts last.")] = None

    def check(self, view: View[D6]) -> Plan:
        character = view.character(self.character)
        combat = view.game.combat_of(character)
        if combat is None:
            raise Refusal("not_in_combat", f"{character.name} is not in a combat.")
        if not trait(character, ActAtWill):
            raise Refusal("not_active", f"No power lets {character.name} choose when she acts.")
        if self.before and view.characters((character.id, self.before))[1].id not in combat.order:
            raise Refusal("not_in_combat", "`before` must name someone in her combat.")

        def resolve(play: Play[D6]) -> None:
            order = [each for each in combat.order if each != character.id]
            place = order.index(self.before) if self.before else len(order)
            own = will_of(play.character(character.id)) or 0
            for ahead in range(place, combat.order.index(character.id)):
                if (will_of(play.character(order[ahead])) or 0) > own:
                    place = ahead + 1
            set_order(play, character.scene, [*order[:place], character.id, *order[place:]])

        return resolve


def will_of(character: Character) -> int | None:
    """The roll that ranks her among those who choose when to act, if she is one."""
    found = trait(character, ActAtWill)
    return (total_behind(character, found[0]) or 0) if found else None


def forewarned(play: Play[D6], who: str, victim: str) -> bool:
    """Whether an attack must wait a round. Each attack gives notice of one in the next round."""
    attacker, target = play.character(who), play.character(victim)
    found = trait(target, Forewarn)
    if found is None or who == victim:
        return False
    effect = found[0]
    holder, key = target if target.npc else attacker, f"warned:{who}:{victim}"
    warned = holder.recall(key, _Warned)
    notice = _Warned(effect.id, attacker.clock + 1, attacker.clock + ROUND)
    if warned is None or warned.effect != effect.id:
        hides = _hides_intent(play, attacker, total_behind(target, effect) or 0)
        warned = _Warned(effect.id, 0) if hides else notice
    elif warned.free_until is not None:
        lapsed = attacker.clock > warned.free_until
        warned = notice if lapsed else replace(notice, free_from=warned.free_from)
    play.remember(holder.id, key, warned)
    if attacker.clock >= warned.free_from:
        return False
    text = f"{target.name} senses that {attacker.name} will attack, which must wait a round."
    play.tell(who, text, {"forewarned": victim})
    return True


def scan(play: Play[D6], who: str) -> None:
    """Compare her roll with each being in reach, once for each."""
    for effect, detect in traits(play.character(who), DetectLife):
        user = play.character(who)
        use = use_behind(play.rules, user, effect)
        if use is None:
            continue
        for subject in use.targets(play) if use.request.targets else play.cast(user.scene):
            alive = wounds.level_of(subject) != "killed" and not play.rules.sheet(subject).droid
            if alive and subject.id != who and _first_meeting(play, who, effect, subject):
                _detect(play, user, effect, use, detect, subject)


def force_in(rules: D6, character: Character) -> str:
    sheet = rules.sheet(character)
    trained = any(score_of(rules, sheet, skill).code for skill in FORCE_SKILLS)
    sensitive = "Force-sensitive" if sheet.force_sensitive else "not Force-sensitive"
    return f"{sensitive}, with {'' if trained else 'no '}Force skills"


def _hides_intent(play: Play[D6], attacker: Character, senses: int) -> bool:
    pool = pool_for(play.rules, attacker, Task("control", "resistance"))
    if pool.code.dice < 1:
        return False
    thrown = rolling.throw(play, attacker.id, "intent", pool, secret=True)
    target = Target.of("The roll to sense danger", senses).plus("A tie is sensed", 1)
    return bool(rolling.announce(play, thrown, target).success)


def _first_meeting(play: Play[D6], who: str, effect: Effect, subject: Character) -> bool:
    # An NPC keeps the note, if either is one, so that the table learns nothing of who is about.
    holder = play.character(who if play.character(who).npc else subject.id)
    scanned = holder.recall(f"scanned:{who}", _Scanned)
    earlier = scanned.subjects if scanned and scanned.effect == effect.id else ()
    if subject.id not in earlier:
        play.remember(holder.id, f"scanned:{who}", _Scanned(effect.id, (*earlier, subject.id)))
    return subject.id not in earlier


def _detect(
    play: Play[D6], user: Character, effect: Effect, use: Use, rule: DetectLife, subject: Character
) -> None:
    rules, total = play.rules, total_behind(user, effect) or 0
    sensitive = rules.sheet(subject).force_sensitive
    known = rules.sheet(user).relationships.get(subject.id)
    relationship = use.request.relationship or known
    needs = difficulty.band(rules, use, user, rule.sensitive if sensitive else rule.others).value
    needs += difficulty.veil(subject) + (RELATIONSHIPS[relationship] if relationship else 0)
    needs = use.request.difficulties.get("sense", needs)
    escaped, margin = True, 0
    if total >= needs:
        pool = resistance_pool(rules, subject, use.power.resisted_with)
        thrown = rolling.throw(play, subject.id, "hiding", pool, secret=True)
        target = Target.of(effect.name, total).plus("A tie is detected", 1)
        rolled = rolling.announce(play, thrown, target)
        escaped, margin = bool(rolled.success), total - rolled.total
    fate = "escapes" if escaped else "is found by"
    text = f"{subject.name} {fate} {user.name}'s {effect.name} ({total} against {needs})."
    play.tell(subject.id, text, {"detected": not escaped}, to="gm")
    if escaped:
        return

    known = relationship if subject.id in use.request.targets else known
    met = known is not None and RELATIONSHIPS[known] <= RELATIONSHIPS["met_once"]
    insight = margin >= rule.insight
    named = not subject.hidden  # only the GM reveals a hidden character
    data: dict[str, object] = {"detected": subject.name if named else None, "insight": insight}
    text = f"{user.name} senses {subject.name if named else 'an unseen being'}"
    if insight:
        text += f": {force_in(rules, subject)}, and they have {'' if met else 'not '}met"
        data |= {"force": force_in(rules, subject), "met": met}
    to: Literal["gm", "controller"] = "controller"
    if is_private(user, effect) and user.id not in play.actors:
        to = "gm"
    play.tell(user.id, f"{text}.", data, to=to)
