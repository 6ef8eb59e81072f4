"""The messages on the wire. docs/protocol.md explains them, and the schema is made from here.

Queries and their results are declared in `holotable.server.application.queries`.
"""

from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, Annotated, Any, Literal, get_args

import msgspec
from msgspec import Meta, Struct

from holotable.domain.commands.registry import CORE_COMMANDS
from holotable.domain.engine.decide import Faces
from holotable.domain.refusal import Refusal
from holotable.domain.state.audience import Role, Visibility
from holotable.domain.validation import limits
from holotable.domain.validation.decode import decode
from holotable.domain.validation.fields import Id, Name, Prose, SceneId, Seq
from holotable.domain.validation.names import unknown
from holotable.domain.validation.tagged import Tagged
from holotable.projections.audit import FormatName
from holotable.projections.audit.scene_transcript import TranscriptFormat
from holotable.projections.views.ruleset import Description
from holotable.projections.views.state import State
from holotable.projections.views.updates import Pushed, Update
from holotable.server.addresses import NetworkAddress
from holotable.server.application.queries import RESULTS
from holotable.server.application.queries.base import PresenceQuery, TableQuery
from holotable.server.application.queries.history import Since
from holotable.server.application.queries.presence import Online
from holotable.server.application.summaries import Summary
from holotable.server.application.webhooks import TableWebhooks

PROTOCOL = 1
HELLO_BYTES = 4 * 1024
MESSAGE_BYTES = 1024 * 1024
DEEPEST_NESTING = 32

if TYPE_CHECKING:
    AnyQuery = TableQuery | PresenceQuery
else:
    AnyQuery = reduce(or_, RESULTS)  # msgspec tells queries apart by the members of a union


