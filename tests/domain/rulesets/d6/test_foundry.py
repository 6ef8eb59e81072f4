"""od6s counts pips, three to a die, and a skill's are those above its attribute."""

import pytest

from tests.actors import actor, converted, item, warned


@pytest.fixture
def jedi():
    return actor("od6s-jedi")


def test_an_imported_character_dodges_when_it_helps(jedi):
    assert converted(jedi).sheet["defence"] == "when_it_helps"


def test_attributes_skills_and_points(jedi):
    result = converted(jedi)
    sheet = result.sheet
    assert (result.ruleset, result.name, result.npc) == ("d6", "Sela Váyne", False)
    assert sheet["attributes"] == {
        "dexterity": "3D+1",
        "knowledge": "2D+2",
        "mechanical": "2D",
        "perception": "3D",
        "strength": "2D+1",
        "technical": "1D+2",
    }
    assert sheet["skills"] == {
        "lightsaber": "5D",
        "dodge": "4D+1",
        "tumbling": "4D",
        "blaster": "3D+1",  # untrained, and kept for the sake of its specialisation
        "medicine-a": "1D",  # an advanced skill stands alone
        "control": "3D+2",
        "sense": "3D",
    }
    assert sheet["skill_attributes"] == {"tumbling": "dexterity", "medicine-a": "technical"}
    assert sheet["force_sensitive"]
    assert result.pools == {"force_points": 2, "character_points": 11, "dark_side_points": 1}
    assert result.pools.items() <= sheet.items()
    assert warned(result, "no dice of their own", "Bargain")
    assert warned(result, "Dark Side Points", "custom field")
    assert (list(sheet["gear"]), sheet["move"]) == (["Glow rod"], 10)


def test_a_specialisation_adds_to_the_attribute_and_not_to_its_skill(jedi):
    item(jedi, "Blaster")["system"]["base"] = 3
    special = converted(jedi).sheet["specialisations"]
    assert special == {"Hold-Out Blaster": {"skill": "blaster", "dice": "4D+2"}}


def test_powers_are_matched_by_name(jedi):
    result = converted(jedi)
    known = ["lightsaber-combat", "control-anothers-pain", "control-pain", "hibernation-trance"]
    assert result.sheet["powers"] == known
    assert warned(result, "'Hibernaton Trance'", "Hibernation Trance")
    assert warned(result, "Kept as a note", "Weather Sense")
    assert "Other powers: Weather Sense" in result.sheet["notes"]
    assert warned(result, "Control Pain is active")


@pytest.mark.parametrize(
    "name", ["Control Another's Disease", "Sense Force Potential", "Force Flight"]
)
def test_a_different_power_is_not_taken_for_a_misspelt_one(jedi, name):
    jedi["items"] = [{"name": name, "type": "manifestation"}]
    assert converted(jedi).sheet["powers"] == []


@pytest.mark.parametrize(
    ("name", "labels"), [("Transform", {}), ("Modifier", {"forceskill": "alter"})]
)
def test_force_skills_under_other_names(jedi, name, labels):
    item(jedi, "Control")["name"] = "Channel"
    alter = item(jedi, "Alter")
    alter["name"] = name
    alter["system"] |= {"base": 4, "labels": labels}
    skills = converted(jedi).sheet["skills"]
    assert (skills["control"], skills["alter"]) == ("3D+2", "1D+1")


def test_the_force_attribute_adds_only_to_trained_skills_and_is_reported(jedi):
    jedi["system"]["attributes"]["met"]["base"] = 3
    result = converted(jedi)
    assert (result.sheet["skills"]["control"], "alter" in result.sheet["skills"]) == ("4D+2", False)
    assert warned(result, "(met) is 1D")


@pytest.mark.parametrize(
    ("index", "conditions"),
    [("0", []), (1, ["stunned"]), ("2", ["wounded"]), (3, ["wounded_twice"]), (6, ["killed"])],
)
def test_wounds(jedi, index, conditions):
    jedi["system"]["wounds"]["value"] = index
    assert converted(jedi).conditions == conditions


@pytest.mark.parametrize(
    ("index", "level"), [(1, "wounded"), (4, "mortally_wounded"), (5, "killed")]
)
def test_an_npcs_default_wound_table_has_no_stunned(jedi, index, level):
    jedi["type"] = "npc"
    jedi["system"]["wounds"]["value"] = index
    assert converted(jedi).conditions == [level]


def test_dark_side_points_in_the_newer_custom_field(jedi):
    jedi["system"]["customfields"] = {"cf1": "4"}
    assert converted(jedi).sheet["dark_side_points"] == 4


@pytest.mark.parametrize("custom", ["3", 3, {"value": 3.0}, {"value": " 3 "}])
def test_dark_side_points_in_each_form(jedi, custom):
    jedi["system"]["custom1"] = custom
    assert converted(jedi).sheet["dark_side_points"] == 3


def test_a_die_code_typed_in_place_of_pips(jedi):
    jedi["system"]["attributes"]["str"]["base"] = "4d+1"
    assert converted(jedi).sheet["attributes"]["strength"] == "4D+1"


def test_a_lightsaber_adds_no_strength(jedi):
    sheet = converted(jedi).sheet
    saber = sheet["weapons"]["Lightsaber"]
    assert (saber["damage"], saber["difficulty"]) == ("5D", "difficult")
    assert not saber.get("adds_strength")
    assert sheet["weapon"] == "Lightsaber"
    assert sheet["weapons"]["Hold-Out Blaster"]["skill"] == "Hold-Out Blaster"


