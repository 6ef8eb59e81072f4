"""Characters arriving, moving and leaving."""

from typing import assert_never

from holotable.domain.events import characters
from holotable.domain.state.position import Position, in_metres
from holotable.domain.state.pronouns import with_pronouns
from holotable.projections.transcript.stage import Stage


def sentence(event: characters.AnyCharacterEvent, stage: Stage) -> str | None:
    who = stage.name(event.character)
    match event:
        case characters.CharacterAdded(_, name, _, npc, hidden):
            kind = ", hidden" if hidden else " as an NPC" if npc else ""
            return f"{name} joins the table{kind}."
        case characters.CharacterRevealed(_, name):
            return f"{name} appears."
        case characters.Renamed(_, name):
            return f"{stage.former_name} is now called {name}."
        case characters.PronounsSet(_, pronouns):
            return with_pronouns(pronouns, "{who} is spoken of as {they}/{them}.", who=who)
        case characters.Moved(_, scene):
            return f"{who} moves to {stage.scene(scene)}."
        case characters.Placed(_, position, origin):
            return f"{who} {_movement(origin, position)}."
        case characters.Retired():
            return f"{who} is retired."
        case characters.Recast(_, npc, private):
            readers = "the GM" if npc else "the player and the GM" if private else "everyone"
            return f"{who}'s sheet is now seen by {readers}."
        case characters.Marked():
            return None
        case _:
            assert_never(event)


def _movement(origin: Position | None, position: Position | None) -> str:
    if not position:
        return "is taken off the map"
    if not origin:
        return "takes a place on the map"
    direction = origin.direction_to(position)
    return (
        f"moves {in_metres(origin.metres_to(position))} {direction}" if direction else "stays put"
    )
