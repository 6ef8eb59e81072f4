"""Seats, contests and amendments."""

from typing import assert_never

from holotable.domain.events import administration
from holotable.projections.transcript.edits import edit_in_words, remedy_in_words
from holotable.projections.transcript.phrases import because, without_marks
from holotable.projections.transcript.stage import Stage


def sentence(event: administration.AnyAdministrationEvent, stage: Stage) -> str | None:
    match event:
        case administration.SeatAssigned():
            return _seating(event, stage)
        case administration.SeatRevoked(seat):
            return f"The seat {seat} is revoked."
        case administration.Contested(contest):
            asks = (
                f" (proposed: {remedy_in_words(contest.remedy, stage)})" if contest.remedy else ""
            )
            return f"{contest.seat} contests entry {contest.entry}{asks}: {contest.reason}"
        case administration.ContestClosed(raised, entry, upheld, reason):
            # Another contest of the same entry may have been upheld.
            verdict = " is upheld" if upheld else f", raised in entry {raised}, is dismissed"
            return f"The contest of entry {entry}{verdict}{because(reason)}"
        case administration.Amended(reason):
            return f"Amendment: {reason}"
        case administration.Edited():
            return edit_in_words(event, stage)
        case administration.PreviewShown(edits):
            said = " ".join(edit_in_words(each, stage) for each in edits)
            return f"The GM shows a preview, and has changed nothing yet: {said}"
        case administration.PreviewWithdrawn():
            return "The GM withdraws the preview."
        case administration.Voided(amendment, seat, reason):
            return f"Voided by {seat} in entry {amendment}{because(reason)}"
        case administration.Lapsed(reason):
            return f"Lapsed{because(without_marks(reason))}"
        case _:
            assert_never(event)


def _seating(event: administration.SeatAssigned, stage: Stage) -> str:
    seat, role, played = event.seat, event.role, stage.names(event.characters)
    if isinstance(event, administration.SeatLinked):
        return f"The seat {seat} has one more link."
    if isinstance(event, administration.SeatInvited):
        plays = f", playing {played}" if played else ""
        return f"{seat} is invited as {'GM' if role == 'gm' else 'a ' + role}{plays}."
    return f"{seat} now plays {played or 'nobody'}."
