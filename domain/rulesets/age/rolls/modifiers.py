"""What lasting effects do to tests, Defense and armour. The sheet and the dice both read this."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from holotable.domain.api import Breakdown, Character, Effect, GmOnly, Play, Term
from holotable.domain.rulesets.age.model.sheet import Ability, Bonus, Sheet

Modifier = Annotated[GmOnly[Bonus], Meta(description="For the GM: added to the test.")]


class Modifiers(Struct, frozen=True, omit_defaults=True):
    """The `data` of an effect."""

    tests: int = 0
    abilities: tuple[Ability, ...] = ()  # if any, the only tests that it helps
    creatures: tuple[str, ...] = ()  # with `thing`: if any, only tests with or on these
    thing: str | None = None
    tests_against: int = 0
    defense: int = 0
    armour: int = 0
    once: bool = False


class Score(Breakdown[int], frozen=True):
    """A bonus to a test, a Defense or an armour rating."""

    value: int = 0
    used_up: tuple[tuple[str, Effect], ...] = ()  # effects that count only once, with their bearers

    def with_effect(self, bearer: Character, effect: Effect, value: int) -> Score:
        score = self.plus(effect.name, value)
        if value and effect.data.get("once"):
            return replace(score, used_up=(*score.used_up, (bearer.id, effect)))
        return score

    def use_up(self, play: Play[Any]) -> None:
        for bearer, effect in self.used_up:
            play.end_effect(bearer, effect, "Used up")

    def meet(self, play: Play[Any], bearer: str, key: str) -> None:
        """Use up one-time effects in a Defense or armour that an attack has just met.

        The attack's stunts must meet the same figure, so it is remembered. It goes on the
        bearer, since it may be her secret.
        """
        play.remember(bearer, key, self.value if self.used_up else None, secret=False)
        self.use_up(play)

    def as_met(self, bearer: Character, key: str) -> int:
        kept = bearer.recall(key, int)
        return self.value if kept is None else kept


def modifiers_on(character: Character) -> Iterator[tuple[Effect, Modifiers]]:
    for effect in character.effects:
        yield effect, msgspec.convert(effect.data, Modifiers)


def defense(sheet: Sheet, character: Character) -> Score:
    if sheet.defense is None:
        score = Score.of("Base", 10).showing("Dexterity", sheet.abilities.dexterity)
        score = score.plus("Shield carried", sheet.shield)
    else:
        score = Score.of("Base", sheet.defense)
    for effect, modifiers in modifiers_on(character):
        score = score.with_effect(character, effect, modifiers.defense)
    return score


def armour(sheet: Sheet, character: Character) -> Score:
    score = Score.of("Base", sheet.armour if sheet.armour_worn else 0)
    for effect, modifiers in modifiers_on(character):
        score = score.with_effect(character, effect, modifiers.armour)
    return score


def in_words(terms: Iterable[Term]) -> str:
    return ", ".join(f"{term.source} {term.value}" for term in terms)
