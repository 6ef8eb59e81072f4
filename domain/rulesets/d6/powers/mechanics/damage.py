"""`damage`: harm done at once, or in every round for which the power is kept up."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle, islice
from typing import TYPE_CHECKING

from holotable.domain.api import (
    Character,
    Effect,
    PassTime,
    Play,
    Problem,
    Ring,
    distance_terms,
    unknown_names,
    within,
)
from holotable.domain.rulesets.d6.combat import damage
from holotable.domain.rulesets.d6.combat.aim import at_range
from holotable.domain.rulesets.d6.combat.defence import Defended, Threat, defend
from holotable.domain.rulesets.d6.combat.ranges import ARMS_REACH, POWER_RANGES, rings_of, shot_over
from holotable.domain.rulesets.d6.model.blows import Blow
from holotable.domain.rulesets.d6.model.die_codes import MOST_DICE, Code, known
from holotable.domain.rulesets.d6.model.mechanics import (
    Damage,
    Helpless,
)
from holotable.domain.rulesets.d6.model.options import in_words
from holotable.domain.rulesets.d6.model.pack_problems import bad_code
from holotable.domain.rulesets.d6.powers.handler import Handler, Scope
from holotable.domain.rulesets.d6.powers.outcome import Outcome
from holotable.domain.rulesets.d6.powers.use import (
    Results,
    Use,
    behind,
    use_behind,
)
from holotable.domain.rulesets.d6.rolls.dice_pool import (
    DicePool,
    Task,
    pool_for,
    score_of,
)
from holotable.domain.rulesets.d6.rolls.rolling import Target
from holotable.domain.rulesets.d6.state import effects, wounds
from holotable.domain.rulesets.d6.state.action_count import load_of, round_of
from holotable.domain.rulesets.d6.state.effects import (
    Held,
    held,
)

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6


class DamageHandler(Handler[Damage]):
    kinds = (Damage,)

    def phrase(self, rule: Damage) -> str:
        return ", ".join(_phrases(rule))

    def problems(self, rule: Damage, scope: Scope) -> Iterator[Problem]:
        yield from bad_code("dice", rule.dice)
        yield from bad_code("scale", rule.scale)
        yield from scope.amount("amount", rule.amount)
        yield from unknown_names("aimed_with", filter(None, [rule.aimed_with]), scope.skills)
        yield from unknown_names("resisted_with", filter(None, [rule.resisted_with]), scope.skills)
        yield from scope.amount("total", rule.total)
        yield from scope.condition("defended_if", rule.defended_if)
        if sum(map(bool, (rule.dice, rule.dice_of, rule.by_margin, rule.amount, rule.total))) > 1:
            yield Problem("", "Give one of `dice`, `dice_of`, `amount`, `total` and `by_margin`.")
        if rule.defended_if and not rule.aimed_with:
            yield Problem("defended_if", "It needs `aimed_with`, the skill to hit with.")
        if rule.melee and not rule.aimed_with:
            yield Problem("melee", "It needs `aimed_with`, the skill to hit with.")
        alike = not (rule.aimed_with or rule.total or rule.by_margin or rule.backlash)
        if rule.radius and not (alike and rule.on == "target"):
            advice = "It is for targets, with no `aimed_with`, `total`, `by_margin` or `backlash`."
            yield Problem("radius", advice)
        if rule.each_round and scope.in_trigger:
            yield Problem("each_round", "Use a trigger on the occasion `round_start`.")

    def asks(self, rule: Damage) -> Iterator[str]:
        if rule.aimed_with and not rule.melee:
            yield "range"

    def reach(self, rule: Damage) -> Iterable[Ring]:
        if rule.radius:
            return (Ring("Area", rule.radius),)
        return (ARMS_REACH,) if rule.melee else rings_of(POWER_RANGES if rule.aimed_with else ())

    def reads_total(self, rule: Damage) -> bool:
        return rule.by_margin

    def attacks(self, rule: Damage) -> bool:
        return rule.on == "target"

    def repeats(self, rule: Damage) -> bool:
        return rule.each_round

    def happen(self, outcome: Outcome, rule: Damage) -> None:
        _strike(outcome, rule, outcome.results)

    def why_idle(self, rules: D6, use: Use, bearer: Character, rule: Damage) -> str | None:
        dead = wounds.level_of(bearer) == "killed" and not rule.backlash
        return f"{bearer.name} is dead" if dead else None

    def on_own_turn(self, play: Play[D6], who: str) -> None:
        user = play.character(who)
        _carry_on(play, who, [each for each in user.effects if held(each).since < user.clock])

    def after_action_out_of_combat(self, play: Play[D6], who: str, had: Sequence[Effect]) -> None:
        _carry_on(play, who, had)

    def on_time(self, play: Play[D6], who: str, seconds: int, cause: PassTime | None) -> None:
        if cause:
            harmful = filter(_harms_of, play.character(who).effects)
            effects.end_all(play, who, harmful, "It cannot be kept up for minutes")


def _strike(outcome: Outcome, rule: Damage, results: Results) -> None:
    """`results` is empty in the later rounds of a power that is kept up."""
    play, who, use, victims = outcome.play, outcome.user, outcome.use, outcome.bearers(rule)
    caught = _in_radius(outcome, rule)
    if caught is not None:
        victims = caught
    blow = Blow(use.power.name, rule.harm, rule.stun, rule.ignores_armour, rule.absorb_at)
    blow = blow._replace(resisted_with=rule.resisted_with, dealer=who)
    each_her_own = rule.amount and caught is None
    pool = None if each_her_own else _dice(outcome, rule, results, None)
    for victim in _each_beam(use, victims) if rule.backlash else victims:
        if _is_dead(play, victim) or not _lands(outcome, rule, victim):
            continue
        hurt = False
        if each_her_own:
            pool = _dice(outcome, rule, results, victim)
        if rule.by_margin and results:
            last = [*results.values()][-1]
            hurt = damage.exceed(play, victim, blow, last.total - last.resistance)
        elif rule.total:
            hurt = damage.deal(play, victim, blow, outcome.figure(rule.total, victim))
        elif pool and rule.radius and damage.is_unseen(play, who, victim):
            hurt = damage.roll_unseen(play, victim, pool, blow)
        elif pool:
            hurt = damage.roll(play, who, pool, blow, [victim])
        if not _is_dead(play, victim):
            _afflict(play, victim, rule, hurt, use.power.name)
    if rule.backlash:
        _backlash(play, who, use, pool.code.dice if pool else 0, blow)


def _in_radius(outcome: Outcome, rule: Damage) -> list[str] | None:
    """Of those on the map, a radius picks its own victims, unless the GM has named them."""
    play, user = outcome.play, outcome.play.character(outcome.user)
    if not (rule.radius and user.position) or "targets" in outcome.use.request.ruled:
        return None
    for each in outcome.targets:
        if (user.metres_to(each) or 0) > rule.radius:
            play.tell(each.id, f"{each.name} is more than {rule.radius} m off.", {"beyond": True})
    near = within(play.cast(user.scene), user.position, rule.radius)
    others = outcome._replace(targets=[each for each in near if each.id != user.id])
    unmeasured = [each.id for each in outcome.targets if user.metres_to(each) is None]
    return [*unmeasured, *(each.id for each in others.targets if others.meets(rule, each.id))]


def _carry_on(play: Play[D6], who: str, ongoing: Iterable[Effect]) -> None:
    """A new round, for those of these effects that do damage in every one."""
    for effect in ongoing:
        rules = _harms_of(effect)
        if not rules or all(each.id != effect.id for each in play.character(who).effects):
            continue
        use = use_behind(play.rules, play.character(who), effect)
        kept, scene = behind(play.character(who), effect), play.character(who).scene
        present = [each.id for each in use.targets(play) if each.scene == scene] if use else []
        targets = [each for each in present if not _is_dead(play, each)]
        if use is None or (use.request.targets and not targets):
            play.end_effect(who, effect, "It has no target left")
            continue
        for rule in rules:
            reached = [play.character(each) for each in targets]
            outcome = Outcome(play, who, use, kept.results if kept else {}, reached)
            if rule.on == "target" and rule.when.holds:
                reached = [each for each in reached if outcome.meets(rule, each.id)]
            _strike(outcome._replace(targets=reached), rule, {})


def _harms_of(effect: Effect) -> list[Damage]:
    return [each for each in held(effect).traits if isinstance(each, Damage)]


def _each_beam(use: Use, victims: Sequence[str]) -> Sequence[str]:
    """Beams that outnumber their targets go round them again."""
    if use.request.count <= len(use.request.targets):
        return victims
    aimed = islice(cycle(use.request.targets), use.request.count)
    return [each for each in aimed if each in victims]


def _dice(outcome: Outcome, rule: Damage, results: Results, victim: str | None) -> DicePool | None:
    play, who, use = outcome.play, outcome.user, outcome.use
    if rule.amount:
        code = Code(min(outcome.figure(rule.amount, victim), MOST_DICE))
        if code.dice < 1:
            return None
    elif rule.dice_of == "strength":
        own = pool_for(play.rules, play.character(who), Task("strength", "damage")).code
        code = own if rule.divided_by == 1 else Code(own.dice // rule.divided_by)
    elif rule.dice_of:
        dice = score_of(play.rules, play.rules.sheet(play.character(who)), rule.dice_of).code.dice
        doubled = rule.dice_of in results and results[rule.dice_of].doubled
        code = Code(dice * (2 if doubled else 1) // rule.divided_by)
    elif rule.dice:
        code = known(rule.dice)
    else:
        return None
    pool = DicePool.of(use.power.name, code).plus("Scale", known(rule.scale or "0D"))
    return pool.taking_points(2 if rule.on == "target" else 0).called("Damage")


def _lands(outcome: Outcome, rule: Damage, victim: str) -> bool:
    play, who, use = outcome.play, outcome.user, outcome.use
    if rule.aimed_with is None or victim == who:
        return True
    metres = play.character(who).metres_to(play.character(victim))
    ruled = "range" in use.request.ruled
    stated = use.request.range if ruled or use.request.range != "short" else None
    shot = shot_over(metres, POWER_RANGES, stated, ruled)
    threat = Threat(who, at_range(play.rules, shot.range))
    if rule.melee:
        threat = Threat(who, Target.of("Very easy", play.rules.options.number("very_easy")), True)
    may_defend = rule.defended_if is None or outcome.figure(rule.defended_if, victim)
    defended = defend(play, victim, threat) if may_defend else Defended(victim, threat.unopposed)
    user = play.character(who)
    task = Task(rule.aimed_with, "attack", load_of(play.rules, user, round_of(user)), victim)
    pool = pool_for(play.rules, user, task).called("Aim")
    pool = pool.noting(distance_terms(metres) if rule.melee else shot.terms)
    return bool(defended.roll_against(play, who, "aim", pool).success)


def _afflict(play: Play[D6], victim: str, rule: Damage, hurt: bool, why: str) -> None:
    if rule.blinds == "for_good":
        effects.impose(play, victim, wounds.BLIND, None, why)
    elif isinstance(rule.blinds, int):
        until = effects.for_rounds(play, victim, rule.blinds + 1)
        effects.impose(play, victim, wounds.BLIND, until, why)
    if rule.cripples and hurt:
        until = effects.for_rounds(play, victim, rule.cripples)
        effects.begin(play, victim, "Agony", Held((Helpless(),)), until, why=why, note="No actions")


def _backlash(play: Play[D6], who: str, use: Use, dice: int, blow: Blow) -> None:
    """Each beam does its user a third of its damage, to the nearest die, and at least 1D."""
    pool = DicePool.of("Backlash", Code(max(1, round(dice / 3))))
    for _ in range(use.request.count):
        if not _is_dead(play, who):
            damage.roll(play, who, pool, blow, [who], "backlash")


def _is_dead(play: Play[D6], who: str) -> bool:
    return wounds.level_of(play.character(who)) == "killed"


def _phrases(rule: Damage) -> Iterator[str]:
    whose = " to the user" if rule.on == "user" else ""
    kind = "stun damage" if rule.stun else "damage"
    if rule.dice:
        yield f"{rule.dice} {kind}{whose}" + (f" (+{rule.scale} for scale)" if rule.scale else "")
    elif rule.dice_of == "strength" and rule.divided_by == 1:
        yield f"the user's Strength as {kind}{whose}"
    elif rule.total:
        yield f"({rule.total}) {kind}{whose}"
    elif rule.dice_of:
        yield f"1D of {kind}{whose} for each {rule.divided_by}D of {in_words(rule.dice_of)}"
    elif rule.amount:
        yield f"({rule.amount})D {kind}{whose}"
    elif rule.by_margin:
        yield f"the roll is {kind}{whose}"
    if rule.radius:
        yield f"within {rule.radius} m"
    if rule.blinds:
        yield "blinds for good" if rule.blinds == "for_good" else f"blinds for +{rule.blinds}"
    if rule.cripples:
        yield f"no actions for {rule.cripples} rounds"
    if rule.backlash and not (rule.dice or rule.blinds):
        yield "light only"
