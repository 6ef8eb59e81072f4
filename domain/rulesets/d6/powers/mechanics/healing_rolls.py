"""`healing_rolls`: natural healing rolls that need no rest."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from holotable.domain.api import (
    Character,
    Choice,
    Effect,
    Plan,
    Play,
    Problem,
    Refusal,
    RollOdds,
    View,
)
from holotable.domain.rulesets.d6.combat.ranges import require_reach
from holotable.domain.rulesets.d6.health import natural_healing
from holotable.domain.rulesets.d6.model.die_codes import known
from holotable.domain.rulesets.d6.model.mechanics import (
    HealingRolls,
)
from holotable.domain.rulesets.d6.model.pack_problems import bad_bonus
from holotable.domain.rulesets.d6.powers.handler import POINTS, Handler, Scope
from holotable.domain.rulesets.d6.rolls import rolling
from holotable.domain.rulesets.d6.rolls.action import (
    Effort,
    require_dice,
    taking_time,
)
from holotable.domain.rulesets.d6.rolls.dice_pool import (
    DicePool,
    Task,
)
from holotable.domain.rulesets.d6.state import effects, wounds
from holotable.domain.rulesets.d6.state.effects import (
    MINUTE,
    held,
    trait,
)

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6


class HealingRoll(Effort, frozen=True):
    """Take one of the healing rolls that a power has granted. It takes a minute."""

    def check(self, view: View[D6]) -> Plan:
        patient = view.character(self.character)
        effect, granted = self._granted(patient)
        if view.game.combat_of(patient):
            raise Refusal("in_combat", "A healing roll takes a minute, so not during a combat.")
        if wounds.level_of(patient) not in natural_healing.RECOVERY:
            raise Refusal("no_effect", f"{patient.name} has no wound to heal.")
        healer = held(effect).source
        awake = (e.id for e in view.cast(patient.scene) if not wounds.is_senseless(view.rules, e))
        if healer and healer not in awake:
            raise Refusal(
                "out_of_reach",
                f"Whoever gave {effect.name} must be there, and awake.",
            )
        if healer:
            require_reach(patient, view.character(healer), "a healer's touch")
        pool = self._pool(view.rules, patient)
        self.require_points(patient)
        require_dice(view.rules, patient, pool, self.character_points)

        def resolve(play: Play[D6]) -> None:
            if granted.rolls > 1:
                left = replace(granted, rolls=granted.rolls - 1)
                changed = effects.swap_trait(effect, granted, left)
                changed = replace(changed, note=play.rules.note_on(held(changed).traits))
                play.change_effect(patient.id, changed, f"Rolls left: {left.rolls}")
            else:
                play.end_effect(patient.id, effect, "The last roll is taken")
            self.begin(play, patient.id, "Healing")
            natural_healing.healing_roll(play, patient.id, pool, self.character_points)

        return taking_time(self.actors, resolve, MINUTE)

    def roll_odds(self, view: View[D6]) -> Iterator[RollOdds]:
        patient = view.character(self.character)
        pool = self._pool(view.rules, patient)
        target = natural_healing.healing_target(wounds.level_of(patient))
        yield rolling.odds_of(view.rules, pool, self.character_points, target)

    def _granted(self, patient: Character) -> tuple[Effect, HealingRolls]:
        if found := trait(patient, HealingRolls):
            return found
        raise Refusal("not_active", f"{patient.name} has no healing roll in hand. Rest brings one.")

    def _pool(self, rules: D6, patient: Character) -> DicePool:
        effect, granted = self._granted(patient)
        pool = self.dice_pool(
            rules, patient, Task("strength", "healing", force_point=self.force_point)
        )
        return pool.plus(effect.name, known(granted.bonus)).called("Healing")


class HealingRollsHandler(Handler[HealingRolls]):
    kinds = (HealingRolls,)
    commands = (HealingRoll,)
    needs_source = True  # the healer must be there for each roll

    def phrase(self, rule: HealingRolls) -> str:
        return f"healing rolls at {rule.bonus}, with no rest: {rule.rolls}"

    def problems(self, rule: HealingRolls, scope: Scope) -> Iterator[Problem]:
        return bad_bonus("bonus", rule.bonus)

    def choices(self, character: Character) -> Iterator[Choice]:
        if trait(character, HealingRolls):
            yield Choice("Take a healing roll", "Active", HealingRoll(character.id), POINTS)
