"""Playing a script at a table in memory."""

import logging
from collections.abc import Callable, Iterator
from typing import Any

import msgspec

from holotable.domain.commands.characters import AddCharacter, EditCharacter
from holotable.domain.commands.disputes import Amend
from holotable.domain.commands.options_and_packs import LoadPack, SetOptions
from holotable.domain.engine.decide import Faces, Request
from holotable.domain.engine.entry_builder import Environment
from holotable.domain.events.administration import SeatInvited
from holotable.domain.plugin.ruleset import Rules
from holotable.domain.refusal import Refusal
from holotable.domain.state.audience import Visibility
from holotable.domain.validation.decode import decode
from holotable.domain.validation.fields import Prose
from holotable.domain.validation.names import look_up, quoted, unknown
from holotable.server.application.environment import SeededEnvironment, SystemEnvironment
from holotable.server.application.queries.undo import PreviewQuery
from holotable.server.application.table_repository import TableRepository
from holotable.server.plugins import failure, load_plugin, working_plugins
from holotable.server.scripts.parser import Statement, at_line, statements
from holotable.server.scripts.values import read_for, settled
from holotable.server.storage.temporary import TemporaryStore

ReadPack = Callable[[str], str]

logger = logging.getLogger("holotable")


class _Opening(msgspec.Struct):
    name: str
    ruleset: str
    seed: str | int | None = None
    packs: tuple[str, ...] = ()


class _Manner(msgspec.Struct, rename={"label": "as"}):
    """The fields of a statement that are not its command's."""

    visibility: Visibility | None = None
    faces: Faces = ()
    post: Prose | None = None
    label: str | None = None
    refused: str | None = None


def _no_packs(name: str) -> str:
    raise Refusal("bad_pack", f"The pack {quoted(name)} cannot be read from here.")


