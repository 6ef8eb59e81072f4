"""Mechanics in words, for the sheet and for the reference of powers."""

from collections.abc import Iterable, Iterator

from holotable.domain.rulesets.d6.model import mechanics as m
from holotable.domain.rulesets.d6.model.die_codes import known
from holotable.domain.rulesets.d6.model.options import in_words
from holotable.domain.rulesets.d6.state.effects import Entranced, Trait

_FIXED: dict[type, str] = {
    m.Helpless: "cannot act",
    m.IgnorePain: "no penalties for injury, from the next round",
    m.ResistStun: "ignores stuns, and turns one knock-out into a stun",
    m.StayAwake: "one action before she passes out",
    m.ParryBolts: "can parry bolts, and redirect them",
    m.ActAtWill: "chooses when to act",
    m.Forewarn: "attacks on her are declared a round ahead",
    m.DetectLife: "senses beings within 10 metres",
    m.Stasis: "no death rolls until hurt again",
    m.PassOut: "falls unconscious",
}
_ONLY = {
    "chosen_attribute": "one attribute and its skills",
    "chosen_skill": "one action",
}


def note_on(traits: Iterable[Trait | m.Instant]) -> str:
    note = "; ".join(filter(None, map(phrase, traits)))
    return note[:1].upper() + note[1:]


def phrase(trait: Trait | m.Instant) -> str:
    match trait:
        case m.Modify():
            return f"{_change(trait)} on {_rolls(trait)}"
        case m.Condition(name):
            return in_words(name).lower()
        case m.Absorb(harm):
            return f"Control comes off {'one bolt' if harm == 'bolt' else 'ambient energy'}"
        case m.HealingRolls(rolls, bonus):
            return f"healing rolls at {bonus}, with no rest: {rolls}"
        case m.Hibernate(slower):
            return f"her body runs {slower} times slower"
        case m.Trance() | Entranced():
            rule = trait if isinstance(trait, m.Trance) else trait.rule
            after = ", ".join(map(phrase, rule.afterwards))
            return f"a trance that is {_level(rule.exit)} to leave, then {after or 'nothing'}"
        case m.Damage():
            return ", ".join(_damage(trait))
        case m.Heal():
            return ", ".join(_healing(trait))
        case m.ChangePoints(pool, change):
            return f"{change:+} {in_words(pool).title()}"
        case m.Report():
            return ", ".join(
                f"{in_words(key).lower()} {value}" for key, value in trait.data.items()
            )
    return _FIXED.get(type(trait), "")


def _level(difficulty: str | int) -> str:
    return in_words(difficulty).lower()


def _change(modify: m.Modify) -> str:
    parts = [known(modify.bonus).signed] if known(modify.bonus) else []
    if modify.less_per_dark_side_point:
        parts.append(f"(less {modify.less_per_dark_side_point} a Dark Side Point)")
    if modify.dice_of:
        parts.append(f"+{in_words(modify.dice_of)}")
    if modify.lose_pips:
        parts.append(f"-{modify.lose_pips} pip{'s' * (modify.lose_pips > 1)}")
    return " ".join(parts) or "+0"


def _rolls(modify: m.Modify) -> str:
    if modify.attribute:
        return f"{in_words(modify.attribute)} and its skills"
    skills = ", ".join(map(in_words, modify.skills))
    if skills and (modify.only or not modify.rolls or len(modify.skills) > 1):
        return skills
    if modify.only in _ONLY:
        return _ONLY[modify.only]
    rolls = " and ".join(modify.rolls) or "all action"
    against = " against the opponents named" if modify.only else ""
    return f"{skills} {rolls} rolls{against}".strip()


def _damage(rule: m.Damage) -> Iterator[str]:
    whose = " to the user" if rule.on == "user" else ""
    kind = "stun damage" if rule.stun else "damage"
    if rule.dice:
        yield f"{rule.dice} {kind}{whose}" + (f" (+{rule.scale} for scale)" if rule.scale else "")
    elif rule.dice_of:
        yield f"1D of {kind}{whose} for each {rule.divided_by}D of {in_words(rule.dice_of)}"
    elif rule.by_margin:
        yield f"the roll is {kind}{whose}"
    if rule.blinds:
        yield "blinds for good" if rule.blinds == "for_good" else f"blinds for +{rule.blinds}"
    if rule.cripples:
        yield f"no actions for {rule.cripples} rounds"
    if rule.backlash and not (rule.dice or rule.blinds):
        yield "light only"


def _healing(rule: m.Heal) -> Iterator[str]:
    if rule.to:
        yield f"the injury becomes {_level(rule.to)}"
    if rule.levels:
        yield f"wound levels healed: {rule.levels}"
    if rule.stuns:
        yield "clears stuns"
    yield from (f"no longer {_level(each)}" for each in rule.conditions)
