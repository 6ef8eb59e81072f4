"""Players' proposals, and the GM's answers. Each is heard by its player and the GM."""

from msgspec.structs import replace

from holotable.domain.events.base import GameEvent
from holotable.domain.state.audience import Seat
from holotable.domain.state.game import Game
from holotable.domain.state.permanent import PermanentState
from holotable.domain.state.proposal import Proposal


class Proposed(GameEvent, frozen=True):
    """It takes the place of the seat's earlier proposal for the same character."""

    proposal: Proposal

    def evolve(self, game: Game) -> Game:
        return replace(game, proposals=(*_others(game, self.proposal), self.proposal))


class ProposalSentBack(Proposed, frozen=True):
    """The proposal stays with its player, who can change it and send it again."""


class ProposalClosed(GameEvent, frozen=True):
    proposal: Proposal
    approved: bool  # or else withdrawn

    def evolve(self, game: Game) -> Game:
        return replace(game, proposals=_others(game, self.proposal))


class CharacterGiven(GameEvent, frozen=True):
    """A seat controls one more character. Everyone hears of it, and no amendment takes it back."""

    seat: str
    character: str

    def evolve(self, game: Game) -> Game:
        return game

    def evolve_record(self, record: PermanentState) -> PermanentState:
        field = "seats" if self.seat in record.seats else "revoked"
        seats = getattr(record, field)
        characters = tuple(dict.fromkeys((*seats[self.seat].characters, self.character)))
        given = replace(seats[self.seat], characters=characters)
        return replace(record, **{field: {**seats, self.seat: given}})


class CharacterTaken(GameEvent, frozen=True):
    """No seat controls the character any more, not even a revoked one if it is brought back."""

    character: str

    def evolve(self, game: Game) -> Game:
        return game

    def evolve_record(self, record: PermanentState) -> PermanentState:
        def without(seats: dict[str, Seat]) -> dict[str, Seat]:
            return {
                name: replace(e, characters=tuple(c for c in e.characters if c != self.character))
                for name, e in seats.items()
            }

        return replace(record, seats=without(record.seats), revoked=without(record.revoked))


AnyProposalEvent = Proposed | ProposalSentBack | ProposalClosed | CharacterGiven | CharacterTaken


def _others(game: Game, proposal: Proposal) -> tuple[Proposal, ...]:
    key = proposal.seat, proposal.character
    return tuple(each for each in game.proposals if (each.seat, each.character) != key)
