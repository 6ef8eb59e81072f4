"""A link for a phone to scan."""

from typing import Annotated

from msgspec import Meta, Struct

from holotable.domain.state.audience import Seat
from holotable.server.application.qr_codes import qr_code
from holotable.server.application.queries.base import TableQuery
from holotable.server.application.table_repository import TableRepository


class QrCode(Struct, frozen=True):
    rows: list[str]  # of 0 for light and 1 for dark, with the margin


class QrCodeQuery(TableQuery, frozen=True, tag="qr_code"):
    """A link as a QR code."""

    text: Annotated[str, Meta(min_length=1, max_length=500)]

    def answer(self, repository: TableRepository, seat: Seat) -> QrCode:
        return QrCode(qr_code(self.text))
