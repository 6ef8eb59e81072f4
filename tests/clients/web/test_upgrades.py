from holotable.domain.rulesets.d100 import D100
from tests.browsers import expect


async def test_the_gm_is_offered_corrected_powers_and_takes_them(seat, monkeypatch):
    [starter] = D100.starter_packs
    monkeypatch.setattr(D100, "starter_packs", (starter.replace('"Shield"', '"Ward"'),))
    gm, alice = await seat("gm", width=390), await seat("alice")
    await gm.press("See what changes")
    await expect(gm.page.locator("dialog")).to_contain_text("Name: Shield → Ward")
    await expect(alice.button("See what changes")).to_have_count(0)
    await gm.submit()
    await expect(gm.button("See what changes")).to_have_count(0)
    await expect(alice.page.locator("holotable-actions")).to_contain_text("Ward")
