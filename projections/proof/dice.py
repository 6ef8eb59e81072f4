"""Whether an entry's dice are those that the promised seed gives."""

from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from msgspec import Struct

from holotable.domain.events import Revealed
from holotable.domain.events.game import SeedRevealed, SessionEnded, SessionStarted
from holotable.domain.events.story import Rolled
from holotable.domain.log.entry import Entry
from holotable.domain.state.audience import TABLE
from holotable.domain.state.dice import Address, seed_hash, seeded_face
from holotable.projections.proof.rolls import Reading
from holotable.projections.transcript.phrases import count


class Finding(Struct, frozen=True):
    topic: Literal["dice", "chain", "rules"]
    # waiting: it can be checked as soon as the seed is revealed
    status: Literal["holds", "fails", "waiting", "unchecked"]
    text: str


class _Drawn(NamedTuple):
    by: int  # the entry that drew the die
    action: Entry  # the entry that it is for
    kind: Literal["open", "private", "entered"]
    is_open: bool
    address: Address
    face: int


def dice_findings(
    entry: Entry, reading: Reading, entries: Mapping[int, Entry]
) -> Iterator[Finding]:
    drawn = list(_drawn(entry, entries))
    record = {(d.is_open, d.address): d.face for d in drawn if d.action is entry}
    for each in reading.events:
        if isinstance(roll := each.event, Rolled):
            places = ((each.audience == TABLE, roll.throw.address(die)) for die in roll.dice)
            if not roll.faces == roll.throw.faces == tuple(map(record.get, places)):
                yield Finding("dice", "fails", f"{roll.label} does not show the dice on record.")
    for by in sorted({each.by for each in drawn if each.kind == "open"}):
        yield from _against_seed([d for d in drawn if (d.by, d.kind) == (by, "open")], entries)
    if number := sum(each.kind == "entered" for each in drawn):
        text = f"{_dice(number)} rolled by hand and typed in. No seed vouches for that."
        yield Finding("dice", "unchecked", text)
    if number := sum(each.kind == "private" for each in drawn):
        text = f"{_dice(number)} rolled in private, from a seed that is never revealed."
        yield Finding("dice", "unchecked", text)
    shown = (e for event in entry.events if isinstance(event, Revealed) for e in event.events)
    if any(isinstance(event, Rolled) for event in shown):
        text = "It shows dice that were rolled in private, from a seed that is never revealed."
        yield Finding("dice", "unchecked", text)


def _drawn(entry: Entry, entries: Mapping[int, Entry]) -> Iterator[_Drawn]:
    """The dice that were drawn for the entry, and those that it drew for earlier ones."""
    throws = [(entry.seq, entry, to, t) for to, part in entry.parts.items() for t in part.dice]
    throws += [
        (other.seq, entries[revision.entry], to, thrown)
        for other in entries.values()
        for to, revision in other.revisions()
        if entry.seq in (other.seq, revision.entry)
        for thrown in revision.dice
    ]
    for by, action, to, thrown in throws:
        is_open = to == TABLE
        for die in thrown.dice:
            yield _Drawn(
                by,
                action,
                "entered" if thrown.entered else "open" if is_open else "private",
                is_open,
                thrown.address(die),
                die.face,
            )


def _against_seed(drawn: list[_Drawn], entries: Mapping[int, Entry]) -> Iterator[Finding]:
    """Check the open dice that one entry drew."""
    by = drawn[0].by
    events = [(seq, event) for seq, entry in entries.items() for event in entry.events]
    promises = [
        (n, e) for n, e in events if n < by and isinstance(e, SessionStarted | SeedRevealed)
    ]
    reveals = [(n, e) for n, e in events if n > by and isinstance(e, SessionEnded | SeedRevealed)]
    rolled = f"{_dice(len(drawn))} rolled in entry {by}"
    if not promises:
        yield Finding("dice", "fails", f"{rolled}, with no seed promised beforehand.")
        return
    promised_in, promise = promises[-1]
    rolled += f" from the seed that was promised in entry {promised_in}"
    if not reveals:
        yield Finding("dice", "waiting", f"{rolled}. That seed is still secret.")
        return
    revealed_in, reveal = reveals[0]
    if reveal.seed is None:
        yield Finding("dice", "unchecked", f"{rolled}. That seed was lost.")
        return
    seed = bytes.fromhex(reveal.seed)
    if seed_hash(seed) != promise.seed_hash:
        yield Finding("dice", "fails", f"{rolled}, but entry {revealed_in} reveals another.")
        return
    for each in drawn:
        stamp = each.action.stamp
        if (face := seeded_face(seed, stamp.seat, stamp.key, each.address)) != each.face:
            yield Finding("dice", "fails", f"A die shows {each.face}, but the seed gives {face}.")
            return
    text = f"{rolled}. Entry {revealed_in} reveals that seed, and it gives the same."
    yield Finding("dice", "holds", text)
    from_chain = isinstance(promise, SeedRevealed) and promise.seed_hash == promise.seed
    if not from_chain and any(each.action.seq < promised_in for each in drawn):
        text = (
            "That seed is newer than the roll that it was used for, so a host could have picked it."
        )
        yield Finding("dice", "unchecked", text)


def _dice(number: int) -> str:
    return count(number, "die was", "dice were")
