"""The host's backup, sent and received over the lobby's socket. Neither is held in memory."""

import asyncio
from collections.abc import Iterator
from contextlib import ExitStack
from datetime import UTC, datetime
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from holotable.domain.refusal import Refusal
from holotable.projections.export import Export, Header, kind_of
from holotable.server.application import archives
from holotable.server.live.client import Connection
from holotable.server.live.quota import MEGABYTE
from holotable.server.protocol import BackupDownloaded, Chunk, Restored, encode
from holotable.server.storage.sqlite import is_database
from holotable.server.storage.store import Store
from holotable.server.storage.temporary import TemporaryStore
from holotable.server.text import lines_in

BACKUP_BYTES = 500 * MEGABYTE

_LINES_IN_A_CHUNK = 50


async def send_backup(store: Store, connection: Connection, request_id: str) -> BackupDownloaded:
    """If a table is damaged, it sends all that is sound, under a name that says so."""
    surveys = await asyncio.to_thread(archives.survey, store)
    lines, size = archives.backup(store, surveys), 0
    while chunk := await asyncio.to_thread(_next_chunk, lines):
        size += len(chunk)
        _require_within_limit(size, "backup")
        await connection.send_patiently(encode(Chunk(request_id, chunk.decode())))
    damage = [archives.account_of(each) for each in surveys if each.damage]
    stem = f"holotable-backup-{datetime.now(UTC):%Y-%m-%d}{'-partial' if damage else ''}"
    return BackupDownloaded(f"{stem}.jsonl", "application/jsonl", damage)


class Upload:
    """The file that one connection is sending. It is deleted when the connection ends."""

    def __enter__(self) -> Self:
        self._cleanup = ExitStack()
        self._path: Path | None = None
        return self

    def __exit__(self, *_: object) -> None:
        self._discard()

    def append(self, data: bytes, offset: int, size: int) -> None:
        """A piece at offset 0 starts a new file, of `size` bytes in all."""
        _require_within_limit(max(size, offset + len(data)), "restore")
        try:
            if offset == 0:
                self._discard()
                self._path = Path(self._cleanup.enter_context(TemporaryDirectory())) / "upload"
                self._path.touch()
            received = self._path.stat().st_size if self._path else 0
            if self._path is None or offset != received:
                raise Refusal("bad_field", f"The next piece has `offset` {received}.")
            with self._path.open("ab") as file:
                file.write(data)
        except OSError as error:
            self._discard()
            cause = f"The server has nowhere to put the file: {error.strerror}."
            raise Refusal("storage_failed", cause) from None

    def restore_to(self, store: Store) -> Restored:
        """Add the tables that the store lacks, or none of them."""
        if self._path is None:
            raise Refusal("missing_input", "Upload a backup first.")
        try:
            return _restore(self._path, store)
        except UnicodeError:
            raise Refusal("bad_file", "That is not a Holotable backup or export.") from None
        finally:
            self._discard()

    def _discard(self) -> None:
        self._cleanup.close()
        self._path = None


def _restore(path: Path, store: Store) -> Restored:
    def is_new(header: Header) -> bool:
        return not store.has_table(header.table)

    if is_database(path):
        raise Refusal(
            "bad_file", "That is a database, not a backup. Serve it with `holotable serve --db`."
        )
    with TemporaryStore() as scratch:
        if kind_of(lines_in(path)) == "backup":
            headers = archives.read_backup(scratch, lines_in(path), wanted=is_new)
        else:
            export = Export(partial(lines_in, path))
            headers = [export.header]
            if is_new(export.header):
                archives.read_export(scratch, export)
        scratch.copy_to(store)
        return Restored(
            [each.name for each in headers if scratch.has_table(each.table)],
            [each.name for each in headers if not scratch.has_table(each.table)],
        )


def _next_chunk(lines: Iterator[bytes]) -> bytes:
    return b"".join(islice(lines, _LINES_IN_A_CHUNK))


def _require_within_limit(size: int, command: str) -> None:
    if size > BACKUP_BYTES:
        raise Refusal(
            "too_large",
            f"The lobby takes a backup of up to {BACKUP_BYTES // MEGABYTE:,} MB. "
            f"For a larger one, run `holotable {command}` on the server.",
        )
