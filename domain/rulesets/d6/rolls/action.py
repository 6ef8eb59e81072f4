"""What every action with a roll has in common: being able to act, and the points spent on it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from math import prod
from typing import TYPE_CHECKING, Annotated, Self

from msgspec import Meta
from msgspec.structs import replace

from holotable.domain.api import (
    Action,
    Character,
    Characters,
    GmOnly,
    Odds,
    Plan,
    Play,
    Refusal,
    RollOdds,
    Term,
    View,
    limit_dice,
)
from holotable.domain.rulesets.d6.model.die_codes import MOST_DICE, BonusText, read_bonus
from holotable.domain.rulesets.d6.model.mechanics import Modify
from holotable.domain.rulesets.d6.rolls.dice_pool import DicePool, Task, pool_for, score_of
from holotable.domain.rulesets.d6.rolls.rolling import point_room
from holotable.domain.rulesets.d6.state import points, wounds
from holotable.domain.rulesets.d6.state.action_count import (
    Load,
    Round,
    keep_round,
    load_of,
    round_of,
)
from holotable.domain.rulesets.d6.state.effects import (
    ROUND,
    Doubled,
    in_combat,
    trait,
    traits,
)

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6

Actions = Annotated[int, Meta(ge=1, le=100)]


class Effort(Action, frozen=True, kw_only=True):
    """An action that is rolled for."""

    character_points: Annotated[
        int, Meta(ge=0, le=MOST_DICE, description="Each adds a die to the roll.")
    ] = 0
    force_point: Annotated[bool, Meta(description="Doubles the skill's dice.")] = False
    actions: Annotated[
        Actions | None,
        Meta(description="Declares the actions for the round, this among them and upkeep aside."),
    ] = None
    modifier: Annotated[
        GmOnly[BonusText | None], Meta(description="The GM's bonus or penalty, such as -1D.")
    ] = None

    def odds(self, view: View[D6]) -> Odds:
        rolls = tuple(self.roll_odds(view))
        success = _all_succeed(rolls)
        note = "" if success is not None else "There is no number in sight to roll against."
        aided = self.character_points or self.force_point
        unaided = _all_succeed(self._unaided().roll_odds(view)) if aided else success
        cost = (Term(what, str(number)) for what, number in self.cost(view).items() if number)
        return Odds(success, rolls, unaided, note, tuple(cost))

    def cost(self, view: View[D6]) -> dict[str, int]:
        character = view.character(self.character)
        actions = self.round_after(character).taken - round_of(character).taken
        return {
            "Actions": actions if view.game.combat_of(character) else 0,
            "Character Points": self.character_points,
            "Force Points": int(self.force_point),
        }

    def roll_odds(self, view: View[D6]) -> Iterable[RollOdds]:
        """The odds of each roll that must succeed."""
        raise NotImplementedError

    def round_after(self, character: Character, cost: int = 1) -> Round:
        return round_of(character).acting(cost, self.actions)

    def load(self, rules: D6, character: Character, cost: int = 1) -> Load:
        return load_of(rules, character, self.round_after(character, cost))

    def dice_pool(self, rules: D6, character: Character, task: Task) -> DicePool:
        pool = pool_for(rules, character, task)
        return pool.plus("GM", read_bonus(self.modifier, "modifier")) if self.modifier else pool

    def require_actions(self, character: Character, cost: int = 1) -> None:
        so_far = round_of(character)
        if self.actions is not None and so_far.declared not in (None, self.actions):
            raise already_declared(character)
        after = self.round_after(character, cost)
        if cost and after.declared is not None and after.taken > after.declared:
            raise Refusal(
                "no_actions_left",
                f"That takes {cost} of {character.name}'s actions, with "
                f"{max(0, after.declared - so_far.taken)} of the {after.declared} declared left.",
            )

    def require_points(self, character: Character, force_point_cost: int = 0) -> None:
        if self.force_point and trait(character, Doubled):
            raise Refusal("points_clash", "Only one Force Point can be spent in a round.")
        points.require_character_points(character, self.character_points)
        points.require_force_points(character, self.force_point + force_point_cost)

    def require_single(self, rules: D6, character: Character, pool: DicePool) -> None:
        """Refuse an action of one roll if the character lacks the action, points or dice."""
        self.require_actions(character)
        self.require_points(character)
        require_dice(rules, character, pool, self.character_points)

    def begin(self, play: Play[D6], who: str, on: str, cost: int = 1) -> None:
        """Use up the actions and the Force Point. Build the pool first, since this changes it."""
        keep_round(play, who, self.round_after(play.character(who), cost))
        if self.force_point:
            points.double(play, who, on)

    def _unaided(self) -> Self:
        return replace(self, character_points=0, force_point=False)


class GroupEffort(Effort, frozen=True, kw_only=True):
    """An action that several characters may take in one command, each with her own roll."""

    others: Annotated[
        Characters, Meta(description="Others who do the same. Any who cannot are passed over.")
    ] = ()

    @property
    def actors(self) -> tuple[str, ...]:
        return self.character, *self.others

    def able(self, view: View[D6], require: Callable[[Character], object]) -> list[Character]:
        """Those who meet a requirement. If none does, the first one's refusal stands for all."""
        able, refusals = [], []
        for character in view.characters(self.actors):
            try:
                require(character)
            except Refusal as refusal:
                refusals.append(refusal)
            else:
                able.append(character)
        if not able:
            raise refusals[0]
        return able


