"""A grenade: one throw, and damage by zone to everyone near where it lands."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated, NamedTuple

from msgspec import Meta
from msgspec.structs import replace

from holotable.domain.api import (
    CharacterId,
    Dice,
    Name,
    Plan,
    Play,
    Refusal,
    Rolled,
    RollOdds,
    Term,
    View,
)
from holotable.domain.rulesets.d6.combat import damage
from holotable.domain.rulesets.d6.combat.aim import Aim, Ruling, Stated, take_aim
from holotable.domain.rulesets.d6.combat.damage import KeepsPowers
from holotable.domain.rulesets.d6.combat.defence import Threat, defend, must_wait
from holotable.domain.rulesets.d6.model.blows import Blow
from holotable.domain.rulesets.d6.model.mechanics import Harm
from holotable.domain.rulesets.d6.model.options import Range
from holotable.domain.rulesets.d6.model.sheet import Weapon, Zone
from holotable.domain.rulesets.d6.rolls import late_points, rolling, weapons
from holotable.domain.rulesets.d6.rolls.action import (
    Effort,
    require_able,
    require_focus,
    taking_time,
)
from holotable.domain.rulesets.d6.rolls.dice_pool import DicePool, Task, damage_pool
from holotable.domain.rulesets.d6.rolls.late_points import Stake
from holotable.domain.rulesets.d6.rolls.rolling import Target
from holotable.domain.rulesets.d6.rolls.weapons import Wielded
from holotable.domain.rulesets.d6.state import wounds

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6

_SCATTER_DICE: dict[Range, int] = {"point_blank": 1, "short": 1, "medium": 2, "long": 3}


class _Throw(NamedTuple):
    wielded: Wielded
    pool: DicePool
    aim: Aim


class Blast(Effort, frozen=True):
    """Throw a grenade. A miss lands wide, and a dodge that beats the throw gets one zone out."""

    zones: Annotated[
        dict[CharacterId, Annotated[int, Meta(ge=1, le=10)]],
        Meta(max_length=100, description="How near each victim is to the spot that you aim at."),
    ] = {}
    weapon: Annotated[Name | None, Meta(description="By default, the first that has a blast.")] = (
        None
    )
    range: Annotated[Range, Meta(description="Sets the difficulty of the throw.")] = "short"
    stun: Annotated[bool, Meta(description="Anything worse than a stun knocks out.")] = False
    difficulty: Ruling = None
    keeps_powers: KeepsPowers = False

    def check(self, view: View[D6]) -> Plan:
        throw = self._throw(view)
        return taking_time(self.actors, lambda play: self._resolve(play, throw))

    def roll_odds(self, view: View[D6]) -> Iterator[RollOdds]:
        _, pool, aim = self._throw(view)
        yield rolling.odds_of(view.rules, pool, self.character_points, aim.difficulty)

    def _throw(self, view: View[D6]) -> _Throw:
        rules, thrower = view.rules, view.character(self.character)
        sheet = rules.sheet(thrower)
        key = self.weapon or next(iter(weapons.explosives(rules, sheet)), None)
        wielded = weapons.weapon_named(rules, sheet, key)
        if not wielded.weapon.blast:
            raise Refusal("no_blast", f"{wielded.name} has no blast. Choose another `weapon`.")
        view.characters(tuple(self.zones))
        for victim in [*self.zones] if self.zones else (None,):
            require_able(rules, thrower, attacking=victim)
        require_focus(rules, thrower, [wielded.weapon.skill])
        task = Task(
            wielded.weapon.skill, "attack", self.load(rules, thrower), None, self.force_point
        )
        pool = self.dice_pool(rules, thrower, task).called("Throw")
        self.require_single(rules, thrower, pool)
        if not self.zones:
            raise Refusal("missing_input", "Put at least one character in the `zones`.")
        if max(self.zones.values()) > (most := len(wielded.weapon.blast)):
            raise Refusal("bad_field", f"{wielded.name}'s `zones` go from 1 to {most}.")
        stated = Stated(self.range, self.difficulty, zones=self.zones)
        return _Throw(wielded, pool, take_aim(rules, wielded, stated))

    def _resolve(self, play: Play[D6], throw: _Throw) -> None:
        who, (wielded, pool, aim) = self.character, throw
        victims = [each for each in aim.metres_from_centre if not _dead(play, each)]
        # Each of them is given notice, even after one has made the throw wait.
        waits = [must_wait(play, who, each) for each in victims if each != who]
        if any(waits):
            return
        text = f"{play.character(who).name} throws: {wielded.name}."
        play.tell(who, text, {"targets": victims, "weapon": wielded.name})
        self.begin(play, who, wielded.name)
        thrown = rolling.roll(play, who, "attack", pool, aim.difficulty, self.character_points)
        wide = 0 if thrown.success else _scatter(play, who, aim.range)

        zones = wielded.weapon.blast
        caught: dict[int, list[str]] = {}
        for victim in victims:
            zone = sum(each.radius < aim.metres_from_centre[victim] + wide for each in zones)
            if zone < len(zones) and victim != who and _dives(play, victim, thrown):
                zone += 1
            caught.setdefault(zone, []).append(victim)
        harm: Harm = "physical" if wielded.harm == "physical" else "energy"
        blow = Blow(wielded.name, harm, self.stun, keeps_powers=self.keeps_powers, dealer=who)
        for zone, inside in sorted(caught.items()):
            _explode(play, who, blow, wielded.weapon, zone, inside)


def zone_labels(zones: Sequence[Zone]) -> list[str]:
    near = [0, *(zone.radius for zone in zones)]
    return [f"{a} to {zone.radius} m ({zone.damage})" for a, zone in zip(near, zones, strict=False)]


def _dead(play: Play[D6], who: str) -> bool:
    return wounds.level_of(play.character(who)) == "killed"


def _scatter(play: Play[D6], who: str, distance: Range) -> int:
    dice = _SCATTER_DICE[distance]
    thrown = play.throw(who, "scatter", Dice(dice))
    return play.rolled(thrown, "Metres wide", terms=[Term("A miss", f"{dice}D")]).total


def _dives(play: Play[D6], victim: str, thrown: Rolled) -> bool:
    defended = defend(play, victim, Threat(thrown.character, Target.of("The throw", thrown.total)))
    dives = defended.target.value > thrown.total
    defended.face(play, thrown.character, thrown.total, hit=not dives)
    if dives and thrown.success:
        goal = f"to beat {play.character(victim).name}'s dodge"
        late_points.restate(play, thrown, Stake(defended.target.value, goal, victim=victim))
    return dives


def _explode(
    play: Play[D6], who: str, blow: Blow, weapon: Weapon, zone: int, inside: Sequence[str]
) -> None:
    """One roll of damage serves for a zone. The zone after the last is outside the blast."""
    zones = weapon.blast
    reached = zone < len(zones)
    where = f"in the blast, at {zone_labels(zones)[zone]}" if reached else "clear of the blast"
    for victim in inside:
        text = f"{play.character(victim).name} is {where}."
        play.tell(victim, text, {"zone": zone + 1 if reached else None})
    if reached:
        there, task = replace(weapon, damage=zones[zone].damage), Task(weapon.skill, "damage")
        pool = damage_pool(play.rules, play.character(who), blow.source, there, task, None)
        damage.roll(play, who, pool, blow, inside)
