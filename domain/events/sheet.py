"""Changes to a sheet. Folding them takes no rules, so no later rule can alter an old session."""

from collections.abc import Mapping
from typing import Any, ClassVar, NamedTuple

from msgspec.structs import replace

from holotable.domain.events.base import SheetEvent
from holotable.domain.state.character import Character, Cooldown, Effect, Offer, Pool

_OFFERS_KEPT = 12


class Shift(NamedTuple):
    """Points that an event moves. The fold applies them, and a ledger lists them."""

    pool: str
    value: int
    held: int = 0


class SheetSet(SheetEvent, frozen=True):
    sheet: dict[str, Any]

    def evolve(self, character: Character) -> Character:
        return replace(character, sheet=self.sheet)


class SheetRestated(SheetEvent, frozen=True):
    """All that is on a sheet, for readers who may have missed how it came to be."""

    bookkeeping: ClassVar[bool] = True

    sheet: dict[str, Any]
    clock: int
    pools: dict[str, Pool]
    effects: tuple[Effect, ...]
    cooldowns: tuple[Cooldown, ...]
    conditions: tuple[str, ...]
    memory: dict[str, Any]
    veiled: tuple[str, ...]

    def evolve(self, character: Character) -> Character:
        return replace(
            character,
            sheet=self.sheet,
            clock=self.clock,
            pools=self.pools,
            effects=self.effects,
            cooldowns=self.cooldowns,
            conditions=self.conditions,
            memory=self.memory,
            veiled=self.veiled,
        )


class NotesWritten(SheetEvent, frozen=True):
    """Private notes. Whoever may see the sheet, only her player and the GM hear of them."""

    text: str

    def evolve(self, character: Character) -> Character:
        return replace(character, private_notes=self.text)


class ClockAdvanced(SheetEvent, frozen=True):
    seconds: int

    def evolve(self, character: Character) -> Character:
        return replace(character, clock=character.clock + self.seconds)


class ClockTimed(SheetEvent, frozen=True):
    """When her clock last moved, by an entry's stamp. Her player's next rest counts from then."""

    bookkeeping: ClassVar[bool] = True

    at: str

    def evolve(self, character: Character) -> Character:
        return replace(character, clock_moved=self.at)


class PoolOpened(SheetEvent, frozen=True):
    pool: str
    value: int
    max: int | None

    def evolve(self, character: Character) -> Character:
        return _with_pool(character, self.pool, Pool(self.value, 0, self.max))


class PoolLimited(SheetEvent, frozen=True):
    pool: str
    max: int | None

    def evolve(self, character: Character) -> Character:
        return _with_pool(character, self.pool, replace(character.pools[self.pool], max=self.max))


class PoolClosed(SheetEvent, frozen=True):
    pool: str

    def evolve(self, character: Character) -> Character:
        return replace(character, pools=_without(character.pools, self.pool))


class PointsSpent(SheetEvent, frozen=True):
    pool: str
    amount: int

    def shifts(self) -> list[Shift]:
        return [Shift(self.pool, -self.amount)]

    def evolve(self, character: Character) -> Character:
        return _shifted(character, self.shifts())


class PoolChanged(SheetEvent, frozen=True):
    """Points gained or lost other than by spending or recharging."""

    pool: str
    change: int

    def shifts(self) -> list[Shift]:
        return [Shift(self.pool, self.change)]

    def evolve(self, character: Character) -> Character:
        return _shifted(character, self.shifts())


class RechargeTicked(SheetEvent, frozen=True):
    """Recovery: points come back to a pool, or a spent power tries to become ready."""

    pool: str | None = None
    amount: int = 0
    power: str | None = None
    ready: bool = False

    def shifts(self) -> list[Shift]:
        return [Shift(self.pool, self.amount)] if self.pool and self.amount else []

    def evolve(self, character: Character) -> Character:
        character = _shifted(character, self.shifts())
        return _cooled(character, self.power) if self.ready else character


class CooldownBegan(SheetEvent, frozen=True):
    cooldown: Cooldown

    def evolve(self, character: Character) -> Character:
        others = _cooled(character, self.cooldown.power).cooldowns
        return replace(character, cooldowns=(*others, self.cooldown))


class CooldownEnded(SheetEvent, frozen=True):
    power: str

    def evolve(self, character: Character) -> Character:
        return _cooled(character, self.power)


class EffectBegan(SheetEvent, frozen=True):
    effect: Effect

    def shifts(self) -> list[Shift]:
        return [Shift(pool, -held, held) for pool, held in self.effect.holds.items()]

    def evolve(self, character: Character) -> Character:
        character = _shifted(character, self.shifts())
        return replace(character, effects=(*character.effects, self.effect))


class ChannelBegan(EffectBegan, frozen=True):
    """An effect that holds points for as long as it lasts."""


