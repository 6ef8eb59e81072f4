"""Seats, contests and amendments."""

from typing import assert_never

from holotable.domain import edits
from holotable.domain.events import administration
from holotable.projections.transcript.phrases import because, command_in_words
from holotable.projections.transcript.stage import Stage


def sentence(event: administration.AnyAdministrationEvent, stage: Stage) -> str | None:
    match event:
        case administration.SeatAssigned(seat, role, played):
            plays = f", playing {stage.names(played)}" if played else ""
            if isinstance(event, administration.SeatInvited):
                return f"{seat} is invited as {'GM' if role == 'gm' else 'a ' + role}{plays}."
            return f"{seat} now plays {stage.names(played) or 'nobody'}."
        case administration.SeatRevoked(seat):
            return f"The seat {seat} is revoked."
        case administration.Contested(contest):
            return f"{contest.seat} contests entry {contest.entry}: {contest.reason}"
        case administration.ContestClosed(_, entry, upheld, reason):
            verdict = "upheld" if upheld else "dismissed"
            return f"The contest of entry {entry} is {verdict}{because(reason)}"
        case administration.Amended(reason):
            return f"Amendment: {reason}"
        case administration.Edited(edit):
            return _edit(edit, stage)
        case administration.Voided(amendment, seat, reason):
            return f"Voided by {seat} in entry {amendment}{because(reason)}"
        case administration.Lapsed(reason):
            return f"Lapsed{because(reason)}"
        case _:
            assert_never(event)


def _edit(edit: edits.Edit, stage: Stage) -> str | None:
    entry = f"entry {edit.entry}"
    match edit:
        case edits.Void():
            return f"Voids {entry}."
        case edits.Restore():
            return f"Restores {entry}."
        case edits.Reroll(_, roll, character):
            return f"Rerolls {_rolls(roll, character, stage)} in {entry}."
        case edits.Overrule(_, success, roll, character):
            verdict = {True: "a success", False: "a failure", None: "up to the dice"}[success]
            return f"Rules {_rolls(roll, character, stage)} in {entry} {verdict}."
        case edits.Replace(_, command):
            return f"Corrects {entry} to {command_in_words(command)}"
        case edits.Add(_, command):
            what = str(command["type"]).replace("_", " ")
            return f"{stage.name(command['character'])} adds to {entry}: {what}."
        case edits.Undisclosed():
            return None
        case _:
            assert_never(edit)


def _rolls(roll: str | None, character: str | None, stage: Stage) -> str:
    whose = f"{stage.name(character)}'s" if character else "the"
    return f"{whose} {roll} roll" if roll else f"{whose} dice"
