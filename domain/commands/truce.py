"""Ending a fight: at the GM's word, or when the players in it agree."""

from typing import Annotated, Any, Self

from msgspec import Meta
from msgspec.structs import replace

from holotable.domain.commands.combat import FightersAdvance
from holotable.domain.events.game import EndAgreed, EndDeclined
from holotable.domain.plugin import turn_order
from holotable.domain.plugin.resolution import Plan, Play
from holotable.domain.plugin.view import View
from holotable.domain.refusal import Refusal
from holotable.domain.state.character import Character
from holotable.domain.state.game import Combat
from holotable.domain.validation.fields import Characters


class EndCombat(FightersAdvance, frozen=True):
    """End the combat."""

    agreeing: Annotated[
        Characters, Meta(description="If given, it ends only when the other players agree too.")
    ] = ()

    def permit_player(self, view: View[Any]) -> None:
        self.own_fighters(view)
        view.own(self.agreeing)

    def meant(self, view: View[Any]) -> Self:
        agreeing = self.agreeing or (() if view.seat.is_gm else self.own_fighters(view))
        for character in view.characters(agreeing):
            if character.npc:
                raise Refusal("bad_target", f"{character.name} is an NPC, with no player to agree.")
        return replace(super().meant(view), agreeing=agreeing)

    def check(self, view: View[Any]) -> Plan:
        scene, combat = self.fight(view)
        if not self.agreeing:
            return lambda play: turn_order.end(play, scene)
        for character in view.characters(self.agreeing):
            if character.id not in combat.order:
                raise Refusal("not_in_combat", f"{character.name} is not in this combat.")
        new = tuple(each for each in self.agreeing if each not in combat.agreed)
        others = [each.name for each in yet_to_agree(view, combat) if each.id not in new]
        if others and not new:
            raise Refusal("no_change", f"You have agreed already. It is up to {others[0]}.")

        def resolve(play: Play[Any]) -> None:
            if new:
                play.emit(EndAgreed(scene, new))
            if not others:
                turn_order.end(play, scene)

        return resolve


class FightOn(FightersAdvance, frozen=True):
    """Turn down an offer to end the fight, or take one back."""

    def permit_player(self, view: View[Any]) -> None:
        self.own_fighters(view)

    def check(self, view: View[Any]) -> Plan:
        scene, combat = self.fight(view)
        if not combat.agreed:
            raise Refusal("no_change", "Nobody has offered to end this fight.")
        return lambda play: play.emit(EndDeclined(scene))


def yet_to_agree(view: View[Any], combat: Combat) -> list[Character]:
    """NPCs have no say, and nor has anyone whom the seat knows to be dead or defeated."""
    others = (view.character(each) for each in combat.order if each not in combat.agreed)
    return [each for each in others if not (each.npc or turn_order.is_out(view.rules, each))]
