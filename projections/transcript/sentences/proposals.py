"""Players' proposals, and the GM's answers."""

from typing import assert_never

from holotable.domain.events import proposals
from holotable.domain.state.proposal import Proposal
from holotable.projections.transcript.stage import Stage


def sentence(event: proposals.AnyProposalEvent, stage: Stage) -> str:
    match event:
        case proposals.ProposalSentBack(proposal):
            reason = f": {proposal.sent_back}" if proposal.sent_back else "."
            return f"The GM sends back {_subject(proposal, stage)}{reason}"
        case proposals.Proposed(proposal):
            return f"{proposal.seat} proposes {_subject(proposal, stage)}."
        case proposals.ProposalClosed(proposal, approved):
            answer = "The GM approves" if approved else f"{proposal.seat} withdraws"
            return f"{answer} {_subject(proposal, stage)}."
        case proposals.CharacterGiven(seat, character):
            return f"{seat} plays {stage.name(character)}."
        case proposals.CharacterTaken(character):
            return f"{stage.name(character)} is now an NPC, played by the GM."
        case _:
            assert_never(event)


def _subject(proposal: Proposal, stage: Stage) -> str:
    if proposal.is_new:
        return f"the character {proposal.name}"
    return f"a change to {stage.name(proposal.character)}"