class EffectChanged(SheetEvent, frozen=True):
    effect: Effect

    def evolve(self, character: Character) -> Character:
        effects = (self.effect if old.id == self.effect.id else old for old in character.effects)
        return replace(character, effects=tuple(effects))


def time_is_up(effect_name: str) -> str:
    """The stored reason for an effect's expiry. Logs hold no other mark of one, so it is fixed."""
    return f"{effect_name} ran out"


class EffectEnded(SheetEvent, frozen=True):
    effect: str
    name: str
    power: str | None
    releases: dict[str, int]

    @property
    def expired(self) -> bool:
        return self.why == time_is_up(self.name)

    def shifts(self) -> list[Shift]:
        return [Shift(pool, held, -held) for pool, held in self.releases.items()]

    def evolve(self, character: Character) -> Character:
        character = _shifted(character, self.shifts())
        effects = tuple(effect for effect in character.effects if effect.id != self.effect)
        return replace(character, effects=effects)


class Dropped(EffectEnded, frozen=True):
    """An effect that its bearer chose to end."""


class ConditionGained(SheetEvent, frozen=True):
    condition: str

    def evolve(self, character: Character) -> Character:
        return replace(character, conditions=(*character.conditions, self.condition))


class ConditionLost(SheetEvent, frozen=True):
    condition: str

    def evolve(self, character: Character) -> Character:
        conditions = tuple(each for each in character.conditions if each != self.condition)
        return replace(character, conditions=conditions)


class Offered(SheetEvent, frozen=True):
    bookkeeping: ClassVar[bool] = True

    offer: Offer

    def evolve(self, character: Character) -> Character:
        # Each audience has its own limit, so that an unseen offer never pushes out a seen one.
        offers = (*character.offers, self.offer)
        stale = [each for each in offers if each.audience == self.offer.audience][:-_OFFERS_KEPT]
        return replace(character, offers=tuple(each for each in offers if each not in stale))


class OffersOpened(SheetEvent, frozen=True):
    """A private action may make offers. They are closed later whether it did or not, since anyone
    can see that an entry has a part for this audience."""

    bookkeeping: ClassVar[bool] = True

    audience: str

    def evolve(self, character: Character) -> Character:
        opened = tuple(sorted({*character.offers_open_to, self.audience}))
        return replace(character, offers_open_to=opened)


class OffersClosed(SheetEvent, frozen=True):
    bookkeeping: ClassVar[bool] = True

    audience: str | None = None  # it closes the offers that have this one

    def evolve(self, character: Character) -> Character:
        offers = tuple(each for each in character.offers if each.audience != self.audience)
        opened = tuple(each for each in character.offers_open_to if each != self.audience)
        return replace(character, offers=offers, offers_open_to=opened)


class Remembered(SheetEvent, frozen=True):
    """The rules keep a value for later. None forgets it."""

    bookkeeping: ClassVar[bool] = True

    key: str
    value: Any
    secret: bool = False
    blind: bool = False

    def evolve(self, character: Character) -> Character:
        memory = _without(character.memory, self.key)
        if self.value is not None:
            memory[self.key] = self.value
        veiled = tuple(key for key in character.veiled if self.secret or key != self.key)
        blind = tuple(key for key in character.blind if key != self.key) + (self.key,) * self.blind
        return replace(character, memory=memory, veiled=veiled, blind=blind)


class Veiled(SheetEvent, frozen=True):
    """Tells the table that a secret is now kept under a key, so that no verifier guesses it."""

    bookkeeping: ClassVar[bool] = True

    key: str

    def evolve(self, character: Character) -> Character:
        veiled = tuple(sorted({*character.veiled, self.key}))
        return replace(character, memory=_without(character.memory, self.key), veiled=veiled)


AnySheetEvent = (
    SheetSet
    | ClockAdvanced
    | PoolOpened
    | PoolLimited
    | PoolClosed
    | PointsSpent
    | PoolChanged
    | RechargeTicked
    | CooldownBegan
    | CooldownEnded
    | EffectBegan
    | ChannelBegan
    | EffectChanged
    | EffectEnded
    | Dropped
    | ConditionGained
    | ConditionLost
    | Offered
    | OffersOpened
    | OffersClosed
    | Remembered
    | Veiled
    | SheetRestated
    | NotesWritten
    | ClockTimed
)


def _with_pool(character: Character, name: str, pool: Pool) -> Character:
    return replace(character, pools={**character.pools, name: pool})


def _shifted(character: Character, shifts: list[Shift]) -> Character:
    for name, value, held in shifts:
        was = character.pools[name]
        character = _with_pool(character, name, Pool(was.value + value, was.held + held, was.max))
    return character


def _cooled(character: Character, power: str | None) -> Character:
    cooldowns = tuple(spent for spent in character.cooldowns if spent.power != power)
    return replace(character, cooldowns=cooldowns)


def _without(mapping: Mapping[str, Any], key: str) -> dict[str, Any]:
    return {name: value for name, value in mapping.items() if name != key}
