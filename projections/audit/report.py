"""The facts of an audit, in no particular format. Its text is users' text, not yet escaped."""

from collections import defaultdict

from msgspec import Struct

from holotable.domain.command import Consequence
from holotable.domain.commands.characters import EditCharacter
from holotable.domain.commands.house_rules import LoadPack, SetOptions
from holotable.domain.memory_log import MemoryLog
from holotable.domain.moves import Referee
from holotable.domain.refusal import Refusal
from holotable.domain.vocabulary import CORE_COMMANDS
from holotable.projections.audit.accounts import Account, Books
from holotable.projections.audit.disputes import Amendment, Dispute, Docket
from holotable.projections.audit.fairness import DiceCount, Tally
from holotable.projections.cards import Card, cards
from holotable.projections.export import Export, Header
from holotable.projections.narration import command_in_words
from holotable.projections.steps import follow

_BY_HAND = (Consequence, EditCharacter, SetOptions, LoadPack)


class Item(Struct, frozen=True):
    """An entry of the transcript."""

    card: Card
    amended_by: list[Amendment]
    is_adjustment: bool  # whether the GM changed something by hand

    @property
    def sheet_edit(self) -> str | None:
        """What the GM wrote on a sheet, which the entry's own lines do not spell out."""
        command = self.card.corrected or self.card.command
        edited = command and command["type"] == EditCharacter.tag()
        return command_in_words(command) if command and edited else None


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
        return range(self.transcript[0].card.seq, self.transcript[-1].card.seq + 1)

    @property
    def adjustments(self) -> list[Item]:
        return [item for item in self.transcript if item.is_adjustment]


def build_report(
    export: Export, session: int | None = None, referee: Referee | None = None
) -> Report:
    """Read the whole log even for one session, since a later one may have amended it."""
    log, docket, dice, books = MemoryLog(), Docket(), DiceCount(), Books()
    covered = []
    for step in follow(log, export.entries()):
        docket.add(step)
        books.add(step)
        if session in (None, step.after.game.session):
            dice.add(step)
            covered.append(step.entry.seq)
    game, reader = log.table.game, export.header.reader
    if not covered:
        known = "only session 1" if game.session == 1 else f"sessions 1 to {game.session}"
        raise Refusal("unknown_session", f"There is no session {session}: the log has {known}.")
    span = range(covered[0], covered[-1] + 1)

    amended_by = defaultdict(list)
    for amendment in docket.amendments:
        for difference in amendment.differences:
            amended_by[difference.entry].append(amendment)
    commands = referee.commands.values() if referee else CORE_COMMANDS
    by_hand = {command.tag() for command in commands if issubclass(command, _BY_HAND)}
    transcript = []
    for card in cards(log.history, span.start - 1, span[-1], reader):
        is_adjustment = card.command is not None and card.command["type"] in by_hand
        transcript.append(Item(card, amended_by.get(card.seq, []), is_adjustment))
        export.progress(len(transcript), len(span))

    return Report(
        export.header,
        game.name,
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
