"""Serving the browser table's files."""

import asyncio
from http.client import HTTPConnection

import pytest


async def get(table, path, **headers):
    def fetch():
        connection = HTTPConnection(table.url.removeprefix("http://"))
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        response.body = response.read()
        connection.close()
        return response

    return await asyncio.to_thread(fetch)


async def test_the_page_has_a_strict_policy(table):
    page = await get(table, "/?from=forum", Host="a; script-src *")
    policy = page.headers["Content-Security-Policy"]
    assert (page.status, page.headers["Content-Type"]) == (200, "text/html; charset=utf-8")
    assert policy.startswith("default-src 'none'; script-src 'self';")
    assert "unsafe-" not in policy
    assert "*" not in policy


async def test_a_file_that_the_browser_has_is_not_sent_again(table):
    first = await get(table, "/holotable.js")
    again = await get(table, "/holotable.js", **{"If-None-Match": first.headers["ETag"]})
    assert b"customElements" in first.body
    assert (again.status, again.body) == (304, b"")


@pytest.mark.parametrize(
    "path",
    [
        "/../python.py",
        "/../../projections/audit/page.css",
        "/%2e%2e/%2e%2e/projections/audit/page.css",
        "/styles/..\\..\\..\\projections\\audit\\page.css",
        "//etc/hostname",
        "//[",
        "/styles/",
        "/README.md",
    ],
)
async def test_nothing_else_can_be_read(table, path):
    assert (await get(table, path)).status == 404
