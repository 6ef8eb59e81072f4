"""Ending effects, and the GM's own."""

from collections.abc import Iterable
from typing import Annotated, Any

from msgspec import Meta

from holotable.domain.plugin.command import Action, Consequence
from holotable.domain.plugin.resolution import Plan, Play
from holotable.domain.plugin.view import View
from holotable.domain.refusal import Refusal
from holotable.domain.state.character import AtTurn, Character, Effect, Until
from holotable.domain.validation import limits
from holotable.domain.validation.fields import CharacterId, Minutes, Name, Note, Reason
from holotable.domain.validation.names import quoted, slug, suggestion


class Drop(Action, frozen=True):
    """Stop channeling a power, or stop keeping it up."""

    power: Name

    def follows_from(self, view: View[Any]) -> int | None:
        effect = _named(self.power, view.character(self.character).effects)
        return effect.entry if effect else None

    def check(self, view: View[Any]) -> Plan:
        character = view.character(self.character)
        droppable = [each for each in character.effects if each.droppable]
        effect = _named(self.power, droppable)
        if effect is None:
            names = [each.name for each in droppable]
            hint = f" {suggestion(self.power, names)}" if names else ""
            known = (each.name for each in view.rules.powers() if each.id == self.power)
            power = next(known, quoted(self.power))
            raise Refusal("not_active", f"{character.name} is not keeping up {power}.{hint}")
        why = f"Dropped {effect.name}"
        return lambda play: play.end_effect(character.id, effect, why, dropped=True)


class AddEffect(Consequence, frozen=True):
    """Put an effect of the GM's own on a character. With no duration, it lasts until ended."""

    name: Name
    reason: Reason
    note: Note = ""
    minutes: Minutes | None = None
    rounds: Annotated[int, Meta(ge=1, le=limits.AMOUNT)] | None = None
    until_turn_of: CharacterId | None = None

    def data(self, view: View[Any]) -> object:
        """A ruleset overrides this to let such an effect change rolls."""
        return None

    def amounts(self, view: View[Any]) -> str:
        """What its `data` does, in words."""
        return ""

    def check(self, view: View[Any]) -> Plan:
        character = view.character(self.character)
        if len(character.effects) >= limits.EFFECTS:
            raise Refusal("too_many_effects", f"A character may have {limits.EFFECTS} effects.")
        if sum(each is not None for each in (self.minutes, self.rounds, self.until_turn_of)) > 1:
            raise Refusal("bad_field", "Give only one of `minutes`, `rounds` and `until_turn_of`.")
        if self.until_turn_of and not view.game.combat_of(view.character(self.until_turn_of)):
            raise Refusal("not_in_combat", "`until_turn_of` must name someone in a combat.")
        data, amounts = self.data(view), self.amounts(view)

        def resolve(play: Play[Any]) -> None:
            until, note = self._until(play), self.note or amounts
            play.begin_effect(
                character.id, self.name, why=self.reason, note=note, until=until, data=data
            )
            if self.note and amounts:
                play.tell(character.id, f"{self.name}: {amounts}.", to="controller")

        return resolve

    def _until(self, play: Play[Any]) -> Until | None:
        if self.minutes:
            return play.after_seconds(self.character, self.minutes * 60)
        if self.rounds:
            return play.after_rounds(self.character, self.rounds)
        if self.until_turn_of is None:
            return None
        other = self.until_turn_of != self.character
        return AtTurn(self.until_turn_of, "start", play.character(self.until_turn_of).name * other)


class EndEffect(Consequence, frozen=True):
    """End any effect, by its id or name. Whatever its ending costs is still paid."""

    effect: Name
    reason: Reason

    def follows_from(self, view: View[Any]) -> int | None:
        effect = _named(self.effect, view.character(self.character).effects)
        return self.because or (effect.entry if effect else None)

    def check(self, view: View[Any]) -> Plan:
        character = view.character(self.character)
        effect = _named(self.effect, character.effects)
        if effect is None:
            raise _no_such_effect(character, self.effect)
        return lambda play: play.end_effect(character.id, effect, self.reason)


def _named(word: str, effects: Iterable[Effect]) -> Effect | None:
    wanted = slug(word) or word
    matches = (
        each
        for each in effects
        if word in (each.id, each.name) or wanted in (each.power, slug(each.name))
    )
    return next(matches, None)


def _no_such_effect(character: Character, word: str) -> Refusal:
    hint = suggestion(word, (each.name for each in character.effects))
    return Refusal("not_active", f"{character.name} has no effect {quoted(word)}. {hint}")
