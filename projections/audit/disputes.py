"""Every contest with its outcome, and every amendment with what it changed."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from holotable.domain.edits import Add
from holotable.domain.events.administration import Amended, ContestClosed, Contested, Edited
from holotable.domain.log.history import AmendedEntry, History, Log
from holotable.domain.log.transitions import Transition
from holotable.projections.transcript.edits import remedy_in_words
from holotable.projections.transcript.lines import edits_a_sheet, narrate
from holotable.projections.transcript.stage import Stage
from holotable.projections.views.history import news


class Answer(Struct, frozen=True):
    seq: int
    seat: str
    upheld: bool
    reason: str


class Dispute(Struct, frozen=True):
    seq: int
    seat: str
    at: str
    entry: int
    reason: str
    answer: Answer | None = None
    proposal: str = ""  # its remedy, in words

    @property
    def outcome(self) -> str:
        if self.answer is None:
            return "open"
        return "upheld" if self.answer.upheld else "dismissed"


class Difference(Struct, frozen=True):
    """The lines of an earlier entry that an amendment took away, and those that it put in."""

    entry: int
    was: list[str]
    now: list[str]


class Amendment(Struct, frozen=True):
    seq: int
    seat: str
    at: str
    reason: str | None  # None if the reader may not see it
    edits: list[str]
    differences: list[Difference]
    addition: bool  # a player's late part in an entry, which is ordinary play


class Docket:
    """Follows a log, noting each dispute and amendment as it comes."""

    def __init__(self, log: Log) -> None:
        self._log = log
        self.contests: dict[int, Dispute] = {}
        self.amendments: list[Amendment] = []

    def add(self, transition: Transition) -> None:
        entry, stamp, events = transition.entry, transition.entry.stamp, transition.entry.events
        reason = next((event.reason for event in events if isinstance(event, Amended)), None)
        for event in events:
            if isinstance(event, Contested):
                raised = event.contest
                stage = Stage(transition.before.game, running=False, earlier=None)
                proposal = remedy_in_words(raised.remedy, stage) if raised.remedy else ""
                self.contests[raised.id] = Dispute(
                    raised.id, raised.seat, stamp.at, raised.entry, raised.reason, proposal=proposal
                )
            elif isinstance(event, ContestClosed) and (dispute := self.contests.get(event.contest)):
                answer = Answer(entry.seq, stamp.seat, event.upheld, event.reason or reason or "")
                self.contests[event.contest] = replace(dispute, answer=answer)
        edits = [event for event in events if isinstance(event, Edited)]
        differences = list(_differences(self._log, transition))
        if edits or differences:
            addition = not stamp.gm or any(isinstance(each.edit, Add) for each in edits)
            said = narrate(edits, transition.before.game, running=False)
            self.amendments.append(
                Amendment(entry.seq, stamp.seat, stamp.at, reason, said, differences, addition)
            )


def _differences(log: Log, transition: Transition) -> Iterator[Difference]:
    for old, new in transition.revised:
        was = _lines(old, History(log, transition.before))
        now = _lines(new, History(log, transition.after))
        if was != now:
            gone = [line for line in was if line not in now]
            yield Difference(old.entry.seq, gone, [line for line in now if line not in was])


def _lines(played: AmendedEntry, history: History) -> list[str]:
    events = news(played.events)
    earlier = history.as_amended(played.entry.seq - 1).game if edits_a_sheet(events) else None
    return narrate(events, history.table.game, running=False, earlier=earlier)
