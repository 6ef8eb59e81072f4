"""What is offered after a roll: its name, its total, its odds, and whether it is of any use."""

import pytest

from holotable.domain.log.transitions import transition_for
from holotable.domain.rulesets.d6 import D6
from holotable.projections.views.updates import update_for
from tests.domain.rulesets.d6.tables import Table

POINTS = "Add Character Points to "


def offers(table, who="kira"):
    listed = table.actions(who, by=who)
    return {e["label"]: e for e in listed if "entry" in e["command"] and not e["refusal"]}


def shoot(table, who="kira", target="vex", **rolls):
    return table.do("attack", who, rolls, target=target, weapon="blaster-pistol")


def test_a_failed_roll_gives_its_total_and_the_odds_of_each_number_of_points():
    table = Table()
    missed = table.do("roll", "kira", {"skill": (4, 11)}, skill="blaster", difficulty=15)
    [(label, prompt)] = offers(table).items()
    assert label == POINTS + "Blaster: 11 so far, needs 15"
    assert prompt["odds"]["success"] == pytest.approx(3 / 6)
    two = table.odds("add_points", character="kira", entry=missed.seq, points=2)
    assert two["success"] == pytest.approx(33 / 36)
    assert two["cost"] == [{"source": "Character Points", "value": "2"}]


def test_a_success_is_not_prompted_for_but_still_takes_points():
    table = Table()
    made = table.do("roll", "kira", {"skill": (4, 15)}, skill="blaster", difficulty=15)
    assert offers(table) == {}
    table.do("add_points", "kira", entry=made.seq, points=1)
    assert table.pool("kira", "character_points") == 4


@pytest.mark.parametrize(("difficulty", "offered"), [(16, True), (17, False)])
def test_without_a_wild_die_a_number_may_be_out_of_reach(difficulty, offered):
    table = Table({"character_points": 2}, wild_die="off")
    table.do("roll", "kira", {"skill": [1] * 4}, skill="blaster", difficulty=difficulty)
    assert bool(offers(table)) is offered


@pytest.mark.parametrize(
    ("power", "offered"), [("resist-stun", False), ("danger-sense", True), ("life-detection", True)]
)
def test_a_power_that_worked_takes_points_only_if_its_total_counts(power, offered):
    table = Table()
    table.raise_(power)
    assert bool(offers(table)) is offered


def test_damage_says_what_the_next_wound_needs_until_its_victim_dies():
    table = Table()
    shoot(table, attack=(4, 15), damage=(4, 15), strength=(3, 10))
    assert [*offers(table)] == [POINTS + "Damage: 15 so far, needs 19 to hurt Vex worse"]
    table.injure("vex", "killed")
    assert offers(table) == {}


def test_a_shot_that_kills_leaves_nothing_to_add():
    table = Table()
    shoot(table, attack=(4, 15), damage=(4, 22), strength=(3, 4))
    assert offers(table) == {}


def test_a_defender_is_asked_only_about_a_hit():
    table = Table({"defence": "dodge"})
    shoot(table, "vex", "kira", attack=(4, 8), defence=(3, 9))
    assert offers(table) == {}
    shoot(table, "vex", "kira", attack=(4, 12), defence=(3, 9), damage=(4, 12), strength=(3, 10))
    assert [*offers(table)] == [
        POINTS + "Strength: 10 so far, needs 12 to be unhurt (Blaster pistol)",
        POINTS + "Dodge: 9 so far, needs 13 to escape Vex's attack",
    ]


def test_cover_counts_towards_what_a_dodge_needs():
    table = Table({"defence": "dodge"})
    rolls = {"attack": (4, 16), "defence": (3, 9), "cover": [4], "damage": (4, 5)}
    hit = table.do("attack", "vex", rolls | {"strength": (3, 9)}, target="kira", cover="quarter")
    assert [*offers(table)] == [POINTS + "Dodge: 9 so far, needs 13 to escape Vex's attack"]
    again = table.do("add_points", "kira", {"defence": [4]}, entry=hit.seq, points=1)
    assert again.roll("attack")["success"] is False
    assert offers(table) == {}


