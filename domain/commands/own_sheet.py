"""What a player may change on her character's sheet without asking the GM."""

from typing import Any, ClassVar, Self

from holotable.domain.commands.characters import EditCharacter, SheetData
from holotable.domain.events.sheet import NotesWritten
from holotable.domain.plugin.command import Move, Secrecy
from holotable.domain.plugin.resolution import Plan
from holotable.domain.plugin.view import View
from holotable.domain.refusal import Refusal
from holotable.domain.state.audience import controllers_of
from holotable.domain.state.pronouns import Pronouns
from holotable.domain.validation.fields import CharacterId, Note
from holotable.domain.validation.names import quoted


class OwnSheetMove(Move, frozen=True):
    """A player's bookkeeping. Unlike an `Action`, it closes none of the character's offers."""

    gm_only: ClassVar[bool] = False

    character: CharacterId

    @property
    def actors(self) -> tuple[str, ...]:
        return (self.character,)


class DescribeCharacter(OwnSheetMove, frozen=True):
    """Change your character's pronouns, or the fields of the sheet that hold no numbers."""

    sheet: SheetData | None = None
    was: SheetData | None = None
    overwrite: bool = False
    pronouns: Pronouns | None = None

    def meant(self, view: View[Any]) -> Self:
        self.check(view)
        self._edit().meant(view)
        return self

    def can_be_private(self, view: View[Any]) -> bool:
        return self._edit().can_be_private(view)

    def secrecy(self, view: View[Any]) -> Secrecy:
        # New pronouns are public, and would otherwise publish the rest of the command.
        return "sealed" if view.character(self.character).private else super().secrecy(view)

    def check(self, view: View[Any]) -> Plan:
        if others := (self.sheet or {}).keys() - view.rules.player_fields:
            raise Refusal(
                "needs_approval",
                f"A change to {quoted(min(others))} needs the GM's approval. Propose it instead.",
            )
        return self._edit().check(view)

    def _edit(self) -> EditCharacter:
        return EditCharacter(
            self.character, None, self.sheet, self.was, self.overwrite, self.pronouns
        )


class WriteNotes(OwnSheetMove, frozen=True):
    """Replace a character's private notes, which only the player and the GM can read."""

    text: Note

    def secrecy(self, view: View[Any]) -> Secrecy:
        return "hidden"

    def check(self, view: View[Any]) -> Plan:
        character = view.character(self.character)
        written = NotesWritten(character.id, self.text)
        return lambda play: play.emit(written, controllers_of(character))
