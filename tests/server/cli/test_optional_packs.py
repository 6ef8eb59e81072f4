"""The built-in pack `published`, by its id, on the command line and in scripts."""

import json

from tests.actors import ACTORS

BLOCK = """Oru Tal
DEXTERITY 3D, STRENGTH 2D
Force Skills: Control 4D, sense 3D, alter 3D
Force Powers: Concentration, force push, doppleganger, control another's disease
"""
HOUSE = '[pack]\nname = "House"\nruleset = "d6"\n[powers.burst-of-speed]\ncontrol.difficulty = 9\n'


def test_a_table_is_created_with_it(holotable, tmp_path):
    db = tmp_path / "tables.db"
    made = holotable(
        "table", "create", "Jedi", "--ruleset", "d6", "--pack", "published", "--db", db, "--json"
    )
    log = tmp_path / "log.jsonl"
    holotable("export", json.loads(made.out)["table"], "--db", db, "--output", log)
    assert "Battle Meditation" in log.read_text("utf-8")


def test_a_pack_can_build_on_it(holotable, tmp_path):
    house = tmp_path / "house.toml"
    house.write_text(HOUSE)
    assert holotable("pack", "check", house).refuses("burst-of-speed")
    assert "house.toml: a sound pack" in holotable("pack", "check", "published", house).out


def test_a_script_loads_it_later(holotable, tmp_path):
    script = tmp_path / "later.session"
    script.write_text("table Jedi ruleset=d6\ngm: load_pack published\n")
    assert "The pack Published powers is loaded." in holotable("play", script).out


def test_a_stat_block_is_offered_the_pack_and_keeps_its_powers_with_it(holotable, tmp_path):
    file = tmp_path / "block.txt"
    file.write_text(BLOCK)
    [plain] = json.loads(holotable("convert-statblock", file, "--json").out)
    [whole] = json.loads(holotable("convert-statblock", file, "--pack", "published", "--json").out)
    assert plain["sheet"]["powers"] == ["concentration"]
    assert ([each["id"] for each in plain["packs"]], whole["packs"]) == (["published"], [])
    assert whole["sheet"]["powers"][1:] == [
        "force-push",
        "doppelganger",
        "control-anothers-disease",
    ]


def test_only_an_actor_that_it_would_help_is_offered_it(holotable):
    assert (
        "built-in pack Published powers"
        in holotable("convert-actor", ACTORS / "od6s-jedi.json").out
    )
    assert "built-in pack" not in holotable("convert-actor", ACTORS / "age-adept.json").out
