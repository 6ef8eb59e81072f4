"""An AGE character, and an AGE table's options."""

import re
from typing import Annotated, Literal, get_args

from msgspec import Meta

from holotable.domain.api import (
    LISTED,
    SELDOM_NEEDED,
    Amount,
    ArmedSheet,
    BaseOptions,
    Form,
    Name,
    slug,
)

HEALTH = "health"
STUNT_POINTS = "stunt_points"
_BASE_SPEED = 10

Ability = Literal[
    "accuracy",
    "communication",
    "constitution",
    "dexterity",
    "fighting",
    "force",
    "intelligence",
    "perception",
    "strength",
    "willpower",
]
Degree = Literal["none", "novice", "journeyman", "master"]
ABILITIES: tuple[Ability, ...] = get_args(Ability)
DEGREES: tuple[Degree, ...] = get_args(Degree)

Bonus = Annotated[int, Meta(ge=-100, le=100)]
Rating = Annotated[int, Meta(ge=0, le=100)]
Names = Annotated[tuple[Name, ...], Meta(max_length=200)]
FormulaText = Annotated[str, Meta(max_length=100)]


class Abilities(Form, frozen=True):
    accuracy: Bonus = 0
    communication: Bonus = 0
    constitution: Bonus = 0
    dexterity: Bonus = 0
    fighting: Bonus = 0
    force: Bonus = 0
    intelligence: Bonus = 0
    perception: Bonus = 0
    strength: Bonus = 0
    willpower: Bonus = 0

    def of(self, ability: str) -> int:
        return int(getattr(self, ability))


class Weapon(Form, frozen=True):
    damage: Annotated[
        FormulaText, Meta(description="Dice, numbers and abilities, such as 2d6 + strength.")
    ] = "1d6"
    ranged: bool = False
    ability: Annotated[
        Ability | None,
        Meta(description="What it attacks with. By default Accuracy if ranged, else Fighting."),
        SELDOM_NEEDED,
    ] = None
    focus: Annotated[Name | None, Meta(description="The focus that helps its attacks.")] = None
    bonus: Annotated[Bonus, Meta(description="Added to its attack rolls."), SELDOM_NEEDED] = 0
    penetrating: Annotated[bool, Meta(description="Its damage ignores armour."), SELDOM_NEEDED] = (
        False
    )
    trained: Annotated[
        bool,
        Meta(description="If not, its attacks take the penalty and do half damage."),
        SELDOM_NEEDED,
    ] = True


class Sheet(ArmedSheet, frozen=True):
    abilities: Abilities = Abilities()
    focuses: Annotated[Names, Meta(description="Each gives +2, or +3 if listed twice.")] = ()
    talent: Annotated[
        Degree | None, Meta(description="The degree in Force Sensitive. Powers need novice.")
    ] = "none"
    trained: Annotated[
        Names, Meta(description="The power groups used with no penalty."), LISTED
    ] = ()
    health: Annotated[Amount, Meta(description="Health when unhurt.")] = 30
    defense: Annotated[Rating | None, Meta(description="By default 10 + Dexterity + shield.")] = (
        None
    )
    shield: Annotated[Rating, Meta(description="Added to Defense, unless that is given.")] = 0
    armour: Annotated[Rating, Meta(description="Taken off the damage of each hit.")] = 0
    weapons: Annotated[dict[Name, Weapon], Meta(max_length=50)] = {}
    weight_kg: Annotated[
        Amount, Meta(description="Some powers move only so much."), SELDOM_NEEDED
    ] = 80
    move: Annotated[
        Amount | None, Meta(description="Speed, in yards. By default 10 + Dexterity.")
    ] = None

    @property
    def owned(self) -> dict[str, Weapon]:
        return self.weapons

    @property
    def armour_name(self) -> str | None:
        return "armour" if self.armour else None

    @property
    def speed(self) -> int:
        return _BASE_SPEED + self.abilities.dexterity if self.move is None else self.move

    def has_degree(self, degree: Degree) -> bool:
        return DEGREES.index(self.talent or "none") >= DEGREES.index(degree)

    def focus_bonus(self, focus: str) -> int:
        return (0, 2, 3)[min(2, self.focuses.count(focus_id(focus)))]


class Options(BaseOptions, frozen=True):
    recharge_timing: Annotated[
        Literal["turn_start", "after_use"],
        Meta(description="Whether the first recharge die waits for a turn, or follows the use."),
    ] = "turn_start"
    recharge_on_failure: Annotated[
        bool, Meta(description="A power whose test fails is spent all the same.")
    ] = True
    untrained_penalty: Annotated[
        Bonus, Meta(description="Taken off an untrained test, whether written as 2 or -2.")
    ] = 2


def focus_id(name: str) -> str:
    """People write "Willpower (Self-Discipline)" for the focus self-discipline."""
    within = re.fullmatch(r"[^()]*\(([^()]+)\)\s*", name)
    return slug(within[1] if within else name) or name


def titled(key: str) -> str:
    return key.replace("-", " ").title()
