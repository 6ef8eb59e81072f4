"""Checking an export offline: its chain, its open dice, and its rules decided again.

What cannot be checked is counted, and never held against the log.
"""

from collections.abc import Iterable

from holotable.domain.engine.resolve import Plugin
from holotable.domain.log.entry import Entry
from holotable.domain.log.hash_chain import Damaged
from holotable.domain.log.history import Table
from holotable.projections.export import Export
from holotable.projections.verification.dice import DiceCheck
from holotable.projections.verification.inquiry import Inquiry, Wrong
from holotable.projections.verification.rules import RulesCheck
from holotable.projections.verification.senders import SenderCheck
from holotable.projections.verification.verdict import UNCHECKED, Failure, Verdict

__all__ = ["UNCHECKED", "Failure", "Verdict", "verify", "verify_and_fold"]


def verify(
    export: Export,
    plugin: Plugin | None,
    head: str | None = None,
    sent_ids: Iterable[str] | None = None,
) -> Verdict:
    """`head` is a hash that the reader kept, or its start. `sent_ids` are all her commands' ids."""
    return verify_and_fold(export, plugin, head, sent_ids)[0]


def verify_and_fold(
    export: Export, plugin: Plugin | None, head: str | None, sent_ids: Iterable[str] | None
) -> tuple[Verdict, Table]:
    """The verdict, and the table as far as the log was found sound."""
    inquiry = Inquiry(export.header)
    senders = SenderCheck(inquiry, sent_ids)
    dice, rules = DiceCheck(inquiry, export), RulesCheck(inquiry, plugin)

    def check(entry: Entry) -> None:
        before = inquiry.log.table
        try:
            senders.check(entry, before)
            inquiry.log.append(entry)
            dice.check(entry, before)
            rules.check(entry, before, inquiry.log.history)
        except Wrong as wrong:
            raise Damaged(entry.seq, str(wrong)) from None
        except Exception as error:
            raise Damaged(entry.seq, f"it does not fit the entries before it ({error!r})") from None

    failure = head_entry = None
    try:
        for entry in export.entries():
            check(entry)
            if head and entry.hash.startswith(head):
                head_entry = entry.seq
        senders.check_reader()
    except Damaged as damage:
        failure = Failure(damage.seq, export.line, damage.cause)
    if head and not head_entry and not failure:
        failure = Failure(None, None, "no entry has that head: the log was cut short or rewritten")
    counts, table = inquiry.counts, inquiry.log.table
    verdict = Verdict(
        ok=failure is None,
        failure=failure,
        seat=export.header.seat.name if export.header.seat else None,
        entries=table.seq,
        head=table.head,
        head_entry=head_entry,
        dice_checked=counts["dice"],
        rules_checked=counts["rules"],
        ids_checked=None if sent_ids is None else counts["ids"],
        unchecked={key: counts[key] for key in UNCHECKED if counts[key]},
        other_rules=rules.other_rules,
        differing=[each.entry for each in rules.differences],
        differences=rules.differences,
        reworded=counts["reworded"],
        rolled_back=rules.rolled_back,
        unchecked_entries={key: sorted(inquiry.skipped[key]) for key in UNCHECKED if counts[key]},
    )
    return verdict, table
