"""The AGE game as a plugin."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from importlib.resources import files
from typing import Annotated

from msgspec import Meta

from holotable.domain import api
from holotable.domain.api import (
    PLAYER_FIELDS,
    Allowance,
    AtCombatEnd,
    AtTurn,
    Character,
    Choice,
    Effect,
    GiveCredits,
    Happening,
    Offer,
    PassTime,
    Pay,
    Play,
    Pool,
    Position,
    PowerInfo,
    Problem,
    PutDown,
    RequestForm,
    Review,
    Ruleset,
    Stat,
    TakeUp,
    Trial,
    View,
    read_power_form,
    read_templates,
)
from holotable.domain.rulesets.age import creation, menu
from holotable.domain.rulesets.age.combat import turns, wounds
from holotable.domain.rulesets.age.combat.attacks import Attack
from holotable.domain.rulesets.age.foundry import CONVERTER
from holotable.domain.rulesets.age.model.conditions import DEAD, DEFEATED, PRONE, is_down
from holotable.domain.rulesets.age.model.content import Content
from holotable.domain.rulesets.age.model.distances import yards
from holotable.domain.rulesets.age.model.sheet import (
    HEALTH,
    STUNT_POINTS,
    Ability,
    Bonus,
    Options,
    Sheet,
)
from holotable.domain.rulesets.age.pack_checks import problems
from holotable.domain.rulesets.age.powers import recharge, sensing, talent, triggers
from holotable.domain.rulesets.age.powers.command import UsePower
from holotable.domain.rulesets.age.powers.interrupts import Interrupt, interrupted, outlasting_round
from holotable.domain.rulesets.age.powers.stunts import BuyStunts
from holotable.domain.rulesets.age.requests import REQUEST_FORM
from holotable.domain.rulesets.age.rolls.attempt import Hit, forfeit_points, note_turn_start
from holotable.domain.rulesets.age.rolls.command import Roll, initiative
from holotable.domain.rulesets.age.rolls.modifiers import Modifiers
from holotable.domain.rulesets.age.trials import trials


class AddEffect(api.AddEffect, frozen=True):
    """Put an effect of the GM's own on a character. It may change tests, Defense or armour."""

    bonus: Annotated[Bonus, Meta(description="Added to tests.")] = 0
    ability: Annotated[Ability | None, Meta(description="Limits `bonus` to these tests.")] = None
    defense: Annotated[Bonus, Meta(description="Added to Defense.")] = 0
    armour: Annotated[Bonus, Meta(description="Added to armour.")] = 0

    def data(self, view: View[AGE]) -> object:
        abilities = (self.ability,) if self.ability else ()
        return Modifiers(self.bonus, abilities, defense=self.defense, armour=self.armour)

    def amounts(self, view: View[AGE]) -> str:
        tests = f"on {self.ability.title()} tests" if self.ability else "on tests"
        figures = {tests: self.bonus, "Defense": self.defense, "armour": self.armour}
        return ", ".join(f"{value:+} {what}" for what, value in figures.items() if value)


