from typing import Annotated, Literal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import Meta

from holotable.domain.api import Form, Name, Problem, Refusal, Slug, quoted
from holotable.domain.packs.merge import BadPack, open_pack, read_packs
from holotable.domain.packs.problems import MOST_PROBLEMS, proofread
from holotable.domain.rulesets.age import AGE
from holotable.domain.rulesets.d100 import D100
from holotable.domain.state.game import Pack
from holotable.domain.validation import limits
from holotable.testing import Spec


class Burn(Form, frozen=True, tag="burn", tag_field="mechanic"):
    dice: Annotated[int, Meta(ge=1, le=9)]


class Freeze(Form, frozen=True, tag="freeze", tag_field="mechanic"):
    rounds: int = 1


class Spell(Form, frozen=True):
    name: Name
    school: Literal["fire", "frost"] = "fire"
    requires: tuple[Slug, ...] = ()
    effects: tuple[Burn | Freeze, ...] = ()


class Grimoire(Form, frozen=True):
    spells: dict[Slug, Spell] = {}


def unmet(grimoire):
    for key, spell in grimoire.spells.items():
        for needed in set(spell.requires) - grimoire.spells.keys():
            yield Problem(f"spells.{key}.requires", f"No pack defines {quoted(needed)}.")


def text_of(body, name="Mine", ruleset="magic", header=""):
    return f'[pack]\nname = "{name}"\nruleset = "{ruleset}"\n{header}\n{body}'


BASE = Pack("Base", text_of('[spells.spark]\nname = "Spark"\nschool = "frost"', "Base"))


def load(body, **header):
    return read_packs([BASE, open_pack(text_of(body, **header), "magic")], Grimoire, unmet)


def findings(body, **header):
    with pytest.raises(BadPack) as refused:
        load(body, **header)
    return {path: (source, message) for source, path, message in refused.value.findings}


def test_a_later_pack_changes_one_field_and_keeps_the_rest():
    assert load('[spells.spark]\nname = "Ember"').spells == {"spark": Spell("Ember", "frost")}


def test_a_pack_can_remove_a_field_but_not_an_entry():
    assert load("", header='remove = ["spells.spark.school"]').spells["spark"].school == "fire"
    assert (
        "Did you mean 'school'?"
        in findings("", header='remove = ["spells.spark.scool"]')["pack.remove"][1]
    )
    assert "whole entry" in findings("", header='remove = ["spells.spark"]')["pack.remove"][1]
    assert findings("", header='remove = ["spells.spark.name"]') == {
        "spells.spark.name": ("Mine", "It is missing.")
    }


def test_every_problem_is_listed_with_its_pack_its_field_and_the_nearest_name():
    found = findings("""
[spells.blaze]
nme = "Blaze"
school = "fier"
requires = ["sprak"]
effects = [{ mechanic = "brun", dice = 10 }, { rounds = 2 }, { mechanic = "freeze", rounds = "2" }]

[spells."Ice Wall"]
""")
    assert {source for source, _ in found.values()} == {"Mine"}
    assert {path: message for path, (_, message) in found.items()} == {
        "spells.blaze.nme": "There is no field 'nme'. Did you mean 'name'?",
        "spells.blaze.school": "'fier' is not valid. Did you mean 'fire'?",
        "spells.blaze.requires": "No pack defines 'sprak'.",
        "spells.blaze.effects[0].mechanic": "'brun' is not valid. Did you mean 'burn'?",
        "spells.blaze.effects[0].dice": "Expected a whole number <= 9.",
        "spells.blaze.effects[1].mechanic": "It is missing. Choose from: burn, freeze.",
        "spells.blaze.effects[2].rounds": "Expected a whole number, got text.",
        "spells.Ice Wall": "It must be lower-case letters and digits, joined by hyphens. "
        "Write 'ice-wall'.",
        "spells.Ice Wall.name": "It is missing.",
    }


def test_a_change_to_a_misspelt_id_is_offered_the_id():
    found = findings('[spells.sprak]\nschool = "fire"\n[spells.storm]')
    assert found["spells.sprak.name"][1] == "It is missing. Did you mean to change 'spark'?"
    assert found["spells.storm.name"][1] == "It is missing."


def test_problems_under_a_badly_written_id_are_given_where_the_author_wrote_them():
    found = findings('[spells.Ice_Wall]\nname = "Wall"\nrequires = ["sleet"]')
    assert list(found) == ["spells.Ice_Wall", "spells.Ice_Wall.requires"]
    assert {source for source, _ in found.values()} == {"Mine"}


