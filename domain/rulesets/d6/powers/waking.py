"""The commands that end a trance, and the fury that may follow."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from holotable.domain.api import (
    Action,
    Character,
    CharacterId,
    Effect,
    Plan,
    Play,
    Refusal,
    RollOdds,
    View,
)
from holotable.domain.rulesets.d6.model.mechanics import Hibernate
from holotable.domain.rulesets.d6.powers import trances
from holotable.domain.rulesets.d6.powers.difficulty import by_points
from holotable.domain.rulesets.d6.rolls import rolling
from holotable.domain.rulesets.d6.rolls.action import Effort, require_able, taking_time
from holotable.domain.rulesets.d6.rolls.dice_pool import DicePool, Task
from holotable.domain.rulesets.d6.rolls.rolling import Target
from holotable.domain.rulesets.d6.state import wounds
from holotable.domain.rulesets.d6.state.action_count import keep_round, round_of
from holotable.domain.rulesets.d6.state.effects import MINUTE, Berserk, Entranced, trait, traits

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6


class _ControlRoll(Effort, frozen=True):
    def control(self, rules: D6, character: Character) -> DicePool:
        task = Task("control", "power", self.load(rules, character), force_point=self.force_point)
        return self.dice_pool(rules, character, task)


class LeaveTrance(_ControlRoll, frozen=True):
    """Try to come out of a trance: once an hour when it is overdue, or for the one you await."""

    def check(self, view: View[D6]) -> Plan:
        character = view.character(self.character)
        effect, trance = self._trance(character)
        near = any(each.id == trance.awaited for each in view.cast(character.scene))
        if character.clock < trance.next_try and not near:
            wait = -((character.clock - trance.next_try) // MINUTE)
            raise Refusal("too_soon", f"Minutes until {character.name} can try: {wait:,}.")
        pool = self.control(view.rules, character)
        self.require_single(view.rules, character, pool)

        def resolve(play: Play[D6]) -> None:
            self.begin(play, character.id, f"Leaving {effect.name}")
            trances.try_to_leave(play, character.id, effect, trance, pool, self.character_points)

        return taking_time(self.actors, resolve)

    def roll_odds(self, view: View[D6]) -> Iterator[RollOdds]:
        character = view.character(self.character)
        target = trances.exit_target(character, self._trance(character)[1])
        pool = self.control(view.rules, character)
        yield rolling.odds_of(view.rules, pool, self.character_points, target)

    def _trance(self, character: Character) -> tuple[Effect, Entranced]:
        if found := trait(character, Entranced):
            return found
        raise Refusal("not_active", f"{character.name} is in no trance that takes a roll to leave.")


class CalmDown(_ControlRoll, frozen=True):
    """Roll Control to stop a berserk attack."""

    def check(self, view: View[D6]) -> Plan:
        character = view.character(self.character)
        effect, target = self._fury(character)
        if reason := wounds.hindrance(character):
            raise Refusal("cannot_act", f"{character.name} {reason}.")
        pool = self.control(view.rules, character)
        self.require_single(view.rules, character, pool)

        def resolve(play: Play[D6]) -> None:
            who = character.id
            self.begin(play, who, "Calming down")
            if rolling.roll(play, who, "control", pool, target, self.character_points).success:
                play.end_effect(who, effect, "She masters herself")

        return taking_time(self.actors, resolve)

    def roll_odds(self, view: View[D6]) -> Iterator[RollOdds]:
        character = view.character(self.character)
        pool, target = self.control(view.rules, character), self._fury(character)[1]
        yield rolling.odds_of(view.rules, pool, self.character_points, target)

    def _fury(self, character: Character) -> tuple[Effect, Target]:
        for effect, berserk in traits(character, Berserk):
            target = Target.of("To calm down", berserk.calm)
            return effect, by_points(character, target, berserk.per_point)
        raise Refusal("not_active", f"{character.name} is not berserk.")


class Rouse(Action, frozen=True):
    """Wake someone from a trance. One who is woken early from Rage attacks you."""

    target: CharacterId

    def check(self, view: View[D6]) -> Plan:
        waker, sleeper = view.characters((self.character, self.target))
        require_able(waker)

        def resolve(play: Play[D6]) -> None:
            keep_round(play, waker.id, round_of(waker).acting(1))
            play.tell(waker.id, f"{waker.name} tries to wake {sleeper.name}.")
            named = None if waker.hidden else waker.id
            for effect, trance in traits(play.character(sleeper.id), Entranced):
                trances.rouse(play, sleeper.id, effect, trance, named)
            for effect, _ in traits(play.character(sleeper.id), Hibernate):
                play.end_effect(sleeper.id, effect, "She is woken")

        return taking_time(self.actors, resolve)
