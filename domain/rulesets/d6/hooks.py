"""Where the general rules meet the powers, without naming any.

The rules for rolls, combat and health put each question and each occasion to everything in
`rules.hooks`, in order. A mechanic overrides the few that concern it. It is asked about every
character, so it first looks for its own trait among her effects.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, TypeVar

from holotable.domain.api import Character, Effect, PassTime, Play
from holotable.domain.rulesets.d6.model.blows import Blow, ChartResult
from holotable.domain.rulesets.d6.model.sheet import Weapon

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6

T = TypeVar("T")


def first(answers: Iterable[T | None]) -> T | None:
    """The answer of the first hook that has one."""
    return next((each for each in answers if each is not None), None)


class Hooks:
    # Questions. A check may ask them, so they roll nothing and change nothing.

    def require_able(self, character: Character, attacking: str | None) -> None:
        """Refuse an action that she may not take. `attacking` is its target, if it is an attack."""

    def pain_relief(self, character: Character) -> str | None:
        """The name of an effect that cancels her penalties for injury."""
        return None

    def lets_act_while_down(self, character: Character) -> bool:
        """Whether she can act although she is incapacitated or mortally wounded."""
        return False

    def keeps_conscious(self, effect: Effect) -> bool:
        """Whether an effect keeps its bearer awake through what would knock her out."""
        return False

    def lasts_while_unconscious(self, effect: Effect) -> bool:
        """Whether a power stays up when its user passes out."""
        return False

    def can_stay_awake(self, rules: D6, character: Character) -> bool:
        """Whether she knows a power to try before a knock-out takes hold."""
        return False

    def can_be_roused(self, character: Character) -> bool:
        return False

    def entrances(self, effect: Effect) -> bool:
        """Whether an effect holds its bearer in a trance."""
        return False

    def spends_action_on(self, character: Character, reaction: str) -> bool:
        """Whether a reaction with this skill would be the one action that a power leaves her."""
        return False

    def slowness(self, character: Character) -> int | None:
        """How many times slower her body runs. While it does, all her time counts as rest."""
        return None

    def veil(self, character: Character) -> int:
        """What is added to the difficulty of powers aimed at her."""
        return 0

    def bolt_parry(self, character: Character) -> str | None:
        """The skill with which she can parry a bolt."""
        return None

    def weapon_reach(self, character: Character) -> float:
        """From how many metres a power lets her strike with a weapon."""
        return 0

    def initiative_rank(self, character: Character) -> int | None:
        """If she acts ahead of all who roll initiative, her rank among those who do the same."""
        return None

    # Occasions in a fight

    def on_combat_join(self, play: Play[D6], who: str) -> None: ...

    def on_round_start(self, play: Play[D6], who: str) -> None: ...

    def on_own_turn(self, play: Play[D6], who: str) -> None:
        """Once a round: as her turn starts or, if it opens the round, as it ends."""

    def on_threat(self, play: Play[D6], attacker: str, victim: str) -> bool:
        """An attack is about to be made. Return True to make it wait for the next round."""
        return False

    def on_attacked(self, play: Play[D6], who: str, attacker: str) -> None:
        """An attack is being made. She has not yet reacted."""

    def on_bolt_parried(
        self, play: Play[D6], who: str, shooter: str, blow: Blow, weapon: Weapon, earlier: int
    ) -> None:
        """She has parried `earlier` bolts in this command."""

    def on_damage(self, play: Play[D6], who: str, blow: Blow, total: int) -> int:
        """Damage is about to meet her Strength. Return how much of it is left."""
        return total

    def before_injury(self, play: Play[D6], who: str, result: ChartResult) -> ChartResult | None:
        """Return the result that she suffers, or None for no injury."""
        return result

    def on_warded(self, play: Play[D6], who: str, attacker: str) -> None:
        """A power would have beaten her resistance, but for a ward."""

    def on_shaken(self, play: Play[D6], who: str, result: ChartResult) -> None:
        """An injury breaks her concentration. She has not yet passed out from it."""

    def after_injury(self, play: Play[D6], who: str, result: ChartResult) -> None: ...

    # Occasions at any time

    def after_action(self, play: Play[D6], who: str, had: Sequence[Effect]) -> None:
        """She has taken an action with a roll. She `had` these effects when it began."""

    def after_action_out_of_combat(self, play: Play[D6], who: str, had: Sequence[Effect]) -> None:
        """That action was also a round of its own."""

    def on_scene_enter(self, play: Play[D6], who: str) -> None: ...

    def on_place(self, play: Play[D6], who: str) -> None:
        """She has moved on the map, or come on to it or off it."""

    def on_change(self, play: Play[D6], who: str) -> None:
        """Her conditions, her sheet or her scene may have changed."""

    def on_dark_side_point(self, play: Play[D6], who: str) -> None:
        """She is about to gain one."""

    def on_force_point_spent(self, play: Play[D6], who: str) -> None: ...

    def on_time(self, play: Play[D6], who: str, seconds: int, cause: PassTime | None) -> None:
        """Her clock has moved. The `cause` is None for rounds and for her own actions."""

    def after_time(self, play: Play[D6], who: str) -> None:
        """The death rolls and healing rolls for that time have been made."""

    def on_roused(self, play: Play[D6], who: str, waker: str | None) -> None:
        """Someone tries to wake her. A hidden `waker` is None."""

    def on_renewed(self, play: Play[D6], who: str, kept_up: Effect) -> None:
        """She was hurt, and a power that works on her has been rolled again with success."""

    def on_effect_end(self, play: Play[D6], who: str, ended: Effect) -> None: ...
