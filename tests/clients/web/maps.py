"""What a person does on a map, and a D6 table to do it at."""

from holotable.server.application.table_repository import TableRepository
from holotable.server.plugins import load_plugin
from tests.browsers import expect

DASH = {
    "skills": {"blaster": "5D", "grenade": "4D"},
    "weapon": "blaster-pistol",
}
KIRA = {
    "force_sensitive": True,
    "skills": {"control": "8D", "sense": "8D", "alter": "8D"},
    "powers": ["life-detection", "telekinesis"],
}

_SCREEN_POINT = """(world, [x, y]) => {
    const point = new DOMPoint(x, y).matrixTransform(world.getScreenCTM());
    return [point.x, point.y];
}"""


async def set_dock(table):
    """The GM's own connection. Alice plays Dash and Bob Kira; there are four troopers."""
    repository, token = TableRepository.create(table.registry.store, load_plugin("d6"), "Dock", {})
    table.id, table.tokens = repository.id, {"gm": token}
    gm = await table.sit("gm")
    await gm.do("add_character", character="dash", name="Dash", sheet=DASH)
    await gm.do("add_character", character="kira", name="Kira", sheet=KIRA)
    await gm.do("add_character", character="trooper", name="Trooper", copies=4, npc=True)
    for seat, character in {"alice": "dash", "bob": "kira"}.items():
        invited = await gm.do("invite", seat=seat, characters=[character])
        table.tokens[seat] = invited["result"]["token"]
    return gm


async def set_out(gm):
    """The troopers stand in a square, 2 m apart, with the first 12 m east of Dash."""
    await gm.do("place", character="dash", x=0, y=0)
    await gm.do("place", character="kira", x=0, y=6)
    others = ["trooper-2", "trooper-3", "trooper-4"]
    await gm.do("place_squad", character="trooper-1", others=others, x=12, y=0)


async def position(gm, character):
    point = (await gm.query("state"))["characters"][character]["position"]
    return point["x"], point["y"]


class Map:
    """The board within something. Points are in metres."""

    def __init__(self, within):
        self.page = within.page
        self.board = within.locator(".board")
        self.surface = within.get_by_role("application")
        self.tokens = within.locator(".token")
        self.readout = within.locator(".readout")
        self.tray = within.locator(".tray")

    @classmethod
    def of(cls, visitor):
        return cls(visitor.page.locator("holotable-map"))

    def token(self, name):
        return self.tokens.and_(self.page.get_by_role("button", name=name, include_hidden=True))

    async def shows(self, name, x, y):
        await expect(self.token(name)).to_have_css("translate", f"{x}px {y}px" if y else f"{x}px")

    async def pixel(self, x, y):
        await self.surface.scroll_into_view_if_needed()
        return await self.surface.locator("> g").evaluate(_SCREEN_POINT, [x, y])

    async def scale(self):
        """In pixels to the metre."""
        return (await self.pixel(1, 0))[0] - (await self.pixel(0, 0))[0]

    async def click(self, x, y):
        await self.page.mouse.click(*await self.pixel(x, y))

    async def tap(self, x, y):
        await self.page.touchscreen.tap(*await self.pixel(x, y))

    async def hold(self, start, end):
        """Press the mouse at one point and move it to another."""
        await self.page.mouse.move(*await self.pixel(*start))
        await self.page.mouse.down()
        await self.page.mouse.move(*await self.pixel(*end), steps=3)

    async def drag(self, start, end):
        await self.hold(start, end)
        await self.page.mouse.up()

    async def swipe(self, *fingers):
        """Each finger goes from one pixel to another."""
        session = await self.page.context.new_cdp_session(self.page)

        async def touch(kind, part):
            points = [
                {"id": n, "x": x + (to_x - x) * part, "y": y + (to_y - y) * part}
                for n, ((x, y), (to_x, to_y)) in enumerate(fingers)
            ]
            await session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

        await touch("touchStart", 0)
        for part in (0.25, 0.5, 0.75, 1):
            await touch("touchMove", part)
        await session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
