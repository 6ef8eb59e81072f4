"""What was declared, rolled and said."""

from collections.abc import Iterable
from typing import assert_never

from holotable.domain.events import story
from holotable.projections.transcript.phrases import because
from holotable.projections.transcript.stage import Stage


def sentence(event: story.AnyStoryEvent, stage: Stage) -> str | None:
    match event:
        case story.PowerDeclared():
            return _declared(event, stage)
        case story.Rolled():
            return _rolled(event, stage)
        case story.Told(_, text):
            return text
        case story.Narrated() | story.Whispered():
            return f"{speaker(event, stage)}: {event.text}"
        case story.RollExplained() | story.Explained() | story.Interleaved():
            return None  # each is told as part of the event that it explains
        case story.PostedIn():
            return None
        case _:
            assert_never(event)


def speaker(post: story.Narrated | story.Whispered, stage: Stage) -> str:
    """Such as "Narration", or "Kira whispers to Oren"."""
    if isinstance(post, story.Narrated):
        return stage.name(post.character) if post.character else "Narration"
    who = f"{stage.name(post.character)} whispers" if post.character else "Whispered"
    return f"{who} to {stage.name(post.to)}"


def _declared(event: story.PowerDeclared, stage: Stage) -> str:
    aimed = f" on {stage.names(event.targets)}" if event.targets else ""
    paid = f", declaring {event.points}" if event.points is not None else ""
    return f"{stage.name(event.character)} uses {event.name}{aimed}{paid}{because(event.manner)}"


def _rolled(roll: story.Rolled, stage: Stage) -> str:
    """Such as "Kira rolls Sense: [4, 2, wild 6, wild 3] = 17 against 15: success (Sense 3D+2)"."""
    who = f"{stage.name(roll.character)} rolls" if roll.character else "Rolled"
    said = f"{who} {roll.label}: "
    if roll.faces != (roll.total,):
        faces = [f"{d.face}" if d.kind == "plain" else f"{d.kind} {d.face}" for d in roll.dice]
        said += f"[{', '.join(faces)}] = "
    said += f"{roll.total}" if roll.target is None else f"{roll.total} against {roll.target}"
    if roll.success is not None:
        said += ": success" if roll.success else ": failure"
    notes = [
        _terms(roll.terms) if roll.terms else "",
        f"target: {_terms(roll.target_terms)}" if roll.target_terms else "",
        *roll.flags,
        "overruled" if roll.overruled else "",
        "rerolled" if roll.attempt else "",
        "entered dice" if roll.entered else "",
    ]
    noted = "; ".join(filter(None, notes))
    return f"{said} ({noted})" if noted else said


def _terms(terms: Iterable[story.Term]) -> str:
    return ", ".join([f"{term.source} {term.value}" for term in terms])