def test_an_npc_in_the_old_layout():
    result = converted(actor("od6s-old-npc"))
    sheet = result.sheet
    assert result.npc
    assert sheet["skills"] == {
        "blaster": "4D+1",
        "search": "2D",
        "armour-repair": "1D+2",
        "melee-combat": "3D",
    }
    damage = {name: (w["damage"], "adds_strength" in w) for name, w in sheet["weapons"].items()}
    assert damage == {
        "Blaster Rifle": ("5D", False),
        "Knife": ("1D", True),
        "Knife 2": ("0D+2", True),
    }
    assert (sheet["force_points"], sheet["character_points"]) == (0, 0)
    assert warned(result, "not worn", "Spare Vest")


@pytest.mark.parametrize("copied_to_the_actor", [True, False])
def test_armour_costs_its_dexterity_once(copied_to_the_actor):
    guard = actor("od6s-old-npc")
    guard["effects"] *= copied_to_the_actor
    sheet = converted(guard).sheet
    worn = {"name": "Riot Plate", "physical": "2D", "energy": "1D+1", "penalty": "1D"}
    assert (sheet["armour"], sheet["attributes"]["dexterity"]) == (worn, "3D")


def test_any_other_effect_is_reported(jedi):
    change = {"key": "system.attributes.str.mod", "mode": 2, "value": "3"}
    jedi["effects"] = [{"name": "Stims", "changes": [change]}]
    assert warned(converted(jedi), "Left out", "Stims (attributes.str.mod 3)")


def test_a_template_says_its_force_skills_in_notes():
    result = converted(actor("od6s-template"))
    sheet = result.sheet
    assert sheet["attributes"]["knowledge"] == "3D+1"
    assert sheet["skills"] == {"control": "1D", "sense": "1D+1"}
    assert result.pools == {"force_points": 2, "character_points": 5, "dark_side_points": 2}
    assert sheet["force_sensitive"]
    assert sheet["weapons"]["Vibroblade (STR+1D+2)"]["damage"] == "1D+2"
    assert warned(result, "Walking staff", "usual damage of Strength + 1D")
    assert warned(result, "Kept as a note", "You May Select Two Force Powers")


def test_a_template_with_only_the_force_attribute_means_control():
    template = actor("od6s-template")
    template["data"]["attributes"]["met"] = 3
    template["data"] |= {"items": {}, "me": "false"}
    sheet = converted(template).sheet
    assert (sheet["skills"], sheet["force_sensitive"]) == ({"control": "1D"}, False)


def template(*items, **system):
    data = actor("od6s-template")
    data["data"] |= {"items": [{"name": name, "type": kind} for kind, name in items], **system}
    return converted(data)


def test_no_skill_of_a_template_is_left_unrollable():
    names = ("Walker Repair", "Airlock Repair", "Whistling", "(A) Medicine")
    result = template(*(("skill", name) for name in names))
    assert result.sheet["skills"] == {"airlock-repair": "2D"}
    assert result.sheet["skill_attributes"] == {"airlock-repair": "technical"}
    assert warned(result, "no dice of their own", "Walker Repair", "Whistling", "(A) Medicine")


@pytest.mark.parametrize(
    ("name", "skill", "damage", "adds_strength"),
    [
        ("Knife (STR+2)", "melee-combat", "0D+2", True),
        ("Sporting Blaster (3D+2)", "blaster", "3D+2", False),
        ("Cane sword (a keepsake) (STR+1D+1)", "melee-combat", "1D+1", True),
        ("Two Lightsabers (4D)", "lightsaber", "4D", False),
        ("E-9 Blaster Rifle", "blaster", "5D", False),
        ("Four Grenades, Fragmentation", "grenade", "5D", False),
    ],
)
def test_a_templates_weapon_is_read_from_its_name(name, skill, damage, adds_strength):
    weapon = template(("weapon", name)).sheet["weapons"][name]
    assert (weapon["skill"], weapon["damage"]) == (skill, damage)
    assert weapon.get("adds_strength", False) == adds_strength


def test_a_template_wears_its_armour_and_carries_what_has_no_figures():
    suit = "Guard plate (+2D Physical, +1 Energy, -1D Dexterity)"
    result = template(("armor", suit), ("armor", "Rain cape"), ("weapon", "Garrotte"))
    assert list(result.sheet["armour"].values()) == ["Guard plate", "2D", "0D+1", "1D"]
    assert list(result.sheet["gear"]) == ["Garrotte", "Rain cape"]
    assert (result.sheet["credits"], warned(result, "Kept as gear", "Rain cape")) == (250, True)


@pytest.mark.parametrize(("species", "droid"), [("Droid", True), ("Rodian", False)])
def test_a_droid_is_told_by_its_species(species, droid):
    sheet = template(species=species).sheet
    assert (sheet["species"], sheet.get("droid", False)) == (species, droid)


def test_a_grenade_has_its_damage_by_zone_in_whole_dice(jedi):
    zones = {"1": {"range": 3, "damage": 6}, "2": {"range": 5, "damage": 4}, "3": {"range": 0}}
    system = {"stats": {"skill": "Grenade"}, "damage": {"score": 0}, "blast_radius": zones}
    system["range"] = {"short": "3-7", "medium": "20", "long": 40}
    jedi["items"] = [{"name": "Frag", "type": "weapon", "system": system}]
    frag = converted(jedi).sheet["weapons"]["Frag"]
    assert (frag["damage"], list(frag["ranges"])) == ("6D", [7, 20, 40])
    assert [tuple(zone.values()) for zone in frag["blast"]] == [(3, "6D"), (5, "4D")]
