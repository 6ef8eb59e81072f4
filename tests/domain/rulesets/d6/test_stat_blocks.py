"""Stat blocks in the layouts that people post. Each expected value is read off the text."""

from functools import cache

import pytest

from holotable.domain.plugin.ruleset import rules_for
from holotable.domain.refusal import Refusal
from holotable.domain.rulesets.d6 import D6
from holotable.projections.stat_blocks import convert_text, preview
from holotable.server.cli.foundry import new_table
from holotable.testing import Spec
from tests.actors import warned
from tests.conftest import FIXTURES

PLAIN = "Guard\nAll attributes 2D\n"


@cache
def rules():
    return rules_for(D6, Spec(D6).log.table.game)


def fixture(name):
    return (FIXTURES / "stat-blocks" / name).read_text("utf-8")


def read(text):
    [character] = convert_text(rules(), text)
    return character


def codes(character):
    return " ".join(character.sheet["attributes"].values())


def test_the_books_layout():
    maro = read(fixture("book.txt"))
    sheet = maro.sheet
    assert (maro.name, sheet["species"], sheet["move"]) == ("Maro Dessit", "Duros", 11)
    assert codes(maro) == "3D+2 3D 2D+1 3D+1 2D+2 2D"
    assert sheet["skills"] == {
        "blaster": "4D+1",
        "dodge": "5D",
        "melee-combat": "4D",
        "alien-species": "4D",
        "planetary-systems": "3D+2",
        "bargain": "4D+2",
        "medicine": "1D",
        "control": "3D",
        "sense": "2D+2",
    }
    assert sheet["specialisations"] == {"Hold-out blaster": {"skill": "blaster", "dice": "5D+2"}}
    assert list(sheet["powers"]) == ["concentration", "resist-stun", "danger-sense", "farseeing"]
    assert sheet["force_sensitive"]
    points = (sheet["force_points"], sheet["character_points"], sheet["dark_side_points"])
    assert points == (3, 14, 2)
    assert (list(sheet["gear"]), sheet["credits"]) == (["2 grenades", "Glow rod"], 1250)
    assert sheet["description"].endswith("has been moving ever since.")


def test_a_pasted_character_dodges_when_it_helps():
    assert read(PLAIN).sheet["defence"] == "when_it_helps"


def test_weapons_and_armour_in_a_list_that_runs_over_lines():
    sheet = read(fixture("book.txt")).sheet
    blaster, staff, grenades = sheet["weapons"].values()
    assert (blaster["skill"], blaster["damage"]) == ("Hold-out blaster", "3D+1")
    assert list(blaster["ranges"]) == [4, 8, 12]
    assert staff == {"skill": "melee-combat", "damage": "1D+1", "adds_strength": True}
    assert [tuple(zone.values()) for zone in grenades["blast"]] == [(2, "5D"), (4, "4D"), (6, "3D")]
    assert list(sheet["armour"].values()) == ["Padded coat", "0D+2", "0D+1", "0D"]


def test_an_unknown_power_is_a_note():
    maro = read(fixture("book.txt"))
    assert maro.sheet["notes"] == "Other powers: Storm sense"
    assert warned(maro, "Kept as a note", "Storm sense")


def test_dice_relative_to_the_attribute():
    tinder = read(fixture("relative.txt"))
    sheet = tinder.sheet
    assert tinder.name == "Tinder"
    assert sheet["skills"] == {"blaster": "4D+1", "dodge": "4D", "survival": "3D+2"}
    assert sheet["specialisations"] == {"Carbine": {"skill": "blaster", "dice": "5D"}}
    assert (sheet["character_points"], sheet["force_points"], sheet["credits"]) == (4, 2, 2300)
    assert not sheet["force_sensitive"]
    assert sheet["weapons"]["Blaster carbine"]["skill"] == "Carbine"
    assert sheet["weapons"]["Skinning knife"]["damage"] == "0D+1"
    assert list(sheet["armour"].values()) == ["Plated jacket", "1D+1", "0D+1", "0D+2"]


