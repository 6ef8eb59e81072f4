"""What a seat can take away over its socket: files, forum posts and QR codes."""

import pytest


async def download(wire, **file):
    reply, text = await wire.ask({"type": "download", "id": "d", "file": file}), ""
    while reply["type"] == "chunk":
        text += reply["text"]
        reply = await wire.reply()
    return reply.get("result", reply), text


@pytest.mark.parametrize(("seat", "flags"), [("gm", []), ("alice", ["--seat", "alice"])])
async def test_an_export_is_the_one_that_the_command_line_writes(
    table, holotable, db, tmp_path, seat, flags
):
    gm = await table.sit("gm")
    for number in range(120):
        await gm.do("narrate", text=f"Sécret {number}", visibility="gm")
    about, text = await download(await table.sit(seat), type="export")
    assert holotable("export", table.id, "-o", tmp_path / "file", "--db", db, *flags).code == 0
    assert (about["name"], text) == ("test.jsonl", (tmp_path / "file").read_text("utf-8"))
    assert ("cret 7" in text) == (seat == "gm")


@pytest.mark.parametrize("format", ["text", "markdown", "bbcode", "html", "csv"])
async def test_a_report_holds_only_what_the_seat_may_see(table, format):
    gm = await table.sit("gm")
    await gm.do("narrate", text="Aloud")
    await gm.do("narrate", text="Whispered", visibility="gm")
    _, whole = await download(gm, type="audit", format=format)
    _, hers = await download(await table.sit("alice"), type="audit", format=format)
    assert ("Whispered" in whole, "Whispered" in hers, "Aloud" in hers) == (True, False, True)


async def test_a_report_on_no_such_session_is_refused_and_the_socket_stays_open(table):
    alice = await table.sit("alice")
    refusal, _ = await download(alice, type="audit", session=9)
    assert "session 9" in refusal["message"]
    assert await alice.points() == 20


async def test_a_post_is_what_the_table_sees_unless_secrets_are_asked_for(table):
    gm, alice = await table.sit("gm"), await table.sit("alice")
    entry = (await gm.do("narrate", text="Whispered", visibility="gm"))["seq"]

    async def tells(wire, **fields):
        return (
            "Whispered"
            in (await wire.query("post", entry=entry, format="bbcode", **fields))["text"]
        )

    assert [await tells(gm), await tells(gm, secrets=True), await tells(alice, secrets=True)] == [
        False,
        True,
        False,
    ]
    assert (await gm.query("post", entry=entry + 1, format="bbcode"))["code"] == "unknown_entry"


async def test_a_voided_entry_is_posted_struck_through_with_the_reason(table):
    gm = await table.sit("gm")
    said = await gm.do("narrate", text="One\n# Two")
    await gm.do(
        "amend", head=said["head"], reason="Oops", edits=[{"type": "void", "entry": said["seq"]}]
    )
    post = await gm.query("post", entry=said["seq"], format="markdown")
    assert post["text"].split("  \n")[1:4] == [
        "> ~~Narration: One~~",
        "> ~~\\# Two~~",
        "> Voided by gm in entry 8: Oops",
    ]


async def test_a_qr_code_has_its_margin_and_finder_pattern(table):
    gm = await table.sit("gm")
    rows = (await gm.query("qr_code", text=table.link("alice")))["rows"]
    assert {len(row) for row in rows} == {len(rows)}
    assert [row[:12] for row in rows[3:7]] == [
        "000000000000",
        "000011111110",
        "000010000010",
        "000010111010",
    ]
    assert "rows" in await gm.query("qr_code", text="\U0001f3b2" * 500)
