"""A power whose rolls have been made, as its mechanics see it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from holotable.domain.api import (
    AtCombatEnd,
    Character,
    Effect,
    Play,
    Until,
    work_out,
)
from holotable.domain.rulesets.d6.model.mechanics import (
    Instant,
    Lasting,
    Lasts,
    Mechanic,
    When,
)
from holotable.domain.rulesets.d6.powers.facts import facts_of
from holotable.domain.rulesets.d6.powers.use import (
    Result,
    Results,
    Use,
    results_against,
)
from holotable.domain.rulesets.d6.state import effects
from holotable.domain.rulesets.d6.state.effects import (
    DAY,
    MINUTE,
    Trait,
)

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6


_MOST_DAYS = 3_660


class Firing(NamedTuple):
    """What has set off a trigger."""

    bearer: str
    effect: Effect  # the one that holds the trigger
    other: str | None = None
    amount: int = 0


class Outcome(NamedTuple):
    play: Play[D6]
    user: str
    use: Use
    results: Results
    targets: Sequence[Character]  # those whom it reaches
    firing: Firing | None = None

    @property
    def decisive(self) -> Result | None:
        """The roll whose margin counts. A readied power has made none."""
        return self.results.get(self.use.decisive_skill)

    def against(self, target: Character) -> Outcome:
        """The outcome for one target alone, who has resisted separately."""
        return self._replace(results=results_against(self.results, target.id), targets=[target])

    def bearers(self, rule: Mechanic) -> list[str]:
        """The characters whom a mechanic is `on`."""
        if rule.on == "other":
            return [self.firing.other] if self.firing and self.firing.other else []
        return [each.id for each in self.targets] if rule.on == "target" else [self.user]

    def figure(self, written: str | int, bearer: str | None = None) -> int:
        """Work out a formula. Its `target` is the bearer if she is one, or else the first."""
        if isinstance(written, int):
            return written
        targets = [each.id for each in self.targets]
        ids = {
            "user": self.user,
            "target": bearer if bearer in targets else next(iter(targets), None),
            "other": self.firing.other if self.firing else None,
        }
        sides = {side: self.play.character(who) for side, who in ids.items() if who}
        amount = self.firing.amount if self.firing else 0
        results = results_against(self.results, bearer)
        facts = facts_of(self.play.rules, self.use, sides, results, amount)
        return work_out(self.play, self.user, self.use.power.name, written, facts)

    def meets(self, rule: Mechanic, bearer: str | None = None) -> bool:
        """Whether a mechanic's `when` holds for one of its bearers."""
        when, result = rule.when, self.decisive
        times = when.times_difficulty
        conditions = set(self.play.character(bearer or self.user).conditions)
        return (
            conditions.issuperset(when.has)
            and conditions.isdisjoint(when.lacks)
            and self.use.calls_for(rule, self.play.rules.options)
            and (times is None or (result is not None and result.total >= times * result.target))
            and (when.holds is None or bool(self.figure(when.holds, bearer)))
        )

    def carry_out(self, rule: Instant) -> None:
        """Make an instant mechanic happen, to those for whom its `when` holds."""
        handler = self.play.rules.handler_of(rule)
        if rule.on == "target" and self.targets:
            if reached := [each for each in self.targets if self.meets(rule, each.id)]:
                handler.happen(self._replace(targets=reached), rule)
        elif self.meets(rule):
            handler.happen(self, rule)

    def traits_for(self, bearer: str, rules: Iterable[Lasting]) -> Iterator[Trait]:
        """What some lasting mechanics put in an effect on one character."""
        for rule in rules:
            if self.meets(rule, bearer):
                settled = replace(rule, on="user", when=When())
                yield from self.play.rules.handler_of(rule).bind(self, bearer, settled)

    def until(self, bearer: str, lasts: Lasts) -> Until | None:
        play = self.play
        if lasts.until == "day_ends":
            return play.after_seconds(bearer, DAY - play.character(bearer).clock % DAY)
        if lasts.until:
            return AtCombatEnd() if lasts.until == "combat_ends" else None
        length = max(1, self.figure(lasts.rounds or lasts.minutes or lasts.days or 1, bearer))
        if lasts.rounds:
            return effects.for_rounds(play, bearer, length)
        seconds = length * MINUTE if lasts.minutes else min(length, _MOST_DAYS) * DAY
        return play.after_seconds(bearer, seconds)
