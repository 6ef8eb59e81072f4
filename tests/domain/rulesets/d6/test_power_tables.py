import pytest

from tests.domain.rulesets.d6.tables import CONTENT, Table

INVERSE = """
pack = { name = "Ties", ruleset = "d6" }
powers.trial = { name = "Trial", targets = 1, control = { relationship = "inverse" } }
"""

ROWS = {
    ("absorb-dissipate-energy", "kind", 0): {
        "sunburn": 5,
        "intense-sun": 10,
        "solar-wind": 15,
        "radiation-storm": 20,
        "bolt": 15,
    },
    ("concentration", "kind", 0): {"calm": 10, "troubled": 20, "driven": 25},
    ("detoxify-poison", "kind", 0): {
        "alcohol": 5,
        "mild": 10,
        "average": 15,
        "virulent": 20,
        "neurotoxin": 25,
        "potent-neurotoxin": 35,
    },
    ("hibernation-trance", "kind", 0): {"dry": 20, "wet": 20},
    ("sense-force", "kind", 0): {"object": 10, "area": 15},
    ("telekinesis", "kind", 0): {"lift": 5, "gentle": 6, "easy": 11, "complex": 16, "hurl": 5},
    ("telekinesis", "degree", 0): {
        "1-kg": 5,
        "10-kg": 10,
        "100-kg": 15,
        "1-t": 20,
        "10-t": 25,
        "100-t": 35,
    },
    ("warp-matter", "kind", 0): {"liquid": 10, "soft": 20, "solid": 20, "dense": 25, "gas": 25},
    ("warp-matter", "degree", 0): {
        "500-cm3": 10,
        "5000-cm3": 20,
        "1-m3": 35,
        "5-m3": 50,
        "10-m3": 75,
    },
    ("farseeing", "kind", 0): {"present": 5, "past": 10, "future": 15},
    ("projective-telepathy", "kind", 0): {"spoken": 5, "silent": 15},
    ("force-lights", "kind", 0): {"unfocused": 5, "thick": 15, "thin": 20, "focused": 35},
    ("force-lights", "degree", 1): {
        "candle": 5,
        "daylight": 10,
        "fluorescent": 15,
        "searchlight": 20,
        "engine-glow": 25,
        "star": 35,
    },
    ("affect-mind", "kind", 0): {"perceptions": 5, "memories": 10, "conclusions": 15},
    ("affect-mind", "degree", 2): {
        "misperception": 5,
        "brief-sight": 10,
        "short-hallucination": 15,
        "two-senses": 15,
        "disguise": 20,
        "five-senses": 25,
        "old-memory": 10,
        "year-old": 10,
        "day-old": 15,
        "minute-old": 15,
        "major-change": 25,
        "indifferent": 5,
        "cares-a-little": 10,
        "strict-orders": 15,
        "important": 20,
        "plain-logic": 25,
    },
}


def test_every_row_of_every_table():
    table = Table()
    found = {
        (key, field): {
            row: table.targets(key, **{field: row})[roll]
            for row in CONTENT.powers[key].tables[field].rows
        }
        for key, field, roll in ROWS
    }
    assert found == {(key, field): rows for (key, field, _), rows in ROWS.items()}
    assert set(found) == {(key, f) for key, power in CONTENT.powers.items() for f in power.tables}


@pytest.mark.parametrize(
    ("key", "targets"),
    [
        (
            "accelerate-healing",
            {"stunned": 5, "wounded": 10, "incapacitated": 15, "mortally_wounded": 20},
        ),
        ("reduce-injury", {"incapacitated": 15, "mortally_wounded": 20, "killed": 25}),
        ("remain-conscious", {"stunned": 10, "incapacitated": 15, "mortally_wounded": 20}),
        (
            "control-anothers-pain",
            {"stunned": 10, "wounded": 10, "incapacitated": 15, "mortally_wounded": 20},
        ),
        (
            "return-another-to-consciousness",
            {"stunned": 10, "incapacitated": 15, "mortally_wounded": 20},
        ),
    ],
)
def test_the_rows_that_go_by_injury(key, targets):
    patient = ["dash"] if CONTENT.powers[key].targets else []
    for injury, target in targets.items():
        frail = {"attributes": {"strength": "1D"}}
        table = Table(frail, frail)
        table.injure("dash" if patient else "kira", injury)
        assert table.targets(key, targets=patient)[-1] == target


