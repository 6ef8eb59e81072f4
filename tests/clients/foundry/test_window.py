from tests.browsers import Visitor, expect

# What Firefox does to every element that moves to another window, before it calls the element back.
LOSE_PROTOTYPES = """() => {
    const walk = (root) => {
        for (const element of root.querySelectorAll("*")) {
            if (!element.shadowRoot) continue;
            walk(element.shadowRoot);
            Object.setPrototypeOf(element, HTMLElement.prototype);
        }
    };
    const table = foundry.applications.instances.get("holotable-window");
    walk(table.element);
    table.detachWindow();
}"""


async def test_the_table_goes_on_in_a_detached_window(world):
    await world.gm.do("add_character", character="kira", name="Kira")
    gm = await world.seat("gm", generation=14)
    await expect(gm.party).to_contain_text("Kira")
    async with gm.page.expect_popup() as opened:
        await gm.run(LOSE_PROTOTYPES)
    detached = Visitor(await opened.value)
    await world.gm.do("add_character", character="oro", name="Oro")
    await detached.select("Oro")
    await detached.say("The hatch opens.")
    await expect(detached.cards.last).to_contain_text("The hatch opens.")
