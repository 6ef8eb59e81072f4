"""The D100 game as a plugin."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib.resources import files
from types import MappingProxyType
from typing import ClassVar

from msgspec.structs import replace

from holotable.domain import api
from holotable.domain.api import (
    PLAYER_FIELDS,
    Character,
    Choice,
    Dice,
    Effect,
    GiveCredits,
    Happening,
    Pay,
    Play,
    Pool,
    PowerInfo,
    Problem,
    RequestForm,
    RestRate,
    Review,
    Ruleset,
    Stat,
    Trial,
    View,
    by_initiative,
    choose,
    read_power_form,
    read_templates,
)
from holotable.domain.rulesets.d100 import (
    channeling,
    defeat,
    effects,
    learning,
    menu,
    recharge,
    triggers,
)
from holotable.domain.rulesets.d100.checks import Roll
from holotable.domain.rulesets.d100.content import FORCE_POWER, Content
from holotable.domain.rulesets.d100.powers import UsePower
from holotable.domain.rulesets.d100.requests import request_form
from holotable.domain.rulesets.d100.sheet import FORCE_POINTS, HEALTH, Bonus, Options, Sheet
from holotable.domain.rulesets.d100.trials import trials


class AddEffect(api.AddEffect, frozen=True):
    """Put an effect of the GM's own on a character. Its `bonus` goes on Force Power checks."""

    bonus: Bonus = 0

    def data(self, view: View[D100]) -> object:
        return {"bonus": self.bonus} if self.bonus else None

    def amounts(self, view: View[D100]) -> str:
        return f"{self.bonus:+} on Force Power" if self.bonus else ""


class D100(Ruleset[Sheet, Options, Content]):
    """Percentile checks, paid for from a pool that recharges by the hour. Made for forum play."""

    id = "d100"
    title = "D100 Force Use"
    version = 2
    sheet_type = Sheet
    options_type = Options
    content_type = Content
    commands = (UsePower, Roll, learning.Train, recharge.PassTime, AddEffect, Pay, GiveCredits)
    conditions = defeat.CONDITIONS
    visible_conditions = frozenset(defeat.CONDITIONS)
    idle_conditions = frozenset({defeat.UNCONSCIOUS})
    out_conditions = visible_conditions - idle_conditions
    starter_packs = (files(__package__).joinpath("starter.toml").read_text("utf-8"),)
    optional_packs = MappingProxyType(
        {"blank": files(__package__).joinpath("blank.toml").read_text("utf-8")}
    )
    power_form = read_power_form(
        files(__package__).joinpath("power_form.toml").read_text("utf-8"),
        checks=[FORCE_POWER],
        pools=[HEALTH, FORCE_POINTS],
    )
    templates = read_templates(files(__package__).joinpath("templates.toml").read_text("utf-8"))
    stock_npcs = read_templates(files(__package__).joinpath("npcs.toml").read_text("utf-8"))
    player_fields = PLAYER_FIELDS
    forum_options: ClassVar = {"rp_session": "scene"}
    demo = files(__package__).joinpath("demo.session").read_text("utf-8")

    @classmethod
    def problems(cls, content: Content) -> Iterable[Problem]:
        return (*content.problems(), *effects.problems(content))

    def request_form(self) -> RequestForm:
        return request_form(self.content)

    def accept(self, sheet: Sheet) -> Sheet:
        return self.review(sheet, Review())

    def review(self, sheet: Sheet, review: Review) -> Sheet:
        known, defences = self.content.disciplines, {}
        disciplines = review.choices("disciplines", "discipline", sheet.disciplines, known)
        holocrons = review.choices("holocrons", "discipline", sheet.holocrons, known)
        for name, score in sheet.defences.items():
            with review.field("defences", name):
                defences[choose("defence", name, self.content.defences)] = score
        return replace(sheet, disciplines=disciplines, holocrons=holocrons, defences=defences)

    def follow_edit(self, old: Sheet, typed: Sheet) -> Sheet:
        """A discipline that the table has lost since she learned it goes, and bars no edit."""
        gone = {*old.disciplines, *old.holocrons} - self.content.disciplines.keys()
        return replace(
            typed,
            disciplines=tuple(each for each in typed.disciplines if each not in gone),
            holocrons=tuple(each for each in typed.holocrons if each not in gone),
        )

    def known_powers(self, sheet: Sheet) -> list[str]:
        powers = self.content.powers.items()
        return [key for key, each in powers if each.discipline in sheet.disciplines]

    def pools(self, sheet: Sheet) -> Mapping[str, Pool]:
        most = {FORCE_POINTS: sheet.force_points, HEALTH: sheet.health}
        full = {key: Pool(each, max=each) for key, each in most.items() if isinstance(each, int)}
        return full | sheet.purse()

    def powers(self) -> Iterator[PowerInfo]:
        return menu.powers(self.content)

    def trials(self, power: str) -> Iterator[Trial]:
        return trials(self.content, power)

    def sheet_choices(self) -> Mapping[str, Mapping[str, str]]:
        disciplines = {key: each.name for key, each in self.content.disciplines.items()}
        defences = {key: each.name for key, each in self.content.defences.items()}
        return {"disciplines": disciplines, "holocrons": disciplines, "defences": defences}

    def choices(self, view: View[D100], character: Character) -> Iterator[Choice]:
        return menu.choices(view, character)

    def stats(self, view: View[D100], character: Character) -> Iterator[Stat]:
        return menu.stats(self, character)

    def rest_rates(self, character: Character, minutes: int) -> Iterator[RestRate]:
        return recharge.rates(self, character, minutes)

    def initiative_again(self, play: Play[D100], characters: Sequence[str]) -> Sequence[str]:
        """The game has no initiative, so this is a plain D100. As ever, low rolls win."""
        standings = {}
        for who in characters:
            thrown = play.throw(who, "initiative", Dice(1, 100))
            standings[who] = (-play.rolled(thrown, "Initiative", under=True).total,)
        return by_initiative(play, standings)

    def on_combat_join(self, play: Play[D100], character: str) -> None:
        recharge.interrupt(play, character)

    def on_round_start(self, play: Play[D100], character: str) -> None:
        for channel in channeling.channels(play.character(character)):
            effects.of_channel(play, character, channel, "each_round")
        self.on_occasion(play, character, Happening("round_start"))

    def on_time(
        self, play: Play[D100], character: str, seconds: int, cause: api.PassTime | None
    ) -> None:
        if isinstance(cause, recharge.PassTime):
            recharge.recharge(play, character, seconds, cause)
        self.on_occasion(play, character, Happening("time", seconds))

    def on_effect_end(self, play: Play[D100], character: str, effect: Effect) -> None:
        channeling.settle(play, character, effect)
        effects.of_channel(play, character, effect, "on_end")
        self.on_occasion(play, character, Happening("end", ended=effect))

    def on_occasion(self, play: Play[D100], character: str, happening: Happening) -> None:
        triggers.answer(play, character, happening)

    def on_scene_enter(self, play: Play[D100], character: str) -> None:
        self.on_occasion(play, character, Happening("scene_entered"))

    def may_displace(self, command: api.Move) -> bool:
        return False

    def on_retire(self, play: Play[D100], character: str) -> None:
        api.release_target(play, character)

    def on_adjust(self, play: Play[D100], character: str) -> None:
        learning.graduate(play, character)
        defeat.judge(play, character)
