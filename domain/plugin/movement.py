"""How far a character in a combat has gone in this round, against how far she can go."""

from typing import Any

from holotable.domain.plugin.resolution import Play
from holotable.domain.state.character import Character
from holotable.domain.state.position import Position, in_metres

_GONE = "metres_moved"


def judge(play: Play[Any], walker: Character, to: Position) -> None:
    """Add a move of her own to the others of this round, and say whether they are too far."""
    if not (walker.position and play.game.combat_of(walker)):
        return
    step, move = walker.position.metres_to(to), play.rules.move_in_metres(walker)
    if move is None or not step:
        return
    earlier = walker.recall(_GONE, float) or 0
    metres = round(earlier + step, 1)
    play.remember(walker.id, _GONE, metres, secret=False)
    beyond = metres > move
    lead = f"That makes {in_metres(metres)} in this round, which" if earlier else "That"
    words = "{lead} is {side} {their} Move of {move}."
    play.tell(
        walker.id,
        walker.say(words, lead=lead, side="beyond" if beyond else "within", move=in_metres(move)),
        {"beyond_move": beyond, "move": move, "metres": metres},
        to="all" if walker.sheet_is_public else "controller",
    )


def start_again(play: Play[Any], character: str) -> None:
    play.remember(character, _GONE, None)
