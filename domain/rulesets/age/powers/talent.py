"""The Force Sensitive talent: using the Force, and working against it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Literal

from msgspec import Meta

from holotable.domain.api import (
    Action,
    AtTurn,
    Character,
    CharacterId,
    Cooldown,
    CooldownBegan,
    CooldownEnded,
    Name,
    Odds,
    Plan,
    Play,
    Refusal,
    Term,
    View,
    choose,
)
from holotable.domain.rulesets.age.combat.turns import TurnAction, book
from holotable.domain.rulesets.age.combat.wounds import require_standing
from holotable.domain.rulesets.age.model.conditions import is_down
from holotable.domain.rulesets.age.model.content import Power
from holotable.domain.rulesets.age.model.sheet import ABILITIES, Degree, Sheet
from holotable.domain.rulesets.age.rolls.ability_tests import (
    AbilityTest,
    ability_test,
    forcepower,
    roll_against_forcepower,
)
from holotable.domain.rulesets.age.rolls.attempt import (
    Attempt,
    Reached,
    award_points,
)
from holotable.domain.rulesets.age.rolls.modifiers import Modifier, Modifiers

if TYPE_CHECKING:
    from holotable.domain.rulesets.age.ruleset import AGE

USE_THE_FORCE = "use-the-force"
CONCEAL = "conceal"
COUNTER = "counter"
TALENT_IDS = (USE_THE_FORCE, CONCEAL, COUNTER)

_DAY = 24 * 60 * 60
_LEAST_FORCE = 2
_GROUPS_TRAINED = {"journeyman": 1, "master": 2}
_WATCHED = "watched"

Opponent = Annotated[CharacterId | None, Meta(description="The other Force user.")]


class UseTheForce(Action, frozen=True):
    """Once a day, add Force to one test that is not of Force, or take it off tests against you."""

    mode: Annotated[
        Literal["boost", "ward"],
        Meta(description="boost helps the next such test. ward lasts until the next turn."),
    ] = "boost"

    def check(self, view: View[AGE]) -> Plan:
        user = talented(view, self.character, "novice", "Using the Force")
        if user.cooldown(USE_THE_FORCE):
            raise Refusal("used_today", f"{user.name} has already Used the Force today.")
        force = max(0, view.rules.sheet(user).abilities.force)
        if self.mode == "ward":
            until, data = AtTurn(user.id, "start"), Modifiers(tests_against=-force)
            note = f"{-force:+} on tests against the bearer"
        else:
            others = tuple(each for each in ABILITIES if each != "force")
            until, data = None, Modifiers(tests=force, abilities=others, once=True)
            note = f"{force:+} on the next test that is not of Force"

        def resolve(play: Play[AGE]) -> None:
            name = "Use the Force"
            play.declare(user.id, USE_THE_FORCE, "the Force", manner=self.mode)
            spent = Cooldown(USE_THE_FORCE, name, "Comes back with a new day")
            play.emit(CooldownBegan(user.id, spent, why=name))
            play.begin_effect(user.id, name, power=USE_THE_FORCE, note=note, until=until, data=data)

        return resolve

    def odds(self, view: View[AGE]) -> Odds:
        return Odds(None, (), cost=(Term("Use the Force", "today's one use"),))


class Counter(TurnAction, frozen=True):
    """A minor action: stand ready, until your next turn, to counter an opponent's next power."""

    target: Annotated[
        CharacterId | None, Meta(description="Who is watched. By default, all the other side.")
    ] = None

    def check(self, view: View[AGE]) -> Plan:
        master = talented(view, self.character, "master", "Countering")
        timing = self.booking(view, "minor")
        if master.effect(COUNTER):
            raise Refusal("already_active", f"{master.name} is already set to counter a power.")
        opponent = _opponent(view, master, self.target) if self.target else None
        whom = opponent.name if opponent else "any opponent"

        def resolve(play: Play[AGE]) -> None:
            book(play, master.id, timing)
            play.tell(master.id, f"{master.name} stands ready to counter {whom}.")
            play.begin_effect(
                master.id,
                "Ready to Counter",
                power=COUNTER,
                note=f"Against {whom}",
                until=AtTurn(master.id, "start"),
                data={"against": self.target},
            )
            # With this mark, a player can verify all her other powers without NPCs' sheets.
            for other in [opponent] if opponent else play.cast(master.scene):
                if not other.npc and _watches(master, self.target, other):
                    play.remember(other.id, _WATCHED, True)

        return resolve

    def odds(self, view: View[AGE]) -> Odds | None:
        return self.cost_alone(view, "minor")


