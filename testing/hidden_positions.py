"""Two games that differ only in where a hidden character stands must look the same to a seat.

The one difference allowed is what a character senses, told to her own player with no distance.
"""

import re
from collections.abc import Iterator
from itertools import count
from random import Random

import msgspec

from holotable.domain.engine.decide import Request
from holotable.domain.events import AnyEvent
from holotable.domain.events.story import Told
from holotable.domain.log.entry import Entry
from holotable.domain.log.history import AmendedEntry
from holotable.domain.log.transitions import Transition
from holotable.domain.plugin.ruleset import Rules
from holotable.domain.state.audience import Seat
from holotable.domain.state.character import Character
from holotable.projections.views.history import news
from holotable.projections.views.updates import update_for
from holotable.server.application.queries.actions import ActionsQuery, OddsQuery
from holotable.server.application.queries.base import TableQuery
from holotable.server.application.queries.state import StateQuery
from holotable.testing.improviser import Improviser, Json
from holotable.testing.map_play import map_command
from holotable.testing.properties import Broken
from holotable.testing.random_play import Idea
from holotable.testing.twins import Twins

_LURKER = "lurker"
_FAR = 5_000
_A_MEASURE = re.compile(r"\d (m|metres|spaces?)\b|\d\.\d")


def check_hidden_positions(
    ruleset: type[Rules], seed: int, *, steps: int = 40, script: str | None = None
) -> list[Json]:
    """Play on at random from a script, by default the demo, with someone hidden near or far.

    Raises `Broken` if a seat can tell which. Returns the commands that both games accepted.
    """
    script = script or ruleset.demo
    if not script:
        raise ValueError("Give a script that sets up a table, since this ruleset has no demo.")
    return _Stakeout(script, seed).run(steps)


class _Stakeout:
    def __init__(self, script: str, seed: int) -> None:
        self._twins = Twins(script, seed)
        self._random = Random(seed)
        self._ids = count()
        self._first = self._twins.games[0]
        self._improviser = Improviser(self._first.plugin, self._random, lambda: "words")
        seats = self._first.table.record.seats.values()
        self._gm = next(each for each in seats if each.is_gm)
        self._players = [each for each in seats if not each.is_gm]

    def run(self, steps: int) -> list[Json]:
        accepted, random = [], self._random
        for each in self._in_sight():
            if not each.position:
                point = {"x": random.randint(0, 9), "y": random.randint(0, 9)}
                self._play(Idea(self._gm, {"type": "place", "character": each.id, **point}))
        for step in range(steps):
            if step % 5 == 0:
                self._hide(f"{_LURKER}-{step}")
            idea = self._idea()
            if idea and self._play(idea):
                accepted.append(idea.command)
        return accepted

    def _in_sight(self) -> list[Character]:
        return [
            e for e in self._first.table.game.characters.values() if not (e.hidden or e.retired)
        ]

    def _hide(self, key: str) -> None:
        """Add a hidden double of someone: beside another in one game, and far off in the other."""
        model = self._random.choice(self._in_sight())
        places = [(each.scene, each.position) for each in self._in_sight() if each.position]
        scene, beside = self._random.choice(places)
        added = {"character": key, "name": "Lurker", "sheet": model.sheet, "scene": scene}
        self._play(Idea(self._gm, {"type": "add_character", "hidden": True, **added}))
        request_id, place = f"hide-{next(self._ids)}", {"type": "place", "character": key}
        requests = (
            Request(request_id, place | {"x": beside.x + east, "y": beside.y}) for east in (1, _FAR)
        )
        games = zip(self._twins.games, requests, strict=True)
        self._compare([game.submit(self._gm, request).transition for game, request in games])

    def _idea(self) -> Idea | None:
        """Only those in sight act, since what a hidden character does may well rest on range."""
        table, random = self._first.table, self._random
        seat = random.choice([self._gm, *(each for each in self._players if each.characters)])
        if random.random() < 0.2:
            return Idea(self._gm, {"type": random.choice(["next_turn", "end_combat"])})
        if random.random() < 0.2 and not seat.is_gm:
            return Idea(seat, map_command(table.game, seat, random, lambda: "words"))
        command = self._improviser.action(table, seat, on_the_map=random.random() < 0.6)
        hidden = (f'"{key}"' for key, each in table.game.characters.items() if each.hidden)
        if not command or any(each in msgspec.json.encode(command).decode() for each in hidden):
            return None
        return Idea(seat, command)

    def _play(self, idea: Idea) -> bool:
        if not idea.seat.is_gm:
            self._twins.require_same_answer(idea.seat, OddsQuery(idea.command))
        transitions = self._twins.play(idea, unaware=self._players)
        if transitions:
            self._compare(transitions)
        return bool(transitions)

    def _compare(self, transitions: list[Transition]) -> None:
        require_same, seq = self._twins.require_same, transitions[0].entry.seq
        for seat in self._players:
            one, other = (_heard(each, seat) for each in transitions)
            sensed = [e for t in transitions for e in _confided(t) if (e in one) != (e in other)]
            for each in sensed:
                if _A_MEASURE.search(msgspec.json.encode([each.text, each.data]).decode()):
                    raise Broken(f"secrecy: {seat.name} is told how far: {each} (entry {seq})")
            rest = ([e for e in events if e not in sensed] for events in (one, other))
            require_same(seat, f"the events of entry {seq}", *rest)
            if not sensed:
                updates = (update_for(each, seat) for each in transitions)
                require_same(seat, f"the update for entry {seq}", *updates)
            queries: list[TableQuery] = [StateQuery(), *map(ActionsQuery, seat.characters)]
            for query in queries if seq % 4 == 0 else ():
                self._twins.require_same_answer(seat, query)


def _touched(transition: Transition) -> list[Entry | AmendedEntry]:
    """The new entry, and any that it revises: a point added to a roll may sense more."""
    return [transition.entry, *(new for _, new in transition.revised)]


def _heard(transition: Transition, seat: Seat) -> list[AnyEvent]:
    return [event for each in _touched(transition) for event in news(each.seen_by(seat).events)]


def _confided(transition: Transition) -> Iterator[Told]:
    for audience, share in (pair for each in _touched(transition) for pair in each.shares.items()):
        if audience.startswith("character:"):
            yield from (each.event for each in share if isinstance(each.event, Told))
