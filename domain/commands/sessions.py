"""Sessions. Each has its own seed, promised at its start and revealed at its end."""

from holotable.domain.engine.entry_builder import EntryBuilder
from holotable.domain.engine.table_command import TableCommand
from holotable.domain.events.game import SessionEnded, SessionStarted
from holotable.domain.refusal import Refusal
from holotable.domain.state.dice import Seeds, seed_hash

_SEED_BYTES = 32


class StartSession(TableCommand, frozen=True):
    """Start the next session, ending the open one."""

    def execute(self, builder: EntryBuilder) -> None:
        if builder.table.game.session_open:
            _end(builder)
        session = builder.table.game.session + 1
        builder.new_seeds = Seeds(session, builder.random(_SEED_BYTES), builder.random(_SEED_BYTES))
        builder.announce(SessionStarted(session, seed_hash(builder.new_seeds.open)))


class EndSession(TableCommand, frozen=True):
    """End the session and reveal its seed, so that anyone can check its open rolls."""

    def execute(self, builder: EntryBuilder) -> None:
        if not builder.table.game.session_open:
            raise Refusal("no_session", "No session is open.")
        _end(builder)


def _end(builder: EntryBuilder) -> None:
    builder.announce(
        SessionEnded(
            builder.table.game.session, builder.seeds.open.hex() if builder.seeds else None
        )
    )
