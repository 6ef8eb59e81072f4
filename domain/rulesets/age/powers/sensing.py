"""A journeyman's sense of others who have the Force, and hiding from it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from msgspec import Meta
from msgspec.structs import replace

from holotable.domain.api import (
    Action,
    Character,
    Characters,
    Odds,
    Plan,
    Play,
    Position,
    Refusal,
    Ring,
    View,
)
from holotable.domain.rulesets.age.model.conditions import DEAD, is_down
from holotable.domain.rulesets.age.model.distances import yards
from holotable.domain.rulesets.age.powers.talent import CONCEAL, self_discipline, talented
from holotable.domain.rulesets.age.rolls.ability_tests import Standing, ability_test
from holotable.domain.rulesets.age.rolls.attempt import forfeit_points

if TYPE_CHECKING:
    from holotable.domain.rulesets.age.ruleset import AGE

REACH = Ring("20 yards", yards(20))


class Conceal(Action, frozen=True):
    """Hide your presence in the Force, until you drop it."""

    def check(self, view: View[AGE]) -> Plan:
        user = talented(view, self.character, "novice", "Concealing a presence")
        if user.effect(CONCEAL):
            raise Refusal("already_active", f"{user.name}'s presence is already concealed.")

        def resolve(play: Play[AGE]) -> None:
            play.begin_effect(user.id, "Concealed Presence", power=CONCEAL, droppable=True)

        return resolve


class Sense(Action, frozen=True):
    """Learn who in the scene is Force sensitive, within 20 yards. Those who hide it may resist."""

    beyond: Annotated[Characters, Meta(description="Those more than 20 yards away.")] = ()

    def check(self, view: View[AGE]) -> Plan:
        talented(view, self.character, "journeyman", "Sensing others")
        view.characters(self.beyond)
        return self._resolve

    def odds(self, view: View[AGE]) -> Odds:
        test = ability_test(view.rules, view.character(self.character), "force", "senses")
        return Odds(None, (test.odds(None),), note="The roll counts only against those who hide.")

    def _resolve(self, play: Play[AGE]) -> None:
        forfeit_points(play, self.character)
        rules, user = play.rules, play.character(self.character)
        # She always rolls, or the roll itself would tell her that someone is hiding.
        faces = ability_test(rules, user, "force", "senses").roll(play, "test", None).faces
        sensed = []
        for other in play.cast(user.scene):
            far = other.id in self.beyond or (user.metres_to(other) or 0) > REACH.metres
            if far or other.id == user.id or not _is_sensitive(rules, other):
                continue
            seeking = ability_test(rules, user, "force", "senses", against=[other]).standing(faces)
            if not (other.effect(CONCEAL) and _stays_hidden(play, other, user, seeking)):
                sensed.append(other)
        text, data = _report(user, sensed)
        play.tell(user.id, f"{text} within 20 yards.", data, to="controller")


def notice(play: Play[AGE], who: str, *, both_ways: bool = True) -> None:
    """She has come into a scene, or out of concealment. A journeyman senses that at once."""
    newcomer = play.character(who)
    if _is_sensitive(play.rules, newcomer):
        others = [each for each in play.cast(newcomer.scene) if each.id != who]
        for other in others:
            if _is_near(other, newcomer):
                _sense_at_once(play, other, [newcomer])
        if both_ways:
            _sense_at_once(play, newcomer, [each for each in others if _is_near(newcomer, each)])


def notice_approach(play: Play[AGE], who: str, origin: Position | None) -> None:
    """She has moved on the map. Those whom that brings within 20 yards sense each other."""
    mover = play.character(who)
    if not (mover.position and _is_sensitive(play.rules, mover)):
        return
    before = replace(mover, position=origin)
    others = [each for each in play.cast(mover.scene) if each.id != who]
    for other in others:
        if _is_near(other, mover) and not _is_near(other, before):
            _sense_at_once(play, other, [mover])
    met = [each for each in others if _is_near(mover, each) and not _is_near(before, each)]
    _sense_at_once(play, mover, met)


def _is_near(user: Character, other: Character) -> bool:
    """Off the map the whole scene is near, but finding someone hidden takes the command."""
    metres = user.metres_to(other)
    return not other.hidden if metres is None else metres <= REACH.metres


def _sense_at_once(play: Play[AGE], user: Character, near: Sequence[Character]) -> None:
    """Finding someone concealed takes the command, and the GM knows her own NPCs."""
    if is_down(user) or not play.rules.sheet(user).has_degree("journeyman"):
        return
    open_to_her = (e for e in near if not (e.effect(CONCEAL) or (e.npc and user.npc)))
    if sensed := [each for each in open_to_her if _is_sensitive(play.rules, each)]:
        text, data = _report(user, sensed)
        if any(user.metres_to(each) is not None for each in sensed):
            play.perceive(user.id, f"{text}.", data)  # even if the move was a hidden character's
        else:
            play.tell(user.id, f"{text}.", data, to="controller")


def _report(user: Character, sensed: Sequence[Character]) -> tuple[str, dict[str, object]]:
    """The talent tells of a presence, and not where it is."""
    seen = [each for each in sensed if not each.hidden]
    unseen = len(sensed) - len(seen)
    names = [each.name for each in seen] + ["someone unseen"] * unseen
    text = f"{user.name} senses the Force in {', '.join(names) or 'nobody'}"
    return text, {"sensed": [each.id for each in seen], "unseen": unseen}


def _is_sensitive(rules: AGE, character: Character) -> bool:
    return rules.sheet(character).has_degree("novice") and DEAD not in character.conditions


def _stays_hidden(play: Play[AGE], hider: Character, seeker: Character, seeking: Standing) -> bool:
    test = self_discipline(play.rules, hider, seeker).called("Concealment")
    thrown = test.throw(play, "conceal", secret=hider.npc)
    holds = test.standing(thrown.faces) >= seeking
    return bool(test.announce(play, thrown, seeking.total, holds).success)
