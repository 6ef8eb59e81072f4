"""The hash chain. It covers each part through a commitment, so all seats check the same chain."""

import hashlib
from collections.abc import Callable, Iterable, Mapping

import msgspec
from msgspec import Struct

from holotable.domain.log.entry import Entry, Part, gather, shares_in
from holotable.domain.state.audience import GM, TABLE, Audience, Seat, may_see
from holotable.domain.state.dice import delimited

FORMAT = 2

_SALT_BYTES = 16
_encode = msgspec.json.Encoder().encode
_decode_part = msgspec.json.Decoder(Part).decode


class Damaged(Exception):
    """A stored entry is not what was written."""

    def __init__(self, seq: int, cause: str) -> None:
        super().__init__(f"Entry {seq} is damaged: {cause}.")
        self.seq = seq
        self.cause = cause


class SealedPart(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    audience: Audience
    commitment: str
    salt: str | None = None
    body: str | None = None  # the part's JSON, byte for byte as it was hashed


class Sealed(Struct, frozen=True, forbid_unknown_fields=True):
    """An entry as it is stored and exported."""

    seq: int
    hash: str
    parts: tuple[SealedPart, ...]

    def seen_by(self, seat: Seat) -> "Sealed":
        parts = (
            part if may_see(seat, part.audience) else SealedPart(part.audience, part.commitment)
            for part in self.parts
        )
        return Sealed(self.seq, self.hash, tuple(parts))


def digest(*fields: str) -> str:
    return hashlib.sha256(delimited(fields)).hexdigest()


def entry_hash(previous: str, seq: int, parts: Iterable[SealedPart]) -> str:
    covered = [field for part in parts for field in (part.audience, part.commitment)]
    return digest(previous, str(seq), *covered)


def seal(
    previous: str, seq: int, parts: Mapping[Audience, Part], random: Callable[[int], bytes]
) -> Sealed:
    sealed = []
    salts = random(_SALT_BYTES * len(parts)).hex(" ", _SALT_BYTES).split()
    for audience, salt in zip(sorted(parts), salts, strict=True):
        body = _encode(parts[audience]).decode()
        sealed.append(SealedPart(audience, digest(salt, body), salt, body))
    return Sealed(seq, entry_hash(previous, seq, sealed), tuple(sealed))


def unseal(sealed: Sealed) -> Entry:
    """Read the parts that are present, checking each against its commitment."""
    for part in sealed.parts:
        if part.body is not None and digest(part.salt or "", part.body) != part.commitment:
            raise Damaged(sealed.seq, "a part does not match its commitment")
    return read_back(sealed)


def read_back(sealed: Sealed) -> Entry:
    """Read an entry that has only just been sealed, and so needs no checking."""
    try:
        parts = {e.audience: _decode_part(e.body) for e in sealed.parts if e.body is not None}
    except (msgspec.DecodeError, RecursionError) as error:
        raise Damaged(sealed.seq, f"a part cannot be read ({error})") from None
    if not (stamp := parts[TABLE].stamp if TABLE in parts else None):
        raise Damaged(sealed.seq, "the part that the whole table may see has been withheld")
    return Entry(sealed.seq, sealed.hash, stamp, parts, gather(shares_in(parts)))


def check_link(sealed: Sealed, seq: int, head: str) -> None:
    """Check that an entry is the one to follow entry `seq`, whose hash is `head`."""
    if sealed.seq != seq + 1:
        raise Damaged(seq + 1, f"it is missing, and entry {sealed.seq} stands in its place")
    audiences = [part.audience for part in sealed.parts]
    if GM not in audiences or len(set(audiences)) < len(audiences):
        raise Damaged(sealed.seq, "its parts are not one for the GM and one for each audience")
    if entry_hash(head, sealed.seq, sealed.parts) != sealed.hash:
        raise Damaged(sealed.seq, "its hash does not follow from its parts and the entry before")
