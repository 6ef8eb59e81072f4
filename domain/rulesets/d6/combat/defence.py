"""Dodges and parries."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Literal, NamedTuple

from msgspec import Meta
from msgspec.structs import replace

from holotable.domain.api import (
    Action,
    Addition,
    Ask,
    Character,
    Dice,
    Effect,
    Name,
    Odds,
    Plan,
    Play,
    Refusal,
    Rolled,
    RollOdds,
    Term,
    View,
)
from holotable.domain.rulesets.d6.combat.aim import Obstruction
from holotable.domain.rulesets.d6.hooks import first
from holotable.domain.rulesets.d6.model.die_codes import Code
from holotable.domain.rulesets.d6.model.mechanics import Modify
from holotable.domain.rulesets.d6.model.sheet import Defence, Resistance
from holotable.domain.rulesets.d6.rolls import late_points, rolling, weapons
from holotable.domain.rulesets.d6.rolls.dice_pool import DicePool, Task, pool_for
from holotable.domain.rulesets.d6.rolls.late_points import Stake
from holotable.domain.rulesets.d6.rolls.probability import Spread, highest, spread
from holotable.domain.rulesets.d6.rolls.rolling import Target
from holotable.domain.rulesets.d6.state import effects, wounds
from holotable.domain.rulesets.d6.state.action_count import (
    DODGE,
    Round,
    keep_round,
    load_of,
    round_of,
)
from holotable.domain.rulesets.d6.state.effects import traits

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6

_UNSEEN = "Dodge or parry the unseen attack"


class Threat(NamedTuple):
    attacker: str
    unopposed: Target  # what hits her if she does not react
    melee: bool = False
    bolt: bool = False
    ruled: bool = False  # `unopposed` is the GM's number, and no reaction makes it lower
    obstructions: tuple[Obstruction, ...] = ()


class Reaction(NamedTuple):
    skill: str
    pool: DicePool
    full: bool = False  # a full dodge adds to the difficulty, where any other replaces it

    @property
    def parries(self) -> bool:
        return self.skill != DODGE


class Defended(NamedTuple):
    """What an attack has to meet."""

    who: str
    target: Target
    parried: bool = False
    reaction: Rolled | None = None
    added: int = 0  # the part of the target that would stand whatever her reaction came to

    def roll_against(
        self, play: Play[D6], attacker: str, name: str, pool: DicePool, points: int = 0
    ) -> Rolled:
        rolled = rolling.roll(play, attacker, name, pool, self.target, points)
        if not rolled.success:
            goal = f"to hit {play.character(self.who).name}"
            late_points.restate(play, rolled, Stake(self.target.value, goal, victim=self.who))
        self.face(play, attacker, rolled.total, hit=bool(rolled.success))
        return rolled

    def face(self, play: Play[D6], attacker: str, total: int, *, hit: bool) -> None:
        """Tell the defender what it would take to turn an attack that came to this total."""
        needs, threat = total - self.added + 1, f"{play.character(attacker).name}'s attack"
        if self.reaction:
            stake = Stake(needs, f"to escape {threat}", moot=not hit, answers_hit=True)
            late_points.restate(play, self.reaction, stake)
            return
        earlier = play.offered(late := React(self.who, play.seq))
        if earlier and "needs" not in earlier.data:
            label, data = (
                f"Dodge or parry {threat}: needs {needs}",
                {**earlier.data, "needs": needs},
            )
            play.offer(late, label, data=data, moot=not hit, unseen=_UNSEEN)


class React(Addition, frozen=True):
    """Dodge or parry an attack that you let come. It counts as an action."""

    defence: Literal["dodge", "parry"] = "dodge"

    def asks(self, view: View[D6]) -> tuple[Ask, ...]:
        return (Ask("defence"),)

    def title(self, view: View[D6]) -> str:
        return self.defence.capitalize()

    def odds(self, view: View[D6]) -> Odds:
        defender = view.character(self.character)
        offers = (each for each in defender.offers if each.entry == self.entry)
        data = next((each.data for each in offers if each.command["type"] == self.tag()), {})
        cost = (Term("Actions", "1"),) if view.game.combat_of(defender) else ()
        if not data:
            return Odds(None, (), note="The odds rest on a roll that you have not seen.", cost=cost)
        pool = DicePool.of(self.title(view), Code(*data.get(self.defence, ())))
        odds = rolling.odds_of(view.rules, pool, 0, Target(data["needs"]))
        return Odds(odds.success, (replace(odds, terms=()),), cost=cost)


class SetStance(Action, frozen=True):
    """Change your standing choices, which hold even while you are away. It takes no action."""

    defence: Annotated[
        Defence | None,
        Meta(description="Dodge and parry both parry a blow. Parry also meets bolts, if able."),
    ] = None
    weapon: Annotated[Name | None, Meta(description="The weapon in hand.")] = None
    resists_with: Annotated[Resistance | None, Meta(description="Rolled against powers.")] = None
    unwilling: Annotated[
        bool | None, Meta(description="Resist even the powers that a friend would allow.")
    ] = None
    refuses_lure: Annotated[bool | None, Meta(description="Take no dice from the dark side.")] = (
        None
    )

    def check(self, view: View[D6]) -> Plan:
        sheet = view.rules.sheet(view.character(self.character))
        given = {
            "defence": self.defence,
            "weapon": self.weapon and weapons.weapon_named(view.rules, sheet, self.weapon).key,
            "resists_with": self.resists_with,
            "unwilling": self.unwilling,
            "refuses_lure": self.refuses_lure,
        }
        changes = {field: value for field, value in given.items() if value is not None}
        if not changes:
            raise Refusal("missing_input", f"Give one of: {', '.join(map('`{}`'.format, given))}.")
        why = ", ".join(f"{field} is {value}".replace("_", " ") for field, value in changes.items())

        def resolve(play: Play[D6]) -> None:
            play.set_sheet(self.character, replace(sheet, **changes), why.lower())
            if self.unwilling:
                wounds.note_change(play, self.character)

        return resolve


def reaction_to(rules: D6, defender: Character, threat: Threat, choice: Defence) -> Reaction | None:
    """A blow is parried with what she holds. A shot is dodged, unless she can parry it."""
    if wounds.hindrance(rules, defender):
        return None
    if round_of(defender).full_dodge:
        dodge = None if threat.melee else _reaction(rules, defender, threat, DODGE)
        return dodge and dodge._replace(full=True)
    if choice == "none":
        return None
    if choice == "when_it_helps":
        return _helpful(rules, defender, threat)
    skill = DODGE
    if threat.melee:
        skill = weapons.in_hand(rules, rules.sheet(defender)).parry
    elif threat.bolt and choice == "parry":
        held = weapons.in_hand(rules, rules.sheet(defender))
        allowed = first(each.bolt_parry(defender) for each in rules.hooks)
        skill = allowed if allowed and allowed in (held.parry, held.weapon.skill) else DODGE
    return _reaction(rules, defender, threat, skill)


def _reaction(rules: D6, defender: Character, threat: Threat, skill: str) -> Reaction | None:
    so_far = _round_after(rules, defender, skill)
    if so_far is None:
        return None
    load, lost = load_of(rules, defender, so_far), _broken_focus(defender, skill)
    distracted = replace(defender, effects=tuple(e for e in defender.effects if e not in lost))
    pool = pool_for(rules, distracted, Task(skill, "defence", load, threat.attacker))
    pool = pool.called("Dodge" if skill == DODGE else "Parry")
    return Reaction(skill, pool) if pool.code.dice > 0 else None


def _round_after(rules: D6, defender: Character, skill: str) -> Round | None:
    """Her round once she has reacted. None if that would take an action that she has used."""
    so_far = round_of(defender)
    after = so_far.reacting(skill)
    if after == so_far or so_far.declared is None:
        return after
    if not any(each.spends_action_on(defender, skill) for each in rules.hooks):
        return after
    return replace(after, declared=so_far.declared - 1) if so_far.taken < so_far.declared else None


def _broken_focus(defender: Character, skill: str) -> list[Effect]:
    """A reaction cancels her concentration on anything else."""
    focuses = ((effect, each) for effect, each in traits(defender, Modify) if each.is_focus)
    return [effect for effect, focus in focuses if skill not in focus.skills]


def _helpful(rules: D6, defender: Character, threat: Threat) -> Reaction | None:
    """Her better reaction, if on average it beats the number that it would replace."""

    def average(reaction: Reaction) -> float:
        return round(rolling.spread_of(rules, reaction.pool).mean, 6)

    parry = reaction_to(rules, defender, threat, "parry")
    dodge = reaction_to(rules, defender, threat, "dodge")
    best = max(filter(None, (parry, dodge)), key=average, default=None)
    return best if best and average(best) > threat.unopposed.value else None


def must_wait(play: Play[D6], attacker: str, victim: str) -> bool:
    """Give notice of an attack, and return whether something puts it off for a round."""
    return any(each.on_threat(play, attacker, victim) for each in play.rules.hooks)


def defend(play: Play[D6], who: str, threat: Threat) -> Defended:
    """Roll the defender's reaction, if any, and then her cover."""
    for hooks in play.rules.hooks:
        hooks.on_attacked(play, who, threat.attacker)
    defended = _react(play, who, threat)
    for each in threat.obstructions:
        thrown = play.throw(who, "cover", Dice(each.dice))
        total = play.rolled(thrown, each.name, terms=[each.term]).total
        target = defended.target.plus(each.name, total)
        defended = defended._replace(target=target, added=defended.added + total)
    return defended


