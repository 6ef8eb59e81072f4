"""Defending against a power. The defender's best legal defence is rolled for her."""

from __future__ import annotations

from operator import attrgetter
from typing import TYPE_CHECKING

from holotable.domain.api import Character
from holotable.domain.rulesets.d100.checks import Check, check_of, defence_check, force_power_check
from holotable.domain.rulesets.d100.content import Power

if TYPE_CHECKING:
    from holotable.domain.rulesets.d100.ruleset import D100


def can_be_resisted(rules: D100, power: Power, area: bool) -> bool:
    return bool(_legal_defences(rules, power, area) or power.countered_by)


def best_defence(rules: D100, defender: Character, power: Power, area: bool) -> Check:
    sheet = rules.sheet(defender)
    checks = [defence_check(rules, defender, each) for each in _legal_defences(rules, power, area)]
    for key in power.countered_by:
        counter = rules.content.powers[key]
        if counter.discipline in sheet.disciplines:
            checks.append(check_of(rules, counter.name, force_power_check(rules, defender).value))
    return max(checks or [check_of(rules, "No defence", 0)], key=attrgetter("value"))


def _legal_defences(rules: D100, power: Power, area: bool) -> list[str]:
    content = rules.content
    defences = content.defences_against(power)
    return [each for each in defences if content.defences[each].against_area or not area]
