"""The AGE and D100 demos start on the map, and their powers use it."""

import re

from tests.browsers import expect
from tests.clients.web.maps import Map


async def test_a_push_moves_the_token(demo_seat):
    gm = await demo_seat("Ambush at Docking Bay 12", "GM")
    await gm.select("Master Tavik")
    await gm.page.get_by_role("button", name=re.compile("^Force Push")).first.click()
    await Map(gm.dialog).click(8, -4)
    await gm.enter_dice("6 5 4")
    await gm.submit({"Spaces": 2, "Free": True})
    await Map.of(gm).shows("Trooper 1", 10.4, -5.8)  # 3 m more, along a 3-4-5 triangle


async def test_a_player_aims_an_area_at_a_spot(demo_seat):
    kira = await demo_seat("Embers of Dantooine", "Kira's player")
    await kira.page.get_by_role(
        "button", name=re.compile("^Force Lightning: an area")
    ).first.click()
    await Map(kira.dialog).click(8, 1)
    await expect(kira.dialog).to_contain_text("In the area: Sith Acolyte 1, Sith Acolyte 2.")
    await kira.submit()
    card = kira.cards.filter(has_text="Force Lightning")
    await expect(card).to_contain_text("Sith Acolyte 2")
