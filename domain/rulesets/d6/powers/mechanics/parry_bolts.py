"""`parry_bolts`: bolts can be parried, and then sent at someone."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from holotable.domain.api import (
    Addition,
    Ask,
    Character,
    CharacterId,
    Odds,
    Play,
    Problem,
    Term,
    View,
    unknown_names,
)
from holotable.domain.rulesets.d6.combat.aim import StatedRange, at_range
from holotable.domain.rulesets.d6.combat.damage import roll as roll_damage
from holotable.domain.rulesets.d6.combat.defence import Threat, defend, odds_to_hit, unless_defended
from holotable.domain.rulesets.d6.combat.ranges import goes_by_the_map, shot_over
from holotable.domain.rulesets.d6.model.blows import Blow
from holotable.domain.rulesets.d6.model.die_codes import Code, known
from holotable.domain.rulesets.d6.model.mechanics import (
    ParryBolts,
)
from holotable.domain.rulesets.d6.model.sheet import Weapon
from holotable.domain.rulesets.d6.powers.handler import Handler, Scope
from holotable.domain.rulesets.d6.rolls.action import require_dice
from holotable.domain.rulesets.d6.rolls.dice_pool import (
    DicePool,
    Task,
    pool_for,
)
from holotable.domain.rulesets.d6.state.action_count import Round, keep_round, load_of, round_of
from holotable.domain.rulesets.d6.state.effects import (
    trait,
)

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6


class Redirect(Addition, frozen=True):
    """Send a bolt that you parried at someone. It is one more action, and a Control roll."""

    target: CharacterId
    range: StatedRange = None

    def meant(self, view: View[D6]) -> Redirect:
        """The bolt's entry will not know who sent this, so only a range that counts is kept."""
        mapped = self._metres(view) is not None and self._offer(view).get("ranges")
        return replace(self, range=None) if mapped and not view.seat.is_gm else self

    def check(self, view: View[D6]) -> None:
        view.characters((self.character, self.target))
        if (pool := self._pool(view)) is not None:
            require_dice(view.rules, view.character(self.character), pool, 0)

    def asks(self, view: View[D6]) -> tuple[Ask, ...]:
        jedi = view.character(self.character)
        by_map = self._offer(view).get("ranges") and goes_by_the_map(view, jedi)
        return (Ask("target"),) if by_map else (Ask("target"), Ask("range"))

    def odds(self, view: View[D6]) -> Odds | None:
        if (pool := self._pool(view)) is None:
            return None
        shot = shot_over(self._metres(view), self._offer(view).get("ranges", ()), self.range, True)
        if shot.falls_short:
            return Odds(0, (), note="The bolt would fall short.")
        threat = Threat(self.character, at_range(view.rules, shot.range), bolt=True)
        target = view.character(self.target)
        odds = odds_to_hit(view.rules, pool.noting(shot.terms), 0, target, threat)
        note = unless_defended(view.rules, pool, 0, target, threat) if odds.success is None else ""
        return Odds(odds.success, (odds,), note=note, cost=(Term("Actions", "1"),))

    def _metres(self, view: View[D6]) -> float | None:
        return view.character(self.character).metres_to(view.character(self.target))

    def _offer(self, view: View[D6]) -> dict[str, Any]:
        offers = (e for e in view.character(self.character).offers if e.entry == self.entry)
        return next((e.data for e in offers if e.command["type"] == self.tag()), {})

    def _pool(self, view: View[D6]) -> DicePool | None:
        """Her dice as they stood when she parried."""
        data = self._offer(view)
        source = "Control, after this round's actions"
        return DicePool.of(source, Code(*data["control"])).called("Redirect") if data else None


class ParryBoltsHandler(Handler[ParryBolts]):
    kinds = (ParryBolts,)
    commands = (Redirect,)

    def phrase(self, rule: ParryBolts) -> str:
        return "can parry bolts, and redirect them"

    def problems(self, rule: ParryBolts, scope: Scope) -> Iterator[Problem]:
        return unknown_names("skill", [rule.skill], scope.skills)

    def bolt_parry(self, character: Character) -> str | None:
        found = trait(character, ParryBolts)
        return found[1].skill if found else None

    def on_bolt_parried(
        self, play: Play[D6], who: str, shooter: str, blow: Blow, weapon: Weapon, earlier: int
    ) -> None:
        redirects, attacker = play.additions(Redirect, who), play.character(shooter)
        if earlier < len(redirects):
            _redirect(play, redirects[earlier], weapon, blow._replace(dealer=who))
        elif not attacker.hidden:
            code = _pool(play, who, shooter, _with_redirect(play, who)).code
            redirect, label = Redirect(who, play.seq, shooter), f"Redirect {attacker.name}'s bolt"
            ranges = {"ranges": weapon.ranges} if play.character(who).position else {}
            play.offer(redirect, label, data={"control": (code.dice, code.pips), **ranges})


def _redirect(play: Play[D6], redirect: Redirect, weapon: Weapon, blow: Blow) -> None:
    who, target = redirect.character, play.game.characters.get(redirect.target)
    if target is None or target.retired:
        return  # she joined the table after the bolt was fired
    so_far = _with_redirect(play, who)
    keep_round(play, who, so_far)
    pool = _pool(play, who, target.id, so_far)
    play.tell(who, f"{play.character(who).name} turns the bolt on {target.name}.")
    shot = shot_over(play.character(who).metres_to(target), weapon.ranges, redirect.range, True)
    if shot.falls_short:
        play.tell(who, f"The bolt falls short of {target.name}.", {"falls_short": True})
        return
    defended = defend(play, target.id, Threat(who, at_range(play.rules, shot.range), bolt=True))
    if defended.roll_against(play, who, "redirect", pool.noting(shot.terms)).success:
        damage = DicePool.of("The bolt", known(weapon.damage)).called("Damage")
        roll_damage(play, who, damage, blow, [target.id])


def _with_redirect(play: Play[D6], who: str) -> Round:
    so_far = round_of(play.character(who))
    so_far = replace(so_far, reactions=(*so_far.reactions, "redirect"))
    # Outside a combat no round is kept, so the parry is counted here.
    return so_far if play.game.combat_of(play.character(who)) else so_far.reacting("parry")


def _pool(play: Play[D6], who: str, target: str, so_far: Round) -> DicePool:
    user = play.character(who)
    task = Task("control", "attack", load_of(play.rules, user, so_far), target)
    return pool_for(play.rules, user, task).called("Redirect")
