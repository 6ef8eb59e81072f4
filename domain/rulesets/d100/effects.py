"""What a pack's power does beyond its check: healing, draining and bonuses."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from holotable.domain.api import (
    DISTANCE_NAMES,
    Character,
    DrainPool,
    Effect,
    Formula,
    Happening,
    HealPool,
    Play,
    Problem,
    Term,
    distance_facts,
    formula_problems,
    unknown_names,
    work_out,
)
from holotable.domain.rulesets.d100 import defeat
from holotable.domain.rulesets.d100.checks import defence_check, force_power_check
from holotable.domain.rulesets.d100.content import (
    FORCE_POWER,
    AddBonus,
    Content,
    Effects,
    Power,
    Trigger,
)
from holotable.domain.rulesets.d100.sheet import FORCE_POINTS, HEALTH

if TYPE_CHECKING:
    from holotable.domain.rulesets.d100.ruleset import D100

_POOLS = (FORCE_POINTS, HEALTH)
_TITLES = {
    "effects": "Effect",
    "failure": "On a failure",
    "each_round": "Each round",
    "on_end": "When it ends",
}
_OF_THE_CHECK = ("effects", "failure")
# What formulas may name besides the points and the characters. A trigger's have `amount`.
_NAMES = {field: ["extra", "roll", "margin"] * (field in _OF_THE_CHECK) for field in _TITLES}


class Source(NamedTuple):
    """One use of a power, as its effects see it."""

    play: Play[D100]
    user: str
    power: str
    targets: Sequence[str]  # those whom it reaches
    figures: Mapping[str, int]  # the names in formulas that speak of no character
    channel: Effect | None = None
    unseen: bool = False  # if its target is hidden, she rolls its dice and the user gains nothing

    @property
    def name(self) -> str:
        return self.play.rules.content.powers[self.power].name

    def carry_out(self, effects: Effects) -> None:
        had = {
            who: self.play.character(who).effects for who in (self.user, *self.targets) if effects
        }
        for rule in effects:
            for bearer in self.targets if rule.on == "target" else [self.user]:
                if rule.only_if is not None and not self.figure(rule.only_if, bearer):
                    continue
                amount = self.figure(rule.amount, bearer)
                if isinstance(rule, AddBonus):
                    self._begin_bonus(rule, bearer, amount, had[bearer])
                else:
                    self._move_pool(rule, bearer, amount)

    def _move_pool(self, rule: HealPool | DrainPool, bearer: str, amount: int) -> None:
        play, had = self.play, self._of_character(bearer, HEALTH)
        rule.apply(play, bearer if self.unseen else self.user, bearer, amount, self.name)
        defeat.judge(play, bearer)
        defeat.judge(play, self.user)
        if (lost := had - self._of_character(bearer, HEALTH)) > 0:
            play.rules.on_occasion(play, bearer, Happening("damage", lost))

    def figure(self, written: str | int, bearer: str) -> int:
        target = bearer if bearer in self.targets else next(iter(self.targets), None)

        def fact(name: str) -> int:
            if name in DISTANCE_NAMES and name not in self.figures:
                other = self.play.character(target) if target else None
                return distance_facts(self.play.character(self.user), other)[name]
            side, _, detail = name.partition(".")
            who = self.user if side == "user" else target
            return self._of_character(who, detail) if who and detail else self.figures.get(name, 0)

        return work_out(self.play, bearer if self.unseen else self.user, self.name, written, fact)

    def _of_character(self, who: str, name: str) -> int:
        rules, character = self.play.rules, self.play.character(who)
        if name in _POOLS:
            return character.pools[name].value if name in character.pools else 0
        if name == FORCE_POWER:
            return force_power_check(rules, character).value
        defence = next(key for key in rules.content.defences if _spelt(key) == name)
        return defence_check(rules, character, defence).value

    def _begin_bonus(self, rule: AddBonus, who: str, amount: int, had: Sequence[Effect]) -> None:
        """It takes the place of the same bonus from an earlier use."""
        play, checks = self.play, list(rule.checks)
        for old in had:
            if old.name == self.name and old.data.get("checks") == checks:
                play.end_effect(who, old, f"A new {self.name} takes its place")
        parent = self.channel.id if self.channel and not (rule.rounds or rule.minutes) else None
        until = None if parent else play.after_rounds(who, rule.rounds or 1)
        play.begin_effect(
            who,
            self.name,
            note=f"{amount:+} on {_checks(play.rules.content, rule)}",
            until=play.after_seconds(who, rule.minutes * 60) if rule.minutes else until,
            parent=parent,
            data={"bonus": amount, "checks": checks},
        )


def of_channel(
    play: Play[D100], user: str, channel: Effect, occasion: Literal["each_round", "on_end"]
) -> None:
    """Carry out what a channeled power does on an occasion, to those still under it."""
    power = play.rules.content.powers.get(channel.power or "")
    if not (channel.power and power and channel.holds and getattr(power, occasion)):
        return
    mark = channel.id, under(power)
    held = (each for each in play.cast() if any((e.parent, e.name) == mark for e in each.effects))
    figures, open_channel = {"points": channel.data["casting"]}, occasion != "on_end"
    source = Source(play, user, channel.power, [each.id for each in held], figures)
    source._replace(channel=channel if open_channel else None).carry_out(getattr(power, occasion))


def under(power: Power) -> str:
    """The name of the effect that marks a channel's target."""
    return f"Under {power.name}"


