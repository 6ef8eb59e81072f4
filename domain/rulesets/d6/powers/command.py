"""Using a power: in one round or over several, or readied for later."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from holotable.domain.api import Character, Effect, Plan, Play, Refusal, RollOdds, View
from holotable.domain.rulesets.d6.combat.defence import Threat, defend, must_wait, odds_to_hit
from holotable.domain.rulesets.d6.model.pack_schema import Power
from holotable.domain.rulesets.d6.model.sheet import ForceSkill
from holotable.domain.rulesets.d6.powers import (
    attempt,
    difficulty,
    eligibility,
    futility,
    outcomes,
    reach,
)
from holotable.domain.rulesets.d6.powers.mechanics import handler_of
from holotable.domain.rulesets.d6.powers.request import PowerFields
from holotable.domain.rulesets.d6.powers.use import (
    Behind,
    Results,
    Use,
    behind,
    keep_behind,
    keep_request,
    use_behind,
)
from holotable.domain.rulesets.d6.rolls.action import (
    require_able,
    require_dice,
    require_focus,
    taking_time,
)
from holotable.domain.rulesets.d6.rolls.dice_pool import DicePool, Task
from holotable.domain.rulesets.d6.rolls.rolling import Target
from holotable.domain.rulesets.d6.rolls.weapons import BRAWLING
from holotable.domain.rulesets.d6.state import effects, points
from holotable.domain.rulesets.d6.state.action_count import (
    Load,
    Round,
    keep_round,
    load_of,
    round_of,
    touched_by,
)
from holotable.domain.rulesets.d6.state.effects import (
    MINUTE,
    ROUND,
    Doubled,
    Fading,
    Held,
    Raising,
    held,
    trait,
    traits,
)

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6

_MOST_KEPT_UP = 20


class _Step(NamedTuple):
    """As much of a power as one command rolls."""

    use: Use
    skills: tuple[ForceSkill, ...]
    raising: Effect | None  # what is left from last round
    grabs: bool  # she must first lay a hand on a target who is fighting
    round: Round
    load: Load

    @property
    def finishes(self) -> bool:
        return not self.skills or self.skills[-1] == [*self.use.power.checks][-1]


class UsePower(PowerFields, frozen=True):
    """Use a Force power. Each of its skills is an action, and every roll must succeed."""

    def check(self, view: View[D6]) -> Plan:
        step = self._step(view)
        user, power = view.character(self.character), step.use.power
        self.require_points(user, int(bool(power.force_point and not step.raising)))
        for skill in (self.character_points_on, self.force_point_on):
            if skill and self.rolled(power, skill) not in step.skills:
                raise Refusal("wrong_skill", f"This command does not roll {skill}.")
        if not step.skills and (self.character_points or self.force_point):
            raise Refusal("bad_field", f"{power.name} is rolled later, so spend points then.")
        for skill in step.skills:
            pool = self._pool(view.rules, user, step, skill)
            require_dice(view.rules, user, pool, self._points(step).get(skill, 0))
        seconds = step.use.minutes * MINUTE or ROUND
        return taking_time(self.actors, lambda play: self._resolve(play, step), seconds)

    def roll_odds(self, view: View[D6]) -> Iterator[RollOdds]:
        step, user = self._step(view), view.character(self.character)
        for skill in step.skills or step.use.power.checks:
            pool = self._pool(view.rules, user, step, skill)
            yield attempt.odds_of(
                view, user, step.use, skill, pool, self._points(step).get(skill, 0)
            )
            user = replace(user, effects=tuple(e for e in user.effects if e not in pool.uses_up))
        if step.grabs:
            target = view.character(step.use.request.targets[0])
            pool, threat = self._grab(view.rules, user, step)
            yield odds_to_hit(view.rules, pool, 0, target, threat)

    def cost(self, view: View[D6]) -> dict[str, int]:
        step, cost = self._step(view), super().cost(view)
        cost["Actions"] = step.round.taken - round_of(view.character(self.character)).taken
        if not step.raising:
            cost["Force Points"] += bool(step.use.power.force_point)
            cost["Dark Side Points gained"] = int(
                step.use.dark_side and view.rules.options.auto_dsp
            )
            cost["Minutes"] = step.use.minutes
        return cost

    def follows_from(self, view: View[D6]) -> int | None:
        key = view.rules.content.power_named(self.power)
        raised = traits(view.character(self.character), Raising)
        return next((effect.entry for effect, raising in raised if raising.power == key), None)

    def power_in(self, rules: D6) -> Power:
        return rules.content.powers[rules.content.power_named(self.power)]

    def reaches_other_scenes(self, view: View[D6]) -> bool:
        return reach.crosses_scenes(self.power_in(view.rules), self.proximity)

    def usually_private(self, view: View[D6]) -> bool:
        """So is a power whose target, a player's character, should not learn who used it."""
        power = self.power_in(view.rules)
        if not any(handler_of(each).is_anonymous(each) for each in power.mechanics()):
            return False
        targets = view.characters(self.targets)
        return any(not each.npc and each.id not in view.seat.characters for each in targets)

    def _step(self, view: View[D6]) -> _Step:
        rules, user = view.rules, view.character(self.character)
        key = rules.content.power_named(self.power)
        eligibility.require_known(rules, user, key)
        fighting = view.game.combat_of(user) is not None
        use, raising, done = self._so_far(view, user, key)
        power = use.power
        self._require_moment(view, user, use, fighting)

        skills = tuple(power.checks)[done:]
        if use.readied:
            skills = ()
        elif fighting and (self.over_rounds or raising):
            skills = skills[:1]
        require_focus(rules, user, skills)
        so_far = round_of(user)
        step = _Step(use, skills, raising, False, so_far, Load())
        if not fighting:
            return step._replace(load=Load(self.actions or 0))
        grabs = power.touch and step.finishes and not (use.request.proximity and view.seat.is_gm)
        grabs = grabs and not {user.id, *touched_by(view, user)}.issuperset(use.request.targets)
        if power.action == "free":
            return step._replace(grabs=grabs)
        cost = max(1, len(skills)) + grabs
        if power.usable in ("able", "awake") or (power.usable == "alive" and trait(user, Fading)):
            self.require_actions(user, cost)
        so_far = self.round_after(user, cost)
        if power.action != "normal":
            so_far = replace(so_far, declared=so_far.taken + 1)
        return step._replace(grabs=grabs, round=so_far, load=load_of(rules, user, so_far))

    def _so_far(self, view: View[D6], user: Character, key: str) -> tuple[Use, Effect | None, int]:
        """A power that is part raised goes on with the choices that began it."""
        for effect, raising in traits(user, Raising):
            use = use_behind(view.rules, user, effect) if raising.power == key else None
            if use and raising.skills_done < len(use.power.checks):
                if user.clock < held(effect).next_round:
                    raise Refusal("too_soon", f"The next roll of {use.power.name} is next round.")
                return use, effect, raising.skills_done
        return self.read(view, user, key), None, 0

    def _require_moment(self, view: View[D6], user: Character, use: Use, fighting: bool) -> None:
        power, so_far, sustained = use.power, round_of(user), effects.kept_up(user)
        if power.usable in ("able", "awake"):
            alone = len(use.request.targets) == 1 and _is_attack(view.rules, use)
            require_able(
                view.rules,
                user,
                awake_is_enough=power.usable == "awake",
                attacking=use.request.targets[0] if alone else None,
            )
        targets = view.characters(use.request.targets)
        reach.require_touch(view.rules, user, use, targets)
        eligibility.require_wound_row(power, difficulty.patient(power, user, targets))
        eligibility.require_emergency(user, power, fighting)
        eligibility.require_ready(user, use.request)
        eligibility.require_needs(view.rules, user, use, targets)
        doubled = self.force_point or bool(trait(user, Doubled))
        futility.require_effect(view.rules, user, use, targets, doubled)
        again = any(each.power == use.request.power for each in sustained)
        aimed = power.targets and power.affects_targets  # so a new use may take the old one's place
        if again and use.kept_up != "no" and not (power.several_at_once or aimed):
            raise Refusal(
                "already_active", f"{user.name} is already keeping up {power.name}. Drop it first."
            )
        if len(sustained) >= _MOST_KEPT_UP and use.kept_up != "no":
            raise Refusal("too_many_effects", f"Nobody can keep up over {_MOST_KEPT_UP} powers.")
        if use.minutes and fighting:
            raise Refusal("in_combat", f"{power.name} takes too long to be used in a combat.")
        if use.readied and so_far.taken:
            raise Refusal("too_late", f"{power.name} must be the first action of the round.")
        declared = max(so_far.declared or 0, self.actions or 0)
        busy = sustained or so_far.taken or so_far.reactions or so_far.reserved or declared > 2
        if power.action == "alone_with_another" and busy:
            raise Refusal(
                "not_alone",
                f"{power.name} allows one other action in its round, and no power kept up.",
            )

    def _pool(self, rules: D6, user: Character, step: _Step, skill: ForceSkill) -> DicePool:
        doubled = self.force_point and (
            rules.options.fp_scope == "round" or skill == (self.force_point_on or step.skills[0])
        )
        task = attempt.task_for(step.use, skill, step.load)._replace(force_point=doubled)
        return attempt.with_count(self.dice_pool(rules, user, task), step.use, skill)

    def _points(self, step: _Step) -> dict[ForceSkill, int]:
        return {
            self.character_points_on or skill: self.character_points for skill in step.skills[:1]
        }

    def _grab(self, rules: D6, user: Character, step: _Step) -> tuple[DicePool, Threat]:
        task = Task(BRAWLING, "attack", step.load, step.use.request.targets[0])
        unopposed = Target.of("Very easy", rules.options.number("very_easy"))
        return self.dice_pool(rules, user, task).called("Touch"), Threat(
            user.id, unopposed, melee=True
        )

    def _resolve(self, play: Play[D6], step: _Step) -> None:
        who, use, power = self.character, step.use, step.use.power
        if not step.raising and self._must_wait(play, use):
            return
        play.declare(
            who,
            use.request.power,
            power.name,
            targets=use.request.targets if power.affects_targets or step.raising else self.targets,
            manner=use.request.manner,
        )
        keep_round(play, who, step.round)
        results = self._roll(play, step)
        if not step.raising:
            self._pay(play, use)
        worked = attempt.succeeded(results) and (not step.grabs or self._touches(play, step))
        if worked and not step.finishes:
            self._hold_over(play, use, results)
        elif worked:
            outcomes.succeed(play, who, use, results)
        else:
            outcomes.fail(play, who, use, results)
            if power.retry == "next_combat" and effects.in_combat(play, who):
                eligibility.lock(play, who, power, use.request, "next_combat")
        if use.dark_side and play.rules.options.auto_dsp and not step.raising:
            # Win or lose, but last: none of the power's own rolls may count this point.
            points.gain_dark_side_point(play, who, power.name)

    def _must_wait(self, play: Play[D6], use: Use) -> bool:
        if not _is_attack(play.rules, use):
            return False
        return sum(must_wait(play, self.character, t.id) for t in use.targets(play)) > 0

    def _roll(self, play: Play[D6], step: _Step) -> Results:
        who, earlier = self.character, None
        if step.raising:
            earlier = behind(play.character(who), step.raising)
            play.end_effect(who, step.raising, "Its next skill is rolled")

        def pool_of(user: Character, skill: ForceSkill) -> DicePool:
            return self._pool(play.rules, user, step, skill)

        results = attempt.attempt(play, who, step.use, step.skills, pool_of, self._points(step))
        if self.force_point:  # only now, since a difficulty may count the points that she holds
            points.double(play, who, step.use.power.name)
        return {**(earlier.results if earlier else {}), **results}

    def _pay(self, play: Play[D6], use: Use) -> None:
        """Pay the costs of trying the power, whether or not it works."""
        who, power = self.character, use.power
        if power.force_point:
            grade: points.Grade | None = "heroic" if power.force_point == "heroic" else None
            points.spend_force_point(play, who, power.name, grade)
        if power.retry == "next_day":
            eligibility.lock(play, who, power, use.request, "next_day")

    def _touches(self, play: Play[D6], step: _Step) -> bool:
        pool, threat = self._grab(play.rules, play.character(self.character), step)
        defended = defend(play, step.use.request.targets[0], threat)
        return bool(defended.roll_against(play, self.character, "touch", pool).success)

    def _hold_over(self, play: Play[D6], use: Use, results: Results) -> None:
        who, following = self.character, [*use.power.checks][len(results)]
        effect = effects.begin(
            play,
            who,
            f"Raising {use.power.name}",
            Held((Raising(use.request.power, len(results)),)),
            play.after_rounds(who, 2),
            note=f"Roll {following.capitalize()} next round, or it is lost",
            droppable=True,
        )
        keep_behind(play, who, effect, Behind(results, use.request))
        keep_request(play, who, effect, use.request)


def _is_attack(rules: D6, use: Use) -> bool:
    return any(handler_of(each).attacks(each) for each in use.mechanics(rules.options))
