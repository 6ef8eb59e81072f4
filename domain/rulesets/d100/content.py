"""What a D100 pack may say."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Literal

from msgspec import Meta

from holotable.domain.api import (
    Amount,
    DrainPool,
    Form,
    FormulaText,
    HealPool,
    Minutes,
    Name,
    Note,
    PackEffect,
    PackTrigger,
    Problem,
    Slug,
    quoted,
    suggestion,
)
from holotable.domain.rulesets.d100.sheet import Bonus, Side, Tier

FORCE_POWER = "force_power"

Radius = Annotated[int, Meta(ge=1, le=10_000)]


class Defence(Form, frozen=True):
    name: Name
    against_area: bool = True


class Kind(Form, frozen=True):
    """A family of powers that are defended against in the same ways."""

    name: Name
    defences: tuple[Slug, ...]


class Discipline(Form, frozen=True):
    name: Name


class Strength(Form, frozen=True):
    """A figure that grows with each point spent beyond the cost, such as the mass lifted."""

    base: Amount
    per_point: Amount
    unit: Name


class Damage(Form, frozen=True):
    dice: Annotated[int, Meta(ge=1, le=100)]
    sides: Annotated[int, Meta(ge=2, le=1_000)]
    points_per_bonus: Annotated[int, Meta(ge=1, le=1_000)] | None = None
    label: Name = "Damage"


class AddBonus(PackEffect, frozen=True, kw_only=True, tag="bonus"):
    """A bonus or a penalty on checks. With no duration it lasts with the channel, or a round."""

    amount: Bonus | FormulaText
    checks: Annotated[tuple[Slug, ...], Meta(min_length=1, max_length=50)] = (FORCE_POWER,)
    rounds: Annotated[int, Meta(ge=1, le=100_000)] | None = None
    minutes: Minutes | None = None


Effects = Annotated[tuple[HealPool | DrainPool | AddBonus, ...], Meta(max_length=20)]


class Trigger(PackTrigger, frozen=True, kw_only=True):
    """While the power is channeled, its mechanics happen on each occasion of one kind."""

    effects: Annotated[
        tuple[HealPool | DrainPool | AddBonus, ...], Meta(min_length=1, max_length=20)
    ]
    of: Literal["user", "target"] = "user"  # whose occasion it is
    at_attacker: bool = False  # whoever made the hit is the mechanics' target


class Power(Form, frozen=True):
    name: Name
    discipline: Slug
    casting: Amount
    channeling: Amount = 0
    summary: Note = ""
    most_points: Amount | None = None
    kind: Slug | None = None
    defences: tuple[Slug, ...] | None = None  # in place of its kind's
    countered_by: tuple[Slug, ...] = ()  # powers that defend against it, for those who know them
    area: bool = False
    side: Side | None = None
    tier: Tier = 1
    strength: Strength | None = None
    damage: Damage | None = None
    effects: Effects = ()
    failure: Effects = ()
    each_round: Effects = ()  # while it is channeled in a combat
    on_end: Effects = ()  # when its channel ends
    triggers: Annotated[tuple[Trigger, ...], Meta(max_length=20)] = ()
    range: Amount | None = None  # in metres
    radius: Radius | None = None  # in metres, when it is used over an area


class Content(Form, frozen=True):
    defences: dict[Slug, Defence] = {}
    kinds: dict[Slug, Kind] = {}
    disciplines: dict[Slug, Discipline] = {}
    powers: dict[Slug, Power] = {}

    def defences_against(self, power: Power) -> tuple[str, ...]:
        if power.defences is not None:
            return power.defences
        return self.kinds[power.kind].defences if power.kind else ()

    def problems(self) -> Iterator[Problem]:
        for key, kind in self.kinds.items():
            yield from _missing(f"kinds.{key}.defences", kind.defences, self.defences)
        for key, power in self.powers.items():
            path = f"powers.{key}"
            yield from _missing(f"{path}.discipline", (power.discipline,), self.disciplines)
            yield from _missing(f"{path}.kind", (power.kind,) if power.kind else (), self.kinds)
            yield from _missing(f"{path}.defences", power.defences or (), self.defences)
            yield from _missing(f"{path}.countered_by", power.countered_by, self.powers)
            if power.most_points is not None and power.most_points < power.casting:
                yield Problem(f"{path}.most_points", "It is less than the casting cost.")


def _missing(path: str, names: tuple[str, ...], known: Mapping[str, object]) -> Iterator[Problem]:
    for name in names:
        if name not in known:
            said = f"No pack defines {quoted(name)}. {suggestion(name, known)}"
            yield Problem(path, said, about=[name])