class Disrupt(TurnAction, frozen=True):
    """A major action: end a power that an opponent has going, by meeting its Forcepower."""

    target: Opponent = None
    power: Annotated[Name | None, Meta(description="By default, the latest.")] = None
    modifier: Modifier = 0

    def check(self, view: View[AGE]) -> Plan:
        master = talented(view, self.character, "master", "Disrupting")
        timing = self.booking(view, "major")
        opponent = _opponent(view, master, self.target).id
        wanted, seen = self._wanted(view), view.character(opponent)
        if seen.sheet is not None and _ongoing(view.rules, seen, wanted) is None:
            raise Refusal("no_effect", f"{seen.name} has no such power going.")

        def resolve(play: Play[AGE]) -> None:
            book(play, master.id, timing)
            user = play.character(opponent)
            key = _ongoing(play.rules, user, wanted)
            if key is None:
                play.tell(master.id, f"{master.name} finds nothing of {user.name}'s to disrupt.")
                return
            power, test = play.rules.content.powers[key], self._test(play.rules, master, user)
            rolled = roll_against_forcepower(play, test, "test", user, power.group)
            award_points(
                play, Attempt(master.id, targets=(user.id,), reached=(Reached(user.id),)), rolled
            )
            if rolled.success:
                play.tell(master.id, f"{master.name} disrupts {user.name}'s {power.name}.")
                for effect in user.effects:
                    # What others' powers put on her hangs from an effect of theirs.
                    if effect.power == key and not effect.parent:
                        play.end_effect(user.id, effect, "Disrupted")

        return resolve

    def odds(self, view: View[AGE]) -> Odds:
        master = view.character(self.character)
        user = _opponent(view, master, self.target)
        test, cost = self._test(view.rules, master, user), self.cost(view, "major")
        if user.sheet is None:
            note = "You cannot see the Forcepower to meet."
            return Odds(None, (test.odds(None),), note=note, cost=cost)
        key = _ongoing(view.rules, user, self._wanted(view))
        assert key, "the check found one"
        target = forcepower(view.rules, user, view.rules.content.powers[key].group)
        return Odds(test.chance(target.value), (test.odds(target.value, target.terms),), cost=cost)

    def _wanted(self, view: View[AGE]) -> str | None:
        return self.power and choose("power", self.power, view.rules.content.powers)

    def _test(self, rules: AGE, master: Character, user: Character) -> AbilityTest:
        return self_discipline(rules, master, user).called("Disrupt").plus("GM", self.modifier)


def countered(play: Play[AGE], user_id: str, power: Power) -> bool:
    """Let each master who is ready for her try to stop a power that has just succeeded."""
    user = play.character(user_id)
    if not (user.npc or user.recall(_WATCHED, bool)):
        return False
    for master in play.cast(user.scene):
        ready = master.effect(COUNTER)
        able = not is_down(master)
        if ready and able and _watches(master, ready.data["against"], user):
            test = self_discipline(play.rules, master, play.character(user.id)).called("Counter")
            stopped = roll_against_forcepower(play, test, "counter", user, power.group).success
            play.end_effect(master.id, ready, "Used up")
            if stopped:
                play.tell(user.id, f"{user.name}'s {power.name} is countered.", {"countered": True})
                return True
    play.remember(user.id, _WATCHED, None)
    return False


def greet_new_day(play: Play[AGE], character: str, seconds: int) -> None:
    """Her clock has just moved by `seconds`. A day begins every 24 hours of it."""
    known = play.character(character)
    if known.cooldown(USE_THE_FORCE) and known.clock % _DAY < seconds:
        play.emit(CooldownEnded(character, USE_THE_FORCE, why="A new day"))
        for effect in known.effects:
            if effect.power == USE_THE_FORCE:
                play.end_effect(character, effect, "A new day")


def require_degree(rules: AGE, character: Character, degree: Degree, what: str) -> None:
    if not rules.sheet(character).has_degree(degree):
        raise Refusal(
            "no_talent",
            f"{what} needs the {degree} degree of Force Sensitive, which {character.name} lacks.",
        )


def warnings(sheet: Sheet) -> Iterator[str]:
    if sheet.has_degree("novice") and sheet.abilities.force < _LEAST_FORCE:
        yield f"Force Sensitive needs Force {_LEAST_FORCE}; the sheet has {sheet.abilities.force}."
    allowed = _GROUPS_TRAINED.get(sheet.talent or "", 0)
    if len(sheet.trained) > allowed:
        yield f"The talent gives training in {allowed} of the groups, not {len(sheet.trained)}."


def talented(view: View[AGE], character_id: str, degree: Degree, what: str) -> Character:
    character = view.character(character_id)
    require_degree(view.rules, character, degree, what)
    require_standing(character)
    return character


def _opponent(view: View[AGE], master: Character, target: str | None) -> Character:
    if target is None:
        raise Refusal("missing_input", "Name the opponent as the `target`.")
    if target == master.id:
        raise Refusal("bad_target", f"The `target` must be someone other than {master.name}.")
    return view.character(target)


def _watches(master: Character, named: str | None, user: Character) -> bool:
    """With nobody named, her opponents are the NPCs, or if she is one, the players' characters."""
    return user.id == named if named else user.npc != master.npc


def self_discipline(rules: AGE, character: Character, opponent: Character) -> AbilityTest:
    return ability_test(rules, character, "willpower", "self-discipline", against=[opponent])


def _ongoing(rules: AGE, user: Character, wanted: str | None) -> str | None:
    going = (each.power for each in reversed(user.effects) if not each.parent)
    return next((k for k in going if k in rules.content.powers and wanted in (None, k)), None)
