"""One filter covers pushes, catch-up, history, replay, previews, refusals and exports."""

import json

from tests.servers import KIRA


async def everything_for(table, seat, wire, holotable, db, tmp_path):
    """All that a seat can get out of the table, as one text."""
    late = await table.sit(seat, since=0)
    last = late.welcome["seq"]
    for at in range(1, last + 1):
        await late.query("state", at=at)
        await late.query("state", at=at, as_played=True)
        await late.query("preview", edits=[{"type": "void", "entry": at}])
    await late.query("history")
    for character in late.welcome["state"]["characters"]:
        await late.query("ledger", character=character)
        await late.query("actions", character=character)
    await wire.query("state")
    assert len(late.updates) == last
    holotable("export", table.id, "--seat", seat, "-o", tmp_path / "out", "--db", db)
    exported = (tmp_path / "out").read_text().replace('\\"', '"')
    return json.dumps([wire.received, late.received], separators=(",", ":")) + exported


async def test_no_secret_reaches_a_player_by_any_route(table, holotable, db, tmp_path):
    gm, alice, bob = [await table.sit(seat) for seat in ("gm", "alice", "bob")]
    sheet = {**KIRA, "force_power": 777}
    await gm.do("add_character", character="vex", name="Vex", npc=True, sheet=sheet)
    await gm.do("add_character", character="lurker", name="Lurker", hidden=True, sheet=sheet)
    await gm.do("start_combat", order=["lurker", "kira", "vex"])
    await gm.do("use_power", character="lurker", power="force-lightning", targets=["kira"])
    await gm.do("use_power", character="vex", power="shield", faces=[12])
    bolt = {"character": "kira", "power": "force-lightning"}
    blind = await alice.do("use_power", **bolt, manner="BLIND", visibility="blind", faces=[97])
    whisper = await alice.do("narrate", text="WHISPER", visibility="gm")
    await alice.do("contest", entry=whisper["seq"], reason="WHISPER too")
    edits = [{"type": "overrule", "entry": blind["seq"], "success": True}]
    await gm.do("amend", head=whisper["head"], reason="BLIND ruling", edits=edits)
    await gm.do("next_turn")

    secrets = ["Lurker", "lurker", '"force_power":777', '"target":782', '"777"', "BLIND", "[97]"]
    for seat, wire, hidden in [
        ("gm", gm, []),
        ("alice", alice, secrets),
        ("bob", bob, [*secrets, "WHISPER"]),
    ]:
        text = await everything_for(table, seat, wire, holotable, db, tmp_path)
        assert [each for each in [*secrets, "WHISPER"] if each not in text] == hidden


async def test_a_hidden_character_is_refused_just_as_a_missing_one_is(table):
    gm, alice = await table.sit("gm"), await table.sit("alice")

    async def refusals():
        bolt = {"character": "kira", "power": "force-lightning", "targets": ["lurker"]}
        return [
            await alice.command("use_power", id="x", **bolt),
            await alice.command("roll", id="x", character="lurker"),
            await alice.command("roll", id="x", character="lurkers"),
            await alice.query("odds", command={"type": "use_power", **bolt}),
            await alice.query("ledger", character="lurker"),
            await alice.query("actions", character="lurker"),
        ]

    missing = await refusals()
    await gm.do("add_character", character="lurker", name="Lurker", hidden=True)
    assert await refusals() == missing
    assert {each["code"] for each in missing} == {"unknown_character"}


async def test_a_blind_roll_shows_on_the_sheet_and_nowhere_else_until_it_is_revealed(table):
    gm, alice = await table.sit("gm"), await table.sit("alice")
    bolt = {"character": "kira", "power": "force-lightning"}
    blind = await alice.do("use_power", **bolt, visibility="blind", faces=[97])
    spent = {"type": "points_spent", "character": "kira", "pool": "force_points", "amount": 4}
    assert blind["events"] == [{**spent, "why": ""}]
    assert (await alice.query("ledger", character="kira"))["lines"][-1]["why"] == "A hidden action"
    assert "failed" in (await gm.query("ledger", character="kira"))["lines"][-1]["why"]

    await gm.do("reveal", entry=blind["seq"])
    [revealed] = (await alice.next())["events"]
    assert [each["faces"] for each in revealed["events"] if each["type"] == "rolled"] == [[97]]
    assert "failed" in (await alice.query("ledger", character="kira"))["lines"][-1]["why"]


async def test_an_open_move_of_an_npc_brings_its_sheet_to_the_gm_alone(table):
    gm = await table.sit("gm")
    await gm.do("add_character", character="vex", name="Vex", npc=True, sheet={"bonus": 7})
    await gm.do("open_scene", scene="roof")
    alice = await table.sit("alice")
    await gm.do("move_characters", scene="roof", characters=["vex"])
    hers, theirs = (each["characters"]["vex"] for each in (await alice.next(), gm.updates[-1]))
    assert (hers["scene"], hers["sheet"]) == ("roof", None)
    assert (theirs["scene"], theirs["sheet"]["bonus"]) == ("roof", 7)
