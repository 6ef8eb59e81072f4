import pytest

from tests.domain.rulesets.d6.tables import Table, terms, told

ABSORB = "absorb-dissipate-energy"


def bolt(table, damage, **rolls):
    return table.do(
        "attack", "vex", {"attack": (4, 20), "damage": (4, damage), **rolls}, target="kira"
    )


def readied():
    table = Table().fight()
    assert table.use(ABSORB, kind="bolt").of("rolled") == []
    return table


@pytest.mark.parametrize(
    ("control", "strength", "conditions"),
    [
        (15, {"strength": (3, 5)}, {"stunned"}),
        (14, {"strength": (3, 15)}, {"wounded"}),
        (25, {}, set()),
    ],
)
def test_absorb_takes_its_total_off_one_bolt(control, strength, conditions):
    table = readied()
    outcome = bolt(table, 22, absorb=(5, control), **strength)
    assert (outcome.roll("absorb")["target"], table.conditions()) == (15, conditions)
    assert ABSORB not in table.effects("kira")


def test_absorb_is_declared_first_and_spent_even_if_unused():
    table = readied()
    assert table.code("Blaster") == "3D"
    table.next_round()
    assert table.effects("kira") == []
    table.do("roll", "kira", skill="search")
    assert table.no("use_power", power=ABSORB, kind="bolt") == "too_late"


def test_absorb_is_kept_up_against_ambient_energy_only():
    table = Table()
    table.use(ABSORB, {"control": (5, 21)}, kind="radiation-storm")
    for _ in range(2):
        storm = table.do("hazard", "kira", {"damage": (6, 20)}, damage="6D", harm="ambient")
        assert told(storm, "absorbed") == [20]
    assert told(bolt(table, 5), "absorbed") == []


def test_undoing_a_softened_bolt_is_a_game_without_it():
    table = readied()
    before = table.state()["characters"]
    shot = bolt(table, 24, absorb=(5, 15), strength=(3, 4))
    assert table.conditions() == {"wounded"}
    for _ in range(2):
        table.void(shot)
        assert table.state()["characters"] == before


def test_she_is_told_what_would_guard_her():
    outcome = Table().when("start_combat", order=["kira", "dash"])
    assert told(outcome, "usable") == [[ABSORB, "resist-stun"]]


def test_accelerate_healing_gives_two_rolls_at_plus_two_once_a_day():
    table = Table()
    table.injure("kira", "incapacitated")
    table.wait(1)
    table.raise_("accelerate-healing")
    for level in ("wounded_twice", "wounded"):
        clock = table["kira"]["clock"]
        assert table.do("healing_roll", "kira", {"healing": (3, 7)}).roll()["total"] == 9
        assert (table.conditions(), table["kira"]["clock"]) == ({level}, clock + 60)
    assert table.no("healing_roll") == "not_active"
    assert table.no("use_power", power="accelerate-healing") == "not_ready"
    table.wait(days=1)
    table.raise_("accelerate-healing")
    table.wait(days=1)
    assert table.no("healing_roll") == "not_active"


def test_accelerate_healings_note_counts_the_rolls_left():
    table = Table()
    table.injure("kira", "incapacitated")
    table.wait(1)
    table.raise_("accelerate-healing")
    table.do("healing_roll", "kira", {"healing": (3, 7)})
    [effect] = table["kira"]["effects"]
    assert effect["note"] == "Healing rolls at +2, with no rest: 1"


def test_accelerate_healing_clears_stuns_and_needs_an_injury():
    table = Table().fight()
    assert table.no("use_power", power="accelerate-healing") == "no_effect"
    table.injure("kira", "stunned")
    table.raise_("accelerate-healing")
    assert (table.conditions(), table.effects("kira")) == (set(), [])


def test_concentration_is_a_net_three_dice_on_one_action():
    table = Table().fight()
    table.use("concentration", {"control": (4, 10)}, skill="blaster")
    assert table.no("roll", skill="search") == "concentrating"
    rolled = table.do("roll", "kira", {"skill": (7, 20)}, skill="blaster").roll()
    assert terms(rolled) == {"Blaster": "4D", "Concentration": "+4D", "2 actions": "-1D"}
    assert (table.effects("kira"), table.no("roll", skill="blaster")) == ([], "no_actions_left")


def test_outside_combat_concentration_goes_on_her_next_roll():
    table = Table()
    table.raise_("concentration")
    table.use("farseeing", {"control": (9, 20), "sense": (5, 10)})
    assert table.effects("kira") == []


def test_concentration_stands_alone():
    table = Table({"defence": "dodge"}).fight()
    assert table.no("use_power", power="concentration", actions=3) == "not_alone"
    table.raise_("concentration")
    table.do("attack", "vex", {"attack": (4, 4), "defence": (1, 5)}, target="kira")
    assert table.effects("kira") == []
    table.next_round()
    table.raise_("danger-sense")
    table.next_round()
    assert table.no("use_power", power="concentration") == "not_alone"


