"""Two games that differ only in a secret roll look the same to a seat."""

import pytest

from holotable.domain.plugin.resolution import Play
from holotable.domain.rulesets.d6.combat import attacks
from holotable.server.plugins import installed, load_plugin
from holotable.testing import Broken, Twins, check_secrecy

BRAWL = """
table "Brawl" ruleset=d6 private_sheets={private}
gm: add_character kira "Kira" sheet={{force_sensitive=true, character_points=5, defence=none,
    skills={{control=5D, sense=5D, alter=5D}}, powers=[life-detection, life-sense, injure-kill]}}
gm: add_character dash "Dash" sheet={{attributes={{strength=1D}}, defence=parry}}
gm: add_character vex "Vex" npc=true sheet={{defence=parry}}
gm: invite alice characters=[kira]
gm: invite bob characters=[dash]
gm: start_combat order=[kira, vex, dash]
"""
VAULT = """
gm: invite carol role=spectator
gm: open_scene vault private=true characters=[kira, vex, dash]
gm: start_combat order=[kira, vex, dash]
"""
PUNCH = {"type": "attack", "character": "kira", "target": "vex", "weapon": "unarmed"}
LOOK = {"type": "roll", "character": "kira", "skill": "perception"}


@pytest.mark.slow
@pytest.mark.parametrize("private", ["off", "on"])
@pytest.mark.parametrize("game", installed())
def test_random_secrets_keep(game, private):
    ruleset = load_plugin(game).ruleset
    script = ruleset.demo.replace("ruleset=", f"private_sheets={private} ruleset=", 1)
    assert check_secrecy(ruleset, 1, steps=12, script=script) >= 4


@pytest.mark.parametrize("visibility", ["blind", "gm"])
@pytest.mark.parametrize("then", [LOOK, PUNCH | {"target": "dash"}], ids=["roll", "punch"])
def test_nobody_can_tell_whether_a_secret_punch_landed(visibility, then):
    assert Twins(BRAWL.format(private="off")).compare("alice", PUNCH, visibility, then)


def test_an_exports_parts_do_not_tell_whether_a_private_sheet_changed():
    punch = PUNCH | {"character": "vex", "target": "dash"}
    assert Twins(BRAWL.format(private="on")).compare("gm", punch, "blind")


def test_an_exports_parts_do_not_tell_whether_a_secret_roll_made_an_offer(monkeypatch):
    offer = Play.offer

    def only_for_damage(play, addition, label, **more):
        if addition.roll == "damage":
            offer(play, addition, label, **more)

    monkeypatch.setattr(Play, "offer", only_for_damage)
    assert Twins(BRAWL.format(private="off")).compare("alice", PUNCH, "gm", LOOK)


@pytest.mark.parametrize("private", ["off", "on"])
@pytest.mark.parametrize("target", ["vex", "dash"])
def test_nobody_outside_a_private_scene_can_tell_how_a_punch_went(private, target):
    script = BRAWL.format(private=private) + VAULT
    assert Twins(script).compare("alice", PUNCH | {"target": target}, "table", LOOK)


def only_a_hit_is_noted(patch):
    keep = attacks.keep_touch
    patch.setattr(attacks, "keep_touch", lambda *given: given[-1] and keep(*given))


def a_blind_hit_counts_for_her_player(patch):
    def keep(play, who, target, hit):
        play.remember(who, "touched", [target] * hit, blind=False)

    patch.setattr(attacks, "keep_touch", keep)


def offers_are_public(patch):
    patch.setattr(Play, "in_private", False)


@pytest.mark.parametrize(
    ("fault", "visibility", "leak"),
    [
        (only_a_hit_is_noted, "blind", "of her export"),
        (a_blind_hit_counts_for_her_player, "blind", "injure-kill"),
        (offers_are_public, "gm", "the update"),
    ],
)
def test_a_planted_leak_is_caught(monkeypatch, fault, visibility, leak):
    fault(monkeypatch)
    with pytest.raises(Broken, match=f"^secrecy: .*{leak}"):
        Twins(BRAWL.format(private="off")).compare("alice", PUNCH, visibility)
