"""Help with filling in a sheet."""

from typing import Any

from msgspec import Struct

from holotable.domain.plugin.templates import Template
from holotable.domain.refusal import Refusal
from holotable.domain.state.audience import Seat
from holotable.domain.validation.fields import CharacterId
from holotable.projections.views.sheet_review import SheetReview, review_sheet, usable_templates
from holotable.server.application.queries.base import TableQuery
from holotable.server.application.table_repository import TableRepository


class Templates(Struct, frozen=True):
    templates: list[Template]


class TemplatesQuery(TableQuery, frozen=True, tag="templates"):
    """The sheets from which a player can start a character."""

    def answer(self, repository: TableRepository, seat: Seat) -> Templates:
        rules = repository.plugin.view(repository.table.game, seat).rules
        return Templates(usable_templates(rules))


class ReviewSheetQuery(TableQuery, frozen=True, tag="review_sheet"):
    """Every problem of a whole sheet, and its budget. With `character`, as an edit of theirs."""

    sheet: dict[str, Any]
    character: CharacterId | None = None
    opened_with: dict[str, Any] | None = None

    def answer(self, repository: TableRepository, seat: Seat) -> SheetReview:
        view = repository.plugin.view(repository.table.game, seat)
        character = view.character(self.character) if self.character else None
        if character and character.sheet is None:
            raise Refusal("not_allowed", f"You cannot see {character.name}'s sheet.")
        return review_sheet(view.rules, self.sheet, character, self.opened_with)
