"""`trigger`: while its power lasts, instant mechanics happen on each occasion of one kind."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextvars import ContextVar
from typing import TYPE_CHECKING

from msgspec import Struct

from holotable.domain.api import (
    Effect,
    PassTime,
    Play,
    Problem,
    unknown_names,
)
from holotable.domain.rulesets.d6.model.blows import INJURIES, Blow, ChartResult
from holotable.domain.rulesets.d6.model.mechanics import (
    Instant,
    Occasion,
    SavingRoll,
    Trigger,
)
from holotable.domain.rulesets.d6.model.options import in_words
from holotable.domain.rulesets.d6.powers.facts import names_in_a_trigger
from holotable.domain.rulesets.d6.powers.formula_words import period_in_words
from holotable.domain.rulesets.d6.powers.handler import Handler, Scope
from holotable.domain.rulesets.d6.powers.outcome import Firing, Outcome
from holotable.domain.rulesets.d6.powers.use import (
    Request,
    Results,
    Use,
    results_against,
)
from holotable.domain.rulesets.d6.rolls import rolling
from holotable.domain.rulesets.d6.rolls.dice_pool import (
    Task,
    pool_for,
)
from holotable.domain.rulesets.d6.rolls.rolling import Target
from holotable.domain.rulesets.d6.state.effects import (
    MINUTE,
    held,
    traits,
)

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6


_PHRASES: dict[Occasion, str] = {
    "action": "after {who} acts",
    "attacked": "when {who} is attacked",
    "damage": "when {who} takes damage",
    "injury": "when {who} is injured",
    "dark_side_point": "when {who} gains a Dark Side Point",
    "warded": "when a ward saves the bearer",
    "round_start": "each round",
    "time": "every {every}",
    "scene_entered": "when {who} arrives",
    "end": "when it ends",
}
_SEEN_BY_OTHERS = ("action", "attacked", "damage", "injury", "dark_side_point", "scene_entered")

# What a trigger does sets off no other trigger, so that two of them cannot go on for ever.
_FIRING = ContextVar("firing", default=False)


class _Origin(Struct, frozen=True):
    """The use of a power that put a trigger on someone. It is kept in her memory."""

    user: str
    request: Request
    results: Results
    targets: tuple[str, ...]


class TriggerHandler(Handler[Trigger]):
    kinds = (Trigger,)

    def phrase(self, rule: Trigger) -> str:
        who = "the bearer" if rule.of == "self" else "another in the scene"
        parts = [_PHRASES[rule.occasion].format(who=who, every=period_in_words(rule.every or 1))]
        if during := str(rule.during):
            parts.append(during)
        if rule.only_if:
            parts.append(f"if {rule.only_if}")
        if rule.unless:
            level = in_words(rule.unless.difficulty).lower()
            parts.append(f"unless {in_words(rule.unless.skill)} is rolled at {level}")
        return f"{', '.join(parts)}:"

    def parts(self, rule: Trigger) -> dict[str, Instant]:
        return {f"effects[{n}]": each for n, each in enumerate(rule.effects)}

    def scope_of_parts(self, scope: Scope) -> Scope:
        names = [*scope.names, *names_in_a_trigger(scope.skills)]
        return scope._replace(names=names, in_trigger=True)

    def problems(self, rule: Trigger, scope: Scope) -> Iterator[Problem]:
        yield from self.scope_of_parts(scope).condition("only_if", rule.only_if)
        if rule.unless:
            yield from unknown_names("unless.skill", [rule.unless.skill], scope.skills)
        if (rule.occasion == "time") != bool(rule.every):
            yield Problem("every", "The occasion `time`, and no other, gives its minutes here.")
        if rule.of == "others" and rule.occasion not in _SEEN_BY_OTHERS:
            yield Problem("of", f"Only these can be of others: {', '.join(_SEEN_BY_OTHERS)}.")

    def on_begin(self, outcome: Outcome, bearer: str, effect: Effect) -> None:
        play, user = outcome.play, outcome.user
        targets = tuple(each.id for each in outcome.targets) if bearer == user else (bearer,)
        results = results_against(outcome.results, bearer)
        origin = _Origin(user, outcome.use.request, results, targets)
        secret = None if play.character(user).sheet_is_public else True
        play.remember(bearer, _key(effect), origin, secret)

    def after_action(self, play: Play[D6], who: str, had: Sequence[Effect]) -> None:
        _fire(play, who, _still_on(play, who, had), "action")
        _fire_for_others(play, who, "action")

    def on_attacked(self, play: Play[D6], who: str, attacker: str) -> None:
        _raise(play, who, "attacked", attacker)

    def on_damage(self, play: Play[D6], who: str, blow: Blow, total: int) -> int:
        if total > 0:
            _raise(play, who, "damage", blow.dealer, total)
        return total

    def before_injury(self, play: Play[D6], who: str, result: ChartResult) -> ChartResult:
        severity = 1 if result == "knocked_out" else INJURIES.index(result) + 1
        _raise(play, who, "injury", amount=severity)
        return result

    def on_dark_side_point(self, play: Play[D6], who: str) -> None:
        _raise(play, who, "dark_side_point")

    def on_warded(self, play: Play[D6], who: str, attacker: str) -> None:
        _fire(play, who, play.character(who).effects, "warded", other=attacker)

    def on_scene_enter(self, play: Play[D6], who: str) -> None:
        _raise(play, who, "scene_entered")

    def on_round_start(self, play: Play[D6], who: str) -> None:
        _fire(play, who, play.character(who).effects, "round_start")

    def after_action_out_of_combat(self, play: Play[D6], who: str, had: Sequence[Effect]) -> None:
        _fire(play, who, _still_on(play, who, had), "round_start")

    def on_time(self, play: Play[D6], who: str, seconds: int, cause: PassTime | None) -> None:
        """A long wait fires a trigger once. Its `amount` is the number of periods that passed."""
        character = play.character(who)
        for effect, trigger in traits(character, Trigger):
            if trigger.every:
                age, period = character.clock - held(effect).since, trigger.every * MINUTE
                now, before = map(trigger.during.elapsed, (age, age - seconds))
                if periods := now // period - before // period:
                    _pull(play, trigger, Firing(who, effect, amount=periods))

    def on_effect_end(self, play: Play[D6], who: str, ended: Effect) -> None:
        if _triggers_in(ended):
            _fire(play, who, [ended], "end")
            play.remember(who, _key(ended), None)


def _raise(
    play: Play[D6], who: str, occasion: Occasion, other: str | None = None, amount: int = 0
) -> None:
    _fire(play, who, play.character(who).effects, occasion, other=other, amount=amount)
    _fire_for_others(play, who, occasion, amount)


def _fire_for_others(play: Play[D6], who: str, occasion: Occasion, amount: int = 0) -> None:
    # A player cannot verify an entry that reads the whole cast, so read it only if it may matter.
    if play.rules.content.has_trigger(occasion, "others"):
        for each in play.cast(play.character(who).scene):
            if each.id != who:
                _fire(play, each.id, each.effects, occasion, "others", who, amount)


def _fire(
    play: Play[D6],
    bearer: str,
    among: Iterable[Effect],
    occasion: Occasion,
    of: str = "self",
    other: str | None = None,
    amount: int = 0,
) -> None:
    for effect in among:
        for trigger in _triggers_in(effect):
            age = play.character(bearer).clock - held(effect).since
            if (trigger.occasion, trigger.of) == (occasion, of) and trigger.during.covers(age):
                _pull(play, trigger, Firing(bearer, effect, other, amount))


def _pull(play: Play[D6], trigger: Trigger, firing: Firing) -> None:
    if _FIRING.get() or not (outcome := _outcome(play, firing)):
        return
    token = _FIRING.set(True)
    try:
        met = trigger.only_if is None or outcome.figure(trigger.only_if, firing.bearer)
        if met and not (trigger.unless and _saves(play, firing, trigger.unless)):
            for rule in trigger.effects:
                outcome.carry_out(rule)
    finally:
        _FIRING.reset(token)


def _outcome(play: Play[D6], firing: Firing) -> Outcome | None:
    """None if the effect has ended since, or the packs have lost its power."""
    origin = play.character(firing.bearer).recall(_key(firing.effect), _Origin)
    power = origin and play.rules.content.powers.get(origin.request.power)
    if not (origin and power):
        return None
    targets = [each for each in map(play.character, origin.targets) if not each.retired]
    return Outcome(play, origin.user, Use(power, origin.request), origin.results, targets, firing)


def _saves(play: Play[D6], firing: Firing, save: SavingRoll) -> bool:
    """The roll is no action, and takes her full dice."""
    pool = pool_for(play.rules, play.character(firing.bearer), Task(save.skill, "resistance"))
    target = Target.of(firing.effect.name, play.rules.options.number(save.difficulty))
    return bool(rolling.roll(play, firing.bearer, "save", pool, target).success)


def _triggers_in(effect: Effect) -> list[Trigger]:
    return [each for each in held(effect).traits if isinstance(each, Trigger)]


def _still_on(play: Play[D6], who: str, had: Sequence[Effect]) -> list[Effect]:
    ids = {each.id for each in had}
    return [each for each in play.character(who).effects if each.id in ids]


def _key(effect: Effect) -> str:
    return f"origin:{effect.id}"
