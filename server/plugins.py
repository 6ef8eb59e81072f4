"""Finding the installed games. A plugin that is broken or missing affects only its own tables."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from traceback import walk_tb

from holotable.domain.commands.built_in_packs import built_in_packs
from holotable.domain.commands.registry import plugin_for
from holotable.domain.engine.resolve import Plugin
from holotable.domain.plugin.ruleset import Ruleset, rules_for
from holotable.domain.refusal import Refusal
from holotable.domain.state.game import Game
from holotable.domain.validation.names import quoted, suggestion
from holotable.projections.views.ruleset import describe

GROUP = "holotable.rulesets"


def installed() -> list[str]:
    return sorted(entry_points(group=GROUP).names)


@cache
def load_plugin(ruleset_id: str) -> Plugin:
    if ruleset_id not in (known := installed()) and ruleset_id.lower() in known:
        return load_plugin(ruleset_id.lower())
    point = _entry_point(ruleset_id)
    try:
        ruleset = point.load()
        if not (isinstance(ruleset, type) and issubclass(ruleset, Ruleset)):
            raise TypeError("it is not a subclass of Ruleset")
        if ruleset.id != ruleset_id:
            raise ValueError(f"its id is {ruleset.id!r}, which is not its entry point's name")
        plugin = plugin_for(ruleset)._replace(package=_package(point))
        # What every table will need fails here, and not in the middle of someone's game.
        describe(plugin, rules_for(ruleset, Game(packs=tuple(built_in_packs(ruleset)))))
    except (Exception, SystemExit) as error:
        raise Refusal(
            "broken_ruleset",
            f"The ruleset {quoted(ruleset_id)}, from the package {_package(point)}, failed to "
            f"load: {failure(error)}",
        ) from error
    return plugin


def plugin_of(game: Game) -> Plugin:
    """The rules of a table. If they are gone, say where they came from."""
    try:
        return load_plugin(game.ruleset)
    except Refusal as refusal:
        if refusal.code != "unknown_ruleset" or not game.package:
            raise
        raise Refusal(
            refusal.code,
            f"This table plays {quoted(game.ruleset)}, which is not installed. Install the package "
            f"{quoted(game.package)} beside Holotable. Until then it can still be exported.",
        ) from None


def working_plugin(ruleset_id: str) -> Plugin | None:
    try:
        return load_plugin(ruleset_id)
    except Refusal:
        return None


def working_plugins() -> list[Plugin]:
    """Every installed game that loads."""
    return list(filter(None, map(working_plugin, installed())))


def failure(error: BaseException) -> str:
    """An exception in a plugin, and where its author should look."""
    if isinstance(error, Refusal):
        return error.message
    # A mistake that `Play` notices was made by whoever called it.
    *_, (frame, line) = (
        (frame, line)
        for frame, line in walk_tb(error.__traceback__)
        if not frame.f_globals.get("__name__", "").startswith("holotable.domain.plugin.")
    )
    file = frame.f_code.co_filename
    place = "" if file == __file__ else f" ({Path(file).name}, line {line})"
    return f"{type(error).__name__}: {error}{place}"


def _entry_point(ruleset_id: str) -> EntryPoint:
    points = {_package(each): each for each in entry_points(group=GROUP, name=ruleset_id)}
    if not points:
        raise Refusal(
            "unknown_ruleset",
            f"The ruleset {quoted(ruleset_id)} is not installed. Install the package that provides "
            f"it in the entry-point group {GROUP}. {suggestion(ruleset_id, installed())}",
        )
    if len(points) > 1 and "holotable" not in points:
        raise Refusal(
            "broken_ruleset",
            f"The packages {' and '.join(sorted(points))} each provide the ruleset "
            f"{quoted(ruleset_id)}. Uninstall all but one.",
        )
    # A plugin cannot take over the tables of a game that comes with Holotable.
    return points.get("holotable") or next(iter(points.values()))


def _package(point: EntryPoint) -> str:
    return point.dist.name if point.dist else point.module