def test_markdown_with_two_blocks_and_gear_in_prose():
    vey, trooper = convert_text(rules(), fixture("squad.md"))
    assert (vey.name, codes(vey)) == ("Inspector Vey", "2D+1 3D 2D 3D+2 2D 2D+2")
    skills = {"search": "5D", "bureaucracy": "4D", "computer-programming-repair": "3D"}
    assert vey.sheet["skills"] == skills
    assert vey.sheet["weapons"]["Sporting blaster"]["damage"] == "3D+1"
    assert warned(vey, "Sporting blaster has no figures")
    assert warned(vey, "no dice of their own", "Dodge")
    assert (vey.sheet["armour"]["physical"], vey.sheet["credits"]) == ("1D", 40)
    assert (trooper.name, codes(trooper)) == ("Customs trooper", "2D 2D 2D 2D 3D 2D")
    assert trooper.sheet["skills"] == {"blaster": "4D", "brawling-parry": "3D"}
    assert (trooper.npc, trooper.pools["character_points"], trooper.warnings) == (True, 0, [])


def test_forum_markup_colons_and_first_edition_names():
    hask = read(fixture("forum.txt"))
    assert (hask.name, codes(hask)) == ("Old Hask", "3D 2D+2 3D+1 3D 3D 3D")
    assert hask.sheet["skills"] == {
        "blaster-artillery": "4D",
        "vehicle-blasters": "4D",
        "thrown-weapons": "3D+2",
        "melee-combat": "4D+1",
        "alien-species": "3D",
        "hide": "4D",
        "sneak": "4D",
        "space-transports": "5D",
        "starfighter-piloting": "5D",
        "first-aid": "3D+1",
    }
    assert warned(hask, "'Hide/Sneak' was taken to be Hide and Sneak")


def test_a_creature_on_one_line():
    beast = read(
        "Ridge Howler Type: Pack hunter DEXTERITY 2D+2 PERCEPTION 3D Search: scent 5D, hide 4D "
        "STRENGTH 4D Special Abilities: Thick Fur: +2 against physical attacks Claws: STR+1D "
        "damage Howl: heard for a kilometre Move: 16"
    )
    sheet = beast.sheet
    assert (beast.name, codes(beast), sheet["move"]) == ("Ridge Howler", "2D+2 0D 0D 3D 4D 0D", 16)
    assert sheet["skills"] == {"hide": "4D"}
    assert sheet["specialisations"] == {"Scent": {"skill": "search", "dice": "5D"}}
    assert sheet["weapons"] == {
        "Claws": {"skill": "brawling", "damage": "1D", "adds_strength": True}
    }
    assert (sheet["armour"]["physical"], sheet["armour"]["energy"]) == ("0D+2", "0D")
    assert "Howl: heard for a kilometre" in sheet["notes"]


