"""A character's actions in a round, and the penalty for taking several."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from holotable.domain.api import Character, Play, View
from holotable.domain.rulesets.d6.state.effects import held, in_combat, kept_up

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6

DODGE = "dodge"

_TOUCHED = "touched"
_TOUCHED_BLIND = "touched_blind"


class Round(Struct, frozen=True, omit_defaults=True):
    """Her round so far. Outside combat none is kept, since each command is a round of its own."""

    declared: int | None = None  # she may take no more actions than this
    taken: int = 0
    reserved: int = 0  # reactions that she declared
    reactions: tuple[str, ...] = ()
    full_dodge: bool = False  # it is her one action, and her dodges are part of it

    def acting(self, actions: int, declared: int | None = None) -> Round:
        declared = self.declared if declared is None else declared
        return replace(self, taken=self.taken + actions, declared=declared)

    def reacting(self, reaction: str) -> Round:
        """One dodge, or one kind of parry, serves for the whole round."""
        if reaction in self.reactions or self.full_dodge:
            return self
        return replace(self, reactions=(*self.reactions, reaction))


class Load(NamedTuple):
    """All that she is doing at once."""

    actions: int = 0
    upkeep: tuple[tuple[str, int], ...] = ()

    @property
    def total(self) -> int:
        return self.actions + sum(cost for _, cost in self.upkeep)

    @property
    def penalty(self) -> int:
        return max(0, self.total - 1)

    def __str__(self) -> str:
        upkeep = " and ".join(f"{cost} for {name}" for name, cost in self.upkeep)
        return f"{self.total} actions ({upkeep})" if upkeep else f"{self.total} actions"


def round_of(character: Character) -> Round:
    return character.recall("round", Round) or Round()


def load_of(rules: D6, character: Character, so_far: Round) -> Load:
    per_skill = rules.options.upkeep == "per_skill"
    upkeep = tuple(
        (effect.name, held(effect).skills_kept_up if per_skill else 1)
        for effect in kept_up(character)
        if held(effect).since < character.clock  # in its first round, its rolls were the cost
    )
    actions = max(so_far.declared or 0, so_far.taken) + max(so_far.reserved, len(so_far.reactions))
    return Load(actions, upkeep)


def keep_round(play: Play[D6], who: str, so_far: Round) -> None:
    if in_combat(play, who):
        play.remember(who, "round", so_far, secret=False)


def touched_by(view: View[D6], character: Character) -> set[str]:
    """Those whom she has hit with her bare hands this round. Only the GM counts a blind hit."""
    keys = (_TOUCHED, _TOUCHED_BLIND) if view.seat.is_gm else (_TOUCHED,)
    return {each for key in keys for each in _touched(character, key)}


def keep_touch(play: Play[D6], who: str, target: str, hit: bool) -> None:
    """A secret miss is noted too, or else the note itself would tell the table of a hit."""
    if in_combat(play, who) and (hit or play.in_private):
        attacker, seen = play.character(who), play.seen_by(who)
        key = _TOUCHED if seen else _TOUCHED_BLIND
        touched = _touched(attacker, key) + (target,) * hit
        play.remember(who, key, touched, play.in_private or key in attacker.veiled, blind=not seen)


def _touched(character: Character, key: str) -> tuple[str, ...]:
    return character.recall(key, tuple[str, ...]) or ()


def forget_round(play: Play[D6], who: str) -> None:
    play.remember(who, "round", None)
    play.remember(who, _TOUCHED, None)
    play.remember(who, _TOUCHED_BLIND, None)
