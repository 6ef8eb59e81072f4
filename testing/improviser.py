"""Making up commands for any game, from nothing but the game's description of itself."""

from collections import Counter
from collections.abc import Callable, Iterable
from random import Random
from typing import Any

from msgspec import inspect

from holotable.domain.engine.resolve import Plugin
from holotable.domain.log.history import Table
from holotable.domain.plugin.command import Command, Consequence, Move
from holotable.domain.plugin.ui import Ask
from holotable.domain.plugin.view import character_seen_by
from holotable.domain.state.audience import Seat
from holotable.projections.views.actions import actions

Json = dict[str, Any]


class Improviser:
    """Much of what it makes up is refused, and that is part of the test."""

    def __init__(self, plugin: Plugin, random: Random, words: Callable[[], str]) -> None:
        self._plugin = plugin
        self._random = random
        self._words = words
        self._tried: Counter[str] = Counter()

    def action(self, table: Table, seat: Seat, *, on_the_map: bool = False) -> Json | None:
        """Something from a character's menu, favouring prompts and what has been tried least.

        `on_the_map`, it favours what has a reach or an area too.
        """
        mine = [each for each in self._cast(table, seat) if seat.is_gm or each in seat.characters]
        if not mine:
            return None
        listed = actions(self._plugin, table, seat, self._random.choice(mine))
        possible = [each for each in listed if not each.refusal]
        if on_the_map:
            possible = [e for e in possible if e.reach or e.area or e.prompt] or possible
        prompts = [each for each in possible if each.prompt]
        if prompts and self._random.random() < 0.5:
            possible = prompts
        elif listed and (not possible or self._random.random() < 0.1):
            possible = listed
        if not possible:
            return None
        weights = [1 / (1 + self._tried[each.label]) ** 2 for each in possible]
        [chosen] = self._random.choices(possible, weights)
        self._tried[chosen.label] += 1
        return {**chosen.command, **self.answers(table, seat, chosen.command["type"], chosen.asks)}

    def answers(self, table: Table, seat: Seat, tag: str, asks: Iterable[Ask]) -> Json:
        types = {each.name: each.type for each in _fields(self._plugin.commands[tag])}
        return {
            ask.field: self._value(table, seat, types[ask.field], list(ask.choices or ()))
            for ask in asks
            if ask.required or self._random.random() < 0.5
        }

    def command(self, table: Table, seat: Seat, tag: str) -> Json:
        """Any command, with its required fields and a few of the others."""
        kind = self._plugin.commands[tag]
        fields = [each for each in _fields(kind) if each.name != "because"]
        asks = [Ask(f.name, True) for f in fields if f.required or self._random.random() < 0.25]
        command = {"type": tag, **self.answers(table, seat, tag, asks)}
        if issubclass(kind, Consequence) and self._random.random() < 0.5:
            command["because"] = max(1, table.seq - self._random.randrange(4))
        return command

    def own_gm_commands(self) -> list[str]:
        own = self._plugin.ruleset.commands
        return [each.tag() for each in own if each.gm_only and issubclass(each, Move)]

    def _cast(self, table: Table, seat: Seat) -> list[str]:
        everyone = table.game.characters.values()
        return [each.id for each in everyone if character_seen_by(seat, each) and not each.retired]

    def _value(self, table: Table, seat: Seat, kind: inspect.Type, choices: list[str]) -> Any:
        random = self._random
        if isinstance(kind, inspect.Metadata):
            picker = (kind.extra_json_schema or {}).get("format")
            if picker == "spot" and (spots := _spots(table)):
                return random.choice(spots)
            known = {"character": self._cast(table, seat), "scene": list(table.game.scenes)}
            return self._value(table, seat, kind.type, choices or known.get(picker or "", []))
        if isinstance(kind, inspect.UnionType):
            options = [each for each in kind.types if not isinstance(each, inspect.NoneType)]
            return self._value(table, seat, random.choice(options), choices)
        if isinstance(kind, inspect.CollectionType):
            items = [self._value(table, seat, kind.item_type, choices) for _ in range(3)]
            different = [each for n, each in enumerate(items) if each not in items[:n]]
            return different[: random.choice([1, 1, 1, 2, 3])]
        if isinstance(kind, inspect.DictType):
            key = self._value(table, seat, kind.key_type, choices)
            return {key: self._value(table, seat, kind.value_type, [])}
        if isinstance(kind, inspect.StructType):
            fields = (each for each in kind.fields if each.required or random.random() < 0.25)
            return {each.encode_name: self._value(table, seat, each.type, []) for each in fields}
        return self._scalar(kind, choices)

    def _scalar(self, kind: inspect.Type, choices: list[str]) -> Any:
        random = self._random
        words = not all(each.lstrip("-").isdigit() for each in choices)  # a number or a level, say
        if isinstance(kind, inspect.IntType | inspect.FloatType) and not words:
            low, high = (
                kind.ge if kind.ge is not None else 0,
                kind.le if kind.le is not None else 99,
            )
            usual = int(random.choice(choices or ["1", "1", "2", "3", "5", "10", "-2", "90"]))
            return max(low, min(high, usual))
        if isinstance(kind, inspect.BoolType):
            return random.random() < 0.5
        if choices:
            return random.choice(choices)
        if isinstance(kind, inspect.LiteralType):
            return random.choice(kind.values)
        if isinstance(kind, inspect.EnumType):
            return random.choice([member.value for member in kind.cls])
        return self._words()


def _spots(table: Table) -> list[Json]:
    """Beside each of those whom everyone sees on a map."""
    points = (each.position for each in table.game.characters.values() if not each.hidden)
    return [{"x": round(each.x), "y": round(each.y) + 1} for each in points if each]


def _fields(kind: type[Command]) -> tuple[inspect.Field, ...]:
    described = inspect.type_info(kind)
    assert isinstance(described, inspect.StructType)
    return described.fields
