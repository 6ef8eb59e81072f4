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
        await gm.page.get_by_role("searchbox").fill("Égide")
        await expect(gm.button("Égide")).to_be_visible()
