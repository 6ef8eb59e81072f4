"""`report`: what a power finds out or brings about, in words for the GM to narrate."""

from __future__ import annotations

import re
from collections.abc import Iterator

from holotable.domain.api import (
    Character,
    Problem,
    unknown_names,
)
from holotable.domain.rulesets.d6.model.mechanics import (
    Report,
)
from holotable.domain.rulesets.d6.model.options import in_words
from holotable.domain.rulesets.d6.powers.handler import Handler, Scope
from holotable.domain.rulesets.d6.powers.impressions import force_in, health_of
from holotable.domain.rulesets.d6.powers.outcome import Outcome
from holotable.domain.rulesets.d6.state.campaign import number_of

_BLANK = re.compile(r"\{([^{}]*)\}")
_BLANKS = (
    "user",
    "target",
    "kind",
    "degree",
    "count",
    "manner",
    "total",
    "margin",
    "episode",
    "health",
    "force",
)
_UNKNOWN = "as the GM describes"


class ReportHandler(Handler[Report]):
    kinds = (Report,)

    def phrase(self, rule: Report) -> str:
        return ", ".join(f"{in_words(key).lower()} {value}" for key, value in rule.data.items())

    def problems(self, rule: Report, scope: Scope) -> Iterator[Problem]:
        blanks = [*_BLANKS, *rule.figures, *(["other"] if scope.in_trigger else [])]
        yield from unknown_names("text", _BLANK.findall(rule.text), blanks)
        if rule.anonymous and (rule.public or rule.on != "target"):
            yield Problem("anonymous", "It is for a report `on` the target that is not `public`.")
        for name, written in rule.figures.items():
            yield from scope.amount(f"figures.{name}", written)

    def is_anonymous(self, rule: Report) -> bool:
        return rule.anonymous

    def happen(self, outcome: Outcome, rule: Report) -> None:
        if rule.on == "other" and not outcome.bearers(rule):
            return
        for target in outcome.targets:
            _report(outcome, rule, outcome.play.character(target.id))
        if not outcome.targets and rule.on != "target":
            _report(outcome, rule, None)


def _report(outcome: Outcome, rule: Report, target: Character | None) -> None:
    play, who, use, result = outcome.play, outcome.user, outcome.use, outcome.decisive
    facts: dict[str, object] = {
        "user": _name(outcome, who),
        "target": _name(outcome, target.id) if target else "the subject",
        "other": _name(outcome, outcome.firing.other if outcome.firing else None),
        "kind": use.kind.label.lower() if use.kind else "",
        "degree": use.degree.label.lower() if use.degree else "",
        "count": use.request.count,
        "manner": use.request.manner or _UNKNOWN,
        "total": result.total if result else 0,
        "margin": result.margin if result else 0,
        "episode": number_of(play.game, "episode"),
        "health": health_of(target) if target else _UNKNOWN,
        "force": force_in(play.rules, target) if target else _UNKNOWN,
    }
    for name, written in rule.figures.items():
        facts[name] = outcome.figure(written, target.id if target else None)
    text = _BLANK.sub(lambda blank: str(facts[blank[1]]), rule.text)
    data = {"power": use.request.power, **{name: facts[name] for name in _BLANK.findall(rule.text)}}
    reader = target.id if target and rule.on == "target" else outcome.bearers(rule)[0]
    if rule.anonymous:
        play.perceive(reader, text, data | rule.data)
    else:
        play.tell(reader, text, data | rule.data, to="all" if rule.public else "controller")


def _name(outcome: Outcome, who: str | None) -> str:
    """A trigger fires within anyone's action, so it must not name someone who is hidden."""
    character = outcome.play.character(who) if who else None
    return "someone" if not character or (character.hidden and outcome.firing) else character.name
