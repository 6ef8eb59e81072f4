"""The vocabulary from which powers are made. docs/d6.md explains each word."""

from math import inf
from typing import Annotated, Literal

from msgspec import Meta

from holotable.domain.api import Form, FormulaText, Minutes, Name, Note, Slug
from holotable.domain.rulesets.d6.model.die_codes import BonusText, CodeText
from holotable.domain.rulesets.d6.model.options import Difficulty, Number
from holotable.domain.rulesets.d6.model.sheet import Attribute, ForceSkill, Metres

Rounds = Annotated[int, Meta(ge=1, le=100_000)]
Few = Annotated[int, Meta(ge=1, le=100)]
Shift = Annotated[int, Meta(ge=-1_000, le=1_000)]
Side = Literal["user", "target", "other"]  # only a trigger has an `other`, such as an attacker
Occasion = Literal[
    "action",
    "attacked",
    "damage",
    "injury",
    "dark_side_point",
    "warded",
    "round_start",
    "time",
    "scene_entered",
    "end",
]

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


_DAY = 86_400
_UNTIL = {
    "day_ends": "until the day ends",
    "combat_ends": "until the combat ends",
    "ended": "until ended",
}


class Lasts(Form, frozen=True):
    rounds: Rounds | FormulaText | None = None
    minutes: Minutes | FormulaText | None = None
    days: Annotated[int, Meta(ge=1, le=3_660)] | FormulaText | None = None
    until: Literal["day_ends", "combat_ends", "ended"] | None = None

    def __str__(self) -> str:
        for unit, length in (("round", self.rounds), ("minute", self.minutes), ("day", self.days)):
            if length:
                return f"{length} {unit}{'s' * (length != 1)}"
        return _UNTIL.get(self.until or "", "")


class When(Form, frozen=True, omit_defaults=True):
    kind: tuple[Slug, ...] = ()
    degree: tuple[Slug, ...] = ()
    options: dict[Slug, str | bool] = {}
    times_difficulty: Few | None = None  # the last roll was at least this many times its target
    holds: FormulaText | None = None  # a condition, tested for each target
    has: tuple[Slug, ...] = ()  # conditions of whoever the mechanic is on
    lacks: tuple[Slug, ...] = ()


class During(Form, frozen=True, omit_defaults=True):
    """A part of an effect's life, in days from its beginning."""

    after_day: Number = 0
    until_day: Number | None = None

    def __str__(self) -> str:
        start = [f"after day {self.after_day}"] if self.after_day else []
        return " and ".join(start + ([f"until day {self.until_day}"] if self.until_day else []))

    def covers(self, age: int) -> bool:
        """Whether it holds for an effect that is this many seconds old."""
        return self.after_day <= age // _DAY < (self.until_day or inf)

    def elapsed(self, age: int) -> int:
        """How many seconds of it have passed by then."""
        end = age if self.until_day is None else min(age, self.until_day * _DAY)
        return max(0, end - self.after_day * _DAY)


class Mechanic(Form, frozen=True, kw_only=True, omit_defaults=True):
    on: Side = "user"
    when: When = When()
    says: Note = ""  # what it does, in place of the words that are made from its fields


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
    only: Literal["chosen_attribute", "chosen_skill", "chosen_skills", "against_targets"] | None = (
        None
    )
    opponents: tuple[str, ...] = ()  # filled in from the targets
    once: bool = False
    # These are worked out when the effect begins, and become part of `bonus`.
    dice: FormulaText | None = None
    pips: FormulaText | None = None
    whose: Literal["bearer", "user"] = "bearer"  # the one whose skill `dice_of` reads
    during: During = During()
    unnamed: Number = 0  # opponents counted but not named: the next whom she fights join the rest

    @property
    def is_worked_out(self) -> bool:
        """Whether its bonus depends on the use of the power."""
        return bool(self.dice or self.pips) or self.whose == "user"

    @property
    def is_focus(self) -> bool:
        """Whether it is a bonus for one task, which anything else would break."""
        return self.once and self.only == "chosen_skill"


class ChangeMove(Mechanic, frozen=True, tag="move"):
    """Her Move is this many metres more."""

    change: Shift | FormulaText


class LongReach(Mechanic, frozen=True, tag="reach"):
    """On the map, her blows with a weapon reach this far."""

    metres: Metres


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
    """Her roll is compared with each being who is near."""

    sensitive: Difficulty = "very_easy"
    others: Difficulty = "easy"
    insight: Number = 10
    metres: Metres = 10


class Track(Mechanic, frozen=True, tag="track"):
    """She is told of each change in her targets' condition."""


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


class Ward(Mechanic, frozen=True, tag="ward"):
    """A second roll is added to her resistance to powers."""

    skill: Slug | None = None
    dice: Number | FormulaText = 0
    dark_only: bool = False  # only against powers that give a Dark Side Point
    not_against: Annotated[tuple[Slug, ...], Meta(max_length=100)] = ()


