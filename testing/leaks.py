"""Noticing a leak without asking the code under test what is secret.

Secrets are marked with words that appear nowhere else, and NPCs' sheets are known by their shape.
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec

from holotable.domain.events.base import SheetEvent

_MARK = re.compile(r"secret[0-9]+z")


def _tags(kind: type[SheetEvent]) -> Iterator[str]:
    for each in kind.__subclasses__():
        yield each.tag()
        yield from _tags(each)


_ABOUT_A_SHEET = {*_tags(SheetEvent), "roll_explained"}


class Secret(NamedTuple):
    known_to: frozenset[str]  # seats, besides the GM
    until: frozenset[int | str]  # the entries or characters whose revealing frees it


class Watch:
    def __init__(self) -> None:
        self.npcs: set[str] = set()
        self._marks = 0
        self._secrets: dict[str, Secret] = {}
        self._private: dict[int, frozenset[str]] = {}
        self._revealed: set[int | str] = set()

    def new_mark(self) -> str:
        self._marks += 1
        return f"secret{self._marks}z"

    def keep(self, text: str, known_to: frozenset[str], *until: int | str) -> None:
        """Every mark in the text is a secret."""
        if not self._revealed.intersection(until):
            for mark in _MARK.findall(text):
                self._secrets.setdefault(mark, Secret(known_to, frozenset(until)))

    def keep_entry(self, seq: int, known_to: frozenset[str]) -> None:
        self._private[seq] = known_to

    def knowers(self, seq: int) -> frozenset[str] | None:
        """The seats that may know of a private entry, or None if it is open."""
        return self._private.get(seq)

    def reveal(self, what: int | str) -> None:
        self._revealed.add(what)
        self._secrets = {m: each for m, each in self._secrets.items() if what not in each.until}

    def leaks(self, seat: str, sent: object) -> Iterator[str]:
        text = msgspec.json.encode(sent).decode()
        for mark in set(_MARK.findall(text)):
            if mark in self._secrets and seat not in self._secrets[mark].known_to:
                yield f"the word {mark}"
        yield from self._structure(seat, msgspec.json.decode(text), None)

    def _structure(self, seat: str, data: Any, entry: int | None) -> Iterator[str]:
        if isinstance(data, list):
            for item in data:
                yield from self._structure(seat, item, entry)
        if not isinstance(data, dict):
            return
        entry = next((data[key] for key in ("seq", "entry") if type(data.get(key)) is int), entry)
        barred = entry in self._private and entry not in self._revealed
        if barred and "attempt" in data and seat not in self._private[entry or 0]:
            yield f"the dice of entry {entry}"
        about_npc = isinstance(data.get("character"), str) and data["character"] in self.npcs
        if about_npc and (data.get("type") in _ABOUT_A_SHEET or data.get("terms")):
            yield f"part of {data['character']}'s sheet, in a {data['type']} event"
        if data.get("npc") is True and (data.get("sheet") or data.get("pools")):
            yield "an NPC's sheet"
        for key, value in data.items():
            is_part = key == "body" and isinstance(value, str)
            yield from self._structure(
                seat, msgspec.json.decode(value) if is_part else value, entry
            )
