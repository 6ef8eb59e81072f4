"""Each limit, at its edge and one past it, on a server whose memory and time are capped."""

import json

import pytest

from holotable.domain.commands.create_table import FIRST_GM
from holotable.domain.engine.decide import Request
from holotable.domain.validation import limits
from holotable.server.application.table_repository import TableRepository
from holotable.server.live.table import CONNECTIONS
from holotable.server.plugins import installed, load_plugin
from holotable.server.protocol import MESSAGE_BYTES
from tests.faults.capped import capped
from tests.servers import set_table


async def refusal(wire, kind, /, **fields):
    return (await wire.command(kind, **fields)).get("code")


async def test_the_largest_messages(server):
    gm = await server.sit("gm")
    live_table = MESSAGE_BYTES - 200
    for bulk in (
        {"type": "narrate", "text": "x" * live_table},
        {"type": "x" * live_table},
        {"type": "narrate", "x" * live_table: 0},
        {
            "type": "add_character",
            "character": "a",
            "name": "A",
            "sheet": {"tier": [[]] * (live_table // 3)},
        },
        {"type": "set_options", "options": {f"{n:x}": 0 for n in range(live_table // 10)}},
        {"type": "load_pack", "text": "#" * live_table},
    ):
        message = json.dumps({"type": "command", "id": "c", "command": bulk}, separators=",:")
        reply = await gm.ask(message)
        assert reply["type"] == "refused"
        assert len(reply["message"]) < 1_000
    await gm.send("x" * (MESSAGE_BYTES + 1))
    assert await gm.close_code() == 1009


async def test_names_notes_and_dice(server):
    gm = await server.sit("gm")
    await gm.do("narrate", text="x" * 20_000)
    assert await refusal(gm, "narrate", text="x" * 20_001) == "bad_field"
    await gm.do("add_character", character="a", name="x" * 200, sheet={})
    assert (
        await refusal(gm, "add_character", character="b", name="x" * 201, sheet={}) == "bad_field"
    )
    assert len((await gm.do("roll_dice", dice="200d6"))["events"][0]["faces"]) == 200
    for dice in ("201d6", "100d6+101d6", "999999d9999"):
        assert await refusal(gm, "roll_dice", dice=dice) == "too_many_dice"


@pytest.mark.parametrize("game", installed())
async def test_500_characters_fight_a_round_and_then_ten_years_pass(tmp_path, game):
    def setting(store):
        repository, token = TableRepository.create(store, load_plugin(game), "Crowd", {})
        return repository.id, {"gm": token}

    async with capped(tmp_path, setting=setting) as server:
        gm = await server.sit("gm")
        await gm.do("add_character", character="extra", name="Extra", sheet={}, copies=500)
        one_more = {"character": "more", "name": "More", "sheet": {}}
        assert await refusal(gm, "add_character", **one_more) == "too_many_characters"
        await gm.do("start_combat", order=[f"extra-{n}" for n in range(1, 501)])
        await gm.do("next_round")
        await gm.do("end_combat")
        passed = await gm.do("pass_time", minutes=limits.MINUTES)
        assert len(passed["events"]) <= 5 * 500
        assert await refusal(gm, "pass_time", minutes=limits.MINUTES + 1) == "bad_field"
        assert len((await server.sit("gm")).welcome["state"]["characters"]) == 500


async def test_100_seats_and_200_connections(server):
    gm = await server.sit("gm")
    for n in range(100 - len(server.tokens)):
        invited = await gm.do("invite", seat=f"seat {n}")
        server.tokens[n] = invited["result"]["token"]
    assert await refusal(gm, "invite", seat="one more", role="spectator") == "too_many_seats"
    seats = 3 * [each for each in server.tokens if each != "carol"]  # she is a spectator
    crowd = [await server.sit(seat) for seat in seats[: CONNECTIONS - 1]]
    late = await (await server.connect()).ask(server.hello("alice"))
    assert late["code"] == "too_many_connections"
    said = await gm.do("narrate", text="Can you all hear me?")
    assert [(await wire.next())["seq"] for wire in crowd] == [said["seq"]] * 199


async def test_a_burst_of_200_commands_and_then_no_more(tmp_path):
    async with capped(tmp_path) as server:
        alice = await server.sit("alice")
        for n in range(2_000):
            await alice.send(
                {"type": "command", "id": str(n), "command": {"type": "narrate", "text": "!"}}
            )
        replies = [await alice.reply() for _ in range(2_000)]
        assert {each["type"] for each in replies[:200]} == {"accepted"}
        assert {each["code"] for each in replies if "code" in each} == {"rate_limited"}


async def test_an_amendment_reaches_5000_entries_back_and_all_of_them_lapse(tmp_path):
    def setting(store):
        table, tokens = set_table(store)
        repository, rows = TableRepository.load(store, table), []
        commands = [{"type": "add_character", "character": "vex", "name": "Vex", "sheet": {}}]
        commands += [{"type": "roll", "character": "vex"}] * (limits.REACH - 1)
        for n, command in enumerate([{"type": "narrate", "text": "Too long ago"}, *commands]):
            made = repository.propose(
                FIRST_GM, Request(str(n), command), repository.plugin.parse(command)
            )
            repository.adopt(made.transition, made.secrets)
            rows += made.rows
        store.write(rows)
        return table, tokens

    async with capped(tmp_path, setting=setting) as server:
        gm, neighbour = await server.sit("gm"), await server.neighbour.sit("gm")
        furthest = gm.welcome["seq"] + 1 - limits.REACH

        def void(entry):
            edits = [{"type": "void", "entry": entry}]
            return {"type": "amend", "head": gm.welcome["head"], "reason": "No", "edits": edits}

        assert (await gm.command("amend", **void(furthest - 1)))["code"] == "too_far_back"
        await gm.send({"type": "command", "id": "undo", "command": void(furthest)})
        await neighbour.do("narrate", text="Meanwhile, next door")
        assert (await gm.reply())["type"] == "accepted"
        assert gm.updates[-1]["removed"] == ["vex"]
        assert len(json.dumps(gm.updates[-1])) < 20_000
        returning = await server.sit("carol", since=0)
        while (await returning.next())["seq"] < gm.updates[-1]["seq"]:
            pass


async def test_the_most_packs_of_the_largest_size(server):
    gm = await server.sit("gm")

    def pack(n, size):
        return f'[pack]\nname = "Pack {n}"\nruleset = "d100"\n'.ljust(size, "#")

    assert await refusal(gm, "load_pack", text=pack(0, limits.PACK_BYTES + 1)) == "bad_pack"
    for n in range(limits.PACKS - len(gm.welcome["state"]["packs"])):
        await gm.do("load_pack", text=pack(n, limits.PACK_BYTES))
    assert await refusal(gm, "load_pack", text=pack("more", 100)) == "too_many_packs"
    await gm.do("use_power", character="kira", power="shield")


@pytest.mark.parametrize(
    ("most", "code", "command"),
    [
        (
            limits.SCENES - 1,
            "too_many_scenes",
            lambda n: {"type": "open_scene", "scene": f"s{n}", "name": "S"},
        ),
        (
            limits.EFFECTS,
            "too_many_effects",
            lambda n: {"type": "add_effect", "character": "kira", "name": f"E{n}", "reason": "R"},
        ),
    ],
)
async def test_the_most_scenes_and_effects(server, most, code, command):
    gm = await server.sit("gm")
    codes = [await refusal(gm, command(n)["type"], **command(n)) for n in range(most + 1)]
    assert codes == [None] * most + [code]
