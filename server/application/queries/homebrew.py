"""What the GM asks while she writes powers. None of them stores anything."""

from typing import Annotated

from msgspec import Meta

from holotable.domain.commands.homebrew import Powers
from holotable.domain.commands.workshop import Draft, Workshop
from holotable.domain.packs.spreadsheet import MOST_COLUMNS
from holotable.domain.plugin.ruleset import rules_for
from holotable.domain.refusal import Refusal
from holotable.domain.state.audience import Seat
from holotable.domain.validation.fields import Name
from holotable.projections.views.homebrew import (
    Homebrew,
    PowerReview,
    Removal,
    homebrew,
    removal,
    review_power,
)
from holotable.projections.views.power_list import PowerList, read_power_list
from holotable.server.application.queries.base import TableQuery
from holotable.server.application.table_repository import TableRepository


class HomebrewQuery(TableQuery, frozen=True, tag="homebrew"):
    """The table's powers with their fields, the form for one, and the Homebrew pack."""

    def answer(self, repository: TableRepository, seat: Seat) -> Homebrew:
        return homebrew(_workshop(repository, seat))


class ReviewPowerQuery(TableQuery, frozen=True, tag="review_power"):
    """The problems of a draft for `save_powers`, or else its card and odds."""

    draft: Draft

    def answer(self, repository: TableRepository, seat: Seat) -> PowerReview:
        return review_power(_workshop(repository, seat), self.draft)


class PreviewRemovalQuery(TableQuery, frozen=True, tag="preview_removal"):
    """Who would lose what by `remove_powers`."""

    powers: Powers

    def answer(self, repository: TableRepository, seat: Seat) -> Removal:
        return removal(_workshop(repository, seat), self.powers)


class ReadPowerListQuery(TableQuery, frozen=True, tag="read_power_list"):
    """A draft for each row of a spreadsheet. Without `columns`, it goes by their headings."""

    text: str
    columns: Annotated[tuple[Name | None, ...], Meta(max_length=MOST_COLUMNS)] | None = None

    def answer(self, repository: TableRepository, seat: Seat) -> PowerList:
        return read_power_list(_workshop(repository, seat), self.text, self.columns)


def _workshop(repository: TableRepository, seat: Seat) -> Workshop:
    if not seat.is_gm:
        raise Refusal("not_allowed", "Only the GM can write powers.")
    game = repository.table.game
    return Workshop(rules_for(repository.plugin.ruleset, game), game)
