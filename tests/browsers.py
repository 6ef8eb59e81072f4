"""Chromium for tests, and the things that a person does at the browser table."""

import os
import re
import shutil
from contextlib import asynccontextmanager
from pathlib import Path

import pytest
from playwright.async_api import expect

from tests.servers import PATIENCE


def on_path(*names):
    return next(filter(None, map(shutil.which, names)), None)


CHROMIUM = on_path("chromium", "chromium-browser", "google-chrome")
NO_BROWSER = "The browser tests need Chromium on PATH. On Debian: sudo apt-get install chromium"
AXE = Path(__file__).parent.parent / "node_modules/axe-core/axe.min.js"

expect.set_options(timeout=PATIENCE * 1000)


def require(found, advice):
    if not found:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(advice)


def at_home(url):
    """Under any name but localhost, a page has only what plain http on a home network gives it."""
    return url.replace("127.0.0.1", "table.test")


class Browser:
    """One test's use of a running browser. No two visitors share storage, cache or cookies."""

    def __init__(self, running):
        self._running = running
        self.errors = []

    async def visitor(self, url=None, width=1440, theme="dark", touch=False):
        """Someone with a browser of her own."""
        context = await self._running.new_context(
            viewport={"width": width, "height": 900},
            color_scheme=theme,
            reduced_motion="reduce",
            has_touch=touch,
        )
        context.set_default_timeout(PATIENCE * 1000)
        context.on("weberror", lambda error: self.errors.append(error.error))
        context.on("console", self._note)
        page = await context.new_page()
        if url:
            await page.goto(at_home(url))
        return Visitor(page)

    def _note(self, message):
        # The browser itself reports each attempt to reach a server that has been stopped.
        if message.type == "error" and not message.text.startswith("WebSocket connection"):
            self.errors.append(message.text)


async def launch_chromium(playwright):
    """It can reach nothing but loopback."""
    require(CHROMIUM, NO_BROWSER)
    rules = "--host-resolver-rules=MAP *.test 127.0.0.1, MAP localhost 127.0.0.1, MAP * ~NOTFOUND"
    return await playwright.chromium.launch(executable_path=CHROMIUM, args=[rules, "--disable-gpu"])


@asynccontextmanager
async def visiting(running):
    """Close the test's windows afterwards. An uncaught error or a breach of policy fails it."""
    browser = Browser(running)
    try:
        yield browser
    finally:
        errors = list(browser.errors)
        for context in running.contexts:
            await context.close()
    assert errors == [], errors


class Visitor:
    def __init__(self, page):
        self.page = page
        self.dialog = page.locator("dialog[open]").last
        self.sheet = page.locator("holotable-sheet")
        self.party = page.locator("holotable-party")
        self.cards = page.locator("holotable-log article")
        self.box = page.get_by_label("Narration or dice")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def card(self, entry):
        return self.page.locator("holotable-log").get_by_label(f"Entry {entry}", exact=True)

    def field(self, label):
        return self.dialog.get_by_label(label, exact=True).first

    def pool(self, name):
        return self.sheet.locator(".pool", has_text=name).locator("strong")

    async def press(self, *names):
        for name in names:
            await self.button(name).click()

    async def pick(self, title):
        """Press the tile of a power, or of a menu's item."""
        name = re.compile(f"^{re.escape(title)}")
        await (
            self.page.locator("holotable-actions, dialog")
            .get_by_role("button", name=name)
            .first.click()
        )

    async def answer(self, prompt):
        """Take the prompt that begins with these words."""
        name = re.compile(f"^{re.escape(prompt)}")
        await self.page.locator("holotable-prompts").get_by_role("button", name=name).click()

    async def select(self, character):
        await self.party.get_by_role("button", name=character).click()
        await expect(self.sheet.get_by_role("heading", level=2)).to_have_text(character)

    async def fill(self, values):
        """True ticks a box, and a list is the option to choose."""
        for label, value in values.items():
            if value is True:
                await self.field(label).check()
            elif isinstance(value, list):
                await self.field(label).select_option(label=value)
            else:
                await self.field(label).fill(str(value))

    async def submit(self, values=None):
        """Fill in the dialog, send it, and wait until it has been accepted."""
        await self.fill(values or {})
        dialog = await self.dialog.element_handle()
        await self.dialog.locator("[type=submit]").click()
        await dialog.wait_for_element_state("hidden")

    async def enter_dice(self, faces):
        await self.dialog.get_by_text(re.compile("[Pp]hysical dice")).click()
        await self.field("Faces").fill(faces)

    async def escape(self):
        dialog = await self.dialog.element_handle()
        await self.page.keyboard.press("Escape")
        await dialog.wait_for_element_state("hidden")

    async def say(self, text):
        await self.box.fill(text)
        await self.box.press("Enter")
        await expect(self.box).to_have_value("")

    async def download(self, folder, *buttons):
        for name in buttons:
            async with self.page.expect_download() as started:
                await self.press(name)
            download = await started.value
            await download.save_as(folder / download.suggested_filename)

    async def entry_with(self, text):
        card = self.cards.filter(has_text=text).last
        return int(await card.get_attribute("data-key"))

    async def invite(self, seat, character):
        await self.press("Seats", "Invite someone")
        await self.submit({"Seat": seat, character: True})
        link = await self.field("Link").input_value()
        await self.escape()
        await self.escape()
        return link

    async def faults(self):
        """What axe-core finds serious or critical, and anything that is wider than the window."""
        require(AXE.exists(), "This test needs axe-core. With Node installed, run: make lint-web")
        if not await self.page.evaluate("'axe' in window"):
            await self.page.evaluate(AXE.read_text("utf-8"))
        report = await self.page.evaluate("axe.run({preload: false, resultTypes: ['violations']})")
        found = [
            f"{rule['id']}: {node['html']} {node['failureSummary']}"
            for rule in report["violations"]
            for node in rule["nodes"]
            if rule["impact"] in ("serious", "critical")
        ]
        return found + await self.page.locator(
            "html, .body, section, .scroller, .dialog-body"
        ).evaluate_all(
            "all => all.filter(each => each.scrollWidth > each.clientWidth + 6)"
            ".map(each => `too wide: ${each.className}`)"
        )


async def take_seat(host, table, seat):
    async with host.page.context.expect_page() as opened:
        await host.page.get_by_role("article", name=table).get_by_role("link", name=seat).click()
    visitor = Visitor(await opened.value)
    await expect(visitor.page.get_by_role("searchbox", name="Search powers")).to_be_visible()
    return visitor
