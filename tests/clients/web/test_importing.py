import json

from holotable.server.application.table_repository import TableRepository
from holotable.server.plugins import load_plugin
from holotable.server.protocol import seat_link
from tests.actors import ACTORS, actor, item
from tests.browsers import expect


async def test_an_actor_is_previewed_added_and_updated(table, browser, tmp_path):
    repository, token = TableRepository.create(
        table.registry.store, load_plugin("d6"), "Imports", {}
    )
    gm = await browser.visitor(seat_link(table.url, repository.id, token))

    async def choose(content):
        (tmp_path / "actor.json").write_bytes(content)
        await gm.field("The actor's file").set_input_files([])
        await gm.field("The actor's file").set_input_files(tmp_path / "actor.json")

    await gm.press("Import from Foundry")
    for content, cause in [
        (b"Sela", "not one JSON document"),
        (b" " * (20 * 2**20 + 1), "larger than the limit of 20 MiB"),
        (b'{"name": "Cantina", "walls": [1]}', "a Foundry scene"),
        ((ACTORS / "age-adept.json").read_bytes(), "This table plays Star Wars D6"),
    ]:
        await choose(content)
        await expect(gm.dialog.get_by_role("alert")).to_contain_text(cause)

    jedi = actor("od6s-jedi") | {"img": "A" * 3_000_000}
    jedi["system"]["background"]["content"] *= 100_000
    await choose(json.dumps(jedi, ensure_ascii=False).encode("utf-16"))
    await expect(gm.dialog.get_by_role("row", name="Skills: Control")).to_contain_text("3D+2")
    await expect(gm.dialog).to_contain_text("Weather Sense")
    assert await gm.faults() == []
    await expect(gm.party).to_contain_text("Nobody is here yet")
    await gm.submit()
    await expect(gm.pool("Character Points")).to_have_text("11")

    item(jedi, "Dodge")["system"]["base"] = 4
    jedi["system"]["characterpoints"]["value"] = 7
    await gm.press("Import from Foundry")
    await choose(json.dumps(jedi).encode("utf-8-sig"))
    rows = ["What differsNowAfter", "Skills: Dodge4D+14D+2", "Character Points now117"]
    await expect(gm.dialog.get_by_role("row")).to_have_text(rows)
    await gm.submit()
    await expect(gm.pool("Character Points")).to_have_text("7")

    for name in ("Dock Guard", "Dock Guard 2"):  # an NPC imported again is another of its kind
        await gm.press("Import from Foundry")
        await choose((ACTORS / "od6s-old-npc.json").read_bytes())
        await expect(gm.dialog).to_contain_text("Guessed or left out")
        await gm.submit()
        await expect(gm.party).to_contain_text(name)


async def test_a_large_actor_is_read_right_or_refused(table, browser, tmp_path):
    repository, token = TableRepository.create(table.registry.store, load_plugin("d6"), "Big", {})
    gm = await browser.visitor(seat_link(table.url, repository.id, token))
    for encoding in ("utf-8", "utf-16", "cp1252"):
        await gm.press("Import from Foundry")
        name = f"Zoë “Ash” {encoding}"
        jedi = actor("od6s-jedi") | {"name": name, "img": "A" * 800_000}
        file = tmp_path / f"{encoding}.json"
        file.write_bytes(json.dumps(jedi, ensure_ascii=False).encode(encoding))
        await gm.field("The actor's file").set_input_files(file)
        if encoding != "cp1252":
            await expect(gm.dialog).to_contain_text(name)
            await gm.submit()
    await expect(gm.dialog.get_by_role("alert")).to_contain_text("must be UTF-8")
