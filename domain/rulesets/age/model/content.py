"""What an AGE pack may say. docs/packs.md describes each mechanic."""

from typing import Annotated, Literal

from msgspec import Meta

from holotable.domain import api
from holotable.domain.api import Amount, Form, Minutes, Name, Note, PackTrigger, Slug
from holotable.domain.rulesets.age.model.sheet import Ability, Bonus, Degree, FormulaText

Timing = Literal["major", "minor", "free", "interrupt"]
Figure = FormulaText | Bonus
Count = Annotated[int, Meta(ge=0, le=20)]


class Group(Form, frozen=True):
    """A family of powers. Its id is also the focus that helps with them."""

    name: Name


class Trigger(PackTrigger, frozen=True, kw_only=True):
    """While the effect lasts, something happens on each occasion of one kind."""

    on: Literal["bearer", "user", "attacker"] = "bearer"
    damage: Figure | None = None
    penetrating: Annotated[bool, Meta(description="Its damage ignores armour.")] = False
    heal: Figure | None = None
    drain: Figure | None = None
    conditions: Annotated[tuple[Slug, ...], Meta(max_length=10)] = ()


class Lasting(Form, frozen=True):
    """Modifiers that stay for a while. Each is a formula with no dice."""

    on: Literal["user", "targets"] = "user"
    lasts: Annotated[
        Literal["turn", "encounter", "dropped"] | Minutes,
        Meta(description="Until the user's next turn, the encounter's end, dropped, or minutes."),
    ] = "turn"
    tests: Annotated[Figure, Meta(description="Added to the bearer's tests.")] = 0
    abilities: Annotated[tuple[Ability, ...], Meta(description="Limits `tests` to these.")] = ()
    with_target: Annotated[
        bool, Meta(description="Limits `tests` to those with or on what the power was used on.")
    ] = False
    tests_against: Annotated[Figure, Meta(description="Added to tests against the bearer.")] = 0
    defense: Figure = 0
    armour: Figure = 0
    once: Annotated[bool, Meta(description="It ends with the first roll that it affects.")] = False
    triggers: Annotated[tuple[Trigger, ...], Meta(max_length=20)] = ()


class Outcomes(Form, frozen=True, kw_only=True):
    """What a power or a stunt does to those whom it reaches."""

    name: Name
    summary: Note = ""
    damage: Figure | None = None
    penetrating: Annotated[bool, Meta(description="Its damage ignores armour.")] = False
    heal: Figure | None = None
    drain: Annotated[
        Figure | None, Meta(description="Damage that ignores armour, and heals the user as much.")
    ] = None
    conditions: Annotated[tuple[Slug, ...], Meta(max_length=10)] = ()
    effect: Lasting | None = None


class Stunt(Outcomes, frozen=True, kw_only=True):
    """Something that stunt points buy."""

    cost: Annotated[int, Meta(ge=1, le=20)]
    scales: Annotated[
        bool, Meta(description="Any multiple of the cost buys as many times its figures.")
    ] = False
    spaces: Annotated[Count, Meta(description="Added to the distance moved.")] = 0
    extra_targets: Annotated[Count, Meta(description="More targets, or more attacks.")] = 0
    attack_bonus: Count = 0
    extra_damage: Annotated[Figure | None, Meta(description="Added before armour.")] = None
    full_damage: Annotated[bool, Meta(description="Lifts a weapon attack's halving.")] = False
    action: Annotated[
        Literal["minor", "free"] | None, Meta(description="The action that it takes instead.")
    ] = None
    redirect: Annotated[
        Literal["another", "attacker"] | None, Meta(description="Where a stopped attack goes.")
    ] = None


Stunts = Annotated[dict[Slug, Stunt], Meta(max_length=40)]


class Resistance(Form, frozen=True):
    """A test that each target makes against the user's Forcepower."""

    ability: Ability
    focus: Name | None = None
    success: Annotated[
        Literal["halves", "negates"],
        Meta(description="With halves, distance and damage are halved, and nothing else sticks."),
    ] = "negates"


class Movement(Form, frozen=True):
    """Moves each target, ignoring difficult terrain."""

    direction: Literal["toward", "away"]
    spaces: Figure


class PowerAttack(Form, frozen=True):
    """The power's own test is an attack roll too."""

    damage: Figure
    defense: Annotated[Bonus, Meta(description="Added to the target's Defense.")] = 0
    optional: Annotated[
        bool, Meta(description="The user chooses either the attack or all else that it does.")
    ] = False


class WeaponAttack(Form, frozen=True):
    """A melee attack follows the power's test. It gives no stunt points."""

    half_damage: bool = False
    returns: Annotated[bool, Meta(description="The weapon comes back to the hand.")] = False


class Power(Outcomes, frozen=True, kw_only=True):
    """A Force power: a test of Force, with its group as the focus."""

    group: Slug
    target_number: Annotated[int, Meta(ge=1, le=100)]
    action: Annotated[Timing, Meta(description="An interrupt stops a hit on its user.")] = "major"
    recharge: Annotated[
        Annotated[int, Meta(ge=1, le=6)] | None,
        Meta(description="What a d6 must meet to restore it. With none, it is never spent."),
    ] = None
    talent: Annotated[Degree, Meta(description="The least degree that may use it.")] = "novice"
    targets: Annotated[Count, Meta(description="How many. With 0, it works on its user.")] = 1
    range: Annotated[Figure | None, Meta(description="In spaces.")] = None
    most_kg: Annotated[Amount | None, Meta(description="The most that it can move.")] = None
    only_if: Annotated[
        api.FormulaText | None,
        Meta(description="A condition for each target, such as target.health < 10."),
    ] = None
    resist: Resistance | None = None
    move: Movement | None = None
    attack: PowerAttack | None = None
    weapon_attack: WeaponAttack | None = None
    stunts: Stunts = {}


class Content(Form, frozen=True):
    groups: dict[Slug, Group] = {}
    powers: dict[Slug, Power] = {}
    attack_stunts: Annotated[Stunts, Meta(description="Bought after an ordinary attack.")] = {}
    test_stunts: Annotated[Stunts, Meta(description="Bought after any other test.")] = {}
