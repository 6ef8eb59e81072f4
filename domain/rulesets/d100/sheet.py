"""A D100 character, and a D100 table's options."""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, UnsetType

from holotable.domain.api import LISTED, Amount, BaseOptions, Form, Name, PersonalSheet

FORCE_POINTS = "force_points"
HEALTH = "health"

Side = Literal["light", "dark"]
Tier = Annotated[int, Meta(ge=1, le=100)]
Score = Annotated[int, Meta(ge=0, le=1_000)]
Bonus = Annotated[int, Meta(ge=-1_000, le=1_000)]
Disciplines = Annotated[tuple[Name, ...], Meta(max_length=200)]
Activity = Literal["heavy", "moderate", "relaxing", "sleeping", "meditation", "revelry"]


class Sheet(PersonalSheet, frozen=True):
    force_power: Annotated[Score, Meta(description="What a check must roll at or under.")] = 50
    bonus: Annotated[Bonus, Meta(description="Force Power Bonus points.")] = 0
    force_points: Annotated[Amount, Meta(description="The most that the pool holds.")] = 20
    disciplines: Annotated[Disciplines, LISTED] = ()
    defences: Annotated[dict[Name, Score], Meta(max_length=50)] = {}
    side: Annotated[Side | None, Meta(description="Bars the other side's powers."), LISTED] = None
    tier: Annotated[
        Tier | None,
        Meta(description="The highest tier that may be tried while still learning."),
        LISTED,
    ] = None
    holocrons: Annotated[
        Disciplines, Meta(description="Disciplines that can be studied with no teacher."), LISTED
    ] = ()
    # Left unset, it is not stored, so a sheet without it is the same as in older logs.
    health: (
        Annotated[Amount | None, Meta(description="For tables whose own powers heal or drain it.")]
        | UnsetType
    ) = UNSET


class RechargeTable(Form, frozen=True):
    """Force Points regained in an hour of each activity."""

    heavy: Amount = 0
    moderate: Amount = 1
    relaxing: Amount = 2
    sleeping: Amount = 3
    meditation: Amount = 5
    revelry: Amount = 7


class Options(BaseOptions, frozen=True):
    tie_succeeds: Annotated[bool, Meta(description="A roll equal to the score succeeds.")] = True
    recharge_while_channeling: Annotated[
        bool, Meta(description="Points come back even while a power is being channeled.")
    ] = False
    recharge_table: RechargeTable = RechargeTable()
    rp_session: Annotated[
        Literal["session", "scene"],
        Meta(description="What counts as one session for learning. On a forum, choose scene."),
    ] = "session"
