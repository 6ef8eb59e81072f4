"""How long the browser table takes to open, at 100 events and at 100,000.

Run it from the repository's root: python -m benchmarks.page
"""

import shutil
import sys
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, sync_playwright

from benchmarks.campaigns import Campaign
from benchmarks.processes import serving
from holotable.server.protocol import seat_link
from holotable.server.storage.open import open_store

SIZES = (100, 100_000)
ROUNDS = 9
MOST_GROWTH = 1.5

_UNTIL_DRAWN = """() => {
    const table = document.querySelector("holotable-table")?.shadowRoot;
    const shows = (tag, part) =>
        table?.querySelector(tag).shadowRoot.querySelector(part)?.checkVisibility();
    const drawn = shows("holotable-log", ".card") && shows("holotable-actions", ".power");
    return drawn && performance.now();
}"""


def milliseconds(browser: Browser, link: str) -> float:
    """From following a link, with nothing cached, until the log and the powers are drawn."""
    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        page = context.new_page()
        page.goto(link, wait_until="commit")
        return float(page.wait_for_function(_UNTIL_DRAWN).json_value())


def main() -> int:
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        database = f"{folder}/page.db"
        with open_store(database) as store:
            campaigns = [Campaign.create(store) for _ in SIZES]
            for campaign, events in zip(campaigns, SIZES, strict=True):
                campaign.play_until(events)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        with serving("holotable", database) as server:
            links = [
                seat_link(server.url, each.repository.id, each.tokens[0]) for each in campaigns
            ]
            rounds = [[milliseconds(browser, link) for link in links] for _ in range(ROUNDS)]
    short, long = map(median, zip(*rounds, strict=True))
    print(f"{SIZES[0]:,} events: {short:.0f} ms\n{SIZES[1]:,} events: {long:.0f} ms")
    return int(long > MOST_GROWTH * short)


if __name__ == "__main__":
    sys.exit(main())
