"""The table as one seat sees it."""

from functools import partial
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from holotable.domain.log.history import Table
from holotable.domain.plugin.view import character_seen_by
from holotable.domain.state.audience import Seat, may_see, presence_audience
from holotable.domain.state.character import (
    AtTime,
    AtTurn,
    Character,
    Cooldown,
    Effect,
    Offer,
    Pool,
)
from holotable.domain.state.game import Combat, Game
from holotable.domain.state.permanent import OpenContest
from holotable.projections.transcript.phrases import count, duration


class EffectState(Struct, frozen=True):
    id: str
    name: str
    power: str | None
    note: str
    lasts: str  # such as "3 rounds left"
    holds: dict[str, int]
    droppable: bool
    data: dict[str, Any]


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


class SceneState(Struct, frozen=True):
    name: str
    combat: Combat | None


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


class State(TableState, frozen=True):
    characters: dict[str, CharacterState]


def state_of(table: Table, seat: Seat) -> State:
    characters = {key: character_state(each, seat) for key, each in table.game.characters.items()}
    return State(
        **asdict(table_state(table, seat)),
        characters={key: each for key, each in characters.items() if each},
    )


def table_state(table: Table, seat: Seat) -> TableState:
    game, record = table.game, table.record
    return TableState(
        name=game.name,
        ruleset=game.ruleset,
        options=game.options,
        packs=tuple(pack.name for pack in game.packs),
        session=game.session,
        session_open=game.session_open,
        scenes={
            key: SceneState(scene.name, scene.combat and _combat(game, scene.combat, seat))
            for key, scene in game.scenes.items()
        },
        seats=record.seats,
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
        pools=seen.pools,
        effects=tuple(map(partial(_effect, seen), seen.effects)),
        cooldowns=seen.cooldowns,
        conditions=seen.conditions,
        offers=seen.offers,
    )


def _effect(bearer: Character, effect: Effect) -> EffectState:
    return EffectState(
        id=effect.id,
        name=effect.name,
        power=effect.power,
        note=effect.note,
        lasts=_lasts(bearer, effect),
        holds=effect.holds,
        droppable=effect.droppable,
        data=effect.data,
    )


def _lasts(bearer: Character, effect: Effect) -> str:
    match effect.until:
        case AtTime(clock, None):
            return f"{duration(clock - bearer.clock)} left"
        case AtTime(clock, int(round_seconds)):
            return f"{count(-((bearer.clock - clock) // round_seconds), 'round')} left"
        case AtTurn(character, edge):
            whose = "the" if character == bearer.id else f"{character}'s"
            return f"until the {edge} of {whose} next turn"
        case None if effect.droppable:
            return "until dropped"
        case None:
            return "while it is sustained" if effect.parent else "until ended"
    return "until the combat ends"


def _combat(game: Game, combat: Combat, seat: Seat) -> Combat:
    order = tuple(
        each for each in combat.order if may_see(seat, presence_audience(game.characters[each]))
    )
    return Combat(order, combat.round, combat.turn if combat.turn in order else None)
