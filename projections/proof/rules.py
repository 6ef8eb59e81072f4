"""Whether the rules give one entry its result."""

from collections.abc import Collection, Iterable, Mapping
from typing import Literal

from msgspec import Struct

from holotable.domain.engine.resolve import Plugin
from holotable.domain.log.entry import Entry
from holotable.domain.log.history import History
from holotable.domain.refusal import Refusal
from holotable.domain.state.audience import GM, Seat, may_see
from holotable.projections.export import header_for
from holotable.projections.verification.inquiry import Inquiry, Wrong
from holotable.projections.verification.rules import RulesCheck
from holotable.projections.verification.verdict import Differing, Verdict

Outcome = Literal["same", "wrong", "older", "hidden_commands", "hidden_inputs", "other_rules"]


class Judgement(Struct, frozen=True):
    outcome: Outcome
    cause: str = ""  # of a difference


def judge_verified(verdict: Verdict, story: list[Entry]) -> Judgement:
    """What a verification of the whole log found of an entry, and of its latest amendment."""
    return _judgement(story, verdict.unchecked_entries, verdict.differences)


def judge_stored(plugin: Plugin, history: History, seat: Seat, story: list[Entry]) -> Judgement:
    """Decide again only an entry and its latest amendment, in the game as it then stood.

    This reads the whole game, so only the GM is told the cause of a difference.
    """
    seq = story[0].seq
    if seq > 1 and story[0].intent is None:
        return Judgement("hidden_commands")
    inquiry = Inquiry(header_for("", history.table))
    check = RulesCheck(inquiry, plugin)
    try:
        for each in sorted({seq, story[-1].seq}):
            then = History(history.log, history.as_played(each))
            only = None if each == seq else seq
            check.check(history.entry(each), history.as_played(each - 1), then, only)
    except (Wrong, Refusal) as wrong:
        found = Judgement("wrong", str(wrong))
    else:
        found = _judgement(story, inquiry.skipped, check.differences)
    return found if may_see(seat, GM) else Judgement(found.outcome)


def _judgement(
    story: list[Entry], skipped: Mapping[str, Collection[int]], differences: Iterable[Differing]
) -> Judgement:
    judged = story[0].seq, story[-1].seq
    for difference in differences:
        if difference.entry in judged:
            return Judgement("older", difference.cause)
    gaps: tuple[Outcome, ...] = "other_rules", "hidden_commands", "hidden_inputs"
    found = (gap for seq in judged for gap in gaps if seq in skipped.get(gap, ()))
    return Judgement(next(found, "same"))
