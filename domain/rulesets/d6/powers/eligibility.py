"""Who may use a power, and when."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Literal

from holotable.domain.api import (
    AtTime,
    Character,
    Cooldown,
    CooldownBegan,
    CooldownEnded,
    Formula,
    Play,
    Refusal,
    farthest,
    slug,
)
from holotable.domain.rulesets.d6.model.mechanics import StayAwake
from holotable.domain.rulesets.d6.model.pack_schema import Power
from holotable.domain.rulesets.d6.model.sheet import DARK_SIDE_POINTS, FORCE_SKILLS
from holotable.domain.rulesets.d6.powers.difficulty import wound_row
from holotable.domain.rulesets.d6.powers.facts import facts_of
from holotable.domain.rulesets.d6.powers.use import Request, Use
from holotable.domain.rulesets.d6.rolls.dice_pool import score_of
from holotable.domain.rulesets.d6.state import wounds
from holotable.domain.rulesets.d6.state.effects import ROUND, Fading, trait
from holotable.domain.rulesets.d6.state.points import has_fallen

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6

Retry = Literal["next_combat", "next_day"]

_UNTIL: dict[Retry, str] = {
    "next_combat": "until the combat ends",
    "next_day": "until the day ends",
}


def repertoire(rules: D6, character: Character) -> Iterator[tuple[str, Power]]:
    """The powers that she has learned, and those that the flat mode lets her try unlearned."""
    sheet, flat = rules.sheet(character), rules.options.difficulty_mode == "flat"
    trained = {skill for skill in FORCE_SKILLS if score_of(rules, sheet, skill).code.dice}
    for key, power in rules.content.powers.items():
        open_to_her = key in sheet.powers or (flat and power.untrained)
        if open_to_her and trained.issuperset(power.checks):
            yield key, power


def require_known(rules: D6, user: Character, key: str) -> None:
    power, sheet = rules.content.powers[key], rules.sheet(user)
    if key not in sheet.powers and not (
        rules.options.difficulty_mode == "flat" and power.untrained
    ):
        raise Refusal("not_learned", f"{user.name} has not learned {power.name}.")
    for skill in power.checks:
        if not score_of(rules, sheet, skill).code.dice:
            raise Refusal("no_dice", f"{power.name} needs {skill}, and {user.name} has none.")
    if power.side == "swayed" and not user.pools[DARK_SIDE_POINTS].value:
        raise Refusal("wrong_side", f"{power.name} needs at least one Dark Side Point.")
    if power.side == "not_fallen" and has_fallen(user):
        raise Refusal("wrong_side", f"{power.name} is closed to those who have fallen.")


def require_emergency(user: Character, power: Power, fighting: bool) -> None:
    """The moment for a power that works while she is down."""
    if power.usable == "alive" and wounds.level_of(user) == "killed":
        raise Refusal("cannot_act", f"{user.name} is dead.")
    clinging = fighting and trait(user, Fading) and not trait(user, StayAwake)
    if power.usable == "alive" and clinging:
        raise Refusal("cannot_act", f"{user.name} is passing out, and must first stay conscious.")
    if power.usable == "just_hurt" and not just_hurt(user):
        raise Refusal("too_late", f"{power.name} works in the round of an injury, or the next.")
    if power.usable == "fading":
        fading = trait(user, Fading)
        if not fading or trait(user, StayAwake) or wounds.UNCONSCIOUS in user.conditions:
            raise Refusal("no_effect", f"{power.name} is for someone who is about to pass out.")
        until = fading[0].until
        if isinstance(until, AtTime) and until.clock - user.clock > ROUND:
            raise Refusal("too_soon", f"{user.name} can try {power.name} at the next round.")


def require_wound_row(power: Power, patient: Character | None) -> None:
    if power.by_wound and patient and patient.sheet is not None and not wound_row(power, patient):
        hurt = wounds.hurt_of(patient).replace("_", " ")
        raise Refusal("no_effect", f"{power.name} cannot help {patient.name}, who is {hurt}.")


def require_needs(rules: D6, user: Character, use: Use, targets: Iterable[Character]) -> None:
    facts = facts_of(rules, use, {"user": user, "target": farthest(user, targets)}, {})
    for need in use.power.needs:
        if not Formula.read(need.holds).value(facts):
            raise Refusal("need_unmet", f"{use.power.name}: {need.otherwise}")


def require_ready(user: Character, request: Request) -> None:
    if spent := user.cooldown(request.power) or user.cooldown(_lock_key(request)):
        raise Refusal("not_ready", f"{user.name} cannot try {spent.name} again {spent.note}.")


def lock(play: Play[D6], who: str, power: Power, request: Request, until: Retry) -> None:
    key = _lock_key(request) if until == "next_day" else request.power
    play.emit(CooldownBegan(who, Cooldown(key, power.name, _UNTIL[until])))


def unlock(play: Play[D6], who: str, reached: Retry) -> None:
    """A lock lasts as its power's `retry` says. One whose power has gone ends with the day."""
    for spent in play.game.characters[who].cooldowns:
        power = play.rules.content.powers.get(spent.power)
        if (power is not None and power.retry == "next_combat") == (reached == "next_combat"):
            play.emit(CooldownEnded(who, spent.power))


def just_hurt(character: Character) -> bool:
    return character.clock < wounds.body_of(character).fresh_until


def _lock_key(request: Request) -> str:
    """A power that may be tried once a day may be tried once on each target."""
    return "-on-".join([request.power, *map(slug, request.targets)])
