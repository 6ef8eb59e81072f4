"""`detect_life`: her roll is compared with each being who is near."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct

from holotable.domain.api import (
    Character,
    Effect,
    PassTime,
    Play,
    Ring,
)
from holotable.domain.rulesets.d6.model.mechanics import (
    DetectLife,
)
from holotable.domain.rulesets.d6.model.options import RELATIONSHIPS, Relationship, in_words
from holotable.domain.rulesets.d6.powers import difficulty
from holotable.domain.rulesets.d6.powers.handler import Handler
from holotable.domain.rulesets.d6.powers.impressions import force_in, is_alive
from holotable.domain.rulesets.d6.powers.outcome import Outcome
from holotable.domain.rulesets.d6.powers.relationships import relationship_of
from holotable.domain.rulesets.d6.powers.use import (
    Use,
    is_private,
    total_behind,
    use_behind,
)
from holotable.domain.rulesets.d6.rolls import rolling
from holotable.domain.rulesets.d6.rolls.dice_pool import (
    resistance_pool,
)
from holotable.domain.rulesets.d6.rolls.rolling import Target
from holotable.domain.rulesets.d6.state import wounds
from holotable.domain.rulesets.d6.state.effects import (
    trait,
    traits,
)

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6


class _Scanned(Struct, frozen=True):
    effect: str
    subjects: tuple[str, ...]


class _Found(NamedTuple):
    text: str
    data: dict[str, object]


class DetectLifeHandler(Handler[DetectLife]):
    kinds = (DetectLife,)

    def reads_total(self, rule: DetectLife) -> bool:
        return True

    def phrase(self, rule: DetectLife) -> str:
        return f"senses beings within {rule.metres} metres"

    def reach(self, rule: DetectLife) -> Iterator[Ring]:
        yield Ring("Senses", rule.metres)

    def after_success(self, outcome: Outcome) -> None:
        _scan(outcome.play, outcome.user)

    def on_round_start(self, play: Play[D6], who: str) -> None:
        _scan(play, who)

    def on_scene_enter(self, play: Play[D6], who: str) -> None:
        """Those who have come together meet afresh, whichever of them has moved."""
        present = play.cast(play.character(who).scene)
        for user in (each for each in present if trait(each, DetectLife)):
            _forget(play, user, [each.id for each in present] if user.id == who else [who])
            _scan(play, user.id, arriving=True)

    def on_place(self, play: Play[D6], who: str) -> None:
        for user in play.cast(play.character(who).scene):
            if trait(user, DetectLife):
                _scan(play, user.id, moved=who, arriving=True)

    def on_time(self, play: Play[D6], who: str, seconds: int, cause: PassTime | None) -> None:
        if cause:
            _scan(play, who)


def _scan(play: Play[D6], who: str, *, moved: str | None = None, arriving: bool = False) -> None:
    """Compare her roll with each being in reach, once for each approach.

    While people are `arriving`, whoever has yet to join the other on the map is left for later.
    """
    for effect, detect in traits(play.character(who), DetectLife):
        user = play.character(who)
        use = use_behind(play.rules, user, effect)
        if use is None:
            continue
        near = use.targets(play) if use.request.targets else play.cast(user.scene)
        near = [each for each in near if each.id != who and moved in (None, who, each.id)]
        if arriving:
            near = [each for each in near if bool(each.position) == bool(user.position)]
        far = {each.id for each in near if (user.metres_to(each) or 0) > detect.metres}
        _forget(play, user, sorted(far))
        beings = [each for each in near if each.id not in far and is_alive(play.rules, each)]
        for subject in _newly_met(play, play.character(who), effect, beings):
            if found := _detect(play, user, effect, use, detect, subject):
                _report(play, user, effect, found, in_passing=moved is not None)


def _newly_met(
    play: Play[D6], user: Character, effect: Effect, beings: list[Character]
) -> Iterator[Character]:
    # An NPC keeps the note, if either is one, so that the table learns nothing of who is about.
    key = f"scanned:{user.id}"
    for holder, group in [(user, beings)] if user.npc else [(each, [each]) for each in beings]:
        scanned = holder.recall(key, _Scanned) if group else None
        earlier = dict.fromkeys(scanned.subjects if scanned and scanned.effect == effect.id else ())
        if new := [each for each in group if each.id not in earlier]:
            play.remember(holder.id, key, _Scanned(effect.id, (*earlier, *(e.id for e in new))))
            yield from new


def _forget(play: Play[D6], user: Character, subjects: list[str]) -> None:
    key = f"scanned:{user.id}"
    for holder in [user.id] if user.npc else subjects:
        scanned = play.character(holder).recall(key, _Scanned)
        if scanned and not {*subjects}.isdisjoint(scanned.subjects):
            left = tuple(each for each in scanned.subjects if each not in subjects)
            play.remember(holder, key, _Scanned(scanned.effect, left))


def _detect(
    play: Play[D6], user: Character, effect: Effect, use: Use, rule: DetectLife, subject: Character
) -> _Found | None:
    rules, total = play.rules, total_behind(user, effect) or 0
    known = rules.sheet(user).relationship_to(subject)
    relationship = relationship_of(rules, use, user, [subject])
    needs = _difficulty(rules, use, rule, user, subject, relationship)
    escaped, margin, contest = True, 0, ""
    if total >= needs.value and wounds.is_senseless(rules, subject):
        escaped, margin = False, total - needs.value
    elif total >= needs.value:
        pool = resistance_pool(rules, subject, use.power.resisted_with)
        thrown = rolling.throw(play, subject.id, "hiding", pool, secret=True)
        target = Target.of(effect.name, total).plus("A tie is detected", 1)
        rolled = rolling.announce(play, thrown, target)
        escaped, margin = bool(rolled.success), total - rolled.total
        contest = (
            f", but {subject.name} beats it"
            if escaped
            else f", and {subject.name} does not beat it"
        )
    fate = "escapes" if escaped else "is found by"
    verdict = "meets" if total >= needs.value else "misses"
    parts = ", ".join(f"{each.source} {each.value}" for each in needs.terms)
    text = (
        f"{subject.name} {fate} {user.name}'s {effect.name}. "
        f"Its roll of {total} {verdict} the difficulty of {needs.value} ({parts}){contest}."
    )
    play.tell(subject.id, text, {"detected": not escaped}, to="gm")
    if escaped:
        return None

    known = relationship if subject.id in use.request.targets else known
    met = known is not None and RELATIONSHIPS[known] <= RELATIONSHIPS["met_once"]
    insight = margin >= rule.insight
    named = not subject.hidden  # only the GM reveals a hidden character
    data: dict[str, object] = {"detected": subject.name if named else None, "insight": insight}
    text = f"{user.name} senses {subject.name if named else 'an unseen being'}"
    if direction := _direction(user, subject):
        text += f" to the {direction}"
        data["direction"] = direction
    if insight:
        text += f": {force_in(rules, subject)}, and they have {'' if met else 'not '}met"
        data |= {"force": force_in(rules, subject), "met": met}
    return _Found(f"{text}.", data)


def _difficulty(
    rules: D6,
    use: Use,
    rule: DetectLife,
    user: Character,
    subject: Character,
    relationship: Relationship | None,
) -> Target:
    if "sense" in use.request.difficulties:
        return Target.of("GM", use.request.difficulties["sense"])
    level = rule.sensitive if rules.sheet(subject).force_sensitive else rule.others
    needs = difficulty.band(rules, use, user, level)
    needs = needs.plus("A trance", difficulty.veil(rules, subject))
    return (
        needs.plus(in_words(relationship), RELATIONSHIPS[relationship]) if relationship else needs
    )


def _direction(user: Character, subject: Character) -> str | None:
    if user.position and subject.position and user.scene == subject.scene:
        return user.position.direction_to(subject.position)
    return None


def _report(
    play: Play[D6], user: Character, effect: Effect, found: _Found, *, in_passing: bool
) -> None:
    """What she finds `in_passing` is only as open as the roll that raised the power."""
    if user.id in play.actors and not in_passing:
        play.tell(user.id, *found, to="controller")
    elif is_private(user, effect):
        play.tell(user.id, *found, to="gm")
    else:
        play.perceive(user.id, *found)
