"""A file's text, for a client that has only its bytes."""

from msgspec import Struct

from holotable.domain.refusal import Refusal
from holotable.domain.state.audience import Seat
from holotable.server.application.queries.base import TableQuery
from holotable.server.application.table_repository import TableRepository
from holotable.server.text import reading_of


class FileText(Struct, frozen=True):
    text: str


class TextQuery(TableQuery, frozen=True, tag="text"):
    """The text of a file, however it was saved. The lobby answers it too."""

    data: bytes  # base64 on the wire, so the limit on a message bounds it

    def answer(self, repository: TableRepository, seat: Seat) -> FileText:
        return self.read()

    def read(self) -> FileText:
        if (reading := reading_of(self.data)) is None:
            raise Refusal("bad_file", "That is not a text file.")
        return FileText(str(reading))
