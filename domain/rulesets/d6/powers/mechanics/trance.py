"""`trance`: a trance that takes a roll to leave, and the fury that may follow it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from holotable.domain.api import (
    AtTime,
    Character,
    Choice,
    Effect,
    Plan,
    Play,
    Problem,
    Refusal,
    RollOdds,
    Until,
    View,
)
from holotable.domain.rulesets.d6.model.blows import ChartResult
from holotable.domain.rulesets.d6.model.mechanics import (
    Helpless,
    Modify,
    Trance,
)
from holotable.domain.rulesets.d6.model.options import in_words
from holotable.domain.rulesets.d6.powers.difficulty import band, by_points
from holotable.domain.rulesets.d6.powers.handler import POINTS, Handler, Scope
from holotable.domain.rulesets.d6.powers.outcome import Outcome
from holotable.domain.rulesets.d6.powers.use import (
    Use,
    total_behind,
)
from holotable.domain.rulesets.d6.rolls import rolling
from holotable.domain.rulesets.d6.rolls.action import (
    Effort,
    taking_time,
)
from holotable.domain.rulesets.d6.rolls.dice_pool import (
    DicePool,
    Task,
    pool_for,
)
from holotable.domain.rulesets.d6.rolls.rolling import Target
from holotable.domain.rulesets.d6.state import effects, wounds
from holotable.domain.rulesets.d6.state.effects import (
    HOUR,
    MINUTE,
    Berserk,
    Entranced,
    Held,
    Trait,
    held,
    trait,
    traits,
)

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6


# After this many in a row, the rest of a wait makes only one more, so that its entry stays short.
_TRIES_AT_ONCE = 48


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
            _try_to_leave(play, character.id, effect, trance, pool, self.character_points)

        return taking_time(self.actors, resolve)

    def roll_odds(self, view: View[D6]) -> Iterator[RollOdds]:
        character = view.character(self.character)
        target = _exit_target(character, self._trance(character)[1])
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
        if reason := wounds.hindrance(view.rules, character):
            raise Refusal("cannot_act", f"{character.name} {reason}.")
        pool = self.control(view.rules, character)
        self.require_single(view.rules, character, pool)

        def resolve(play: Play[D6]) -> None:
            who = character.id
            self.begin(play, who, "Calming down")
            if rolling.roll(play, who, "control", pool, target, self.character_points).success:
                play.end_effect(who, effect, play.character(who).say("{They} master{s} {themself}"))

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


class TranceHandler(Handler[Trance | Entranced]):
    kinds = (Trance, Entranced)
    commands = (LeaveTrance, CalmDown)

    def reads_total(self, rule: Trance | Entranced) -> bool:
        return _as_written(rule).veils

    def phrase(self, rule: Trance | Entranced) -> str:
        then = "" if _as_written(rule).afterwards else " nothing"
        return f"a trance that is {in_words(_as_written(rule).exit).lower()} to leave, then{then}"

    def parts(self, rule: Trance | Entranced) -> dict[str, Modify]:
        return {f"afterwards[{n}]": each for n, each in enumerate(_as_written(rule).afterwards)}

    def problems(self, rule: Trance | Entranced, scope: Scope) -> Iterator[Problem]:
        for path, modify in self.parts(rule).items():
            if modify.is_worked_out or modify.when.holds:
                yield Problem(path, "It takes no formulas. Use a trigger on the occasion `end`.")

    def asks(self, rule: Trance | Entranced) -> Iterator[str]:
        yield "minutes"

    def choices(self, character: Character) -> Iterator[Choice]:
        who = character.id
        if trait(character, Berserk):
            yield Choice("Calm down", "Now", CalmDown(who), POINTS, prompt=True)
        for effect, trance in traits(character, Entranced):
            overdue = character.clock >= trance.next_try
            yield Choice(f"Leave {effect.name}", "Active", LeaveTrance(who), POINTS, overdue)

    def bind(self, outcome: Outcome, bearer: str, rule: Trance | Entranced) -> Iterator[Trait]:
        yield _entering(outcome.play, bearer, outcome.use, _as_written(rule))
        yield Helpless()

    def until(self, rule: Trance | Entranced) -> Until | None:
        return AtTime(rule.due) if isinstance(rule, Entranced) else None

    def require_able(self, character: Character, attacking: str | None) -> None:
        for _, berserk in traits(character, Berserk):
            if attacking is None or berserk.waker not in (None, attacking):
                raise Refusal(
                    "berserk",
                    character.say(
                        "{name} can only attack whoever woke {them}, or try to calm down."
                    ),
                )

    def veil(self, character: Character) -> int:
        veiling = (effect for effect, each in traits(character, Entranced) if each.rule.veils)
        return sum(total_behind(character, effect) or 0 for effect in veiling)

    def entrances(self, effect: Effect) -> bool:
        return any(isinstance(each, Entranced) for each in held(effect).traits)

    def on_scene_enter(self, play: Play[D6], who: str) -> None:
        """Whichever of the two has moved, a sleeper tries to wake for the one whom she awaits."""
        present = {each.id: each for each in play.cast(play.character(who).scene)}
        for sleeper in present.values():
            for effect, trance in traits(sleeper, Entranced):
                if trance.awaited in present and who in (sleeper.id, trance.awaited):
                    _try_to_leave(play, sleeper.id, effect, trance, _control(play, sleeper.id))

    def can_be_roused(self, character: Character) -> bool:
        return bool(trait(character, Entranced))

    def on_roused(self, play: Play[D6], who: str, waker: str | None) -> None:
        for effect, trance in traits(play.character(who), Entranced):
            _rouse(play, who, effect, trance, waker)

    def on_shaken(self, play: Play[D6], who: str, result: ChartResult) -> None:
        """A hit wakes someone who goes berserk. Anyone else may try to wake, if it wounds her."""
        for effect, trance in traits(play.character(who), Entranced):
            if trance.rule.berserk is not None:
                _rouse(play, who, effect, trance, None)
            elif result not in ("stunned", "knocked_out"):
                _try_to_leave(play, who, effect, trance, _control(play, who))

    def after_time(self, play: Play[D6], who: str) -> None:
        character = play.character(who)
        for effect, trance in traits(character, Entranced):
            if character.clock >= trance.next_try:
                _try_to_leave(play, who, effect, trance, _control(play, who))

    def on_effect_end(self, play: Play[D6], who: str, ended: Effect) -> None:
        """What a trance gives lasts as long as the trance did, and does not stack."""
        for trance in (each for each in held(ended).traits if isinstance(each, Entranced)):
            character, name = play.character(who), f"After {ended.name}"
            spent = character.clock - held(ended).since
            if spent and trance.rule.afterwards and wounds.level_of(character) != "killed":
                earlier = (each for each in character.effects if each.name == name)
                effects.end_all(play, who, earlier, "A new trance takes its place")
                until = play.after_seconds(who, spent)
                effects.begin(
                    play, who, name, Held(trance.rule.afterwards), until, power=ended.power
                )


def _as_written(rule: Trance | Entranced) -> Trance:
    return rule if isinstance(rule, Trance) else rule.rule


def _entering(play: Play[D6], who: str, use: Use, rule: Trance) -> Entranced:
    user, awaited = play.character(who), None
    if rule.watch is not None and use.request.targets:
        number = Target.of("To wake when someone nears", play.rules.options.number(rule.watch))
        pool = pool_for(play.rules, user, Task("sense", "power"))
        target = by_points(user, number, use.power.per_point)
        if rolling.roll(play, who, "watch", pool, target).success:
            awaited = use.request.targets[0]
    due = user.clock + use.request.minutes * MINUTE
    leave = band(play.rules, use, user, rule.exit).value
    return Entranced(rule, leave, use.power.per_point, due, due, awaited=awaited)


def _exit_target(character: Character, trance: Entranced) -> Target:
    return by_points(character, Target.of("To leave the trance", trance.exit), trance.per_point)


def _try_to_leave(
    play: Play[D6],
    who: str,
    effect: Effect,
    trance: Entranced,
    pool: DicePool,
    points: int = 0,
) -> None:
    character = play.character(who)
    if rolling.roll(play, who, "exit", pool, _exit_target(character, trance), points).success:
        play.end_effect(who, effect, play.character(who).say("{They} come{s} out of it"))
        return
    later = replace(trance, next_try=character.clock + HOUR, tries=trance.tries + 1, awaited=None)
    if character.clock < trance.due:
        later = replace(trance, awaited=None)
    until = AtTime(later.next_try) if not later.tries or later.tries % _TRIES_AT_ONCE else None
    changed = replace(effects.swap_trait(effect, trance, later), until=until)
    play.change_effect(who, changed, play.character(who).say("{They} cannot come out of it yet"))


def _rouse(play: Play[D6], who: str, effect: Effect, trance: Entranced, waker: str | None) -> None:
    play.end_effect(who, effect, play.character(who).say("{They} {are} woken"))
    if trance.rule.berserk is not None and play.character(who).clock < trance.due:
        berserk = Berserk(waker, play.rules.options.number(trance.rule.berserk), trance.per_point)
        note = play.character(who).say(
            "{They} attack{s} whoever woke {them}, until {they} calm{s} down"
        )
        effects.begin(play, who, "Berserk", Held((berserk,)), None, note=note)


def _control(play: Play[D6], who: str) -> DicePool:
    return pool_for(play.rules, play.character(who), Task("control", "power"))
