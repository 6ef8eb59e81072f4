"""Force Points and Dark Side Points."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from holotable.domain.api import Character, Dice, Play, Refusal, Term
from holotable.domain.rulesets.d6.model.sheet import (
    CHARACTER_POINTS,
    DARK_SIDE_POINTS,
    FORCE_POINTS,
)
from holotable.domain.rulesets.d6.state import effects
from holotable.domain.rulesets.d6.state.effects import Atoning, Doubled, Held, traits
from holotable.domain.rulesets.d6.state.wounds import FALLEN

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6

Grade = Literal["evil", "unheroic", "heroic", "dramatic"]

FORCE_POINT_CAP = 5  # for those who are not Force-sensitive
FALLEN_AT = 6
_SPENT = "spent:"


class Spent(Struct, frozen=True):
    """A Force Point that waits for the end of the adventure to be graded."""

    entry: int
    on: str
    grade: Grade | None = None


def require_character_points(character: Character, points: int) -> None:
    has = character.pools[CHARACTER_POINTS].value
    if has < points:
        raise Refusal(
            "not_enough_points",
            f"That needs {points} Character Point{'s' * (points > 1)}, "
            f"and {character.name} has {has}.",
        )


def require_force_points(character: Character, points: int) -> None:
    has = character.pools[FORCE_POINTS].value
    if has < points:
        needs = "a Force Point" if points == 1 else f"{points} Force Points"
        raise Refusal("not_enough_points", f"That needs {needs}, and {character.name} has {has}.")


def spend_force_point(play: Play[D6], who: str, on: str, grade: Grade | None = None) -> None:
    play.spend(who, FORCE_POINTS, 1, on)
    for hooks in play.rules.hooks:
        hooks.on_force_point_spent(play, who)
    if not play.character(who).npc:
        # A key for each, so that one spent in private stays private.
        key = f"{_SPENT}{play.seq}:{play.character(who).pools[FORCE_POINTS].value}"
        play.remember(who, key, Spent(play.seq, on, grade))


def double(play: Play[D6], who: str, on: str) -> None:
    """Pay for the Force Point that doubles a roll, or the whole round."""
    spend_force_point(play, who, on)
    if play.rules.options.fp_scope == "round":
        until = play.after_rounds(who, 1)
        effects.begin(play, who, "Force Point", Held((Doubled(),)), until, note="Doubles all dice")


def ungraded(character: Character) -> dict[str, Spent]:
    found = {
        key: character.recall(key, Spent) for key in character.memory if key.startswith(_SPENT)
    }
    return {key: spent for key, spent in found.items() if spent}


def gain_force_points(play: Play[D6], who: str, points: int, why: str) -> None:
    if lost := points - play.change(who, FORCE_POINTS, points, why):
        name = play.character(who).name
        text = f"{name} can hold {FORCE_POINT_CAP} Force Points, so {lost} more is lost."
        play.tell(who, text, {"lost": lost}, to="controller")


def has_fallen(character: Character) -> bool:
    """A sheet may start with too many points, and so without the condition."""
    return FALLEN in character.conditions or character.pools[DARK_SIDE_POINTS].value >= FALLEN_AT


def gain_dark_side_point(play: Play[D6], who: str, why: str) -> None:
    """She turns if one plain die comes up below her new total, and in any case at six."""
    for hooks in play.rules.hooks:
        hooks.on_dark_side_point(play, who)
    play.change(who, DARK_SIDE_POINTS, 1, why)
    character = play.character(who)
    effects.end_all(play, who, (effect for effect, _ in traits(character, Atoning)), why)
    total = character.pools[DARK_SIDE_POINTS].value
    if FALLEN in character.conditions:
        return
    if total < FALLEN_AT:
        thrown = play.throw(who, "turning", Dice(1), secret=not character.sheet_is_public)
        rolled = play.rolled(
            thrown,
            "Resisting the dark side",
            target=total,
            success=thrown.total >= total,
            terms=[Term("Turning", "1D")],
            target_terms=[Term("Dark Side Points", str(total))],
        )
        if rolled.success:
            return
    play.set_condition(who, FALLEN, True, "Turned to the dark side")
