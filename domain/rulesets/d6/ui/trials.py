"""The uses from which a GM sees a power's odds while she writes it."""

from collections.abc import Iterator

from holotable.domain.api import Trial
from holotable.domain.rulesets.d6.model.pack_schema import Content
from holotable.domain.rulesets.d6.model.sheet import FORCE_SKILLS, Sheet
from holotable.domain.rulesets.d6.powers.command import UsePower

_CODES = ("2D", "4D", "6D", "8D", "10D")


def trials(content: Content, key: str) -> Iterator[Trial]:
    power = content.powers[key]
    use = UsePower("user", key, targets=("target",) if power.targets else ())
    for code in _CODES:
        user = Sheet(
            skills=dict.fromkeys(FORCE_SKILLS, code),
            force_sensitive=True,
            powers=(key,),
            dark_side_points=int(power.side == "swayed"),
        )
        yield Trial(code, use, {"user": user, "target": Sheet()})
