"""Checking a game's `own_menu_fields`, on which pages rely to keep the menus that they have."""

from collections.abc import Iterator

from msgspec.structs import replace

from holotable.domain.engine.resolve import Plugin
from holotable.domain.log.history import Table
from holotable.domain.state.audience import Seat
from holotable.projections.views.actions import actions, stats


class _Unreadable:
    """Almost any use of it raises."""

    def __bool__(self) -> bool:
        raise TypeError("this field of another character is in own_menu_fields")


def menu_faults(plugin: Plugin, table: Table, gm: Seat, character: str) -> Iterator[str]:
    """A menu must come out the same with those fields of everyone else taken away."""
    if not plugin.ruleset.own_menu_fields:
        return
    blanks = dict.fromkeys(plugin.ruleset.own_menu_fields, _Unreadable())
    characters = {
        key: each if key == character else replace(each, **blanks)
        for key, each in table.game.characters.items()
    }
    alone = replace(table, game=replace(table.game, characters=characters))

    def menu(at: Table) -> object:
        return actions(plugin, at, gm, character), stats(plugin, at, gm, character)

    expected = menu(table)
    try:
        if menu(alone) != expected:
            yield f"the menu of {character} rests on another's own_menu_fields"
    except (TypeError, AttributeError) as error:
        yield f"the menu of {character} reads another's own_menu_fields: {error}"