def test_a_name_in_place_of_an_id_is_offered_the_id_and_no_guess_is_reported():
    pack = text_of('[powers.Choke]\nname = "C"\ngroup = "Dark Side"\ntarget_number = 9', "M", "age")
    _, group = Spec(AGE).refused("load_pack", text=pack).message.splitlines()
    assert group.startswith("M: powers.Choke.group:")
    assert group.endswith("Write 'dark-side'.")


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("name = \u201cSpark\u201d", "straight quotes"),
        ('name =\u00a0"Spark"', "non-breaking space"),
        ("```", "backticks"),
        ("once = True", "true or false"),
        ("school = fire", "in quotes"),
        ("damage = 2d6 + 1", "in quotes"),
        ("effect = { rounds = 1, recharge = 5+ }", "in quotes"),
    ],
)
def test_a_common_slip_in_the_syntax_is_named(line, advice):
    with pytest.raises(Refusal, match=f"line 6.*{advice}"):
        load(f"[spells.spark]\n{line}\n")


def test_one_mistake_is_not_reported_again_where_it_is_referred_to():
    found = findings('[spells]\nbolt = 3\nstorm = { name = "Storm", requires = ["bolt"] }')
    assert list(found) == ["spells.bolt"]


@pytest.mark.parametrize(
    ("body", "path", "said"),
    [
        ('[spells.a]\nname = "A"\n[spells.a]\nname = "B"', "spells.a", "second time, on line 7"),
        (
            '[spells]\na = { name = "A" }\na = { name = "B" }\n',
            "spells.a",
            "second time, on line 7",
        ),
        ('[spells.a]\nname = "A"\nname = "B"', "spells.a.name", "second time, on line 7"),
        (
            '[spells.a-b]\nname = "A"\n[spells.a_b]\nname = "B"',
            "spells.a_b",
            "repeats the id 'a-b'",
        ),
    ],
)
def test_a_repeated_id_does_not_hide_what_comes_after(body, path, said):
    found = findings(body + "\n[spells.z]\n")
    assert list(found) in ([path, "spells.z.name"], ["spells.z.name", path])
    assert said in found[path][1]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "Begin with [pack]"),
        ("[pack", "not valid TOML"),
        ('[pack]\nname = "A"\nruleset = "magic"\nx = [1,,]', "line 4"),
        ('[pack]\nname = "A"', "pack.ruleset: It is missing"),
        ("pack = 3", "Expected a table"),
        (text_of("", ruleset="other"), "is for 'other', not 'magic'"),
        ("x = " + "[" * 5_000, "nested too deeply"),
        (text_of("#" * limits.PACK_BYTES), "256 KiB"),
    ],
    ids=range(8),
)
def test_what_is_no_pack_is_refused_with_the_cause(text, said):
    with pytest.raises(Refusal) as refused:
        open_pack(text, "magic")
    assert refused.value.code == "bad_pack"
    assert said in refused.value.message


def test_the_list_of_problems_is_bounded():
    with pytest.raises(BadPack) as refused:
        load("".join(f"[spells.s{n}]\n" for n in range(5_000)))
    assert len(refused.value.findings) == MOST_PROBLEMS
    assert refused.value.message.endswith("There may be more.")


KEYS = st.sampled_from(
    ["powers", "stunts", "name", "group", "effect", "move", "damage", "cost", "lasts", "x", "X y"]
)
VALUES = st.recursive(
    st.integers(-2, 9) | st.booleans() | st.sampled_from(["", "turn", "alter", "2d6", "é"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=12,
)


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(st.sampled_from([AGE, D100]), st.dictionaries(KEYS, VALUES, max_size=5))
def test_whatever_is_mended_can_be_put_to_the_game(ruleset, power):
    proofs = proofread({"powers": {"p": power}}, ruleset.content_type)
    assert proofs.problems  # none of these has all that a power needs
    assert all(path.startswith("powers.p") for path, _ in ruleset.problems(proofs.mended))


def shield_costs(points):
    return text_of(f"[powers.shield]\nchanneling = {points}", ruleset="d100")


def test_a_pack_loads_in_mid_campaign_and_earlier_entries_keep_their_results():
    spec = (
        Spec(D100).given("kira", disciplines=["shielding"]).given("oren", disciplines=["shielding"])
    )
    early = spec.when("narrate", text="Before all this.")
    spec.when("use_power", character="kira", power="shield", faces=[1])
    loaded = spec.when("load_pack", text="\ufeff" + shield_costs(3).replace("\n", "\r\n"))
    assert loaded.of("pack_loaded")[0]["pack"]["text"] == shield_costs(3)
    spec.when("use_power", character="oren", power="shield", faces=[1])

    def held():
        return [spec[each]["pools"]["force_points"]["held"] for each in ("kira", "oren")]

    assert held() == [7, 3]
    spec.void(early)
    assert held() == [7, 3]
    spec.void(loaded)
    assert held() == [7, 7]


def test_a_bad_pack_is_refused_whole():
    spec = Spec(D100)
    before = spec.state()
    refused = spec.refused("load_pack", text=shield_costs(3) + "\n[powers.nova]\ncasting = -1")
    assert refused.message.count("Mine: powers.nova.") == 3
    assert spec.state() == before
