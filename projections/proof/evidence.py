"""The parts of a log that it takes to check one entry, however long the log is."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from msgspec import Struct

from holotable.domain.events.story import PowerDeclared, Rolled
from holotable.domain.log.entry import Entry
from holotable.domain.log.hash_chain import Sealed, unseal
from holotable.domain.log.history import Table
from holotable.domain.state.audience import ONLOOKER, Seat, may_see, presence_audience
from holotable.domain.validation import limits
from holotable.projections.proof.rules import Judgement

CHAIN_REACH = 2_500  # how many entries the chain is followed for, on each side of the one in hand
_MOST_COMMITMENTS = 10_000  # in one stretch: under a megabyte

Read = Callable[[int, int], Iterable[Sealed]]  # the entries after one, and up to another


class Stretch(Struct, frozen=True):
    """Consecutive entries, with no more of each than its hash covers."""

    after: int
    previous: str  # the hash of entry `after`
    links: list[list[str]]  # for each entry: audience, commitment, audience, commitment, …
    head: str  # the hash of the last

    @property
    def last(self) -> int:
        return self.after + len(self.links)


class Proof(Struct, frozen=True):
    entry: int
    # The entry, its amendments, and the entries that promised and revealed its seeds.
    entries: list[Sealed]
    chain: list[Stretch]  # in order. Together they hold all of `entries`
    # No hash covers the rest, so it is the word of whoever made the proof.
    table: str
    latest: int
    names: dict[str, str]
    rules: Judgement


def gather_proof(
    read: Read, table: Table, seq: int, seat: Seat, judge: Callable[[list[Entry]], Judgement]
) -> Proof:
    """`judge` is given the entry and then its amendments, as `seat` sees them."""

    def fetch(number: int, reader: Seat) -> Sealed:
        [sealed] = read(number - 1, number)
        return sealed.seen_by(reader)

    opened = {seq: fetch(seq, seat)}
    story = [unseal(opened[seq])]
    for reach in table.record.amendments:
        if reach.earliest <= seq < reach.seq <= seq + limits.REACH:
            sealed = fetch(reach.seq, seat)
            amendment = unseal(sealed)
            if any(revision.entry == seq for _, revision in amendment.revisions()):
                opened[reach.seq] = sealed
                story.append(amendment)
    seeds = {each for entry in story if any(entry.throws()) for each in _seed_entries(table, entry)}
    # A die that an amendment draws has its address from the entry that it is for.
    rerolled = {revision.entry for _, revision in story[0].revisions() if revision.dice}
    opened |= {each: fetch(each, ONLOOKER) for each in (seeds | rerolled) - set(opened)}

    numbers = sorted(opened)
    start = min(each for each in numbers if each >= seq - CHAIN_REACH)
    main = _stretch(read, start - 1, min(table.seq, seq + CHAIN_REACH))
    apart = [_stretch(read, each - 1, each) for each in numbers if not start <= each <= main.last]
    return Proof(
        entry=seq,
        entries=[opened[each] for each in numbers],
        chain=sorted([main, *apart], key=lambda each: each.after),
        table=table.name,
        latest=table.seq,
        names=dict(_names(table, story, seat)),
        rules=judge(story),
    )


def link_of(sealed: Sealed) -> list[str]:
    return [field for part in sealed.parts for field in (part.audience, part.commitment)]


def _seed_entries(table: Table, entry: Entry) -> tuple[int, ...]:
    """The entry that promised this one's seed, and the one that revealed it, if any has."""
    changes = table.record.seed_changes
    following = bisect_left(changes, entry.seq)
    return changes[following - 1 : following + 1]


def _stretch(read: Read, after: int, upto: int) -> Stretch:
    previous = head = ""
    links, commitments = [], 0
    for sealed in read(max(after - 1, 0), upto):
        if sealed.seq == after:
            previous = sealed.hash
            continue
        links.append(link_of(sealed))
        head, commitments = sealed.hash, commitments + len(sealed.parts)
        if commitments >= _MOST_COMMITMENTS:
            break
    return Stretch(after, previous, links, head)


def _names(table: Table, story: list[Entry], seat: Seat) -> Iterator[tuple[str, str]]:
    for entry in story:
        revised = (each.event for _, revision in entry.revisions() for each in revision.events)
        for event in chain(entry.events, revised):
            if isinstance(event, Rolled | PowerDeclared):
                character = table.game.characters.get(event.character)
                if character and may_see(seat, presence_audience(character)):
                    yield character.id, character.name