def test_a_late_dodge_gives_its_odds_and_no_two_prompts_are_alike():
    table = Table(wild_die="off")
    rolls = {"attack": [3, 3, 2, 2], "damage": [1] * 4, "strength": [3] * 3}
    first, second = (shoot(table, "vex", "kira", **rolls) for _ in range(2))
    label = "Dodge or parry Vex's attack: needs 11"
    assert [(key, each["group"]) for key, each in offers(table).items()] == [
        (f"{label} (entry {second.seq})", "Now"),
        (f"{label} (entry {first.seq})", "Earlier"),
    ]
    assert table.odds("react", character="kira", entry=first.seq)["success"] == pytest.approx(0.5)


@pytest.mark.parametrize("private_sheets", [False, True])
def test_a_hidden_attackers_hit_is_answered_without_naming_him(private_sheets):
    table = Table(private_sheets=private_sheets).given("sniper", hidden=True)
    shoot(table, "sniper", "kira", attack=[1, 2])
    assert offers(table) == {}
    hit = shoot(table, "sniper", "kira", attack=[5, 5], damage=(4, 14), strength=(3, 10))
    offered = offers(table)
    assert [*offered] == [
        POINTS + "Strength against the unseen attack",
        "Dodge or parry the unseen attack",
    ]
    assert [each["odds"]["success"] for each in offered.values()] == [None, None]
    table.do("add_points", "kira", {"strength": [4]}, by="kira", entry=hit.seq, points=1)
    assert (table.conditions(), table.pool("kira", "character_points")) == (set(), 4)
    assert "sniper" not in str([offered, table.now(hit, "kira").events]).lower()


def test_redirect_shows_its_dice_and_is_refused_with_none():
    table = Table({"defence": "parry", "skills": {"lightsaber": "8D"}}).fight()
    sure = {"attack": [1, 1, 1, 2]}
    table.raise_("lightsaber-combat")
    table.next_round()
    parried = shoot(table, "vex", "kira", **sure, defence=(6, 20))
    redirect = {"character": "kira", "entry": parried.seq, "target": "vex"}
    [shown] = table.odds("redirect", **redirect)["rolls"]
    assert (shown["dice"], shown["target"]) == ("2D", 10)  # 5D, less two of upkeep and the parry
    assert (
        len(table.when("redirect", dice={"redirect": [2, 2]}, **redirect).roll("redirect")["faces"])
        == 2
    )

    table.next_round()
    table.do("declare", "kira", actions=3)
    parried = shoot(table, "vex", "kira", **sure, defence=(3, 15))
    assert table.no("redirect", entry=parried.seq, target="vex") == "no_dice"


@pytest.mark.parametrize(("defence", "chance"), [("none", 6 / 36), ("dodge", 1722 / 7776)])
def test_a_redirect_at_an_npc_gives_a_player_the_odds_that_are_in_plain_sight(defence, chance):
    jedi = {"defence": "parry", "skills": {"lightsaber": "8D"}}
    table = Table(jedi, wild_die="off").fight()
    table.raise_("lightsaber-combat")
    table.next_round()
    parried = shoot(table, "vex", "kira", attack=[1, 1, 1, 2], defence=(6, 20))
    table.given("guard", npc=True, defence=defence, skills={"dodge": "3D"})
    redirect = {"character": "kira", "entry": parried.seq, "target": "guard"}
    hers = table.odds("redirect", by="kira", **redirect)
    assert hers["success"] is None
    assert hers["note"] == "Unless Guard dodges or parries, it hits 17% of the time."  # 2D for 10
    assert table.odds("redirect", **redirect)["success"] == pytest.approx(chance)


