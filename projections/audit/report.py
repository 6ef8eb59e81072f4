"""The facts of an audit, in no particular format. Its text is users' text, not yet escaped."""

from msgspec import Struct

from holotable.domain.engine.resolve import Plugin
from holotable.domain.log.transitions import follow
from holotable.domain.refusal import Refusal
from holotable.projections.audit.accounts import Account, Books
from holotable.projections.audit.disputes import Amendment, Dispute, Docket
from holotable.projections.audit.fairness import DiceCount, Tally
from holotable.projections.audit.transcript import Item, Scribe
from holotable.projections.export import Export, Header


class Report(Struct, frozen=True):
    header: Header
    name: str
    ruleset: str
    session: int | None  # None for all of them
    transcript: list[Item]
    accounts: list[Account]
    contests: list[Dispute]
    amendments: list[Amendment]
    dice: list[Tally]

    @property
    def span(self) -> range:
        return range(self.transcript[0].seq, self.transcript[-1].seq + 1)

    @property
    def adjustments(self) -> list[Item]:
        return [item for item in self.transcript if item.is_adjustment]


def build_report(
    export: Export, session: int | None = None, plugin: Plugin | None = None
) -> Report:
    """Read the whole log even for one session, since a later one may have amended it."""
    reader = export.header.reader
    scribe = Scribe(reader, session, plugin)
    docket, dice, books = Docket(scribe.log), DiceCount(), Books()
    for step in follow(scribe.log, export.entries()):
        scribe.keep_up()
        docket.add(step)
        books.add(step)
        if session in (None, step.after.game.session):
            dice.add(step)
    game, transcript = scribe.log.table.game, scribe.transcript(docket.amendments)
    if not transcript:
        known = "only session 1" if game.session == 1 else f"sessions 1 to {game.session}"
        raise Refusal("unknown_session", f"There is no session {session}: the log has {known}.")
    span = range(transcript[0].seq, transcript[-1].seq + 1)
    return Report(
        export.header,
        scribe.log.table.name,
        game.ruleset,
        session,
        transcript,
        list(books.accounts(reader, span)),
        [each for each in docket.contests.values() if _contest_bears_on(each, span)],
        [each for each in docket.amendments if _amendment_bears_on(each, span)],
        dice.tallies(),
    )


def _contest_bears_on(contest: Dispute, span: range) -> bool:
    answered = contest.answer is not None and contest.answer.seq in span
    return answered or contest.seq in span or contest.entry in span


def _amendment_bears_on(amendment: Amendment, span: range) -> bool:
    reaches = amendment.seq in span or any(each.entry in span for each in amendment.differences)
    return reaches and not amendment.addition
