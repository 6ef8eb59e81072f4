"""Sessions. Each has its own seed, promised at its start and revealed at its end."""

from holotable.domain.command import Business
from holotable.domain.desk import Desk
from holotable.domain.dice import Seeds, seed_hash
from holotable.domain.events.game import SessionEnded, SessionStarted
from holotable.domain.refusal import Refusal

_SEED_BYTES = 32


class StartSession(Business, frozen=True):
    """Start the next session, ending the open one."""

    def conduct(self, desk: Desk) -> None:
        if desk.table.game.session_open:
            _end(desk)
        session = desk.table.game.session + 1
        desk.new_seeds = Seeds(session, desk.random(_SEED_BYTES), desk.random(_SEED_BYTES))
        desk.announce(SessionStarted(session, seed_hash(desk.new_seeds.open)))


class EndSession(Business, frozen=True):
    """End the session and reveal its seed, so that anyone can check its open rolls."""

    def conduct(self, desk: Desk) -> None:
        if not desk.table.game.session_open:
            raise Refusal("no_session", "No session is open.")
        _end(desk)


def _end(desk: Desk) -> None:
    desk.announce(
        SessionEnded(desk.table.game.session, desk.seeds.open.hex() if desk.seeds else None)
    )
