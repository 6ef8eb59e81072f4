"""Letting phones in, from a computer that is on more than one network."""

from playwright.async_api import expect

from holotable.server.addresses import NetworkAddress
from holotable.server.live import lobby
from holotable.server.live.lobby import Host
from holotable.server.transport import listener
from tests.platforms import needs_loopback_range
from tests.servers import serving

HOST = Host("a-host-token-for-tests")


@needs_loopback_range
async def test_the_host_changes_the_address_in_links(browser, db, monkeypatch):
    # Links to loopback count as local, so these addresses are said not to be.
    ours = [NetworkAddress("127.0.0.2", "Ethernet"), NetworkAddress("127.0.0.3", "Wi-Fi")]
    monkeypatch.setattr(lobby, "is_local", lambda url: "127.0.0.1" in url or ".test" in url)
    monkeypatch.setattr(listener, "is_local", lambda url: True)  # as the browser's .test name is
    monkeypatch.setattr(listener, "network_address", lambda: "127.0.0.2")
    for module in (lobby, listener):
        monkeypatch.setattr(module, "network_addresses", lambda: ours)
    async with serving(db, host=HOST) as table:
        host = await browser.visitor(HOST.link(table.url), width=390)
        await host.press("Open to this network")
        await expect(host.page.get_by_text("Invite links point to")).to_contain_text("127.0.0.2")
        await host.press("Change address")
        await host.dialog.get_by_label("Network").select_option(label="127.0.0.3 (Wi-Fi)")
        await host.press("Use it")
        await expect(host.page.get_by_text("Invite links point to")).to_contain_text("127.0.0.3")
