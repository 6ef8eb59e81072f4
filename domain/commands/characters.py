"""Adding, editing, revealing and retiring characters."""

import re
from collections.abc import Collection
from typing import Annotated, Any, ClassVar, Self

from msgspec import Meta
from msgspec.structs import replace

from holotable.domain.commands.sheet_merge import Clash, clashes, merged
from holotable.domain.commands.sheet_names import remark_on_strangers
from holotable.domain.events.characters import (
    CharacterAdded,
    CharacterRevealed,
    Placed,
    PronounsSet,
    Renamed,
    Retired,
)
from holotable.domain.events.sheet import PoolLimited, PoolOpened
from holotable.domain.plugin import sheet_privacy, turn_order
from holotable.domain.plugin.command import Move, Secrecy
from holotable.domain.plugin.personal_sheet import CREDITS
from holotable.domain.plugin.resolution import Plan, Play
from holotable.domain.plugin.ruleset import Form, Rules
from holotable.domain.plugin.squad import SquadMove, squad_secrecy
from holotable.domain.plugin.view import View
from holotable.domain.refusal import Refusal
from holotable.domain.state.audience import GM, TABLE
from holotable.domain.state.character import Character, Pool
from holotable.domain.state.game import FIRST_SCENE
from holotable.domain.state.pronouns import Pronouns
from holotable.domain.validation import limits
from holotable.domain.validation.decode import decode_as_typed, to_json_data
from holotable.domain.validation.fields import CharacterId, Id, Name, SceneId
from holotable.domain.validation.names import quoted, slug

SheetData = Annotated[dict[str, Any], Meta(extra_json_schema={"format": "sheet"})]


class AddCharacter(Move, frozen=True):
    """Add a character. With `copies`, add that many, numbered. A hidden one is an NPC.

    Copies under an id that has copies go on with their numbers.
    """

    character: Id
    name: Name
    sheet: SheetData = {}
    npc: bool = False
    hidden: bool = False
    scene: SceneId = FIRST_SCENE
    copies: Annotated[int, Meta(ge=1, le=limits.CHARACTERS)] | None = None
    pronouns: Pronouns = "they"
    first_number: Annotated[int, Meta(ge=1, le=limits.AMOUNT)] = 1  # the lowest that a copy gets

    @property
    def new_ids(self) -> tuple[str, ...]:
        return tuple(self._names())

    @property
    def identity(self) -> tuple[object, ...]:
        # To change who may see a character would publish her whole past.
        return self.tag(), self.new_ids, self.npc or self.hidden, self.hidden

    def meant(self, view: View[Any]) -> Self:
        if self.copies is None and self.first_number != 1:
            raise Refusal("bad_field", "`first_number` is for `copies`.")
        _require_distinct_rows(view.rules, self.sheet)
        return self

    def numbered(self, view: View[Any], used_ids: Collection[str]) -> Self:
        if self.copies is None:
            return self
        copy = re.compile(rf"{re.escape(self.character)}-([1-9][0-9]{{0,5}})")
        used = {int(found[1]) for found in map(copy.fullmatch, used_ids) if found}
        # An id may end in a number that is no copy's. It is stepped over, and not counted on from.
        known = ((n, view.game.characters.get(f"{self.character}-{n}")) for n in used)
        copies = (n for n, each in known if each and each.name.endswith(f" {n}"))
        first = max(self.first_number, max(copies, default=0) + 1)
        while taken := used.intersection(range(first, first + self.copies)):
            first = max(taken) + 1
        if first > limits.AMOUNT:
            raise Refusal("id_taken", "That id has run out of numbers. Choose another.")
        return replace(self, first_number=first)

    def can_be_private(self, view: View[Any]) -> bool:
        return self.hidden

    def secrecy(self, view: View[Any]) -> Secrecy:
        return "hidden" if self.hidden else "sealed" if self.npc else "open"

    def check(self, view: View[Any]) -> Plan:
        view.scene(self.scene)
        names = self._names()
        if max(map(len, [*names, *names.values()])) > limits.NAME:
            raise Refusal("bad_field", f"With its number, a name passes {limits.NAME} characters.")
        if taken := names.keys() & view.game.characters.keys():
            raise Refusal("id_taken", f"There is already a character {quoted(min(taken))}.")
        if sum(1 for _ in view.cast()) + len(names) > limits.CHARACTERS:
            raise Refusal(
                "too_many_characters",
                f"A table holds {limits.CHARACTERS} characters. Retire some first.",
            )
        sheet = _accepted(view.rules, self.sheet)
        npc = self.npc or self.hidden
        private = not npc and sheet_privacy.sheets_are_private(view.game)

        def resolve(play: Play[Any]) -> None:
            for character, name in names.items():
                added = CharacterAdded(
                    character, name, self.scene, npc, self.hidden, private, self.pronouns
                )
                play.emit(added, GM if self.hidden else TABLE)
                play.set_sheet(character, sheet, "")
                for key, pool in play.rules.pools(sheet).items():
                    play.emit(
                        PoolOpened(character, key, pool.value, pool.max, why="Starting value")
                    )
            for warning in () if npc else play.rules.warnings(sheet):
                play.tell(next(iter(names)), warning, {"warning": True}, to="gm")
            remark_on_strangers(play, next(iter(names)), sheet)
            for character in names:
                play.rules.on_arrive(play, character)

        return resolve

    def _names(self) -> dict[str, str]:
        if self.copies is None:
            return {self.character: self.name}
        numbers = range(self.first_number, self.first_number + self.copies)
        return {f"{self.character}-{n}": f"{self.name} {n}" for n in numbers}


