"""Ability tests that are no attack and no power."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from msgspec import Meta
from msgspec.structs import replace

from holotable.domain.api import (
    Action,
    Character,
    CharacterId,
    Name,
    Odds,
    Plan,
    Play,
    Refusal,
    Rolled,
    View,
    by_initiative,
)
from holotable.domain.rulesets.age.model.conditions import is_down
from holotable.domain.rulesets.age.model.sheet import Ability
from holotable.domain.rulesets.age.rolls.ability_tests import AbilityTest, ability_test
from holotable.domain.rulesets.age.rolls.attempt import (
    Attempt,
    Reached,
    award_points,
    forfeit_points,
)
from holotable.domain.rulesets.age.rolls.modifiers import Modifier

if TYPE_CHECKING:
    from holotable.domain.rulesets.age.ruleset import AGE


class Roll(Action, frozen=True):
    """Make an ability test: against a target number, against someone, or for the GM to judge."""

    ability: Ability | None = None
    focus: Annotated[Name | None, Meta(description="It counts if it is on the sheet.")] = None
    difficulty: Annotated[
        Annotated[int, Meta(ge=1, le=100)] | None, Meta(description="The target number.")
    ] = None
    target: Annotated[CharacterId | None, Meta(description="Whom it is made against.")] = None
    opposed_by: Annotated[
        Ability | None, Meta(description="The ability with which the target opposes it.")
    ] = None
    opposing_focus: Name | None = None
    object: Annotated[Name | None, Meta(description="A thing that it is made with or on.")] = None
    modifier: Modifier = 0

    def check(self, view: View[AGE]) -> Plan:
        user = view.character(self.character)
        view.characters(self._targets)
        if self.target == user.id:
            raise Refusal("bad_target", f"The `target` must be someone other than {user.name}.")
        if self.opposed_by and not self.target:
            raise Refusal("missing_input", "An opposed test needs a `target` to oppose it.")
        if self.opposing_focus and not self.opposed_by:
            raise Refusal("missing_input", "Give the ability that the test is `opposed_by`.")
        if self.opposed_by and self.difficulty:
            raise Refusal("bad_field", "A test has a `difficulty` or is `opposed_by`, not both.")
        if self.opposed_by and is_down(other := view.character(self._targets[0])):
            raise Refusal(
                "defeated", f"{other.name} is in no state to oppose it. Give a `difficulty`."
            )
        return self._resolve

    def odds(self, view: View[AGE]) -> Odds:
        user, others = view.character(self.character), view.characters(self._targets)
        test = self._test(view.rules, user, others)
        own = test.odds(self.difficulty)
        if not self.opposed_by:
            note = test.stunt_note(self.difficulty) if self.difficulty else ""
            return Odds(own.success, (own,), note=note)
        if others[0].sheet is None:
            return Odds(None, (own,), note=f"You cannot see what {others[0].name} rolls.")
        opposing = self._opposing(view.rules, user, others[0])
        theirs = replace(opposing.odds(None), label=f"{others[0].name}: {opposing.label}")
        return Odds(test.chance_to_beat(opposing), (own, theirs))

    @property
    def _targets(self) -> tuple[str, ...]:
        return (self.target,) if self.target else ()

    def _test(self, rules: AGE, user: Character, others: Sequence[Character]) -> AbilityTest:
        test = ability_test(
            rules, user, self.ability, self.focus, against=others, thing=self.object
        )
        return test.plus("GM", self.modifier)

    def _opposing(self, rules: AGE, user: Character, other: Character) -> AbilityTest:
        return ability_test(rules, other, self.opposed_by, self.opposing_focus, against=[user])

    def _resolve(self, play: Play[AGE]) -> None:
        forfeit_points(play, self.character)
        user, others = play.character(self.character), [*map(play.character, self._targets)]
        test = self._test(play.rules, user, others)
        if self.opposed_by:
            rolled = _oppose(play, test, self._opposing(play.rules, user, others[0]))
        else:
            rolled = test.roll(play, "test", self.difficulty)
        reached = tuple(map(Reached, self._targets))
        attempt = Attempt(user.id, targets=self._targets, thing=self.object, reached=reached)
        award_points(play, attempt, rolled)


def initiative(play: Play[AGE], characters: Sequence[str]) -> list[str]:
    """A Dexterity (Initiative) test for each, with ties broken as in an opposed test."""
    standings = {}
    for character in map(play.character, characters):
        test = ability_test(play.rules, character, "dexterity", "initiative")
        standings[character.id] = test.standing(test.roll(play, "initiative", None).faces)
    return by_initiative(play, standings, ("on the higher stunt die", "on the higher Dexterity"))


def _oppose(play: Play[AGE], test: AbilityTest, opposing: AbilityTest) -> Rolled:
    ours = test.throw(play, "test")
    theirs = opposing.standing(opposing.roll(play, "oppose", None).faces)
    return test.announce(play, ours, theirs.total, test.standing(ours.faces) > theirs)
