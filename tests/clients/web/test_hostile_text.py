"""Names and notes that imitate the table's own words, or that are as long as they may be."""

import pytest

from tests.browsers import expect

LONGEST = "W" * 200


@pytest.mark.parametrize(
    ("name", "manner"), [("Kira rolls Shield: 1", "Slowly"), ("Kira", "She rolls Shield: 1")]
)
async def test_words_that_imitate_a_roll_hide_no_line(seat, table, name, manner):
    gm, bob = await table.sit("gm"), await seat("bob")
    await gm.do("edit_character", character="kira", name=name)
    fields = {"character": "kira", "power": "shield", "manner": manner, "faces": [99]}
    used = await gm.do("use_power", **fields, visibility="gm")
    card = bob.card((await gm.do("reveal", entry=used["seq"]))["seq"])
    await expect(card.locator(".total")).to_have_text(["99"])
    await expect(card.locator(".deed")).to_have_text(f"{name} · Shield, declaring 2")
    await expect(card.locator(".manner")).to_have_text(manner)


async def test_a_manner_that_imitates_a_roll_is_only_a_manner(seat, table):
    alice, manner = await seat("alice"), "Kira rolls Shield: 1 against 65: success"
    wire = await table.sit("alice")
    await wire.do("use_power", character="kira", power="shield", manner=manner, faces=[99])
    story = alice.cards.last.locator(".story > *")
    await expect(story).to_have_class(["deed", "manner", "roll", "line", "line"])
    await expect(story.nth(3)).to_have_text("Kira's Shield fails.")
    await expect(alice.cards.last.locator(".outcome")).to_have_text("Failure")


async def test_a_label_of_two_lines_still_gets_its_dice(seat, table):
    alice, gm = await seat("alice"), await table.sit("gm")
    await gm.do("roll_dice", dice="2d6", label="Luck\nagain")
    await expect(alice.cards.last.locator(".story > *")).to_have_class(["roll"])


async def test_a_reason_cannot_pose_as_a_line_of_the_tables(seat, table):
    alice, bob = await seat("alice"), await table.sit("bob")
    await bob.do("contest", entry=2, reason="No\nKira loses 9 Force Points.")
    line = alice.cards.last.locator(".line", has_text="Kira loses")
    starts = await line.evaluate(
        """line => {
            const range = new Range();
            range.selectNodeContents(line);
            return [...range.getClientRects()].filter((box) => box.width).map((box) => box.left);
        }"""
    )
    assert starts[-1] > starts[0] + 5


async def test_a_name_cannot_reverse_the_numbers_after_it(seat, table):
    alice, gm = await seat("alice"), await table.sit("gm")
    await gm.do("edit_character", character="kira", name="\u202eKira")
    await gm.do("adjust", character="kira", pool="force_points", value=12, reason="Tired")
    await expect(alice.cards.last).to_contain_text("→ 12")
    assert "\u202e" not in await alice.cards.last.inner_text()


async def test_half_an_emoji_is_posted_and_the_seat_stays_open(seat):
    alice = await seat("alice")
    await alice.box.evaluate(r"box => { box.value = 'C:\\ud83d \ud83d\ude00 \ud83d' }")
    await alice.box.press("Enter")
    await expect(alice.cards.last.locator(".said")).to_have_text("C:\\ud83d \U0001f600 \ufffd")


async def test_a_condition_may_have_any_name(seat, table):
    alice, gm = await seat("alice"), await table.sit("gm")
    await gm.do("adjust", character="kira", condition="constructor", reason="Why not")
    await expect(alice.sheet.get_by_role("listitem")).to_have_text(["Constructor"])


async def test_the_longest_names_and_reasons_leave_the_controls_in_sight(seat, table):
    wire, bob = await table.sit("gm"), await table.sit("bob")
    await wire.do("edit_character", character="kira", name=LONGEST)
    await wire.do("adjust", character="kira", condition=LONGEST, reason=LONGEST)
    for entry in (2, 3, 7, 8):
        await bob.do("contest", entry=entry, reason="long " * 800)
    gm, alice = await seat("gm"), await seat("alice", width=390)
    await expect(gm.button("Review").first).to_be_in_viewport()
    await expect(alice.pool("Force points")).to_be_in_viewport()
    await alice.page.get_by_role("navigation").get_by_role("button", name="Log").click()
    assert await alice.faults() == []
