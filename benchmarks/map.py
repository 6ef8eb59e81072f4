"""How smooth the map is with 100 tokens on it.

Run it from the repository's root: python -m benchmarks.map
"""

import shutil
import sys
from collections.abc import Callable
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, sync_playwright

from benchmarks.d6_tables import JEDI, D6Table
from benchmarks.processes import serving
from holotable.server.protocol import seat_link
from holotable.server.storage.open import open_store

TOKENS = 100
STEPS = 60
MOVES = 20
FRAME_MS = 1000 / 60

_NEXT_FRAME = "new Promise(requestAnimationFrame)"


def crowd(table: D6Table) -> None:
    copies = TOKENS - len(JEDI)
    table.gm("add_character", character="trooper", name="Trooper", copies=copies, npc=True)
    first, *others = (*JEDI, *(f"trooper-{n + 1}" for n in range(copies)))
    table.gm("place_squad", character=first, others=others, x=0, y=0)


def busy_ms(page: Page, step: Callable[[int], object], steps: int) -> float:
    """The processor time that the page's thread takes for each step, with a frame after each."""
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def so_far() -> float:
        metrics = session.send("Performance.getMetrics")["metrics"]
        return next(float(each["value"]) for each in metrics if each["name"] == "TaskDuration")

    start = so_far()
    for n in range(steps):
        step(n)
        page.evaluate(_NEXT_FRAME)
    spent = so_far() - start
    session.detach()
    return 1000 * spent / steps


def gestures(page: Page) -> dict[str, float]:
    mouse, board = page.mouse, page.locator("holotable-map .board")

    def dragging(x: float, y: float) -> float:
        mouse.move(x, y)
        mouse.down()
        spent = busy_ms(page, lambda n: mouse.move(x + 10 + n, y + n / 2), STEPS)
        page.keyboard.press("Escape")
        mouse.up()
        return spent

    face, floor = board.locator(".face").first.bounding_box(), board.bounding_box()
    assert face
    assert floor
    return {
        "Dragging a token": dragging(face["x"] + face["width"] / 2, face["y"] + face["height"] / 2),
        "Panning": dragging(floor["x"] + 5, floor["y"] + 5),
        "Zooming": busy_ms(page, lambda n: mouse.wheel(0, 10 if n < STEPS / 2 else -10), STEPS),
    }


def redraws(page: Page) -> float:
    element = page.locator("holotable-map").element_handle()
    return busy_ms(page, lambda _: element.evaluate("map => map.draw(map.table)"), STEPS)


def moves(page: Page) -> float:
    """The whole page's work, from sending a move until its token has arrived."""
    move = """async (x) => {
        await document.querySelector("holotable-table").table.send(
            {type: "place", character: "kira", x, y: -10});
        await new Promise((done) => setTimeout(done, 600));
    }"""
    return busy_ms(page, lambda n: page.evaluate(move, n), MOVES)


def main() -> int:
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        database = f"{folder}/map.db"
        with open_store(database) as store:
            crowd(table := D6Table.create(store))
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        with serving("holotable", database) as server:
            page = browser.new_page(viewport={"width": 1440, "height": 900})
            page.goto(seat_link(server.url, table.repository.id, table.tokens["gm"]))
            page.locator("holotable-actions .power").first.wait_for()
            page.get_by_role("button", name="Larger map").click()
            page.locator("holotable-sheet").wait_for(state="hidden")
            page.evaluate(_NEXT_FRAME)
            frames = gestures(page)
            for name, spent in frames.items():
                print(f"{name}: {spent:.1f} ms a frame")
            print(f"Redrawing the map: {redraws(page):.0f} ms")
            print(f"A move, with its card and its glide: {moves(page):.0f} ms in all")
    return int(max(frames.values()) > FRAME_MS)


if __name__ == "__main__":
    sys.exit(main())
