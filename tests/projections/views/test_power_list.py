"""A list of powers, pasted from a spreadsheet."""

import csv
import io
from pathlib import Path

import pytest

from holotable.domain.refusal import Refusal
from holotable.domain.rulesets.age import AGE
from holotable.domain.rulesets.d6 import D6
from holotable.domain.rulesets.d100 import D100
from holotable.domain.validation.decode import to_json_data
from holotable.projections.views.power_list import read_power_list
from holotable.testing import Spec
from tests.domain.commands.test_homebrew import shop_of

LISTS = Path(__file__).parents[3] / "fixtures" / "power-lists"
CLEAN = (LISTS / "d100.csv").read_text("utf-8")


def read(text, columns=None, game=D100):
    return read_power_list(shop_of(Spec(game)), text, columns)


def saved(game, text):
    spec = Spec(game)
    rows = read_power_list(shop_of(spec), text, None).rows
    assert [each.problems for each in rows if each.problems] == []
    spec.when("save_powers", powers=to_json_data([each.draft for each in rows]))
    return shop_of(spec).powers


def faults(text, **options):
    rows = read(text, **options).rows
    return {row.row: {each.where: each.message for each in row.problems} for row in rows}


def separated(separator, **options):
    written = io.StringIO()
    csv.writer(written, delimiter=separator, **options).writerows(csv.reader(io.StringIO(CLEAN)))
    return written.getvalue()


def test_a_d100_list_adds_powers_and_changes_only_the_cells_of_one_that_is_there():
    powers = saved(D100, CLEAN + "Push,,2\n")
    assert powers["eclair"] == {
        "name": "Éclair",
        "discipline": "lightning",
        "casting": 4,
        "channeling": 0,
        "kind": "energy",
        "damage": {"dice": 2, "sides": 6},
        "area": False,
        "summary": "A short arc of lightning.",
    }
    assert (powers["stillness"]["discipline"], powers["stillness"]["area"]) == ("stasis", True)
    assert (powers["push"]["casting"], powers["push"]["countered_by"]) == (2, ["push"])
    assert read(CLEAN).notes == ["Stasis is a new discipline."]


def test_an_age_list():
    powers = saved(AGE, (LISTS / "age.csv").read_text("utf-8"))
    assert powers["jolt"] == {
        "name": "Jolt",
        "group": "dark-side",
        "target_number": 13,
        "recharge": 5,
        "action": "major",
        "resist": {"ability": "constitution", "focus": "Stamina"},
        "damage": "2d6 + Willpower",
    }
    assert (powers["mend"]["group"], powers["mend"]["action"]) == ("healing", "minor")


@pytest.mark.parametrize(
    ("cell", "minutes"), [("One minute", 1), ("Five minutes.", 5), ("30.", 30)]
)
def test_a_number_may_be_spelt_or_end_a_sentence(cell, minutes):
    powers = saved(D6, f"Name,Control,Time to use\nCalm,Easy,{cell}")
    assert powers["calm"]["minutes"] == minutes


def test_a_d6_list_whose_rows_require_each_other():
    powers = saved(D6, (LISTS / "d6.csv").read_text("utf-8"))
    still, deep = powers["still-mind"], powers["deep-stillness"]
    assert still["control"] == {"difficulty": "very_easy"}
    assert still["sense"] == {"difficulty": "moderate", "proximity": True, "relationship": True}
    assert deep["requires"] == ["still-mind", "absorb-dissipate-energy"]
    assert (deep["control"], deep["lasts"]) == ({"difficulty": 17}, {"minutes": 10})


@pytest.mark.parametrize(
    "text",
    [
        separated("\t"),
        f"```csv\n{CLEAN}```",
        CLEAN.replace("É", "E\u0301").replace(",3,", ",\uff13,"),
        "sep=;\n" + separated(";", quoting=csv.QUOTE_ALL),
        "\ufeffOur powers, third draft\r\r" + separated(",", lineterminator="\r"),
        "".join(f"| {line} |\n" for line in separated("|").splitlines()).replace(
            "\n", "\n|-|\n", 1
        ),
        CLEAN.replace("\n", "\n,,,\n") + CLEAN.splitlines()[0],
        CLEAN.replace(",3,", ", 3 FP ,").replace(",12,", ",12.0,").replace(",,", ",\u2014,"),
        CLEAN.replace(",no,", ",FALSE,").replace("Casting cost", "COST (FP)"),
    ],
)
def test_a_list_as_people_save_it_reads_like_a_clean_one(text):
    assert [row.draft for row in read(text).rows] == [row.draft for row in read(CLEAN).rows]


