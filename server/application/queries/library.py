"""The GM's library of NPCs, and the file in which it goes to another table."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Literal

import msgspec
from msgspec import Struct

from holotable.domain.commands.library import checked_npc
from holotable.domain.plugin.ruleset import Rules
from holotable.domain.refusal import Refusal
from holotable.domain.state.audience import GM, Seat, may_see
from holotable.domain.state.library import LibraryNpc
from holotable.domain.validation.decode import decode
from holotable.domain.validation.names import quoted
from holotable.server.application.queries.base import TableQuery
from holotable.server.application.table_repository import TableRepository


class Library(Struct, frozen=True):
    npcs: list[LibraryNpc]  # by name
    stock: list[LibraryNpc]  # the game's own


class LibraryFile(Struct, frozen=True, forbid_unknown_fields=True):
    holotable: Literal["library"]
    ruleset: str
    npcs: list[LibraryNpc]


class LibraryImport(Struct, frozen=True):
    npcs: list[LibraryNpc]  # those that this table can take, ready for `save_npcs`
    problems: list[str]  # for each of the others, why not


class LibraryQuery(TableQuery, frozen=True, tag="library"):
    """The NPCs that the GM has saved, and the game's stock ones."""

    def answer(self, repository: TableRepository, seat: Seat) -> Library:
        rules = _rules_for_gm(repository, seat)
        return Library(_saved(repository), list(_stock(rules)))


class ExportLibraryQuery(TableQuery, frozen=True, tag="export_library"):
    """The library as a JSON file, for another table of the same game."""

    def answer(self, repository: TableRepository, seat: Seat) -> LibraryFile:
        return LibraryFile("library", _rules_for_gm(repository, seat).id, _saved(repository))


class ReadLibraryQuery(TableQuery, frozen=True, tag="read_library"):
    """What this table can take from the text of an exported library. Nothing is saved."""

    text: str

    def answer(self, repository: TableRepository, seat: Seat) -> LibraryImport:
        rules, file = _rules_for_gm(repository, seat), _library_in(self.text)
        if file.ruleset != rules.id:
            games = f"the game {quoted(file.ruleset)}, and this table plays {rules.title}"
            raise Refusal("bad_file", f"That library is for {games}.")
        found = LibraryImport([], [])
        for npc in file.npcs:
            try:
                found.npcs.append(checked_npc(rules, npc))
            except Refusal as refusal:
                found.problems.append(refusal.message)
        return found


def _rules_for_gm(repository: TableRepository, seat: Seat) -> Rules:
    if not may_see(seat, GM):
        raise Refusal("not_allowed", "Only the GM can see the library.")
    return repository.plugin.view(repository.table.game, seat).rules


def _saved(repository: TableRepository) -> list[LibraryNpc]:
    return sorted(repository.table.record.library.values(), key=lambda npc: npc.key)


def _stock(rules: Rules) -> Iterator[LibraryNpc]:
    for each in rules.stock_npcs:
        with suppress(Refusal):  # a table's own packs may have taken away something that it needs
            yield checked_npc(rules, LibraryNpc(each.name, each.sheet, summary=each.summary))


def _library_in(text: str) -> LibraryFile:
    try:
        data = msgspec.json.decode(text.strip().removeprefix("\ufeff"))
    except (msgspec.DecodeError, RecursionError) as error:
        raise Refusal("bad_file", f"That is not a whole library file: {error}.") from None
    if not isinstance(data, dict) or data.get("holotable") != "library":
        raise Refusal("bad_file", "That is not a library file. Export one from a table's library.")
    return decode(data, LibraryFile, "the library", code="bad_file")
