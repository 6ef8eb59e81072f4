"""The uses from which a GM sees a power's odds while she writes it."""

from collections.abc import Iterator

from holotable.domain.api import Trial
from holotable.domain.rulesets.d100.content import Content
from holotable.domain.rulesets.d100.powers import UsePower
from holotable.domain.rulesets.d100.sheet import Sheet

_SCORES = (30, 50, 70, 90)
_DEFENCE = 40
_PLENTY = 1_000_000  # of Force Points


def trials(content: Content, key: str) -> Iterator[Trial]:
    target = Sheet(defences=dict.fromkeys(content.defences, _DEFENCE))
    disciplines = (content.powers[key].discipline,)
    for score in _SCORES:
        user = Sheet(force_power=score, force_points=_PLENTY, disciplines=disciplines)
        use = UsePower("user", key, targets=("target",))
        yield Trial(str(score), use, {"user": user, "target": target})
