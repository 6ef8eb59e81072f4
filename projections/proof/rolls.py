"""What an entry rolled and why, read from the hashed parts of a proof and from nothing else."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from holotable.domain.events import AnyEvent
from holotable.domain.events.administration import Lapsed, Voided
from holotable.domain.events.story import PowerDeclared, Rolled, Term
from holotable.domain.log.entry import AddressedEvent, Entry, Shares
from holotable.projections.transcript.lines import explained_rolls


class Reading(NamedTuple):
    events: list[AddressedEvent]  # as amended; if the entry no longer stands, as played
    amended_in: int | None
    stands: bool


def reading_of(entry: Entry, entries: Iterable[Entry]) -> Reading:
    shares, amended_in = entry.shares, None
    for later in entries:
        for audience, revision in later.revisions():
            if revision.entry == entry.seq:
                shares[audience], amended_in = revision.events, later.seq
    stands = not any(isinstance(each.event, Voided | Lapsed) for each in _events(shares))
    return Reading(_events(shares if stands else entry.shares), amended_in, stands)


def story_of(entry: Entry, reading: Reading, names: Mapping[str, str]) -> Iterator[str]:
    yield from _told((each.event for each in reading.events), names)
    for seq in sorted({revision.entry for _, revision in entry.revisions() if revision.dice}):
        revised = (e.event for _, r in entry.revisions() if r.entry == seq for e in r.events)
        yield from (f"Entry {seq}: {line}" for line in _told(revised, names))
    if reading.amended_in and reading.stands:
        yield f"This is how it stands since entry {reading.amended_in} changed it."
    elif reading.amended_in:
        yield f"This is how it was played. Since entry {reading.amended_in} it no longer stands."


def _events(shares: Shares) -> list[AddressedEvent]:
    return [AddressedEvent(to, each.event) for to in sorted(shares) for each in shares[to]]


def _told(events: Iterable[AnyEvent], names: Mapping[str, str]) -> Iterator[str]:
    for event in explained_rolls(events):
        if isinstance(event, PowerDeclared):
            yield f"{names.get(event.character, event.character)} used {event.name}."
        elif isinstance(event, Rolled):
            yield _roll(event, names.get(event.character, event.character))


def _roll(roll: Rolled, name: str) -> str:
    who = f"{name} rolled" if name else "Rolled"
    said = f"{who} {roll.label}: {', '.join(map(str, roll.faces))}, for a total of {roll.total}"
    if roll.target is not None:
        said += f" against {roll.target}"
    if roll.success is not None:
        said += ". The GM ruled it" if roll.overruled else ". That is"
        said += " a success" if roll.success else " a failure"
    unexplained = roll.character and not roll.terms and sum(roll.faces) != roll.total
    source = " Its modifiers are not listed here." if unexplained else _terms("roll", roll.terms)
    return f"{said}.{source}{_terms('target', roll.target_terms)}"


def _terms(what: str, terms: tuple[Term, ...]) -> str:
    listed = ", ".join(f"{term.source} {term.value}" for term in terms)
    return f" The {what} comes from {listed}." if terms else ""
