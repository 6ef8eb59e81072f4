"""What a test achieved. When it gives stunt points, this is kept for the stunts to build on."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Literal

from msgspec import Struct
from msgspec.structs import replace

from holotable.domain.api import Character, Play, Rolled
from holotable.domain.rulesets.age.model.content import Content, Power, Stunt
from holotable.domain.rulesets.age.model.sheet import STUNT_POINTS, Weapon
from holotable.domain.rulesets.age.rolls.ability_tests import stunt_points

if TYPE_CHECKING:
    from holotable.domain.rulesets.age.ruleset import AGE

_LATEST = "deed"  # a key of stored memory, so it cannot be renamed


class Means(Struct, frozen=True):
    """What an attack is made with."""

    name: str
    weapon: Weapon
    halvings: int = 0
    defense: int = 0  # added to the target's
    total: int | None = None  # the attack roll, when a power's own test serves as one


class Blow(Struct, frozen=True):
    """Damage on its way to someone."""

    name: str
    target: str
    rolled: int
    halvings: int = 0
    penetrating: bool = False

    @property
    def damage(self) -> int:
        """Each halving rounds down, and comes before armour."""
        return max(0, self.rolled) >> self.halvings


class Hit(Struct, frozen=True):
    """An attack that has met its target's Defense."""

    attacker: str
    meets: int  # the highest Defense that it would have met
    ranged: bool
    blow: Blow


class Miss(Struct, frozen=True):
    target: str
    meets: int


class Reached(Struct, frozen=True):
    target: str
    resisted: bool = False  # and so takes half


class Attempt(Struct, frozen=True, omit_defaults=True):
    """One test and what it did. Whoever sees the user's sheet sees this, so it holds no number
    from another character's sheet.
    """

    user: str
    kind: Literal["power", "attack", "test"] = "test"
    power: str | None = None
    targets: tuple[str, ...] = ()
    thing: str | None = None
    untrained: bool = False
    took_action: bool = False
    means: Means | None = None
    reached: tuple[Reached, ...] = ()
    blows: tuple[Blow, ...] = ()  # those that landed
    misses: tuple[Miss, ...] = ()
    stopped: Hit | None = None  # what an interrupt kept off her
    blind: bool = False  # whether her player was kept from seeing it
    turn_began: bool = False  # whether her turn has started since
    private_entry: int | None = None  # its entry, if it was kept from the table
    turned: tuple[Hit, ...] = ()  # her hits that an interrupt stopped, and may yet send back
    spaces: int | None = None  # how far she chose to move her targets, if not the most
    ruled_distance: int | None = None  # the GM's spaces to them, in place of the map's

    def power_in(self, content: Content) -> Power | None:
        return content.powers.get(self.power or "")

    def stunts_in(self, content: Content) -> dict[str, Stunt]:
        if self.kind == "power":
            power = self.power_in(content)
            return power.stunts if power else {}
        return content.attack_stunts if self.kind == "attack" else content.test_stunts


def latest_attempt(character: Character) -> Attempt:
    """Points that the GM gave by hand count as those of a plain test."""
    return character.recall(_LATEST, Attempt) or Attempt(character.id)


def was_blind(character: Character) -> bool:
    return _LATEST in character.blind or latest_attempt(character).blind


def award_points(play: Play[AGE], attempt: Attempt, rolled: Rolled) -> None:
    points, blind = stunt_points(rolled), not play.seen_by(attempt.user)
    if points and blind and attempt.kind == "test":
        # Nothing else of such a test shows on a sheet, and the points would give away its result.
        text = f"The blind test gives {points} stunt points, for the GM to apply."
        play.tell(attempt.user, text, {"stunt_points": points}, to="gm")
    elif points:
        play.change(attempt.user, STUNT_POINTS, points, f"Doubles on {rolled.label}")
        entry = play.seq if play.in_private else None
        play.remember(attempt.user, _LATEST, replace(attempt, blind=blind, private_entry=entry))


def forfeit_points(play: Play[AGE], character: str) -> None:
    """Stunt points are spent at once or not at all."""
    held = play.character(character).pools[STUNT_POINTS].value
    play.change(character, STUNT_POINTS, -held, "Not spent")
    play.remember(character, _LATEST, None)


def follow_turned(play: Play[AGE], attempt: Attempt, change: Callable[[Hit], Hit]) -> Attempt:
    """A stunt has changed hits that were stopped. Whoever sends one on sends it as it now is."""
    turned = tuple(map(change, attempt.turned))
    for before, after in zip(attempt.turned, turned, strict=True):
        defender = play.character(before.blow.target)
        answer = latest_attempt(defender)
        if after != before == answer.stopped:
            _revise(play, defender, replace(answer, stopped=after))
    return replace(attempt, turned=turned)


def note_turn_start(play: Play[AGE], character: str) -> None:
    """Points from an interrupt can still be spent, but not on what would have ended by now."""
    known = play.character(character)
    if attempt := known.recall(_LATEST, Attempt):
        _revise(play, known, replace(attempt, turn_began=True))


def _revise(play: Play[AGE], user: Character, attempt: Attempt) -> None:
    play.remember(user.id, _LATEST, attempt, _LATEST in user.veiled, blind=attempt.blind)
