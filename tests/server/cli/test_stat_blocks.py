import json

import pytest

from tests.actors import ACTORS
from tests.conftest import FIXTURES

SQUAD = FIXTURES / "stat-blocks" / "squad.md"


def test_json_is_a_list_of_what_convert_actor_prints(holotable):
    one = json.loads(holotable("convert-actor", ACTORS / "od6s-jedi.json", "--json").out)
    found = json.loads(holotable("convert-statblock", SQUAD, "--ruleset", "d6", "--json").out)
    assert [each["name"] for each in found] == ["Inspector Vey", "Customs trooper"]
    assert found[0].keys() == one.keys()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_windows_saves_it(holotable, tmp_path, encoding):
    file = tmp_path / "block.txt"
    text = "“Renée” — Scout\r\nDEXTERITY 3D • Dodge 4D • STRENGTH 2D\r\nCapsule: She’s quick.\r\n"  # noqa: RUF001
    file.write_bytes(text.encode(encoding))
    lines = [
        " ".join(line.split()) for line in holotable("convert-statblock", file).out.split("\n")
    ]
    assert {"Renée (Star Wars D6, NPC)", "Skills: Dodge 4D", "Guessed or left out:"} <= {*lines}


def test_refusals(holotable, tmp_path):
    assert holotable("convert-statblock", SQUAD, "--ruleset", "age").refuses("cannot read stat")
    (tmp_path / "big.txt").write_text("DEX 2D\n" * 50_000)
    assert holotable("convert-statblock", tmp_path / "big.txt").refuses("limit")
