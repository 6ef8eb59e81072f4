import json
from pathlib import Path

import pytest

from holotable.server.cli import main

FIGHT = Path(__file__).parents[4] / "fixtures" / "age-deflect-undone.session"


def play(script, tmp_path, capsys):
    (tmp_path / "fight.session").write_text(script, "utf-8")
    with pytest.raises(SystemExit) as stopped:
        main(["play", str(tmp_path / "fight.session"), "--json"])
    assert stopped.value.code == 0
    cast = json.loads(capsys.readouterr().out)["characters"]
    spent = [each["power"] for each in cast["sera"]["cooldowns"]]
    return [cast[each]["pools"]["health"]["value"] for each in ("sera", "trooper")], spent


def test_undoing_the_deflect_puts_the_damage_back_and_returns_the_power(tmp_path, capsys):
    script = FIGHT.read_text("utf-8")
    before = script[: script.index("gm: preview")]
    assert play(before, tmp_path, capsys) == ([30, 24 - 8 - 4], ["deflect", "force-push"])
    assert play(script, tmp_path, capsys) == ([30 - 10, 24 - 4], ["force-push"])