def test_a_cell_may_have_lines_and_quotation_marks():
    text = (
        'Name\tSchool\tCost\tNotes\nA\tS\t1\t"One\ntwo"\nB\tS\t1\t"Stop" she says\nC\tS\t1\t6" tall'
    )
    said = [row.draft.fields["summary"] for row in read(text).rows]
    assert said == ["One\ntwo", '"Stop" she says', '6" tall']


def test_each_faulty_row_says_why_and_the_rest_have_cards():
    text = "Name,School,Cost,Damage\nA,S,1.000,\nB,S,2,lots\nC,S,3,\nc,S,3,\n,S,1,"
    assert faults(text) == {
        2: {"Casting cost": "Cannot read '1.000'. Write a plain whole number."},
        3: {"Damage": "Cannot read 'lots'. Write it like this: 2d6."},
        4: {},
        5: {"Name": "There is already a power called c."},
        6: {"Name": "It is missing."},
    }
    assert [row.card.name for row in read(text).rows if row.card] == ["C"]


def test_a_row_that_requires_a_faulty_one_waits_for_it():
    found = faults("Name,Control,Requires\nA,Hardish,\nB,Easy,A", game=D6)
    assert found[3] == {"Required powers": "It names A, which has a problem."}


def test_an_unknown_column_is_shown_as_left_out_until_she_places_it():
    text = "Name,School,Price,Author,\nA,S,2,Vex,stray"
    columns = [(each.field, each.sample) for each in read(text).columns]
    assert columns[2:] == [(None, "2"), (None, "Vex"), (None, "stray")]
    [row] = read(text, ["name", "discipline", "casting", "summary", "summary"]).rows
    assert (row.draft.fields["casting"], row.card.summary) == (2, "Author: Vex\nstray")


def test_a_row_that_changes_nothing_says_so():
    assert [row.same for row in read("Name,Cost\nShield,2\nPush,2").rows] == [True, False]


@pytest.mark.parametrize(
    ("text", "columns", "cause"),
    [
        (" \n", None, "empty"),
        ("Hold,Stasis,3", None, "row of headings"),
        ('Name,Cost\n"A,1\nB,2', None, "Row 2 has a quotation mark"),
        ("Name\n" + "A\n" * 301, None, "300 at a time"),
        ("Name\n" + "A" * 300_000, None, "256 KiB"),
        ("Name,A,B\nA,1,1", ["name", "casting", "casting"], "Only one column can be Casting cost"),
    ],
    ids=range(6),
)
def test_what_is_no_list_is_refused_with_the_cause(text, columns, cause):
    with pytest.raises(Refusal, match=cause):
        read(text, columns)


def test_a_d6_list_in_the_words_of_a_rulebook():
    powers = saved(
        D6,
        "Power\tControl Difficulty\tSense Difficulty\tTime to Use\tKept up?\tTargets\n"
        "Fog\tEasy\tTarget\u2019s Perception or control roll, modified by proximity\tOne round\t"
        'This power may be kept "up".\t1\n'
        "Vigil\tEasy\tThe target's Control or Perception total.\t1 hour\tNo\t1\n"
        "Accelerate Healing\t\t\tInstant",
    )
    fog, vigil = powers["fog"], powers["vigil"]
    assert fog["sense"] == {"resist": "replace", "proximity": True}
    assert (fog["kept_up"], "minutes" in fog) == ("yes", False)
    assert "minutes" not in powers["accelerate-healing"]  # it took one
    assert (vigil["sense"], vigil["minutes"]) == ({"resist": "replace"}, 60)


def test_a_row_with_no_name_is_not_offered_as_a_choice():
    problems = faults("Name,Control,Requires\n,Easy,\nCalm,Easy,Zzz", game=D6)
    assert "Choose from: Absorb" in problems[3]["Required powers"]
