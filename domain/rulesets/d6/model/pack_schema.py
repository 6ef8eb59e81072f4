"""What a D6 pack may say."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Annotated, Literal

from msgspec import Meta

from holotable.domain.api import Amount, Form, FormulaText, Minutes, Name, Note, Slug, choose, slug
from holotable.domain.rulesets.d6.model.mechanics import (
    Effects,
    Instant,
    Lasting,
    Lasts,
    Level,
    Occasion,
    Shift,
    Trigger,
)
from holotable.domain.rulesets.d6.model.options import Difficulty, Number
from holotable.domain.rulesets.d6.model.sheet import FORCE_SKILLS, Attribute, ForceSkill, Weapon

MOST_CHOSEN_SKILLS = 10

Hurt = Literal[Level, "stunned"]
Resist = Literal["replace", "add", "higher", "apart"]
KeptUp = Literal["no", "yes", "if_willing"]
PerPoint = dict[Literal["force_points", "dark_side_points"], Shift]


class Skill(Form, frozen=True):
    attribute: Attribute
    use: Literal["ranged", "melee", "defence"] | None = None
    energy: bool = False  # whether its weapons do energy damage
    parry: Slug | None = None  # the skill that parries with its weapons


class Check(Form, frozen=True):
    """The roll of one Force skill."""

    difficulty: Difficulty = "very_easy"  # a row may set another
    proximity: bool = False
    relationship: bool | Literal["inverse"] = False
    resist: Resist | None = None
    adds: FormulaText | None = None
    levels: FormulaText | None = None  # harder by this many
    says: Note = ""  # `adds` and `levels`, in words
    rolled_with: Slug | None = None  # an ordinary skill, in place of the Force skill's dice


class Row(Form, frozen=True):
    """One line of a power's table. What it gives takes the place of what the power gives."""

    label: Name
    control: Difficulty | None = None
    sense: Difficulty | None = None
    alter: Difficulty | None = None
    adds: dict[ForceSkill, Shift] = {}
    adds_up_to: Number | None = None  # the GM may raise `adds` this far
    kind: Slug | None = None  # for a degree that belongs to one kind
    below: Annotated[float, Meta(gt=0)] | None = None
    up_to: Annotated[float, Meta(gt=0)] | None = None
    wounds: tuple[Hurt, ...] = ()
    kept_up: KeptUp | None = None
    lasts: Lasts | None = None
    dark_side: bool = False
    unresisted: bool = False
    readied: bool = False  # declared as the round's first action, and rolled only when needed
    minutes: Minutes | None = None
    name: Name | None = None  # of its effect, which the power's other rows then leave in place
    effects: Effects = ()


class Table(Form, frozen=True):
    """A choice that the user makes. The first row is the default."""

    label: Name
    rows: Annotated[dict[Slug, Row], Meta(min_length=1)]
    unit: Name | None = None  # of the `amount` that picks a row
    of_targets: bool = False  # the amount is at least the number of targets
    of_distance: bool = False  # on the map, the amount is the metres to the farthest target
    carried: Annotated[float, Meta(gt=0)] | None = None  # the usual amount, if it moves a target


class Count(Form, frozen=True):
    """Something of which each one after the first changes a roll."""

    label: Name
    skill: ForceSkill
    each: Number = 0
    of_targets: bool = False
    kinds: tuple[Slug, ...] = ()
    dice: Annotated[int, Meta(ge=-10, le=10)] = 0
    minutes: Annotated[int, Meta(ge=0, le=100_000)] = 0
    metres: Number = 0  # by default there is one for each so many metres that a target is moved


class SkillChoice(Form, frozen=True):
    """The skills that the user may pick."""

    most: Annotated[int, Meta(ge=1, le=MOST_CHOSEN_SKILLS)]
    attributes: tuple[Attribute, ...] = ()  # by default, any


class Need(Form, frozen=True):
    holds: FormulaText
    otherwise: Note  # the refusal


