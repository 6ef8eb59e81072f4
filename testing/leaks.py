"""Noticing a leak without asking the code under test what is secret.

Secrets are marked with words that appear nowhere else, hidden characters stand at points where
nobody else does, and sheets are known by their shape.
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec

from holotable.domain.events.administration import SeatAssigned
from holotable.domain.events.base import SheetEvent
from holotable.domain.events.game import OptionsSet, TableCreated
from holotable.domain.events.proposals import CharacterGiven
from holotable.domain.events.story import Told
from holotable.domain.log.entry import Entry
from holotable.domain.state.game import Game

_MARK = re.compile(r"secret[0-9]+z")


def _tags(kind: type[SheetEvent]) -> Iterator[str]:
    for each in kind.__subclasses__():
        yield each.tag()
        yield from _tags(each)


_ABOUT_A_SHEET = {*_tags(SheetEvent), "roll_explained"}


def perceived(entry: Entry) -> Iterator[Told]:
    """What an entry tells one character's player outright."""
    for audience, share in entry.shares.items():
        if audience.startswith("character:"):
            yield from (e.event for e in share if isinstance(e.event, Told) and not e.withheld)


class Secret(NamedTuple):
    known_to: frozenset[str]  # seats, besides the GM
    until: frozenset[int | str]  # the entries or characters whose revealing frees it


class Watch:
    def __init__(self) -> None:
        self.npcs: set[str] = set()
        self._switches: dict[str, list[int]] = {}  # the entries that made each an NPC, or not
        self._marks = 0
        self._secrets: dict[str, Secret] = {}
        self._private: dict[int, frozenset[str]] = {}
        self._revealed: set[int | str] = set()
        self._played: dict[str, tuple[str, ...]] = {}  # each seat's characters
        self._hidden_fields: dict[int, str] = {}  # by the entry of a request for a roll
        self._perceived: dict[str, str] = {}  # the character who was told each mark outright
        self._sheets_private = False
        self._under_private_sheets: set[int] = set()
        self._hiding_places: dict[tuple[float, float], str] = {}
        self._in_sight: set[str | tuple[float, float]] = set()  # characters and points, ever

    def follow(self, entry: Entry) -> None:
        """Note who plays whom, and whether this entry was made while sheets were private."""
        for event in entry.events:
            if isinstance(event, SeatAssigned):
                self._played[event.seat] = event.characters
            elif isinstance(event, CharacterGiven):
                self._played[event.seat] = (*self._played.get(event.seat, ()), event.character)
            elif isinstance(event, TableCreated | OptionsSet):
                self._sheets_private = event.options.get("private_sheets", self._sheets_private)
        if self._sheets_private:
            self._under_private_sheets.add(entry.seq)
        for told in perceived(entry):
            marks = _MARK.findall(told.text.lower())  # the reworded edition speaks in capitals
            self._perceived |= dict.fromkeys(marks, told.character or "")

    def follow_map(self, game: Game) -> None:
        """Note where the hidden stand. A round number is left out, since scenery may share it."""
        for key, each in game.characters.items():
            points = [(each.position.x, each.position.y)] if each.position else []
            if not each.hidden:
                self._in_sight.update([key, *points])
            elif points and all(round(number * 100) % 10 for number in points[0]):
                self._hiding_places[points[0]] = key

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

    def switch(self, character: str, seq: int) -> None:
        """From this entry on, an NPC is a player character, or the other way round."""
        self.npcs ^= {character}
        self._switches.setdefault(character, []).append(seq)

    def hide_difficulty(self, request: int, field: str) -> None:
        self._hidden_fields[request] = field

    def knowers(self, seq: int) -> frozenset[str] | None:
        """The seats that may know of a private entry, or None if it is open."""
        return self._private.get(seq)

    def reveal(self, what: int | str) -> None:
        self._revealed.add(what)
        self._secrets = {m: each for m, each in self._secrets.items() if what not in each.until}

    def leaks(self, seat: str, sent: object) -> Iterator[str]:
        text = msgspec.json.encode(sent).decode()
        for mark in set(_MARK.findall(text)):
            heard = self._perceived.get(mark) in self._played.get(seat, ())
            if mark in self._secrets and seat not in self._secrets[mark].known_to and not heard:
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
        yield from self._sheets(seat, data, entry)
        yield from self._difficulties(data, entry)
        yield from self._positions(data)
        for key, value in data.items():
            is_part = key == "body" and isinstance(value, str)
            yield from self._structure(
                seat, msgspec.json.decode(value) if is_part else value, entry
            )

    def _positions(self, data: dict[str, Any]) -> Iterator[str]:
        x, y = data.get("x"), data.get("y")
        if isinstance(x, float) and isinstance(y, float):
            who = self._hiding_places.get((x, y))
            if who and self._in_sight.isdisjoint([who, (x, y)]):
                yield f"the position of {who}"

    def _difficulties(self, data: dict[str, Any], entry: int | None) -> Iterator[str]:
        if self._hidden_fields.get(entry or 0) in data:
            yield f"the hidden difficulty of entry {entry}"
        events = [each for each in data.get("events") or () if isinstance(each, dict)]
        answered = (each["request"] for each in events if each["type"] == "request_answered")
        hidden = any(each in self._hidden_fields for each in answered)
        if hidden and any(each.get("target") is not None for each in events):
            yield f"the hidden difficulty that entry {entry} was rolled against"

    def _was_npc(self, character: str, entry: int | None) -> bool:
        since = sum(seq > entry for seq in self._switches.get(character, ())) if entry else 0
        return (character in self.npcs) != (since % 2 == 1)

    def _sheets(self, seat: str, data: dict[str, Any], entry: int | None) -> Iterator[str]:
        own, about = self._played.get(seat, ()), data.get("character")
        private = entry in self._under_private_sheets
        others = private and about not in (*own, "")
        if isinstance(about, str) and (others or self._was_npc(about, entry)):
            kind = data.get("type")
            if kind in _ABOUT_A_SHEET or data.get("terms") or (kind and data.get("sheet")):
                yield f"part of {about}'s sheet, in a {kind}"
        if data.get("npc") is True and (data.get("sheet") or data.get("pools")):
            yield "an NPC's sheet"
        is_state = "scenes" in data and data.get("options", {}).get("private_sheets")
        if is_state or (private and data.get("type") == "update"):
            for key, each in data.get("characters", {}).items():
                if key not in own and (each["sheet"] or each["pools"] or each["effects"]):
                    yield f"{key}'s private sheet"
