"""The D6 game as a plugin."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from importlib.resources import files
from types import MappingProxyType
from typing import ClassVar

import msgspec

from holotable.domain.api import (
    PLAYER_FIELDS,
    Allowance,
    Character,
    Choice,
    DieCode,
    Effect,
    GiveCredits,
    Move,
    PassTime,
    Pay,
    Play,
    Pool,
    Position,
    PowerInfo,
    Problem,
    RequestForm,
    Review,
    Ruleset,
    Stat,
    Trial,
    View,
    read_power_form,
    read_templates,
)
from holotable.domain.rulesets.d6.combat import attacks, blast, defence, full_dodge, turns
from holotable.domain.rulesets.d6.commands import (
    advancement,
    adventures,
    dark_side,
    equipment,
    first_aid,
    gm,
    learning,
    roll,
)
from holotable.domain.rulesets.d6.health import consciousness, natural_healing, passing_time
from holotable.domain.rulesets.d6.hooks import Hooks
from holotable.domain.rulesets.d6.model.die_codes import read_code
from holotable.domain.rulesets.d6.model.options import Options
from holotable.domain.rulesets.d6.model.pack_schema import Content
from holotable.domain.rulesets.d6.model.sheet import ATTRIBUTES, FORCE_SKILLS, Sheet
from holotable.domain.rulesets.d6.pack_checks import problems
from holotable.domain.rulesets.d6.powers import (
    eligibility,
    links,
    upkeep,
    waking,
)
from holotable.domain.rulesets.d6.powers.advice import Advice
from holotable.domain.rulesets.d6.powers.command import UsePower
from holotable.domain.rulesets.d6.powers.mechanics import HANDLERS, displace, handler_of, note_on
from holotable.domain.rulesets.d6.powers.renewal import Renewals
from holotable.domain.rulesets.d6.powers.use import keep_behind
from holotable.domain.rulesets.d6.rolls.late_points import AddPoints
from holotable.domain.rulesets.d6.rolls.probability import spread
from holotable.domain.rulesets.d6.rolls.wild_die import die_code
from holotable.domain.rulesets.d6.sheets import budget, creation, edits
from holotable.domain.rulesets.d6.sheets.foundry import CONVERTER
from holotable.domain.rulesets.d6.stat_blocks.reader import READER
from holotable.domain.rulesets.d6.state import effects, wounds
from holotable.domain.rulesets.d6.state.action_count import forget_round
from holotable.domain.rulesets.d6.state.movement import move_of
from holotable.domain.rulesets.d6.ui import menu, reference, requests, stats, trials
from holotable.domain.rulesets.d6.ui.menu_basis import menu_basis, raising_on

_PACKS = ("base", "control", "sense", "alter", "combined")


def _pack(name: str) -> str:
    return files(__package__).joinpath("packs", f"{name}.toml").read_text("utf-8")


@lru_cache(maxsize=512)
def _read_sheet(sheet: bytes) -> Sheet:
    """One menu reads a sheet over a hundred times. The result is shared, so never change it."""
    return msgspec.json.decode(sheet, type=Sheet)


class D6(Ruleset[Sheet, Options, Content]):
    """Pools of six-sided dice with a Wild Die, and Force powers that do what they say."""

    id = "d6"
    title = "Star Wars D6"
    version = 2
    round_seconds = effects.ROUND
    sheet_type = Sheet
    options_type = Options
    content_type = Content
    conditions = wounds.CONDITIONS
    visible_conditions = frozenset({*wounds.LEVELS[1:], wounds.STUNNED, wounds.UNCONSCIOUS})
    idle_conditions = frozenset({wounds.UNCONSCIOUS})
    out_conditions = frozenset({"killed"})
    own_menu_fields = frozenset(
        {"clock", "pools", "offers", "offers_open_to", "memory", "veiled", "blind"}
    )
    commands = (
        roll.Roll,
        roll.Declare,
        AddPoints,
        attacks.Attack,
        blast.Blast,
        full_dodge.FullDodge,
        defence.React,
        defence.SetStance,
        UsePower,
        upkeep.Extend,
        waking.Rouse,
        dark_side.CallOnDarkSide,
        dark_side.Atone,
        first_aid.FirstAid,
        first_aid.Repair,
        first_aid.Treat,
        passing_time.PassTime,
        learning.LearnSkill,
        learning.RaiseSkill,
        learning.LearnPower,
        advancement.RaiseAttribute,
        advancement.Specialise,
        equipment.TakeUp,
        equipment.PutDown,
        Pay,
        GiveCredits,
        gm.Injure,
        gm.Hazard,
        gm.GiveDarkSidePoint,
        gm.AddEffect,
        adventures.EndEpisode,
        adventures.EndAdventure,
        *(command for handler in HANDLERS for command in handler.commands),
    )
    hooks: ClassVar[tuple[Hooks, ...]] = (
        upkeep.Upkeep(),
        Renewals(),
        *HANDLERS,
        links.Links(),
        Advice(),
    )
    # For mechanics that hold other mechanics, and cannot import the list that they are in.
    handler_of = staticmethod(handler_of)
    note_on = staticmethod(note_on)
    starter_packs = tuple(map(_pack, _PACKS))
    optional_packs = MappingProxyType({"published": _pack("published")})
    power_form = read_power_form(
        files(__package__).joinpath("power_form.toml").read_text("utf-8"),
        abilities=[*FORCE_SKILLS, *ATTRIBUTES],
    )
    foundry = CONVERTER
    stat_blocks = READER
    templates = read_templates(files(__package__).joinpath("templates.toml").read_text("utf-8"))
    stock_npcs = read_templates(files(__package__).joinpath("npcs.toml").read_text("utf-8"))
    player_fields = PLAYER_FIELDS
    demo = files(__package__).joinpath("demo.session").read_text("utf-8")

    @classmethod
    def problems(cls, content: Content) -> Iterable[Problem]:
        return problems(content)

    @classmethod
    def chance(cls, code: str, target: int, options: Options) -> float:
        dice = read_code(code, "code")
        return spread(dice, options.wild_die).at_least(target) if dice.dice else 0.0

    def die_code(self, number: int) -> DieCode:
        return die_code(self.options.wild_die, number)

    def request_form(self) -> RequestForm:
        return requests.request_form(self)

    def sheet(self, character: Character) -> Sheet:
        if character.sheet is None:
            return super().sheet(character)
        return _read_sheet(msgspec.json.encode(character.sheet))

    def accept(self, sheet: Sheet) -> Sheet:
        return self.review(sheet, Review())

    def review(self, sheet: Sheet, review: Review) -> Sheet:
        return creation.reviewed(self, sheet, review)

    def budget(self, sheet: Sheet) -> Iterable[Allowance]:
        return budget.budget(self, sheet)

    def follow_edit(self, old: Sheet, typed: Sheet) -> Sheet:
        return edits.follow_edit(self, old, typed)

    def known_powers(self, sheet: Sheet) -> Sequence[str]:
        return sheet.powers

    def warnings(self, sheet: Sheet) -> Iterable[str]:
        return creation.warnings(self, sheet)

    def pools(self, sheet: Sheet) -> Mapping[str, Pool]:
        return creation.pools(sheet)

    def powers(self) -> Iterable[PowerInfo]:
        return reference.powers(self.content)

    def trials(self, power: str) -> Iterable[Trial]:
        return trials.trials(self.content, power)

    def sheet_choices(self) -> Mapping[str, Mapping[str, str]]:
        return menu.sheet_choices(self)

    def choices(self, view: View[D6], character: Character) -> Iterable[Choice]:
        return menu.choices(view, character)

    def stats(self, view: View[D6], character: Character) -> Iterable[Stat]:
        return stats.stats(view, character)

    @classmethod
    def menu_basis(cls, character: Character) -> Character:
        return menu_basis(character)

    @classmethod
    def menu_targets(cls, character: Character) -> set[str]:
        return super().menu_targets(character).union(raising_on(character))

    def initiative(self, play: Play[D6], characters: Sequence[str]) -> Sequence[str]:
        return roll.initiative(play, characters)

    def on_combat_join(self, play: Play[D6], character: str) -> None:
        for hooks in self.hooks:
            hooks.on_combat_join(play, character)

    def on_combat_leave(self, play: Play[D6], character: str) -> None:
        forget_round(play, character)
        if play.game.scenes[play.character(character).scene].combat is None:
            self.on_combat_end(play, character)
        play.pass_time(character, self.round_seconds)  # the round that she was in runs out

    def on_combat_end(self, play: Play[D6], character: str) -> None:
        eligibility.unlock(play, character, "next_combat")

    def on_turn_start(self, play: Play[D6], character: str) -> None:
        turns.reach(play, character, ending=False)

    def on_turn_end(self, play: Play[D6], character: str) -> None:
        turns.reach(play, character, ending=True)

    def on_round_start(self, play: Play[D6], character: str) -> None:
        for hooks in self.hooks:
            hooks.on_round_start(play, character)

    def on_scene_enter(self, play: Play[D6], character: str) -> None:
        eligibility.unlock(play, character, "next_combat")
        for hooks in self.hooks:
            hooks.on_scene_enter(play, character)
        wounds.note_change(play, character)

    def on_place(self, play: Play[D6], character: str, origin: Position | None) -> None:
        for hooks in self.hooks:
            hooks.on_place(play, character)

    def move_in_metres(self, character: Character) -> float:
        return move_of(self, character).value

    def may_displace(self, command: Move) -> bool:
        if self._displaces_later:
            return True
        return isinstance(command, UsePower) and displace.when_used(command.power_in(self))

    @cached_property
    def _displaces_later(self) -> bool:
        return any(map(displace.later, self.content.powers.values()))

    def on_retire(self, play: Play[D6], character: str) -> None:
        links.lose_target(play, character)

    def on_round_end(self, play: Play[D6], character: str) -> None:
        forget_round(play, character)

    def on_time(self, play: Play[D6], character: str, seconds: int, cause: PassTime | None) -> None:
        if play.character(character).clock % effects.DAY < seconds:
            eligibility.unlock(play, character, "next_day")
        if cause:
            forget_round(play, character)
        for hooks in self.hooks:
            hooks.on_time(play, character, seconds, cause)
        if isinstance(cause, passing_time.PassTime):
            spare = cause.is_long and not play.character(character).npc
            natural_healing.live_through(play, character, seconds, cause.rest, spare)
        else:
            natural_healing.live_through(play, character, seconds, None)
        for hooks in self.hooks:
            hooks.after_time(play, character)

    def on_effect_end(self, play: Play[D6], character: str, effect: Effect) -> None:
        keep_behind(play, character, effect, None)
        effects.release_conditions(play, character, effect)
        for hooks in self.hooks:
            hooks.on_effect_end(play, character, effect)
        dark_side.after_effect(play, character, effect)
        consciousness.settle(play, character, effect)
        if effects.conditions_of(effect):
            wounds.note_change(play, character)

    def on_adjust(self, play: Play[D6], character: str) -> None:
        gm.reconcile(play, character)
        wounds.note_change(play, character)
