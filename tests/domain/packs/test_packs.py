import re
from typing import Annotated, Literal

import pytest
from msgspec import Meta

from holotable.domain.api import Form, Name, Problem, Refusal, Slug, quoted
from holotable.domain.packs.merge import BadPack, open_pack, read_packs
from holotable.domain.rulesets.age import AGE
from holotable.domain.rulesets.d6 import D6
from holotable.domain.rulesets.d100 import D100
from holotable.domain.state.game import Pack
from holotable.domain.validation import limits
from holotable.domain.validation.problems import MOST_PROBLEMS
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
    assert "whole table" in findings("", header='remove = ["spells"]')["pack.remove"][1]
    assert findings("", header='remove = ["spells.spark.name"]') == {
        "spells.spark.name": ("Mine", "It is missing.")
    }


def test_every_problem_is_listed_with_its_pack_its_field_and_the_nearest_name():
    found = findings("""
[spells.blaze]
nme = "Blaze"
school = "fier"
effects = [{ mechanic = "brun" }, { rounds = 2 }, { mechanic = "freeze", rounds = "2" }]

[spells.flare]
name = "Flare"
effects = [{ mechanic = "burn", dice = 10 }]

[spells.storm]
name = "Storm"
requires = ["sprak"]

[spells."Ice Wall"]
""")
    assert {source for source, _ in found.values()} == {"Mine"}
    assert {path: message for path, (_, message) in found.items()} == {
        "spells.blaze.nme": "There is no field 'nme'. Did you mean 'name'?",
        "spells.blaze.school": "'fier' is not valid. Did you mean 'fire'?",
        "spells.storm.requires": "No pack defines 'sprak'.",
        "spells.blaze.effects[0].mechanic": "'brun' is not valid. Did you mean 'burn'?",
        "spells.flare.effects[0].dice": "Expected a whole number <= 9.",
        "spells.blaze.effects[1].mechanic": "It is missing. Choose from: burn, freeze.",
        "spells.blaze.effects[2].rounds": "Expected a whole number, got text. "
        "Write it without quotes.",
        "spells.Ice Wall": "It must be lower-case letters and digits, joined by hyphens. "
        "Write 'ice-wall'.",
        "spells.Ice Wall.name": "It is missing.",
    }


def test_a_change_to_a_misspelt_id_is_offered_the_id():
    found = findings('[spells.sprak]\nschool = "fire"\n[spells.storm]')
    assert found["spells.sprak.name"][1] == "It is missing. Did you mean to change 'spark'?"
    assert found["spells.storm.name"][1] == "It is missing."


def test_a_name_in_place_of_an_id_is_offered_the_id():
    pack = text_of('[powers.choke]\nname = "C"\ngroup = "Dark Side"\ntarget_number = 9', "M", "age")
    group, _ = Spec(AGE).refused("load_pack", text=pack).message.splitlines()
    assert group.startswith("M: powers.choke.group:")
    assert group.endswith("Write 'dark-side'.")


CALM = """
[powers.calm]
name = "Calm"
targets = "1"
control = { difficulty = "easy" }
effects = [
    { type = "condition", name = "calm", on = "target" },
    { type = "condition", name = "drowsy", on = "target" },
]

[[powers.calm.margins]]
least = 0
most = "4"
lasts = { rounds = "1" }
effects = [{ type = "condition", name = "steady", on = "target" }]

[[powers.calm.margins]]
least = "5"
lasts = { rounds = "3" }
effects = [{ type = "condition", name = "serene", on = "target" }]
"""


def test_each_quoted_number_is_one_problem_and_nothing_follows_from_them():
    """Those in `lasts` are no problem, since a formula may stand there."""
    refused = Spec(D6).refused("load_pack", text=text_of(CALM, ruleset="d6"))
    fields = "targets", "margins[0].most", "margins[1].least"
    wrong = "Expected a whole number, got text. Write it without quotes."
    assert refused.message.splitlines() == [
        *(f"Mine: powers.calm.{field}: {wrong}" for field in fields),
        "An entry with a faulty field is checked further once that is mended.",
    ]
    Spec(D6).when("load_pack", text=text_of(re.sub(r'"(\d)"', r"\1", CALM), ruleset="d6"))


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


