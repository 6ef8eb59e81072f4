"""The usual figures of common gear, for an import that gives only its name."""

from holotable.domain.rulesets.d6.model.sheet import Armour, Weapon, Zone


def _blaster(damage: str, *ranges: int) -> Weapon:
    return Weapon("blaster", damage, ranges=ranges)


def _hand_weapon(damage: str) -> Weapon:
    return Weapon("melee-combat", damage, adds_strength=True)


def _grenade(ranges: tuple[int, ...], zones: dict[int, str], energy: bool | None = None) -> Weapon:
    blast = tuple(Zone(radius, damage) for radius, damage in zones.items())
    return Weapon("grenade", blast[0].damage, energy=energy, ranges=ranges, blast=blast)


GRENADE = _grenade((7, 20, 40), {2: "5D", 4: "4D", 6: "3D", 10: "2D"})

# A weapon of the same name in one of the table's packs comes before these.
WEAPONS = {
    "blaster": _blaster("4D", 10, 30, 120),
    "blaster-carbine": _blaster("5D", 25, 50, 250),
    "sporting-blaster": _blaster("3D+1", 10, 30, 60),
    "sporting-blaster-rifle": _blaster("4D+1", 40, 120, 350),
    "hunting-blaster": _blaster("4D", 30, 100, 300),
    "light-repeating-blaster": _blaster("6D", 50, 120, 350),
    "black-powder-pistol": Weapon("archaic-guns", "2D+2", ranges=(4, 8, 12)),
    "slugthrower-pistol": Weapon("firearms", "3D", ranges=(10, 30, 60)),
    "slugthrower-rifle": Weapon("firearms", "3D+1", ranges=(30, 100, 300)),
    "crossbow": Weapon("bows", "2D+2", ranges=(10, 30, 50)),
    "club": _hand_weapon("1D"),
    "staff": _hand_weapon("1D"),
    "spear": _hand_weapon("1D+1"),
    "force-pike": _hand_weapon("2D"),
    "vibro-ax": _hand_weapon("2D"),
    "grenade": GRENADE,
    "stun-grenade": _grenade(GRENADE.ranges, {2: "6D", 4: "5D", 6: "3D", 8: "2D"}, energy=True),
    "thermal-detonator": _grenade((4, 7, 12), {2: "10D", 8: "8D", 12: "5D", 20: "2D"}, energy=True),
}

ARMOUR = {
    "blast-vest": Armour(physical="1D", energy="0D+1"),
    "blast-helmet": Armour(physical="1D", energy="0D+1"),
    "crash-vest": Armour(physical="1D", energy="0D+1"),
    "combat-jumpsuit": Armour(physical="1D", energy="0D+2"),
    "armour-flight-suit": Armour(physical="1D", energy="1D"),
    "link-armour": Armour(physical="1D", energy="0D+2", penalty="1D"),
    "dura-armour": Armour(physical="2D", energy="2D", penalty="2D"),
    "stormtrooper-armour": Armour(physical="2D", energy="1D", penalty="1D"),
    "clone-trooper-armour": Armour(physical="2D", energy="1D", penalty="1D"),
}
