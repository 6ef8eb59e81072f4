"""The examples on the pages about AGE, packs and plugins do what those pages say."""

import re
import sys
from pathlib import Path
from types import ModuleType

import pytest

from holotable.domain import api
from holotable.domain.rulesets.age import AGE
from holotable.domain.rulesets.age.model import content, sheet
from holotable.domain.rulesets.d100.content import Power as D100Power
from holotable.testing import Spec
from tests.test_docs import ROOT, blocks

PACKS = {text.split()[1]: text for text in blocks("docs/packs.md", "toml")}


@pytest.fixture
def play(holotable, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in PACKS.items():
        Path(name).write_text(text, "utf-8")

    def play(script):
        Path("script").write_text(script, "utf-8")
        return holotable("play", "script", "--json").json["characters"]

    return play


def test_the_guide_builds_a_power_for_each_game(play):
    age, d6, d100 = map(play, blocks("docs/packs.md", "session"))
    assert age["guard"]["pools"]["health"]["value"] == 30 - (7 + 2) - 3
    assert [each["power"] for each in d6["kira"]["effects"]] == ["sure-footing"]
    assert d100["kira"]["pools"]["force_points"]["value"] == 20 - 3


def test_the_guide_changes_a_power():
    spec = Spec(AGE, packs=[PACKS["gentler.toml"]]).given("kira", talent="novice").given("oren")
    pull = spec.when(
        "use_power", character="kira", power="force-pull", targets=["oren"], faces=[6, 6, 2]
    )
    assert pull.roll()["target"] == 11
    assert spec.when("buy_stunts", character="kira", stunts={"yank": 2}).of("points_spent")


def test_the_guide_shows_what_a_check_prints(play, holotable):
    [shown] = blocks("docs/packs.md", "console")
    command, _, printed = shown.partition("\n")
    assert holotable(*command.split()[2:]).err == printed


def test_the_first_age_fight(play):
    [script] = blocks("docs/age.md", "session")
    health = {key: each["pools"]["health"]["value"] for key, each in play(script).items()}
    assert health == {"sera": 30, "trooper": 30 - 12}


def test_the_smallest_game_passes_its_test(monkeypatch):
    module = ModuleType("sabacc")
    monkeypatch.setitem(sys.modules, "sabacc", module)
    exec("\n".join(blocks("docs/plugins.md", "python")), module.__dict__)
    module.test_a_win_pays_two()


def unmentioned(page, names):
    in_code = " ".join(re.findall(r"`([^`\n]+)`", (ROOT / page).read_text("utf-8")))
    return set(names) - set(re.findall(r"\w+", in_code))


def fields(*structs):
    return [name for struct in structs for name in struct.__struct_fields__]


def test_the_pages_leave_out_no_field_and_no_hook():
    mechanics = (content.Power, content.Stunt, content.Lasting, content.Resistance)
    mechanics += (content.Movement, content.PowerAttack, content.WeaponAttack, D100Power)
    assert unmentioned("docs/packs.md", fields(*mechanics)) <= {"stunts"}  # shown by example
    own = [each for each in AGE.commands if each.tag() != "add_effect"]
    assert (
        unmentioned("docs/age.md", fields(sheet.Sheet, sheet.Weapon, sheet.Options, *own)) == set()
    )
    hooks = [name for name in vars(api.Ruleset) if not name.startswith("_")]
    assert unmentioned("docs/plugins.md", hooks) == set()
