"""Following each table's log from a stored position, and posting it to the table's webhooks.

A server claims each message by writing the next `Delivery`, which the database lets only one
server do. If it dies holding the claim, another takes over once the row has stood still for longer
than a post can take. So a message is never lost, and is repeated only if its reply was.
"""

import asyncio
import logging
import secrets
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from time import monotonic, time

import httpx
from msgspec.structs import replace

from holotable.domain.log.hash_chain import Damaged
from holotable.domain.refusal import Refusal
from holotable.projections.audit.announcements import Announcement, next_announcement
from holotable.server.application.webhooks import Setting, Source, Webhooks
from holotable.server.live.registry import TableRegistry
from holotable.server.storage.rows import Row, delivery_stream
from holotable.server.storage.store import Conflict
from holotable.server.storage.webhooks import Delivery
from holotable.server.transport import discord

ROUND_SECONDS = 1.0
CLAIM_SECONDS = 3 * discord.TIMEOUT_SECONDS  # a message and its stand-in, with time to spare
LONGEST_RETRY_SECONDS = 300.0

logger = logging.getLogger("holotable")


@asynccontextmanager
async def sending_webhooks(registry: TableRegistry) -> AsyncIterator[None]:
    """Post until the block ends. A message that is on its way is finished first."""
    stop = asyncio.Event()
    rounds = asyncio.create_task(_make_rounds(registry, stop))
    try:
        yield
    finally:
        stop.set()
        await rounds


async def _make_rounds(registry: TableRegistry, stop: asyncio.Event) -> None:
    """Each webhook has a task of its own, so that a slow one holds up no other."""
    webhooks, senders = Webhooks(registry.store), dict[Source, _Sender]()
    client: httpx.AsyncClient | None = None  # slow to make, so not until there is a webhook
    async with AsyncExitStack() as stack, asyncio.TaskGroup() as tasks:
        while not stop.is_set():
            with suppress(Refusal):  # the registry reports a lost database
                settings = await asyncio.to_thread(webhooks.current)
                for source in settings.keys() - senders.keys():
                    client = client or await stack.enter_async_context(
                        await asyncio.to_thread(discord.new_client)
                    )
                    senders[source] = _Sender(registry, client)
                    tasks.create_task(senders[source].run(stop))
                for source, sender in senders.items():
                    sender.setting = settings.get(source)
            await _rest(stop, ROUND_SECONDS)


async def _rest(stop: asyncio.Event, seconds: float) -> None:
    with suppress(TimeoutError):
        await asyncio.wait_for(stop.wait(), seconds)


class _Sender:
    def __init__(self, registry: TableRegistry, client: httpx.AsyncClient) -> None:
        self.setting: Setting | None = None  # None while the webhook is removed
        self._registry = registry
        self._store = registry.store
        self._client = client
        self._name = secrets.token_hex(8)
        self._watched = 0, monotonic()  # the latest delivery's version, and when it was first seen
        self._complaint = ""

    async def run(self, stop: asyncio.Event) -> None:
        while not stop.is_set():
            moved = False
            try:
                moved = self.setting is not None and await self._step(self.setting)
            except Conflict:
                pass  # another server has it in hand
            except Exception as error:  # it must not end the task, or fill the log
                cause = str(error) if isinstance(error, Refusal | Damaged) else type(error).__name__
                self._complain(f"It is held up: {cause}")
            if not moved:
                await _rest(stop, ROUND_SECONDS)

    async def _step(self, setting: Setting) -> bool:
        """Post the next message if one is due, and say whether the position has moved."""
        table, scene = setting.webhook.table, setting.webhook.scene
        version, stored = await asyncio.to_thread(self._store.delivery, table, scene)
        delivery = setting.own(stored)
        if self._claimed(version, stored) or stored.setting > setting.version:
            return False
        if delivery.stopped or time() < delivery.not_before:
            return False
        if await asyncio.to_thread(self._store.last_seq, table) <= delivery.after:
            return False

        async def record(step: int, delivery: Delivery) -> None:
            row = Row(delivery_stream(table, scene), version + step, delivery)
            await asyncio.to_thread(self._store.write, [row])

        news = await self._next(setting, delivery.after)
        if delivery.messages >= len(news.messages):
            await record(1, Delivery(news.entry, setting=setting.version))
            return True
        delivery = replace(delivery, after=news.entry - 1, sender=self._name)
        await record(1, delivery)
        reply = await self._post(setting, news, delivery.messages)
        await record(2, _after(delivery, reply, len(news.messages)))
        self._tell(reply)
        return reply.outcome == "posted"

    def _claimed(self, version: int, delivery: Delivery) -> bool:
        """Whether another server may still be posting. It compares no two machines' clocks."""
        if self._watched[0] != version:
            self._watched = version, monotonic()
        recent = monotonic() - self._watched[1] < CLAIM_SECONDS
        return recent and delivery.sender not in (None, self._name)

    async def _next(self, setting: Setting, after: int) -> Announcement:
        webhook = setting.webhook
        live_table = await self._registry.live_table(webhook.table)
        if live_table.repository.table.seq <= after:
            await live_table.follow()
        history = live_table.repository.history
        return await asyncio.to_thread(
            next_announcement, history, after, webhook.scene, webhook.page, webhook.table
        )

    async def _post(self, setting: Setting, news: Announcement, index: int) -> discord.Reply:
        """A message that is refused, by a word filter say, must not hold up all the rest."""
        address = setting.webhook.address
        assert address, "a webhook that has been removed has no setting"
        reply = await discord.post(self._client, address, news.messages[index])
        if reply.outcome != "bad_message":
            return reply
        if reply.wait:
            await asyncio.sleep(min(reply.wait, discord.TIMEOUT_SECONDS / 2))
        return await discord.post(self._client, address, news.stand_in)

    def _tell(self, reply: discord.Reply) -> None:
        if reply.outcome == "posted":
            self._complaint = ""
        elif reply.outcome != "try_again":
            self._complain(f"{reply.problem} It has stopped until its address is set again.")
        elif not reply.wait:
            self._complain(f"{reply.problem} It will be tried again.")

    def _complain(self, complaint: str) -> None:
        if self.setting and complaint != self._complaint:
            logger.warning("A webhook of table %s: %s", self.setting.webhook.table, complaint)
        self._complaint = complaint


def _after(delivery: Delivery, reply: discord.Reply, messages: int) -> Delivery:
    """Where a reply leaves a delivery, whose entry has so many messages."""
    if reply.outcome == "posted":
        whole, posted = divmod(delivery.messages + 1, messages)
        not_before = time() + reply.wait if reply.wait else 0
        return Delivery(delivery.after + whole, posted, None, not_before, delivery.setting)
    backoff = min(ROUND_SECONDS * 2 ** min(delivery.failures, 20), LONGEST_RETRY_SECONDS)
    return replace(
        delivery,
        sender=None,
        not_before=time() + (reply.wait or backoff),
        problem=reply.problem,
        failures=delivery.failures + 1,
        stopped=reply.outcome != "try_again",
    )
