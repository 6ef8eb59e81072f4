"""A grenade: one throw, and damage by zone to everyone near where it lands."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated, NamedTuple

from msgspec import Meta
from msgspec.structs import replace

from holotable.domain.api import (
    CharacterId,
    Name,
    Plan,
    Play,
    Position,
    Refusal,
    Rolled,
    RollOdds,
    Spot,
    View,
    aimed_at,
)
from holotable.domain.rulesets.d6.combat import damage
from holotable.domain.rulesets.d6.combat.aim import Aim, Ruling, Stated, StatedRange, take_aim
from holotable.domain.rulesets.d6.combat.blast_area import Area
from holotable.domain.rulesets.d6.combat.damage import KeepsPowers
from holotable.domain.rulesets.d6.combat.defence import Threat, defend, must_wait
from holotable.domain.rulesets.d6.model.blows import Blow
from holotable.domain.rulesets.d6.model.mechanics import Harm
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


class _Throw(NamedTuple):
    wielded: Wielded
    pool: DicePool
    aim: Aim
    area: Area


class Blast(Effort, frozen=True):
    """Throw a grenade. A miss lands wide, and a dodge that beats the throw gets one zone out."""

    zones: Annotated[
        dict[CharacterId, Annotated[int, Meta(ge=1, le=10)]],
        Meta(max_length=100, description="How near each victim is to the spot that you aim at."),
    ] = {}
    weapon: Annotated[Name | None, Meta(description="By default, the first that has a blast.")] = (
        None
    )
    range: StatedRange = None
    stun: Annotated[bool, Meta(description="Anything worse than a stun knocks out.")] = False
    difficulty: Ruling = None
    keeps_powers: KeepsPowers = False
    target: Annotated[
        CharacterId | None, Meta(description="Someone on the map, at whose feet it is thrown.")
    ] = None
    at: Annotated[Spot, Meta(description="Or a spot on the map.")] = None

    def check(self, view: View[D6]) -> Plan:
        throw = self._throw(view)
        return taking_time(self.actors, lambda play: self._resolve(play, throw))

    def roll_odds(self, view: View[D6]) -> Iterator[RollOdds]:
        _, pool, aim, _ = self._throw(view)
        yield rolling.odds_of(view.rules, pool, self.character_points, aim.difficulty)

    def _throw(self, view: View[D6]) -> _Throw:
        rules, thrower = view.rules, view.character(self.character)
        sheet = rules.sheet(thrower)
        key = self.weapon or next(iter(weapons.explosives(rules, sheet)), None)
        wielded = weapons.weapon_named(rules, sheet, key)
        if not wielded.weapon.blast:
            raise Refusal("no_blast", f"{wielded.name} has no blast. Choose another `weapon`.")
        area, mark = self._area(view, wielded)
        seen = (each for each in view.cast(thrower.scene) if not each.hidden)
        for victim in tuple(area.victims(seen)) or (None,):
            require_able(rules, thrower, attacking=victim)
        require_focus(rules, thrower, [wielded.weapon.skill])
        task = Task(
            wielded.weapon.skill, "attack", self.load(rules, thrower), None, self.force_point
        )
        pool = self.dice_pool(rules, thrower, task).called("Throw")
        self.require_single(rules, thrower, pool)
        if not (self.zones or area.centre):
            aimed = ", or give a `target` or a spot to aim `at`" if thrower.position else ""
            raise Refusal("missing_input", f"Put at least one character in the `zones`{aimed}.")
        metres = thrower.position.metres_to(mark) if thrower.position and mark else None
        aim = take_aim(
            rules, wielded, Stated(self.range, view.is_gms("range"), self.difficulty), metres
        )
        return _Throw(wielded, pool.noting(aim.terms), aim, area)

    def _area(self, view: View[D6], wielded: Wielded) -> tuple[Area, Position | None]:
        """The area, and the point to which the throw's range is measured."""
        thrower, zones = view.character(self.character), wielded.weapon.blast
        if max(self.zones.values(), default=1) > len(zones):
            raise Refusal("bad_field", f"{wielded.name}'s `zones` go from 1 to {len(zones)}.")
        named = sorted(view.characters(tuple(self.zones)), key=lambda each: self.zones[each.id])
        placed = [each for each in named if thrower.metres_to(each) is not None]
        target = view.character(self.target) if self.target else None
        aimed = aimed_at(thrower, self.at, target)
        mark = aimed or (placed[0].position if placed else None)
        if view.is_gms("zones"):
            return Area(zones, aimed, self.zones), mark
        mapped = {each.id for each in placed}
        said = {who: zone for who, zone in self.zones.items() if who not in mapped}
        return Area(zones, mark, said), mark

    def _resolve(self, play: Play[D6], throw: _Throw) -> None:
        who, (wielded, pool, aim, area) = self.character, throw
        meant = [
            each for each in _victims(play, who, area) if not damage.is_unseen(play, who, each)
        ]
        # Each of them is given notice, even after one has made the throw wait.
        waits = [must_wait(play, who, each) for each in meant if each != who]
        if any(waits):
            return
        text = f"{play.character(who).name} throws: {wielded.name}."
        spot = {"at": area.centre} if area.centre else {}
        play.tell(who, text, {"targets": meant, "weapon": wielded.name, **spot})
        self.begin(play, who, wielded.name)
        thrown = rolling.roll(play, who, "attack", pool, aim.difficulty, self.character_points)
        if not thrown.success:
            area = area.scattered(play, who, aim.range)

        outside = len(area.zones)
        caught: dict[int, list[str]] = {}
        near = dict.fromkeys(meant, outside) | _victims(play, who, area)
        unseen = {each for each in near if damage.is_unseen(play, who, each)}
        for victim, zone in near.items():
            dives = zone < outside and victim != who and _dives(play, victim, thrown, unseen)
            caught.setdefault(zone + dives, []).append(victim)
        harm: Harm = "physical" if wielded.harm == "physical" else "energy"
        blow = Blow(wielded.name, harm, self.stun, keeps_powers=self.keeps_powers, dealer=who)
        for zone, inside in sorted(caught.items()):
            _explode(play, who, blow, wielded.weapon, zone, inside, unseen)


def zone_labels(zones: Sequence[Zone]) -> list[str]:
    near = [0, *(zone.radius for zone in zones)]
    return [f"{a} to {zone.radius} m ({zone.damage})" for a, zone in zip(near, zones, strict=False)]


def _victims(play: Play[D6], who: str, area: Area) -> dict[str, int]:
    near = area.victims(play.cast(play.character(who).scene) if area.centre else ())
    return {e: zone for e, zone in near.items() if wounds.level_of(play.character(e)) != "killed"}


def _dives(play: Play[D6], victim: str, thrown: Rolled, unseen: set[str]) -> bool:
    defended = defend(play, victim, Threat(thrown.character, Target.of("The throw", thrown.total)))
    dives = defended.target.value > thrown.total
    defended.face(play, thrown.character, thrown.total, hit=not dives)
    if dives and thrown.success and victim not in unseen:
        goal = f"to beat {play.character(victim).name}'s dodge"
        late_points.restate(play, thrown, Stake(defended.target.value, goal, victim=victim))
    return dives


def _explode(
    play: Play[D6],
    who: str,
    blow: Blow,
    weapon: Weapon,
    zone: int,
    inside: Sequence[str],
    unseen: set[str],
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
        if seen := [each for each in inside if each not in unseen]:
            damage.roll(play, who, pool, blow, seen)
        for victim in (each for each in inside if each in unseen):
            damage.roll_unseen(play, victim, pool, blow)
