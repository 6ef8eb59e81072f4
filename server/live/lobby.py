"""What the host can do, and nobody else: look after the tables of a server, and their backup."""

import asyncio
import hmac
import logging
from collections.abc import Awaitable, Callable, Mapping
from typing import NamedTuple
from urllib.parse import quote

from msgspec.structs import asdict

from holotable.domain.refusal import Refusal
from holotable.projections.views.ruleset import describe
from holotable.server import protocol
from holotable.server.addresses import is_local, network_addresses
from holotable.server.application.qr_codes import qr_code
from holotable.server.application.queries.text import TextQuery
from holotable.server.application.seats import first_gm, seat_host, send_as_gm
from holotable.server.application.summaries import Summaries
from holotable.server.application.table_repository import TableRepository
from holotable.server.application.webhooks import TableWebhooks, Webhooks
from holotable.server.live.backups import Upload, send_backup
from holotable.server.live.client import Connection
from holotable.server.plugins import load_plugin, working_plugins
from holotable.server.protocol import Answer, ListedTable, SeatLink, encode, seat_link
from holotable.server.storage.secrets import hash_token
from holotable.server.storage.store import Store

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
        self._summaries = Summaries(store)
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

    async def attend(
        self, connection: Connection, upload: Upload, message: protocol.ClientMessage
    ) -> None:
        result: object = None
        match message:
            case protocol.Query(_, TextQuery() as query):
                connection.send(encode(Answer(message.id, await asyncio.to_thread(query.read))))
                return
            case protocol.CreateTable():
                result = await asyncio.to_thread(self._create, message, connection.base_url)
            case protocol.OpenTable():
                result = await asyncio.to_thread(self._open, message, connection.base_url)
            case protocol.ChangeTable():
                await asyncio.to_thread(self._change, message)
            case protocol.ListWebhooks() | protocol.SetWebhook():
                result = await asyncio.to_thread(self._webhooks, message, connection.base_url)
            case protocol.DownloadBackup():
                result = await send_backup(self._store, connection, message.id)
            case protocol.UploadBackup(_, size, offset, data):
                await asyncio.to_thread(upload.append, data, offset, size)
                connection.send(encode(Answer(message.id, None)))
                return
            case protocol.RestoreBackup():
                result = await asyncio.to_thread(upload.restore_to, self._store)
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

        tables = [ListedTable(**asdict(t), links=links(t.table)) for t in self._summaries.all()]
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

    def _open(self, wanted: protocol.OpenTable, url: str) -> SeatLink:
        repository = TableRepository.load(self._store, wanted.table)
        if wanted.token and (seat := repository.seat_for(hash_token(wanted.token))) and seat.is_gm:
            return _link(url, wanted.table, seat.name, wanted.token)
        return _link(url, wanted.table, *seat_host(repository))

    def _change(self, wanted: protocol.ChangeTable) -> None:
        if wanted.name is None and wanted.archived is None:
            raise Refusal("missing_input", "Give a new `name`, or `archived`.")
        repository = TableRepository.load(self._store, wanted.table)
        if wanted.name and wanted.name.strip() != repository.table.name:
            send_as_gm(repository, {"type": "rename_table", "name": wanted.name})
        if wanted.archived not in (None, repository.table.record.archived):
            tag = "archive_table" if wanted.archived else "unarchive_table"
            send_as_gm(repository, {"type": tag})

    def _webhooks(self, wanted: protocol.WebhookRequest, url: str) -> TableWebhooks:
        webhooks = Webhooks(self._store)
        repository = TableRepository.load(self._store, wanted.table)
        if isinstance(wanted, protocol.SetWebhook):
            if wanted.address is None:
                webhooks.remove(repository, wanted.scene)
            else:
                webhooks.set(repository, wanted.scene, wanted.address, url)
        return webhooks.of_table(repository)


def _link(base_url: str, table: str, seat: str, token: str) -> SeatLink:
    url = seat_link(base_url, table, token)
    return SeatLink(table, seat, token, url, qr_code(url))
