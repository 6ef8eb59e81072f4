"""Dice, their addresses, and how a seed turns an address into a face."""

import hashlib
import hmac
from collections.abc import Callable, Iterable
from itertools import count
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from holotable.domain.refusal import Refusal
from holotable.domain.validation import limits


class Dice(NamedTuple):
    """Like dice within a roll. An exploding die is thrown again whenever it shows its top face.

    For any other rule, `explodes` is a function that says whether a die is thrown again.
    """

    number: int
    sides: int = 6
    kind: str = "plain"
    explodes: "bool | Callable[[Die], bool]" = False


class Die(Struct, frozen=True):
    face: int
    sides: Annotated[int, Meta(ge=1, le=limits.AMOUNT)]  # a log from elsewhere may claim anything
    kind: str
    index: int  # among the roll's dice of this kind and size
    depth: int  # 0 for the first throw, then 1 more for each explosion


class Address(NamedTuple):
    """Where a die sits within its action. One more Control die leaves the Sense dice alone."""

    character: str
    roll: str
    attempt: int
    kind: str
    position: int
    depth: int
    sides: int


class Throw(Struct, frozen=True):
    """The dice of one roll."""

    character: str  # empty for dice that a seat rolls for nobody
    roll: str
    attempt: int
    dice: tuple[Die, ...]
    entered: bool = False

    @property
    def faces(self) -> tuple[int, ...]:
        return tuple(die.face for die in self.dice)

    @property
    def total(self) -> int:
        return sum(self.faces)

    def address(self, die: Die) -> Address:
        return Address(
            self.character, self.roll, self.attempt, die.kind, die.index, die.depth, die.sides
        )


class Seeds(Struct, frozen=True):
    """One session's secrets. `open` is revealed in the end, and `hidden` never is.

    The open seeds are a chain in which each is the hash of the next, so the first promise fixes
    them all, and revealing one tells nothing of those to come.
    """

    session: int
    open: bytes
    hidden: bytes
    last: bytes = b""  # the far end of the chain. Empty if the session has none
    left: int = 0  # how many seeds follow `open`

    def with_chain(self, last: bytes, left: int) -> "Seeds":
        seed = last
        for _ in range(left):
            seed = hashlib.sha256(seed).digest()
        return Seeds(self.session, seed, self.hidden, last, left)


def seed_hash(seed: bytes) -> str:
    return hashlib.sha256(seed).hexdigest()


def delimited(fields: Iterable[str]) -> bytes:
    """Fields in UTF-8, each preceded by its length as four big-endian bytes."""
    return b"".join(len(field).to_bytes(4) + field for field in map(str.encode, fields))


def seeded_face(seed: bytes, seat: str, key: str, address: Address) -> int:
    """The face at an address of the action that `seat` sent under `key`.

    Nothing that a host could vary (the seq, the time, the previous hash) goes in.
    """
    message = delimited((seat, key, *map(str, address)))
    unbiased = 2**64 - 2**64 % address.sides
    n = 0
    while True:
        mac = hmac.digest(seed, message + n.to_bytes(4), "sha256")
        if (draw := int.from_bytes(mac[:8])) < unbiased:
            return draw % address.sides + 1
        n += 1


def throw(
    character: str,
    roll: str,
    attempt: int,
    groups: Iterable[Dice],
    face_at: Callable[[Address], int],
) -> tuple[Die, ...]:
    """Throw the groups in order, each die followed by its explosions."""
    dice: list[Die] = []
    used: dict[tuple[str, int], int] = {}
    for number, sides, kind, explodes in groups:
        first = used.get((kind, sides), 0)
        used[kind, sides] = first + number
        for index in range(first, first + number):
            for depth in count():
                face = face_at(Address(character, roll, attempt, kind, index, depth, sides))
                dice.append(Die(face, sides, kind, index, depth))
                again = explodes(dice[-1]) if callable(explodes) else explodes and face == sides > 1
                if not again:
                    break
    return tuple(dice)


def limit_dice(number: int) -> None:
    """Refuse a roll that would be too large. Call it while checking a command."""
    if number > limits.DICE_IN_A_ROLL:
        raise Refusal(
            "too_many_dice", f"That is {number} dice; a roll may have {limits.DICE_IN_A_ROLL}."
        )
