"""A player proposes a character or a change to one, and the GM approves it or sends it back.

These commands are sealed. A proposal is known only to its player and the GM, so nobody else could
check one.
"""

from typing import Any, ClassVar, Self

from msgspec.structs import replace

from holotable.domain.commands.characters import AddCharacter, EditCharacter, SheetData
from holotable.domain.events.proposals import (
    CharacterGiven,
    ProposalClosed,
    ProposalSentBack,
    Proposed,
)
from holotable.domain.plugin.command import Command, Move, Secrecy
from holotable.domain.plugin.resolution import Plan, Play
from holotable.domain.plugin.view import View
from holotable.domain.refusal import Refusal
from holotable.domain.state.game import FIRST_SCENE
from holotable.domain.state.pronouns import Pronouns
from holotable.domain.state.proposal import Proposal
from holotable.domain.validation import limits
from holotable.domain.validation.fields import Amount, CharacterId, Id, Name, Note, SceneId
from holotable.domain.validation.names import quoted, unknown_id


class _Sealed(Move, frozen=True):
    def secrecy(self, view: View[Any]) -> Secrecy:
        return "sealed"


class _FromAPlayer(_Sealed, frozen=True):
    gm_only: ClassVar[bool] = False

    def permit(self, view: View[Any]) -> None:
        super().permit(view)
        if view.seat.is_gm:
            raise Refusal("not_allowed", "Only players propose. The GM adds and edits characters.")


class ProposeCharacter(_FromAPlayer, frozen=True):
    """Send the GM a character that you would like to play, or a change to one that you do play."""

    character: Id
    name: Name
    sheet: SheetData = {}
    npc: bool = False
    hidden: bool = False
    scene: SceneId = FIRST_SCENE
    copies: Amount | None = None
    pronouns: Pronouns | None = None

    @property
    def identity(self) -> tuple[object, ...]:
        return self.tag(), self.character

    def meant(self, view: View[Any]) -> Command:
        if self.npc or self.hidden or self.copies is not None:
            raise Refusal("not_allowed", "Only the GM adds NPCs, hidden characters or copies.")
        if self.character in view.seat.characters and self.character in view.game.characters:
            return ProposeEdit(self.character, self.name, self.sheet, None, self.pronouns).meant(
                view
            )
        _addition(self._proposal(view), self.character).meant(view)
        return self

    def check(self, view: View[Any]) -> Plan:
        proposal = self._proposal(view)
        _addition(proposal, self.character).check(view)
        return _proposing(view, proposal)

    def _proposal(self, view: View[Any]) -> Proposal:
        seat = view.seat.name
        return Proposal(
            seat, self.character, 0, self.name, self.pronouns, self.sheet, scene=self.scene
        )


class ProposeEdit(_FromAPlayer, frozen=True):
    """Ask the GM for a change to your character."""

    character: CharacterId
    name: Name | None = None
    sheet: SheetData = {}
    was: SheetData | None = None
    pronouns: Pronouns | None = None

    @property
    def actors(self) -> tuple[str, ...]:
        return (self.character,)

    def meant(self, view: View[Any]) -> Self:
        """Record the sheet as it is now, so that an approval undoes nothing bought since."""
        character = view.character(self.character)
        found = {field: (character.sheet or {}).get(field) for field in self.sheet}
        meant = replace(
            self,
            name=None if self.name == character.name else self.name,
            pronouns=None if self.pronouns == character.pronouns else self.pronouns,
            was=found | (self.was or {}),
        )
        _edit(meant._proposal(view), overwrite=False).meant(view)
        return meant

    def check(self, view: View[Any]) -> Plan:
        proposal = self._proposal(view)
        _edit(proposal, overwrite=True).check(view)
        return _proposing(view, proposal)

    def _proposal(self, view: View[Any]) -> Proposal:
        seat, was = view.seat.name, self.was or {}
        return Proposal(seat, self.character, 0, self.name, self.pronouns, self.sheet, was)