@pytest.mark.parametrize(
    "text",
    [
        "Oro\nDEX 3D (Blaster 4D+1, Dodge 4D), STR 2D+2",
        "Oro: DEX 3D, blaster 4D+1, dodge 4D; STR 2D+2.",
        "- **Oro** \u2014 `DEX 3D · blaster 4D+1 · dodge 4D · STR 2D+2`",
        "**Oro.** A pilot who has flown every route between here and the Rim, twice over.\n"
        "DEX 3D \u2014 Blaster 4D+1, Dodge 4D\nSTR 2D+2",
        "Name: Oro\ndexterity: 3d6\nblaster: 4d6 + 1\ndodge: 4d6\nstrength: 2d6+2",
        "Oro\n\nDexterity\n3D\nBlaster\n4D+1\nDodge\n4D\nStrength\n2D+2",
        "Oro\nDexterity\t3D\nBlaster\t4D+1\nDodge\t4D\nStrength\t2D+2",
        "Oro\r\n\r\nDEXTERITY\xa03D\r\n\r\nBlaster 4D+1 Dodge 4D\r\n\r\nSTRENGTH 2D+2\r\n",
        "### Oro\n| DEX | KNO | STR |\n|---|---|---|\n| 3D | 2D | 2D+2 |\n\n"
        "Skills: blaster 4D+1, dodge 4D",
        "== Oro ==\n'''DEXTERITY 3D'''<br>[[Blaster]] 4D+1, [[Dodge|dodge]] 4D<br>"
        "'''STRENGTH 2D+2'''",
        '<h2 class="npc">Oro</h2><p><b>Dexterity</b>&nbsp;3D</p><ul><li>Blaster 4D+1</li>'
        "<li>Dodge 4D</li></ul><p><b>Strength</b> 2D+2</p>",
        "\x1b[32mOro\x1b[0m\n-Dexterity \uff13D\n-Blaster 4D+1\n-Dodge 4D\n-Strength 2D+2",
        "Oro\n\nAge: 30\nEye Color:\n\nDexterity: 3D\nBlaster: 4D+1\nDodge: 4D\n\nStrength: 2D+2",
        "> Oro\n> DEXTERITY 3D\n> Blaster 4D+1, dodge 4D\n> STRENGTH 2D+2",
    ],
)
def test_one_character_in_many_layouts(text):
    oro = read(text)
    assert (oro.name, codes(oro)) == ("Oro", "3D 2D 2D 2D 2D+2 2D")
    assert oro.sheet["skills"] == {"blaster": "4D+1", "dodge": "4D"}
    assert not oro.sheet["notes"]


@pytest.mark.parametrize(
    "line",
    [
        "Blaster 4D, blaster: carbine 5D",
        "Blaster 4D, Blaster (carbine) 5D",
        "Blaster 4D (carbine 5D)",
        "Blaster 4D, (s) carbine 5D",
        "Blaster 4D\n  Carbine 5D",
    ],
)
def test_ways_to_write_a_specialisation(line):
    sheet = read(f"Oro\nDEXTERITY 3D\n{line}").sheet
    assert sheet["skills"] == {"blaster": "4D"}
    assert sheet["specialisations"] == {"Carbine": {"skill": "blaster", "dice": "5D"}}


def test_two_specialisations_of_one_name_are_both_kept():
    sheet = read(f"{PLAIN}Space transports: YT-1300 5D, space transports repair: YT-1300 4D").sheet
    assert [each["dice"] for each in sheet["specialisations"].values()] == ["5D", "4D"]


@pytest.mark.parametrize(
    "text",
    [
        "Ana\nDEX 2D, STR 2D\nEquipment:\nComlink\nBo\nDEX 3D, STR 2D",
        "Ana\nDEX 2D, STR 2D\nEquipment: Comlink\n\nBo\nA big man\nMove: 9\nDEX 3D, STR 2D",
        "Ana. All stats are 2D. Equipment: comlink.\nBo. All stats are 2D except: Dexterity 3D.",
        "Ana\nAll attributes 2D\nGear: comlink\n---\nBo\nDEX 3D, STR 2D",
        "Ana\nDEX 2D, STR 2D\nGear:\nComlink\n\nType: Bo\nDEX 3D, STR 2D",
        "| Name | Dex | Per | Kno | Gear |\n|-|-|-|-|-|\n| Ana | 2D | 2D | 2D | Comlink |\n"
        "| Bo | 3D | 2D | 2D | None |",
    ],
)
def test_where_one_block_ends_and_the_next_begins(text):
    found = [
        (each.name, each.sheet["attributes"]["dexterity"], list(each.sheet["gear"]))
        for each in convert_text(rules(), text)
    ]
    assert found == [("Ana", "2D", ["Comlink"]), ("Bo", "3D", [])]


