"""A D6 table for tests, and dice that come to a given total."""

from holotable.domain.plugin.ruleset import rules_for
from holotable.domain.rulesets.d6 import D6
from holotable.testing import Spec

CONTENT = rules_for(D6, Spec(D6).log.table.game).content
JEDI = {
    "attributes": {"strength": "3D", "perception": "3D", "dexterity": "3D"},
    "skills": {"control": "5D", "sense": "5D", "alter": "5D", "lightsaber": "4D", "blaster": "4D"},
    "force_sensitive": True,
    "powers": list(CONTENT.powers),
    "defence": "none",
}
FOE = {
    "attributes": {"strength": "3D", "perception": "3D", "dexterity": "3D"},
    "skills": {"blaster": "4D"},
    "defence": "none",
}


def dice(number, total):
    """Faces for that many dice, the Wild Die last. It explodes only if it must."""
    plain = min(6 * (number - 1), max(number - 1, total - 2))
    wild = total - plain
    if number > 1 and wild % 6 == 0:
        plain, wild = plain - 1, wild + 1
    assert wild > 0
    each, odd = divmod(plain, number - 1) if number > 1 else (0, 0)
    return [each + (n < odd) for n in range(number - 1)] + [6] * (wild // 6) + [wild % 6]


def loaded(rolls):
    """A roll is given as (dice, total) or as its faces. kira_control is Kira's Control roll."""
    return {
        name.replace("_", "."): dice(*roll) if isinstance(roll, tuple) else roll
        for name, roll in (rolls or {}).items()
    }


class Table(Spec):
    """Kira, a Jedi with 5D in each Force skill and every power; Dash, a friend; Vex, an NPC."""

    def __init__(self, kira=None, dash=None, vex=None, packs=(), **options):
        super().__init__(D6, packs=packs, **options)
        self.given("kira", **_merged(JEDI, kira))
        self.given("dash", **_merged(FOE, dash))
        self.given("vex", npc=True, **_merged(FOE, vex))

    def do(self, command, character, rolls=None, **fields):
        return self.when(command, character=character, dice=loaded(rolls), **fields)

    def use(self, power, rolls=None, who="kira", **fields):
        return self.do("use_power", who, rolls, power=power, **fields)

    def raise_(self, power, rolls=None, **fields):
        """Use a power at a difficulty that cannot be missed."""
        return self.use(power, rolls, difficulty=1, **fields)

    def no(self, command, character="kira", **fields):
        """The code with which a command is refused."""
        return self.refused(command, character=character, **fields).code

    def injure(self, who, level, rolls=None, **fields):
        return self.do("injure", who, rolls, level=level, **fields)

    def stand(self, **spots):
        """Place each at (x, y), or so many metres east. Returns the last move."""
        for who, spot in spots.items():
            x, y = spot if isinstance(spot, tuple) else (spot, 0)
            moved = self.when("place", character=who, x=x, y=y)
        return moved

    def spot(self, who):
        return tuple(self[who]["position"].values())

    def correct(self, outcome, **changes):
        """The GM changes some fields of an earlier command."""
        command = self.log.history.entry(outcome.seq).intent.command | changes
        self.amend({"type": "replace", "entry": outcome.seq, "command": command})
        return self.now(outcome)

    def fight(self):
        self.when("start_combat", order=["kira", "dash", "vex"])
        return self

    def next_round(self, rolls=None, times=1):
        return [self.when("next_round", dice=loaded(rolls)) for _ in range(times)][-1]

    def wait(self, minutes=0, days=0, rolls=None, **fields):
        minutes += days * 24 * 60
        return self.when("pass_time", minutes=minutes, dice=loaded(rolls), **fields)

    def code(self, name, who="kira"):
        return self.stats(who)[name]["value"]

    def conditions(self, who="kira"):
        return set(self[who]["conditions"])

    def lasts(self, name, who="kira"):
        return next(each["lasts"] for each in self[who]["effects"] if each["name"] == name)

    def prompts(self, who="kira"):
        return [each["label"] for each in self.actions(who, by=who) if each["prompt"]]

    def targets(self, power, **fields):
        """The number for each of the user's rolls."""
        odds = self.odds("use_power", character="kira", power=power, **fields)
        return [each["target"] for each in odds["rolls"]]


def mapped(table=None, **spots):
    table = table or Table()
    table.stand(**spots)
    return table


def terms(roll):
    return {term["source"]: term["value"] for term in roll["terms"]}


def told(outcome, key):
    """What the outcome reports under one key."""
    return [each["data"][key] for each in outcome.of("told") if key in each["data"]]


def _merged(base, changes):
    changes = changes or {}
    nested = {key: base[key] | changes.get(key, {}) for key in ("attributes", "skills")}
    return base | changes | nested
