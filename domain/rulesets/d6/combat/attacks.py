"""An attack: the defence, the roll to hit, the damage and the wound, in one command."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, NamedTuple

from msgspec import Meta
from msgspec.structs import replace

from holotable.domain.api import (
    Character,
    CharacterId,
    Name,
    Odds,
    Plan,
    Play,
    Refusal,
    RollOdds,
    View,
)
from holotable.domain.rulesets.d6.combat import damage
from holotable.domain.rulesets.d6.combat.aim import (
    Cover,
    Ruling,
    Sight,
    Stated,
    StatedRange,
    take_aim,
)
from holotable.domain.rulesets.d6.combat.damage import KeepsPowers
from holotable.domain.rulesets.d6.combat.defence import (
    Threat,
    defend,
    must_wait,
    odds_to_hit,
    unless_defended,
)
from holotable.domain.rulesets.d6.combat.ranges import reach_of, require_reach
from holotable.domain.rulesets.d6.model.blows import Blow
from holotable.domain.rulesets.d6.model.die_codes import MOST_DICE
from holotable.domain.rulesets.d6.rolls import weapons
from holotable.domain.rulesets.d6.rolls.action import (
    GroupEffort,
    require_able,
    require_focus,
    taking_time,
)
from holotable.domain.rulesets.d6.rolls.dice_pool import DicePool, Task, damage_pool
from holotable.domain.rulesets.d6.rolls.weapons import Wielded
from holotable.domain.rulesets.d6.state import wounds
from holotable.domain.rulesets.d6.state.action_count import (
    keep_touch,
)

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6


class _Swing(NamedTuple):
    wielded: Wielded
    task: Task
    pool: DicePool
    threat: Threat


class Attack(GroupEffort, frozen=True):
    """Attack someone, who defends by a standing choice, and any damage is applied."""

    target: CharacterId | None = None
    weapon: Annotated[Name | None, Meta(description="By default, the one in hand.")] = None
    range: StatedRange = None
    stun: Annotated[bool, Meta(description="Anything worse than a stun knocks out.")] = False
    control_dice: Annotated[
        Annotated[int, Meta(ge=-MOST_DICE, le=MOST_DICE)] | None,
        Meta(
            description="Under Lightsaber Combat, the dice of Control to add to the damage, or "
            "(if negative) to take off it. By default, as many as possible."
        ),
    ] = None
    difficulty: Ruling = None
    keeps_powers: KeepsPowers = False
    cover: Annotated[Cover | None, Meta(description="Adds 1D, 2D or 4D to the difficulty.")] = None
    sight: Annotated[Sight | None, Meta(description="Bad light or smoke adds 1D to 4D more.")] = (
        None
    )

    def check(self, view: View[D6]) -> Plan:
        defender, stated = self._target(view), self._stated(view)
        # A volley is measured once, though a shot may set off something that moves its target.
        target, gaps = defender.id, {each.id: each.metres_to(defender) for each in self._able(view)}
        attackers = list(gaps)

        def resolve(play: Play[D6]) -> None:
            parried = 0
            for who in attackers:
                unable = wounds.hindrance(play.rules, play.character(who))
                if unable or must_wait(play, who, target):
                    continue
                parried += self._attack(play, who, target, stated, gaps[who], parried)
                if wounds.level_of(play.character(target)) == "killed":
                    break

        return taking_time(attackers, resolve)

    def roll_odds(self, view: View[D6]) -> Iterator[RollOdds]:
        swing, defender = self._first_swing(view), self._target(view)
        yield odds_to_hit(view.rules, swing.pool, self.character_points, defender, swing.threat)

    def odds(self, view: View[D6]) -> Odds:
        odds, defender = super().odds(view), self._target(view)
        if odds.success is not None:
            return odds
        swing = self._first_swing(view)
        note = unless_defended(
            view.rules, swing.pool, self.character_points, defender, swing.threat
        )
        return replace(odds, note=note)

    def _target(self, view: View[D6]) -> Character:
        if self.target is None:
            # A menu lists the attack with no target yet, and must not offer it to the fallen.
            self.able(view, lambda attacker: require_able(view.rules, attacker))
            raise Refusal("missing_input", "An attack needs a `target`.")
        return view.characters((*self.actors, self.target))[-1]

    def _stated(self, view: View[D6]) -> Stated:
        return Stated(self.range, view.is_gms("range"), self.difficulty, self.cover, self.sight)

    def _first_swing(self, view: View[D6]) -> _Swing:
        attacker = self._able(view)[0]
        metres = attacker.metres_to(self._target(view))
        return self._swing(view.rules, attacker, self._stated(view), metres)

    def _able(self, view: View[D6]) -> list[Character]:
        defender, stated = self._target(view), self._stated(view)

        def require(character: Character) -> None:
            require_able(view.rules, character, attacking=self.target)
            swing = self._swing(view.rules, character, stated, character.metres_to(defender))
            if swing.wielded.melee and not stated.overrules_the_map:
                reach = reach_of(view.rules, character, swing.wielded)
                require_reach(character, defender, "a blow", reach)
            require_focus(view.rules, character, [swing.task.skill])
            self.require_single(view.rules, character, swing.pool)

        return self.able(view, require)

    def _swing(
        self, rules: D6, attacker: Character, stated: Stated, metres: float | None
    ) -> _Swing:
        wielded = weapons.weapon_named(rules, rules.sheet(attacker), self.weapon)
        load = self.load(rules, attacker)
        task = Task(wielded.weapon.skill, "attack", load, self.target, self.force_point)
        aim = take_aim(rules, wielded, stated, metres)
        bolt = wielded.harm == "bolt"
        threat = Threat(
            attacker.id, aim.difficulty, wielded.melee, bolt, aim.ruled, aim.obstructions
        )
        pool = self.dice_pool(rules, attacker, task).called("Attack").noting(aim.terms)
        return _Swing(wielded, task, pool, threat)

    def _attack(
        self,
        play: Play[D6],
        who: str,
        target: str,
        stated: Stated,
        metres: float | None,
        parried: int,
    ) -> bool:
        """Return whether it was a bolt that the target parried, after `parried` others."""
        attacker, defender = play.character(who), play.character(target)
        wielded, task, pool, threat = self._swing(play.rules, attacker, stated, metres)
        play.tell(
            who,
            f"{attacker.name} attacks {defender.name} ({wielded.name}).",
            {"target": target, "weapon": wielded.name},
        )
        self.begin(play, who, f"An attack on {defender.name}")
        defended = defend(play, target, threat)
        blow = Blow(
            wielded.name, wielded.harm, self.stun, keeps_powers=self.keeps_powers, dealer=who
        )
        rolled = defended.roll_against(play, who, "attack", pool, self.character_points)
        if wielded.key == weapons.UNARMED and not defender.hidden:
            keep_touch(play, who, target, bool(rolled.success))
        if rolled.success:
            attacker = play.character(who)
            task = task._replace(purpose="damage", force_point=False)
            dice = damage_pool(
                play.rules, attacker, wielded.name, wielded.weapon, task, self.control_dice
            )
            damage.roll(play, who, dice, blow, [target])
        elif threat.bolt and defended.parried:
            for hooks in play.rules.hooks:
                hooks.on_bolt_parried(play, target, who, blow, wielded.weapon, parried)
            return True
        return False
