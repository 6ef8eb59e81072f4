"""What a power finds out, or brings about in the story, put into words for the GM to narrate."""

from __future__ import annotations

from typing import TYPE_CHECKING

from holotable.domain.api import Character, Play
from holotable.domain.rulesets.d6.model.mechanics import Report
from holotable.domain.rulesets.d6.pack_checks import BLANK
from holotable.domain.rulesets.d6.powers import senses
from holotable.domain.rulesets.d6.powers.use import Result, Use
from holotable.domain.rulesets.d6.state import wounds
from holotable.domain.rulesets.d6.state.campaign import number_of

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6

_UNKNOWN = "as the GM describes"


def report(
    play: Play[D6],
    who: str,
    use: Use,
    rule: Report,
    target: Character | None,
    result: Result | None,
) -> None:
    facts: dict[str, object] = {
        "user": play.character(who).name,
        "target": target.name if target else "the subject",
        "kind": use.kind.label.lower() if use.kind else "",
        "degree": use.degree.label.lower() if use.degree else "",
        "count": use.request.count,
        "manner": use.request.manner or _UNKNOWN,
        "total": result.total if result else 0,
        "margin": result.margin if result else 0,
        "episode": number_of(play.game, "episode"),
        "health": _health(target) if target else _UNKNOWN,
        "force": senses.force_in(play.rules, target) if target else _UNKNOWN,
    }
    text = BLANK.sub(lambda blank: str(facts[blank[1]]), rule.text)
    data = {"power": use.request.power, **{name: facts[name] for name in BLANK.findall(rule.text)}}
    reader = target.id if target and rule.on == "target" else who
    play.tell(reader, text, data | rule.data, to="all" if rule.public else "controller")


def _health(character: Character) -> str:
    bodily = [each for each in character.conditions if each != wounds.FALLEN]
    return ", ".join(bodily).replace("_", " ") or "unhurt"
