"""How well a power's user counts as knowing those whom she uses it on."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from holotable.domain.api import Character
from holotable.domain.rulesets.d6.model.options import RELATIONSHIPS, Relationship
from holotable.domain.rulesets.d6.powers.use import Use

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6


def relationship_of(
    rules: D6, use: Use, user: Character, others: Iterable[Character]
) -> Relationship | None:
    """The GM's word, or else the hardest of what the player and her sheet say."""
    stated = use.request.relationship
    if "relationship" in use.request.ruled:
        return stated
    said = [each for each in (stated, *map(rules.sheet(user).relationship_to, others)) if each]
    inverse = any(check.relationship == "inverse" for check in use.power.checks.values())
    hardest = min if inverse else max
    return hardest(said, key=RELATIONSHIPS.__getitem__) if said else None
