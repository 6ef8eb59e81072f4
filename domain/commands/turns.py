"""Passing the turn on: by the GM, by its own player, or by another once it has waited too long."""

from typing import Annotated, Any, Self

from msgspec import Meta
from msgspec.structs import replace

from holotable.domain.commands.combat import FightersAdvance
from holotable.domain.commands.player_run import require_unset
from holotable.domain.events.game import TurnSkipped
from holotable.domain.plugin import real_time, turn_order
from holotable.domain.plugin.resolution import Plan, Play
from holotable.domain.plugin.view import View
from holotable.domain.refusal import Refusal
from holotable.domain.state.game import Combat
from holotable.domain.validation.fields import CharacterId, Characters


class NextTurn(FightersAdvance, frozen=True):
    """Pass the turn on. After the last character, the next round begins."""

    past: Annotated[
        Characters, Meta(description="A squad that has acted together. Its turns pass as well.")
    ] = ()
    turn_of: Annotated[
        CharacterId | None, Meta(description="Only if the turn is this character's.")
    ] = None
    skip: Annotated[bool, Meta(description="Say that the turn has waited too long.")] = False

    def is_open_to_players(self, view: View[Any]) -> bool:
        return super().is_open_to_players(view) or bool(view.rules.options.turn_wait_hours)

    def permit_player(self, view: View[Any]) -> None:
        require_unset(past=self.past)
        own, (_, combat) = self.own_fighters(view), self.fight(view)
        self._require_turn(view, combat)
        if combat.turn in own and view.rules.options.players_run_scenes and not self.skip:
            return
        whose = f"{view.character(combat.turn).name}'s" if combat.turn else "someone else's"
        due = real_time.skip_from(view.game, combat)
        if due is None:
            raise Refusal("not_your_turn", f"It is {whose} turn.")
        if view.now and (left := real_time.seconds_between(view.now, due)) > 0:
            wait = real_time.minutes_in_words(-(-left // 60))
            raise Refusal("not_your_turn", f"It is {whose} turn. It can be skipped in {wait}.")

    def meant(self, view: View[Any]) -> Self:
        view.characters(self.past)  # not in the check: the turn passes even if one is amended away
        meant = super().meant(view)
        if view.seat.is_gm:
            return meant
        # Stored with whose turn it was, so that no amendment can make it end another's.
        turn = self.fight(view)[1].turn
        return replace(meant, turn_of=turn, skip=self.skip or turn not in view.seat.characters)

    def check(self, view: View[Any]) -> Plan:
        scene, combat = self.fight(view)
        self._require_turn(view, combat)
        if combat.turn and not (self.turn_of or view.seat.is_gm) and self.skip:
            raise Refusal("not_your_turn", "The turn has passed on.")

        def resolve(play: Play[Any]) -> None:
            if self.skip:
                play.emit(TurnSkipped(scene, combat.turn))
            turn_order.next_turn(play, scene, self.past)

        return resolve

    def _require_turn(self, view: View[Any], combat: Combat) -> None:
        if self.turn_of not in (None, combat.turn):
            name = view.character(self.turn_of).name
            raise Refusal("not_your_turn", f"It is not {name}'s turn any more.")
