"""What can be done to an earlier entry, and what the edits so far add up to."""

from typing import Any

from msgspec import Struct

from holotable.domain.state.audience import GM, Audience
from holotable.domain.validation.fields import CharacterId, Name, Seq
from holotable.domain.validation.tagged import Tagged


class _Edit(Tagged, frozen=True, forbid_unknown_fields=True):
    entry: Seq


class Void(_Edit, frozen=True):
    """Play on as if the entry had never been made."""


class Restore(_Edit, frozen=True):
    """Bring a voided entry back, with the dice that it had."""


class Reroll(_Edit, frozen=True):
    """Draw fresh dice for one roll of the entry, or by default for all of them."""

    roll: Name | None = None
    character: CharacterId | None = None


class Replace(_Edit, frozen=True):
    """Correct the entry's command, keeping its dice."""

    command: dict[str, Any]


class Overrule(_Edit, frozen=True):
    """Declare a check, by default each of the actor's, won or lost. Null lifts the ruling."""

    success: bool | None
    roll: Name | None = None
    character: CharacterId | None = None


class Add(_Edit, frozen=True):
    """Something that a character put into an entry afterwards, such as a reaction."""

    command: dict[str, Any]


class Undisclosed(_Edit, frozen=True):
    """Stands in for an edit that the entry's audience may not read."""


GmEdit = Void | Restore | Reroll | Replace | Overrule
Edit = GmEdit | Add | Undisclosed


class Ruling(Struct, frozen=True):
    """An edit, with the amendment that made it."""

    edit: Edit
    amendment: int
    seat: str
    reason: str = ""
    reason_audience: Audience = GM
    audience: Audience = GM  # who may read the edit


class Standing(Struct, frozen=True):
    """The rulings in force on one entry, oldest first."""

    rulings: tuple[Ruling, ...] = ()

    @property
    def edits(self) -> list[Edit]:
        return [ruling.edit for ruling in self.rulings]

    @property
    def voided(self) -> Ruling | None:
        voided = None
        for ruling in self.rulings:
            if isinstance(ruling.edit, Void):
                voided = voided or ruling
            elif isinstance(ruling.edit, Restore):
                voided = None
        return voided

    @property
    def replacement(self) -> dict[str, Any] | None:
        for ruling in reversed(self.rulings):
            if isinstance(ruling.edit, Replace):
                return ruling.edit.command
        return None

    @property
    def additions(self) -> list[dict[str, Any]]:
        return [each.edit.command for each in self.rulings if isinstance(each.edit, Add)]

    def attempt(self, character: str, roll: str) -> int:
        if not self.rulings:
            return 0
        return sum(
            isinstance(edit, Reroll) and covers(edit, character, roll) for edit in self.edits
        )

    def overruling(self, character: str, roll: str) -> bool | None:
        """The GM's verdict on a check, if she has given one since it was last rerolled."""
        for ruling in reversed(self.rulings):
            edit = ruling.edit
            if isinstance(edit, Reroll | Overrule) and covers(edit, character, roll):
                return edit.success if isinstance(edit, Overrule) else None
        return None


def covers(edit: Reroll | Overrule, character: str, roll: str) -> bool:
    return edit.character in (None, character) and edit.roll in (None, roll)