class AGE(Ruleset[Sheet, Options, Content]):
    """3d6 tests with a stunt die. Each Force power has its own stunts, and recharges on a d6."""

    id = "age"
    title = "AGE Force Powers"
    version = 2
    round_seconds = 15
    sheet_type = Sheet
    options_type = Options
    content_type = Content
    commands = (
        UsePower,
        BuyStunts,
        Interrupt,
        Attack,
        Roll,
        turns.TakeAction,
        talent.UseTheForce,
        sensing.Conceal,
        sensing.Sense,
        talent.Counter,
        talent.Disrupt,
        AddEffect,
        TakeUp,
        PutDown,
        Pay,
        GiveCredits,
    )
    conditions = {
        PRONE: "On the ground. Standing up is a minor action.",
        DEFEATED: "Out of health, and unable to act until some comes back.",
        DEAD: "Only the GM gives this, and only the GM lifts it.",
    }
    out_conditions = visible_conditions = frozenset({DEFEATED, DEAD})
    starter_packs = (files(__package__).joinpath("powers.toml").read_text("utf-8"),)
    power_form = read_power_form(files(__package__).joinpath("power_form.toml").read_text("utf-8"))
    foundry = CONVERTER
    templates = read_templates(files(__package__).joinpath("templates.toml").read_text("utf-8"))
    stock_npcs = read_templates(files(__package__).joinpath("npcs.toml").read_text("utf-8"))
    player_fields = PLAYER_FIELDS
    demo = files(__package__).joinpath("demo.session").read_text("utf-8")

    @classmethod
    def problems(cls, content: Content) -> Iterable[Problem]:
        return problems(content)

    @property
    def untrained_modifier(self) -> int:
        return -abs(self.options.untrained_penalty)

    def request_form(self) -> RequestForm:
        return REQUEST_FORM

    def accept(self, sheet: Sheet) -> Sheet:
        return self.review(sheet, Review())

    def review(self, sheet: Sheet, review: Review) -> Sheet:
        return creation.reviewed(self.content, sheet, review)

    def budget(self, sheet: Sheet) -> Iterable[Allowance]:
        return creation.budget(sheet)

    def follow_edit(self, old: Sheet, typed: Sheet) -> Sheet:
        return typed.after_edit_of(old)

    def known_powers(self, sheet: Sheet) -> list[str]:
        known = [key for key, each in self.content.powers.items() if sheet.has_degree(each.talent)]
        return [*known, talent.CONCEAL] if sheet.has_degree("novice") else known

    def warnings(self, sheet: Sheet) -> Iterable[str]:
        return talent.warnings(sheet)

    def pools(self, sheet: Sheet) -> Mapping[str, Pool]:
        return {
            HEALTH: Pool(sheet.health, max=sheet.health),
            STUNT_POINTS: Pool(0),
            **sheet.purse(),
        }

    def powers(self) -> Iterator[PowerInfo]:
        return menu.powers(self.content)

    def trials(self, power: str) -> Iterator[Trial]:
        return trials(self.content, power)

    def sheet_choices(self) -> Mapping[str, Mapping[str, str]]:
        content = self.content
        lists = [content.attack_stunts, content.test_stunts]
        lists += (each.stunts for each in content.powers.values())
        return {
            "trained": {key: each.name for key, each in content.groups.items()},
            "stunts": {key: each.name for stunts in lists for key, each in stunts.items()},
        }

    def choices(self, view: View[AGE], character: Character) -> Iterator[Choice]:
        return menu.choices(view, character)

    def stats(self, view: View[AGE], character: Character) -> Iterator[Stat]:
        return menu.stats(view, character)

    def initiative(self, play: Play[AGE], characters: Sequence[str]) -> Sequence[str]:
        return initiative(play, characters)

    def on_hit(self, play: Play[AGE], hit: Hit) -> bool:
        """An attack is about to land. Return True if a power stops it."""
        return interrupted(play, hit)

    def on_turn_start(self, play: Play[AGE], character: str) -> None:
        note_turn_start(play, character)
        recharge.tick_all(play, character)

    def on_turn_end(self, play: Play[AGE], character: str) -> None:
        turns.end_turn(play, character)

    def outlasting_round(self, play: Play[AGE], character: str) -> Iterator[Offer]:
        return outlasting_round(play.character(character))

    def on_arrive(self, play: Play[AGE], character: str) -> None:
        sensing.notice(play, character)

    def on_place(self, play: Play[AGE], character: str, origin: Position | None) -> None:
        sensing.notice_approach(play, character, origin)

    def move_in_metres(self, character: Character) -> float:
        return yards(max(0, self.sheet(character).speed))

    def may_displace(self, command: api.Move) -> bool:
        moving = {key: each for key, each in self.content.powers.items() if each.move}
        if any(each.action == "interrupt" for each in moving.values()):
            return True  # it is added to someone else's entry
        if isinstance(command, UsePower):
            return api.choose("power", command.power, self.content.powers) in moving
        return isinstance(command, BuyStunts)

    def on_retire(self, play: Play[AGE], character: str) -> None:
        wounds.release_targets(play, character)

    def on_combat_leave(self, play: Play[AGE], character: str) -> None:
        _end_encounter(play, character, recharge.leave_combat)

    def on_combat_end(self, play: Play[AGE], character: str) -> None:
        recharge.leave_behind(play, character)

    def on_time(
        self, play: Play[AGE], character: str, seconds: int, cause: PassTime | None
    ) -> None:
        talent.greet_new_day(play, character, seconds)
        if cause and not play.game.combat_of(play.character(character)):
            _end_encounter(play, character, recharge.restore_all)
        self.on_occasion(play, character, Happening("time", seconds))

    def on_occasion(self, play: Play[AGE], character: str, happening: Happening) -> None:
        triggers.answer(play, character, happening)

    def on_round_start(self, play: Play[AGE], character: str) -> None:
        self.on_occasion(play, character, Happening("round_start"))

    def on_scene_enter(self, play: Play[AGE], character: str) -> None:
        self.on_occasion(play, character, Happening("scene_entered"))
        recharge.leave_behind(play, character)
        sensing.notice(play, character)

    def on_effect_end(self, play: Play[AGE], character: str, effect: Effect) -> None:
        self.on_occasion(play, character, Happening("end", ended=effect))
        if effect.power == talent.CONCEAL:
            sensing.notice(play, character, both_ways=False)

    def on_adjust(self, play: Play[AGE], character: str) -> None:
        wounds.judge_health(play, character)
        if is_down(play.character(character)):
            wounds.let_go(play, character)
        if DEAD in play.character(character).conditions:
            wounds.release_targets(play, character)


def _end_encounter(
    play: Play[AGE], character: str, restore: Callable[[Play[AGE], str], None]
) -> None:
    """An encounter ends with its combat or, where there is none, when time passes."""
    forfeit_points(play, character)
    restore(play, character)
    for effect in play.character(character).effects:
        if effect.until in (AtCombatEnd(), AtTurn(character, "start")):
            play.end_effect(character, effect, recharge.OVER)