# These happen at once.


class Damage(Mechanic, frozen=True, kw_only=True, tag="damage"):
    on: Side = "target"
    dice: CodeText | None = None
    scale: CodeText | None = None
    dice_of: Literal[ForceSkill, "strength"] | None = None
    divided_by: Few = 1
    by_margin: bool = False  # the last roll is the damage, and the resistance stands for Strength
    harm: Harm = "physical"
    stun: bool = False
    ignores_armour: bool = False
    aimed_with: Slug | None = None
    each_round: bool = False
    backlash: bool = False
    absorb_at: Difficulty | None = None
    blinds: Rounds | Literal["for_good"] | None = None  # rounds after this one
    cripples: Rounds | None = None
    amount: FormulaText | None = None  # the number of dice
    melee: bool = False  # the aimed roll is parried, and not dodged
    resisted_with: Slug | None = None  # in place of Strength, for those who have the skill
    total: FormulaText | None = None  # the damage itself, with no roll
    defended_if: FormulaText | None = None  # who may dodge or parry the aimed roll
    radius: Metres | None = None  # on the map, it strikes all others this near to the user


class Inflict(Mechanic, frozen=True, kw_only=True, tag="inflict"):
    """An injury, with no roll to resist it."""

    on: Side = "target"
    severity: Annotated[int, Meta(ge=1, le=5)] | FormulaText  # from 1, a stun, to 5, death


class Displace(Mechanic, frozen=True, kw_only=True, tag="displace"):
    """Moves someone on the map. Off the map it does nothing."""

    on: Side = "target"
    metres: Number | FormulaText
    direction: Literal["away", "toward", "chosen"] = "away"  # from the user, or to her spot

    @staticmethod
    def is_steered(rule: Mechanic) -> bool:
        return isinstance(rule, Displace) and rule.direction == "chosen"


class Heal(Mechanic, frozen=True, tag="heal"):
    levels: Number | FormulaText = 0
    to: Level | None = None
    stuns: bool = False
    conditions: tuple[Slug, ...] = ()


class PassOut(Mechanic, frozen=True, tag="pass_out"):
    """She falls unconscious."""


class ChangePoints(Mechanic, frozen=True, tag="change_points"):
    pool: Literal["force_points", "character_points", "dark_side_points"]
    change: Shift | FormulaText
    lapses_after: Minutes | None = None  # Force Points that are not spent by then are lost


class Report(Mechanic, frozen=True, tag="report"):
    """A result for the GM to narrate. It goes to the player of whoever it is `on`."""

    text: Note
    data: dict[Name, int | str | bool] = {}
    public: bool = False
    figures: Annotated[dict[Slug, FormulaText], Meta(max_length=20)] = {}  # more blanks for `text`
    anonymous: bool = False  # it reaches the target from a secret use, which is then the default


class SideEffect(Mechanic, frozen=True, kw_only=True, tag="side_effect"):
    """An effect with its own name and duration, which outlasts the power."""

    name: Name
    lasts: Lasts
    effects: Annotated[tuple[Modify | Condition | Helpless, ...], Meta(max_length=20)] = ()
    again: Literal["replaces", "stacks", "queues"] = "replaces"
    faster_in_trance: Few = 1  # it runs out this many times faster while she is in one


class End(Mechanic, frozen=True, tag="end"):
    """Ends a power. Within a trigger, it is by default the one that holds the trigger."""

    power: Slug | None = None
    all_kept_up: bool = False


Plain = Damage | Displace | Inflict | Heal | PassOut | ChangePoints | Report | SideEffect | End


class FollowUp(Mechanic, frozen=True, kw_only=True, tag="follow_up"):
    """A roll of an ordinary skill that the power leads to. It is an action."""

    skill: Slug
    difficulty: Difficulty
    levels: FormulaText | None = None  # harder by this many
    adds: FormulaText | None = None
    failure: Annotated[tuple[Plain, ...], Meta(max_length=20)] = ()


Instant = Plain | FollowUp


class SavingRoll(Form, frozen=True):
    skill: Slug
    difficulty: Difficulty


class Trigger(Mechanic, frozen=True, kw_only=True, tag="trigger"):
    """While its power lasts, instant mechanics happen on each occasion of one kind."""

    occasion: Occasion
    effects: Annotated[tuple[Instant, ...], Meta(min_length=1, max_length=20)]
    of: Literal["self", "others"] = "self"  # whose occasion: the bearer's, or others' in her scene
    every: Minutes | None = None  # for the occasion `time`
    only_if: FormulaText | None = None
    unless: SavingRoll | None = None  # nothing happens if the bearer makes this roll
    during: During = During()


Lasting = (
    Modify
    | ChangeMove
    | LongReach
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
    | Track
    | HealingRolls
    | Stasis
    | Hibernate
    | Trance
    | Ward
    | Trigger
)
Effects = tuple[Lasting | Instant, ...]
