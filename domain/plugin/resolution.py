"""What a command is resolved with: the whole game, the dice, and ways to say what happens."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from holotable.domain.events import AnyEvent, sheet
from holotable.domain.events.base import SheetEvent, StoryEvent
from holotable.domain.events.characters import Moved, Placed
from holotable.domain.events.story import (
    Explained,
    PowerDeclared,
    Rolled,
    RollExplained,
    Term,
    Told,
)
from holotable.domain.log.entry import AddressedEvent
from holotable.domain.plugin.dice_source import DiceSource
from holotable.domain.plugin.event_check import require_storable
from holotable.domain.plugin.offers import PendingOffers
from holotable.domain.plugin.view import RulesT
from holotable.domain.refusal import Hidden
from holotable.domain.state.audience import (
    GM,
    TABLE,
    Audience,
    controllers_of,
    members_of,
    presence_audience,
    sheet_audience,
)
from holotable.domain.state.character import AtTime, Character, Effect, Offer, Until
from holotable.domain.state.dice import Dice, Throw
from holotable.domain.state.game import Draft, Game
from holotable.domain.state.position import Position
from holotable.domain.validation.decode import to_json_data
from holotable.domain.validation.names import slug

if TYPE_CHECKING:
    from holotable.domain.plugin.command import Addition
    from holotable.domain.plugin.pass_time import PassTime

AdditionT = TypeVar("AdditionT", bound="Addition")
SheetEventT = TypeVar("SheetEventT", bound=SheetEvent)
Plan = Callable[["Play[Any]"], None]


class Occasion(Struct, frozen=True):
    """The circumstances of one action."""

    seq: int
    audience: Audience  # who hears its story
    actors: tuple[str, ...]
    additions: Sequence["Addition"] = ()
    redacted: bool = False  # whether the game is one seat's copy, with secrets missing


class Play(Generic[RulesT]):
    """Each event takes effect at once, so read a character again after changing her."""

    def __init__(self, rules: RulesT, game: Game, occasion: Occasion, cup: DiceSource) -> None:
        self.rules = rules
        self.seq = occasion.seq
        self.heard: list[AddressedEvent] = []
        self.difficulty_is_hidden = False  # if so, put no target or odds into words or memory
        self._draft = Draft(game)
        self._occasion = occasion
        self._dice_source = cup
        self._uses: dict[tuple[str, str], int] = {}
        self._secret_rolls: set[tuple[str, str]] = set()
        self._offers = PendingOffers(game)

    # Reading

    @property
    def game(self) -> Game:
        return self._draft.game

    @property
    def actors(self) -> tuple[str, ...]:
        """The characters whose action this is. A turn, a ruling or the passing of time has none."""
        return self._occasion.actors

    @property
    def in_private(self) -> bool:
        """Whether this action is kept from the table."""
        return self._occasion.audience != TABLE

    def character(self, character_id: str) -> Character:
        character = self._draft.characters[character_id]
        if character.sheet is None and self._occasion.redacted:
            raise Hidden
        return character

    def cast(self, scene: str | None = None) -> list[Character]:
        """Everyone in play, or in one scene, hidden characters too."""
        if self._occasion.redacted:
            raise Hidden
        everyone = self._draft.characters.values()
        return [each for each in everyone if not each.retired and scene in (None, each.scene)]

    def seen_by(self, character_id: str) -> bool:
        """Whether whoever plays this character sees the action."""
        heard_by = self._occasion.audience
        own = heard_by != GM and character_id in self._occasion.actors
        present = heard_by == TABLE or character_id in members_of(heard_by)
        return present or own or self._draft.characters[character_id].npc

    def heard_alone(self, character: Character) -> Audience:
        """Who hears what a private action tells one player character, if she sees the action."""
        heard_by = self._occasion.audience
        return controllers_of(character) if members_of(heard_by) else heard_by

    def additions(self, kind: type[AdditionT], character: str) -> list[AdditionT]:
        """What the character has added to this action since it was first resolved."""
        added = self._occasion.additions
        return [each for each in added if isinstance(each, kind) and each.character == character]

    # Events

    def emit(self, event: AnyEvent, audience: Audience | None = None) -> None:
        """Record an event. Its audience follows from its kind, unless one is given."""
        require_storable(event, self.rules.id)
        about = self._draft.characters.get(event.about or "")
        withheld = False
        if audience is not None:
            pass
        elif isinstance(event, StoryEvent):
            audience = self._story_audience(about)
            withheld = audience != TABLE
        elif isinstance(event, SheetEvent) and about:
            audience = sheet_audience(about)
            if event.why and not about.npc and self.in_private:
                event = self._without_reason(event, about)
        else:
            audience = presence_audience(about) if about else TABLE
            withheld = audience != TABLE and isinstance(event, Placed | Moved)
        self.heard.append(AddressedEvent(audience, event, withheld))
        event.apply(self._draft)
        if isinstance(event, sheet.EffectBegan | sheet.EffectChanged) and event.effect.parent:
            self._dependants[event.effect.parent].add(event.character)

    def declare(
        self,
        character: str,
        power: str,
        name: str,
        *,
        targets: Iterable[str] = (),
        manner: str = "",
        points: int | None = None,
    ) -> None:
        shown = points if self.character(character).sheet_is_public else None
        self.emit(PowerDeclared(character, power, name, tuple(targets), manner, shown))

    def tell(
        self,
        character: str | None,
        text: str,
        data: Mapping[str, object] | None = None,
        *,
        to: Literal["all", "controller", "gm"] = "all",
    ) -> None:
        """Give an outcome in words: to all who see the action, or to fewer."""
        event = Told(character, text, to_json_data(data or {}))
        if to == "all":
            self.emit(event)
        elif to == "gm" or not character:
            self.emit(event, GM)
        else:
            self._confide(event, character)

    def perceive(self, character: str, text: str, data: Mapping[str, object]) -> None:
        """Tell whoever controls her what she notices, even of an action that is kept from them.

        The text must not say whose action it is.
        """
        event = Told(character, text, to_json_data(data))
        self.emit(event, controllers_of(self._draft.characters[character]))

    # Dice

    def throw(self, character: str, roll: str, *groups: Dice, secret: bool = False) -> Throw:
        """Throw dice under a name that says what they are for. Pass the result to `rolled`."""
        roll = self._unique(character, roll)
        if secret:
            self._secret_rolls.add((character, roll))
        audience = GM if secret else self._story_audience(self._draft.characters.get(character))
        return self._dice_source.throw(character, roll, groups, audience)

    def rolled(
        self,
        thrown: Throw,
        label: str,
        *,
        total: int | None = None,
        target: int | None = None,
        success: bool | None = None,
        terms: Iterable[Term] = (),
        target_terms: Iterable[Term] = (),
        under: bool = False,
        flags: Iterable[str] = (),
    ) -> Rolled:
        """Announce a roll. Go by the result's `success`, since the GM may have overruled it."""
        verdict = None if success is None else self._dice_source.overruling(thrown)
        roll = shown = Rolled(
            character=thrown.character,
            roll=thrown.roll,
            label=label,
            faces=thrown.faces,
            total=thrown.total if total is None else total,
            target=target,
            success=success if verdict is None else verdict,
            terms=tuple(terms),
            dice=thrown.dice,
            target_terms=tuple(target_terms),
            under=under,
            flags=tuple(flags),
            entered=thrown.entered,
            overruled=verdict is not None,
            attempt=thrown.attempt,
        )
        if (thrown.character, thrown.roll) in self._secret_rolls:
            self.emit(roll, GM)
            return roll
        # When low rolls win, the terms add up to the target, which comes from the roller's sheet.
        if self.difficulty_is_hidden and success is not None:
            shown = replace(roll, terms=() if under else roll.terms, target_terms=(), target=None)
        own = shown
        if thrown.character and not self._draft.characters[thrown.character].sheet_is_public:
            shown = replace(own, terms=(), target_terms=(), target=None if under else own.target)
        self.emit(shown)
        if shown != own:
            self._confide(_explained(own), thrown.character)
        if own != roll:
            self.emit(_explained(roll), GM)
        return roll

    # Offers

    def offer(
        self,
        addition: "Addition",
        label: str,
        *,
        data: Mapping[str, object] | None = None,
        moot: bool = False,
        victim: str | None = None,
        unseen: str | None = None,
    ) -> None:
        """Let a character add to this action later. Offering the same again restates it.

        Only an action that she can see is offered, unless it is a hidden character's and hurts
        her. Then the offer has nothing but the label `unseen`, which must not name him.
        """
        character, seen = self.character(addition.character), self.seen_by(addition.character)
        if seen or any(self._draft.characters[each].hidden for each in self.actors):
            # An offer tells which rolls were made, so a private action's is as private.
            audience = (
                self.heard_alone(character) if self.in_private and not character.npc else None
            )
            command, figures = to_json_data(addition), to_json_data(data or {})
            offer = Offer(self.seq, command, label, audience, figures, moot, victim)
            self._offers.put(character.id, offer, None if seen else unseen or "")

    def offered(self, addition: "Addition") -> Offer | None:
        """How this action has offered that so far."""
        return self._offers.find(to_json_data(addition))

    def make_offers(self) -> None:
        """The engine calls this when the plan is done."""
        for event, audience in self._offers.events(self.game):
            self.emit(event, audience)

    # Pools and conditions

    def spend(self, character: str, pool: str, amount: int, why: str) -> None:
        """Take points, stopping at zero. Whether she can afford them is for the check to say."""
        if paid := -self.character(character).pools[pool].fit(-amount):
            self.emit(sheet.PointsSpent(character, pool, paid, why=why))

    def change(self, character: str, pool: str, change: int, why: str) -> int:
        """Move a pool as far as its bounds allow, and return how far that was."""
        if made := self.character(character).pools[pool].fit(change):
            self.emit(sheet.PoolChanged(character, pool, made, why=why))
        return made

    def set_condition(self, character: str, condition: str, present: bool, why: str) -> None:
        if present != (condition in self.character(character).conditions):
            event = sheet.ConditionGained if present else sheet.ConditionLost
            self.emit(event(character, condition, why=why))

    def place(self, character: str, position: Position | None) -> None:
        """Move her on her scene's map, or with None take her off it."""
        origin = self._draft.characters[character].position
        self.emit(Placed(character, position, origin))
        self.rules.on_place(self, character, origin)

    def set_sheet(self, character: str, new: object, why: str) -> None:
        self.emit(sheet.SheetSet(character, to_json_data(new), why=why))

    def remember(
        self,
        character: str,
        key: str,
        value: object,
        secret: bool | None = None,
        *,
        blind: bool | None = None,
    ) -> None:
        """Keep a value for `Character.recall`.

        By default it is `secret` from the table if this action is. It is `blind`, that is, kept
        from her own player too, if she does not see the action or if `secret` was asked for. The
        table learns the key, so use the same keys however a secret roll goes.
        """
        known = self.character(character)
        value = to_json_data(value)
        if blind is None:
            blind = bool(secret) or not self.seen_by(character)
        if secret is None:
            secret = self.in_private
        if secret and value is not None and not known.npc:
            if key not in known.veiled:
                self.emit(sheet.Veiled(character, key))
            self.emit(sheet.Remembered(character, key, value, True, blind), GM)
        elif key in known.veiled or known.memory.get(key) != value:
            self.emit(sheet.Remembered(character, key, value))

    # Effects and time

    def begin_effect(
        self,
        character: str,
        name: str,
        *,
        why: str = "",
        power: str | None = None,
        note: str = "",
        until: Until | None = None,
        parent: str | None = None,
        holds: Mapping[str, int] | None = None,
        droppable: bool = False,
        data: object = None,
    ) -> Effect:
        # The id comes from the action, so it survives a rebase. Unless the sheet is public it says
        # nothing of the effect, since it may stand as the parent of one that others can see.
        bearer = self.character(character)
        named = slug(name)[:40] if bearer.sheet_is_public else ""
        stem = "npc" if bearer.npc else named or "effect"
        effect = Effect(
            id=self._unique("", f"{self.seq}-{stem}"),
            name=name,
            power=power,
            note=note,
            until=until,
            parent=parent,
            holds=dict(holds or {}),
            droppable=droppable,
            data=to_json_data(data or {}),
        )
        event = sheet.ChannelBegan if holds else sheet.EffectBegan
        self.emit(event(character, effect, why=why or name))
        return effect

    def change_effect(self, character: str, effect: Effect, why: str) -> None:
        self.emit(
            sheet.EffectChanged(character, replace(effect, data=to_json_data(effect.data)), why=why)
        )

    def end_effect(
        self, character: str, effect: Effect, why: str, *, dropped: bool = False
    ) -> None:
        """End an effect, give back what it held, and end those that depend on it."""
        if all(each.id != effect.id for each in self.character(character).effects):
            return
        event = sheet.Dropped if dropped else sheet.EffectEnded
        self.emit(event(character, effect.id, effect.name, effect.power, effect.holds, why=why))
        self.rules.on_effect_end(self, character, effect)
        if not (bearers := self._dependants.get(effect.id)):
            return
        for other in [each for each in self._draft.characters.values() if each.id in bearers]:
            for child in other.effects:
                if child.parent == effect.id:
                    self.end_effect(other.id, child, f"What sustained {child.name} ended")

    def after_seconds(self, character: str, seconds: int) -> AtTime:
        return AtTime(self.character(character).clock + seconds)

    def after_rounds(self, character: str, rounds: int) -> AtTime:
        """The end of that many rounds, counting the present one as the first."""
        length = self.rules.round_seconds
        return AtTime(self.character(character).clock + rounds * length, length)

    def pass_time(self, character: str, seconds: int, cause: "PassTime | None" = None) -> None:
        """Move a character's clock, stopping wherever an effect runs out."""
        end = self.character(character).clock + seconds
        while (now := self.character(character).clock) < end:
            stops = (clock for clock, _ in self._timed_effects(character) if clock > now)
            step = min([end, *stops]) - now
            self.emit(sheet.ClockAdvanced(character, step))
            self.rules.on_time(self, character, step, cause)
            for clock, effect in self._timed_effects(character):
                if clock <= now + step:
                    self.end_effect(character, effect, sheet.time_is_up(effect.name))

    def close_offers(self, character: str) -> None:
        known = self.character(character)
        self._offers.withdraw(character)
        audiences = {each.audience or "" for each in known.offers}.union(known.offers_open_to)
        for audience in (Audience(each) or None for each in sorted(audiences)):
            self.emit(sheet.OffersClosed(character, audience), audience)

    @cached_property
    def _dependants(self) -> defaultdict[str, set[str]]:
        """For an effect's id, the characters who have had an effect that it sustains."""
        found = defaultdict[str, set[str]](set)
        for character in self._draft.characters.values():
            for effect in character.effects:
                if effect.parent:
                    found[effect.parent].add(character.id)
        return found

    def _confide(self, event: Told | Explained | RollExplained, character_id: str) -> None:
        """Tell whoever controls a character, and nobody else."""
        character, heard_by = self._draft.characters[character_id], self._occasion.audience
        if character.npc or heard_by == TABLE:
            self.emit(event, controllers_of(character))
        elif self.seen_by(character_id):
            self.emit(event, self.heard_alone(character))
        else:  # her player hears it when the action is revealed
            self.heard.append(AddressedEvent(GM, event, controllers_of(character)))

    def _without_reason(self, event: SheetEventT, character: Character) -> SheetEventT:
        """Give a change's reason apart, if some who see the sheet do not see the action."""
        if character.sheet_is_public:
            self.emit(Explained(character.id, event.why))
        elif self.seen_by(character.id):
            return event
        else:
            self._confide(Explained(character.id, event.why), character.id)
        return replace(event, why="")

    def _timed_effects(self, character: str) -> list[tuple[int, Effect]]:
        effects = self.character(character).effects
        return [(each.until.clock, each) for each in effects if isinstance(each.until, AtTime)]

    def _story_audience(self, about: Character | None) -> Audience:
        return GM if about and about.hidden else self._occasion.audience

    def _unique(self, owner: str, name: str) -> str:
        uses = self._uses[owner, name] = self._uses.get((owner, name), 0) + 1
        return name if uses == 1 else f"{name}#{uses}"


def _explained(roll: Rolled) -> RollExplained:
    return RollExplained(roll.character, roll.roll, roll.target, roll.terms, roll.target_terms)
