"""A character, in the terms that every game shares."""

from typing import Any, Literal, TypeVar

import msgspec
from msgspec import Struct

from holotable.domain.refusal import Hidden
from holotable.domain.state.position import Position
from holotable.domain.state.pronouns import Pronouns, with_pronouns
from holotable.domain.validation.tagged import Tagged

T = TypeVar("T")


class Pool(Struct, frozen=True):
    """Points of one kind. `value` can be spent now; `value + held` never passes `max`."""

    value: int
    held: int = 0
    max: int | None = None

    def fit(self, change: int) -> int:
        """As much of a change as keeps the pool within its bounds."""
        if self.max is not None:
            change = min(change, self.max - self.held - self.value)
        return max(change, -self.value)


class AtTime(Tagged, frozen=True):
    """Ends when the bearer's clock reaches this second. A count of rounds is a time too."""

    clock: int
    round_seconds: int | None = None  # set when people think of the duration in rounds


class AtTurn(Tagged, frozen=True):
    """Ends when a character's turn next starts or ends, or when she is out of the combat."""

    character: str
    edge: Literal["start", "end"]
    name: str = ""  # hers, if she is not the bearer, whose stream would not have it


class AtCombatEnd(Tagged, frozen=True):
    """Ends when the bearer is out of the combat."""


Until = AtTime | AtTurn | AtCombatEnd


class Effect(Struct, frozen=True):
    """Something that lasts: a channel, a power kept up, a bonus, a GM's ruling."""

    id: str
    name: str
    power: str | None = None
    note: str = ""
    until: Until | None = None
    parent: str | None = None  # the effect, on anyone, that takes this one with it
    holds: dict[str, int] = {}  # points set aside, by pool, until the effect ends
    droppable: bool = False  # whether its bearer may end it at will
    data: dict[str, Any] = {}  # the ruleset's own; as visible as the sheet

    @property
    def entry(self) -> int | None:
        """The entry in which it began."""
        number = self.id.partition("-")[0]
        return int(number) if number.isdecimal() else None


class Cooldown(Struct, frozen=True):
    power: str
    name: str
    note: str = ""


class Offer(Struct, frozen=True, omit_defaults=True):
    """Something that a character may add to an earlier entry, until she acts or time moves."""

    entry: int
    command: dict[str, Any]
    label: str
    audience: str | None = None  # that of a private action; otherwise it is as visible as the sheet
    data: dict[str, Any] = {}  # the figures that the rules need to give its odds
    moot: bool = False  # it is accepted, but can change nothing, so no menu has it
    victim: str | None = None  # it is moot too once this character is out of the fight


class Character(Struct, frozen=True):
    id: str
    name: str
    scene: str
    npc: bool = False
    hidden: bool = False
    retired: bool = False
    sheet: dict[str, Any] | None = None  # None to a reader who may not see it
    clock: int = 0  # seconds of game time
    pools: dict[str, Pool] = {}
    effects: tuple[Effect, ...] = ()
    cooldowns: tuple[Cooldown, ...] = ()
    conditions: tuple[str, ...] = ()
    offers: tuple[Offer, ...] = ()
    memory: dict[str, Any] = {}  # what the rules keep between actions; never shown
    veiled: tuple[str, ...] = ()  # the keys of memory that the table may not read
    private: bool = False  # a player character whose sheet is for her player and the GM only
    blind: tuple[str, ...] = ()  # the veiled keys that her own player may not read either
    marks: tuple[str, ...] = ()  # if her sheet is not public, the conditions that the table knows
    offers_open_to: tuple[str, ...] = ()  # the audiences of her private actions since offers closed
    pronouns: Pronouns = "they"
    private_notes: str = ""  # for her player and the GM, even if her sheet is public
    clock_moved: str | None = None  # in real time, at a table that limits rests by it
    position: Position | None = None  # on the map of her scene. It is as visible as her name

    def say(self, sentence: str, /, **values: object) -> str:
        """Words about her, such as "{name} master{s} {themself}". See `with_pronouns`."""
        return with_pronouns(self.pronouns, sentence, name=self.name, **values)

    @property
    def sheet_is_public(self) -> bool:
        """If not, keep her numbers out of whatever the table is told."""
        return not (self.npc or self.private)

    @property
    def shown_conditions(self) -> tuple[str, ...]:
        """Her conditions, or for an outline those that the table knows of."""
        return self.marks if self.sheet is None else self.conditions

    def metres_to(self, other: "Character") -> float | None:
        """None unless both are on the map of one scene."""
        if self.position and other.position and self.scene == other.scene:
            return self.position.metres_to(other.position)
        return None

    def effect(self, power: str) -> Effect | None:
        return next((effect for effect in self.effects if effect.power == power), None)

    def cooldown(self, power: str) -> Cooldown | None:
        return next((spent for spent in self.cooldowns if spent.power == power), None)

    def recall(self, key: str, kind: type[T]) -> T | None:
        """What `Play.remember` last kept under this key."""
        if key in self.memory:
            return msgspec.convert(self.memory[key], kind)
        if key in self.veiled:
            raise Hidden
        return None

    def outline(self) -> "Character":
        """All that is known of her without her sheet."""
        return Character(
            self.id,
            self.name,
            self.scene,
            self.npc,
            self.hidden,
            self.retired,
            private=self.private,
            pronouns=self.pronouns,
            marks=self.marks,
            position=self.position,
        )
