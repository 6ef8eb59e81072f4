"""One use of a power: what was asked for, how the rolls went, and what is kept of both."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from holotable.domain.api import Character, Effect, Play, Position
from holotable.domain.rulesets.d6.model.mechanics import Instant, Lasting, Mechanic
from holotable.domain.rulesets.d6.model.options import Options, Proximity, Range, Relationship
from holotable.domain.rulesets.d6.model.pack_schema import KeptUp, Power, Row
from holotable.domain.rulesets.d6.model.sheet import Attribute, ForceSkill

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6


class Request(Struct, frozen=True, omit_defaults=True):
    """The user's choices, with every name read and every default filled in."""

    power: str
    targets: tuple[str, ...] = ()
    kind: str | None = None
    degree: str | None = None
    count: int = 1
    proximity: Proximity | None = None
    relationship: Relationship | None = None
    resisted: bool = False
    keep_up: bool = True
    attribute: Attribute = "strength"
    skill: str | None = None
    minutes: int = 60
    range: Range = "short"
    manner: str = ""
    surcharge: int | None = None
    difficulties: dict[ForceSkill, int] = {}
    skills: tuple[str, ...] = ()
    enemies: tuple[str, ...] = ()  # they are among the targets too
    enemy_attribute: Attribute | None = None
    ruled: tuple[str, ...] = ()  # the fields in which the GM has overruled the map or the sheet
    to: Position | None = None

    def attribute_for(self, who: str) -> Attribute:
        return (self.enemy_attribute if who in self.enemies else None) or self.attribute


class Result(Struct, frozen=True):
    total: int
    target: int
    success: bool
    resistance: int  # the target, less any difficulty that the resistance roll fell short of
    doubled: bool = False
    each: dict[str, tuple[int, int]] | UnsetType = UNSET  # target and resistance, by resister

    def against(self, who: str | None) -> Result:
        """As it went against one target, where each resists separately."""
        if not self.each or who not in self.each:
            return replace(self, each=UNSET)
        target, resistance = self.each[who]
        success = self.success and target <= max(self.total, self.target)
        return Result(self.total, target, success, resistance, self.doubled)

    @property
    def margin(self) -> int:
        return max(0, self.total - self.target)  # the GM may have ruled a short roll a success


Results = dict[ForceSkill, Result]


def results_against(results: Results, who: str | None) -> Results:
    return {skill: result.against(who) for skill, result in results.items()}


class Behind(Struct, frozen=True):
    """The rolls and choices that made an effect. They may be secret, so memory holds them."""

    results: Results
    request: Request | None = None
    beside: tuple[str, ...] = ()  # the targets who were in her scene


class Use(NamedTuple):
    power: Power
    request: Request

    @property
    def kind(self) -> Row | None:
        return self.power.kind.rows.get(self.request.kind or "") if self.power.kind else None

    @property
    def degree(self) -> Row | None:
        return self.power.degree.rows.get(self.request.degree or "") if self.power.degree else None

    @property
    def rows(self) -> list[Row]:
        return [row for row in (self.kind, self.degree) if row]

    @property
    def decisive_skill(self) -> ForceSkill:
        """The skill whose margin counts."""
        return self.power.margin_of or [*self.power.checks][-1]

    @property
    def effect_name(self) -> str:
        return next((row.name for row in self.rows if row.name), self.power.name)

    @property
    def minutes(self) -> int:
        """Its time to use, or 0 if that is within a round."""
        usual = next((row.minutes for row in self.rows if row.minutes), self.power.minutes or 0)
        count = self.power.count
        return usual + (count.minutes * (self.request.count - 1) if count else 0)

    @property
    def readied(self) -> bool:
        return any(row.readied for row in self.rows)

    @property
    def dark_side(self) -> bool:
        return self.power.dark_side or any(row.dark_side for row in self.rows)

    @property
    def kept_up(self) -> KeptUp:
        if not self.request.keep_up:
            return "no"
        return next((row.kept_up for row in self.rows if row.kept_up), self.power.kept_up)

    def mechanics(self, options: Options) -> Iterator[Lasting | Instant]:
        """What it does whatever the rolls, as long as they succeed."""
        listed = (*self.power.effects, *(each for row in self.rows for each in row.effects))
        return (each for each in listed if self.calls_for(each, options))

    def calls_for(self, mechanic: Mechanic, options: Options) -> bool:
        when = mechanic.when
        return (
            (not when.kind or self.request.kind in when.kind)
            and (not when.degree or self.request.degree in when.degree)
            and all(getattr(options, name) == value for name, value in when.options.items())
        )

    def targets(self, play: Play[D6]) -> list[Character]:
        """Those who are still in play."""
        found = (play.character(each) for each in self.request.targets)
        return [each for each in found if not each.retired]


def behind(character: Character, effect: Effect) -> Behind | None:
    return character.recall(_key(effect), Behind)


def keep_behind(play: Play[D6], who: str, effect: Effect, kept: Behind | None) -> None:
    play.remember(who, _key(effect), kept)
    if kept is None:
        play.remember(who, _request_key(effect), None)


def keep_request(play: Play[D6], who: str, effect: Effect, request: Request) -> None:
    """Her player must be able to go on with a power whose first rolls she has not seen."""
    if not play.seen_by(who):
        play.remember(who, _request_key(effect), request, blind=False)


def is_private(character: Character, effect: Effect) -> bool:
    return _key(effect) in character.veiled


def total_behind(character: Character, effect: Effect) -> int | None:
    """The last roll of the power that made an effect."""
    kept = behind(character, effect)
    return [*kept.results.values()][-1].total if kept and kept.results else None


def request_behind(character: Character, effect: Effect) -> Request | None:
    request = character.recall(_request_key(effect), Request)
    if request is None and (kept := behind(character, effect)):
        return kept.request
    return request


def use_behind(rules: D6, character: Character, effect: Effect) -> Use | None:
    """None if the effect is not her own power's, or if the packs have lost that power since."""
    request = request_behind(character, effect)
    if request is None or request.power not in rules.content.powers:
        return None
    return Use(rules.content.powers[request.power], request)


def _request_key(effect: Effect) -> str:
    return f"request:{effect.id}"


def _key(effect: Effect) -> str:
    return f"behind:{effect.id}"
