"""Everything that a form can say of a sheet before it is sent."""

import re
from collections.abc import Iterable
from typing import Any

import msgspec
from msgspec import Struct

from holotable.domain.plugin.review import Allowance, Finding, Follower, Review
from holotable.domain.plugin.ruleset import Form, Rules
from holotable.domain.plugin.templates import Template
from holotable.domain.refusal import Refusal
from holotable.domain.state.character import Character
from holotable.domain.validation import limits
from holotable.domain.validation.decode import BadFields, decode_as_typed, to_json_data
from holotable.domain.validation.problems import Path

# Beside its field, a message need not say which field it is about.
_FIELD_NAMED = re.compile(r"^In field `.*?`: (.)")


class SheetReview(Struct, frozen=True):
    findings: tuple[Finding, ...]
    budget: tuple[Allowance, ...] = ()
    warnings: tuple[str, ...] = ()  # what is odd without being wrong, if nothing is wrong
    replacements: dict[str, Any] = {}  # fields to send instead, with unknown powers made notes
    followers: tuple[Follower, ...] = ()
    tidied: dict[str, Any] | None = None  # the sheet as it would be kept, if nothing is wrong


def review_sheet(
    rules: Rules,
    data: dict[str, Any],
    of: Character | None = None,
    opened_with: dict[str, Any] | None = None,
) -> SheetReview:
    """`of` is the character whose sheet this would replace."""
    review = Review(for_form=True, opened_with=opened_with and _tidied(rules, opened_with))
    typed = _well_formed_part(rules, data, review)
    if typed is None:
        return SheetReview(tuple(review.findings))
    sheet = rules.review(rules.follow_edit(rules.sheet(of), typed) if of else typed, review)
    replacements = _kept_as_notes(data, review)
    findings = tuple(
        Finding(each.path, _FIELD_NAMED.sub(lambda m: m[1].upper(), each.message), each.kind)
        for each in review.findings
    )
    sound = all(each.kind != "problem" for each in findings)
    return SheetReview(
        findings,
        tuple(rules.budget(sheet)),
        tuple(rules.warnings(sheet)) if sound else (),
        replacements,
        tuple(review.followers),
        to_json_data(sheet) if sound else None,
    )


def usable_templates(rules: Rules) -> list[Template]:
    """A table's own packs may have taken away something that a template needs."""
    return [each for each in rules.templates if _is_accepted(rules, each.sheet)]


def _is_accepted(rules: Rules, data: dict[str, Any]) -> bool:
    try:
        rules.accept(msgspec.convert(data, rules.sheet_type))
    except Refusal:
        return False
    return True


def _tidied(rules: Rules, data: dict[str, Any]) -> object:
    unheard = Review(for_form=True)
    typed = _well_formed_part(rules, data, unheard)
    return typed and rules.review(typed, unheard)


def _well_formed_part(rules: Rules, data: dict[str, Any], review: Review) -> Form | None:
    """Report what is malformed and leave it out, so that the game can still judge the rest."""
    try:
        return decode_as_typed(data, rules.sheet_type, "the sheet")
    except BadFields as bad:
        review.findings += [Finding(each.path, each.message, "problem") for each in bad.problems]
        rest = _without(data, (each.path for each in bad.problems))
    try:
        return decode_as_typed(rest, rules.sheet_type, "the sheet")
    except BadFields:
        return None


def _without(data: dict[str, Any], paths: Iterable[Path]) -> dict[str, Any]:
    """Leave out the field of each path, or only its row if the field has rows."""
    rest = dict(data)
    for field, *row in filter(None, paths):
        rows = rest.pop(str(field), None)
        if row and isinstance(rows, dict):
            rest[str(field)] = {key: each for key, each in rows.items() if key != row[0]}
    return rest


def _kept_as_notes(data: dict[str, Any], review: Review) -> dict[str, Any]:
    if not review.set_aside:
        return {}
    unknown = dict.fromkeys(name for names in review.set_aside.values() for name in names)
    notes = f"{data.get('notes') or ''}\nOther powers: {'; '.join(unknown)}".strip()
    if len(notes) > limits.NOTE:
        message = f"With the unknown powers, the notes pass {limits.NOTE:,} characters."
        review.findings.append(Finding(("notes",), message, "problem"))
    known = {
        field: [name for name in data.get(field, ()) if name not in unknown]
        for field in review.set_aside
    }
    return {**known, "notes": notes}
