import hashlib
import hmac
from collections import Counter

import pytest

from holotable.domain.refusal import Refusal
from holotable.domain.state.dice import Address, Dice, seeded_face, throw

SEED = bytes(range(32))
ADDRESS = Address("kira", "control", 0, "wild", 0, 0, 6)


def test_a_face_follows_the_documented_recipe():
    fields = [b"alice", b"key", b"kira", b"check", b"0", b"plain", b"0", b"0", b"100"]
    message = b"".join(bytes([0, 0, 0, len(each)]) + each for each in fields) + bytes(4)
    drawn = int(hmac.new(SEED, message, hashlib.sha256).hexdigest()[:16], 16)
    address = Address("kira", "check", 0, "plain", 0, 0, 100)
    assert seeded_face(SEED, "alice", "key", address) == drawn % 100 + 1


def test_the_faces_are_evenly_spread():
    faces = Counter(seeded_face(SEED, "alice", str(key), ADDRESS) for key in range(6_000))
    assert set(faces) == {1, 2, 3, 4, 5, 6}
    assert sum((seen - 1_000) ** 2 / 1_000 for seen in faces.values()) < 20.52  # χ², 5 df, 0.1%


def test_fields_cannot_run_into_one_another():
    huge = ADDRESS._replace(sides=2**40)
    assert seeded_face(SEED, "ab", "c", huge) != seeded_face(SEED, "a", "bc", huge)


def test_one_more_plain_die_leaves_the_others_alone():
    def faces(plain):
        groups = [Dice(plain, 1_000), Dice(1, 1_000, "wild")]
        dice = throw("kira", "control", 0, groups, lambda at: seeded_face(SEED, "a", "k", at))
        return [die.face for die in dice]

    three, four = faces(3), faces(4)
    assert (four[:3], four[-1]) == (three[:3], three[-1])


def test_an_exploding_die_is_followed_by_its_explosions():
    faces = iter([6, 6, 6, 2, 3])
    groups = [Dice(1), Dice(2, kind="wild", explodes=True)]
    dice = throw("kira", "check", 0, groups, lambda _: next(faces))
    assert [(die.kind, die.index, die.depth) for die in dice] == [
        ("plain", 0, 0),
        ("wild", 0, 0),
        ("wild", 0, 1),
        ("wild", 0, 2),
        ("wild", 1, 0),
    ]


@pytest.mark.parametrize(
    ("dice", "faces", "total"),
    [("3d6+2", [1, 2, 3], 8), ("D% - 5", [50], 45), ("2d6 - 1d4 + 1d6", [6, 5, 4, 3], 10)],
)
def test_plain_dice(spec, dice, faces, total):
    assert spec.when({"type": "roll_dice", "dice": dice}, faces=faces).roll()["total"] == total


@pytest.mark.parametrize("dice", ["7", "d1", "0d6", "2d6+", "2d6q", "2d6++1", "d6d6"])
def test_nonsense_is_not_a_roll(spec, dice):
    with pytest.raises(Refusal, match="is not a roll"):
        spec.when({"type": "roll_dice", "dice": dice})


def test_entered_faces_are_marked_and_later_rolls_are_the_servers(spec):
    bolt = {"character": "kira", "power": "force-lightning", "targets": ["oren"]}
    outcome = spec.when("use_power", by="kira", faces=[7], **bolt)
    assert (outcome.roll("check")["faces"], outcome.roll("check")["entered"]) == ([7], True)
    assert not outcome.roll("defence")["entered"]


def test_faces_are_for_the_actors_own_rolls_whatever_others_roll_between(spec):
    spec.when("edit_character", character="kira", sheet={"disciplines": ["telekinesis"]})
    spec.when("edit_character", character="oren", sheet={"defences": {"mental_discipline": 50}})
    grip = {"by": "kira", "character": "kira", "power": "grip", "targets": ["oren"]}
    struck = spec.when("use_power", faces=[7, 3], dice={"defence": [51]}, **grip)
    assert struck.roll("damage")["faces"] == [3]

    # Refusing the spare face now would throw away Oren's good roll.
    resisted = spec.when("use_power", faces=[7, 4], dice={"defence": [50]}, **grip)
    assert [roll["roll"] for roll in resisted.of("rolled")] == ["check", "defence"]
    spec.amend({"type": "overrule", "entry": resisted.seq, "roll": "defence", "success": False})
    assert spec.now(resisted).roll("damage")["faces"] == [4]


def test_misfit_faces_are_refused_before_any_die_is_drawn(spec):
    bolt = {"character": "kira", "power": "force-lightning", "targets": ["oren"]}
    refusal = spec.refused("use_power", faces=[7, 7], dice={"defence": []}, **bolt)
    assert refusal.code == "bad_faces"


def test_players_enter_faces_only_under_the_option_and_the_gm_always(spec):
    spec.when("set_options", options={"entered_dice": False})
    assert spec.refused("roll", by="kira", character="kira", faces=[1]).code == "entered_dice_off"
    assert spec.when("roll", character="kira", faces=[1]).roll()["entered"]


def test_between_sessions_there_are_no_dice_but_a_shield_can_be_dropped(spec):
    spec.when("use_power", character="kira", power="shield", faces=[1])
    spec.when("end_session")
    assert spec.refused("roll", character="kira").code == "no_session"
    assert spec.refused("roll", character="kira", faces=[1]).code == "no_session"
    assert spec.when("drop", by="kira", character="kira", power="shield").of("dropped")


def test_a_session_reveals_the_seed_that_it_promised_and_no_private_die_comes_from_it(spec):
    promise = spec.when("start_session").of("session_started")[0]
    rolls = {
        visibility: spec.when({"type": "roll_dice", "dice": "9d1000"}, visibility=visibility)
        for visibility in ("table", "gm", "blind")
    }
    seed = bytes.fromhex(spec.when("end_session").of("session_ended")[0]["seed"])
    assert (promise["session"], promise["seed_hash"]) == (2, hashlib.sha256(seed).hexdigest())
    for visibility, outcome in rolls.items():
        key = spec.log.history.entry(outcome.seq).stamp.key
        addresses = (Address("", "dice", 0, "plain", n, 0, 1_000) for n in range(9))
        recomputed = [seeded_face(seed, "gm", key, each) for each in addresses]
        assert (recomputed == outcome.roll()["faces"]) == (visibility == "table")