class _Strict(Tagged, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


# Downloads


class ExportFile(_Strict, frozen=True, tag="export"):
    """The log, as this seat may see it."""


class AuditFile(_Strict, frozen=True, tag="audit"):
    """The report on this seat's export: on one session, or on all."""

    format: FormatName = "html"
    session: Seq | None = None


class TranscriptFile(_Strict, frozen=True, tag="transcript"):
    """One scene, open or closed, as this seat sees it, or if `public`, as a spectator does."""

    scene: SceneId
    format: TranscriptFormat = "html"
    public: bool = False


class Downloaded(Struct, frozen=True):
    name: str
    media_type: str


class BackupDownloaded(Downloaded, frozen=True):
    damage: list[str]  # for each table that could not be saved whole, what was lost


class Restored(Struct, frozen=True):
    restored: list[str]  # the names of the tables
    skipped: list[str]  # those that the server has already, and has left as they are


# From the client


class Hello(_Strict, frozen=True):
    protocol: Literal[1]
    table: Id
    token: Id
    since: Since | None = None
    presence: bool = False  # ask for an `online` message whenever a seat comes or goes


class Command(_Strict, frozen=True):
    id: Id
    command: dict[str, Any]
    visibility: Visibility | None = None  # by default, `table` unless it follows from a secret
    faces: Faces | None = None
    post: Prose | None = None  # prose that carries the command, so that the two are one card


class Query(_Strict, frozen=True):
    id: Id
    query: AnyQuery


class Download(_Strict, frozen=True):
    """It is answered with any number of `chunk` messages, and then an `answer`."""

    id: Id
    file: ExportFile | AuditFile | TranscriptFile


class HostHello(_Strict, frozen=True):
    """The hello of whoever runs the server. It opens the lobby, and no table."""

    protocol: Literal[1]
    token: Id


class CreateTable(_Strict, frozen=True):
    id: Id
    name: Name
    ruleset: Name
    options: dict[str, Any] = {}
    packs: Annotated[tuple[str, ...], Meta(max_length=limits.PACKS)] = ()


class OpenTable(_Strict, frozen=True):
    """Give the host a GM's seat of her own. Every other link keeps working."""

    id: Id
    table: Id
    token: Id | None = None  # one that was kept. If it still opens a GM's seat, it is the answer


class ChangeTable(_Strict, frozen=True):
    """Rename a table, archive it or bring it back. What is left out stays as it is."""

    id: Id
    table: Id
    name: Name | None = None
    archived: bool | None = None


class ListWebhooks(_Strict, frozen=True):
    """How a table's webhooks are doing. No message from the server holds an address."""

    id: Id
    table: Id


class SetWebhook(_Strict, frozen=True):
    """Post a table, or one of its scenes, to an address. With null, stop."""

    id: Id
    table: Id
    address: str | None
    scene: Id | None = None


class DownloadBackup(_Strict, frozen=True):
    """It is answered with any number of `chunk` messages, and then an `answer`."""

    id: Id


class UploadBackup(_Strict, frozen=True):
    """The next piece of a backup or a whole export."""

    id: Id
    size: Annotated[int, Meta(ge=0)]  # of the whole file, in bytes
    offset: Annotated[int, Meta(ge=0)]
    data: bytes  # in base64


class RestoreBackup(_Strict, frozen=True):
    """Add the uploaded file's tables, apart from those that the server has already."""

    id: Id


class OpenToNetwork(_Strict, frozen=True):
    """Also listen on this machine's address in its local network, until the server stops."""

    id: Id
    address: Name | None = None  # one of the lobby's `addresses`, in place of the likeliest


BackupRequest = DownloadBackup | UploadBackup | RestoreBackup
WebhookRequest = ListWebhooks | SetWebhook
HostRequest = CreateTable | OpenTable | ChangeTable | OpenToNetwork | BackupRequest | WebhookRequest
ClientMessage = Hello | Command | Query | Download | HostHello | HostRequest
_CLIENT_MESSAGES: dict[str, type[ClientMessage]] = {
    kind.tag(): kind for kind in get_args(ClientMessage)
}


# From the server


class Welcome(Tagged, frozen=True):
    seat: str
    role: Role
    seq: int
    head: str
    state: State
    online: list[str]


class Accepted(Tagged, frozen=True):
    id: str
    seq: int
    head: str
    events: list[Pushed]
    result: dict[str, Any]


class Refused(Tagged, frozen=True):
    id: str | None
    code: str
    message: str


class Answer(Tagged, frozen=True):
    id: str
    result: Any


class Chunk(Tagged, frozen=True):
    id: str
    text: str


class SeatLink(Struct, frozen=True):
    table: str
    seat: str
    token: str
    url: str
    qr_code: list[str]


class ListedTable(Summary, frozen=True, kw_only=True):
    links: list[SeatLink]  # only in the demo: a real server keeps no token


class Lobby(Tagged, frozen=True):
    """Sent to the host after her hello, and again before each answer."""

    games: list[Description]
    tables: list[ListedTable]
    url: str  # the address in invite links
    local_only: bool  # whether only this machine can reach that address
    temporary: bool  # whether the tables are lost when the server stops
    addresses: list[NetworkAddress] = []  # this machine's, on private networks


ServerMessage = Welcome | Update | Accepted | Refused | Answer | Online | Chunk | Lobby

encode = msgspec.json.Encoder().encode


def decode_frame(frame: str | bytes) -> dict[str, Any]:
    if isinstance(frame, bytes):
        raise Refusal("bad_frame", "Send JSON in text frames, not binary ones.")
    try:
        data = msgspec.json.decode(frame)
        too_deep = frame.count("[") + frame.count("{") > DEEPEST_NESTING and _too_deep(data)
    except RecursionError:
        too_deep = True
    except ValueError as error:
        raise Refusal("bad_json", f"That is not valid JSON: {error}.") from None
    if too_deep:
        raise Refusal("bad_json", f"The JSON is nested more than {DEEPEST_NESTING} deep.")
    if not isinstance(data, dict):
        raise Refusal("bad_frame", "A message is a JSON object with a `type`.")
    return data


def id_in(data: dict[str, Any]) -> str | None:
    """The id to which a refusal answers, even if the rest of the message is wrong."""
    found = data.get("id")
    return found if isinstance(found, str) and len(found) <= HELLO_BYTES else None


def read_message(data: dict[str, Any]) -> ClientMessage:
    tag = data.get("type")
    if not isinstance(tag, str):
        raise Refusal("bad_frame", "A message needs a `type`: hello, command or query.")
    if tag not in _CLIENT_MESSAGES:
        raise unknown("message type", tag, _CLIENT_MESSAGES)
    if tag in ("hello", "host_hello") and data.get("protocol") != PROTOCOL:
        raise Refusal("bad_protocol", f"This server speaks `protocol` {PROTOCOL}.")
    return decode(data, _CLIENT_MESSAGES[tag], f"the {tag}")


def schema() -> dict[str, Any]:
    """A JSON Schema for any message. Its definitions also hold results and the core commands."""
    (client, server, *_), definitions = msgspec.json.schema_components(
        [
            ClientMessage,
            ServerMessage,
            *RESULTS.values(),
            Downloaded,
            BackupDownloaded,
            Restored,
            TableWebhooks,
            *CORE_COMMANDS,
        ]
    )
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"Holotable protocol {PROTOCOL}",
        "anyOf": [{"$ref": "#/$defs/ClientMessage"}, {"$ref": "#/$defs/ServerMessage"}],
        "$defs": {"ClientMessage": client, "ServerMessage": server, **definitions},
    }


def _too_deep(data: object) -> bool:
    level = [data]
    for _ in range(DEEPEST_NESTING + 1):
        nested = (each for each in level if isinstance(each, dict | list))
        level = [v for each in nested for v in (each.values() if isinstance(each, dict) else each)]
    return bool(level)


def seat_link(base_url: str, table: str, token: str) -> str:
    """The token is in the fragment, which a browser never sends or logs."""
    return f"{base_url.rstrip('/')}/#table={table}&token={token}"
