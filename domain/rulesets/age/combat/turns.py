"""A turn is a major and a minor action, or two minor ones."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Literal

from msgspec import Meta

from holotable.domain.api import (
    SELDOM_NEEDED,
    Action,
    Character,
    GmOnly,
    Note,
    Odds,
    Plan,
    Play,
    Refusal,
    Term,
    View,
)
from holotable.domain.rulesets.age.combat.wounds import require_standing
from holotable.domain.rulesets.age.model.conditions import PRONE
from holotable.domain.rulesets.age.model.content import Timing
from holotable.domain.rulesets.age.rolls.attempt import forfeit_points

if TYPE_CHECKING:
    from holotable.domain.rulesets.age.ruleset import AGE

_TAKEN = "actions"


class TurnAction(Action, frozen=True, kw_only=True):
    """Something that, in a combat, uses part of the character's turn."""

    free: Annotated[
        GmOnly[bool],
        Meta(description="For the GM: it takes no action, and may come out of turn."),
        SELDOM_NEEDED,
    ] = False

    def booking(self, view: View[AGE], timing: Timing) -> Timing:
        """Refuse unless she has such an action left. Return what to `book`."""
        character = view.character(self.character)
        require_standing(character)
        combat = view.game.combat_of(character)
        if self.free or not combat or timing in ("free", "interrupt"):
            return "free"
        if combat.turn != character.id:
            raise Refusal(
                "not_your_turn",
                f"It is not {character.name}'s turn. The GM can make it a `free` action.",
            )
        if timing not in actions_left(character):
            raise Refusal(
                "no_action_left",
                f"{character.name} has no {timing} action left. "
                "A turn is a major and a minor action, or two minor ones.",
            )
        return timing

    def cost(self, view: View[AGE], timing: Timing) -> tuple[Term, ...]:
        booked = self.booking(view, timing)
        return () if booked == "free" else (Term("Action", booked),)

    def cost_alone(self, view: View[AGE], timing: Timing) -> Odds | None:
        """The odds of an action that has no roll."""
        cost = self.cost(view, timing)
        return Odds(None, (), cost=cost) if cost else None


class TakeAction(TurnAction, frozen=True):
    """Use an action on something that needs no roll, such as moving or standing up."""

    action: Annotated[
        Literal["minor", "major", "stand_up"], Meta(description="Standing up is a minor action.")
    ] = "minor"
    manner: Annotated[Note, Meta(description="What is done.")] = ""

    def check(self, view: View[AGE]) -> Plan:
        character = view.character(self.character)
        standing_up = self.action == "stand_up"
        timing = self.booking(view, self._timing)
        if standing_up and PRONE not in character.conditions:
            raise Refusal("no_change", f"{character.name} is not prone.")
        does = "stands up" if standing_up else f"takes a {self.action} action"

        def resolve(play: Play[AGE]) -> None:
            book(play, character.id, timing)
            how = f": {self.manner}" if self.manner else "."
            play.tell(character.id, f"{character.name} {does}{how}", {"action": self.action})
            if standing_up:
                play.set_condition(character.id, PRONE, False, "Stood up")

        return resolve

    def odds(self, view: View[AGE]) -> Odds | None:
        return self.cost_alone(view, self._timing)

    @property
    def _timing(self) -> Timing:
        return "major" if self.action == "major" else "minor"


def actions_left(character: Character) -> tuple[Timing, ...]:
    """The kinds of action that she could take next."""
    taken = _taken(character)
    if len(taken) >= 2:
        return ()
    return ("minor",) if "major" in taken else ("major", "minor")


def actions_in_words(character: Character) -> str:
    if not _taken(character):
        return "major and minor"
    return " or ".join(actions_left(character)) or "none"


def book(play: Play[AGE], character: str, timing: Timing) -> None:
    forfeit_points(play, character)
    if timing != "free":
        _set_taken(play, character, [*_taken(play.character(character)), timing])


def rebook(play: Play[AGE], character: str, timing: Timing) -> None:
    """Her latest action turns out to have been of another kind."""
    earlier = _taken(play.character(character))[:-1]
    _set_taken(play, character, earlier if timing == "free" else [*earlier, timing])


def end_turn(play: Play[AGE], character: str) -> None:
    forfeit_points(play, character)
    _set_taken(play, character, [])


def _taken(character: Character) -> list[str]:
    return character.recall(_TAKEN, list[str]) or []


def _set_taken(play: Play[AGE], character: str, taken: list[str]) -> None:
    play.remember(character, _TAKEN, taken or None, secret=False)
