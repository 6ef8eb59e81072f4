"""The host's limit on the size of a table."""

import asyncio

from holotable.domain.commands.seats import Reissue, Revoke
from holotable.domain.commands.sessions import EndSession
from holotable.domain.plugin.command import Command
from holotable.domain.refusal import Refusal
from holotable.projections.export import encode_line
from holotable.server.application.table_repository import TableRepository

MEGABYTE = 1_000_000

# The GM of a full table must still be able to shut someone out, and to reveal the session's seed.
_URGENT = Revoke, Reissue, EndSession
ROOM_FOR_URGENT = MEGABYTE


class Quota:
    """It counts the bytes that a table's entries take in a whole export."""

    def __init__(self, repository: TableRepository, most_bytes: int) -> None:
        self._repository = repository
        self._most = most_bytes
        self._bytes = 0
        self._counted = 0  # entries

    async def require_room(self, command: Command) -> None:
        await asyncio.to_thread(self._count)
        if self._bytes >= self._most + (ROOM_FOR_URGENT if isinstance(command, _URGENT) else 0):
            raise Refusal(
                "quota_exceeded",
                f"This table has used the {self._most / MEGABYTE:g} MB that its host allows. "
                "It can still be read and exported. Ask the host for more room.",
            )

    def _count(self) -> None:
        repository = self._repository
        for sealed in repository.store.sealed(repository.id, self._counted, repository.table.seq):
            self._bytes += len(encode_line(sealed))
            self._counted = sealed.seq