def _react(play: Play[D6], who: str, threat: Threat) -> Defended:
    defender = play.character(who)
    choice = play.rules.sheet(defender).defence
    reaction = reaction_to(play.rules, defender, threat, choice)
    if reaction is None and (added := play.additions(React, who)):
        choice = added[0].defence
        reaction = reaction_to(play.rules, defender, threat, choice)
    if reaction is None:
        if choice in ("none", "when_it_helps"):
            _offer_reaction(play, defender, threat)
        return Defended(who, threat.unopposed)
    keep_round(play, who, _round_after(play.rules, defender, reaction.skill) or round_of(defender))
    effects.end_all(play, who, _broken_focus(defender, reaction.skill), "A reaction broke it")
    rolled = rolling.roll(play, who, "defence", reaction.pool)
    total = rolled.total
    source = f"{defender.name}'s {reaction.pool.label.lower()}"
    if reaction.full:
        target = threat.unopposed.plus(f"{defender.name}'s full dodge", total)
        return Defended(who, target, reaction=rolled, added=threat.unopposed.value)
    if threat.ruled and total <= threat.unopposed.value:
        return Defended(who, threat.unopposed, reaction=rolled)
    return Defended(who, Target.of(source, total), reaction.parries, rolled)


def _offer_reaction(play: Play[D6], defender: Character, threat: Threat) -> None:
    """One offer serves for a volley. It speaks of the first shot that hits."""
    late = React(defender.id, play.seq)
    if (earlier := play.offered(late)) and not earlier.moot:
        return
    ways: tuple[Defence, ...] = ("dodge", "parry")
    reactions = {way: reaction_to(play.rules, defender, threat, way) for way in ways}
    codes = {way: (e.pool.code.dice, e.pool.code.pips) for way, e in reactions.items() if e}
    if "parry" in codes:
        play.offer(late, "Dodge or parry", data={str(way): code for way, code in codes.items()})