def test_the_odds_say_what_an_action_costs():
    def cost(command, **fields):
        odds = table.odds(command, character="kira", **fields)
        return {each["source"]: each["value"] for each in odds["cost"]}

    table = Table()
    assert cost("roll", skill="blaster") == {}
    assert cost("raise_skill", skill="blaster") == {"Character Points": "4"}
    table.fight()
    assert cost("roll", skill="blaster", force_point=True) == {"Actions": "1", "Force Points": "1"}
    lightning = cost("use_power", power="force-lightning", targets=["vex"])
    assert lightning == {"Actions": "2", "Dark Side Points gained": "1"}
    assert cost("full_dodge") == {"Actions": "the whole round"}
    assert cost("rouse", target="dash") == {"Actions": "1"}
    assert cost("declare", actions=1) == {}
    assert cost("declare", actions=2, reactions=1) == {"3 actions": "-2D on each roll"}
    table.use("enhance-attribute", {"control": (5, 15)})
    assert cost("extend", power="enhance-attribute", points=2) == {"Character Points": "2"}


def test_a_full_dodge_shows_its_dice_with_no_penalty_for_the_declared_reaction():
    table = Table({"skills": {"dodge": "4D+1"}}).fight()
    table.do("declare", "kira", actions=1, reactions=1)
    assert [each["dice"] for each in table.odds("full_dodge", character="kira")["rolls"]] == [
        "4D+1"
    ]


def test_a_point_that_cannot_fall_short_is_certain():
    table = Table({"skills": {"blaster": "3D"}})
    table.do("roll", "kira", {"skill": (3, 12)}, skill="blaster", difficulty=13)
    [offer] = offers(table).values()
    assert offer["odds"]["success"] == 1


def test_a_player_is_told_her_chance_against_an_npc_who_does_not_react():
    table = Table({"skills": {"blaster": "3D"}}, wild_die="off")
    odds = table.odds("attack", by="kira", character="kira", target="vex", weapon="blaster-pistol")
    assert odds["success"] is None
    assert odds["note"] == "Unless Vex dodges or parries, it hits 62% of the time."  # 135 of 216


def open_to(table, who):
    return [each["label"] for each in table.actions(who) if not each["refusal"]]


@pytest.mark.parametrize(
    ("level", "left"), [("wounded", {"Declare", "Attack:"}), ("killed", set())]
)
def test_the_fallen_are_offered_no_attack_and_declare_nothing(level, left):
    table = Table().fight()
    table.do("injure", "kira", level=level)
    table.next_round()
    assert {label.split()[0] for label in open_to(table, "kira")} & {"Declare", "Attack:"} == left


@pytest.mark.parametrize("name", ["Frag grenade", "Grenades"])
def test_a_grenade_that_is_only_named_on_a_sheet_has_its_usual_zones(name):
    grenade = {"skill": "grenade", "damage": "5D"}
    table = Table({"skills": {"grenade": "4D"}, "weapons": {name: grenade}})
    assert open_to(table, "kira").count(f"Throw: {name}") == 1
    blast = table.state()["characters"]["kira"]["sheet"]["weapons"][name]["blast"]
    zones = {each["radius"]: each["damage"] for each in blast}
    assert zones == {2: "5D", 4: "4D", 6: "3D", 10: "2D"}


def test_a_grenade_of_another_strength_and_no_zones_is_warned_of():
    sheet = {"weapons": {"Frag grenade": {"skill": "grenade", "damage": "7D"}}}
    added = Table().when("add_character", character="bex", name="Bex", sheet=sheet)
    assert "hits only one target" in str(added.of("told"))


def test_a_menu_with_a_redirect_is_stale_when_its_target_has_fewer_dice_to_dodge_with():
    jedi = {"defence": "parry", "skills": {"lightsaber": "8D"}}
    table = Table(jedi, vex={"defence": "dodge", "skills": {"dodge": "5D"}}).fight()
    table.raise_("lightsaber-combat")
    table.next_round()
    shoot(table, "vex", "kira", attack=[1, 1, 1, 2], defence=(6, 20))
    before, menu = table.log.table, table.actions("kira")
    acted = table.do("roll", "vex", skill="search")
    transition = transition_for(table.log, before, table.log.history.entry(acted.seq))
    assert table.actions("kira") != menu
    assert update_for(transition, table.seat("gm"), D6).stale_menus == ("vex", "kira")
