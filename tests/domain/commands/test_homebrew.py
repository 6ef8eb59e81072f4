"""Writing, changing and removing powers without TOML."""

import tomllib
from typing import Annotated, Literal

import pytest
from msgspec import Meta

from holotable.domain import api
from holotable.domain.commands.workshop import Draft, Workshop
from holotable.domain.plugin.ruleset import rules_for
from holotable.domain.rulesets.age import AGE
from holotable.domain.rulesets.d6 import D6
from holotable.domain.rulesets.d100 import D100
from holotable.projections.views.homebrew import homebrew, removal, review_power
from holotable.projections.views.ruleset import describe
from holotable.testing import Spec

HOLD = {"name": "Hold", "discipline": "Stasis", "kind": "mind", "casting": 3, "channeling": 5}
JOLT = {"name": "Jolt", "group": "Dark Side", "target_number": 13, "damage": "2d6 + Willpower"}
LEAP = {"name": "Leap", "control": {"difficulty": "Moderate"}}
GAMES = [(D6, ["published"]), (AGE, []), (D100, [])]


def shop_of(spec):
    game = spec.log.table.game
    return Workshop(rules_for(spec.referee.ruleset, game), game)


def save(spec, fields, power=None):
    return spec.when("save_powers", powers=[{"fields": fields, "power": power}])


def change(spec, power, **fields):
    return save(spec, shop_of(spec).powers[power] | fields, power)


def pack_of(spec):
    return tomllib.loads(homebrew(shop_of(spec)).pack)


def problems(spec, fields, power=None):
    found = review_power(shop_of(spec), Draft(fields, power)).problems
    return {each.where: each.message for each in found}


def chances(spec, fields):
    found = review_power(shop_of(spec), Draft(fields)).chances
    return {each.label: each.odds.success for each in found}


def test_a_new_power_is_played_at_once_and_brings_its_discipline():
    spec = Spec(D100)
    assert review_power(shop_of(spec), Draft(HOLD)).notes == ["Stasis is a new discipline."]
    save(spec, HOLD)
    spec.given("kira", disciplines=["Stasis"])
    spec.when("use_power", character="kira", power="Hold", dice={"check": [12]})
    assert spec["kira"]["pools"]["force_points"]["held"] == 5


@pytest.mark.parametrize(("game", "fields"), [(D6, LEAP), (AGE, JOLT), (D100, HOLD)])
def test_the_pack_gives_another_table_the_same_powers(game, fields):
    spec = Spec(game)
    first, *_, last = shop_of(spec).powers
    save(spec, fields | {"summary": 'She said "no".\n\\ \x01 \u2728'})
    change(spec, first, name="Renamed")
    spec.when("remove_powers", powers=[last])
    other = Spec(game, packs=[homebrew(shop_of(spec)).pack])
    assert shop_of(other).rules.content == shop_of(spec).rules.content
    standings = {each.name: each.standing for each in homebrew(shop_of(other)).powers}
    assert (standings["Renamed"], standings[fields["name"]]) == ("changed", "added")
    assert list(standings.values()).count("removed") == 1


def pack_with(game, *drafts):
    spec = Spec(game)
    for fields in drafts:
        save(spec, fields)
    return homebrew(shop_of(spec)).pack


def warnings(outcome):
    return [each["text"] for each in outcome.events if each.get("data", {}).get("warning")]


@pytest.mark.parametrize(("game", "fields"), [(D6, LEAP), (AGE, JOLT), (D100, HOLD)])
def test_another_tables_homebrew_can_be_kept_beside_ones_own(game, fields):
    spec, theirs = Spec(game), pack_with(game, fields | {"name": "Theirs"})
    save(spec, fields | {"name": "Ours"})
    assert warnings(spec.when("load_pack", text=theirs, keep_both=True)) == []
    assert [each.name for each in spec.log.table.game.packs][-2:] == ["Homebrew", "Homebrew 2"]
    save(spec, fields | {"name": "Later"})
    assert {"ours", "theirs", "later"} <= shop_of(spec).powers.keys()
    assert pack_of(spec)["powers"].keys() == {"ours", "later"}


