import pytest

from holotable.server.live.lobby import Host
from holotable.server.transport.webhook_sender import sending_webhooks
from tests.browsers import expect
from tests.discord import TOKEN, mock_discord
from tests.servers import serving

HOST = Host("the-token-of-the-host")


@pytest.fixture
async def table(db):
    async with serving(db, host=HOST) as served, sending_webhooks(served.registry):
        yield served


async def test_the_host_posts_a_scene_to_discord_from_a_phone(table, browser):
    gm = await table.sit("gm")
    await gm.do("open_scene", scene="cantina", name="The Cantina", characters=["oren"])
    host = await browser.visitor(HOST.link(table.url), width=390)
    received = []
    host.page.on("websocket", lambda socket: socket.on("framereceived", received.append))
    await host.page.reload()

    async def open_dialog():
        await host.press("More for Test")
        await host.pick("Post to Discord")

    with mock_discord() as discord:
        await open_dialog()
        await host.fill({"Webhook URL": "discord.example", "What to post": ["The Cantina"]})
        await host.press("Start posting")
        await expect(host.dialog).to_contain_text("starts with https://")
        await host.submit({"Webhook URL": discord.address})
        await discord.has((await gm.do("roll_dice", character="oren", dice="1d6"))["seq"])
    assert f"<{host.page.url.partition('#')[0]}#table={table.id}&entry=" in discord.posted[0]

    await open_dialog()
    await expect(host.dialog).to_contain_text("The Cantina: ")
    assert await host.faults() == []
    await host.press("Remove the webhook of The Cantina")
    await expect(host.button("Remove the webhook of The Cantina")).to_be_hidden()
    assert received
    assert TOKEN not in str(received)
