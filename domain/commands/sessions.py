"""Sessions. Each has its own seeds, promised at its start and revealed by its end."""

from typing import ClassVar

from holotable.domain.engine.entry_builder import EntryBuilder, Repeatable
from holotable.domain.engine.table_command import TableCommand
from holotable.domain.events.game import SeedRevealed, SessionEnded, SessionStarted
from holotable.domain.plugin.dice_source import NoSeed
from holotable.domain.refusal import Refusal
from holotable.domain.state.dice import Seeds, seed_hash
from holotable.domain.validation import limits

_SEED_BYTES = 32


class StartSession(TableCommand, frozen=True):
    """Start the next session, ending the open one."""

    def execute(self, builder: EntryBuilder) -> None:
        if builder.table.game.session_open:
            _end(builder)
        session = builder.table.game.session + 1
        seeds = Seeds(session, _new_seed(builder), _new_seed(builder))
        # A chain would change the dice of scripts that fix their seed, which are no secret anyway.
        if not isinstance(builder.environment, Repeatable):
            seeds = seeds.with_chain(seeds.open, limits.SEED_REVEALS)
        builder.new_seeds = seeds
        builder.announce(SessionStarted(session, seed_hash(seeds.open), bool(seeds.last)))


class EndSession(TableCommand, frozen=True):
    """End the session and reveal its seed, so that anyone can check its open rolls."""

    def execute(self, builder: EntryBuilder) -> None:
        if not builder.table.game.session_open:
            raise Refusal("no_session", "No session is open.")
        _end(builder)


class RevealSeed(TableCommand, frozen=True):
    """Reveal the seed, so that anyone can check the open rolls so far, and go on with the next."""

    gm_only: ClassVar[bool] = False
    quiet: ClassVar[bool] = True

    def execute(self, builder: EntryBuilder) -> None:
        promise, seeds = builder.table.record.promise, builder.seeds
        if promise is None:
            raise Refusal("no_session", "No session is open, so there is no seed to reveal.")
        if seeds is None:
            raise NoSeed
        # Otherwise a host could skip along the chain to a seed that suits a reroll.
        if not promise.used:
            raise Refusal("seed_unused", "No open die has been rolled from this seed yet.")
        if not seeds.last:
            following = seeds.with_chain(_new_seed(builder), limits.SEED_REVEALS - 1)
        elif seeds.left:
            following = seeds.with_chain(seeds.last, seeds.left - 1)
        else:
            raise Refusal(
                "too_many_reveals",
                f"A session may reveal {limits.SEED_REVEALS:,} seeds. "
                "The GM can start a new session, which reveals this one too.",
            )
        builder.new_seeds = following
        builder.announce(SeedRevealed(seeds.open.hex(), seed_hash(following.open)))


def _new_seed(builder: EntryBuilder) -> bytes:
    return builder.environment.random(_SEED_BYTES)


def _end(builder: EntryBuilder) -> None:
    builder.announce(
        SessionEnded(
            builder.table.game.session, builder.seeds.open.hex() if builder.seeds else None
        )
    )
