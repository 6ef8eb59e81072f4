"""What is stored, on which stream, under which topic. All of it is part of the format."""

import re
import zlib
from typing import Any, TypeVar, cast

import msgspec
from eventsourcing.domain import DomainEventProtocol
from eventsourcing.persistence import Mapper, StoredEvent
from msgspec import Struct

from holotable.domain.log.character_streams import StreamRecord, stream_records
from holotable.domain.log.hash_chain import Sealed, digest
from holotable.domain.log.transitions import Transition
from holotable.server.storage.secrets import TableSecrets
from holotable.server.storage.skimmed import SkimmedRecord
from holotable.server.storage.webhooks import Delivery, Webhook

T = TypeVar("T")

FORMAT_STREAM = "format"
TABLES_STREAM = "tables"
WEBHOOKS_STREAM = "host/webhooks"
ENTRY_TOPIC = "entry"

# Raise the number when the state gains something that old snapshots lack. They go unread.
_SNAPSHOT = "snapshot-3"
_TABLE_ID = re.compile(r"[A-Za-z0-9_-]{1,64}")


class Format(Struct, frozen=True):
    format: int


class Listing(Struct, frozen=True):
    table: str
    name: str
    ruleset: str


class Receipt(Struct, frozen=True):
    """The only row of a command id's stream, so the database itself refuses a second."""

    seq: int
    digest: str


class Snapshot(Struct, frozen=True):
    """A checkpoint or other cached value. No hash vouches for it, so it carries a checksum."""

    checksum: int
    checkpoint: msgspec.Raw
    packs: str  # the digest of a checkpoint's packs, which have a row of their own


Payload = (
    Format
    | Listing
    | Sealed
    | StreamRecord
    | Receipt
    | TableSecrets
    | Snapshot
    | Webhook
    | Delivery
)


class Row(Struct, frozen=True):
    """A payload at its place in a stream. Within a table, the version is the entry's seq."""

    originator_id: str
    originator_version: int
    payload: Payload


class Unreadable(Exception):
    """A stored row that is not what was written."""

    def __init__(self, stream: str, version: int, cause: object) -> None:
        super().__init__(f"row {version} of the stream {stream} is damaged ({cause})")
        self.version = version


_TOPICS: dict[type, str] = {
    Format: "format",
    Listing: "table",
    Sealed: ENTRY_TOPIC,
    StreamRecord: "character",
    Receipt: "receipt",
    TableSecrets: "secrets",
    Snapshot: "snapshot",
    Webhook: "webhook",
    Delivery: "delivery",
}
_DECODERS: dict[str, msgspec.json.Decoder[Any]] = {
    topic: msgspec.json.Decoder(kind) for kind, topic in _TOPICS.items()
}
_SKIMMERS = _DECODERS | {_TOPICS[StreamRecord]: msgspec.json.Decoder(SkimmedRecord)}
# No hash vouches for these rows, so each begins with a checksum of the bytes that follow it.
_CHECKSUMMED = {
    _TOPICS[kind] for kind in (Listing, StreamRecord, Receipt, TableSecrets, Webhook, Delivery)
}
_CRC_FIELD = b'{"crc":"%08x",'
_CRC = re.compile(rb'{"crc":"([^"]*)",')
_encode = msgspec.json.Encoder().encode


class RowMapper(Mapper[str]):
    """Unlike the library's own mapper, this stores no import path and imports nothing."""

    def __init__(self, skimming: bool = False) -> None:
        self._decoders = _SKIMMERS if skimming else _DECODERS

    def to_stored_event(self, domain_event: DomainEventProtocol[str]) -> StoredEvent:
        row = cast(Row, domain_event)
        topic, state = _TOPICS[type(row.payload)], _encode(row.payload)
        if topic in _CHECKSUMMED:
            state = _CRC_FIELD % zlib.crc32(state[1:]) + state[1:]
        return StoredEvent(row.originator_id, row.originator_version, topic, state)

    def to_domain_event(self, stored_event: StoredEvent) -> Row:
        stream, version = str(stored_event.originator_id), stored_event.originator_version
        try:
            payload: Any = self._decoders[stored_event.topic].decode(state := stored_event.state)
            if (crc := _CRC.match(state)) and int(crc[1], 16) != zlib.crc32(state[crc.end() :]):
                raise ValueError("it does not match its checksum")
        except (KeyError, TypeError, ValueError, RecursionError) as error:
            raise Unreadable(stream, version, error) from None
        return Row(stream, version, payload)


def is_table_id(word: str) -> bool:
    """A table's id names its streams, so it must not be able to name any other."""
    return bool(_TABLE_ID.fullmatch(word)) and word not in (FORMAT_STREAM, TABLES_STREAM)


def character_stream(table: str, character: str) -> str:
    return f"{table}/character/{character}"


def receipt_stream(table: str, seat: str, key: str) -> str:
    return f"{table}/command/{digest(seat, key)[:32]}"


def secrets_stream(table: str) -> str:
    return f"{table}/secrets"


def delivery_stream(table: str, scene: str | None) -> str:
    return f"{table}/delivery" if scene is None else f"{table}/delivery/{scene}"


def snapshot_stream(table: str, seq: int) -> str:
    """Each version is the state after entry `seq`, in the light of the amendments up to it."""
    return f"{table}/{_SNAPSHOT}/{seq}"


def packs_stream(table: str, packs_digest: str) -> str:
    return f"{table}/{_SNAPSHOT}/packs/{packs_digest}"


def abridged_stream(table: str, piece: str) -> str:
    return f"{table}/{_SNAPSHOT}/abridged/{piece}"


def entry_rows(
    table: str, sealed: Sealed, transition: Transition, secrets: TableSecrets | None
) -> list[Row]:
    """All that one entry writes. It must go in one transaction."""
    seq, stamp, slip = sealed.seq, transition.entry.stamp, transition.entry.slip
    assert slip, "only a whole entry is stored"
    rows = [
        Row(table, seq, sealed),
        Row(receipt_stream(table, stamp.seat, stamp.key), 1, Receipt(seq, slip.digest)),
        *(
            Row(character_stream(table, key), seq, each)
            for key, each in stream_records(transition).items()
        ),
    ]
    return [*rows, Row(secrets_stream(table), seq, secrets)] if secrets else rows


def cached_row(stream: str, version: int, value: object, packs: str = "") -> Row:
    """A row for the snapshots' SQL table."""
    encoded = _encode(value)
    return Row(stream, version, Snapshot(zlib.crc32(encoded), msgspec.Raw(encoded), packs))


def cached_in(row: Row, kind: type[T]) -> T:
    place, snapshot = (row.originator_id, row.originator_version), row.payload
    if not isinstance(snapshot, Snapshot) or zlib.crc32(snapshot.checkpoint) != snapshot.checksum:
        raise Unreadable(*place, "it does not match its checksum")
    try:
        return msgspec.json.decode(snapshot.checkpoint, type=kind)
    except msgspec.DecodeError as error:
        raise Unreadable(*place, error) from None
