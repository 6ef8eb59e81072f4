import os

from holotable.server.live.lobby import Host
from tests.browsers import expect
from tests.servers import serving

PACK = '[pack]\r\nname = "House"\r\nruleset = "d100"\r\n[powers.shield]\r\nname = "Égide"\r\n'


async def test_a_new_table_takes_a_pack_saved_as_windows_1252(browser, db):
    host = Host("the-token-of-the-host")
    async with serving(db, host=host) as served:
        gm = await browser.visitor(host.link(served.url))
        await gm.press("New table")
        await gm.dialog.get_by_role("radio", name="D100 Force Use").check()
        await gm.dialog.get_by_text("Options and packs").click()
        await gm.field("Packs").set_input_files(
            {"name": "house.toml", "mimeType": "text/plain", "buffer": PACK.encode("cp1252")}
        )
        await gm.fill({"Name": "Friday"})
        await gm.press("Create table")
        await expect(gm.button("Run the table")).to_be_visible()
        await gm.press("Add character")
        await gm.submit({"Name": "Kira"})
        await gm.page.get_by_label("Search powers and actions").fill("Égide")
        await expect(gm.button("Égide")).to_be_visible()


async def test_a_pack_that_is_mended_on_disk_loads_and_warns_of_lost_powers(table, seat, tmp_path):
    wire, gm, file = await table.sit("gm"), await seat("gm"), tmp_path / "house.toml"
    heading = '[pack]\nname = "House"\nruleset = "d100"\n'
    power = '[powers.spark]\nname = "Spark"\ndiscipline = "shielding"\ncasting = 1\n'
    await wire.do("load_pack", text=heading + power)
    file.write_text("[pack", "utf-8")
    await gm.press("Run the table")
    await gm.pick("Load pack")
    await gm.field("Pack file").set_input_files(file)
    await gm.dialog.locator("[type=submit]").click()
    await expect(gm.dialog.get_by_role("alert")).to_contain_text("TOML")

    file.write_text(heading, "utf-8")
    os.utime(file, (0, 86_400))
    await gm.dialog.locator("[type=submit]").click()
    await expect(gm.dialog.get_by_role("alert")).to_contain_text("Choose it again")
    await gm.field("Pack file").set_input_files(file)
    await gm.submit()
    await expect(gm.dialog).to_contain_text("Kira would lose Spark.")
    await gm.submit()
    await expect(gm.cards.last).to_contain_text("Kira loses Spark")


async def test_another_tables_homebrew_is_kept_beside_the_gms_own(table, seat):
    wire, gm = await table.sit("gm"), await seat("gm")
    hold = {"name": "Hold", "discipline": "shielding", "casting": 1}
    await wire.do("save_powers", powers=[{"fields": hold}])
    theirs = PACK.replace("House", "Homebrew").encode()
    await gm.press("Run the table")
    await gm.pick("Load pack")
    await gm.field("Pack file").set_input_files(
        {"name": "theirs.toml", "mimeType": "text/plain", "buffer": theirs}
    )
    await gm.submit()
    await expect(gm.dialog).to_contain_text("Nothing is lost. It is loaded as Homebrew 2.")
    await gm.field("Keep both").uncheck()
    await expect(gm.dialog).to_contain_text("Your homebrew for Hold would be undone.")
    await gm.submit({"Keep both": True})
    await expect(gm.cards.last).to_contain_text("The pack Homebrew 2 is loaded.")
