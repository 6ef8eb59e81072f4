"""A skill is so many dice above its attribute, and moves when that does."""

from __future__ import annotations

from typing import TYPE_CHECKING

from holotable.domain.api import Review, slug
from holotable.domain.rulesets.d6.model.die_codes import Code, known, parse_bonus
from holotable.domain.rulesets.d6.model.options import in_words
from holotable.domain.rulesets.d6.model.sheet import Sheet
from holotable.domain.rulesets.d6.rolls.dice_pool import score_of

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6


def in_full(rules: D6, sheet: Sheet, skill: str, text: str) -> str:
    """A code such as +1D is added to what the sheet rolls for that skill. Any other stands."""
    bonus = parse_bonus(text) if text.lstrip().startswith("+") else None
    if bonus is None:
        return text
    return str(Code.of_pips(score_of(rules, sheet, skill).code.in_pips + bonus.in_pips))


def follow_attributes(rules: D6, typed: Sheet, sheet: Sheet, review: Review) -> None:
    """Tell a form where each figure that it opened with now stands. `sheet` is `typed`, tidied."""
    start = review.opened_with
    if not isinstance(start, Sheet):
        return
    faulted = {each.path for each in review.findings}
    figures: dict[tuple[str, ...], str] = {
        ("skills", name): slug(name) for name in typed.skills if slug(name) in start.skills
    }
    for name in filter(start.specialisations.__contains__, typed.specialisations):
        figures["specialisations", name, "dice"] = name
    for path, key in figures.items():
        was = score_of(rules, start, key)
        if was.attribute is None or ("attributes", was.attribute) in faulted:
            continue
        old, new = (known(each.attributes[was.attribute]).in_pips for each in (start, sheet))
        if new == old:
            review.follow(path, str(was.code))
        else:
            moved = Code.of_pips(max(0, was.code.in_pips + new - old))
            review.follow(path, str(moved), f"Was {was.code}. Follows {in_words(was.attribute)}.")
