import asyncio
from contextlib import AsyncExitStack

import pytest

from holotable.server.application.table_repository import TableRepository
from holotable.server.live.registry import TableRegistry
from holotable.server.plugins import load_plugin
from holotable.server.storage.open import open_store
from holotable.server.transport.config import ListenConfig
from holotable.server.transport.listener import listening
from tests.clients.foundry.worlds import World, hosting
from tests.foundry_modules import install
from tests.servers import Served


@pytest.fixture
def ruleset():
    return "d6"


@pytest.fixture
async def world(browser, db, ruleset, tmp_path):
    """A world with the module installed, and a table that seats the GM and alice."""
    async with AsyncExitStack() as stack:
        store = stack.enter_context(open_store(str(db)))
        repository, token = TableRepository.create(
            store, load_plugin(ruleset), "Test", {"entered_dice": True}
        )
        registry = await stack.enter_async_context(TableRegistry(store, 0))
        url = await stack.enter_async_context(listening(registry, ListenConfig(port=0)))
        served = Served(url, repository.id, {"gm": token}, stack)
        gm = await served.sit("gm")
        served.tokens["alice"] = (await gm.do("invite", seat="alice"))["result"]["token"]
        await asyncio.to_thread(install, url, tmp_path / "foundry")
        origin = stack.enter_context(hosting(tmp_path / "foundry"))
        world = World(browser, served, ruleset, gm, origin)
        yield world
        await world.end()
