"""Contesting an entry, and the GM's two answers: to dismiss, or to amend."""

from typing import Annotated, Any, ClassVar

from msgspec import Meta

from holotable.domain.commands.remedies import admit_remedy
from holotable.domain.edits import Add, GmEdit
from holotable.domain.engine.entry_builder import EntryBuilder
from holotable.domain.engine.table_command import TableCommand
from holotable.domain.engine.undo.amend import amend, require_fresh, require_single_rerolls
from holotable.domain.events.administration import ContestClosed, Contested
from holotable.domain.log.history import rulings_of
from holotable.domain.plugin.view import View
from holotable.domain.refusal import Refusal
from holotable.domain.state.audience import TABLE, may_see, narrowest, only
from holotable.domain.state.permanent import OpenContest
from holotable.domain.state.remedy import Remedy
from holotable.domain.validation import limits
from holotable.domain.validation.fields import Name, Note, Reason, Seq

Edits = Annotated[tuple[GmEdit, ...], Meta(min_length=1, max_length=limits.EDITS)]


class Contest(TableCommand, frozen=True):
    """Ask the GM to look again at an entry, and perhaps propose what to do about it."""

    gm_only: ClassVar[bool] = False
    always_public: ClassVar[bool] = False
    quiet: ClassVar[bool] = True

    entry: Seq
    reason: Reason
    remedy: Remedy | None = None

    def execute(self, builder: EntryBuilder) -> None:
        played = builder.played(self.entry)
        seat = builder.seat
        if may_see(seat, played.audience):
            builder.require_amendable(played)
        mine = [each for each in builder.table.record.contests if each.seat == seat.name]
        if any(each.entry == self.entry for each in mine):
            raise Refusal("already_contested", f"You are already contesting entry {self.entry}.")
        if len(mine) >= limits.OPEN_CONTESTS:
            raise Refusal("too_many_contests", f"A seat may have {limits.OPEN_CONTESTS} open.")
        remedy = self.remedy and admit_remedy(builder, played, self.remedy)
        # A correction tells of the command, which fewer may have read than saw the action.
        about = played.entry.command_audience if remedy and remedy.changes else played.audience
        public = narrowest(played.audience, about, builder.chosen) == TABLE
        builder.audience = played.audience if public else only(seat)
        contest = OpenContest(
            builder.seq, self.entry, seat.name, self.reason, builder.audience, remedy
        )
        builder.announce(Contested(contest), builder.audience)


class Dismiss(TableCommand, frozen=True):
    """Close a contest and leave its entry as it is."""

    always_public: ClassVar[bool] = False
    quiet: ClassVar[bool] = True

    contest: Seq
    reason: Note = ""

    def execute(self, builder: EntryBuilder) -> None:
        contest = _open_contest(builder, self.contest)
        builder.audience = narrowest(contest.audience, builder.chosen)
        reason = self.reason if builder.audience == contest.audience else ""
        builder.announce(ContestClosed(contest.id, contest.entry, False, reason), contest.audience)


class Amend(TableCommand, frozen=True):
    """Edit earlier entries, and decide all that followed again.

    It upholds the open contests of the entries that it edits, of any entry whose addition it
    edits, and any others in `upholds`. Naming one there leaves open those of the same entry
    that propose another remedy.
    """

    amendable: ClassVar[bool] = True
    always_public: ClassVar[bool] = False

    head: Name
    reason: Reason
    edits: Edits
    upholds: Annotated[tuple[Seq, ...], Meta(max_length=limits.EDITS)] = ()

    def permit(self, view: View[Any]) -> None:
        super().permit(view)
        require_single_rerolls(self.edits)

    def execute(self, builder: EntryBuilder) -> None:
        require_fresh(builder, self.head)
        named = [_open_contest(builder, each) for each in self.upholds]
        edited = {edit.entry for edit in self.edits}
        rulings = [each for seq in edited for each in rulings_of(builder.played(seq).entry)]
        edited |= {each.edit.entry for each in rulings if isinstance(each.edit, Add)}
        amend(builder, self.edits, self.reason)
        builder.audience = narrowest(builder.audience, *(each.audience for each in named))
        for contest in builder.table.record.contests:
            if contest in named or (contest.entry in edited and not _passed_over(contest, named)):
                builder.announce(ContestClosed(contest.id, contest.entry, True), contest.audience)


def _passed_over(contest: OpenContest, named: list[OpenContest]) -> bool:
    followed = [each.remedy for each in named if each.entry == contest.entry]
    return bool(contest.remedy and followed and contest.remedy not in followed)


def _open_contest(builder: EntryBuilder, contest: int) -> OpenContest:
    contests = {each.id: each for each in builder.table.record.contests}
    if contest not in contests:
        listed = f"Open now: {', '.join(map(str, contests))}." if contests else "None is open."
        raise Refusal("unknown_contest", f"Entry {contest} is not an open contest. {listed}")
    return contests[contest]
