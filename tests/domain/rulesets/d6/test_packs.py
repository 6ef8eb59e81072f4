import re
from pathlib import Path

import pytest

from holotable.domain.refusal import Refusal
from tests.domain.rulesets.d6.tables import Table

HEADER = '[pack]\nname = "House"\nruleset = "d6"\n'
MANUAL = Path(__file__).parents[4] / "docs" / "d6.md"


def power(body):
    return f'{HEADER}[powers.knack]\nname = "Knack"\n{body}'


def knowing(body):
    return Table({"powers": ["knack"]}, packs=[power(body)])


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ("", "at least one of `control`"),
        (
            'control = {}\nrequires = ["control-pian"]',
            "requires: 'control-pian' is unknown. Did you mean 'control-pain'?",
        ),
        ('control = {}\n[powers.control-pain]\nrequires = ["reduce-injury"]', "It is circular"),
        (
            "control = {}\nmargins = [{ least = 0, most = 4 }, { least = 7 }]",
            "no row covers 5 to 6",
        ),
        ("control = {}\nmargins = [{ least = 0, most = 4 }, { least = 4 }]", "both cover 4"),
        ("control = {}\nmargins = [{ least = 0, most = 4 }]", "no row covers 5 and up"),
        ('control = { resist = "add" }', "control.resist: Nobody can resist"),
        (
            'control = {}\neffects = [{ type = "modify", bonus = "lots" }]',
            "effects[0].bonus: 'lots' is not",
        ),
        (
            'control = {}\neffects = [{ type = "modify", skills = ["blastr"] }]',
            "Did you mean 'blaster'?",
        ),
        ('control = {}\neffects = [{ type = "modfy" }]', "'modify'"),
        ('control = {}\neffects = [{ type = "damage", dice = "2D" }]', "`targets` is 0"),
        ('control = {}\neffects = [{ type = "report", text = "{usr}" }]', "Did you mean 'user'?"),
        (
            'control = {}\neffects = [{ type = "helpless", when.kind = ["x"] }]',
            "when.kind: 'x' is unknown",
        ),
        (
            'control = {}\neffects = [{ type = "helpless", when.options.upkeep = "x" }]',
            "when.options",
        ),
        ('control = {}\neffects = [{ type = "condition", name = "wounded" }]', "is a wound"),
        (
            'control = {}\nkind = { label = "K", rows.a = { label = "A", sense = 5 } }',
            "does not roll sense",
        ),
        ("control = {}\nlasts = { rounds = 1, days = 1 }", "lasts: Give one of"),
    ],
)
def test_a_bad_pack_is_refused_with_the_power_and_the_field(body, complaint):
    with pytest.raises(Refusal) as refused:
        Table(packs=[power(body)])
    assert "powers." in refused.value.message
    assert complaint in refused.value.message


def test_a_pack_changes_one_figure_of_a_power():
    pack = f'{HEADER}[powers.warp-matter.kind.rows.soft]\nalter = "moderate"'
    assert Table(packs=[pack]).targets("warp-matter", kind="soft") == [15]


def test_the_manuals_example_works_as_it_says():
    pack, *_ = re.findall(r"```toml\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)
    table = Table({"powers": ["battle-calm"]}, packs=[pack]).fight()
    table.use("battle-calm", {"control": (4, 12), "alter": (4, 25)}, targets=["dash", "vex"])
    assert [table.code("Blaster", each) for each in ("dash", "vex", "kira")] == ["6D", "6D", "2D"]
    table.next_round(times=3)
    assert table.code("Blaster", "dash") == "4D"


def test_a_homebrew_power_heals_and_moves_points():
    table = knowing(
        'alter = {}\ntargets = 2\neffects = [{ type = "heal", on = "target", levels = 2 },'
        '{ type = "change_points", pool = "character_points", change = -2 }]'
    )
    table.injure("dash", "incapacitated")
    table.injure("kira", "wounded")
    table.raise_("knack", targets=["dash", "kira"])
    assert (table.conditions("dash"), table.conditions()) == ({"wounded"}, set())
    assert table.pool("kira", "character_points") == 3


def test_of_several_who_resist_the_highest_roll_counts():
    table = knowing('alter = { resist = "higher", difficulty = 8 }\ntargets = 2')
    rolls = {"dash_resistance": (3, 9), "vex_resistance": (3, 12)}
    assert table.use("knack", rolls, targets=["dash", "vex"]).roll("alter")["target"] == 12


def test_an_effect_outlives_the_pack_that_made_it():
    table = knowing('control = {}\nkept_up = "yes"\neffects = [{ type = "modify", bonus = "+3D" }]')
    table.raise_("knack")
    table.when("load_pack", text=HEADER)
    table.fight().next_round()
    assert table.code("Blaster") == "6D"
    assert table.actions("kira")
