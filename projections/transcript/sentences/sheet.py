"""Changes to a sheet, its pools and its effects."""

from collections.abc import Mapping
from typing import assert_never

from holotable.domain.events import sheet
from holotable.projections.transcript.phrases import points, title
from holotable.projections.transcript.sheet_changes import sheet_changes
from holotable.projections.transcript.stage import Stage


def sentence(event: sheet.AnySheetEvent, stage: Stage) -> str | None:  # noqa: C901 (a flat table)
    who = stage.name(event.character)
    why = f" ({event.why})" if event.why else ""
    match event:
        case sheet.SheetSet():
            return f"{who}: {event.why}." if event.why else _edited(event, stage)
        case sheet.NotesWritten():
            return f"{who}'s private notes change."
        case sheet.ChannelBegan(_, effect):
            return f"{who} channels {effect.name}{_moved('holding', effect.holds, event, stage)}."
        case sheet.EffectBegan(_, effect):
            # An effect that was given no reason has its own name for one, for the ledger's sake.
            gains = f"{who} gains {effect.name}{'' if event.why == effect.name else why}"
            return f"{gains}: {effect.note.rstrip('.')}." if effect.note else f"{gains}."
        case sheet.EffectChanged(_, effect) if stage.has_condition(event.character, effect.name):
            return f"{who} stays {effect.name.lower()} for longer{why}."
        case sheet.EffectChanged(_, effect):
            return f"{who}'s {effect.name} changes{why}."
        case sheet.Dropped(name=name, releases=releases):
            return f"{who} drops {name}{_moved('releasing', releases, event, stage)}."
        case sheet.EffectEnded(name=name, releases=releases):
            ends = f"{name} ran out" if event.expired else f"{name} ends{why}"
            return f"{who}'s {ends}{_moved('releasing', releases, event, stage)}."
        case sheet.ConditionGained() | sheet.ConditionLost():
            return None  # `conditions.py` tells of several at once
        case sheet.CooldownBegan(_, cooldown):
            return f"{who}'s {cooldown.name} is spent."
        case sheet.CooldownEnded(_, power):
            return f"{who}'s {title(power)} is ready{why}."
        case sheet.ClockAdvanced():
            return None  # `passing_time.py` tells of several at once
        case sheet.PointsSpent(_, pool, amount):
            return f"{who} spends {points(amount, pool)}{why}{stage.now(event, pool)}."
        case sheet.PoolChanged(_, pool, change):
            verb = "gains" if change > 0 else "loses"
            return f"{who} {verb} {points(abs(change), pool)}{why}{stage.now(event, pool)}."
        case sheet.RechargeTicked(_, str(pool), amount):
            gain = points(amount, pool) if amount else f"no {title(pool)}"
            return f"{who} regains {gain}{why}{stage.now(event, pool)}."
        case sheet.RechargeTicked(_, _, _, str(power), ready):
            return f"{who}'s {title(power)} {'is ready' if ready else 'is still spent'}{why}."
        case sheet.PoolOpened(_, pool, value, most):
            return f"{who} has {f'{value} of ' if most else ''}{points(most or value, pool)}{why}."
        case sheet.PoolLimited(_, pool, most):
            limit = "any number of" if most is None else most
            return f"{who} may now hold {limit} {title(pool)}{why}."
        case sheet.RechargeTicked() | sheet.PoolClosed() | sheet.SheetRestated():
            return None
        case (
            sheet.Offered()
            | sheet.OffersOpened()
            | sheet.OffersClosed()
            | sheet.Remembered()
            | sheet.Veiled()
            | sheet.ClockTimed()
        ):
            return None
        case _:
            assert_never(event)


def _edited(event: sheet.SheetSet, stage: Stage) -> str | None:
    if event.character in stage.arrivals:
        return None
    before = stage.sheet_before(event)
    changes = [] if before is None else sheet_changes(before, event.sheet, stage.name)
    listed = f": {'; '.join(changes)}" if changes else ""
    return f"{stage.name(event.character)}'s sheet is edited{listed}."


def _moved(verb: str, pools: Mapping[str, int], event: sheet.AnySheetEvent, stage: Stage) -> str:
    return "".join(
        f", {verb} {points(amount, pool)}{stage.now(event, pool)}" for pool, amount in pools.items()
    )