class EditCharacter(Move, frozen=True):
    """Change a character's name or pronouns, or replace some fields of the sheet.

    A field that is also in `was` is not replaced whole: only what differs from `was` changes.
    """

    character: CharacterId
    name: Name | None = None
    sheet: SheetData | None = None
    was: SheetData | None = None
    overwrite: bool = False  # even what something else has changed since `was`
    pronouns: Pronouns | None = None

    @property
    def subjects(self) -> tuple[str, ...]:
        return (self.character,)

    def meant(self, view: View[Any]) -> Self:
        character, wanted = view.character(self.character), self.sheet or {}
        _require_distinct_rows(view.rules, self._edited(character), view.rules.sheet(character))
        if self.was is None:
            return self
        if stray := self.was.keys() - wanted.keys():
            raise Refusal("bad_field", f"`was` has {quoted(min(stray))}, and `sheet` does not.")
        found = list(clashes(self.was, {key: wanted[key] for key in self.was}, character.sheet))
        if found and not self.overwrite:
            changes = ", and ".join(map(_clash_in_words, found))
            raise Refusal("sheet_changed", f"Since this edit began, {character.name}'s {changes}.")
        old = view.rules.sheet(character)
        same_sheet = _accepted(view.rules, self._edited(character), old) == old
        if same_sheet and not self._shows(character):
            raise Refusal("no_change", f"{character.name}'s sheet is like that already.")
        return self

    def can_be_private(self, view: View[Any]) -> bool:
        character = view.character(self.character)
        return character.hidden or not (self._shows(character) or character.sheet_is_public)

    def _shows(self, character: Character) -> bool:
        """Whether it changes what is known of her without her sheet."""
        renamed = self.name not in (None, character.name)
        return renamed or self.pronouns not in (None, character.pronouns)

    def _edited(self, character: Character) -> dict[str, Any]:
        current, was = character.sheet or {}, self.was or {}
        return current | {
            key: merged(was[key], wants, current.get(key)) if key in was else wants
            for key, wants in (self.sheet or {}).items()
        }

    def check(self, view: View[Any]) -> Plan:
        character = view.character(self.character)
        if not (self.name or self.pronouns or self.sheet):
            raise Refusal("missing_input", "Give a new `name`, or the `sheet` fields to change.")
        old = view.rules.sheet(character)
        new = _accepted(view.rules, self._edited(character), old)
        for key, pool in view.rules.pools(new).items():
            held = character.pools[key].held if key in character.pools else 0
            if pool.max is not None and held > pool.max:
                raise Refusal(
                    "points_held",
                    f"{character.name} has {held} points held, more than the new maximum. "
                    "End that effect first.",
                )

        def resolve(play: Play[Any]) -> None:
            if self.name not in (None, character.name):
                play.emit(Renamed(character.id, self.name))
            if self.pronouns and self.pronouns != character.pronouns:
                play.emit(PronounsSet(character.id, self.pronouns))
            if new != old:
                play.set_sheet(character.id, new, "")
                remark_on_strangers(play, character.id, new, old)
                _refit_pools(play, character.id, old, new)
                _end_forgotten_powers(play, character.id, old, new)
                play.rules.on_adjust(play, character.id)

        return resolve


