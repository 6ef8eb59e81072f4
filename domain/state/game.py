"""The state of play: everything that an amendment can change."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from holotable.domain.state.character import Character
from holotable.domain.state.proposal import Proposal
from holotable.domain.state.roll_request import RollRequest
from holotable.domain.state.scenery import Piece

FIRST_SCENE = "main"


class Combat(Struct, frozen=True):
    order: tuple[str, ...] = ()
    round: int = 0
    turn: str | None = None  # None, to a player, while a hidden character acts
    acted: tuple[str, ...] = ()  # those whose turn has begun in this round
    delayed: tuple[str, ...] = ()  # those of them who have put the rest of it off
    agreed: tuple[str, ...] = ()  # those whose players would end the fight
    since: str | None = None  # when the turn began, at a table that limits its wait

    @property
    def waiting(self) -> list[str]:
        """Those who have a turn to come in this round, if they are able to take it."""
        return [each for each in self.order if each not in self.acted or each in self.delayed]


class Scene(Struct, frozen=True):
    name: str
    opened: int  # the entry that opened it, which tells it from an earlier scene of the same id
    combat: Combat | None = None
    last_turn: str | None = None  # the latest in this round that the table saw begin
    private: bool = False  # whether its story is told only to those in it
    guests: tuple[str, ...] = ()  # who has been invited into a private scene, and has yet to come
    scenery: tuple[Piece, ...] = ()  # in the order in which it was drawn


class Pack(Struct, frozen=True):
    """A TOML file of powers. The table keeps the text, so that its log stands alone."""

    name: str
    text: str


class Game(Struct, frozen=True):
    name: str = ""
    ruleset: str = ""
    options: dict[str, Any] = {}
    packs: tuple[Pack, ...] = ()
    session: int = 0
    session_open: bool = False
    scenes: dict[str, Scene] = {}
    characters: dict[str, Character] = {}
    memory: dict[str, Any] = {}  # what the rules keep for the whole table
    package: str = ""  # the one that provided the ruleset when the table was made
    proposals: tuple[Proposal, ...] = ()  # oldest first
    requests: tuple[RollRequest, ...] = ()  # those that are open, oldest first
    closed_scenes: dict[str, Scene] = {}  # in the order in which they closed

    def scene_name(self, key: str) -> str:
        """Open or closed. If its opening has been voided, only its id is left."""
        scene = self.scenes.get(key) or self.closed_scenes.get(key)
        return scene.name if scene else key

    def combat_of(self, character: Character) -> Combat | None:
        combat = self.scenes[character.scene].combat
        return combat if combat and character.id in combat.order else None


class Draft:
    """A game being folded forward. It copies the cast once, however many events follow."""

    def __init__(self, game: Game) -> None:
        self.characters = dict(game.characters)
        self.game = replace(game, characters=self.characters)
