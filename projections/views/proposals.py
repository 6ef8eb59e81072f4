"""The proposals that a seat may see: a player's own, and for the GM everyone's."""

from msgspec.structs import asdict

from holotable.domain.state.audience import Seat, may_see
from holotable.domain.state.game import Game
from holotable.domain.state.proposal import Proposal
from holotable.projections.transcript.sheet_changes import sheet_changes


class ProposalState(Proposal, frozen=True):
    changes: tuple[str, ...] = ()  # for a change to a character, each difference in words


def proposals_of(game: Game, seat: Seat) -> tuple[ProposalState, ...]:
    seen = (each for each in game.proposals if may_see(seat, each.audience))
    return tuple(ProposalState(**asdict(each), changes=_changes(each)) for each in seen)


def _changes(proposal: Proposal) -> tuple[str, ...]:
    if proposal.was is None:
        return ()
    who = {"Name": proposal.name, "Pronouns": proposal.pronouns}
    return (
        *(f"{field} → {value}" for field, value in who.items() if value),
        *sheet_changes(proposal.was, proposal.sheet, str),
    )