class RevealCharacter(SquadMove, frozen=True):
    """Let the table know of hidden characters. This cannot be undone."""

    amendable: ClassVar[bool] = False
    always_public: ClassVar[bool] = True

    def check(self, view: View[Any]) -> Plan:
        squad = view.characters(self.squad)
        if known := [each.name for each in squad if not each.hidden]:
            raise Refusal("not_hidden", f"{known[0]} is not hidden.")

        def resolve(play: Play[Any]) -> None:
            for character in squad:
                _reveal(play, character)

        return resolve


class RetireCharacter(SquadMove, frozen=True):
    """Take characters out of play for good. Their history stays."""

    always_public: ClassVar[bool] = True

    @property
    def subjects(self) -> tuple[str, ...]:
        return self.squad

    def can_be_private(self, view: View[Any]) -> bool:
        return all(each.hidden for each in view.characters(self.squad))

    def secrecy(self, view: View[Any]) -> Secrecy:
        return squad_secrecy(self, view)

    def check(self, view: View[Any]) -> Plan:
        view.characters(self.squad)

        def resolve(play: Play[Any]) -> None:
            turn_order.leave(play, *self.squad)
            for who in self.squad:
                play.rules.on_retire(play, who)
                while effects := play.character(who).effects:  # one's end may begin another
                    play.end_effect(who, effects[0], "Retired")
                play.close_offers(who)
                play.emit(Retired(who))

        return resolve


def _reveal(play: Play[Any], character: Character) -> None:
    fight = play.game.combat_of(character)
    if fight:  # out of the order first, so that the table hears of her place in it
        turn_order.set_order(play, character.scene, [k for k in fight.order if k != character.id])
    play.emit(
        CharacterRevealed(character.id, character.name, character.scene, character.pronouns), TABLE
    )
    if character.position:
        play.emit(Placed(character.id, character.position))
    if fight:
        turn_order.set_order(play, character.scene, fight.order)
    turn_order.restate_turn(play, character.id)
    play.rules.on_arrive(play, character.id)


def new_sheet(rules: Rules, data: dict[str, Any]) -> dict[str, Any]:
    """A sheet as `add_character` would keep it, or its refusal."""
    _require_distinct_rows(rules, data)
    sheet: dict[str, Any] = to_json_data(_accepted(rules, data))
    return sheet


def _accepted(rules: Rules, data: dict[str, Any], old: Form | None = None) -> Form:
    typed = decode_as_typed(data, rules.sheet_type, "the sheet", code="bad_sheet")
    sheet: Form = rules.accept(typed if old is None else rules.follow_edit(old, typed))
    return sheet


def _require_distinct_rows(rules: Rules, data: dict[str, Any], old: Form | None = None) -> None:
    """Refuse two spellings of one name, if the game would keep only one of their rows."""
    for field, rows in data.items():
        spellings: dict[str, str] = {}
        for name in rows if isinstance(rows, dict) else ():
            first = spellings.setdefault(slug(name) or name, name)
            if first != name and not {first, name} <= {
                *to_json_data(_accepted(rules, data, old)).get(field, ())
            }:
                raise Refusal(
                    "bad_sheet",
                    f"In field `{field}`: {quoted(first)} and {quoted(name)} are the same name. "
                    "Keep one of them.",
                )


def _clash_in_words(clash: Clash) -> str:
    field, *row = (each.replace("_", " ") for each in clash.path)
    what = f"{' '.join(row)} ({field})" if row else field
    if clash.current is None:
        return f"{what} has been removed"
    plain = type(clash.current) in (str, int)
    return f"{what} has become {clash.current}" if plain else f"{what} has changed"


def _end_forgotten_powers(play: Play[Any], character: str, old: Form, new: Form) -> None:
    forgotten = {*play.rules.known_powers(old)} - {*play.rules.known_powers(new)}
    for effect in play.character(character).effects:
        if effect.droppable and effect.power in forgotten:
            play.end_effect(character, effect, "The power is no longer on the sheet")


def _refit_pools(play: Play[Any], character: str, old: Form, new: Form) -> None:
    """A new maximum only cuts a pool down. A pool with none takes the sheet's new figure."""
    why = "The sheet was edited"
    before = play.rules.pools(old)
    emptied = {CREDITS: Pool(0)} if CREDITS in before else {}
    for key, start in {**emptied, **play.rules.pools(new)}.items():
        now = play.character(character).pools.get(key)
        if now is None:
            play.emit(PoolOpened(character, key, start.value, start.max, why=why))
        elif start.max != now.max:
            if start.max is not None:
                play.change(character, key, min(0, start.max - now.held - now.value), why)
            play.emit(PoolLimited(character, key, start.max, why=why))
        elif start != before.get(key):
            play.change(character, key, start.value - now.value, why)