def odds_to_hit(
    rules: D6, pool: DicePool, points: int, defender: Character, threat: Threat
) -> RollOdds:
    if defender.sheet is None:
        return rolling.odds_of(rules, pool, points, None)
    reaction = reaction_to(rules, defender, threat, rules.sheet(defender).defence)
    return _odds_past(rules, pool, points, reaction, threat)


def unless_defended(
    rules: D6, pool: DicePool, points: int, defender: Character, threat: Threat
) -> str:
    """A player cannot see how an NPC defends, but range and cover are in plain sight."""
    chance = _odds_past(rules, pool, points, None, threat).success
    return f"Unless {defender.name} dodges or parries, it hits {chance:.0%} of the time."


def _odds_past(
    rules: D6, pool: DicePool, points: int, reaction: Reaction | None, threat: Threat
) -> RollOdds:
    if reaction is None and not threat.obstructions:
        return rolling.odds_of(rules, pool, points, threat.unopposed)
    number = threat.unopposed.value
    needed = Spread(number, (1.0,))
    if reaction:
        theirs = rolling.spread_of(rules, reaction.pool)
        if reaction.full:
            needed = needed.plus(theirs)
        else:
            needed = highest([needed, theirs]) if threat.ruled else theirs
    for each in threat.obstructions:
        needed = needed.plus(spread(Code(each.dice), "off"))
    chance = rolling.spread_of(rules, pool, points).against(needed, int)
    return rolling.odds_of(rules, pool, points, None, chance)