def test_the_short_form_with_its_gear_after_move():
    sheet = read(
        "Trooper. All stats are 2D except: blaster 4D, dodge 4D. Move: 10. Blaster rifle (5D), "
        "plate armor (+2D physical, +1D energy, -1D Dexterity and related skills), comlink."
    ).sheet
    assert sheet["skills"] == {"blaster": "4D", "dodge": "4D"}
    assert sheet["weapons"]["Blaster rifle"]["damage"] == "5D"
    assert list(sheet["armour"].values()) == ["Plate armor", "2D", "1D", "1D"]
    assert list(sheet["gear"]) == ["Comlink"]


@pytest.mark.parametrize(
    "item",
    ["Blaster power packs", "Smoke grenade", "Macrobinoculars (+1D to search)", "2D credits"],
)
def test_gear_that_only_looks_like_a_weapon_or_armour(item):
    sheet = read(f"{PLAIN}Equipment: {item}").sheet
    assert (sheet["weapons"], sheet["armour"], list(sheet["gear"])) == ({}, None, [item])


def test_a_helmet_and_a_vest_do_not_add_up():
    guard = read(f"{PLAIN}Equipment: helmet (+2 physical), vest (+1D physical, +1 energy)")
    assert guard.sheet["armour"]["physical"] == "1D"
    assert list(guard.sheet["gear"]) == ["Helmet (+2 physical)"]


@pytest.mark.parametrize(
    "numbers",
    [
        "9\nCharacter Points\n2\nForce Points\nY\nForce Sensitive",
        "Character Points\n9\nForce Points\n2\nForce Sensitive\nYes",
        "powers: telekinesis, lightsaber combat\nforce points 2, character points 9",
    ],
)
def test_numbers_go_with_their_own_captions(numbers):
    sheet = read(PLAIN + numbers).sheet
    assert (sheet["character_points"], sheet["force_points"]) == (9, 2)
    assert (sheet["force_sensitive"], sheet["notes"]) == (True, "")


def test_a_weapons_figures_on_lines_of_their_own():
    sheet = read(f"{PLAIN}Weapons:\nBlaster pistol\nDamage: 4D+1\nRange: 3-9/30/90").sheet
    [(name, pistol)] = sheet["weapons"].items()
    assert (name, pistol["damage"], list(pistol["ranges"])) == (
        "Blaster pistol",
        "4D+1",
        [9, 30, 90],
    )


def test_first_edition_armour_adds_to_strength():
    sheet = read(f"{PLAIN}Equipment: plate (+1D to Strength code for damage purposes)").sheet
    assert list(sheet["armour"].values()) == ["Plate", "1D", "1D", "0D"]


def test_a_droid():
    assert read("K-9\nType: Labour droid\nAll attributes 1D").sheet["droid"]
    assert not read("Oro\nType: Droid mechanic\nAll attributes 2D").sheet["droid"]


def test_what_is_not_understood_is_kept_and_listed():
    oro = read(
        "Oro\nDEXTERITY 3D (2D in armour)\nJuggling 4D, blaster lots\nLuck: high\nMove: fast"
    )
    assert oro.sheet["skill_attributes"] == {"juggling": "dexterity"}
    for words in ("2D in armour", "blaster lots", "Luck: high", "Move: fast"):
        assert words in oro.sheet["notes"]
        assert warned(oro, "Not understood", words)
    assert warned(oro, "taken as 2D", "Knowledge")


