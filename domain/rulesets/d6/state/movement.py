"""How far a character moves in a round."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from holotable.domain.api import Character, Term
from holotable.domain.rulesets.d6.model.mechanics import ChangeMove
from holotable.domain.rulesets.d6.state.effects import traits

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6


class Pace(NamedTuple):
    value: int  # metres, at a walk
    terms: tuple[Term, ...]


def move_of(rules: D6, character: Character) -> Pace:
    """The Move on her sheet, with what her effects do to it."""
    own = rules.sheet(character).move
    changes = [(effect.name, int(each.change)) for effect, each in traits(character, ChangeMove)]
    terms = Term("Move", str(own)), *(Term(name, f"{change:+}") for name, change in changes)
    return Pace(max(0, own + sum(change for _, change in changes)), terms)
