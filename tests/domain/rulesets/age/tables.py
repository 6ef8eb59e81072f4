"""The cast of the AGE tests. Kira's Alter tests are at +5: Force 3, and the focus."""

from pathlib import Path

from holotable.domain.rulesets.age import AGE
from holotable.testing import Spec

KIRA = {
    "abilities": {"force": 3, "willpower": 2, "fighting": 1, "strength": 1},
    "focuses": ["alter"],
    "talent": "journeyman",
    "trained": ["alter"],
    "health": 30,
    "defense": 12,
    "weapons": {"Saber": {"damage": "2d6 + strength"}},
}
THUG = {"health": 30, "defense": 11, "weapons": {"Blaster": {"damage": "2d6", "ranged": True}}}
COSTS = {
    "deflect": {"shield": 1, "redirect": 3, "reflect": 4},
    "force-pull": {"utilized": 1, "impact": 3, "yank": 4},
    "force-push": {"shove": 1, "cast-off": 3, "hard-landing": 4},
    "throw-weapon": {"assault": 1, "wide-arc": 3, "critical-blow": 4},
}
PACKS = Path(__file__).parents[4] / "examples" / "packs"
THREE_GROUPS = (PACKS / "age-three-groups.toml").read_text("utf-8")

PLAIN = [6, 5, 4]  # succeeds at any of the powers, with no doubles
FAILS = [1, 2, 3]


def doubles(points):
    return [6, 6, points]


def table(options=None, thug=None, packs=(), **kira):
    spec = Spec(AGE, packs=packs, **options or {}).given("kira", **{**KIRA, **kira})
    for name in ("thug", "goon", "brute"):
        spec.given(name, npc=True, **{**THUG, **(thug or {})})
    return spec


def use(spec, power, faces=PLAIN, dice=None, **fields):
    dice = {"kira.test": faces, **(dice or {})}
    return spec.when("use_power", by="kira", character="kira", power=power, dice=dice, **fields)


def buy(spec, stunts, **fields):
    return spec.when("buy_stunts", by="kira", character="kira", stunts=stunts, **fields)


def refusal(spec, command, **fields):
    return spec.refused(command, by="kira", character="kira", **fields).code


def shoot(spec, faces=PLAIN, damage=(4, 5), by="thug", target="kira"):
    """An attack at +0. PLAIN totals 15."""
    dice = {"attack": faces, **({"damage": damage} if damage else {})}
    return spec.when("attack", character=by, target=target, dice=dice)


def told(outcome, key):
    return [event["data"][key] for event in outcome.of("told") if key in event["data"]]


def health(spec, character):
    return spec.pool(character, "health")


def spent(spec, character="kira"):
    return [each["power"] for each in spec[character]["cooldowns"]]
