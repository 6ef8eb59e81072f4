"""Tending the hurt: first aid, repairs and proper treatment."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, ClassVar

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
from holotable.domain.rulesets.d6.combat.ranges import require_reach
from holotable.domain.rulesets.d6.commands.roll import target_at
from holotable.domain.rulesets.d6.health import natural_healing
from holotable.domain.rulesets.d6.model.mechanics import Heal, Level, Stasis
from holotable.domain.rulesets.d6.model.options import Band, Difficulty, in_words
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

_STABILISING: dict[Hurt, Band] = {"mortally_wounded": "moderate"}
_EASING: dict[Hurt, Band] = {
    "stunned": "very_easy",
    "wounded": "easy",
    "wounded_twice": "easy",
    "incapacitated": "moderate",
    "mortally_wounded": "difficult",
}


class _Care(Effort, frozen=True):
    """A roll to tend someone, at a difficulty that goes by her injury."""

    skill: ClassVar[str]

    target: Annotated[CharacterId | None, Meta(description="By default, whoever gives it.")] = None
    difficulty: GmOnly[Difficulty | None] = None

    def usual_difficulty(self, rules: D6, patient: Character) -> Band | None:
        """None if this can do nothing for her."""
        raise NotImplementedError

    def no_use(self, rules: D6, patient: Character) -> str:
        raise NotImplementedError

    def tend(self, play: Play[D6], who: str) -> None:
        raise NotImplementedError

    def check(self, view: View[D6]) -> Plan:
        medic, patient = view.character(self.character), self._patient(view)
        require_able(view.rules, medic)
        if self.difficulty is None:
            require_reach(medic, patient, in_words(self.skill).lower())
        require_focus(view.rules, medic, [self.skill])
        pool = self._pool(view.rules, medic)
        self.require_single(view.rules, medic, pool)
        if patient.sheet is not None and not self._target(view.rules, patient):
            if self.target is None:
                raise Refusal(
                    "missing_input", f"{self.no_use(view.rules, patient)} Name a `target`."
                )
            raise Refusal("no_effect", self.no_use(view.rules, patient))

        def resolve(play: Play[D6]) -> None:
            target = self._target(play.rules, play.character(patient.id))
            if target is None:
                play.tell(medic.id, self.no_use(play.rules, play.character(patient.id)))
                return
            self.begin(play, medic.id, in_words(self.skill))
            if rolling.roll(play, medic.id, "skill", pool, target, self.character_points).success:
                self.tend(play, patient.id)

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
        task = Task(self.skill, load=self.load(rules, medic), force_point=self.force_point)
        return self.dice_pool(rules, medic, task)

    def _target(self, rules: D6, patient: Character) -> Target | None:
        usual = self.usual_difficulty(rules, patient)
        if usual is None:
            return None
        return target_at(rules, usual if self.difficulty is None else self.difficulty)


class FirstAid(_Care, frozen=True):
    """Stop someone's death rolls for an hour, or with a medpac ease the injury by a level."""

    skill: ClassVar[str] = "first-aid"

    medpac: bool = False

    def usual_difficulty(self, rules: D6, patient: Character) -> Band | None:
        if rules.sheet(patient).droid:
            return None
        return (_EASING if self.medpac else _STABILISING).get(wounds.hurt_of(patient))

    def no_use(self, rules: D6, patient: Character) -> str:
        if rules.sheet(patient).droid:
            return f"{patient.name} is a droid, and needs repair."
        if self.medpac:
            return f"A medpac can do nothing for {patient.name}."
        return f"{patient.name} is not dying. Any other injury needs a medpac."

    def tend(self, play: Play[D6], who: str) -> None:
        if self.medpac:
            natural_healing.heal(play, who, Heal(levels=1, stuns=True), "A medpac")
        else:
            _stabilise(play, who, "Stabilised", HOUR)


class Repair(_Care, frozen=True):
    """Ease a droid's damage by a level, with the droid repair skill."""

    skill: ClassVar[str] = "droid-repair"

    def usual_difficulty(self, rules: D6, patient: Character) -> Band | None:
        return _EASING.get(wounds.hurt_of(patient)) if rules.sheet(patient).droid else None

    def no_use(self, rules: D6, patient: Character) -> str:
        if not rules.sheet(patient).droid:
            return f"{patient.name} is not a droid."
        destroyed = wounds.level_of(patient) == "killed"
        return f"{patient.name} {'is beyond' if destroyed else 'needs no'} repair."

    def tend(self, play: Play[D6], who: str) -> None:
        natural_healing.heal(play, who, Heal(levels=1, stuns=True), "Repairs")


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
