"""Powers that are kept up: what an injury does to them, and making one last longer."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from msgspec import Meta
from msgspec.structs import replace

from holotable.domain.api import (
    Action,
    AtTime,
    Character,
    Effect,
    Name,
    Odds,
    Plan,
    Play,
    Refusal,
    Term,
    View,
)
from holotable.domain.rulesets.d6.hooks import Hooks
from holotable.domain.rulesets.d6.model.blows import ChartResult
from holotable.domain.rulesets.d6.model.sheet import CHARACTER_POINTS, ForceSkill
from holotable.domain.rulesets.d6.powers.attempt import attempt, succeeded, task_for, with_count
from holotable.domain.rulesets.d6.powers.use import Results, Use, use_behind
from holotable.domain.rulesets.d6.rolls.dice_pool import DicePool, pool_for
from holotable.domain.rulesets.d6.state import effects
from holotable.domain.rulesets.d6.state.action_count import load_of, round_of
from holotable.domain.rulesets.d6.state.effects import ROUND, Raising, held, traits
from holotable.domain.rulesets.d6.state.points import require_character_points

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6


class Extend(Action, frozen=True):
    """Make a power such as Enhance Attribute last a round longer for each Character Point."""

    power: Name
    points: Annotated[int, Meta(ge=1, le=1_000)] = 1

    def follows_from(self, view: View[D6]) -> int | None:
        effect = view.character(self.character).effect(view.rules.content.power_named(self.power))
        return effect.entry if effect else None

    def check(self, view: View[D6]) -> Plan:
        character = view.character(self.character)
        key = view.rules.content.power_named(self.power)
        effect = character.effect(key)
        if not (effect and held(effect).extendable and isinstance(effect.until, AtTime)):
            name = view.rules.content.powers[key].name
            raise Refusal("not_active", f"{character.name} has no {name} that points can extend.")
        require_character_points(character, self.points)
        until = replace(effect.until, clock=effect.until.clock + self.points * ROUND)

        def resolve(play: Play[D6]) -> None:
            play.spend(character.id, CHARACTER_POINTS, self.points, f"Extending {effect.name}")
            why = f"{self.points} more round{'s' * (self.points > 1)}"
            play.change_effect(character.id, replace(effect, until=until), why)

        return resolve

    def odds(self, view: View[D6]) -> Odds:
        return Odds(None, (), cost=(Term("Character Points", str(self.points)),))


class Upkeep(Hooks):
    def on_shaken(self, play: Play[D6], who: str, result: ChartResult) -> None:
        """Her powers drop, except those that are rolled again after an injury."""
        victim = play.character(who)
        own = effects.kept_up(victim)
        dropped = [
            effect for effect in own if not (held(effect).rolls_again or held(effect).steady)
        ]
        dropped += [effect for effect, _ in traits(victim, Raising)]
        effects.end_all(play, who, dropped, "Dropped by the injury")
        for effect in own:
            if held(effect).rolls_again:
                _roll_again(play, who, effect, who)
        for effect in victim.effects:
            if effect.parent and held(effect).rolls_again:
                for user in play.cast():
                    for parent in (each for each in user.effects if each.id == effect.parent):
                        _roll_again(play, user.id, parent, who)


def new_rolls(play: Play[D6], who: str, effect: Effect, use: Use) -> Results:
    """Roll a power that is already up. It is no action, and the power gives it no help."""

    def pool_of(user: Character, skill: ForceSkill) -> DicePool:
        load = load_of(play.rules, user, round_of(user))
        unaided = replace(user, effects=tuple(e for e in user.effects if e.id != effect.id))
        return with_count(pool_for(play.rules, unaided, task_for(use, skill, load)), use, skill)

    return attempt(play, who, use, use.power.checks, pool_of, {})


def _roll_again(play: Play[D6], who: str, effect: Effect, hurt: str) -> None:
    """The new roll, and the rest of the round, feel the injury in full."""
    use = use_behind(play.rules, play.character(who), effect)
    if not (use and succeeded(new_rolls(play, who, effect, use))):
        play.end_effect(who, effect, "The new roll failed")
        return
    for hooks in play.rules.hooks:
        hooks.on_renewed(play, hurt, effect)
