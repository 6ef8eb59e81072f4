"""The GM's library of NPCs: who sees it, its limits, and its file."""

import json

import pytest

from holotable.domain.validation import limits

VEX = {"name": "Vex", "sheet": {"force_power": 71}, "pronouns": "he", "summary": "A traitor"}


async def refusal(seat, query, **fields):
    return await seat.ask({"type": "query", "id": "q", "query": {"type": query, **fields}})


async def test_no_player_hears_of_it(table):
    gm, alice = await table.sit("gm"), await table.sit("alice")
    await gm.do("save_npcs", npcs=[VEX])
    await gm.do("remove_npc", name=" vex")
    seen = [await alice.next(), await alice.next()]
    seen += [await alice.query(each) for each in ("state", "history")]
    assert "vex" not in json.dumps(seen).lower()
    assert (await alice.query("search", text="Vex"))["entries"] == []
    for query in ("library", "export_library"):
        assert (await refusal(alice, query))["code"] == "not_allowed"
    assert (await alice.command("save_npcs", npcs=[VEX]))["code"] == "not_allowed"


async def test_a_name_is_replaced_only_when_that_is_asked_for(table):
    gm = await table.sit("gm")
    await gm.do("save_npcs", npcs=[VEX])
    again = {"name": "VEX", "sheet": {"force_power": 5}}
    assert (await gm.command("save_npcs", npcs=[again]))["code"] == "name_taken"
    assert (await gm.command("save_npcs", npcs=[again, VEX], overwrite=True))["code"] == "bad_field"
    await gm.do("save_npcs", npcs=[again], overwrite=True)
    [npc] = (await gm.query("library"))["npcs"]
    assert (npc["name"], npc["sheet"]["force_power"]) == ("VEX", 5)


async def test_it_is_bounded(table):
    gm = await table.sit("gm")
    wordy = [{"name": f"Bore {n}", "summary": "x" * 4000} for n in range(140)]
    assert (await gm.command("save_npcs", npcs=wordy))["code"] == "library_full"
    await gm.do("save_npcs", npcs=[{"name": f"Guard {n}"} for n in range(limits.LIBRARY_NPCS)])
    assert (await gm.command("save_npcs", npcs=[VEX]))["code"] == "library_full"


async def test_its_file_gives_what_a_table_can_take_and_names_the_rest(table):
    gm = await table.sit("gm")
    await gm.do("save_npcs", npcs=[VEX])
    file = await gm.query("export_library")
    saved = list(file["npcs"])
    file["npcs"].append({"name": "Odd", "sheet": {"force_power": "lots"}})
    found = await gm.query("read_library", text="\ufeff" + json.dumps(file, indent=2))
    assert found["npcs"] == saved
    assert [each.split(":")[0] for each in found["problems"]] == ["Odd"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"holotable": "library", "ruleset": "d6", "npcs": []}', "for the game 'd6'"),
        ('{"holotable": "library", "rules', "not a whole library"),
        ('{"name": "An actor"}', "not a library file"),
    ],
)
async def test_another_file_is_refused_for_what_it_is(table, text, cause):
    assert cause in (await refusal(await table.sit("gm"), "read_library", text=text))["message"]
