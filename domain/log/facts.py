"""An entry's facts: its events, without the words that the product chose for them.

Words may change in any release. Facts change only with the version of the rules.
"""

from collections.abc import Callable, Iterator, Mapping
from itertools import zip_longest
from typing import Any, NamedTuple, TypeVar

from msgspec import Struct, json
from msgspec.structs import asdict, replace

from holotable.domain.events import AnyEvent
from holotable.domain.events.administration import Lapsed
from holotable.domain.events.base import SheetEvent
from holotable.domain.events.story import Explained, Rolled, Term, Told
from holotable.domain.log.entry import OrderedEvent, Shares
from holotable.domain.log.versions import Version
from holotable.domain.state.audience import TABLE, Audience
from holotable.domain.state.character import AtTurn, Cooldown, Effect, Offer
from holotable.domain.state.roll_request import RollRequest
from holotable.domain.validation.decode import to_json_data

T = TypeVar("T")

# Every field that holds only the product's words.
WORDS: dict[type, str] = {
    Told: "text",
    Lapsed: "reason",
    Rolled: "label",
    Term: "source",
    Explained: "why",
    SheetEvent: "why",
    Effect: "note",
    AtTurn: "name",
    Cooldown: "note",
    Offer: "label",
    RollRequest: "label",
}

# Such a field is a fact after all when it repeats what a user typed into one of these.
_TYPED = ("reason", "note", "label", "name")


class Difference(NamedTuple):
    """The first fact on which two sets of events disagree."""

    event: str  # its type
    path: tuple[str, ...] = ()  # empty if one side has no such event
    stored: object = None
    decided: object = None


def with_words(value: T, change: Callable[[str], str]) -> T:
    """An event, or a part of one, with `change` applied to all of the product's words in it."""
    changed: Any = value
    if isinstance(value, tuple | list):
        changed = tuple(with_words(each, change) for each in value)
    elif isinstance(value, Struct):
        words = {field for kind, field in WORDS.items() if isinstance(value, kind)}
        fields = {
            name: change(each) if name in words else with_words(each, change)
            for name, each in asdict(value).items()
        }
        changed = replace(value, **fields)
    result: T = changed
    return result


def differing(old: Shares, new: Shares) -> list[Audience]:
    """The audiences whose shares differ in any way, words included."""
    if old == new:
        return []
    # As JSON, since a ruleset may give a list for what is read back as a tuple.
    return [
        to for to in {*old, *new} if json.encode(old.get(to, ())) != json.encode(new.get(to, ()))
    ]


def first_difference(
    stored: Shares, decided: Shares, command: Mapping[str, Any], older: Version | None = None
) -> Difference | None:
    """Compare the facts of an entry with those that today's rules give for its command.

    If an `older` version stored it, it is not held to what that version did not record.
    """
    typed = {text for field in _TYPED if isinstance(text := command.get(field), str)}

    def facts(share: tuple[OrderedEvent, ...]) -> tuple[OrderedEvent, ...]:
        return with_words(share, lambda words: words if words in typed else "")

    for audience in sorted(differing(stored, decided), key=lambda to: (to != TABLE, to)):
        was, now = facts(stored.get(audience, ())), facts(decided.get(audience, ()))
        found = _against_older(was, now, older) if older else _against_todays(was, now)
        if difference := next(found, None):
            return difference
    return None


def _against_todays(
    stored: tuple[OrderedEvent, ...], decided: tuple[OrderedEvent, ...]
) -> Iterator[Difference]:
    def data(each: OrderedEvent) -> dict[str, Any]:
        return {**to_json_data(each.event), "place": each.after, "withheld": each.withheld}

    return _in_events([*map(data, stored)], [*map(data, decided)], exact=True)


def _against_older(
    stored: tuple[OrderedEvent, ...], decided: tuple[OrderedEvent, ...], version: Version
) -> Iterator[Difference]:
    was, now = ([*_as_stored_by(version, share)] for share in (stored, decided))
    told = Told.tag()
    yield from _in_events(*([e for e in each if e["type"] != told] for each in (was, now)))
    # Sentences may be added, split or joined, so only their data has to be found again.
    for event in was:
        if event["type"] == told and event["data"]:
            candidates = [[*_in_events([event], [each])] for each in now if each["type"] == told]
            yield from min(candidates, key=len, default=[Difference(told, stored=event)])


def _as_stored_by(version: Version, share: tuple[OrderedEvent, ...]) -> Iterator[dict[str, Any]]:
    known = version.stored_fields

    def trimmed(value: object, data: Any) -> Any:
        if isinstance(value, tuple):
            return [trimmed(*pair) for pair in zip(value, data, strict=True)]
        if known and isinstance(value, Struct) and isinstance(data, dict):
            fields = known.get(type(value).__name__, "").split()
            kept = {name: trimmed(getattr(value, name), data.get(name)) for name in fields}
            return {"type": data["type"], **kept} if "type" in data else kept
        return data

    def had(event: AnyEvent) -> bool:
        return not event.bookkeeping and (known is None or type(event).__name__ in known)

    return (trimmed(e.event, to_json_data(e.event)) for e in share if had(e.event))


def _in_events(
    stored: list[dict[str, Any]], decided: list[dict[str, Any]], *, exact: bool = False
) -> Iterator[Difference]:
    for was, now in zip_longest(stored, decided):
        if was and now and was["type"] == now["type"]:
            yield from (Difference(was["type"], *each) for each in _in_values(was, now, exact))
        elif now is None or len(stored) >= len(decided):
            yield Difference(was["type"], stored=was)
        else:
            yield Difference(now["type"], decided=now)


def _in_values(
    stored: object, decided: object, exact: bool, path: tuple[str, ...] = ()
) -> Iterator[tuple[tuple[str, ...], object, object]]:
    """Unless it must be `exact`, a sheet or an effect's data may have gained keys."""
    if isinstance(stored, dict) and isinstance(decided, dict):
        for key in {**stored, **decided} if exact else stored:
            yield from _in_values(stored.get(key), decided.get(key), exact, (*path, key))
    elif isinstance(stored, list) and isinstance(decided, list) and len(stored) == len(decided):
        for pair in zip(stored, decided, strict=True):
            yield from _in_values(*pair, exact, path)
    elif stored != decided:
        yield path, stored, decided
