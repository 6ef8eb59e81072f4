"""The vocabulary from which powers are made. docs/d6.md explains each word."""

from typing import Annotated, Literal

from msgspec import Meta

from holotable.domain.api import Form, Name, Note, Slug
from holotable.domain.rulesets.d6.model.die_codes import BonusText, CodeText
from holotable.domain.rulesets.d6.model.options import Difficulty, Number
from holotable.domain.rulesets.d6.model.sheet import Attribute, ForceSkill

Rounds = Annotated[int, Meta(ge=1, le=100_000)]
Few = Annotated[int, Meta(ge=1, le=100)]
Shift = Annotated[int, Meta(ge=-1_000, le=1_000)]
Side = Literal["user", "target"]

Purpose = Literal[
    "action",
    "attack",
    "defence",
    "power",
    "resistance",
    "damage",
    "toughness",
    "initiative",
    "healing",
]
Level = Literal[
    "healthy", "wounded", "wounded_twice", "incapacitated", "mortally_wounded", "killed"
]
# A bolt can be parried or absorbed one at a time. Ambient energy, such as radiation, goes on.
Harm = Literal["physical", "energy", "bolt", "ambient"]


class When(Form, frozen=True, omit_defaults=True):
    kind: tuple[Slug, ...] = ()
    degree: tuple[Slug, ...] = ()
    options: dict[Slug, str | bool] = {}
    times_difficulty: Few | None = None  # the last roll was at least this many times its target


class Mechanic(Form, frozen=True, kw_only=True, omit_defaults=True):
    on: Side = "user"
    when: When = When()


# These last as long as their power does.


class Modify(Mechanic, frozen=True, tag="modify"):
    """Changes the rolls that match every selector given. With none, it changes all actions."""

    bonus: BonusText = "+0"
    dice_of: ForceSkill | None = None
    lose_pips: Number = 0
    less_per_dark_side_point: Number = 0
    rolls: tuple[Purpose, ...] = ()
    skills: tuple[Slug, ...] = ()
    attribute: Attribute | None = None
    only: Literal["chosen_attribute", "chosen_skill", "against_targets"] | None = None
    opponents: tuple[str, ...] = ()  # filled in from the targets
    once: bool = False

    @property
    def is_focus(self) -> bool:
        """Whether it is a bonus for one task, which anything else would break."""
        return self.once and self.only == "chosen_skill"


class Condition(Mechanic, frozen=True, tag="condition"):
    name: Slug


class Helpless(Mechanic, frozen=True, tag="helpless"):
    """No actions and no reactions."""


class IgnorePain(Mechanic, frozen=True, tag="ignore_pain"):
    """No penalties for injury, from the next round."""


class ResistStun(Mechanic, frozen=True, tag="resist_stun"):
    """Stuns are ignored. A knock-out becomes a stun, and ends the power."""


class StayAwake(Mechanic, frozen=True, tag="stay_awake"):
    """One action for someone who has been knocked out."""


class Absorb(Mechanic, frozen=True, tag="absorb"):
    """A Control total comes off energy damage."""

    harm: Literal["bolt", "ambient"] = "bolt"


class ParryBolts(Mechanic, frozen=True, tag="parry_bolts"):
    """Bolts can be parried with this skill, and then redirected."""

    skill: Slug = "lightsaber"


class ActAtWill(Mechanic, frozen=True, tag="act_at_will"):
    """She chooses her place in the order."""


class Forewarn(Mechanic, frozen=True, tag="forewarn"):
    """An attack on her must be declared a round ahead."""


class DetectLife(Mechanic, frozen=True, tag="detect_life"):
    """Her roll is compared with each being in the scene."""

    sensitive: Difficulty = "very_easy"
    others: Difficulty = "easy"
    insight: Number = 10


class HealingRolls(Mechanic, frozen=True, tag="healing_rolls"):
    """Natural healing rolls that need no rest."""

    rolls: Few = 1
    bonus: BonusText = "+0"


class Stasis(Mechanic, frozen=True, tag="stasis"):
    """No death rolls, until she is hurt again."""

    heals: bool = False


class Hibernate(Mechanic, frozen=True, tag="hibernate"):
    """Her body runs this many times slower, and all her time is rest."""

    slower: Few = 10


class Trance(Mechanic, frozen=True, tag="trance"):
    """A trance of a declared length, which takes a Control roll to leave."""

    exit: Difficulty
    afterwards: tuple[Modify, ...] = ()  # for as long as the trance lasted
    veils: bool = False  # her roll is added to the difficulty of powers aimed at her
    watch: Difficulty | None = None  # the Sense roll to wake for a named person
    berserk: Difficulty | None = None  # the Control roll to stop attacking whoever woke her


# These happen at once.


class Damage(Mechanic, frozen=True, kw_only=True, tag="damage"):
    on: Side = "target"
    dice: CodeText | None = None
    scale: CodeText | None = None
    dice_of: ForceSkill | None = None
    divided_by: Few = 1
    by_margin: bool = False  # the last roll is the damage, and the resistance stands for Strength
    harm: Harm = "physical"
    stun: bool = False
    ignores_armour: bool = False
    aimed_with: ForceSkill | None = None
    each_round: bool = False
    backlash: bool = False
    absorb_at: Difficulty | None = None
    blinds: Rounds | Literal["for_good"] | None = None  # rounds after this one
    cripples: Rounds | None = None


class Heal(Mechanic, frozen=True, tag="heal"):
    levels: Number = 0
    to: Level | None = None
    stuns: bool = False
    conditions: tuple[Slug, ...] = ()


class PassOut(Mechanic, frozen=True, tag="pass_out"):
    """She falls unconscious."""


class ChangePoints(Mechanic, frozen=True, tag="change_points"):
    pool: Literal["force_points", "character_points", "dark_side_points"]
    change: Shift


class Report(Mechanic, frozen=True, tag="report"):
    """A result for the GM to narrate. It goes to the player of whoever it is `on`."""

    text: Note
    data: dict[Name, int | str | bool] = {}
    public: bool = False


Lasting = (
    Modify
    | Condition
    | Helpless
    | IgnorePain
    | ResistStun
    | StayAwake
    | Absorb
    | ParryBolts
    | ActAtWill
    | Forewarn
    | DetectLife
    | HealingRolls
    | Stasis
    | Hibernate
    | Trance
)
Instant = Damage | Heal | PassOut | ChangePoints | Report
Effects = tuple[Lasting | Instant, ...]
