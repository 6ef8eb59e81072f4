"""Comparing the characters' stored streams with the chain, and mending them from it."""

from collections.abc import Iterator, Sequence
from hashlib import sha256

from msgspec import Struct

from holotable.domain.log.character_streams import StreamRecord, stream_records
from holotable.domain.log.hash_chain import Damaged, unseal
from holotable.domain.log.memory import WINDOW, MemoryLog
from holotable.domain.log.transitions import Transition, follow
from holotable.domain.state.character import Character, Pool
from holotable.projections.export import Progress, unwatched
from holotable.projections.transcript.phrases import count, title
from holotable.projections.views.effects import EffectState, effects, effects_of
from holotable.projections.views.pools import pools, pools_of
from holotable.server.storage.store import Store

_ENTRIES_NAMED = 5


class StreamDamage(Struct, frozen=True):
    """How one character's stream departs from the chain. Rows are named by their entries."""

    character: str
    name: str
    missing: list[int]
    wrong: list[int]  # unreadable, altered, or written by no entry
    differences: list[str]  # between her projections and the chain's

    @property
    def account(self) -> str:
        rows = [
            f"{self.name}'s stream has {count(len(seqs), f'{fault} row')} ({_entries(seqs)})."
            for fault, seqs in (("missing", self.missing), ("damaged", self.wrong))
            if seqs
        ]
        return " ".join(rows + self.differences)


def check_streams(
    store: Store, table: str, upto: int, progress: Progress = unwatched
) -> list[StreamDamage]:
    """Check the rows that entries up to `upto` wrote. It is safe while a server adds more."""
    log = MemoryLog(WINDOW)
    due: dict[str, dict[int, bytes]] = {}  # a fingerprint of each row, by character and entry
    for transition in _chain(store, table, upto, log):
        for character, record in stream_records(transition).items():
            due.setdefault(character, {})[record.revision] = _fingerprint(record)
        progress(transition.entry.seq, upto)

    found = []
    for character, rows in due.items():
        stored = _stored(store, table, character, upto)
        missing = [seq for seq in rows if seq not in stored]
        wrong = [
            seq for seq, row in stored.items() if not row or _fingerprint(row) != rows.get(seq)
        ]
        chained = log.table.game.characters.get(character)
        name = chained.name if chained else character
        differences = _differences(name, [row for row in stored.values() if row], chained)
        if missing or wrong or differences:
            found.append(StreamDamage(character, name, missing, wrong, differences))
    return found


def mend_streams(store: Store, table: str, upto: int, damage: Sequence[StreamDamage]) -> None:
    """Write the missing and wrong rows again, exactly as their entries first wrote them."""
    mended: dict[str, dict[int, StreamRecord | None]] = {
        each.character: dict.fromkeys(each.missing + each.wrong) for each in damage
    }
    for transition in _chain(store, table, upto, MemoryLog(WINDOW)):
        for character, record in stream_records(transition).items():
            if record.revision in mended.get(character, ()):
                mended[character][record.revision] = record
    for character, records in mended.items():
        store.mend_stream(table, character, records)


def _chain(store: Store, table: str, upto: int, log: MemoryLog) -> Iterator[Transition]:
    """From the first entry, trusting no snapshot."""
    return follow(log, map(unseal, store.sealed(table, 0, upto)))


def _stored(store: Store, table: str, character: str, upto: int) -> dict[int, StreamRecord | None]:
    """A chain that has lost its end is still a chain, so only a stream can show that."""
    rows = dict(store.stream_rows(table, character))
    if max(rows, default=0) > (last := store.last_seq(table)):
        raise Damaged(last + 1, f"it is missing, and {character}'s stream goes on past it")
    return {seq: row for seq, row in rows.items() if seq <= upto}


def _fingerprint(record: StreamRecord) -> bytes:
    """Not of its JSON, since equal records may differ in whether they spell out a default."""
    return sha256(repr(record).encode()).digest()


def _differences(name: str, stream: list[StreamRecord], chained: Character | None) -> list[str]:
    try:
        folded_pools, folded_effects = pools(stream), effects(stream)
    except LookupError:
        return [f"{name}'s pools and effects cannot be folded from what is left."]
    true_pools, true_effects = pools_of(chained), effects_of(chained)
    sides = [
        (title(key), _pool(folded_pools.get(key)), _pool(true_pools.get(key)))
        for key in true_pools | folded_pools
        if folded_pools.get(key) != true_pools.get(key)
    ]
    if folded_effects != true_effects:
        sides.append(("effects", _effects(folded_effects), _effects(true_effects)))
    return [
        f"{name}'s {what}: {ours} by the stream, but {true} by the log."
        for what, ours, true in sides
    ]


def _pool(pool: Pool | None) -> str:
    if pool is None:
        return "none"
    most = "" if pool.max is None else f" of {pool.max}"
    return f"{pool.value}{most}" + (f" with {pool.held} held" if pool.held else "")


def _effects(running: Sequence[EffectState]) -> str:
    return ", ".join(f"{each.name} ({each.lasts})" for each in running) or "none"


def _entries(seqs: Sequence[int]) -> str:
    named = ", ".join(map(str, seqs[:_ENTRIES_NAMED]))
    rest = " and others" if len(seqs) > _ENTRIES_NAMED else ""
    return f"{'entry' if len(seqs) == 1 else 'entries'} {named}{rest}"