SPECIES = "Vurk\nAttribute Dice: 12D\nDEXTERITY 1D+2/3D+2\nKNOWLEDGE 2D/4D\nMove: 10/12"
SHIP = "The Wren\nCraft: Light freighter\nHull: 4D\nWeapons: Laser cannon (4D)"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (SPECIES, "'Vurk' is a species"),
        (SHIP, "a vehicle or a starship"),
        ("Model: DL-9\nType: Blaster pistol\nCost: 500\nDamage: 4D", "a weapon"),
        ("Storm Sense\nSense Difficulty: Easy", "a Force power"),
        ("Goblin\nArmor Class 15\nHit Points 7 (2d6)\nSTR 8 DEX 14", "another game"),
        ("Pilot\nAgility 3D, Acumen 2D", "another D6 game"),
        ('{"name": "Oro", "system": {}}', "Foundry actor"),
        ("Oro\nBlaster 4D, dodge 3D", "no attributes"),
        ("Bring snacks on Friday.", "no die codes"),
        (" \n\ufeff", "empty"),
        ("x" * 50_001, "the limit is 50,000"),
        (PLAIN + "knife (1D), " * 401, "A block may list 400 things"),
        (PLAIN * 51, "more than 50 blocks"),
        (f"{PLAIN}Force Points: 99999999", "In the block of 'Guard'"),
    ],
    ids=lambda value: value[:12],
)
def test_what_is_not_a_character_is_refused_for_what_it_is(text, cause):
    with pytest.raises(Refusal, match=cause):
        convert_text(rules(), text)


def test_a_ship_or_a_species_among_characters_is_left_out_and_named():
    guard = read(f"{PLAIN}\n{SHIP}\n\n{SPECIES}")
    assert guard.sheet["weapons"] == {}
    assert warned(guard, "'The Wren' is a vehicle")
    assert warned(guard, "'Vurk' is a species")


@pytest.mark.parametrize("name", ["book.txt", "relative.txt", "squad.md", "forum.txt"])
def test_a_pasted_character_can_be_added_and_can_attack(name):
    spec = Spec(D6)
    sheet = convert_text(rules(), fixture(name))[0].sheet
    for key in ("one", "two"):
        spec.when("add_character", character=key, name=key, sheet=sheet, npc=True)
    before = spec.log.table.seq
    spec.when("attack", character="one", target="two")
    assert spec.log.table.seq == before + 1


def test_the_preview_reads_like_a_stat_block():
    [tinder] = preview(*new_table(D6, None), fixture("relative.txt")).characters
    rows = {row.heading: row.text for row in tinder.summary}
    assert rows["Dexterity 3D+1"] == "Blaster 4D+1, Dodge 4D, Carbine (Blaster) 5D"
    assert "Skinning knife (Strength+1, with Melee combat)" in rows["Weapons"]
    assert rows["Armour"] == "Plated jacket (+1D+1 physical, +1 energy, -2 Dexterity)"


def test_the_example_is_read_without_a_guess():
    assert read(D6.stat_blocks.example).warnings == []


@pytest.mark.parametrize("mark", [" - ", " \u2013 ", "\u2014", " = ", ": ", " "])
def test_any_mark_may_stand_between_a_label_and_its_value(mark):
    lines = ["FORCE SENSITIVE~N", "FORCE POINTS~1", "Move~12", "Equipment:", "Credits~2,000"]
    guard = read(PLAIN + "\n".join(lines).replace("~", mark))
    fields = ("force_sensitive", "force_points", "move", "credits", "gear")
    assert [guard.sheet[each] for each in fields] == [False, 1, 12, 2000, []]
    assert guard.warnings == []


@pytest.mark.parametrize("answer", ["(no)", "N/A", "None", "- No"])
def test_each_way_to_deny_the_force(answer):
    assert read(f"{PLAIN}Force Sensitive: {answer}").sheet["force_sensitive"] is False


def test_a_remark_in_the_label_of_the_powers_loses_none_of_them():
    guard = read(f"{PLAIN}Force Powers (those that are known, at least): Emptiness, life sense")
    assert guard.sheet["powers"] == ["emptiness", "life-sense"]


def test_species_and_gender_under_one_label():
    assert read(f"{PLAIN}Species/Gender: Duros female").sheet["species"] == "Duros female"


def test_a_second_figure_is_noted_as_it_was_written():
    sheet = read(f"{PLAIN}Move: 10/12").sheet
    assert (sheet["move"], sheet["notes"]) == (10, "Move: 10/12")
