"""`parry_bolts`: bolts can be parried, and then sent at someone."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from holotable.domain.api import (
    Addition,
    Ask,
    Character,
    CharacterId,
    Play,
    Problem,
    View,
)
from holotable.domain.rulesets.d6.combat.aim import at_range
from holotable.domain.rulesets.d6.combat.damage import deal
from holotable.domain.rulesets.d6.combat.defence import Threat, defend
from holotable.domain.rulesets.d6.model.blows import Blow
from holotable.domain.rulesets.d6.model.die_codes import Code, known
from holotable.domain.rulesets.d6.model.mechanics import (
    ParryBolts,
)
from holotable.domain.rulesets.d6.model.options import Range
from holotable.domain.rulesets.d6.model.pack_problems import unknown_names
from holotable.domain.rulesets.d6.powers.handler import Handler, Scope
from holotable.domain.rulesets.d6.rolls import rolling
from holotable.domain.rulesets.d6.rolls.dice_pool import (
    DicePool,
    Task,
    pool_for,
)
from holotable.domain.rulesets.d6.state.action_count import keep_round, load_of, round_of
from holotable.domain.rulesets.d6.state.effects import (
    trait,
)

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6


class Redirect(Addition, frozen=True):
    """Send a bolt that you parried at someone. It is one more action, and a Control roll."""

    target: CharacterId
    range: Range = "short"

    def check(self, view: View[D6]) -> None:
        view.characters((self.character, self.target))

    def asks(self, view: View[D6]) -> tuple[Ask, ...]:
        return Ask("target"), Ask("range")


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
        self, play: Play[D6], who: str, shooter: str, blow: Blow, damage: str, earlier: int
    ) -> None:
        redirects, attacker = play.additions(Redirect, who), play.character(shooter)
        if earlier < len(redirects):
            _redirect(play, redirects[earlier], known(damage), blow._replace(dealer=who))
        elif not attacker.hidden:
            play.offer(Redirect(who, play.seq, shooter), f"Redirect {attacker.name}'s bolt")


def _redirect(play: Play[D6], redirect: Redirect, damage: Code, blow: Blow) -> None:
    who, target = redirect.character, play.game.characters.get(redirect.target)
    if target is None or target.retired:
        return  # she joined the table after the bolt was fired
    so_far = round_of(play.character(who))
    so_far = replace(so_far, reactions=(*so_far.reactions, "redirect"))
    if not play.game.combat_of(play.character(who)):  # no round is kept, so count the parry here
        so_far = so_far.reacting("parry")
    keep_round(play, who, so_far)
    load = load_of(play.rules, play.character(who), so_far)
    pool = pool_for(play.rules, play.character(who), Task("control", "attack", load, target.id))
    play.tell(who, f"{play.character(who).name} turns the bolt on {target.name}.")
    defended = defend(play, target.id, Threat(who, at_range(play.rules, redirect.range), bolt=True))
    if rolling.roll(play, who, "redirect", pool.called("Redirect"), defended.target).success:
        dice = DicePool.of("The bolt", damage).called("Damage")
        deal(play, target.id, blow, rolling.roll(play, who, "damage", dice).total)