def in_pain():
    table = Table()
    for _ in range(2):
        table.injure("kira", "wounded")
    table.fight().use("control-pain", {"control": (3, 5)})
    return table


def test_control_pain_lifts_the_penalty_from_the_next_round():
    table = in_pain()
    assert table.code("Blaster") == "1D"
    table.next_round()
    assert terms(table.stats("kira")["Blaster"]) == {
        "Blaster": "4D",
        "Wounded twice": "-2D",
        "Control Pain": "+2D",
        "2 actions (1 for Control Pain)": "-1D",
    }
    assert table.conditions() == {"wounded_twice"}


@pytest.mark.parametrize(
    ("injury", "target"), [("stunned", 5), ("wounded", 10), ("mortally_wounded", 15)]
)
def test_a_new_injury_calls_for_a_new_check_at_the_new_level(injury, target):
    table = in_pain()
    table.next_round()
    number = 2 if injury == "stunned" else 3
    assert table.injure("kira", injury, {"control": (number, target)}).roll()["target"] == target
    table.next_round()
    table.do("roll", "kira", {"skill": (3, 9)}, skill="blaster")
    assert table.effects("kira")[0] == "control-pain"


def test_the_gm_can_overrule_the_new_check():
    table = in_pain()
    table.next_round()
    hurt = table.injure("kira", "wounded", {"control": (3, 9)})
    assert "control-pain" not in table.effects("kira")
    table.amend({"type": "overrule", "entry": hurt.seq, "success": True})
    assert "control-pain" in table.effects("kira")


def test_detoxify_poison_takes_five_minutes_and_lifts_the_poison():
    table = Table()
    table.do("add_effect", "kira", name="Venom", reason="A bite", bonus="-1D", condition="poisoned")
    table.use("detoxify-poison", {"control": (4, 19)}, kind="virulent")
    assert table.conditions() == {"poisoned"}
    table.use("detoxify-poison", {"control": (4, 20)}, kind="virulent")
    assert (table.conditions(), table.code("Blaster"), table["kira"]["clock"]) == (set(), "4D", 600)
    assert table.fight().no("use_power", power="detoxify-poison") == "in_combat"


@pytest.mark.parametrize(
    ("margin", "code", "rounds"),
    [(0, "4D", 3), (13, "4D", 3), (14, "5D", 2), (25, "5D", 2), (26, "6D", 1)],
)
def test_enhance_attribute_by_margin(margin, code, rounds):
    table = Table().fight()
    table.use("enhance-attribute", {"control": (5, 15 + margin)})
    for _ in range(rounds):
        soak = table.do("hazard", "kira", {"damage": [1]}, damage="1D").roll("strength")
        assert sum(not die["depth"] for die in soak["dice"]) == int(code[0])
        table.next_round()
    assert table.code("Strength") == "3D"


def test_enhance_attribute_reaches_skills_and_is_not_doubled():
    table = Table().fight()
    table.use("enhance-attribute", {"control": (5, 15)}, attribute="dexterity")
    table.next_round()
    assert [table.code(each) for each in ("Blaster", "Control", "Strength")] == ["5D", "5D", "3D"]
    table.do("roll", "kira", {"skill": (9, 20)}, skill="blaster", force_point=True)


def test_each_point_extends_enhance_attribute_by_a_round():
    table = Table().fight()
    table.use("enhance-attribute", {"control": (5, 15)})
    table.do("extend", "kira", by="kira", power="Enhance Attribute", points=2)
    assert (table.lasts("Enhance Attribute"), table.pool("kira", "character_points")) == (
        "5 rounds left",
        3,
    )


def test_undoing_a_second_enhancement_brings_back_the_first_and_the_point():
    table = Table().fight()
    table.use("enhance-attribute", {"control": (5, 15)})
    table.next_round()
    second = table.use("enhance-attribute", {"control": (5, 13)}, attribute="perception")
    assert table["kira"]["effects"][0]["note"] == "+1D on Strength and its skills"
    table.do("add_points", "kira", {"control": [2]}, entry=second.seq, points=1)
    assert [each["note"] for each in table["kira"]["effects"]] == [
        "+1D on Perception and its skills"
    ]
    table.void(second)
    assert (table.code("Strength"), table.lasts("Enhance Attribute")) == ("4D", "2 rounds left")
    assert table.pool("kira", "character_points") == 5


