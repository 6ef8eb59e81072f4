import asyncio
import sys

import pytest

from tests.browsers import expect, take_seat
from tests.servers import PATIENCE


@pytest.fixture
def seat(table, browser):
    """Open a seat's link in a browser of its own, and wait for the log."""

    async def sit(name, **window):
        visitor = await browser.visitor(table.link(name), **window)
        await expect(visitor.cards.first).to_be_attached()
        return visitor

    return sit


@pytest.fixture
def phone(seat):
    """The same on a phone, with the log in front."""

    async def sit(name):
        visitor = await seat(name, width=390)
        await visitor.page.get_by_role("navigation").get_by_role("button", name="Log").click()
        return visitor

    return sit


@pytest.fixture
async def host_link():
    command = "-m", "holotable", "demo", "--port", "0", "--no-browser"
    demo = await asyncio.create_subprocess_exec(
        sys.executable, *command, stdout=asyncio.subprocess.PIPE
    )
    try:
        async with asyncio.timeout(4 * PATIENCE):
            link = await anext(line async for line in demo.stdout if b"#host=" in line)
        yield link.decode().split()[-1]
    finally:
        demo.terminate()
        await demo.communicate()


@pytest.fixture
def demo_seat(browser, host_link):
    """Take a seat at one of the demo's tables."""

    async def sit(table, name, **window):
        return await take_seat(await browser.visitor(host_link, **window), table, name)

    return sit
