"""For someone who comes back after days: what waits, what is unread, and how long she may rest."""

from typing import Annotated

from msgspec import Meta, Struct

from holotable.domain.state.audience import Seat
from holotable.domain.validation.fields import CharacterId, Id
from holotable.projections.views.resting import Resting, resting
from holotable.projections.views.search import Term, audiences_of
from holotable.projections.views.waiting import Waiting, seconds_to_next_late_turn, waiting_for
from holotable.server.application.queries.base import TableQuery
from holotable.server.application.queries.history import Since
from holotable.server.application.table_repository import TableRepository
from holotable.server.storage.read_models import Follower
from holotable.server.storage.search_index import SEARCH_INDEX, Wanted
from holotable.server.storage.store import reporting

MOST_UNREAD = 100  # counting stops here


class WaitingList(Struct, frozen=True):
    waiting: list[Waiting]
    recheck: int | None  # seconds until a turn in one of the seat's fights becomes late


class WaitingQuery(TableQuery, frozen=True, tag="waiting"):
    """What waits for this seat, across all scenes."""

    def answer(self, repository: TableRepository, seat: Seat) -> WaitingList:
        view = repository.view_now(seat)
        return WaitingList(waiting_for(view, repository.history), seconds_to_next_late_turn(view))


class RestQuery(TableQuery, frozen=True, tag="rest"):
    """How long a character may rest now, and the game's hourly rates."""

    character: CharacterId

    def answer(self, repository: TableRepository, seat: Seat) -> Resting:
        return resting(repository.view_now(seat), self.character)


class Thread(Struct, frozen=True):
    scene: str
    name: str
    private: bool
    closed: bool
    unread: int


class Threads(Struct, frozen=True):
    scenes: list[Thread]
    seq: int  # the last entry that was counted


class ScenesQuery(TableQuery, frozen=True, tag="scenes"):
    """Every scene, the closed ones last, with how many of others' entries are unread in each."""

    since: Since | None = None  # all is read up to this entry; by default, up to the latest
    read: Annotated[dict[Id, Since], Meta(max_length=10_000)] = {}  # and these scenes further

    def answer(self, repository: TableRepository, seat: Seat) -> Threads:
        store, table = repository.store, repository.table
        since = table.seq if self.since is None else self.since
        if since < table.seq:
            Follower(store, SEARCH_INDEX, repository.id).catch_up(repository.history)

        def unread(scene: str) -> int:
            after = max(since, self.read.get(scene, 0))
            if after >= table.seq:
                return 0
            wanted = Wanted(
                [Term("scene", scene)], [Term("seat", seat.name)], audiences_of(seat), False
            )
            with reporting():
                found = SEARCH_INDEX.find(
                    store.read_models, repository.id, wanted, table.seq, MOST_UNREAD, after
                )
            return len(found)

        game = table.game
        scenes = [*game.scenes.items(), *reversed(game.closed_scenes.items())]
        listed = [
            Thread(key, each.name, each.private, key in game.closed_scenes, unread(key))
            for key, each in scenes
        ]
        return Threads(listed, table.seq)
