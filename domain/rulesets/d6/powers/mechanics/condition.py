"""`condition`: a named condition, held while the effect lasts."""

from __future__ import annotations

from collections.abc import Iterator

from holotable.domain.api import (
    Problem,
    quoted,
)
from holotable.domain.rulesets.d6.model.mechanics import (
    Condition,
)
from holotable.domain.rulesets.d6.model.options import in_words
from holotable.domain.rulesets.d6.powers.handler import Handler, Scope
from holotable.domain.rulesets.d6.state import wounds


class ConditionHandler(Handler[Condition]):
    kinds = (Condition,)

    def phrase(self, rule: Condition) -> str:
        return in_words(rule.name).lower()

    def problems(self, rule: Condition, scope: Scope) -> Iterator[Problem]:
        if rule.name in wounds.LEVELS:
            yield Problem("name", f"{quoted(rule.name)} is a wound. Use `damage` or `heal`.")
