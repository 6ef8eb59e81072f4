"""Checking a game's `own_menu_fields` and `menu_basis`, by which pages keep their menus."""

from collections.abc import Iterator

from msgspec.structs import replace

from holotable.domain.engine.resolve import Plugin
from holotable.domain.log.history import Table
from holotable.domain.state.audience import Seat
from holotable.domain.state.character import Character
from holotable.projections.views.actions import actions, stats


class _Unreadable:
    """Almost any use of it raises."""

    def __bool__(self) -> bool:
        raise TypeError("this field of another character is in own_menu_fields")


def menu_faults(plugin: Plugin, table: Table, gm: Seat, character: str) -> Iterator[str]:
    """A menu must come out the same from its basis, and with those fields of others taken away."""
    everyone = table.game.characters

    def menu(changed: dict[str, Character]) -> object:
        at = replace(table, game=replace(table.game, characters=everyone | changed))
        return actions(plugin, at, gm, character), stats(plugin, at, gm, character)

    basis = plugin.ruleset.menu_basis(everyone[character])
    blanks = dict.fromkeys(plugin.ruleset.own_menu_fields, _Unreadable())
    if basis == everyone[character] and not blanks:
        return
    expected = menu({})
    if basis != everyone[character] and menu({character: basis}) != expected:
        yield f"the menu of {character} rests on more than its menu_basis"
    readable = {character, *plugin.ruleset.menu_targets(everyone[character])}
    others = {key: replace(each, **blanks) for key, each in everyone.items() if key not in readable}
    try:
        if menu(others) != expected:
            yield f"the menu of {character} rests on another's own_menu_fields"
    except (TypeError, AttributeError) as error:
        yield f"the menu of {character} reads another's own_menu_fields: {error}"