def test_the_gm_is_told_of_each_change_of_hers_that_a_pack_undoes():
    spec, kept = Spec(D100), HOLD | {"name": "Kept"}
    save(spec, HOLD)
    save(spec, kept)
    change(spec, "grip", casting=9)
    save(spec, {k: v for k, v in shop_of(spec).powers["push"].items() if k != "damage"}, "push")
    spec.when("remove_powers", powers=["shield"])
    assert warnings(spec.when("load_pack", text=pack_with(D100, kept))) == [
        "This pack undoes your homebrew for Grip, Hold, Shield, Push."
    ]


def test_a_pack_of_another_name_can_undo_homebrew_too():
    spec = Spec(D100)
    change(spec, "grip", casting=9)
    house = '[pack]\nname = "House"\nruleset = "d100"\n[powers.grip]\n'
    assert warnings(spec.when("load_pack", text=f"{house}channeling = 1")) == []
    assert warnings(spec.when("load_pack", text=f"{house}casting = 1")) == [
        "This pack undoes your homebrew for Grip."
    ]


def test_a_new_table_keeps_two_packs_that_have_one_name():
    first, second = (pack_with(D100, HOLD | {"name": name}) for name in ("One", "Two"))
    spec = Spec(D100, packs=[first, second, first])
    assert [each.name for each in spec.log.table.game.packs][-2:] == ["Homebrew", "Homebrew 2"]
    assert {"one", "two"} <= shop_of(spec).powers.keys()


def test_a_d6_card_says_whom_a_bonus_is_for_and_how_long_it_lasts():
    effects = [
        {"type": "modify", "bonus": "-2D", "on": "target"},
        {"type": "modify", "bonus": "+1D"},
    ]
    draft = Draft(LEAP | {"targets": 1, "effects": effects})
    facts = {e.source: e.value for e in review_power(shop_of(Spec(D6)), draft).card.facts}
    assert (facts["Lasts"], facts["Effect"]) == (
        "1 round",
        "For the target, -2D on all action rolls; for the user, +1D on all action rolls",
    )


def test_a_change_holds_only_what_differs():
    spec = Spec(D100)
    push = {key: each for key, each in shop_of(spec).powers["push"].items() if key != "damage"}
    save(spec, push | {"casting": 2}, "push")
    assert pack_of(spec) == {
        "pack": {"name": "Homebrew", "ruleset": "d100", "remove": ["powers.push.damage"]},
        "powers": {"push": {"casting": 2}},
    }


def test_a_change_beats_a_pack_that_was_loaded_after_the_first_one():
    spec = Spec(D100)
    change(spec, "push", casting=2)
    later = '[pack]\nname = "Later"\nruleset = "d100"\n[powers.push]\ncasting = 9\ntier = 2'
    spec.when("load_pack", text=later)
    change(spec, "pull", casting=4)
    assert shop_of(spec).powers["push"]["casting"] == 9
    change(spec, "push", casting=3)
    push = shop_of(spec).rules.content.powers["push"]
    assert (push.casting, push.tier) == (3, 2)


def test_the_rows_of_a_table_keep_the_order_that_she_gave():
    spec = Spec(AGE)
    stunts = shop_of(spec).powers["deflect"]["stunts"]
    change(spec, "deflect", stunts=dict(reversed(stunts.items())), recharge=4)
    assert list(shop_of(spec).powers["deflect"]["stunts"]) == ["reflect", "redirect", "shield"]


def test_undoing_one_save_leaves_the_later_ones():
    spec = Spec(D100)
    first = change(spec, "push", casting=2)
    save(spec, HOLD)
    spec.void(first)
    assert list(pack_of(spec)["powers"]) == ["hold"]


@pytest.mark.parametrize(("game", "packs"), GAMES)
def test_every_built_in_power_reads_back_as_it_is_and_can_be_copied(game, packs):
    shop = shop_of(Spec(game, packs=packs))
    tried = shop.try_out([Draft(fields, key) for key, fields in shop.powers.items()])
    assert {each.id: (each.fields, each.problems) for each in tried} == {
        key: (fields, []) for key, fields in shop.powers.items()
    }
    copies = [Draft(each | {"name": f"{each['name']} II"}) for each in shop.powers.values()]
    assert [each.problems for each in shop.try_out(copies) if each.problems] == []


