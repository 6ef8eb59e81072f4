"""The messages on the wire. docs/protocol.md explains them, and the schema is made from here."""

from typing import Annotated, Any, Literal, get_args

import msgspec
from msgspec import Meta, Struct

from holotable.domain.commands.disputes import Edits
from holotable.domain.commands.registry import CORE_COMMANDS
from holotable.domain.engine.decide import Faces
from holotable.domain.plugin.ui import Odds, Stat
from holotable.domain.refusal import Refusal
from holotable.domain.state.audience import Role, Visibility
from holotable.domain.validation import limits
from holotable.domain.validation.decode import decode
from holotable.domain.validation.fields import Change, CharacterId, Id, Name, Seq
from holotable.domain.validation.names import unknown
from holotable.domain.validation.tagged import Tagged
from holotable.projections.audit import FormatName
from holotable.projections.audit.forum_post import Markup
from holotable.projections.foundry.import_plan import ActorImport, Adjustments, Gauges
from holotable.projections.views.actions import OpenAction
from holotable.projections.views.history import Card
from holotable.projections.views.ledger import Line, Undone
from holotable.projections.views.ruleset import Description
from holotable.projections.views.state import State
from holotable.projections.views.undo_preview import Preview
from holotable.projections.views.updates import Pushed, Update

PROTOCOL = 1
HELLO_BYTES = 4 * 1024
MESSAGE_BYTES = 1024 * 1024
DEEPEST_NESTING = 32

Since = Annotated[int, Meta(ge=0, le=2**53 - 1)]


class _Strict(Tagged, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


# Queries


class StateQuery(_Strict, frozen=True, tag="state"):
    """The state now, or just after an entry: as amended since, or as it was played."""

    at: Seq | None = None
    as_played: bool = False


class HistoryQuery(_Strict, frozen=True, tag="history"):
    """A page of cards, oldest first: those after an entry, those before one, or the latest."""

    after: Since | None = None
    before: Seq | None = None
    limit: Annotated[int, Meta(ge=1, le=200)] = 50
    public: bool = False  # only what the whole table may see, for posting where all can read it


class LedgerQuery(_Strict, frozen=True, tag="ledger"):
    """The latest changes to a character's pools, or to one of them."""

    character: CharacterId
    pool: Name | None = None
    before: Seq | None = None
    limit: Annotated[int, Meta(ge=1, le=2_000)] = 500


class RulesetQuery(_Strict, frozen=True, tag="ruleset"):
    """The game's sheet, options, commands and powers."""


class ActionsQuery(_Strict, frozen=True, tag="actions"):
    """What a character can do, with the reason for each thing that she cannot, and her numbers."""

    character: CharacterId


class OddsQuery(_Strict, frozen=True, tag="odds"):
    """The chance that a command would succeed."""

    command: dict[str, Any]


class PreviewQuery(_Strict, frozen=True, tag="preview"):
    """What an amendment would change."""

    edits: Edits


class ConvertActorQuery(_Strict, frozen=True, tag="convert_actor"):
    """A Foundry actor as a new character, or as changes to one. It stores nothing."""

    actor: Any
    character: CharacterId | None = None


class GaugesQuery(_Strict, frozen=True, tag="gauges"):
    """Which numbers on a Foundry actor stand for which pools and conditions."""


class MatchGaugesQuery(_Strict, frozen=True, tag="match_gauges"):
    """The adjustments that would bring a character to these numbers, given by their paths."""

    character: CharacterId
    values: dict[str, Change]


class ClaimQuery(_Strict, frozen=True, tag="claim"):
    """Offer to do a chore that only one connection should do, and learn whether this one is it.

    It falls to the GM's connection that has been open longest, or else to anyone's.
    """

    chore: Name


class OnlineQuery(_Strict, frozen=True, tag="online"):
    """The seats that are connected."""


class PostQuery(_Strict, frozen=True, tag="post"):
    """An entry as a forum post: as the whole table sees it, or with this seat's `secrets`."""

    entry: Seq
    format: Markup
    secrets: bool = False


class QrCodeQuery(_Strict, frozen=True, tag="qr_code"):
    """A link as a QR code."""

    text: Annotated[str, Meta(min_length=1, max_length=500)]


AnyQuery = (
    StateQuery
    | HistoryQuery
    | LedgerQuery
    | RulesetQuery
    | ActionsQuery
    | OddsQuery
    | PreviewQuery
    | ConvertActorQuery
    | GaugesQuery
    | MatchGaugesQuery
    | ClaimQuery
    | OnlineQuery
    | PostQuery
    | QrCodeQuery
)


class HistoryPage(Struct, frozen=True):
    entries: list[Card]
    more: bool  # whether there are others in the direction of reading


class LedgerPage(Struct, frozen=True):
    lines: list[Line]
    undone: list[Undone]
    more: bool


class Actions(Struct, frozen=True):
    actions: list[OpenAction]
    stats: list[Stat]


class Post(Struct, frozen=True):
    text: str


class QrCode(Struct, frozen=True):
    rows: list[str]  # of 0 for light and 1 for dark, with the margin


# Downloads


class ExportFile(_Strict, frozen=True, tag="export"):
    """The log, as this seat may see it."""


class AuditFile(_Strict, frozen=True, tag="audit"):
    """The report on this seat's export: on one session, or on all."""

    format: FormatName = "html"
    session: Seq | None = None


class Downloaded(Struct, frozen=True):
    name: str
    media_type: str


class Claim(Struct, frozen=True):
    held: bool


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
    visibility: Visibility = "table"
    faces: Faces | None = None


class Query(_Strict, frozen=True):
    id: Id
    query: AnyQuery


class Download(_Strict, frozen=True):
    """It is answered with any number of `chunk` messages, and then an `answer`."""

    id: Id
    file: ExportFile | AuditFile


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


class OpenToNetwork(_Strict, frozen=True):
    """Also listen on this machine's address in its local network, until the server stops."""

    id: Id


HostRequest = CreateTable | OpenTable | OpenToNetwork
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


class Online(Tagged, frozen=True):
    seats: list[str]


class Chunk(Tagged, frozen=True):
    id: str
    text: str


class SeatLink(Struct, frozen=True):
    table: str
    seat: str
    token: str
    url: str
    qr_code: list[str]


class ListedTable(Struct, frozen=True):
    table: str
    name: str
    ruleset: str
    entries: int
    links: list[SeatLink]  # only in the demo: a real server keeps no token


class Lobby(Tagged, frozen=True):
    """Sent to the host after her hello, and again before each answer."""

    games: list[Description]
    tables: list[ListedTable]
    url: str  # the address in invite links
    local_only: bool  # whether only this machine can reach that address
    temporary: bool  # whether the tables are lost when the server stops


ServerMessage = Welcome | Update | Accepted | Refused | Answer | Online | Chunk | Lobby

RESULTS: dict[type, type] = {
    StateQuery: State,
    HistoryQuery: HistoryPage,
    LedgerQuery: LedgerPage,
    RulesetQuery: Description,
    ActionsQuery: Actions,
    OddsQuery: Odds,
    PreviewQuery: Preview,
    ConvertActorQuery: ActorImport,
    GaugesQuery: Gauges,
    MatchGaugesQuery: Adjustments,
    ClaimQuery: Claim,
    OnlineQuery: Online,
    PostQuery: Post,
    QrCodeQuery: QrCode,
    Download: Downloaded,
}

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
        [ClientMessage, ServerMessage, *RESULTS.values(), *CORE_COMMANDS]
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
