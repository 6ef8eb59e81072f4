"""Rolls of a skill or an attribute, and declaring a round."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated

from msgspec import Meta
from msgspec.structs import replace

from holotable.domain.api import (
    SELDOM_NEEDED,
    Action,
    Character,
    CharacterId,
    Characters,
    GmOnly,
    Name,
    Odds,
    Plan,
    Play,
    Refusal,
    RollOdds,
    Term,
    View,
    by_initiative,
    choose,
)
from holotable.domain.rulesets.d6.combat.defence import must_wait
from holotable.domain.rulesets.d6.hooks import first
from holotable.domain.rulesets.d6.model.options import Difficulty, in_words
from holotable.domain.rulesets.d6.model.sheet import ATTRIBUTES, FORCE_SKILLS
from holotable.domain.rulesets.d6.rolls import late_points, rolling
from holotable.domain.rulesets.d6.rolls.action import (
    GroupEffort,
    already_declared,
    require_able,
    require_focus,
    taking_time,
)
from holotable.domain.rulesets.d6.rolls.dice_pool import (
    DicePool,
    Task,
    pool_for,
    purpose_of,
    score_of,
    skill_named,
)
from holotable.domain.rulesets.d6.rolls.late_points import Stake
from holotable.domain.rulesets.d6.rolls.rolling import Target
from holotable.domain.rulesets.d6.state.action_count import Round, keep_round, load_of, round_of
from holotable.domain.rulesets.d6.state.wounds import hindrance, is_senseless

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6

Count = Annotated[int, Meta(ge=0, le=100)]


class Roll(GroupEffort, frozen=True):
    """Roll a skill, a specialisation or an attribute: against a number, someone, or nothing."""

    skill: Name
    difficulty: Annotated[
        Difficulty | None, Meta(description="A number, or a level such as moderate.")
    ] = None
    against: Annotated[
        CharacterId | None, Meta(description="Someone who rolls against this, and loses a tie.")
    ] = None
    against_skill: Annotated[
        Name | None, Meta(description="What the opponent rolls. By default, the same skill.")
    ] = None
    free: Annotated[
        GmOnly[bool],
        Meta(title="Takes no action", description="Such as noticing, in a combat."),
        SELDOM_NEEDED,
    ] = False

    def round_after(self, character: Character, cost: int = 1) -> Round:
        return super().round_after(character, 0 if self.free else cost)

    def check(self, view: View[D6]) -> Plan:
        pools = self._pools(view)
        opposing = self._opposing_skill(view, view.character(next(iter(pools))))

        def resolve(play: Play[D6]) -> None:
            target, opposed = self._target(play.rules), None
            if self.against and opposing:
                opponent = play.character(self.against)
                pool = self._opposing_pool(play.rules, opponent, opposing)
                opposed = rolling.roll(play, opponent.id, "opposing", pool)
                target = Target.of(f"{opponent.name}'s roll", opposed.total)
            wins = {}
            for who, pool in pools.items():
                self.begin(play, who, pool.label)
                rolled = rolling.roll(play, who, "skill", pool, target, self.character_points)
                if rolled.success:
                    wins[rolled.total] = f"to beat {play.character(who).name}"
            if opposed:
                stake = Stake(min(wins) + 1, wins[min(wins)]) if wins else Stake(moot=True)
                late_points.restate(play, opposed, stake)

        return taking_time(pools, resolve)

    def roll_odds(self, view: View[D6]) -> Iterator[RollOdds]:
        rules, chance = view.rules, None
        who, pool = next(iter(self._pools(view).items()))
        opposing = self._opposing_skill(view, view.character(who))
        if self.against and opposing and view.character(self.against).sheet is not None:
            theirs = self._opposing_pool(rules, view.character(self.against), opposing)
            mine = rolling.spread_of(rules, pool, self.character_points)
            chance = mine.against(rolling.spread_of(rules, theirs), int)
        yield rolling.odds_of(rules, pool, self.character_points, self._target(rules), chance)

    def _pools(self, view: View[D6]) -> dict[str, DicePool]:
        """Those of the characters who can roll."""
        pools = {}

        def require(character: Character) -> None:
            skill = skill_named(view.rules, view.rules.sheet(character), self.skill)
            require_able(view.rules, character)
            require_focus(view.rules, character, [skill])
            pool = pools[character.id] = self._pool(view.rules, character, skill)
            self.require_single(view.rules, character, pool)

        return {each.id: pools[each.id] for each in self.able(view, require)}

    def _pool(self, rules: D6, character: Character, skill: str) -> DicePool:
        sheet = rules.sheet(character)
        purpose, load = purpose_of(rules, sheet, skill), self.load(rules, character)
        return self.dice_pool(
            rules, character, Task(skill, purpose, load, self.against, self.force_point)
        )

    def _target(self, rules: D6) -> Target | None:
        return None if self.difficulty is None else target_at(rules, self.difficulty)

    def _opposing_skill(self, view: View[D6], roller: Character) -> str | None:
        if self.against is None:
            if self.against_skill:
                raise Refusal("missing_input", "Say whom the roll is `against`.")
            return None
        opponent = view.characters((*self.actors, self.against))[-1]
        if is_senseless(view.rules, opponent):
            raise Refusal(
                "cannot_act", f"{opponent.name} is in no state to oppose it. Give a `difficulty`."
            )
        if self.difficulty is not None:
            raise Refusal(
                "bad_field", "Give a `difficulty` or someone to roll `against`, not both."
            )
        rules, sheet = view.rules, view.rules.sheet(roller)
        if self.against_skill is None:
            return score_of(rules, sheet, skill_named(rules, sheet, self.skill)).skill
        # The opponent's own skills may be secret, so only the common names are looked at.
        common = (*ATTRIBUTES, *FORCE_SKILLS, *rules.content.skills, *sheet.skills)
        return choose("skill", self.against_skill, common)

    def _opposing_pool(self, rules: D6, opponent: Character, skill: str) -> DicePool:
        load = load_of(rules, opponent, round_of(opponent))
        purpose = purpose_of(rules, rules.sheet(opponent), skill)
        return pool_for(rules, opponent, Task(skill, purpose, load, self.character))


class Declare(Action, frozen=True):
    """Declare this round's actions. Each after the first costs 1D on all of them."""

    actions: Annotated[
        Count | None, Meta(description="Each skill of a power is one. Upkeep is added for you.")
    ] = None
    reactions: Annotated[
        Count, Meta(description="Dodges and parries to allow for. Any more are added as they come.")
    ] = 0
    next_attacks: Annotated[
        Characters, Meta(description="Those to be attacked next round, if they can sense danger.")
    ] = ()

    def check(self, view: View[D6]) -> Plan:
        character = view.character(self.character)
        if not view.game.combat_of(character):
            raise Refusal("not_in_combat", f"{character.name} is not in a combat.")
        if reason := hindrance(view.rules, character, awake_is_enough=True):
            raise Refusal("cannot_act", f"{character.name} {reason}.")
        if self.actions is None and not self.next_attacks:
            raise Refusal("missing_input", "Say how many `actions` are taken.")
        view.characters((character.id, *self.next_attacks))
        so_far = round_of(character)
        if self.actions is not None and so_far.declared is not None:
            raise already_declared(character)
        if self.actions is not None and self.actions < so_far.taken:
            raise Refusal("bad_field", f"{character.name} has already taken {so_far.taken}.")

        def resolve(play: Play[D6]) -> None:
            if self.actions is not None:
                declared = replace(so_far, declared=self.actions, reserved=self.reactions)
                keep_round(play, character.id, declared)
                total = self.actions + self.reactions
                text = f"{character.name} declares {total} action{'s' * (total != 1)}."
                play.tell(character.id, text, {"actions": total})
            for target in self.next_attacks:
                name = play.game.characters[target].name
                play.tell(character.id, f"{character.name} will attack {name}.", to="controller")
                must_wait(play, character.id, target)

        return resolve

    def odds(self, view: View[D6]) -> Odds | None:
        if self.actions is None:
            return None
        character = view.character(self.character)
        declared = replace(round_of(character), declared=self.actions, reserved=self.reactions)
        load = load_of(view.rules, character, declared)
        if not load.penalty:
            return Odds(None, (), note="That takes no dice off any roll.")
        return Odds(None, (), cost=(Term(str(load), f"-{load.penalty}D on each roll"),))


def target_at(rules: D6, difficulty: Difficulty) -> Target:
    source = "Difficulty" if isinstance(difficulty, int) else in_words(difficulty)
    return Target.of(source, rules.options.number(difficulty))


def initiative(play: Play[D6], characters: Sequence[str]) -> list[str]:
    """Highest Perception roll first. Those who act at will roll nothing, and lead."""
    rules, at_will, standings = play.rules, {}, {}
    for character in map(play.character, characters):
        if (rank := first(each.initiative_rank(character) for each in rules.hooks)) is not None:
            at_will[character.id] = rank
            continue
        pool = pool_for(rules, character, Task("perception", "initiative")).called("Initiative")
        total = rolling.roll(play, character.id, "initiative", pool).total
        perception = score_of(rules, rules.sheet(character), "perception").code
        standings[character.id] = total, perception.in_pips, not character.npc
    rolled = by_initiative(play, standings, ("on the higher Perception", "as a player's character"))
    return [*sorted(at_will, key=at_will.__getitem__, reverse=True), *rolled]
