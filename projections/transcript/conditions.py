"""A change of conditions as one line, however many events it took.

A wound may end one condition and start another, each with an effect of the same name to time it,
bring an effect such as Prone with it, and be announced to those who cannot read the sheet.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from holotable.domain.events import AnyEvent
from holotable.domain.events.sheet import (
    ClockAdvanced,
    ConditionGained,
    ConditionLost,
    EffectBegan,
    EffectChanged,
    EffectEnded,
)
from holotable.domain.events.story import Rolled, Told
from holotable.domain.validation.names import slug
from holotable.projections.transcript.phrases import listed

# A `Told` with one of these in its data repeats what a reader of the sheet has been shown.
_ANNOUNCES = ("injury", "defeated", "condition")

_Switch = ConditionGained | ConditionLost
_Part = _Switch | EffectBegan | EffectChanged | EffectEnded | Told


class Change(NamedTuple):
    character: str
    words: str  # they follow her name
    places: list[int]  # of the events that it stands for


def condition_changes(events: Sequence[AnyEvent]) -> Iterator[Change]:
    for run in _runs(events):
        switches = [each for each in run.values() if isinstance(each, _Switch)]
        if not switches:
            continue
        names = {slug(each.condition) for each in switches}
        parts = {place: each for place, each in run.items() if _repeats(each, names)}
        words = _words(list(parts.values()))
        if brought := next(_brought(run, parts), None):
            place, began = brought
            parts[place] = began
            note = began.effect.note.rstrip(".")
            words += f", and gains {began.effect.name}{f': {note}' if note else ''}"
        yield Change(switches[0].character, f"{words}.", sorted(parts))


def _brought(run: dict[int, _Part], told: dict[int, _Part]) -> Iterator[tuple[int, EffectBegan]]:
    """An effect that comes straight after a new condition, and has the same cause."""
    return (
        (place, began)
        for (_, gained), (place, began) in pairwise(run.items())
        if isinstance(gained, ConditionGained) and isinstance(began, EffectBegan)
        if place not in told and began.why == gained.why and not began.effect.power
    )


def _runs(events: Sequence[AnyEvent]) -> Iterator[dict[int, _Part]]:
    """What happens to one character with no roll or time between, and nothing happening twice.

    A roll of her own that decides nothing, such as for how long she is out, is part of the change.
    """
    runs: dict[str | None, dict[int, _Part]] = {}
    for place, event in enumerate(events):
        if isinstance(event, Rolled | ClockAdvanced):
            own = event.character if isinstance(event, Rolled) and event.success is None else ""
            yield from (run for who, run in runs.items() if who != own)
            runs = {who: run for who, run in runs.items() if who == own}
        elif isinstance(event, _Part):
            so_far = runs.get(event.character, {}).values()
            had = {each.condition for each in so_far if isinstance(each, _Switch)}
            if isinstance(event, _Switch) and event.condition in had:
                yield runs.pop(event.character)
            runs.setdefault(event.character, {})[place] = event
    yield from runs.values()


def _repeats(event: _Part, conditions: set[str]) -> bool:
    match event:
        case Told(data=data):
            return any(data.get(key) for key in _ANNOUNCES)
        case EffectBegan(effect=effect) | EffectChanged(effect=effect):
            return slug(effect.name) in conditions and not effect.note
        case EffectEnded(name=name, releases=releases):
            return slug(name) in conditions and not releases
    return True


def _words(parts: list[_Part]) -> str:
    gained = [each for each in parts if isinstance(each, ConditionGained)]
    lost = [each for each in parts if isinstance(each, ConditionLost)]
    if gained:
        before = f", having been {_named(lost)}" if lost else ""
        return f"is now {_named(gained)}{_reasons([each.why for each in gained])}{before}"
    ended = [each for each in parts if isinstance(each, EffectEnded)]
    whys = [*(each.why for each in lost), *(e.why for e in ended if not e.expired)]
    return f"is no longer {_named(lost, 'or')}{_reasons(whys)}"


def _named(switches: Sequence[_Switch], joiner: str = "and") -> str:
    return listed([each.condition.replace("_", " ").replace("-", " ") for each in switches], joiner)


def _reasons(whys: Sequence[str]) -> str:
    given = "; ".join(dict.fromkeys(filter(None, whys)))
    return f" ({given})" if given else ""
