"""Triggers, for any game's packs: while an effect lasts, something happens on each occasion.

A game `arm`s an effect when it begins, and calls `fire` on each occasion. What a trigger does is
the game's own.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextvars import ContextVar
from typing import Annotated, Any, Literal, NamedTuple, TypeVar

from msgspec import Meta, Struct

from holotable.domain.packs.problems import Problem
from holotable.domain.plugin.formula import FormulaText, formula_problems
from holotable.domain.plugin.resolution import Play
from holotable.domain.plugin.ruleset import Form
from holotable.domain.state.character import Effect
from holotable.domain.validation.fields import Minutes

Occasion = Literal["round_start", "hit", "damage", "time", "scene_entered", "end"]

_PHRASES: dict[Occasion, str] = {
    "round_start": "Each round",
    "hit": "When the {bearer} is hit",
    "damage": "When the {bearer} loses health",
    "time": "Every {every} min",
    "scene_entered": "When the {bearer} enters a scene",
    "end": "When it ends",
}

# What a trigger does sets off no other trigger, so that two of them cannot go on for ever.
_FIRING = ContextVar("firing", default=False)


class PackTrigger(Form, frozen=True, kw_only=True, omit_defaults=True):
    """While the power lasts, something happens on each occasion of one kind."""

    occasion: Occasion
    every: Annotated[Minutes | None, Meta(description="Minutes, if the occasion is time.")] = None
    only_if: Annotated[
        FormulaText | None, Meta(description="A condition, such as amount >= 5.")
    ] = None

    def problems(self, path: str, names: Collection[str]) -> Iterator[Problem]:
        yield from formula_problems(f"{path}.only_if", self.only_if, names)
        if (self.occasion == "time") != bool(self.every):
            yield Problem(f"{path}.every", "The occasion `time`, and no other, gives its minutes.")

    def in_words(self, bearer: str = "bearer") -> str:
        said = _PHRASES[self.occasion].format(bearer=bearer, every=self.every)
        return f"{said}, if {self.only_if}" if self.only_if else said


class Happening(NamedTuple):
    occasion: Occasion
    amount: int = 0  # the health lost, or the seconds that have just passed
    attacker: str | None = None
    ended: Effect | None = None


class Firing(NamedTuple):
    """One trigger, going off."""

    bearer: str
    effect: Effect
    user: str
    kept: dict[str, Any]  # what the game gave to `arm`
    amount: int  # for `time`, how many periods have passed: a long wait fires it only once
    attacker: str | None


class _Origin(Struct, frozen=True):
    user: str
    since: int
    kept: dict[str, Any]


T = TypeVar("T", bound=PackTrigger)


def arm(play: Play[Any], user: str, bearer: str, effect: Effect, **kept: object) -> None:
    """Remember who put an effect on its bearer. It is as secret as that user's sheet."""
    origin = _Origin(user, play.character(bearer).clock, kept)
    secret = None if play.character(user).sheet_is_public else True
    play.remember(bearer, _key(effect), origin, secret)


def fire(
    play: Play[Any],
    bearer: str,
    happening: Happening,
    triggers_of: Callable[[Firing], Iterable[T]],
    carry_out: Callable[[T, Firing], None],
) -> None:
    """`carry_out` is called for each trigger of the occasion, and tests its `only_if`."""
    ended = happening.ended
    for effect in [ended] if ended else play.character(bearer).effects:
        if not (origin := play.character(bearer).recall(_key(effect), _Origin)):
            continue
        if ended:
            play.remember(bearer, _key(effect), None)
        if _FIRING.get() or play.character(origin.user).retired:
            continue
        firing = Firing(bearer, effect, origin.user, origin.kept, 0, happening.attacker)
        age, token = play.character(bearer).clock - origin.since, _FIRING.set(True)
        try:
            for trigger in triggers_of(firing):
                amount = _amount(trigger, happening, age)
                if trigger.occasion == happening.occasion and (amount or not trigger.every):
                    carry_out(trigger, firing._replace(amount=amount))
        finally:
            _FIRING.reset(token)


def _amount(trigger: PackTrigger, happening: Happening, age: int) -> int:
    if not trigger.every:
        return happening.amount
    period = trigger.every * 60
    return age // period - max(0, age - happening.amount) // period


def _key(effect: Effect) -> str:
    return f"armed:{effect.id}"
