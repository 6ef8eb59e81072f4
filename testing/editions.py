"""Later editions of any ruleset, for testing that a campaign outlives an upgrade."""

from collections.abc import Callable
from typing import Any

from msgspec import defstruct
from msgspec.structs import replace

from holotable.domain.commands.registry import plugin_for
from holotable.domain.events.story import Rolled
from holotable.domain.log.facts import with_words
from holotable.domain.plugin.command import Command, Move
from holotable.domain.plugin.resolution import Plan, Play
from holotable.domain.plugin.ruleset import Rules
from holotable.domain.plugin.view import View
from holotable.domain.refusal import Refusal
from holotable.domain.state.dice import Throw
from holotable.domain.validation.decode import to_json_data

_Check = Callable[[View[Any]], Plan]


def reworded(ruleset: type[Rules]) -> type[Rules]:
    """The same game and version, with every sentence, label and refusal in other words."""

    def check(move: Move, original: _Check, view: View[Any]) -> Plan:
        typed = [*to_json_data(move).values()]

        def shout(words: str) -> str:
            return words if words in typed else words.upper()

        try:
            plan = original(view)
        except Refusal as refusal:
            raise Refusal(refusal.code, f"No. {refusal.message}") from None

        def resolve(play: Play[Any]) -> None:
            plan(play)
            play.heard[:] = [replace(e, event=with_words(e.event, shout)) for e in play.heard]

        return resolve

    return _edition(ruleset, ruleset.version, check)


def corrected(ruleset: type[Rules]) -> type[Rules]:
    """The next version of the game, in which each check with an even total goes the other way."""

    def check(move: Move, original: _Check, view: View[Any]) -> Plan:
        plan = original(view)

        def resolve(play: Play[Any]) -> None:
            announce = play.rolled

            def rolled(thrown: Throw, label: str, **fields: Any) -> Rolled:
                if fields.get("success") is not None and thrown.total % 2 == 0:
                    fields["success"] = not fields["success"]
                return announce(thrown, label, **fields)

            play.rolled = rolled  # type: ignore[method-assign]
            plan(play)

        return resolve

    return _edition(ruleset, ruleset.version + 1, check)


def _edition(
    ruleset: type[Rules], version: int, check: Callable[[Move, _Check, View[Any]], Plan]
) -> type[Rules]:
    """A subclass in which `check` stands around that of every move, the core's too."""

    def wrapped(kind: type[Command]) -> type:
        if not issubclass(kind, Move):
            return kind

        def checked(move: Move, view: View[Any]) -> Plan:
            return check(move, lambda seen: kind.check(move, seen), view)

        namespace = {"check": checked, "__doc__": kind.__doc__}
        return defstruct(kind.__name__, [], bases=(kind,), namespace=namespace, tag=kind.tag())

    commands = [*map(wrapped, plugin_for(ruleset).commands.values())]
    return type(ruleset.__name__, (ruleset,), {"version": version, "commands": commands})