@pytest.mark.parametrize(("game", "packs"), GAMES)
def test_the_words_of_a_form_are_all_for_fields_and_choices_that_exist(game, packs):
    groups = shop_of(Spec(game, packs=packs)).shapes().groups
    parts = [part for group in groups.values() for part in group.parts]
    for name, words in game.power_form.types.items():
        own = groups[name].parts if name in groups else parts
        assert name in groups or name in ("Mechanic", "Outcomes", "PackEffect")
        assert {*words.first, *words.fields} <= {part.name for part in own}, name
        for field, hint in words.fields.items():
            shapes = [part.shape.item or part.shape for part in own if part.name == field]
            assert hint.labels.items() <= {each for s in shapes for each in s.choices}, field
            assert not hint.names or any(s.choices for s in shapes), field


def test_problems_are_placed_by_the_titles_of_the_form():
    assert problems(Spec(D100), {"name": "Hold", "kind": "mind influnce", "casting": "few"}) == {
        "Kind": "'mind influnce' is not one of the choices. Did you mean 'Mind influence'?",
        "Casting cost": "Cannot read 'few'. Write a plain whole number.",
        "Discipline": "It is missing.",
    }
    faulty = LEAP | {"effects": [{"type": "modify", "bonus": "lots"}]}
    assert list(problems(Spec(D6), faulty)) == ["On a success, number 1, Bonus"]
    stunts = {"far": {"name": "Far out", "cost": 1, "spaces": 2}}
    assert list(problems(Spec(AGE), JOLT | {"stunts": stunts})) == ["Stunts, Far out, Extra spaces"]


def test_a_circle_of_required_powers_is_a_problem_of_the_one_that_closes_it():
    spec = Spec(D6)
    fields = shop_of(spec).powers["life-detection"] | {"requires": ["Life Sense"]}
    assert "circular" in "".join(problems(spec, fields, "life-detection").values())


def test_a_name_is_never_given_twice():
    spec = Spec(D100)
    refusal = spec.refused("save_powers", powers=[{"fields": HOLD | {"name": "push"}}])
    assert "already a power called push" in refusal.message
    change(spec, "push", name="Shove")
    save(spec, HOLD | {"name": "Push"})
    save(spec, HOLD | {"name": "Сила"})
    save(spec, HOLD | {"name": "Éclair"})
    assert list(pack_of(spec)["powers"]) == ["push", "push-2", "power", "eclair"]


def test_the_odds_are_those_of_the_dice():
    # 3d6 makes 13 in 56 ways of 216, and 11 in half of them.
    age = chances(Spec(AGE), JOLT)
    assert (age["Force 0"], age["Force 2"]) == pytest.approx((56 / 216, 0.5))
    assert chances(Spec(D100), HOLD) == {"30": 0.3, "50": 0.5, "70": 0.7, "90": 0.9}
    # Two plain dice make 7 in 21 ways of 36, and both rolls must.
    twice = {"name": "Twice", "control": {"difficulty": 7}, "sense": {"difficulty": 7}}
    assert chances(Spec(D6, wild_die="off"), twice)["2D"] == pytest.approx((21 / 36) ** 2)


def test_every_d6_power_has_odds_or_says_why_not():
    shop = shop_of(Spec(D6))
    for key in ("telekinesis", "injure-kill", "remain-conscious", "force-lightning"):
        review = review_power(shop, Draft(shop.powers[key], key))
        assert review.card.id == key
        assert bool(review.chances) == (key != "remain-conscious"), review.odds_note
        assert review.odds_note


