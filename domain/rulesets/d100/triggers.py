"""What a channeled power's triggers do, to its user and to those who are under it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from holotable.domain.api import Effect, Firing, Happening, Play, arm, fire
from holotable.domain.rulesets.d100.content import Trigger
from holotable.domain.rulesets.d100.effects import Source

if TYPE_CHECKING:
    from holotable.domain.rulesets.d100.ruleset import D100


def arm_channel(play: Play[D100], user: str, channel: Effect, marks: dict[str, Effect]) -> None:
    """`marks` has the effect on each target who is under it."""
    power = play.rules.content.powers[channel.power or ""]
    sides = {trigger.of for trigger in power.triggers}
    kept = {"power": channel.power, "points": channel.data["casting"]}
    if "user" in sides:
        arm(play, user, user, channel, targets=list(marks), **kept)
    for target, mark in marks.items() if "target" in sides else ():
        arm(play, user, target, mark, **kept)


def answer(play: Play[D100], bearer: str, happening: Happening) -> None:
    def triggers_of(firing: Firing) -> list[Trigger]:
        power = play.rules.content.powers.get(firing.kept["power"])
        side = "user" if bearer == firing.user else "target"
        return [each for each in power.triggers if each.of == side] if power else []

    def carry_out(trigger: Trigger, firing: Firing) -> None:
        key, channel_id = firing.kept["power"], firing.effect.parent or firing.effect.id
        channel = next((e for e in play.character(firing.user).effects if e.id == channel_id), None)
        targets = _targets(play, trigger, firing)
        figures = {"points": firing.kept["points"], "amount": firing.amount}
        source = Source(play, firing.user, key, targets, figures, channel)
        if trigger.only_if is None or source.figure(trigger.only_if, bearer):
            source.carry_out(trigger.effects)

    fire(play, bearer, happening, triggers_of, carry_out)


def _targets(play: Play[D100], trigger: Trigger, firing: Firing) -> Sequence[str]:
    if trigger.at_attacker:
        return [firing.attacker] if firing.attacker else []
    if trigger.of == "target":
        return [firing.bearer]
    marked = map(play.character, firing.kept["targets"])
    return [each.id for each in marked if any(e.parent == firing.effect.id for e in each.effects)]
