"""What a game supplies. The class is the plugin; an instance is one table's rules."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Generic, TypeVar, cast

import msgspec
from msgspec import Meta, Struct

from holotable.domain.foundry.converter import Converter
from holotable.domain.log.versions import CORE_VERSION, Version
from holotable.domain.notation.expression import DieCode
from holotable.domain.packs.merge import read_packs
from holotable.domain.packs.power_form import PowerForm
from holotable.domain.packs.problems import Problem
from holotable.domain.plugin.hidden_characters import strings_in
from holotable.domain.plugin.request_form import RequestForm
from holotable.domain.plugin.rest_rate import RestRate
from holotable.domain.plugin.review import Allowance, Review
from holotable.domain.plugin.templates import Template
from holotable.domain.plugin.trials import Trial
from holotable.domain.plugin.ui import Choice, PowerInfo, Stat
from holotable.domain.refusal import Hidden
from holotable.domain.stat_blocks.reader import StatBlockReader
from holotable.domain.state.character import Character, Effect, Offer, Pool
from holotable.domain.state.game import Game, Pack
from holotable.domain.state.position import Position
from holotable.domain.validation import limits
from holotable.domain.validation.decode import decode

if TYPE_CHECKING:
    from holotable.domain.plugin.command import Command, Move
    from holotable.domain.plugin.pass_time import PassTime
    from holotable.domain.plugin.resolution import Play
    from holotable.domain.plugin.view import View


class Form(Struct, frozen=True, forbid_unknown_fields=True):
    """The base of sheets, options and pack content: data that people write."""


class BaseOptions(Form, frozen=True):
    entered_dice: Annotated[bool, Meta(description="Players may enter physical dice.")] = False
    private_sheets: Annotated[
        bool, Meta(description="A player character's sheet is seen by its player and the GM only.")
    ] = False
    players_run_scenes: Annotated[
        bool, Meta(description="Players open and join scenes, and run their own fights.")
    ] = False
    turn_wait_hours: Annotated[
        float,
        Meta(
            ge=0,
            le=limits.TURN_WAIT_HOURS,
            description="After this long, anyone in the fight may skip a turn. With 0, never.",
        ),
    ] = 0.0
    players_rest: Annotated[
        bool, Meta(description="Players may pass time for their own characters.")
    ] = False
    rest_by_real_time: Annotated[
        bool,
        Meta(description="Players rest only as long as has really passed since they last did."),
    ] = False


SheetT = TypeVar("SheetT", bound=Form)
OptionsT = TypeVar("OptionsT", bound=BaseOptions)
ContentT = TypeVar("ContentT", bound=Form)


class Ruleset(Generic[SheetT, OptionsT, ContentT]):
    id: ClassVar[str]
    title: ClassVar[str]
    version: ClassVar[int] = 1  # raise it whenever an old command would be decided differently
    round_seconds: ClassVar[int] = 6
    sheet_type: ClassVar[type[Form]]
    options_type: ClassVar[type[BaseOptions]] = BaseOptions
    content_type: ClassVar[type[Form]] = Form  # what the table's packs add up to
    commands: ClassVar[Sequence[type["Command"]]] = ()  # one may replace a core command by name
    conditions: ClassVar[Mapping[str, str]] = {}  # each with its meaning
    visible_conditions: ClassVar[frozenset[str]] = frozenset()  # an onlooker can tell these
    idle_conditions: ClassVar[frozenset[str]] = frozenset()  # with one, her turn is skipped
    out_conditions: ClassVar[frozenset[str]] = frozenset()  # and with these she joins no new fight
    # Fields of a character that no other character's choices, their checks or stats ever read.
    own_menu_fields: ClassVar[frozenset[str]] = frozenset()
    starter_packs: ClassVar[Sequence[str]] = ()  # TOML that every new table loads
    optional_packs: ClassVar[Mapping[str, str]] = {}  # TOML that a table may load, by a short id
    power_form: ClassVar[PowerForm] = PowerForm()  # the words of the form for a homebrew power
    templates: ClassVar[Sequence[Template]] = ()  # sheets from which a player may start
    stock_npcs: ClassVar[Sequence[Template]] = ()  # offered in every table's library
    player_fields: ClassVar[frozenset[str]] = frozenset()  # she changes these with no approval
    forum_options: ClassVar[Mapping[str, Any]] = {}  # its own, for the preset "Forum game"
    demo: ClassVar[str | None] = None  # a session script for `holotable demo`
    foundry: ClassVar[Converter | None] = None  # how its characters come from Foundry VTT
    stat_blocks: ClassVar[StatBlockReader | None] = None  # and how they come from pasted text

    def __init__(self, options: OptionsT, content: ContentT) -> None:
        self.options = options
        self.content = content

    @classmethod
    def problems(cls, content: ContentT) -> Iterable[Problem]:
        """What is wrong with well-formed packs, such as a reference to nothing."""
        return ()

    @classmethod
    def chance(cls, code: str, target: int, options: OptionsT) -> float | None:
        """The chance that a die code meets a target, in a game that has die codes."""
        return None

    def die_code(self, number: int) -> DieCode | None:
        """What someone who types 4D throws, in a game that has die codes."""
        return None

    def request_form(self) -> RequestForm | None:
        """The roll that the GM can ask players for."""
        return None

    # Characters

    def sheet(self, character: Character) -> SheetT:
        if character.sheet is None:
            raise Hidden
        return cast(SheetT, msgspec.convert(character.sheet, self.sheet_type))

    def accept(self, sheet: SheetT) -> SheetT:
        """Tidy a sheet as it was typed, or refuse it."""
        return sheet

    def review(self, sheet: SheetT, review: Review) -> SheetT:
        """`accept`, for a form. Override it to report every problem, each in its own field."""
        with review.field():
            return self.accept(sheet)
        return sheet

    def budget(self, sheet: SheetT) -> Iterable[Allowance]:
        """What a new character may spend, and what this reviewed sheet has spent."""
        return ()

    def follow_edit(self, old: SheetT, typed: SheetT) -> SheetT:
        """Keep what an edit did not mean to change, such as the weapon in hand."""
        return typed

    def known_powers(self, sheet: SheetT) -> Collection[str]:
        """When an edit takes one of these away, she stops keeping it up."""
        return ()

    def warnings(self, sheet: SheetT) -> Iterable[str]:
        """What is odd about a new sheet without being wrong, such as a budget overspent."""
        return ()

    def pools(self, sheet: SheetT) -> Mapping[str, Pool]:
        """The pools with which a character of this sheet starts."""
        return {}

    # Description

    def powers(self) -> Iterable[PowerInfo]:
        return ()

    def trials(self, power: str) -> Iterable[Trial]:
        """Uses of a power by made-up characters, whose odds the GM sees while she writes it."""
        return ()

    def sheet_choices(self) -> Mapping[str, Mapping[str, str]]:
        """For each field of a sheet or a command that names things in a pack, their labels."""
        return {}

    def choices(self, view: "View[Any]", character: Character) -> Iterable[Choice]:
        return ()

    def stats(self, view: "View[Any]", character: Character) -> Iterable[Stat]:
        return ()

    @classmethod
    def menu_basis(cls, character: Character) -> Character:
        """The character, less whatever makes no difference to her actions and stats just now.

        Pages keep her menu for as long as this stays the same.
        """
        return character

    @classmethod
    def menu_targets(cls, character: Character) -> set[str]:
        """Those whose `own_menu_fields` her menu may read just now, as a prompt's odds would.

        By default, whoever her offers name.
        """
        return {name for each in character.offers for name in strings_in(each.command)}

    def rest_rates(self, character: Character, minutes: int) -> Iterable[RestRate]:
        """Each way to rest that restores a pool by the hour, and what so long would give her."""
        return ()

    # Hooks. Each runs within the action that caused it.

    def initiative(self, play: "Play[Any]", characters: Sequence[str]) -> Sequence[str]:
        """The order of a combat for which the GM gave none."""
        return characters

    def initiative_again(self, play: "Play[Any]", characters: Sequence[str]) -> Sequence[str]:
        """A new order for a combat that is running."""
        return self.initiative(play, characters)

    def on_combat_join(self, play: "Play[Any]", character: str) -> None: ...

    def on_combat_leave(self, play: "Play[Any]", character: str) -> None:
        """She is no longer in the order, perhaps because the combat is over."""

    def on_combat_end(self, play: "Play[Any]", character: str) -> None:
        """A combat in her scene is over, and she was no longer in it, or never was."""

    def on_round_start(self, play: "Play[Any]", character: str) -> None: ...

    def on_round_end(self, play: "Play[Any]", character: str) -> None:
        """Her clock moves on by a round after this has run for every combatant."""

    def outlasting_round(self, play: "Play[Any]", character: str) -> Iterable[Offer]:
        """Those of her offers that stay open when this round ends."""
        return ()

    def on_turn_start(self, play: "Play[Any]", character: str) -> None:
        """A turn that `next_round` skips starts and ends too."""

    def on_turn_end(self, play: "Play[Any]", character: str) -> None: ...

    def on_time(
        self, play: "Play[Any]", character: str, seconds: int, cause: "PassTime | None"
    ) -> None:
        """Her clock has just moved, over a stretch in which no effect began or ended."""

    def on_scene_enter(self, play: "Play[Any]", character: str) -> None:
        """She has been moved to another scene."""

    def on_arrive(self, play: "Play[Any]", character: str) -> None:
        """She has been added to the table, or revealed."""

    def on_place(self, play: "Play[Any]", character: str, origin: Position | None) -> None:
        """Her position has changed from `origin`."""

    def move_in_metres(self, character: Character) -> float | None:
        """How far she can go in a round, if the game says. A move in a combat is judged by it."""
        return None

    def may_displace(self, command: "Move") -> bool:
        """Whether, with some dice, it could move someone on the map. An undo's preview asks."""
        return True

    def on_retire(self, play: "Play[Any]", character: str) -> None:
        """She is about to leave play. Her effects have not yet ended."""

    def on_effect_end(self, play: "Play[Any]", character: str, effect: Effect) -> None: ...

    def on_adjust(self, play: "Play[Any]", character: str) -> None:
        """The GM has changed her sheet, a pool or a condition by hand."""


Rules = Ruleset[Any, Any, Any]


def installed_version(ruleset: type[Rules]) -> Version:
    return Version(CORE_VERSION, ruleset.version)


def rules_version(ruleset: type[Rules]) -> str:
    return str(installed_version(ruleset))


def rules_for(ruleset: type[Rules], game: Game) -> Rules:
    """The rules under a game's present options and packs."""
    return _compile(cast(type, ruleset), msgspec.json.encode(game.options), game.packs)


@lru_cache(maxsize=256)
def _compile(ruleset: type[Rules], options: bytes, packs: tuple[Pack, ...]) -> Rules:
    data = msgspec.json.decode(options)
    chosen = decode(data, ruleset.options_type, "the options", code="bad_option")
    return ruleset(chosen, read_packs(packs, ruleset.content_type, ruleset.problems))
