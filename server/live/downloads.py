"""A seat's export, report or transcript, sent over its socket so that no token is ever in a URL."""

from collections.abc import Iterator
from copy import copy
from itertools import islice

from holotable.domain.state.audience import ONLOOKER, Seat
from holotable.domain.validation.names import slug, unknown_id
from holotable.projections.audit import FORMATS
from holotable.projections.audit.report import build_report
from holotable.projections.audit.scene_transcript import scene_transcript
from holotable.projections.export import Export
from holotable.server.application import archives
from holotable.server.application.queries.search import SearchQuery
from holotable.server.application.table_repository import TableRepository
from holotable.server.live.client import Client
from holotable.server.live.table import LiveTable
from holotable.server.protocol import (
    Answer,
    AuditFile,
    Chunk,
    Download,
    Downloaded,
    TranscriptFile,
    encode,
)

_LINES_IN_A_CHUNK = 50
_CHARACTERS_IN_A_CHUNK = 128 * 1024


async def send_file(live_table: LiveTable, client: Client, message: Download) -> None:
    await live_table.allowances[client.seat.name].downloads.wait()
    live_table.require_seated(client)
    repository = copy(live_table.repository)  # a copy stays at this entry as play goes on
    file = message.file
    seat = None if client.seat.is_gm else client.seat
    stem = slug(repository.table.name)[:60] or repository.id
    if isinstance(file, AuditFile):
        kind = FORMATS[file.format]
        about = Downloaded(f"{stem}-audit{kind.suffix}", kind.media_type)
        chunks = _report(repository, seat, file)
    elif isinstance(file, TranscriptFile):
        kind, scene = FORMATS[file.format], _scene_name(repository, file.scene)
        about = Downloaded(f"{stem}-{slug(scene)[:60] or 'scene'}{kind.suffix}", kind.media_type)
        chunks = _transcript(repository, ONLOOKER if file.public else client.seat, file)
    else:
        about = Downloaded(f"{stem}.jsonl", "application/jsonl")
        chunks = _export(repository, seat)
    while text := await live_table.read_file(lambda: next(chunks, "")):
        live_table.require_seated(client)
        await client.connection.send_patiently(encode(Chunk(message.id, text)))
    client.connection.send(encode(Answer(message.id, about)))


def _export(repository: TableRepository, seat: Seat | None) -> Iterator[str]:
    lines = archives.export(repository, seat)
    while chunk := b"".join(islice(lines, _LINES_IN_A_CHUNK)):
        yield chunk.decode()


def _report(repository: TableRepository, seat: Seat | None, file: AuditFile) -> Iterator[str]:
    export = Export(lambda: (line.decode() for line in archives.export(repository, seat)))
    pieces = FORMATS[file.format].render(build_report(export, file.session, repository.plugin))
    mark = "\ufeff" if file.format == "csv" else ""  # without it, Excel guesses a legacy code page
    yield from _in_chunks(pieces, mark)


def _scene_name(repository: TableRepository, scene: str) -> str:
    game = repository.table.game
    if scene not in (known := game.scenes | game.closed_scenes):
        raise unknown_id("scene", scene, {key: each.name for key, each in known.items()})
    return known[scene].name


def _transcript(repository: TableRepository, seat: Seat, file: TranscriptFile) -> Iterator[str]:
    cards = SearchQuery(scene=file.scene, limit=200).every_card(repository, seat)
    table = repository.table
    scene = table.game.scene_name(file.scene)
    yield from _in_chunks(scene_transcript(table.name, scene, reversed(cards), file.format))


def _in_chunks(pieces: Iterator[str], chunk: str = "") -> Iterator[str]:
    for piece in pieces:
        chunk += piece
        if len(chunk) >= _CHARACTERS_IN_A_CHUNK:
            yield chunk
            chunk = ""
    yield chunk
