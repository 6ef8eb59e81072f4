"""What a power does once its rolls are made."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, cast

from msgspec.structs import replace

from holotable.domain.api import Character, Effect, Play, Until
from holotable.domain.rulesets.d6.hooks import first
from holotable.domain.rulesets.d6.model.mechanics import (
    Instant,
    Lasting,
    Lasts,
)
from holotable.domain.rulesets.d6.model.pack_schema import Margin, Row
from holotable.domain.rulesets.d6.powers import difficulty
from holotable.domain.rulesets.d6.powers.impressions import is_alive
from holotable.domain.rulesets.d6.powers.mechanics import handler_of, note_on
from holotable.domain.rulesets.d6.powers.outcome import Outcome
from holotable.domain.rulesets.d6.powers.use import (
    Behind,
    Result,
    Results,
    Use,
    keep_behind,
    results_against,
    use_behind,
)
from holotable.domain.rulesets.d6.state import effects, wounds
from holotable.domain.rulesets.d6.state.effects import (
    Fading,
    Held,
    Trait,
    held,
)

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6


def succeed(play: Play[D6], who: str, use: Use, results: Results) -> None:
    named = use.targets(play)
    targets = [each for each in named if _reaches(play, use, each, results)]
    if named and not targets:
        return
    row = difficulty.wound_row(
        use.power, difficulty.patient(use.power, play.character(who), targets)
    )
    outcome = Outcome(play, who, use, results, targets)
    mechanics = _mechanics(outcome, row)
    rows = (_margin_row(use, outcome.decisive), row, *use.rows)
    lasts = next((each.lasts for each in rows if each and each.lasts), use.power.lasts)
    _Settling(outcome, lasts).settle(mechanics)
    separately = use.power.resisters == "each" and targets
    for part in map(outcome.against, targets) if separately else [outcome]:
        for mechanic in _mechanics(part, row):
            if isinstance(mechanic, Instant):
                part.carry_out(mechanic)
    for handler in dict.fromkeys(handler_of(each) for each in mechanics if outcome.meets(each)):
        handler.after_success(outcome)


def fail(play: Play[D6], who: str, use: Use, results: Results) -> None:
    play.tell(
        who, f"{play.character(who).name}'s {use.power.name} fails.", {"failed": use.request.power}
    )
    for mechanic in use.power.failure:
        when = replace(mechanic.when, times_difficulty=None)  # it measures a success only
        Outcome(play, who, use, results, use.targets(play)).carry_out(replace(mechanic, when=when))


def _mechanics(outcome: Outcome, wound_row: Row | None) -> list[Lasting | Instant]:
    use, options = outcome.use, outcome.play.rules.options
    margin = _margin_row(use, outcome.decisive)
    listed = (*(wound_row.effects if wound_row else ()), *(margin.effects if margin else ()))
    return [*use.mechanics(options), *(each for each in listed if use.calls_for(each, options))]


class _Settling:
    """Puts the lasting part of a power on its user and its targets: one effect on each."""

    def __init__(self, outcome: Outcome, lasts: Lasts | None) -> None:
        play, who, use, results, targets, _ = outcome
        self.play, self.who, self.use, self.results = play, who, use, results
        self.outcome, self.lasts = outcome, lasts
        self.targets = [each.id for each in targets]
        refused = any(difficulty.unwilling(play.rules, use, each) for each in targets)
        self.kept_up = use.kept_up == "yes" or (use.kept_up == "if_willing" and not refused)

    def settle(self, mechanics: Sequence[Lasting | Instant]) -> None:
        ongoing = [each for each in mechanics if isinstance(each, Lasting)]
        own = [each for each in ongoing if each.on == "user" or self.who in self.targets]
        traits = [*self.outcome.traits_for(self.who, own)]
        if self.kept_up:
            repeating = (each for each in mechanics if handler_of(each).repeats(each))
            traits += [cast(Trait, each) for each in repeating if self._meets_for_anyone(each)]
        parent = self._begin(self.who, traits, None) if traits or self.kept_up else None
        for target in self.targets:
            if target == self.who or wounds.level_of(self.play.character(target)) == "killed":
                continue
            if theirs := [
                *self.outcome.traits_for(target, (e for e in ongoing if e.on == "target"))
            ]:
                self._begin(target, theirs, parent if self.kept_up else None)

    def _meets_for_anyone(self, rule: Lasting | Instant) -> bool:
        return any(self.outcome.meets(rule, each) for each in self.targets or [self.who])

    def _begin(self, bearer: str, traits: Sequence[Trait], parent: Effect | None) -> Effect:
        play, power, request = self.play, self.use.power, self.use.request
        user, own = play.character(self.who), bearer == self.who
        replaced = list(self._replaced(play.character(bearer)))
        by_touch = not (own or user.hidden) and any(handler_of(e).needs_source for e in traits)
        own_end = first(handler_of(each).until(each) for each in traits)
        data = Held(
            tuple(traits),
            skills_kept_up=len(power.checks) if own and self.kept_up else 0,
            rolls_again=self.kept_up and power.on_injury == "roll_again",
            extendable=power.extendable,
            difficulty=self._difficulty(user),
            source=self.who if by_touch else None,
            steady=power.on_injury == "stays",
        )
        effect = effects.begin(
            play,
            bearer,
            self.use.effect_name,
            data,
            None if parent else own_end or self._until(bearer),
            power=request.power,
            note=note_on(traits),
            parent=parent.id if parent else None,
            droppable=own and not (own_end or any(isinstance(each, Fading) for each in traits)),
        )
        beside = tuple(each.id for each in self.use.targets(play) if each.scene == user.scene)
        results = results_against(self.results, bearer)
        kept = Behind(results, request, beside) if own else Behind(results)
        keep_behind(play, bearer, effect, kept)
        effects.end_all(play, bearer, replaced, f"A new {power.name} takes its place")
        for handler in dict.fromkeys(map(handler_of, traits)):
            handler.on_begin(self.outcome, bearer, effect)
        if effects.conditions_of(effect) or any(e.entrances(effect) for e in play.rules.hooks):
            wounds.note_change(play, bearer)
        return effect

    def _replaced(self, bearer: Character) -> Iterator[Effect]:
        """A power does not stack. Its user may keep it up once for each set of targets, at most."""
        power, request = self.use
        for effect in bearer.effects:
            if effect.power != request.power or effect.name != self.use.effect_name:
                continue
            sustaining = bool(held(effect).skills_kept_up)
            if not sustaining and not (bearer.id == self.who and self.kept_up and effect.parent):
                yield effect
            elif sustaining and bearer.id == self.who:
                earlier = use_behind(self.play.rules, bearer, effect)
                same = self.targets and earlier and earlier.request.targets == request.targets
                if same or (self.kept_up and not power.several_at_once):
                    yield effect

    def _difficulty(self, user: Character) -> int | None:
        """Of the roll that a readied power makes later. The flat mode has one for any such roll."""
        if not (self.use.readied or self.play.rules.options.difficulty_mode == "flat"):
            return None
        skill = next(iter(self.use.power.checks))
        return difficulty.bar_for(self.play.rules, self.use, user, (), skill).against(None).value

    def _until(self, bearer: str) -> Until | None:
        if self.lasts:
            return self.outcome.until(bearer, self.lasts)
        return None if self.kept_up else effects.for_rounds(self.play, bearer, 1)


def _reaches(play: Play[D6], use: Use, target: Character, results: Results) -> bool:
    power = use.power
    if not all(each.against(target.id).success for each in results.values()):
        play.tell(target.id, f"{target.name} resists {power.name}.", {"resisted": target.id})
        return False
    immune = (
        (power.living_only and not is_alive(play.rules, target))
        or (power.needs_consent and difficulty.unwilling(play.rules, use, target))
        or (power.resisters == "each" and wounds.level_of(target) == "killed")
        or (power.by_wound and not difficulty.wound_row(power, target))
    )
    if immune:
        play.tell(target.id, f"{power.name} has no effect on {target.name}.")
    return not immune


def _margin_row(use: Use, result: Result | None) -> Margin | None:
    margin = result.margin if result else 0
    return next((row for row in reversed(use.power.margins) if margin >= row.least), None)
