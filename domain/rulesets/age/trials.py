"""The uses from which a GM sees a power's odds while she writes it."""

from collections.abc import Iterator

from holotable.domain.api import Trial
from holotable.domain.rulesets.age.model.content import Content
from holotable.domain.rulesets.age.model.sheet import Abilities, Sheet
from holotable.domain.rulesets.age.powers.command import UsePower

_SCORES = (0, 2, 4, 6)


def trials(content: Content, key: str) -> Iterator[Trial]:
    trained = (content.powers[key].group,)
    for score in _SCORES:
        user = Sheet(abilities=Abilities(force=score), talent="master", trained=trained)
        yield Trial(f"Force {score}", UsePower("user", key), {"user": user})
