"""Rolls that the GM has asked for."""

from typing import assert_never

from holotable.domain.events import roll_requests as events
from holotable.domain.state.roll_request import RollRequest
from holotable.projections.transcript.phrases import listed
from holotable.projections.transcript.stage import Stage

_OUTCOMES = {True: ", success", False: ", failure", None: ""}


def sentence(event: events.AnyRequestEvent, stage: Stage) -> str:
    match event:
        case events.RollRequested(request):
            asked = listed([stage.name(each) for each in request.waiting])
            return f"The GM asks {asked} to roll {request.label}."
        case events.RequestAnswered(entry):
            return f"The GM asked for this in entry {entry}."
        case events.RequestClosed(request):
            return f"Results of {request.label}: {_results(request, stage)}."
        case _:
            assert_never(event)


def _results(request: RollRequest, stage: Stage) -> str:
    rolled = (f"{stage.name(a.character)} {a.total}{_OUTCOMES[a.success]}" for a in request.answers)
    return "; ".join([*rolled, *(f"{stage.name(each)} did not roll" for each in request.waiting)])
