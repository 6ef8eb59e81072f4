"""A table's edition: its game's description, under the table's options and packs."""

from hashlib import sha256
from weakref import WeakKeyDictionary

from msgspec import json
from msgspec.structs import replace

from holotable.domain.engine.resolve import Plugin
from holotable.domain.plugin.ruleset import Rules, rules_for
from holotable.domain.state.game import Game
from holotable.projections.views.ruleset import Description, describe

_described = WeakKeyDictionary[Rules, Description]()


def description_of(plugin: Plugin, game: Game) -> Description:
    """It is made once, for all the tables of one edition, and named by its own digest."""
    rules = rules_for(plugin.ruleset, game)
    if rules not in _described:
        description = describe(plugin, rules)
        edition = sha256(json.encode(description)).hexdigest()[:16]
        _described[rules] = replace(description, edition=edition)
    return _described[rules]
