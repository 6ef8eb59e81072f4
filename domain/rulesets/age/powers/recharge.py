"""A use spends a power. A d6 at the start of each of its owner's turns may restore it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from holotable.domain.api import (
    Character,
    Cooldown,
    CooldownBegan,
    CooldownEnded,
    Dice,
    Play,
    RechargeTicked,
    Refusal,
    Term,
)
from holotable.domain.rulesets.age.model.content import Power
from holotable.domain.rulesets.age.powers.talent import USE_THE_FORCE

if TYPE_CHECKING:
    from holotable.domain.rulesets.age.ruleset import AGE

OVER = "The encounter is over"

_STEPPED_OUT = "stepped_out"


def require_ready(user: Character, key: str, power: Power) -> None:
    if user.cooldown(key):
        raise Refusal(
            "recharging",
            f"{user.name}'s {power.name} is spent. It comes back with a recharge roll at the start "
            "of a turn, when the combat ends, or when time passes outside one.",
        )


def cost(power: Power) -> tuple[Term, ...]:
    return (Term("Spent until a recharge die of", f"{power.recharge}+"),) if power.recharge else ()


def spend(play: Play[AGE], user: str, key: str, power: Power, success: bool) -> None:
    options = play.rules.options
    if power.recharge and (success or options.recharge_on_failure):
        cooldown = Cooldown(key, power.name, f"Recharges on {power.recharge}+")
        play.emit(CooldownBegan(user, cooldown, why=power.name))
        if options.recharge_timing == "after_use":
            _tick(play, user, key, power)


def tick_all(play: Play[AGE], character: str) -> None:
    for spent in play.character(character).cooldowns:
        if power := play.rules.content.powers.get(spent.power):
            _tick(play, character, spent.power, power)


def restore_all(play: Play[AGE], character: str) -> None:
    play.remember(character, _STEPPED_OUT, None)
    for spent in play.character(character).cooldowns:
        if spent.power != USE_THE_FORCE:
            play.emit(CooldownEnded(character, spent.power, why=OVER))


def leave_combat(play: Play[AGE], character: str) -> None:
    """Stepping out of a fight that goes on restores nothing yet, since she could step back in."""
    known = play.character(character)
    if play.game.scenes[known.scene].combat and known.cooldowns:
        play.remember(character, _STEPPED_OUT, True, secret=False)
    else:
        restore_all(play, character)


def leave_behind(play: Play[AGE], character: str) -> None:
    """The fight that she stepped out of is over, or in another scene."""
    if play.game.characters[character].recall(_STEPPED_OUT, bool):
        restore_all(play, character)


def _tick(play: Play[AGE], character: str, key: str, power: Power) -> None:
    needed = power.recharge or 1  # a pack may have taken the number away since
    # Which of her powers are ready is part of her sheet.
    secret = not play.character(character).sheet_is_public
    thrown = play.throw(character, f"recharge:{key}", Dice(1), secret=secret)
    label = f"{power.name} recharge"
    rolled = play.rolled(thrown, label, target=needed, success=thrown.total >= needed)
    play.emit(RechargeTicked(character, power=key, ready=bool(rolled.success), why="Recharge roll"))
