"""Refusing a power that would do nothing, going by what its sender can see."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from holotable.domain.api import Character, Refusal
from holotable.domain.rulesets.d6.model.mechanics import Damage
from holotable.domain.rulesets.d6.model.options import in_words
from holotable.domain.rulesets.d6.powers.difficulty import unwilling
from holotable.domain.rulesets.d6.powers.use import Use
from holotable.domain.rulesets.d6.rolls.dice_pool import score_of

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6


def require_effect(
    rules: D6, user: Character, use: Use, targets: Sequence[Character], doubled: bool
) -> None:
    """One target that it could affect is enough."""
    reasons = [_why_idle(rules, user, use, each) for each in targets]
    reasons = reasons or [_why_idle(rules, user, use, None)]
    if reason := (all(reasons) and reasons[0]) or _too_weak(rules, user, use, doubled):
        raise Refusal("no_effect", f"{use.power.name} would do nothing: {reason}.")


def _why_idle(rules: D6, user: Character, use: Use, target: Character | None) -> str | None:
    if target and (immune := _immunity(rules, use, target)):
        return immune
    if use.power.margins or any(row.effects for row in use.power.by_wound):
        return None
    reasons = []
    for rule in use.mechanics(rules.options):
        bearer = target if rule.on == "target" else user
        if bearer is None or bearer.sheet is None:
            return None
        reasons.append(rules.handler_of(rule).why_idle(rules, use, bearer, rule))
    return reasons[0] if reasons and all(reasons) else None


def _immunity(rules: D6, use: Use, target: Character) -> str | None:
    power = use.power
    borne = any(each.on == "target" for each in power.mechanics())
    revives = any("killed" in row.wounds for row in power.by_wound)
    if "killed" in target.shown_conditions and (power.living_only or borne) and not revives:
        bodily = not power.living_only and any(e.on == "user" for e in use.mechanics(rules.options))
        return None if bodily else f"{target.name} is dead"
    if target.sheet is None:
        return None
    if power.living_only and rules.sheet(target).droid:
        return f"{target.name} is a droid"
    if power.needs_consent and unwilling(rules, use, target):
        return f"{target.name} is unwilling"
    return None


def _too_weak(rules: D6, user: Character, use: Use, doubled: bool) -> str | None:
    """It is nothing but damage, and her dice do not come to one die of it."""
    match [*use.power.mechanics()]:
        case [Damage(dice_of=str(skill), divided_by=divisor)] if divisor > 1:
            dice = score_of(rules, rules.sheet(user), skill).code.dice * (2 if doubled else 1)
            if dice < divisor:
                return f"its first die of damage takes {divisor}D of {in_words(skill)}"
    return None