def why_idle(power: Power, user: Character, targets: Sequence[Character]) -> str | None:
    """Why a power that is nothing but its effects would have none, as far as can be seen."""
    if power.strength or power.damage or power.channeling:
        return None
    bearers = ((r, e) for r in power.effects for e in (targets if r.on == "target" else [user]))
    reasons = [_why_idle(rule, each) for rule, each in bearers]
    narrated = not targets and reach_targets(power)
    return reasons[0] if reasons and all(reasons) and not narrated else None


def _why_idle(rule: HealPool | DrainPool | AddBonus, bearer: Character) -> str | None:
    if defeat.state_of(bearer) == defeat.DEAD:
        return f"{bearer.name} is dead"
    if isinstance(rule, AddBonus) or rule.pool not in bearer.pools:
        return None
    heals, pool = isinstance(rule, HealPool), rule.pool.replace("_", " ")
    if bearer.pools[rule.pool].fit(1 if heals else -1):
        return None
    return f"{bearer.name} has lost no {pool}" if heals else f"{bearer.name} has no {pool} left"


def reach_targets(power: Power) -> bool:
    watched = any(each.of == "target" for each in power.triggers)
    return watched or any(rule.on == "target" for _, _, rule in _rules(power))


def scale(power: Power) -> bool:
    """Whether more points would change them."""
    written = (each for _, _, rule in _rules(power) for each in (rule.amount, rule.only_if or 0))
    return any({"points", "extra"} & {*Formula.read(each).names} for each in written)


def in_words(content: Content, power: Power) -> Iterator[Term]:
    titles = _TITLES | {
        field: trigger.in_words(trigger.of) + ", at the attacker" * trigger.at_attacker
        for field, trigger in _triggers(power).items()
    }
    for field, _, rule in _rules(power):
        if isinstance(rule, AddBonus):
            said = f"Adds {rule.amount} to the {rule.on}'s {_checks(content, rule)}"
        else:
            verb = "Restores" if isinstance(rule, HealPool) else "Drains"
            said = f"{verb} {rule.amount} of the {rule.on}'s {rule.pool.replace('_', ' ')}"
        yield Term(titles[field], f"{said}, if {rule.only_if}" if rule.only_if else said)


def problems(content: Content) -> Iterator[Problem]:
    checks = (FORCE_POWER, *content.defences)
    details = (*_POOLS, *map(_spelt, checks))
    always = ["points", *(f"{side}.{each}" for side in ("user", "target") for each in details)]
    always += DISTANCE_NAMES
    for key, power in content.powers.items():
        for n, trigger in enumerate(power.triggers):
            path = f"powers.{key}.triggers[{n}]"
            yield from trigger.problems(path, ["amount", *always])
            if trigger.at_attacker and trigger.occasion != "hit":
                yield Problem(f"{path}.at_attacker", "Only the occasion `hit` has an attacker.")
        for field, n, rule in _rules(power):
            path = f"powers.{key}.{field}[{n}]"
            names = [*_NAMES.get(field, ["amount"]), *always]
            yield from formula_problems(f"{path}.amount", rule.amount, names, dice=True)
            yield from formula_problems(f"{path}.only_if", rule.only_if, names)
            if field not in _OF_THE_CHECK and not power.channeling:
                yield Problem(path, "It would never happen, since the power has no `channeling`.")
            if not isinstance(rule, AddBonus):
                yield from unknown_names(f"{path}.pool", [rule.pool], _POOLS)
                continue
            yield from unknown_names(f"{path}.checks", rule.checks, checks)
            if rule.rounds and rule.minutes:
                yield Problem(path, "Give `rounds` or `minutes`, not both.")


def _rules(power: Power) -> Iterator[tuple[str, int, HealPool | DrainPool | AddBonus]]:
    for field in _TITLES:
        yield from ((field, n, rule) for n, rule in enumerate(getattr(power, field)))
    for field, trigger in _triggers(power).items():
        yield from ((field, n, rule) for n, rule in enumerate(trigger.effects))


def _triggers(power: Power) -> dict[str, Trigger]:
    """By the paths of their mechanics."""
    return {f"triggers[{n}].effects": each for n, each in enumerate(power.triggers)}


def _checks(content: Content, rule: AddBonus) -> str:
    names = {key: each.name for key, each in content.defences.items()}
    return " and ".join(names.get(key, "Force Power") for key in rule.checks)


def _spelt(key: str) -> str:
    """A hyphen in a formula would be a minus."""
    return key.replace("-", "_")
