"""A seat's export and audit report, sent over its socket so that no token is ever in a URL."""

from collections.abc import Iterator
from copy import copy
from itertools import islice

from holotable.domain.audience import Seat
from holotable.domain.refusal import slug
from holotable.projections.audit import FORMATS
from holotable.projections.audit.report import build_report
from holotable.projections.export import Export
from holotable.server import archives
from holotable.server.keeper import Keeper
from holotable.server.protocol import Answer, AuditFile, Chunk, Download, Downloaded, encode
from holotable.server.room import Guest, Room

_LINES_IN_A_CHUNK = 50
_CHARACTERS_IN_A_CHUNK = 128 * 1024


async def send_file(room: Room, guest: Guest, message: Download) -> None:
    room.require_seated(guest)
    keeper, file = copy(room.keeper), message.file  # a copy stays at this entry as play goes on
    seat = None if guest.seat.is_gm else guest.seat
    stem = slug(keeper.table.game.name)[:60] or keeper.id
    if isinstance(file, AuditFile):
        kind = FORMATS[file.format]
        about = Downloaded(f"{stem}-audit{kind.suffix}", kind.media_type)
        chunks = _report(keeper, seat, file)
    else:
        about = Downloaded(f"{stem}.jsonl", "application/jsonl")
        chunks = _export(keeper, seat)
    while text := await room.read(lambda: next(chunks, "")):
        room.require_seated(guest)
        await guest.line.send_patiently(encode(Chunk(message.id, text)))
    guest.line.send(encode(Answer(message.id, about)))


def _export(keeper: Keeper, seat: Seat | None) -> Iterator[str]:
    lines = archives.export(keeper, seat)
    while chunk := b"".join(islice(lines, _LINES_IN_A_CHUNK)):
        yield chunk.decode()


def _report(keeper: Keeper, seat: Seat | None, file: AuditFile) -> Iterator[str]:
    export = Export(lambda: (line.decode() for line in archives.export(keeper, seat)))
    pieces = FORMATS[file.format].render(build_report(export, file.session, keeper.referee))
    chunk = "\ufeff" if file.format == "csv" else ""  # without it, Excel guesses a legacy code page
    for piece in pieces:
        chunk += piece
        if len(chunk) >= _CHARACTERS_IN_A_CHUNK:
            yield chunk
            chunk = ""
    yield chunk
