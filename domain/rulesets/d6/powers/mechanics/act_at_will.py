"""`act_at_will`: she chooses her place in the order of a combat."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, ClassVar

from msgspec import Meta

from holotable.domain.api import (
    Action,
    Ask,
    Character,
    CharacterId,
    Choice,
    Plan,
    Play,
    Refusal,
    View,
    set_order,
)
from holotable.domain.rulesets.d6.model.mechanics import (
    ActAtWill,
)
from holotable.domain.rulesets.d6.powers.handler import Handler
from holotable.domain.rulesets.d6.powers.use import (
    total_behind,
)
from holotable.domain.rulesets.d6.state.effects import (
    trait,
)

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6


class ChoosePlace(Action, frozen=True):
    """Under Combat Sense, choose when you act. You cannot pass a user who rolled higher."""

    always_public: ClassVar[bool] = True

    before: Annotated[CharacterId | None, Meta(description="By default, last of all.")] = None

    def check(self, view: View[D6]) -> Plan:
        character = view.character(self.character)
        combat = view.game.combat_of(character)
        if combat is None:
            raise Refusal("not_in_combat", f"{character.name} is not in a combat.")
        if not trait(character, ActAtWill):
            raise Refusal(
                "not_active", character.say("No power lets {name} choose when {they} act{s}.")
            )
        if self.before and view.characters((character.id, self.before))[1].id not in combat.order:
            raise Refusal(
                "not_in_combat", character.say("`before` must name someone in {their} combat.")
            )

        def resolve(play: Play[D6]) -> None:
            combat = play.game.combat_of(character)  # with hidden combatants, unlike the view's
            assert combat, "the check found a combat"
            order = [each for each in combat.order if each != character.id]
            place = order.index(self.before) if self.before else len(order)
            own = _rank(play.character(character.id)) or 0
            for ahead in range(place, combat.order.index(character.id)):
                if (_rank(play.character(order[ahead])) or 0) > own:
                    place = ahead + 1
            for behind in reversed(range(combat.order.index(character.id), place)):
                if (_rank(play.character(order[behind])) or 0) > own:
                    place = behind
            set_order(play, character.scene, [*order[:place], character.id, *order[place:]])

        return resolve


class ActAtWillHandler(Handler[ActAtWill]):
    kinds = (ActAtWill,)
    commands = (ChoosePlace,)

    def reads_total(self, rule: ActAtWill) -> bool:
        return True

    def phrase(self, rule: ActAtWill) -> str:
        return "chooses when to act"

    def choices(self, character: Character) -> Iterator[Choice]:
        if trait(character, ActAtWill):
            command = ChoosePlace(character.id)
            yield Choice("Choose when to act", "Active", command, (Ask("before"),))

    def initiative_rank(self, character: Character) -> int | None:
        return _rank(character)


def _rank(character: Character) -> int | None:
    """The roll that ranks her among those who choose when to act, if she is one."""
    found = trait(character, ActAtWill)
    return (total_behind(character, found[0]) or 0) if found else None
