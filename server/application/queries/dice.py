"""Telling a typed roll from narration, so that no client needs the notation."""

from holotable.domain.notation.reading import Reading, read
from holotable.domain.state.audience import Seat
from holotable.domain.validation.fields import Note
from holotable.server.application.queries.base import TableQuery
from holotable.server.application.table_repository import TableRepository


class ReadDiceQuery(TableQuery, frozen=True, tag="read_dice"):
    """Whether some text is a roll, plain words, or so near a roll that its writer must be asked."""

    text: Note

    def answer(self, repository: TableRepository, seat: Seat) -> Reading:
        return read(self.text, repository.plugin.view(repository.table.game, seat).rules.die_code)
