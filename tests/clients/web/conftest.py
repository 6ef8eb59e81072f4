import pytest

from tests.browsers import expect


@pytest.fixture
def seat(table, browser):
    """Open a seat's link in a browser of its own, and wait for the log."""

    async def sit(name, **window):
        visitor = await browser.visitor(table.link(name), **window)
        await expect(visitor.cards.first).to_be_attached()
        return visitor

    return sit