@pytest.mark.parametrize(("climate", "days"), [("dry", 7), ("wet", 35)])
def test_hibernation_heals_and_lasts_by_climate(climate, days):
    table = Table()
    table.injure("kira", "wounded")
    table.raise_("hibernation-trance", kind=climate)
    assert table.no("roll", skill="search") == "cannot_act"
    table.wait(days=3, rolls={"healing": (3, 7)}, rest="active")
    table.wait(-1, days - 3)
    assert table.conditions() == {"hibernating"}
    table.wait(1)
    assert table.conditions() == set()


def test_a_hibernating_jedi_dies_ten_times_slower_and_is_found_alive():
    table = Table(dash={"skills": {"sense": "4D"}, "powers": ["life-detection"]})
    table.raise_("hibernation-trance")
    table.do("adjust", "kira", condition="mortally_wounded", reason="A test")
    assert [each["target"] for each in table.wait(2).of("rolled")] == [1, 2]
    found = table.use("life-detection", {"sense": (4, 12)}, "dash", targets=["kira"])
    assert "Kira" in told(found, "detected")
    table.do("rouse", "dash", target="kira")
    assert "hibernating" not in table.conditions()


@pytest.mark.parametrize(
    ("injury", "after"),
    [
        ("incapacitated", {"wounded"}),
        ("mortally_wounded", {"wounded"}),
        ("killed", {"wounded", "maimed"}),
    ],
)
def test_reduce_injury_leaves_a_plain_wound(injury, after):
    table = Table().fight()
    table.injure("kira", "wounded")
    assert "reduce-injury" in told(table.injure("kira", injury), "usable")[0]
    table.next_round()
    assert "Reduce Injury" in table.prompts()
    table.use("reduce-injury", {"control": (4, 25)}, by="kira")
    table.next_round(times=2)
    assert (table.conditions(), table.code("Blaster")) == (after, "3D")


def test_reduce_injury_needs_a_force_point_and_a_fresh_injury():
    table = Table({"force_points": 0})
    table.injure("kira", "killed")
    assert table.no("use_power", power="reduce-injury") == "not_enough_points"
    table = Table().fight()
    table.injure("kira", "killed")
    table.next_round(times=2)
    assert table.no("use_power", power="reduce-injury") == "too_late"


def fading():
    table = Table().fight()
    assert "remain-conscious" in told(table.injure("kira", "incapacitated"), "usable")[0]
    assert table.no("use_power", power="remain-conscious") == "too_soon"
    table.next_round()
    assert table.conditions() == {"incapacitated"}
    assert table.no("use_power", power="control-pain") == "cannot_act"
    assert "Remain Conscious" in table.prompts()
    return table


def test_without_remain_conscious_she_passes_out():
    table = fading()
    table.next_round()
    assert "unconscious" in table.conditions()
    table = fading()
    table.use("remain-conscious", {"control": (4, 14)})
    assert "unconscious" in table.conditions()


def test_remain_conscious_gives_one_action():
    table = fading()
    table.use("remain-conscious", {"control": (4, 15)})
    table.do("roll", "kira", {"skill": (3, 9)}, skill="blaster")
    assert table.no("roll", skill="blaster") == "no_actions_left"
    table.next_round()
    assert "unconscious" in table.conditions()


def test_control_pain_then_holds_her_up_for_as_long_as_it_lasts():
    table = fading()
    table.use("remain-conscious", {"control": (4, 15)})
    assert "Control Pain" in table.prompts()
    assert table.use("control-pain", {"control": (4, 10)}).roll()["target"] == 10
    table.next_round(times=3)
    table.do("roll", "kira", {"skill": (3, 9)}, skill="blaster")
    table.do("drop", "kira", power="control-pain")
    assert "unconscious" in table.conditions()


def test_resist_stun_ignores_stuns_and_keeps_other_powers_up():
    table = Table()
    table.raise_("resist-stun")
    table.raise_("danger-sense")
    table.injure("kira", "stunned")
    assert (table.conditions(), table.effects("kira")) == (set(), ["resist-stun", "danger-sense"])
    table.injure("kira", "wounded")
    assert (table.conditions(), table.effects("kira")) == ({"wounded"}, [])


def test_resist_stun_turns_a_knock_out_into_a_stun_and_drops():
    table = Table().fight()
    table.raise_("resist-stun")
    rolls = {"attack": (4, 20), "damage": (4, 20), "strength": (3, 5)}
    table.do("attack", "vex", rolls, target="kira", stun=True)
    assert (table.conditions(), table.effects("kira")) == ({"stunned"}, ["Stunned"])


@pytest.mark.parametrize(("margin", "earlier"), [(0, 0), (8, 0), (9, 1), (20, 1), (21, 2)])
def test_short_term_memory_reaches_back_by_margin(margin, earlier):
    table = Table()
    table.when("end_episode")
    outcome = table.use("short-term-memory-enhancement", {"control": (5, 20 + margin)})
    assert (told(outcome, "earlier_episodes"), told(outcome, "episode")) == ([earlier], [2])
