"""Tending the hurt: first aid, and proper treatment."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from msgspec import Meta

from holotable.domain.api import (
    Character,
    CharacterId,
    Consequence,
    GmOnly,
    Plan,
    Play,
    Refusal,
    RollOdds,
    View,
)
from holotable.domain.rulesets.d6.commands.roll import target_at
from holotable.domain.rulesets.d6.health import natural_healing
from holotable.domain.rulesets.d6.model.mechanics import Heal, Level, Stasis
from holotable.domain.rulesets.d6.model.options import Band, Difficulty
from holotable.domain.rulesets.d6.model.pack_schema import Hurt
from holotable.domain.rulesets.d6.rolls import rolling
from holotable.domain.rulesets.d6.rolls.action import (
    Effort,
    require_able,
    require_focus,
    taking_time,
)
from holotable.domain.rulesets.d6.rolls.dice_pool import DicePool, Task
from holotable.domain.rulesets.d6.rolls.rolling import Target
from holotable.domain.rulesets.d6.state import effects, wounds
from holotable.domain.rulesets.d6.state.effects import HOUR, Held, traits

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6

_FIRST_AID = "first-aid"
_STABILISING: dict[Hurt, Band] = {"mortally_wounded": "moderate"}
_MEDPAC: dict[Hurt, Band] = {
    "stunned": "very_easy",
    "wounded": "easy",
    "wounded_twice": "easy",
    "incapacitated": "moderate",
    "mortally_wounded": "difficult",
}


class FirstAid(Effort, frozen=True):
    """Stop someone's death rolls for an hour, or with a medpac ease her injury by a level."""

    target: Annotated[CharacterId | None, Meta(description="By default, herself.")] = None
    medpac: bool = False
    difficulty: GmOnly[Difficulty | None] = None

    def check(self, view: View[D6]) -> Plan:
        medic, patient = view.character(self.character), self._patient(view)
        require_able(view.rules, medic)
        require_focus(view.rules, medic, [_FIRST_AID])
        pool = self._pool(view.rules, medic)
        self.require_single(view.rules, medic, pool)
        if patient.sheet is not None and not self._target(view.rules, patient):
            if self.target is None:
                raise Refusal("missing_input", f"{self._no_use(patient)} Name a `target`.")
            raise Refusal("no_effect", self._no_use(patient))

        def resolve(play: Play[D6]) -> None:
            target = self._target(play.rules, play.character(patient.id))
            if target is None:
                play.tell(medic.id, self._no_use(patient))
                return
            self.begin(play, medic.id, "First aid")
            if not rolling.roll(
                play, medic.id, "skill", pool, target, self.character_points
            ).success:
                return
            if self.medpac:
                natural_healing.heal(play, patient.id, Heal(levels=1, stuns=True), "A medpac")
            else:
                _stabilise(play, patient.id, "Stabilised", HOUR)

        return taking_time(self.actors, resolve)

    def roll_odds(self, view: View[D6]) -> Iterator[RollOdds]:
        patient, pool = (
            self._patient(view),
            self._pool(view.rules, view.character(self.character)),
        )
        target = None if patient.sheet is None else self._target(view.rules, patient)
        yield rolling.odds_of(view.rules, pool, self.character_points, target)

    def _patient(self, view: View[D6]) -> Character:
        return view.character(self.target or self.character)

    def _pool(self, rules: D6, medic: Character) -> DicePool:
        task = Task(_FIRST_AID, load=self.load(rules, medic), force_point=self.force_point)
        return self.dice_pool(rules, medic, task)

    def _target(self, rules: D6, patient: Character) -> Target | None:
        hurt = wounds.hurt_of(patient)
        usual = (_MEDPAC if self.medpac else _STABILISING).get(hurt)
        if usual is None:
            return None
        return target_at(rules, usual if self.difficulty is None else self.difficulty)

    def _no_use(self, patient: Character) -> str:
        if self.medpac:
            return f"A medpac can do nothing for {patient.name}."
        return f"{patient.name} is not dying. Any other injury needs a `medpac`."


class Treat(Consequence, frozen=True):
    """Proper medical care. It stops death rolls for good, or heals to the `level` given."""

    level: Level | None = None

    def check(self, view: View[D6]) -> Plan:
        patient = view.character(self.character)
        level = wounds.level_of(patient)
        if self.level is None:
            if level != "mortally_wounded":
                raise Refusal("missing_input", f"{patient.name} is not dying, so give a `level`.")
            return lambda play: _stabilise(play, patient.id, "Under treatment", None)
        if wounds.LEVELS.index(self.level) > wounds.LEVELS.index(level):
            raise Refusal("no_effect", f"That is worse than {patient.name} is now. Use injure.")
        cure = Heal(to=self.level, stuns=True)
        return lambda play: natural_healing.heal(play, patient.id, cure, "Treatment")


def _stabilise(play: Play[D6], who: str, name: str, seconds: int | None) -> None:
    earlier = [effect for effect, each in traits(play.character(who), Stasis) if each.heals]
    if seconds and any(effect.until is None for effect in earlier):
        return
    effects.end_all(play, who, earlier, name)
    until = play.after_seconds(who, seconds) if seconds else None
    effects.begin(play, who, name, Held((Stasis(heals=True),)), until, note="No death rolls")