class ScriptRun:
    """A script that has been played."""

    def __init__(
        self,
        script: str,
        read_pack: ReadPack = _no_packs,
        seed: str | None = None,
        environment: Environment | None = None,
    ) -> None:
        """An `environment` takes the place of the clock, and of any seed."""
        self.store = TemporaryStore()
        self.tokens: dict[str, str] = {}  # by seat
        self.labels: dict[str, int] = {}
        self.asides: dict[int, list[tuple[str, list[str]]]] = {}  # what was said after each entry
        self._read_pack = read_pack
        self._seed = seed
        self._environment = environment
        played = 0
        for played, statement in enumerate(statements(script), 1):
            try:
                if played == 1:
                    self.repository = self._open(statement)
                else:
                    self._play(statement, f"step-{played}")
            except Refusal as refusal:
                raise at_line(statement.line, refusal.message) from None
            except Exception as error:
                raise at_line(statement.line, f"The rules failed: {failure(error)}") from error
        if not played:
            raise Refusal("bad_script", "The script is empty.")

    def _open(self, statement: Statement) -> TableRepository:
        if statement.seat or statement.verb != "table":
            raise Refusal("bad_script", 'A script starts with: table "Its name" ruleset=ID')
        fields = read_for(_Opening, _named(statement, ["name", "ruleset"]))
        opening = decode(settled(fields, {}), _Opening, "the table")
        plugin = load_plugin(opening.ruleset)
        options = {
            key: each for key, each in fields.items() if key not in opening.__struct_fields__
        }
        seed = self._seed if opening.seed is None else str(opening.seed)
        repository, self.tokens["gm"] = TableRepository.create(
            self.store,
            plugin,
            opening.name,
            settled(read_for(plugin.ruleset.options_type, options), {}),
            (self._pack(plugin.ruleset, name) for name in opening.packs),
            self._environment or (SystemEnvironment() if seed is None else SeededEnvironment(seed)),
        )
        return repository

    def _pack(self, ruleset: type[Rules], name: str) -> str:
        """A file's text. The id of an optional built-in pack stands for itself."""
        return name if name.lower() in ruleset.optional_packs else self._read_pack(name)

    def _play(self, statement: Statement, command_id: str) -> None:
        if statement.seat is None:
            raise Refusal("bad_script", f"Say who acts, as in: gm: {statement.verb} …")
        seat = look_up("seat", statement.seat, self.repository.table.record.seats)
        if statement.verb == "preview":
            given = self._read_for(PreviewQuery, _named(statement, ["edits"]))
            query = decode(settled(given, self.labels), PreviewQuery, "the preview")
            lines = query.answer(self.repository, seat).lines
            self._aside(seat.name, ["Previews an amendment:", *(f"  {each}" for each in lines)])
            return

        fields = self._fields(statement)
        manner = decode(fields, _Manner, "the statement")
        for each in msgspec.structs.fields(_Manner):
            fields.pop(each.encode_name, None)
        command = {"type": statement.verb, **fields}
        try:
            made = self.repository.submit(
                seat,
                Request(command_id, command, manner.visibility, manner.faces, manner.post or ""),
            )
        except Refusal as refusal:
            if refusal.code != manner.refused:
                raise
            self._aside(seat.name, [f"Refused: {refusal.message}"])
            return
        if manner.refused:
            raise Refusal("bad_script", f"This should have been refused with {manner.refused}.")
        if manner.label:
            self.labels[manner.label] = made.transition.entry.seq
        for event in made.transition.entry.events:
            if isinstance(event, SeatInvited) and made.token:
                self.tokens[event.seat] = made.token

    def _fields(self, statement: Statement) -> dict[str, Any]:
        """A statement's fields, with those that a person cannot type filled in."""
        plugin = self.repository.plugin
        if statement.verb not in plugin.commands:
            raise unknown("command", statement.verb, [*plugin.commands, "preview"])
        kind = plugin.commands[statement.verb]
        required = [each.name for each in msgspec.structs.fields(kind) if each.required]
        required.sort(key=lambda name: name != "character")  # a base class may have put it last
        given = _named(statement, [each for each in required if each != "head"])
        fields: dict[str, Any] = settled(
            self._read_for(kind, read_for(_Manner, given)), self.labels
        )
        if kind is Amend:
            fields.setdefault("head", self.repository.table.head)
        elif kind is LoadPack and isinstance(fields.get("file"), str):
            fields["text"] = self._pack(plugin.ruleset, fields.pop("file"))
        return fields

    def _read_for(self, kind: type, given: dict[str, Any]) -> dict[str, Any]:
        """Also read the fields whose types are the game's, which a core command cannot name."""
        plugin = self.repository.plugin
        fields: dict[str, Any] = read_for(kind, given)
        if issubclass(kind, AddCharacter | EditCharacter) and "sheet" in fields:
            fields["sheet"] = read_for(plugin.ruleset.sheet_type, fields["sheet"])
        elif issubclass(kind, SetOptions) and "options" in fields:
            fields["options"] = read_for(plugin.ruleset.options_type, fields["options"])
        elif issubclass(kind, Amend | PreviewQuery) and isinstance(fields.get("edits"), list):
            for edit in fields["edits"]:
                match edit:
                    case {"command": {"type": str(tag)} as command} if tag in plugin.commands:
                        edit["command"] = self._read_for(plugin.commands[tag], command)
        return fields

    def _aside(self, seat: str, lines: list[str]) -> None:
        self.asides.setdefault(self.repository.table.seq, []).append((seat, lines))


def demos() -> Iterator[ScriptRun]:
    """The demo of each installed game. One that does not play costs the others nothing."""
    for plugin in working_plugins():
        try:
            if plugin.ruleset.demo:
                yield ScriptRun(plugin.ruleset.demo)
        except Refusal as refusal:
            logger.warning("The demo of %s is left out. %s", plugin.ruleset.id, refusal.message)


def _named(statement: Statement, required: list[str]) -> dict[str, Any]:
    """Values without names fill, in order, the required fields that were not named."""
    unnamed = [each for each in required if each not in statement.fields]
    if len(statement.values) > len(unnamed):
        extra = quoted(str(statement.values[len(unnamed)]))
        raise Refusal(
            "bad_script",
            f"{extra} needs a name, as in field=value. Put text with spaces in quotes.",
        )
    return {**dict(zip(unnamed, statement.values, strict=False)), **statement.fields}