def already_declared(character: Character) -> Refusal:
    declared = round_of(character).declared
    return Refusal("already_declared", f"{character.name} declared {declared} for this round.")


def require_able(
    rules: D6, character: Character, *, awake_is_enough: bool = False, attacking: str | None = None
) -> None:
    if reason := wounds.hindrance(rules, character, awake_is_enough=awake_is_enough):
        raise Refusal("cannot_act", f"{character.name} {reason}.")
    for hooks in rules.hooks:
        hooks.require_able(character, attacking)


def require_focus(rules: D6, character: Character, skills: Collection[str]) -> None:
    """While she concentrates on one skill, she may use no other."""
    for effect, modify in traits(character, Modify):
        if not (modify.is_focus and modify.skills):
            continue
        sheet = rules.sheet(character)
        used = {name for key in skills for name in (key, score_of(rules, sheet, key).skill)}
        if used.isdisjoint(modify.skills):
            raise Refusal(
                "concentrating",
                f"Under {effect.name}, {character.name} can only use {modify.skills[0]}.",
            )


def require_dice(rules: D6, character: Character, pool: DicePool, character_points: int) -> None:
    if pool.code.dice < 1:
        terms = ", ".join(f"{term.source} {term.value}" for term in pool.terms)
        raise Refusal("no_dice", f"{character.name} has less than 1D to roll: {terms}.")
    limit_dice(pool.code.dice + character_points)
    if character_points and not pool.point_limit:
        raise Refusal("points_clash", "Character Points cannot go on a roll with a Force Point.")
    if character_points > (room := point_room(rules, pool)):
        raise Refusal("too_many_points", f"That roll takes {room} Character Points at most.")


def taking_time(actors: Iterable[str], plan: Plan, seconds: int = ROUND) -> Plan:
    """Outside combat an action is a round of its own, or longer, on each actor's clock."""
    actors = tuple(actors)

    def resolve(play: Play[D6]) -> None:
        had = {who: play.character(who).effects for who in actors}
        idle = [who for who in actors if not in_combat(play, who)]
        for who in actors:
            play.close_offers(who)
        plan(play)
        for who in actors:
            for hooks in play.rules.hooks:
                hooks.after_action(play, who, had[who])
        for who in idle:
            for hooks in play.rules.hooks:
                hooks.after_action_out_of_combat(play, who, had[who])
            play.pass_time(who, seconds)

    return resolve


def _all_succeed(rolls: Iterable[RollOdds]) -> float | None:
    chances = [each.success for each in rolls]
    return None if None in chances else prod(each or 0.0 for each in chances)
