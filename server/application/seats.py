"""What whoever holds the database can do about seats, with no token."""

import secrets

from holotable.domain.engine.decide import Request
from holotable.domain.refusal import Refusal
from holotable.domain.state.audience import Seat
from holotable.server.application.table_repository import TableRepository


def first_gm(repository: TableRepository) -> Seat:
    for seat in repository.table.record.seats.values():
        if seat.is_gm:
            return seat
    raise Refusal("damaged", "The table has no GM's seat.")


def reissue(repository: TableRepository, seat: str) -> str:
    """Replace a seat's token, on the authority of whoever holds the database."""
    request = Request(secrets.token_hex(16), {"type": "reissue", "seat": seat})
    token = repository.submit(first_gm(repository), request).token
    assert token, "reissuing makes one"
    return token
