"""An edit to a sheet says what changed, from what to what."""

import pytest

from holotable.projections.transcript.sheet_changes import sheet_changes

PISTOL = {"skill": "blaster", "damage": "4D"}


@pytest.mark.parametrize(
    ("field", "was", "now", "said"),
    [
        ("force_power", 50, 0, ["Force Power 50 → 0"]),
        ("droid", False, True, ["Droid no → yes"]),
        ("skills", {"dodge": "3D"}, {"dodge": "4D"}, ["Dodge (Skills) 3D → 4D"]),
        ("skills", {"first-aid": "3D"}, {}, ["First Aid (Skills) 3D → none"]),
        ("weapons", {}, {"DL-44": PISTOL}, ["DL-44 (Weapons) none → skill blaster, damage 4D"]),
        (
            "weapons",
            {"DL-44": PISTOL},
            {"DL-44": {**PISTOL, "damage": "5D"}},
            ["DL-44 Damage (Weapons) 4D → 5D"],
        ),
        (
            "powers",
            ["rage", "life-sense"],
            ["rage", "telekinesis"],
            ["Telekinesis added to Powers", "Life Sense removed from Powers"],
        ),
        ("focuses", ["brawling"], ["brawling", "brawling"], ["Brawling added to Focuses"]),
        (
            "relationships",
            {},
            {"oren-2": "close_friends"},
            ["Oren Tal (Relationships) none → close friends"],
        ),
    ],
)
def test_one_field(field, was, now, said):
    def names(key):
        return {"oren-2": "Oren Tal"}.get(key, key)

    assert sheet_changes({field: was}, {field: now}, names) == said


async def test_a_card_tells_an_edit_as_played_and_as_amended(table):
    gm = await table.sit("gm")
    first = await gm.do("edit_character", character="kira", sheet={"bonus": 7})
    second = await gm.do("edit_character", character="kira", sheet={"bonus": 9})
    assert gm.updates[-1]["lines"] == ["Kira's sheet is edited: Bonus 7 → 9."]
    void = {"type": "void", "entry": first["seq"]}
    await gm.do("amend", head=second["head"], reason="A slip", edits=[void])
    third = await gm.do("edit_character", character="oren", sheet={"side": "dark"})
    undone, kept, *_ = (await gm.query("history", after=first["seq"] - 1))["entries"]
    assert undone["as_played"]["lines"] == ["Kira's sheet is edited: Bonus 5 → 7."]
    assert kept["lines"] == ["Kira's sheet is edited: Bonus 5 → 9."]
    post = await gm.query("post", entry=third["seq"], format="markdown")
    assert "Side none → dark" in post["text"]


async def test_the_audit_tells_an_edit(table, holotable, db, tmp_path):
    await (await table.sit("gm")).do("edit_character", character="kira", sheet={"bonus": 7})
    export = tmp_path / "carol.jsonl"
    assert holotable("export", table.id, "--seat", "carol", "-o", export, "--db", db).code == 0
    assert "sheet is edited: Bonus 5 → 7." in holotable("audit", export).out