class WithdrawCharacter(_FromAPlayer, frozen=True):
    """Take back a proposal of yours."""

    character: Id

    def check(self, view: View[Any]) -> Plan:
        own = {each.character: each for each in view.game.proposals}
        if self.character not in own:
            cast = {key: each.name for key, each in view.game.characters.items()}
            names = {key: each.name or cast.get(key, key) for key, each in own.items()}
            raise unknown_id("proposal", self.character, names)
        proposal = own[self.character]
        return lambda play: play.emit(ProposalClosed(proposal, approved=False), proposal.audience)


class _Answer(_Sealed, frozen=True):
    character: Id
    seat: Id | None = None  # needed only if several seats have a proposal under that id

    @property
    def identity(self) -> tuple[object, ...]:
        return self.tag(), self.character, self.seat, self.new_ids

    def meant(self, view: View[Any]) -> Self:
        return replace(self, seat=self.proposal(view).seat)

    def proposal(self, view: View[Any]) -> Proposal:
        waiting = [
            each
            for each in view.game.proposals
            if each.sent_back is None and self.seat in (None, each.seat)
        ]
        found = [each for each in waiting if each.character == self.character]
        if not found:  # a lapse may make this public, so it lists no other proposal
            raise Refusal("unknown_proposal", "No such proposal is waiting for an answer.")
        if len(found) > 1:
            seats = " and ".join(quoted(each.seat) for each in found)
            raise Refusal("missing_input", f"{seats} have proposed that id. Say which `seat`.")
        return found[0]


class ApproveCharacter(_Answer, frozen=True):
    """Accept a player's proposal. A new character joins the table, played by that player."""

    always_public: ClassVar[bool] = True

    adds: Id | None = None  # a new character's id, if the proposed one cannot be had
    overwrite: bool = False  # even what has changed on the sheet since the proposal

    @property
    def new_ids(self) -> tuple[str, ...]:
        return (self.adds,) if self.adds else ()

    def meant(self, view: View[Any]) -> Self:
        proposal = self.proposal(view)
        if proposal.is_new:
            return replace(self, seat=proposal.seat, adds=self.adds or self.character)
        if self.adds:
            raise Refusal("bad_field", "That proposal adds no character, so it takes no `adds`.")
        _edit(proposal, overwrite=self.overwrite).meant(view)
        return replace(self, seat=proposal.seat)

    def check(self, view: View[Any]) -> Plan:
        proposal = self.proposal(view)
        if proposal.is_new != bool(self.adds):
            raise Refusal("unknown_proposal", "The proposal that this answered is gone.")
        move = _addition(proposal, self.adds) if self.adds else _edit(proposal, overwrite=True)
        carry_out = move.check(view)

        def resolve(play: Play[Any]) -> None:
            play.emit(ProposalClosed(proposal, approved=True), proposal.audience)
            carry_out(play)
            if self.adds:
                play.emit(CharacterGiven(proposal.seat, self.adds))

        return resolve


class DeclineCharacter(_Answer, frozen=True):
    """Send a proposal back to its player, who can change it and send it again."""

    reason: Note = ""

    def check(self, view: View[Any]) -> Plan:
        proposal = replace(self.proposal(view), sent_back=self.reason)
        return lambda play: play.emit(ProposalSentBack(proposal), proposal.audience)


def _addition(proposal: Proposal, character: str) -> AddCharacter:
    return AddCharacter(
        character,
        proposal.name or character,
        proposal.sheet,
        scene=proposal.scene or FIRST_SCENE,
        pronouns=proposal.pronouns or "they",
    )


def _edit(proposal: Proposal, *, overwrite: bool) -> EditCharacter:
    return EditCharacter(
        proposal.character,
        proposal.name,
        proposal.sheet,
        proposal.was,
        overwrite,
        proposal.pronouns,
    )


def _proposing(view: View[Any], proposal: Proposal) -> Plan:
    others = [each for each in view.game.proposals if each.character != proposal.character]
    if len(others) >= limits.PROPOSALS:
        raise Refusal(
            "too_many_proposals", f"A seat may have {limits.PROPOSALS} proposals. Withdraw one."
        )
    return lambda play: play.emit(Proposed(replace(proposal, entry=play.seq)), proposal.audience)
