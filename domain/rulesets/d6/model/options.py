"""A D6 table's options, and the scales on which difficulties are given."""

from functools import lru_cache
from typing import Annotated, Literal, get_args

from msgspec import Meta

from holotable.domain.api import BaseOptions, Form

Band = Literal["very_easy", "easy", "moderate", "difficult", "very_difficult", "heroic"]
BANDS: tuple[Band, ...] = get_args(Band)
Number = Annotated[int, Meta(ge=0, le=1_000)]
_INITIALS = dict(zip(("VE", "E", "M", "D", "VD", "H"), BANDS, strict=True))
Difficulty = Number | Annotated[Band, Meta(extra={"aliases": _INITIALS})]
WildDie = Literal["complication", "drop_highest", "plain", "off"]

Range = Literal["point_blank", "short", "medium", "long"]
RANGES: dict[Range, Band] = {
    "point_blank": "very_easy",
    "short": "easy",
    "medium": "moderate",
    "long": "difficult",
}

_PROXIMITY_ALIASES = {
    "touch": "touching",
    "line of sight": "in_sight",
    "in line of sight": "in_sight",
    "within 100m": "within_100_m",
    "within 10km": "within_10_km",
    "within 1000km": "within_1000_km",
    "within 1,000 km": "within_1000_km",
    "same star system": "same_system",
    "not in the same star system": "beyond",
}
Proximity = Annotated[
    Literal[
        "touching",
        "in_sight",
        "within_100_m",
        "within_10_km",
        "within_1000_km",
        "same_planet",
        "same_system",
        "beyond",
    ],
    Meta(extra={"aliases": _PROXIMITY_ALIASES}),
]
PROXIMITIES: dict[Proximity, int] = {
    "touching": 0,
    "in_sight": 2,
    "within_100_m": 5,
    "within_10_km": 7,
    "within_1000_km": 10,
    "same_planet": 15,
    "same_system": 20,
    "beyond": 30,
}

_RELATIONSHIP_ALIASES = {
    "spouse": "close_kin",
    "close relatives": "close_kin",
    "close friend": "close_friends",
    "friend": "friends",
    "acquaintance": "acquaintances",
    "slight acquaintance": "slight_acquaintances",
    "known by reputation": "by_reputation",
    "stranger": "strangers",
    "complete strangers": "strangers",
    "stranger of another species": "strangers_of_another_species",
}
Relationship = Annotated[
    Literal[
        "close_kin",
        "close_friends",
        "friends",
        "acquaintances",
        "slight_acquaintances",
        "met_once",
        "by_reputation",
        "strangers",
        "strangers_of_another_species",
    ],
    Meta(extra={"aliases": _RELATIONSHIP_ALIASES}),
]
RELATIONSHIPS: dict[Relationship, int] = {
    "close_kin": 0,
    "close_friends": 2,
    "friends": 5,
    "acquaintances": 7,
    "slight_acquaintances": 10,
    "met_once": 12,
    "by_reputation": 15,
    "strangers": 20,
    "strangers_of_another_species": 30,
}


class BandValues(Form, frozen=True):
    """The number that each difficulty stands for."""

    very_easy: Number = 5
    easy: Number = 10
    moderate: Number = 15
    difficult: Number = 20
    very_difficult: Number = 25
    heroic: Number = 35


class Options(BaseOptions, frozen=True):
    difficulty_mode: Annotated[
        Literal["per_power", "flat"],
        Meta(description="Each power's own table, or 10, 15 and 20 by the number of its skills."),
    ] = "per_power"
    band_values: BandValues = BandValues()
    wild_die: Annotated[
        WildDie, Meta(description="What a 1 on the Wild Die does, or off for no Wild Die.")
    ] = "complication"
    fp_scope: Annotated[
        Literal["roll", "round"], Meta(description="What one Force Point doubles.")
    ] = "roll"
    cp_limits: Annotated[
        Literal["none", "book"],
        Meta(description="The book allows 2 Character Points on most rolls, and 5 on some."),
    ] = "none"
    auto_dsp: Annotated[bool, Meta(description="Trying a dark power gives a Dark Side Point.")] = (
        True
    )
    dark_side_lure: Annotated[
        bool, Meta(description="Each Dark Side Point adds 1D to Force skills, until the fall.")
    ] = False
    upkeep: Annotated[
        Literal["per_skill", "per_power"],
        Meta(description="The actions that a power costs in each round that it is kept up."),
    ] = "per_skill"
    sense_on_parry: Annotated[
        bool, Meta(description="Lightsaber Combat adds Sense to parries as well as attacks.")
    ] = False
    dim_table: Annotated[
        Literal["standard", "alternate"], Meta(description="The table for Dim Another's Senses.")
    ] = "standard"
    blind_penalty: Annotated[
        int, Meta(ge=0, le=100, description="The dice that a blind character loses on attacks.")
    ] = 4

    def number(self, difficulty: Difficulty) -> int:
        if isinstance(difficulty, int):
            return difficulty
        value: int = getattr(self.band_values, difficulty)
        return value


@lru_cache(maxsize=1_024)
def in_words(key: str | int) -> str:
    """`very_easy` is Very easy, and `melee-parry` is Melee parry."""
    return str(key).replace("_", " ").replace("-", " ").capitalize()
