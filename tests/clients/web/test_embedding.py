"""The elements, inside another site's page."""

from http import HTTPStatus

from websockets.asyncio.server import serve

from tests.browsers import at_home, expect

PAGE = """<!doctype html>
<link rel="icon" href="data:,">
<style>* { color: red; text-transform: uppercase } button { display: none }</style>
<div id="window" style="width: 500px; height: 700px; text-transform: none"></div>
"""
MOUNT = """async ([server, link]) => {
    const { readInvite, Table } = await import(`${server}/holotable.js`);
    const table = new Table(readInvite(link));
    Object.assign(window, { heard: [], keys: 0 });
    table.addEventListener("update", ({ detail }) => heard.push(detail.seq));
    addEventListener("keydown", () => keys++);
    await table.ready();
    const element = Object.assign(document.createElement("holotable-table"), { table });
    document.querySelector("#window").append(element);
}"""
# What each frame that is added to the page shows at the moment when it is printed.
WATCH_PRINTING = """() => new MutationObserver(([{addedNodes: [frame]}]) => {
    frame.contentWindow.print = () => {
        const body = frame.contentDocument.querySelector("div").shadowRoot.querySelector(".body");
        const { display, color } = getComputedStyle(body);
        window.printed = { display, color, text: body.textContent };
    };
}).observe(document.body, { childList: true })"""


def foreign_page(socket, request):
    response = socket.respond(HTTPStatus.OK, PAGE)
    del response.headers["Content-Type"]
    response.headers["Content-Type"] = "text/html"
    return response


async def test_a_table_plays_in_a_small_window_of_another_origin(browser, table):
    async with serve(None, "127.0.0.1", 0, process_request=foreign_page) as site:
        address = f"http://other.test:{site.sockets[0].getsockname()[1]}/#theirs"
        alice = await browser.visitor(address)
    await alice.page.evaluate(MOUNT, [at_home(table.url), at_home(table.link("alice"))])
    await alice.pick("Force Lightning")
    await expect(alice.party).to_be_hidden()
    await expect(alice.dialog).not_to_have_css("color", "rgb(255, 0, 0)")
    await expect(alice.dialog).to_have_css("text-transform", "none")
    await alice.field("Manner").press_sequentially("Zap")
    await alice.submit()
    await expect(alice.cards.last).to_be_visible()
    await expect(alice.cards.last).to_contain_text("Zap")
    touched = await alice.page.evaluate("[heard, keys, localStorage.length, location.href]")
    assert touched == [[await alice.entry_with("Zap")], 0, 0, address]


async def test_a_sheet_prints_without_the_page_around_it(browser, table):
    async with serve(None, "127.0.0.1", 0, process_request=foreign_page) as site:
        alice = await browser.visitor(f"http://other.test:{site.sockets[0].getsockname()[1]}/")
    await alice.page.evaluate(MOUNT, [at_home(table.url), at_home(table.link("alice"))])
    await alice.page.evaluate(WATCH_PRINTING)
    await alice.press("Sheet", "Print")
    printed = await (await alice.page.wait_for_function("window.printed")).json_value()
    assert printed.pop("text") == await alice.sheet.locator(".body").text_content()
    assert printed == {"display": "grid", "color": "rgb(23, 33, 45)"}  # dark ink, in any theme
