"""Which menus an entry may have changed. A menu is a character's actions and stats."""

from collections.abc import Iterable

from msgspec.structs import astuple

from holotable.domain.plugin.ruleset import Rules
from holotable.domain.plugin.view import character_seen_by
from holotable.domain.state.audience import Seat
from holotable.domain.state.character import Character

Versions = tuple[str, Character | None, Character | None]  # an id; before the entry; after it


def stale_menus(
    ruleset: type[Rules], characters: Iterable[Versions], seat: Seat
) -> tuple[str, ...] | None:
    """The ids of those whose menus may differ for this seat, or None if anyone's may.

    `characters` has those who changed, and those whose `menu_targets` did.
    Characters are compared as the seat sees them, so the answer tells it of no secret.
    """
    stale, changed, aims = [], set(), {}
    for key, *versions in characters:
        was, now = (each and character_seen_by(seat, each) for each in versions)
        if now:
            aims[key] = ruleset.menu_targets(now) - {key}
        if was == now:
            continue
        if not (was and now and _changed_fields(was, now) <= ruleset.own_menu_fields):
            return None
        changed.add(key)
        if ruleset.menu_basis(was) != ruleset.menu_basis(now):
            stale.append(key)
    return *stale, *(key for key in aims if key not in stale and aims[key] & changed)


def _changed_fields(was: Character, now: Character) -> set[str]:
    fields = zip(was.__struct_fields__, astuple(was), astuple(now), strict=True)
    return {name for name, old, new in fields if old is not new and old != new}
