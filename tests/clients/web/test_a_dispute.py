"""A whole dispute by touch: an early roll of a long session is found, checked and corrected."""

from holotable.server.application.table_repository import TableRepository
from tests.browsers import expect
from tests.played import Played

ENTRIES = 2000


def long_session(table):
    """The number of Kira's Shield, which nearly all of the log comes after."""
    played = Played(TableRepository.load(table.registry.store, table.id))
    shield = played.send(
        "use_power", by="alice", character="kira", power="shield", manner="Over the reactor"
    )
    for number in range(played.repository.table.seq, ENTRIES):
        if number % 2:
            played.send("narrate", text=f"The reactor hums, {number}")
        else:
            played.send("roll", character="oren" if number % 4 else "kira")
    return shield.seq


async def phone(browser, table, seat):
    """On localhost, as on https, the page checks the dice for itself."""
    link = table.link(seat).replace("127.0.0.1", "localhost")
    visitor = await browser.visitor(link, width=390, touch=True)
    await expect(visitor.card(ENTRIES)).to_be_attached()
    return visitor


async def test_an_old_roll_is_found_checked_contested_and_corrected(browser, table):
    entry = long_session(table)
    alice, gm = await phone(browser, table, "alice"), await phone(browser, table, "gm")
    await expect(alice.card(entry)).not_to_be_attached()

    await alice.page.get_by_role("navigation").get_by_role("button", name="Log").tap()
    await alice.page.get_by_label("Search the log").tap()
    await alice.page.keyboard.type("shield reactor")
    await expect(alice.cards).to_have_count(1)
    await expect(alice.card(entry)).to_contain_text("≤ 65")

    await alice.button(f"Check entry {entry}").tap()
    await alice.button("Reveal the seed and check").tap()
    await expect(alice.dialog).to_contain_text("This checks out.")
    await expect(alice.dialog).to_contain_text(f"from entry 1 to entry {ENTRIES + 1}")
    await expect(alice.dialog).to_contain_text("This browser worked out")
    await alice.button("Close").tap()

    await alice.button(f"Contest entry {entry}").tap()
    await alice.field("Correct").tap()
    await expect(alice.field("Power").locator(":checked")).to_have_text("Shield")
    # The form may scroll the second field to where the first was. Taps apart are no double tap.
    for field, text, x in [("Modifier", "10", 20), ("Reason", "I stood in the nexus", 150)]:
        await alice.field(field).tap(position={"x": x, "y": 10})
        await alice.page.keyboard.type(text)
    await expect(alice.field("Modifier")).to_have_value("10")
    await alice.button("Contest").tap()
    await expect(alice.card(entry)).to_contain_text("Contested")

    await gm.page.get_by_role("navigation").get_by_role("button", name="Log").tap()
    await gm.button("Review").tap()
    await expect(gm.dialog).to_contain_text("against 75")
    await gm.button("Commit").tap()
    await expect(alice.card(entry).locator(".roll").first).to_contain_text("≤ 75")
    await expect(alice.card(entry)).not_to_contain_text("Contested")
    await expect(gm.cards.last).to_contain_text(f"The contest of entry {entry} is upheld.")
