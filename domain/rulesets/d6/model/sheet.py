"""A D6 character."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Annotated, Literal, get_args

from msgspec import Meta

from holotable.domain.api import (
    LISTED,
    SELDOM_NEEDED,
    STARTING_VALUE,
    Amount,
    ArmedSheet,
    Character,
    Form,
    Name,
    slug,
)
from holotable.domain.rulesets.d6.model.die_codes import CodeText
from holotable.domain.rulesets.d6.model.options import Difficulty, Relationship

FORCE_POINTS = "force_points"
CHARACTER_POINTS = "character_points"
DARK_SIDE_POINTS = "dark_side_points"

Attribute = Literal["dexterity", "knowledge", "mechanical", "perception", "strength", "technical"]
ForceSkill = Literal["control", "sense", "alter"]
ATTRIBUTES: tuple[Attribute, ...] = get_args(Attribute)
FORCE_SKILLS: tuple[ForceSkill, ...] = get_args(ForceSkill)
ABBREVIATIONS = {name[:end]: name for name in ATTRIBUTES for end in (3, 4)}  # dex, mech
AttributeName = Annotated[Attribute, Meta(extra={"aliases": ABBREVIATIONS})]
AVERAGE = "2D"
USUAL_MOVE = 10

Defence = Literal["when_it_helps", "dodge", "parry", "none"]
SUGGESTED_DEFENCE: Defence = "when_it_helps"  # for forms and importers
Resistance = Literal["best", "control", "perception"]

FARTHEST = 100_000
SkillName = Annotated[Name, Meta(extra_json_schema={"choices_of": "skills"})]
Metres = Annotated[int, Meta(ge=1, le=FARTHEST)]


class Specialisation(Form, frozen=True):
    skill: Annotated[SkillName, Meta(description="The skill that it narrows.")]
    dice: Annotated[CodeText, Meta(description="The whole code, or +1D for a die above the skill.")]


class Zone(Form, frozen=True):
    """One ring of a blast."""

    radius: Annotated[Metres, Meta(description="Its far edge, in metres from the centre.")]
    damage: CodeText


class Weapon(Form, frozen=True, omit_defaults=True):
    skill: Annotated[SkillName, Meta(description="The skill or specialisation that wields it.")]
    damage: Annotated[CodeText, Meta(description="Such as 4D, or STR+1D.")]
    adds_strength: Annotated[
        bool, Meta(description="Its damage is added to Strength."), SELDOM_NEEDED
    ] = False
    melee: Annotated[
        bool | None, Meta(description="By default, as its skill says."), SELDOM_NEEDED
    ] = None
    energy: Annotated[
        bool | None, Meta(description="By default, as its skill says."), SELDOM_NEEDED
    ] = None
    difficulty: Annotated[
        Difficulty, Meta(description="To land a blow that nobody parries."), SELDOM_NEEDED
    ] = "easy"
    ranges: Annotated[
        tuple[Metres, ...],
        Meta(max_length=3, description="The far ends of short, medium and long range, in metres."),
        SELDOM_NEEDED,
    ] = ()
    blast: Annotated[
        tuple[Zone, ...],
        Meta(max_length=10, description="A grenade's zones, from the centre outwards."),
        SELDOM_NEEDED,
    ] = ()

    def bad_distances(self) -> Iterator[tuple[str, str]]:
        """Each field whose distances are out of order, with what to do about it."""
        if self.ranges and (len(self.ranges) != 3 or not rising(self.ranges)):
            yield (
                "ranges",
                "Give the far ends of short, medium and long range, each beyond the last.",
            )
        if not rising(zone.radius for zone in self.blast):
            yield "blast", "Each zone must end beyond the last."


def rising(distances: Iterable[int]) -> bool:
    return all(near < far for near, far in pairwise((0, *distances)))


class Armour(Form, frozen=True):
    name: Name = "Armour"
    physical: Annotated[CodeText, Meta(description="Added against physical damage.")] = "0D"
    energy: Annotated[CodeText, Meta(description="Added against energy damage.")] = "0D"
    penalty: Annotated[CodeText, Meta(description="Taken from Dexterity and its skills.")] = "0D"


class Sheet(ArmedSheet, frozen=True):
    attributes: Annotated[
        dict[Name, CodeText],
        Meta(
            max_length=20,
            description="Dexterity, Knowledge, Mechanical, Perception, Strength and Technical. "
            "One that is left out is 2D.",
        ),
    ] = {}
    skills: Annotated[
        dict[Name, CodeText],
        Meta(
            max_length=300,
            description="With Control, Sense and Alter. Give the whole code, or +1D for a die "
            "above the attribute.",
        ),
    ] = {}
    specialisations: Annotated[dict[Name, Specialisation], Meta(max_length=100)] = {}
    skill_attributes: Annotated[
        dict[Name, AttributeName],
        Meta(max_length=300, description="The attribute of each skill that no pack lists."),
        SELDOM_NEEDED,
    ] = {}
    force_sensitive: bool = False
    powers: Annotated[tuple[Name, ...], Meta(max_length=300), LISTED] = ()
    force_points: Annotated[
        Amount | None,
        Meta(description="By default 1, or 2 if Force-sensitive."),
        STARTING_VALUE,
        SELDOM_NEEDED,
    ] = None
    character_points: Annotated[Amount, STARTING_VALUE, SELDOM_NEEDED] = 5
    dark_side_points: Annotated[Amount, STARTING_VALUE, SELDOM_NEEDED] = 0
    weapons: Annotated[dict[Name, Weapon], Meta(max_length=100), LISTED] = {}
    weapon: Annotated[
        Name | None,
        Meta(description="The one in hand: one of those above, or one from a pack."),
        SELDOM_NEEDED,
    ] = None
    armour: Annotated[Armour | None, LISTED] = None
    defence: Annotated[
        Defence,
        Meta(
            description="What is done when attacked. A reaction replaces the difficulty, "
            "so it helps only if its average roll is higher.",
            extra_json_schema={"suggested": SUGGESTED_DEFENCE},
        ),
        SELDOM_NEEDED,
    ] = "dodge"
    resists_with: Annotated[
        Resistance, Meta(description="What is rolled against a power."), SELDOM_NEEDED
    ] = "best"
    unwilling: Annotated[
        bool, Meta(description="Resists even the powers that a friend would allow."), SELDOM_NEEDED
    ] = False
    refuses_lure: Annotated[
        bool,
        Meta(description="Takes no dice from the dark side, which makes powers harder."),
        SELDOM_NEEDED,
    ] = False
    droid: Annotated[
        bool,
        Meta(description="Repaired and not healed, and passed by powers for the living."),
        SELDOM_NEEDED,
    ] = False
    relationships: Annotated[
        dict[Name, Relationship],
        Meta(
            max_length=500,
            description="How well other characters are known.",
            extra_json_schema={"keyed_by_character": True},
        ),
        SELDOM_NEEDED,
    ] = {}
    lessons: Annotated[
        dict[ForceSkill, Amount],
        Meta(description="Pips gained in each Force skill that have not yet bought a power."),
        SELDOM_NEEDED,
    ] = {}
    move: Annotated[Amount, Meta(description="Metres in a round, at a walk.")] = USUAL_MOVE

    @property
    def owned(self) -> dict[str, Weapon]:
        return self.weapons

    @property
    def armour_name(self) -> str | None:
        return self.armour.name if self.armour else None

    @property
    def worn(self) -> Armour | None:
        return self.armour if self.armour_worn else None

    def relationship_to(self, other: Character) -> Relationship | None:
        """By id, or else by name. The sheet may have been written before the other one joined."""
        names = {slug(name) or name for name in (other.id, other.name)}
        named = (each for key, each in self.relationships.items() if (slug(key) or key) in names)
        return self.relationships.get(other.id) or next(named, None)
