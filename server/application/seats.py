"""What whoever holds the database can do at a table, with no token."""

import secrets
from itertools import chain, count
from typing import Any

from holotable.domain.engine.decide import Request
from holotable.domain.refusal import Refusal
from holotable.domain.state.audience import Seat
from holotable.server.application.table_repository import Proposal, TableRepository

HOST_SEAT = "host"


def first_gm(repository: TableRepository) -> Seat:
    for seat in repository.table.record.seats.values():
        if seat.is_gm:
            return seat
    raise Refusal("damaged", "The table has no GM's seat.")


def send_as_gm(repository: TableRepository, command: dict[str, Any]) -> Proposal:
    return repository.submit(first_gm(repository), Request(secrets.token_hex(16), command))


def reissue(repository: TableRepository, seat: str) -> str:
    """Replace a seat's token, on the authority of whoever holds the database."""
    token = send_as_gm(repository, {"type": "reissue", "seat": seat}).token
    assert token, "reissuing makes one"
    return token


def seat_host(repository: TableRepository) -> tuple[str, str]:
    """The host's own seat as a GM, and a new token for it. No other token stops working.

    It goes into the log like any invitation, so a table knows when the host has come in.
    """
    record = repository.table.record
    taken = {name.strip().casefold(): e for name, e in {**record.revoked, **record.seats}.items()}
    names = chain([HOST_SEAT], (f"{HOST_SEAT} {n}" for n in count(2)))
    seat = next(
        n for n in names if n not in taken or taken[n] == Seat(n, "gm", taken[n].characters)
    )
    command = {"type": "invite", "role": "gm"}
    if seat in taken:
        command = {"type": "add_link" if seat in record.seats else "reissue"}
    token = send_as_gm(repository, {**command, "seat": seat}).token
    assert token, "each of these commands makes one"
    return seat, token
