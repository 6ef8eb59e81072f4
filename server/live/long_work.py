"""Which commands are decided in a thread. The rest cost less than handing them to one."""

from holotable.domain.plugin.command import Command, Move
from holotable.domain.state.game import Game
from holotable.domain.validation import limits

_MANY = 64  # characters and their effects, together


def may_take_long(command: Command, game: Game) -> bool:
    """Whether deciding it on the event loop could hold up the other tables."""
    if command.slow:
        return True
    arriving = len(command.new_ids) if isinstance(command, Move) else 0
    present = sum(1 + len(each.effects) for each in game.characters.values())
    # Packs are compiled on first use, which any command may be.
    return arriving + present > _MANY or sum(len(e.text) for e in game.packs) > limits.PACK_BYTES
