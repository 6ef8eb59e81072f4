"""Contesting an entry, and the GM's two answers: to dismiss, or to amend."""

from typing import Annotated, Any, ClassVar

from msgspec import Meta

from holotable.domain import limits
from holotable.domain.amendment import amend, require_fresh, require_single_rerolls
from holotable.domain.audience import TABLE, may_see, narrowest, only
from holotable.domain.command import Business
from holotable.domain.desk import Desk
from holotable.domain.edits import GmEdit
from holotable.domain.events.record import ContestClosed, Contested
from holotable.domain.fields import Name, Note, Reason, Seq
from holotable.domain.record import OpenContest
from holotable.domain.refusal import Refusal
from holotable.domain.view import View

Edits = Annotated[tuple[GmEdit, ...], Meta(min_length=1, max_length=limits.EDITS)]


class Contest(Business, frozen=True):
    """Ask the GM to look again at an entry."""

    gm_only: ClassVar[bool] = False
    quiet: ClassVar[bool] = True

    entry: Seq
    reason: Reason

    def conduct(self, desk: Desk) -> None:
        played = desk.played(self.entry)
        seat = desk.seat
        if may_see(seat, played.audience):
            desk.require_amendable(played)
        mine = [each for each in desk.table.record.contests if each.seat == seat.name]
        if any(each.entry == self.entry for each in mine):
            raise Refusal("already_contested", f"You are already contesting entry {self.entry}.")
        if len(mine) >= limits.OPEN_CONTESTS:
            raise Refusal("too_many_contests", f"A seat may have {limits.OPEN_CONTESTS} open.")
        public = narrowest(played.audience, desk.chosen) == TABLE
        desk.audience = played.audience if public else only(seat)
        contest = OpenContest(desk.seq, self.entry, seat.name, self.reason, desk.audience)
        desk.announce(Contested(contest), desk.audience)


class Dismiss(Business, frozen=True):
    """Close a contest and leave its entry as it is."""

    quiet: ClassVar[bool] = True

    contest: Seq
    reason: Note = ""

    def conduct(self, desk: Desk) -> None:
        contest = _open_contest(desk, self.contest)
        desk.audience = narrowest(contest.audience, desk.chosen)
        reason = self.reason if desk.audience == contest.audience else ""
        desk.announce(ContestClosed(contest.id, contest.entry, False, reason), contest.audience)


class Amend(Business, frozen=True):
    """Edit earlier entries, and decide all that followed again.

    It upholds the open contests of the entries that it edits, and any others in `upholds`.
    """

    amendable: ClassVar[bool] = True

    head: Name
    reason: Reason
    edits: Edits
    upholds: Annotated[tuple[Seq, ...], Meta(max_length=limits.EDITS)] = ()

    def permit(self, view: View[Any]) -> None:
        super().permit(view)
        require_single_rerolls(self.edits)

    def conduct(self, desk: Desk) -> None:
        require_fresh(desk, self.head)
        named = [_open_contest(desk, each) for each in self.upholds]
        edited = {edit.entry for edit in self.edits}
        amend(desk, self.edits, self.reason)
        desk.audience = narrowest(desk.audience, *(each.audience for each in named))
        for contest in desk.table.record.contests:
            if contest in named or contest.entry in edited:
                desk.announce(ContestClosed(contest.id, contest.entry, True), contest.audience)


def _open_contest(desk: Desk, contest: int) -> OpenContest:
    contests = {each.id: each for each in desk.table.record.contests}
    if contest not in contests:
        listed = f"Open now: {', '.join(map(str, contests))}." if contests else "None is open."
        raise Refusal("unknown_contest", f"Entry {contest} is not an open contest. {listed}")
    return contests[contest]