class Renewal(Form, frozen=True):
    """The power's rolls are made again while it is kept up."""

    every: Minutes | Literal["round"]
    at: Difficulty | None = None  # by default, the difficulties that raised it


class Margin(Form, frozen=True):
    least: Number
    most: Number | None = None
    lasts: Lasts | None = None
    effects: Effects = ()


class Power(Form, frozen=True, dict=True):
    name: Name
    summary: Note = ""
    aliases: tuple[Name, ...] = ()
    requires: tuple[Slug, ...] = ()
    untrained: bool = True  # whether the flat mode lets it be tried unlearned
    cost_alone: Amount | None = None  # Character Points to learn it with no teacher

    control: Check | None = None
    sense: Check | None = None
    alter: Check | None = None
    kind: Table | None = None
    degree: Table | None = None
    by_wound: tuple[Row, ...] = ()
    count: Count | None = None
    per_point: PerPoint = {}
    skills: SkillChoice | None = None

    targets: Annotated[int, Meta(ge=0, le=500)] = 0
    affects_targets: bool = True
    resisted: Literal["always", "if_unwilling", "if_sensitive"] = "always"
    resisters: Literal["best", "each"] = "best"
    others_only: bool = False
    enemies: bool = False  # some of its targets may be named as enemies
    resisted_with: tuple[Slug, ...] = ("control", "perception")
    needs_consent: bool = False
    living_only: bool = False
    touch: bool = False

    usable: Literal["able", "awake", "fading", "just_hurt", "alive"] = "able"
    side: Literal["swayed", "not_fallen"] | None = None
    needs: Annotated[tuple[Need, ...], Meta(max_length=20)] = ()
    action: Literal["normal", "free", "with_another", "alone_with_another"] = "normal"
    minutes: Minutes | None = None
    force_point: Literal["spent", "heroic"] | None = None
    dark_side: bool = False
    retry: Literal["freely", "next_combat", "next_day"] = "freely"

    kept_up: KeptUp = "no"
    several_at_once: bool = False
    on_injury: Literal["drops", "roll_again", "stays"] = "drops"
    renewal: Renewal | None = None
    lasts: Lasts | None = None
    extendable: bool = False

    effects: Effects = ()
    margins: tuple[Margin, ...] = ()
    margin_of: ForceSkill | None = None  # by default, the last skill
    failure: tuple[Instant, ...] = ()

    book: Note = ""  # where the published game differs
    rulings: tuple[Note, ...] = ()
    left_to_gm: Note = ""

    @cached_property
    def checks(self) -> Mapping[ForceSkill, Check]:
        """In the order in which they are rolled."""
        pairs = zip(FORCE_SKILLS, (self.control, self.sense, self.alter), strict=True)
        return {skill: check for skill, check in pairs if check}

    @cached_property
    def tables(self) -> Mapping[str, Table]:
        tables = {"kind": self.kind, "degree": self.degree}
        return {field: table for field, table in tables.items() if table}

    @cached_property
    def rows(self) -> tuple[Row, ...]:
        return (
            *(row for each in self.tables.values() for row in each.rows.values()),
            *self.by_wound,
        )

    def mechanics(self) -> Iterator[Lasting | Instant]:
        """Everything that a success might do."""
        yield from self.effects
        for row in self.rows:
            yield from row.effects
        for margin in self.margins:
            yield from margin.effects


class Content(Form, frozen=True):
    skills: dict[Slug, Skill] = {}
    weapons: dict[Slug, Weapon] = {}
    powers: dict[Slug, Power] = {}

    def has_trigger(self, occasion: Occasion, of: str) -> bool:
        mechanics = (each for power in self.powers.values() for each in power.mechanics())
        triggers = (each for each in mechanics if isinstance(each, Trigger))
        return any((each.occasion, each.of) == (occasion, of) for each in triggers)

    def power_named(self, word: str) -> str:
        if word not in self.powers:
            wanted = slug(word)
            for key, power in self.powers.items():
                if wanted in map(slug, (power.name, *power.aliases)):
                    return key
        return choose("power", word, self.powers)
