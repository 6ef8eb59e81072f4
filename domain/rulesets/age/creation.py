"""A new sheet: tidying it, and what it may spend."""

from collections.abc import Iterator

from msgspec.structs import astuple, replace

from holotable.domain.api import Allowance, Refusal, Review, quoted
from holotable.domain.rulesets.age.model.content import Content
from holotable.domain.rulesets.age.model.formulas import formula
from holotable.domain.rulesets.age.model.sheet import Sheet, focus_id

_ABILITY_POINTS = 10
_HIGHEST_ABILITY = 3


def reviewed(content: Content, sheet: Sheet, review: Review) -> Sheet:
    for name, weapon in sheet.weapons.items():
        with review.field("weapons", name, "damage"):
            try:
                formula(weapon.damage)
            except Refusal as refusal:
                where = "" if review.for_form else f"In the sheet, the damage of {quoted(name)}: "
                raise Refusal("bad_sheet", where + refusal.message) from None
    return replace(
        sheet,
        focuses=tuple(map(focus_id, sheet.focuses)),
        trained=review.choices("trained", "group", sheet.trained, content.groups),
        talent=sheet.talent or "none",
        put_down=review.choices("put_down", "weapon", sheet.put_down, sheet.weapons),
    )


def budget(sheet: Sheet) -> Iterator[Allowance]:
    scores = astuple(sheet.abilities)
    yield _allowance("Ability points", sum(scores), _ABILITY_POINTS)
    if max(scores) > _HIGHEST_ABILITY:
        yield _allowance("Highest ability", max(scores), _HIGHEST_ABILITY)


def _allowance(name: str, spent: int, allowed: int) -> Allowance:
    return Allowance(name, str(spent), str(allowed), allowed - spent)