def test_removing_a_power_ends_its_channel_and_says_who_loses_it():
    spec = Spec(D100).given("kira", disciplines=["shielding"])
    spec.when("use_power", character="kira", power="shield", dice={"check": [12]})
    [loss] = removal(shop_of(spec), ["Shield"]).losses
    assert (loss.name, loss.powers) == ("Kira", ("Shield",))
    told = spec.when("remove_powers", powers=["Shield"]).of("told")
    assert [each["text"] for each in told][-2:] == ["Power removed: Shield.", "Kira loses Shield."]
    assert (spec.effects("kira"), spec.pool("kira", "force_points")) == ([], 18)
    assert spec.refused("use_power", character="kira", power="shield").code == "unknown_power"


def test_a_sheet_outlasts_the_removal_of_its_power():
    spec = Spec(D6)
    save(spec, LEAP)
    spec.given("kira", force_sensitive=True, skills={"control": "4D"}, powers=["leap"])
    spec.when("remove_powers", powers=["leap"])
    assert "Leap" not in [each["label"] for each in spec.actions("kira")]
    assert spec.stats("kira")
    spec.when("edit_character", character="kira", sheet={"move": 12})
    sheet = spec["kira"]["sheet"]
    assert (sheet["move"], sheet["powers"], sheet["notes"]) == (12, [], "Other powers: Leap")


def test_a_power_that_others_name_is_removed_with_them_or_not_at_all():
    spec = Spec(D100)
    assert removal(shop_of(spec), ["push"]).needed_by == ["Pull"]
    assert spec.refused("remove_powers", powers=["push"]).message.endswith("first: Pull.")
    spec.when("remove_powers", powers=["push", "pull"])
    assert "Pull cannot be put back" in spec.refused("restore_powers", powers=["pull"]).message
    spec.when("restore_powers", powers=["pull", "push"])
    assert shop_of(spec).rules.content == shop_of(Spec(D100)).rules.content


def test_only_the_gm_writes_powers_and_a_save_must_change_something():
    spec = Spec(D100).given("kira")
    assert spec.refused("save_powers", by="kira", powers=[{"fields": HOLD}]).code == "not_allowed"
    same = {"power": "shield", "fields": shop_of(spec).powers["shield"] | {"tier": 1}}
    assert spec.refused("save_powers", powers=[same]).code == "no_change"


def test_a_d100_table_starts_without_the_invented_powers():
    content = shop_of(Spec(D100, packs=["blank"])).rules.content
    assert (list(content.powers), list(content.disciplines)) == (["shield"], ["shielding"])


def test_the_blank_slate_can_follow_changes_of_her_own():
    spec = Spec(D100).given("kira", disciplines=["shielding", "telekinesis"])
    spec.when("remove_powers", powers=["grip"])
    change(spec, "push", casting=2)
    spec.when("load_pack", text="blank")
    save(spec, HOLD)
    assert list(shop_of(spec).powers) == ["shield", "hold"]
    spec.when("edit_character", character="kira", sheet={"force_power": 60})
    assert spec["kira"]["sheet"]["disciplines"] == ["shielding"]


class Charm(api.Form, frozen=True):
    name: api.Name
    mood: Literal["sunny", "grim"] = "sunny"
    cost: Annotated[int, Meta(ge=1, description="In sighs.")] = 1
    pair: tuple[int, int] = (1, 2)


class Charms(api.Form, frozen=True):
    charms: dict[api.Slug, Charm] = {}


class Bare(api.Ruleset):
    id = title = "bare"
    sheet_type = api.Form


class Charming(Bare):
    content_type = Charms


def test_a_plugin_gets_a_form_from_its_types_alone():
    spec = Spec(Charming)
    name, mood, cost, pair = shop_of(spec).shapes().root.parts
    assert (name.first, cost.help, pair.shape.kind) == (True, "In sighs.", "fixed")
    assert mood.shape.choices == (("sunny", "Sunny"), ("grim", "Grim"))
    save(spec, {"name": "Wink", "mood": "Grim", "cost": "2", "pair": [3, 4]})
    assert shop_of(spec).rules.content.charms == {"wink": Charm("Wink", "grim", 2, (3, 4))}
    assert describe(spec.referee).homebrew


def test_a_game_without_powers_has_no_form():
    spec = Spec(Bare)
    assert not describe(spec.referee).homebrew
    assert spec.refused("save_powers", powers=[{"fields": HOLD}]).code == "no_powers"
