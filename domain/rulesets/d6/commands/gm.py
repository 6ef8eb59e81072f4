"""What the GM does to a character: injuries, hazards, effects and Dark Side Points."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from msgspec import Meta

from holotable.domain import api
from holotable.domain.api import (
    SELDOM_NEEDED,
    CharacterId,
    Consequence,
    Name,
    Plan,
    Play,
    Refusal,
    Slug,
    SquadConsequence,
    View,
)
from holotable.domain.rulesets.d6.combat import damage
from holotable.domain.rulesets.d6.combat.damage import KeepsPowers
from holotable.domain.rulesets.d6.health import injury
from holotable.domain.rulesets.d6.model.blows import Blow, Injury
from holotable.domain.rulesets.d6.model.die_codes import BonusText, CodeText, read_bonus, read_code
from holotable.domain.rulesets.d6.model.mechanics import Condition, Harm, Modify, Purpose
from holotable.domain.rulesets.d6.model.options import Difficulty
from holotable.domain.rulesets.d6.model.sheet import Attribute
from holotable.domain.rulesets.d6.rolls import rolling
from holotable.domain.rulesets.d6.rolls.dice_pool import DicePool, skill_named
from holotable.domain.rulesets.d6.state import effects, points, wounds
from holotable.domain.rulesets.d6.state.effects import Held, Trait

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6


class Injure(SquadConsequence, frozen=True, kw_only=True):
    """Injure a character. It adds to earlier wounds, and drops powers, as a hit would."""

    level: Injury
    reason: Name = "An injury"
    keeps_powers: Annotated[KeepsPowers, SELDOM_NEEDED] = False

    def check(self, view: View[D6]) -> Plan:
        _require_alive(view, self.subjects)

        def resolve(play: Play[D6]) -> None:
            for who in self.subjects:
                injury.injure(play, who, self.level, self.reason, self.keeps_powers)

        return resolve


class Hazard(SquadConsequence, frozen=True, kw_only=True):
    """Roll damage from a fall, a blast or radiation. It is resisted as a hit would be."""

    damage: CodeText
    harm: Annotated[
        Harm, Meta(description="A bolt or ambient energy can be absorbed, by the right power.")
    ] = "physical"
    stun: bool = False
    ignores_armour: bool = False
    reason: Name = "A hazard"
    keeps_powers: Annotated[KeepsPowers, SELDOM_NEEDED] = False
    farther_out: Annotated[
        dict[CharacterId, CodeText],
        Meta(max_length=100, description="Those in a blast's outer zones, each with the damage."),
        SELDOM_NEEDED,
    ] = {}
    intensity: Annotated[
        Difficulty | None,
        Meta(
            description="The Control total that it takes to absorb ambient energy. By default, "
            "that of the row which the reason names, such as Radiation storm."
        ),
        SELDOM_NEEDED,
    ] = None

    @property
    def subjects(self) -> tuple[str, ...]:
        return *super().subjects, *self.farther_out

    def check(self, view: View[D6]) -> Plan:
        _require_alive(view, self.subjects)
        codes = dict.fromkeys(self.subjects, read_code(self.damage, "damage"))
        codes |= {who: read_code(each, "farther_out") for who, each in self.farther_out.items()}
        blow = Blow(
            self.reason, self.harm, self.stun, self.ignores_armour, keeps_powers=self.keeps_powers
        )._replace(intensity=self.intensity)
        if self.intensity is not None and self.harm != "ambient":
            raise Refusal("bad_field", "An `intensity` is for a `harm` that is ambient.")

        def resolve(play: Play[D6]) -> None:
            for who, code in codes.items():
                if wounds.level_of(play.character(who)) != "killed":
                    pool = DicePool.of(self.reason, code).called("Damage taken")
                    damage.deal(play, who, blow, rolling.roll(play, who, "damage", pool).total)

        return resolve


class GiveDarkSidePoint(Consequence, frozen=True):
    """Give a Dark Side Point, and roll to see whether the character turns. See also atone."""

    reason: Name = "An evil deed"

    def check(self, view: View[D6]) -> Plan:
        view.character(self.character)
        return lambda play: points.gain_dark_side_point(play, self.character, self.reason)


class AddEffect(api.AddEffect, frozen=True):
    """Put an effect of the GM's own on a character. It may change rolls, or give a condition."""

    bonus: Annotated[
        BonusText | None,
        Meta(description="Such as +1D or -2. It goes on all actions, unless it is narrowed."),
    ] = None
    skills: Annotated[tuple[Name, ...], Meta(max_length=50, description="Only these skills.")] = ()
    attribute: Annotated[
        Attribute | None, Meta(description="Only this attribute and its skills.")
    ] = None
    rolls: Annotated[
        tuple[Purpose, ...], Meta(max_length=20, description="Only these kinds of roll.")
    ] = ()
    condition: Annotated[Slug | None, Meta(description="Held while the effect lasts.")] = None

    def data(self, view: View[D6]) -> Held:
        traits: list[Trait] = []
        if self.bonus is not None:
            sheet = view.rules.sheet(view.character(self.character))
            skills = tuple(skill_named(view.rules, sheet, each) for each in self.skills)
            read_bonus(self.bonus, "bonus")
            traits.append(
                Modify(self.bonus, rolls=self.rolls, skills=skills, attribute=self.attribute)
            )
        elif self.skills or self.attribute or self.rolls:
            raise Refusal("missing_input", "Give the `bonus` that goes on those rolls.")
        if self.condition in wounds.LEVELS:
            raise Refusal("bad_field", "A wound does not run out. Use injure or adjust.")
        if self.condition:
            traits.append(Condition(self.condition))
        return Held(tuple(traits))

    def amounts(self, view: View[D6]) -> str:
        return view.rules.note_on(e for e in self.data(view).traits if isinstance(e, Modify))

    def check(self, view: View[D6]) -> Plan:
        begin = super().check(view)

        def resolve(play: Play[D6]) -> None:
            begin(play)
            if self.condition:
                play.set_condition(self.character, self.condition, True, self.reason)
                wounds.note_change(play, self.character)

        return resolve


def reconcile(play: Play[D6], who: str) -> None:
    """After a change by hand, the newest wound level stands and lifted conditions stay lifted."""
    why = "The GM changed it"
    levels = [each for each in play.character(who).conditions if each in wounds.LEVELS[1:]]
    for earlier in levels[:-1]:
        play.set_condition(who, earlier, False, why)
    character = play.character(who)
    was = (character.recall("body", wounds.Body) or wounds.Body()).level
    if was != wounds.level_of(character):
        wounds.follow_level(play, who, was, why)
        character = play.character(who)
    for effect in character.effects:
        if not set(effects.conditions_of(effect)) <= set(character.conditions):
            play.end_effect(who, effect, why)


def _require_alive(view: View[D6], victims: tuple[str, ...]) -> None:
    """One of them is enough. The dead among a squad are passed over."""
    found = view.characters(victims)
    if all(wounds.level_of(each) == "killed" for each in found):
        raise Refusal("no_effect", f"{found[0].name} is dead.")
