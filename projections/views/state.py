"""The table as one seat sees it."""

from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from holotable.domain.log.history import Table
from holotable.domain.plugin.real_time import skip_from
from holotable.domain.plugin.scenery import scenery_audience
from holotable.domain.plugin.view import character_seen_by, combat_seen_by
from holotable.domain.state.audience import Seat, may_see
from holotable.domain.state.character import Character, Cooldown, Offer, Pool
from holotable.domain.state.game import Game
from holotable.domain.state.permanent import OpenContest
from holotable.domain.state.position import Position
from holotable.domain.state.pronouns import Pronouns
from holotable.domain.state.roll_request import RollRequest
from holotable.domain.state.scenery import Piece
from holotable.projections.views.effects import EffectState, effects_of
from holotable.projections.views.pools import pools_of
from holotable.projections.views.proposals import ProposalState, proposals_of


class CharacterState(Struct, frozen=True):
    name: str
    scene: str
    npc: bool
    hidden: bool
    retired: bool
    sheet: dict[str, Any] | None
    clock: int
    pools: dict[str, Pool]
    effects: tuple[EffectState, ...]
    cooldowns: tuple[Cooldown, ...]
    conditions: tuple[str, ...]
    offers: tuple[Offer, ...]
    marks: tuple[str, ...] = ()  # the conditions that the table knows of, if not from the sheet
    pronouns: Pronouns = "they"
    private_notes: str = ""  # blank to all but her player and the GM
    position: Position | None = None


class Combat(Struct, frozen=True):
    order: tuple[str, ...] = ()
    round: int = 0
    turn: str | None = None  # None, to a player, while a hidden character acts


class SceneState(Struct, frozen=True):
    name: str
    combat: Combat | None
    acting: str | None = None  # whom to show as acting, even while the turn is a hidden character's
    acted: tuple[str, ...] = ()  # those whose turn has begun in this round
    delayed: tuple[str, ...] = ()  # those of them who have put the rest of it off
    private: bool = False
    guests: tuple[str, ...] = ()  # who has been invited into it, if it is private
    agreed: tuple[str, ...] = ()  # those whose players would end the fight
    skip_from: str | None = None  # when anyone in the fight may skip its turn
    scenery: tuple[Piece, ...] = ()


class TableState(Struct, frozen=True):
    """Everything but the characters."""

    name: str
    ruleset: str
    options: dict[str, Any]
    packs: tuple[str, ...]
    session: int
    session_open: bool
    scenes: dict[str, SceneState]
    seats: dict[str, Seat]
    contests: tuple[OpenContest, ...]
    proposals: tuple[ProposalState, ...] = ()  # one with no `sent_back` waits for the GM
    requests: tuple[RollRequest, ...] = ()
    archived: bool = False
    revoked: dict[str, Seat] = {}  # `reissue` brings one of these seats back


class State(TableState, frozen=True):
    characters: dict[str, CharacterState] = {}


def state_of(table: Table, seat: Seat) -> State:
    characters = {key: character_state(each, seat) for key, each in table.game.characters.items()}
    return State(
        **asdict(table_state(table, seat)),
        characters={key: each for key, each in characters.items() if each},
    )


def table_state(table: Table, seat: Seat) -> TableState:
    game, record = table.game, table.record
    return TableState(
        name=table.name,
        ruleset=game.ruleset,
        options=game.options,
        packs=tuple(pack.name for pack in game.packs),
        session=game.session,
        session_open=game.session_open,
        scenes={key: _scene(game, key, seat) for key in game.scenes},
        seats=record.seats,
        revoked=record.revoked,
        archived=record.archived,
        proposals=proposals_of(game, seat),
        requests=game.requests,
        contests=tuple(each for each in record.contests if may_see(seat, each.audience)),
    )


def character_state(character: Character | None, seat: Seat) -> CharacterState | None:
    seen = character and character_seen_by(seat, character)
    if not seen:
        return None
    return CharacterState(
        name=seen.name,
        scene=seen.scene,
        npc=seen.npc,
        hidden=seen.hidden,
        retired=seen.retired,
        sheet=seen.sheet,
        clock=seen.clock,
        pools=pools_of(seen),
        effects=effects_of(seen),
        cooldowns=seen.cooldowns,
        conditions=seen.conditions,
        offers=seen.offers,
        pronouns=seen.pronouns,
        private_notes=seen.private_notes,
        marks=seen.marks,
        position=seen.position,
    )


def _scene(game: Game, key: str, seat: Seat) -> SceneState:
    scene = game.scenes[key]
    scenery = scene.scenery if scene.scenery and may_see(seat, scenery_audience(game, key)) else ()
    if scene.combat is None:
        return SceneState(
            scene.name, None, private=scene.private, guests=scene.guests, scenery=scenery
        )
    combat = combat_seen_by(seat, game, scene.combat)
    seen = (each for each in (combat.turn, scene.last_turn, *combat.order) if each in combat.order)
    shown = Combat(combat.order, combat.round, combat.turn)
    return SceneState(
        scene.name,
        shown,
        next(seen, None),
        combat.acted,
        combat.delayed,
        scene.private,
        scene.guests,
        combat.agreed,
        skip_from(game, combat),
        scenery,
    )
