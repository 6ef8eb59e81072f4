"""Regaining Force Points by the hour."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, ClassVar, get_args

from msgspec import Struct

from holotable.domain import api
from holotable.domain.api import Character, Plan, Play, RechargeTicked, Refusal, RestRate, View
from holotable.domain.rulesets.d100.channeling import channels
from holotable.domain.rulesets.d100.sheet import FORCE_POINTS, Activity

if TYPE_CHECKING:
    from holotable.domain.rulesets.d100.ruleset import D100

_HOUR = 3_600
_CARRY = "rest"
_NAMES = {"heavy": "heavy activity", "moderate": "moderate activity"}


class _Carry(Struct):
    """The part of an hour that has been spent on one activity."""

    activity: str
    seconds: int


class PassTime(api.PassTime, frozen=True):
    """Let time pass. Each whole hour restores Force Points at the activity's rate."""

    gm_only: ClassVar[bool] = False

    activity: Activity = "moderate"
    ritual: bool = False

    @property
    def actors(self) -> tuple[str, ...]:
        return self.characters or ()

    @property
    def subjects(self) -> tuple[str, ...]:
        return ()

    def check(self, view: View[D100]) -> Plan:
        if self.ritual and self.activity != "revelry":
            raise Refusal("bad_field", "Only revelry can be spent on a `ritual`.")
        return super().check(view)


def interrupt(play: Play[D100], character: str) -> None:
    """Force use and combat spoil a part hour."""
    play.remember(character, _CARRY, None)


def recharge(play: Play[D100], character_id: str, seconds: int, cause: PassTime) -> None:
    character = play.character(character_id)
    if play.game.combat_of(character):
        activity, rate = "combat", play.rules.options.recharge_table.heavy
    else:
        activity, rate = _activity(play.rules, character, cause)
    hours, left = divmod(_carried(character, activity) + seconds, _HOUR)
    play.remember(character_id, _CARRY, _Carry(activity, left) if left and rate else None)
    if hours:
        amount = character.pools[FORCE_POINTS].fit(hours * rate)
        why = f"{hours:,} h of {activity}, at {rate} an hour"
        play.emit(RechargeTicked(character_id, FORCE_POINTS, amount, why=why))


def rates(rules: D100, character: Character, minutes: int) -> Iterator[RestRate]:
    for each in get_args(Activity):
        activity, rate = _activity(rules, character, PassTime(minutes, activity=each))
        hours = (_carried(character, activity) + minutes * 60) // _HOUR
        gain = character.pools[FORCE_POINTS].fit(hours * rate)
        label = _NAMES.get(each, each).capitalize()
        yield RestRate(label, {"activity": each}, FORCE_POINTS, rate, gain)


def _carried(character: Character, activity: str) -> int:
    carry = character.recall(_CARRY, _Carry)
    return carry.seconds if carry and carry.activity == activity else 0


def _activity(rules: D100, character: Character, cause: PassTime) -> tuple[str, int]:
    """What the time really went on, and its hourly rate."""
    options = rules.options
    if channels(character) and not options.recharge_while_channeling:
        return "channeling", options.recharge_table.heavy
    if cause.ritual:
        return "revelry spent on a ritual", 0
    rate: int = getattr(options.recharge_table, cause.activity)
    return _NAMES.get(cause.activity, cause.activity), rate
