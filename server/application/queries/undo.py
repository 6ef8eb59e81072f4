"""Looking at an amendment before it is made."""

from msgspec import Struct

from holotable.domain.commands.disputes import Edits
from holotable.domain.engine.decide import Request
from holotable.domain.engine.undo.last_action import last_action
from holotable.domain.refusal import Refusal
from holotable.domain.state.audience import Seat
from holotable.projections.views.shown_preview import ShownPreview, shown_preview
from holotable.projections.views.undo_preview import Preview, preview
from holotable.server.application.queries.base import TableQuery
from holotable.server.application.table_repository import TableRepository


class PreviewQuery(TableQuery, frozen=True, tag="preview"):
    """What an amendment would change."""

    edits: Edits

    def answer(self, repository: TableRepository, seat: Seat) -> Preview:
        builder = repository.builder(seat, Request("preview", {}))
        foreseen = preview(builder, self.edits)
        if not foreseen.certain:
            builder.require_seed()
        return foreseen


class ShownPreviewQuery(TableQuery, frozen=True, tag="shown_preview"):
    """This seat's share of the preview that the GM is showing, if there is one."""

    brief: bool = False  # leave out the preview itself, which takes time to work out

    def answer(self, repository: TableRepository, seat: Seat) -> ShownPreview:
        return shown_preview(repository.builder(seat, Request("preview", {})), brief=self.brief)


class LastAction(Struct, frozen=True):
    entry: int
    head: str  # to send with the amendment


class LastActionQuery(TableQuery, frozen=True, tag="last_action"):
    """The entry that "Undo last" would void."""

    def answer(self, repository: TableRepository, seat: Seat) -> LastAction:
        if not seat.is_gm:
            raise Refusal("not_allowed", "Only the GM can undo.")
        builder = repository.builder(seat, Request("preview", {}))
        return LastAction(last_action(builder), builder.table.head)
