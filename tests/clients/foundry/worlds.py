"""A stand-in Foundry world, whose tabs load the module from the zip that a real server serves."""

import asyncio
import shutil
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from time import monotonic
from urllib.parse import urlsplit

from playwright.async_api import Error

from holotable.server.protocol import seat_link
from tests.actors import actor
from tests.browsers import Visitor, at_home, expect
from tests.servers import PATIENCE

HERE = Path(__file__).parent
LAG = 0.3  # seconds that a card takes to arrive, in which another tab could post it too
SYSTEMS = {"d6": {"id": "od6s", "model": "template"}, "age": {"id": "age-system"}}


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def hosting(folder):
    """Serve the stand-in, and whatever is installed beside it, from an origin of its own."""
    for file in HERE.glob("stand-in*"):
        shutil.copy(file, folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=folder)) as server:
        Thread(target=server.serve_forever, args=[0.02]).start()
        try:
            yield f"http://foundry.test:{server.server_port}"
        finally:
            server.shutdown()


async def until(read, wanted):
    """Wait for something to be so, and show what it was if it never is."""
    deadline = monotonic() + PATIENCE
    while (found := await read()) != wanted:
        assert monotonic() < deadline, f"It is still {found}, not {wanted}"
        await asyncio.sleep(0.03)


class World:
    def __init__(self, browser, served, ruleset, gm, origin):
        self.browser, self.served, self.gm = browser, served, gm
        self.history = []  # every change to the world, which every client can read
        self.system = SYSTEMS[ruleset]  # a test may choose another before it opens a tab
        self._origin = origin
        self._tabs = []
        self._turn = asyncio.Lock()

    def link(self, seat):
        return at_home(seat_link(self.served.url, self.served.id, self.served.tokens[seat]))

    async def open(self, user, generation=13, https=False, beside=None):
        """A tab in a browser of its own, or `beside` another in the same browser."""
        page = await beside.page.context.new_page() if beside else None
        page = page or (await self.browser.visitor()).page
        origin = "https://foundry.test" if https else self._origin
        if https:
            await page.route(f"{origin}/**", self._proxy)
        await page.expose_function("submit", self._submit)
        await page.goto(f"{origin}/stand-in.html")
        async with self._turn:
            setup = {"user": user, "generation": generation, "system": self.system}
            await page.evaluate(
                "async setup => (await import('/stand-in.js')).start(setup)",
                {**setup, "history": self.history},
            )
            self._tabs.append(page)
        return Tab(page)

    async def seat(self, user, **options):
        tab = await self.open(user, **options)
        await tab.chat("/holo")
        await tab.submit({"Invite link": self.link(user)})
        await tab.connected()
        return tab

    async def close(self, tab):
        async with self._turn:
            self._tabs.remove(tab.page)
            await tab.page.close()

    async def end(self):
        """Close every tab, with no change half delivered."""
        async with self._turn:
            while self._tabs:
                await self._tabs.pop().close()

    async def character(self, key):
        return (await self.gm.query("state"))["characters"].get(key)

    async def commands(self, *kinds):
        """Which of these commands stand in the log, in order."""
        cards = (await self.gm.query("history", limit=200))["entries"]
        sent = (card["command"] for card in cards if card["command"] and card["status"] == "stands")
        return [command["type"] for command in sent if command["type"] in kinds]

    async def _proxy(self, route):
        plain = self._origin.replace("foundry.test", "127.0.0.1") + urlsplit(route.request.url).path
        page = route.request.frame.page
        try:
            await route.fulfill(response=await route.fetch(url=plain))
        except Error:
            if not page.is_closed():  # a test may end while styles are on their way
                raise

    async def _submit(self, change):
        if '"kind":"ChatMessage","verb":"create"' in change:
            await asyncio.sleep(LAG)
        async with self._turn:
            self.history.append(change)
            receive = "change => standIn.receive(change)"
            await asyncio.gather(*(page.evaluate(receive, change) for page in self._tabs))


class Tab(Visitor):
    def __init__(self, page):
        super().__init__(page)
        self.run = page.evaluate
        self.messages = page.locator("#chat > li")
        self.notices = page.locator("#notifications")

    async def chat(self, text):
        await self.run("text => standIn.chat(text)", text)

    async def connected(self):
        await self.page.wait_for_function("game.modules.get('holotable').api.state")
        await self.run(
            "async () => (await import('/modules/holotable/foundry/seat.js')).seat.table.ready()"
        )

    async def create(self, kind, key, data):
        await self.run(f"data => {kind}.create(data, {{keepId: true}})", {**data, "_id": key})

    async def choose(self, entry, key):
        """Pick an entry of an actor's context menu, by the names of v13 or of v14."""
        await self.run(
            """([title, entryId]) => {
                const [entries, row] = [[], { dataset: { entryId } }];
                Hooks.call("getActorContextOptions", null, entries);
                const entry = entries.find((each) => (each.label ?? each.name) === title);
                entry.label ? entry.onClick(null, row) : entry.callback(row);
            }""",
            [f"Holotable: {entry}", key],
        )

    async def bring_in(self, key, fixture):
        """Import an actor, given whole or by the name of its fixture."""
        await self.create("Actor", key, actor(fixture) if isinstance(fixture, str) else fixture)
        await self.choose("import", key)
        await expect(self.dialog).to_contain_text("Guessed or left out")
        await self.submit()
        await self.page.wait_for_function(
            f"standIn.find('Actor', '{key}')._source.flags?.holotable"
        )

    async def edit(self, key, changes):
        await self.run("([key, data]) => standIn.find('Actor', key).update(data)", [key, changes])

    async def shows(self, key, path, wanted):
        source = f"standIn.find('Actor', '{key}')._source"
        await until(lambda: self.run(f"foundry.utils.getProperty({source}, '{path}')"), wanted)

    async def has_effects(self, key, names):
        effects = f"standIn.find('Actor', '{key}').effects.map((each) => each.name)"
        await until(lambda: self.run(effects), names)

    async def set(self, setting, value):
        """Change one of the game system's settings."""
        await self.run("pair => game.settings.set(game.system.id, ...pair)", [setting, value])

    async def tracker(self, doing):
        await self.run(f"game.combats.get('fight').{doing}")
