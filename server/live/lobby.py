"""What the host can do, and nobody else: list, create and open the tables of a server."""

import asyncio
import hmac
import logging
import secrets
from collections.abc import Awaitable, Callable, Mapping
from itertools import chain, count
from typing import NamedTuple
from urllib.parse import quote

from holotable.domain.engine.decide import Request
from holotable.domain.refusal import Refusal
from holotable.projections.views.ruleset import describe
from holotable.server import protocol
from holotable.server.addresses import is_local, network_addresses
from holotable.server.application.qr_codes import qr_code
from holotable.server.application.queries.text import TextQuery
from holotable.server.application.seats import first_gm
from holotable.server.application.table_repository import TableRepository
from holotable.server.live.client import Connection
from holotable.server.plugins import load_plugin, working_plugins
from holotable.server.protocol import Answer, ListedTable, SeatLink, encode, seat_link
from holotable.server.storage.secrets import hash_token
from holotable.server.storage.store import Store

HOST_SEAT = "host"

logger = logging.getLogger("holotable")


class Host(NamedTuple):
    """Whoever started the server."""

    token: str
    demo_tokens: Mapping[str, Mapping[str, str]] | None = None  # by table, then by seat

    def link(self, base_url: str) -> str:
        return f"{base_url.rstrip('/')}/#host={quote(self.token, safe='')}"


class Lobby:
    def __init__(
        self, store: Store, host: Host, open_to_network: Callable[[str | None], Awaitable[None]]
    ) -> None:
        self._store = store
        self._host = host
        self._open_to_network = open_to_network

    def admit(self, token: str) -> None:
        if not hmac.compare_digest(hash_token(token), hash_token(self._host.token)):
            raise Refusal(
                "bad_token",
                "That host link is wrong, or is from before the server last started. "
                "Open the one that it printed this time.",
            )

    async def show(self, connection: Connection) -> None:
        connection.send(encode(await asyncio.to_thread(self._overview, connection.base_url)))

    async def attend(self, connection: Connection, message: protocol.ClientMessage) -> None:
        result: SeatLink | None = None
        match message:
            case protocol.Query(_, TextQuery() as query):
                connection.send(encode(Answer(message.id, await asyncio.to_thread(query.read))))
                return
            case protocol.CreateTable():
                result = await asyncio.to_thread(self._create, message, connection.base_url)
            case protocol.OpenTable(_, table):
                result = await asyncio.to_thread(self._seat_host, table, connection.base_url)
            case protocol.OpenToNetwork(_, address):
                await self._open_to_network(address)
            case _:
                raise Refusal(
                    "bad_frame", f"The lobby is not a table, and takes no {message.tag()}."
                )
        try:
            await self.show(connection)
        except Exception:  # the request has taken effect, and its answer may hold the only token
            logger.exception("The lobby could not be listed")
        connection.send(encode(Answer(message.id, result)))

    def _overview(self, url: str) -> protocol.Lobby:
        demo = self._host.demo_tokens

        def links(table: str) -> list[SeatLink]:
            return [_link(url, table, *each) for each in (demo or {}).get(table, {}).items()]

        tables = [
            ListedTable(t.table, t.name, t.ruleset, self._store.last_seq(t.table), links(t.table))
            for t in self._store.tables()
        ]
        games = [describe(plugin) for plugin in working_plugins()]
        return protocol.Lobby(
            games, tables, url, is_local(url), demo is not None, network_addresses()
        )

    def _create(self, wanted: protocol.CreateTable, url: str) -> SeatLink:
        plugin = load_plugin(wanted.ruleset)
        repository, token = TableRepository.create(
            self._store, plugin, wanted.name, wanted.options, wanted.packs
        )
        return _link(url, repository.id, first_gm(repository).name, token)

    def _seat_host(self, table: str, url: str) -> SeatLink:
        """It goes into the log like any invitation, so a table knows when the host has come in."""
        repository = TableRepository.load(self._store, table)
        seats = repository.table.record.seats
        names = chain([HOST_SEAT], (f"{HOST_SEAT} {n}" for n in count(2)))
        seat = next(name for name in names if name not in seats or seats[name].is_gm)
        command = {"type": "reissue"} if seat in seats else {"type": "invite", "role": "gm"}
        request = Request(secrets.token_hex(16), {**command, "seat": seat})
        token = repository.submit(first_gm(repository), request).token
        assert token, "both commands make one"
        return _link(url, table, seat, token)


def _link(base_url: str, table: str, seat: str, token: str) -> SeatLink:
    url = seat_link(base_url, table, token)
    return SeatLink(table, seat, token, url, qr_code(url))
