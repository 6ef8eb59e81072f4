"""Calling on the dark side, and atoning for it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from holotable.domain.api import (
    AtTime,
    Character,
    Consequence,
    Effect,
    Game,
    GmOnly,
    Plan,
    Play,
    Refusal,
    RollOdds,
    View,
)
from holotable.domain.rulesets.d6.commands.roll import target_at
from holotable.domain.rulesets.d6.model.options import BANDS, Difficulty
from holotable.domain.rulesets.d6.model.sheet import DARK_SIDE_POINTS
from holotable.domain.rulesets.d6.rolls import rolling
from holotable.domain.rulesets.d6.rolls.action import (
    Effort,
    require_able,
    require_dice,
    taking_time,
)
from holotable.domain.rulesets.d6.rolls.dice_pool import DicePool, Task, score_of
from holotable.domain.rulesets.d6.rolls.rolling import Target
from holotable.domain.rulesets.d6.state import effects, points
from holotable.domain.rulesets.d6.state.campaign import number_of
from holotable.domain.rulesets.d6.state.effects import (
    DAY,
    Atoning,
    Doubled,
    Held,
    held,
    trait,
    traits,
)

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6

_HARMLESS_LEVELS = 2
_PER_EARLIER_CALL = 3
_ATONEMENT_DAYS = 40
_ATONEMENT_ADVENTURES = 2


class _Calls(Struct, frozen=True):
    adventure: int
    made: int


class CallOnDarkSide(Effort, frozen=True):
    """Take a Dark Side Point, and roll for a Force Point that must be spent at once."""

    skill: Annotated[
        Literal["control", "perception"] | None, Meta(description="By default, the better.")
    ] = None
    harmless: Annotated[
        bool, Meta(description="No harm is meant, which makes it two levels harder.")
    ] = False
    difficulty: Annotated[GmOnly[Difficulty | None], Meta(description="The GM's whole number.")] = (
        None
    )

    def check(self, view: View[D6]) -> Plan:
        caller = view.character(self.character)
        require_able(view.rules, caller)
        if self.force_point or trait(caller, Doubled):
            raise Refusal("points_clash", "Nobody can call for a Force Point while spending one.")
        pool, target = self._pool(view.rules, caller), self._target(view, caller)
        self.require_points(caller)
        require_dice(view.rules, caller, pool, self.character_points)
        calls = _Calls(number_of(view.game, "adventure"), _calls_made(view.game, caller) + 1)

        def resolve(play: Play[D6]) -> None:
            who = caller.id
            play.tell(who, f"{caller.name} calls on the dark side.")
            play.remember(who, "calls", calls, secret=False)
            if rolling.roll(play, who, "skill", pool, target, self.character_points).success:
                once = play.rules.options.fp_scope == "roll"
                note = "Doubles the next action's roll" if once else "Doubles all dice"
                until = effects.for_rounds(play, who, 1)
                effects.begin(play, who, "The dark side", Held((Doubled(once),)), until, note=note)
            points.gain_dark_side_point(play, who, "Calling on the dark side")

        return taking_time(self.actors, resolve)

    def roll_odds(self, view: View[D6]) -> Iterator[RollOdds]:
        caller = view.character(self.character)
        pool, target = self._pool(view.rules, caller), self._target(view, caller)
        yield rolling.odds_of(view.rules, pool, self.character_points, target)

    def _pool(self, rules: D6, caller: Character) -> DicePool:
        """Like her resistance to a power, it is no action and takes her full dice."""
        sheet = rules.sheet(caller)
        best = max("control", "perception", key=lambda s: score_of(rules, sheet, s).code.in_pips)
        return self.dice_pool(rules, caller, Task(self.skill or best, "resistance"))

    def _target(self, view: View[D6], caller: Character) -> Target:
        if self.difficulty is not None:
            return target_at(view.rules, self.difficulty)
        level = BANDS.index("easy" if view.rules.sheet(caller).force_sensitive else "moderate")
        target = target_at(view.rules, BANDS[level + _HARMLESS_LEVELS * self.harmless])
        made = _calls_made(view.game, caller)
        return target.plus("Earlier calls", _PER_EARLIER_CALL * made) if made else target


class Atone(Consequence, frozen=True):
    """Begin atoning. After 40 days or two adventures with no new Dark Side Point, one is lost."""

    def check(self, view: View[D6]) -> Plan:
        penitent = view.character(self.character)
        if not penitent.pools[DARK_SIDE_POINTS].value:
            raise Refusal("no_effect", f"{penitent.name} has no Dark Side Point to atone for.")
        if points.has_fallen(penitent):
            raise Refusal(
                "wrong_side",
                penitent.say("{name} has fallen. {Their} return is the GM's to adjust."),
            )
        if trait(penitent, Atoning):
            raise Refusal("already_active", f"{penitent.name} is already atoning.")

        def resolve(play: Play[D6]) -> None:
            effects.begin(
                play,
                penitent.id,
                "Atoning",
                Held((Atoning(_ATONEMENT_ADVENTURES),)),
                play.after_seconds(penitent.id, _ATONEMENT_DAYS * DAY),
                note="A Dark Side Point is lost when this runs out, or after two adventures",
                droppable=True,
            )

        return resolve


def after_adventure(play: Play[D6], who: str) -> None:
    for effect, atoning in traits(play.character(who), Atoning):
        if atoning.adventures > 1:
            left = replace(atoning, adventures=atoning.adventures - 1)
            changed = effects.swap_trait(effect, atoning, left)
            play.change_effect(who, changed, f"Adventures left: {left.adventures}")
        else:
            play.end_effect(who, effect, "The last adventure is over")
            _absolve(play, who)


def after_effect(play: Play[D6], who: str, ended: Effect) -> None:
    ran_out = isinstance(ended.until, AtTime) and ended.until.clock <= play.character(who).clock
    if ran_out and any(isinstance(each, Atoning) for each in held(ended).traits):
        _absolve(play, who)


def _absolve(play: Play[D6], who: str) -> None:
    play.change(who, DARK_SIDE_POINTS, -1, "Atonement")


def _calls_made(game: Game, character: Character) -> int:
    calls = character.recall("calls", _Calls)
    return calls.made if calls and calls.adventure == number_of(game, "adventure") else 0
