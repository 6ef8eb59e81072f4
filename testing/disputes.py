"""What must hold of replays and shown previews. Each check yields what it finds wrong."""

from collections.abc import Iterator

from holotable.domain.events.characters import Recast
from holotable.domain.events.evolve import evolve
from holotable.domain.log.transitions import Transition
from holotable.domain.state.audience import ALL_SEEING, Seat
from holotable.domain.state.game import Game
from holotable.projections.views.history import status_of
from holotable.projections.views.state import character_state
from holotable.projections.views.undo_preview import Preview
from holotable.server.application.queries.replay import ReplayQuery
from holotable.server.application.table_repository import TableRepository

_MOST_CARDS = 200


def replay_faults(repository: TableRepository, at: int, *, as_played: bool) -> Iterator[str]:
    """The numbers at a position must be what its cards add up to."""
    position = ReplayQuery(at, as_played, limit=_MOST_CARDS).answer(repository, ALL_SEEING)
    history, before = repository.history, position.entries[0].seq - 1
    game = history.at(before, at if as_played else history.table.seq).game if before else Game()
    # A sheet that changes readers is forgotten and stated again, and cards tell only of the first.
    events = (event for card in position.entries for event in card.events)
    game = evolve(game, (event for event in events if not isinstance(event, Recast)))
    for key, shown in position.state.characters.items():
        told = game.characters[key]
        for name, pool in shown.pools.items():
            if told.pools[name].value != pool.value:
                yield f"at entry {at}, the cards leave {key} {told.pools[name]}, not {pool}"
        if told.conditions != shown.conditions:
            yield f"at entry {at}, the cards leave {key} {told.conditions}, not {shown.conditions}"


def share_faults(share: Preview, seat: Seat, commit: Transition) -> Iterator[str]:
    """Whatever a seat's share states without a mark of doubt must be what the commit shows her."""
    for key, change in share.characters.items():
        now = character_state(commit.after.game.characters.get(key), seat)
        if not change.uncertain and change.after != now:
            yield f"{seat.name} was shown {change.lines}"
        shown = None if change.position_uncertain else change.after
        if shown and now and shown.position != now.position:
            yield f"{seat.name} was shown {key} at {shown.position}"
    statuses = {new.entry.seq: status_of(new.seen_by(seat).events) for _, new in commit.revised}
    for each in share.entries:
        if not each.uncertain and statuses.get(each.entry) != each.status:
            yield f"{seat.name} was shown {each}"
