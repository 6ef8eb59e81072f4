"""The host downloads a backup in the lobby, and restores one."""

import json
from base64 import b64encode

import pytest

from holotable.server.live.backups import BACKUP_BYTES
from holotable.server.live.lobby import Host
from tests.server.live.test_lobby import TOKEN, as_host, ask
from tests.servers import serving


@pytest.fixture
async def table(db):
    async with serving(db, host=Host(TOKEN)) as served:
        yield served


@pytest.fixture
async def other(tmp_path):
    async with serving(tmp_path / "other.db", host=Host(TOKEN)) as served:
        yield served


async def download(wire, **message):
    await wire.send({"id": "d", **message})
    text = ""
    while (reply := await wire.reply())["type"] in ("chunk", "lobby"):
        text += reply.get("text", "")
    return text.encode(), reply


async def upload(host, data, offset=0, size=None):
    piece = {"size": size or len(data), "offset": offset, "data": b64encode(data).decode()}
    return await host.ask({"type": "upload_backup", "id": "u", **piece})


async def restore(host, data):
    for offset in range(0, len(data) or 1, 5_001):
        assert (await upload(host, data[offset:][:5_001], offset, len(data)))["type"] == "answer"
    return await ask(host, "restore_backup")


async def test_a_backup_moves_to_another_server_with_its_names_and_links(table, other):
    host = await as_host(table)
    links = [await ask(host, "open_table", table=table.id) for _ in range(2)]
    await ask(host, "change_table", table=table.id, name="Vendredi été", archived=True)
    data, answer = await download(host, type="download_backup")
    assert answer["result"]["damage"] == []

    there = await as_host(other)
    assert await restore(there, data) == {"restored": ["Vendredi été"], "skipped": []}
    assert there.lobby["tables"][1] == host.lobby["tables"][0]
    for token in (table.tokens["alice"], *(each["token"] for each in links)):
        await other.sit(token, table=table.id)
    assert await restore(there, data) == {"restored": [], "skipped": ["Vendredi été"]}


async def test_the_export_of_an_archived_table_is_restored_ready_to_play(table, other):
    gm = await table.sit("gm")
    await gm.do("rename_table", name="Friday")
    await gm.do("archive_table")
    data, _ = await download(gm, type="download", file={"type": "export"})
    there = await as_host(other)
    assert (await restore(there, data.decode().encode("utf-16")))["restored"] == ["Friday"]
    link = await ask(there, "open_table", table=table.id)
    await (await other.sit(link["token"], table=table.id)).do("narrate", text="Again")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: data[: len(data) // 2], "Line"),
        (lambda data: data.replace(b'"name":"Test"', b'"name":"Else"'), "header names"),
        (lambda data: b"", "empty"),
        (lambda data: b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(50), "not a Holotable backup"),
        (lambda data: b"SQLite format 3\0", "a database"),
        (lambda data: json.dumps({"holotable": "backup", "format": 99}).encode(), "Upgrade"),
    ],
)
async def test_a_bad_file_restores_nothing(table, other, spoil, cause):
    data, _ = await download(await as_host(table), type="download_backup")
    assert cause in (await restore(await as_host(other), spoil(data)))["message"]
    assert len((await as_host(other)).lobby["tables"]) == 1


async def test_an_upload_is_bounded_and_in_order(table):
    host = await as_host(table)
    assert (await ask(host, "restore_backup"))["code"] == "missing_input"
    assert "500 MB" in (await upload(host, b"{", size=BACKUP_BYTES + 1))["message"]
    await upload(host, b"{", size=9)
    assert "`offset` 1" in (await upload(host, b"}", offset=5, size=9))["message"]


async def test_a_backup_that_could_not_be_restored_here_is_not_sent(table, monkeypatch):
    monkeypatch.setattr("holotable.server.live.backups.BACKUP_BYTES", 100)
    _, refusal = await download(await as_host(table), type="download_backup")
    assert "holotable backup" in refusal["message"]


async def test_only_the_host_gets_a_backup(table):
    data, refusal = await download(await table.sit("gm"), type="download_backup")
    assert (data, refusal["code"]) == (b"", "not_allowed")