def test_what_looks_like_a_slip_inside_text_or_a_comment_is_none():
    with pytest.raises(Refusal, match=r"On line 9, put text in quotes"):
        load(
            '[spells.a] # it\u2019s = new\nname = """\nx = y"""\nz = "\u201ca\u201d"\nschool = fire'
        )


@pytest.mark.parametrize(
    "body",
    [
        '[spells.a]\nname = "A"\n[spells.a]\nname = "B"',
        '[spells]\na = { name = "A" }\na = { name = "B" }\n',
        '[spells.a]\nname = "A"\nname = "B"',
    ],
)
def test_a_repeated_id_is_refused_with_its_line(body):
    with pytest.raises(Refusal, match=r"line 7.*a name that is given twice"):
        load(body)


def test_ids_that_a_command_could_not_tell_apart_are_refused():
    found = findings('[spells.a-b]\nname = "A"\n[spells.a_b]\nname = "B"')
    assert found == {"spells.a_b": ("Mine", "It repeats the id 'a-b'. Spell it so.")}


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "Begin with [pack]"),
        ("[pack", "not valid TOML"),
        ('[pack]\nname = "A"\nruleset = "magic"\nx = [1,,]', "line 4"),
        ('[pack]\nname = "A"', "pack.ruleset: It is missing"),
        ("pack = 3", "Expected a table"),
        (text_of("", ruleset="other"), "is for 'other', not 'magic'"),
        (text_of("", ruleset="Magic"), "Write the game's id as 'magic'."),
        ("x = " + "[" * 5_000, "nested too deeply"),
        (text_of("#" * limits.PACK_BYTES), "256 KiB"),
    ],
    ids=range(9),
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


@pytest.mark.parametrize(
    ("game", "body", "paths"),
    [
        (
            D6,
            '[powers.calm]\nname = 1\n[powers.lull]\nname = "L"\ncontrol = {}\n'
            'requires = ["calm", "hush"]',
            ["powers.calm.name", "powers.lull.requires"],
        ),
        (
            AGE,
            '[groups.calm]\nname = 1\n[powers.lull]\nname = "L"\ngroup = "calm"\ntarget_number = 9',
            ["groups.calm.name"],
        ),
        (
            D100,
            '[disciplines.calm]\nname = 1\n[powers.lull]\nname = "L"\ncasting = 1\n'
            'discipline = "calm"\ncountered_by = ["hush"]',
            ["disciplines.calm.name", "powers.lull.countered_by"],
        ),
    ],
)
def test_naming_a_malformed_entry_is_no_problem_but_naming_a_missing_one_is(game, body, paths):
    refused = Spec(game).refused("load_pack", text=text_of(body, ruleset=game.id))
    assert [each.path for each in refused.findings] == paths


@pytest.mark.parametrize("words", ["Unknown: {}.", "It needs a spell that is not like 'bolt'."])
def test_how_a_game_words_a_problem_has_no_bearing_on_whether_it_is_listed(words):
    def problems(grimoire):
        for key, spell in grimoire.spells.items():
            for n, needed in enumerate(spell.requires):
                yield Problem(f"spells.{key}.requires[{n}]", words.format(needed))

    body = '[spells]\nbolt = 3\nstorm = { name = "Storm", requires = ["bolt", "gale"] }'
    with pytest.raises(BadPack) as refused:
        read_packs([Pack("Mine", text_of(body))], Grimoire, problems)
    paths = [each.path for each in refused.value.findings]
    assert paths == ["spells.bolt", "spells.storm.requires[1]"]


def test_a_problem_is_still_a_pair():
    problem = Problem("requires", "It is unknown.", about=["calm"]).within("powers.lull")
    assert (*problem, problem.about) == ("powers.lull.requires", "It is unknown.", ("calm",))