def test_proximity_and_relationship():
    table = Table({"relationships": {"dash": "friends"}})
    near = (
        "touching in_sight within_100_m within_10_km within_1000_km same_planet same_system beyond"
    )
    assert [table.targets("life-sense", proximity=each)[0] - 5 for each in near.split()] == [
        0,
        2,
        5,
        7,
        10,
        15,
        20,
        30,
    ]
    close = (
        "close_kin close_friends friends acquaintances slight_acquaintances met_once "
        "by_reputation strangers strangers_of_another_species"
    )
    assert [table.targets("life-sense", relationship=each)[0] - 5 for each in close.split()] == [
        0,
        2,
        5,
        7,
        10,
        12,
        15,
        20,
        30,
    ]
    assert table.targets("life-sense", targets=["dash"]) == [10]
    assert table.targets("farseeing", targets=["kira"], proximity="beyond") == [5, 5]


def test_a_wrong_row_is_refused_with_the_choices():
    table = Table()
    refusal = table.refused("use_power", character="kira", power="concentration", kind="zzz")
    assert "calm, driven, troubled" in refusal.message
    assert table.no("use_power", power="resist-stun", kind="calm") == "bad_field"
    assert (
        table.no("use_power", power="affect-mind", kind="memories", degree="disguise")
        == "bad_field"
    )
    assert table.targets("affect-mind", degree="A memory under a day old") == [10, 5, 15]


def test_the_gm_alone_gives_a_number():
    table = Table()
    assert table.targets("affect-mind", difficulty=12, difficulties={"sense": 7}) == [12, 7, 12]
    assert table.no("use_power", by="kira", power="resist-stun", difficulty=0) == "not_allowed"


@pytest.mark.parametrize("key", ["dash", "Dash", "Dash Rendar", "dash rendar"])
def test_a_relationship_may_be_given_by_name(key):
    table = Table({"relationships": {key: "strangers"}})
    table.when("edit_character", character="dash", name="Dash Rendar")
    # Life Sense is Very Easy (5), and a complete stranger adds 20.
    assert table.targets("life-sense", targets=["dash"], proximity="touching") == [25]


def test_the_gm_is_told_once_of_a_relationship_that_names_nobody():
    table = Table().given("spy", hidden=True)
    rows = {"Dash": "friends", "spy": "friends", "Orenn": "friends"}
    edited = table.when("edit_character", character="kira", sheet={"relationships": rows})
    added = table.when("add_character", character="o", name="Oren", sheet={"relationships": rows})
    for outcome, owner in [(edited, "Kira"), (added, "Oren")]:
        remarks = [each["text"] for each in outcome.of("told") if "Nobody" in each["text"]]
        row = f"that row of {owner}'s relationships"
        assert remarks == [f"Nobody at the table is called 'Orenn', so {row} does nothing yet."]
        assert table.now(outcome, "kira").of("told") == []
    assert table.when("edit_character", character="kira", sheet={"move": 12}).of("told") == []


@pytest.mark.parametrize(
    ("by", "stated", "added"),
    [("kira", "close_kin", 7), ("kira", "strangers", 20), ("gm", "close_kin", 0)],
)
def test_only_the_gm_makes_a_relationship_easier_than_the_sheet(by, stated, added):
    table = Table({"relationships": {"Dash": "acquaintances"}})
    fields = {"targets": ["dash"], "proximity": "touching", "relationship": stated}
    assert table.targets("life-sense", by=by, **fields) == [5 + added]


def test_where_close_ties_are_harder_a_player_cannot_disown_one():
    table = Table({"relationships": {"dash": "friends"}, "powers": ["trial"]}, packs=[INVERSE])
    fields = {"targets": ["dash"], "relationship": "strangers"}
    assert table.targets("trial", by="kira", **fields) == [5 + 30 - 5]


def test_a_powers_form_asks_in_the_words_of_its_tables():
    [action] = (each for each in Table().actions("kira") if each["label"] == "Telekinesis")
    labels = {ask["field"]: ask["label"] for ask in action["asks"]}
    assert (labels["degree"], labels["count"]) == ("Mass", "Tens of metres a round")
