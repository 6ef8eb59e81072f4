"""An actor as Foundry exports it, in any of its layouts, and however untidy."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from holotable.domain.validation import limits
from holotable.domain.validation.names import quoted

_NUMBER = re.compile(r"[+-]?[0-9]{1,15}(\.[0-9]{0,15})?")
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\u200b\ufeff]")
_MOST_LISTED = 300
_ADD = 2  # the mode of an effect's change that adds to a field


class Data:
    """Any part of an actor. A missing key, a null or a wrong type reads as empty, never fails."""

    def __init__(self, raw: object, where: str, warnings: list[str]) -> None:
        self.raw = raw
        self._where = where
        self._warnings = warnings

    def __getitem__(self, path: str) -> "Data":
        raw = self.raw
        for key in path.split("."):
            raw = raw.get(key) if isinstance(raw, dict) else None
        return Data(raw, f"{self._where}.{path}", self._warnings)

    @property
    def given(self) -> bool:
        return bool(self.text) or isinstance(self._value, dict | list)

    @property
    def text(self) -> str:
        """One line, short enough for a name."""
        value = self._value
        if value is None or isinstance(value, dict | list):
            return ""
        written = str(value).removesuffix(".0") if isinstance(value, float) else str(value)
        printable = _UNPRINTABLE.sub(" ", written[: 2 * limits.NAME])
        return unicodedata.normalize("NFKC", " ".join(printable.split()))[: limits.NAME].strip()

    @property
    def flag(self) -> bool:
        return self.text.lower() in ("true", "1", "yes", "on")

    def number(self, default: int = 0, least: int = 0, most: int = limits.AMOUNT) -> int:
        """A whole number within bounds. Whatever has to be changed to get one is reported."""
        if not self.given:
            return default
        written = self.text.replace("\u2212", "-")
        exact = float(written) if _NUMBER.fullmatch(written) else None
        number = default if exact is None else max(least, min(most, int(exact)))
        if number != exact:
            said = quoted(written) if written else "not a number"
            self._warnings.append(f"{self._where} is {said}, and was taken as {number}.")
        return number

    def each(self) -> list["Data"]:
        """The members of a list, which Foundry's forms sometimes save as an object."""
        members = list(self.raw.values()) if isinstance(self.raw, dict) else self.raw
        listed = members if isinstance(members, list) else []
        return [Data(member, self._where, self._warnings) for member in listed]

    def fields(self) -> list[tuple[str, "Data"]]:
        return [(key, self[key]) for key in self.raw] if isinstance(self.raw, dict) else []

    def called(self, where: str) -> "Data":
        return Data(self.raw, where, self._warnings)

    @property
    def _value(self) -> object:
        """Systems wrap some plain values as `{"value": 3, "label": …}`, in some versions."""
        return self.raw.get("value") if isinstance(self.raw, dict) else self.raw


class Change(NamedTuple):
    """What one of Foundry's active effects does to one field."""

    source: str
    item: "Item | None"
    field: str
    adds: bool
    value: Data


class Item:
    def __init__(self, data: Data) -> None:
        self.data = data
        self.name = data["name"].text or "Unnamed"
        self.type = data["type"].text.lower()
        # Before Foundry v10, `system` was called `data`.
        layout = "system" if data["system"].fields() else "data"
        self.system = data[layout].called(f"In {quoted(self.name)}, {layout}")


class Actor(Item):
    """Converters take the items that they understand, and the rest are reported as left out."""

    def __init__(self, raw: object) -> None:
        self.warnings: list[str] = []
        super().__init__(Data(raw, "actor", self.warnings))
        # A character template is itself an item, and keeps its own items within its system data.
        listed = self.data["items"].each() or self.system["items"].each()
        self.items = [Item(each) for each in listed if each.fields()]
        self._untaken = list(self.items)
        if unreadable := len(listed) - len(self.items):
            self.warn(f"Left out: {unreadable} of the items, which the file holds no data for.")

    @property
    def system_id(self) -> str:
        """The game system that the file names, if it names one."""
        places = ("_stats.exportSource.systemId", "flags.exportSource.system", "_stats.systemId")
        return next(filter(None, (self.data[place].text for place in places)), "")

    def take(self, *types: str) -> list[Item]:
        self._untaken = [item for item in self._untaken if item.type not in types]
        return [item for item in self.items if item.type in types]

    def warn(self, warning: str) -> None:
        self.warnings.append(warning)

    def leave_out(self, what: str, names: Iterable[str]) -> None:
        if listed := list(dict.fromkeys(names)):
            more = f" and {len(listed) - _MOST_LISTED} more" if len(listed) > _MOST_LISTED else ""
            self.warn(f"Left out, {what}: {'; '.join(listed[:_MOST_LISTED])}{more}.")

    def leave_out_fields(self, *paths: str) -> None:
        """Report those of these fields that hold anything."""
        texts = ((path, self.system[path].text) for path in paths)
        held = (f"{path} {text}" for path, text in texts if text not in ("", "0"))
        self.leave_out("since the sheet has no place for them", held)

    def leave_out_the_rest(self) -> None:
        for kind in dict.fromkeys(item.type for item in self._untaken):
            names = (item.name for item in self._untaken if item.type == kind)
            self.leave_out(f"items of type {quoted(kind)}", names)

    def changes(self) -> Iterator[Change]:
        """What its effects do. An item's effect that was copied to the actor counts once."""
        by_id = {item.data["_id"].text: item for item in self.items if item.data["_id"].given}
        copied = set()
        for effect in self.data["effects"].each():
            item = by_id.get(effect["origin"].text.rpartition(".")[2])
            copied.add(item)
            yield from _changes(effect, item)
        for item in (each for each in self.items if each not in copied):
            for effect in item.data["effects"].each():
                yield from _changes(effect, item)


def _changes(effect: Data, item: Item | None) -> Iterator[Change]:
    if effect["disabled"].flag:
        return
    source = item.name if item else effect["name"].text or effect["label"].text or "an effect"
    # Foundry v14 moves the changes into the effect's system data, and names their modes.
    for change in effect["changes"].each() or effect["system.changes"].each():
        field = re.sub(r"^(system|data)\.", "", change["key"].text)
        adds = change["mode"].text == str(_ADD) or change["type"].text == "add"
        yield Change(source, item, field, adds, change["value"].called(f"The effect of {source}"))
