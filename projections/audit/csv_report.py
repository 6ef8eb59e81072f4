"""The report as one CSV table, with a row for each fact. Filter on `section` to read it."""

import csv
import io
import re
from collections.abc import Iterator

from holotable.projections.audit.blocks import one_line
from holotable.projections.audit.document import explain, remarks_on
from holotable.projections.audit.report import Report
from holotable.projections.audit.transcript import Item
from holotable.projections.views.ledger import Undone

Fact = dict[str, str | int | float | None]

COLUMNS = (
    *("section", "session", "entry", "at", "seat", "status", "text", "about_entry"),
    *("character", "pool", "change", "held", "value"),
    *("sides", "source", "face_from", "face_to", "count", "expected", "average", "p"),
)

# Where a formula could start: in a cell, or after a semicolon, at which some locales split cells.
_FORMULA = re.compile(r'(^|;)(?=[\s"\u200b\ufeff]*[-=+@\uff0d\uff1d\uff0b\uff20])')


def as_csv(report: Report) -> Iterator[str]:
    span, row = report.span, io.StringIO()
    writer = csv.DictWriter(row, COLUMNS)
    writer.writeheader()
    for fact in _facts(report):
        if isinstance(entry := fact.get("entry"), int) and entry in span:
            item = report.transcript[entry - span.start]
            fact = {"session": item.session, "at": item.at, **fact}
        writer.writerow({key: _cell(each) for key, each in fact.items()})
        yield row.getvalue()
        row.seek(0)
        row.truncate()


def _cell(value: str | float | None) -> str | float | None:
    return _FORMULA.sub(r"\1'", one_line(value)) if isinstance(value, str) else value


def _facts(report: Report) -> Iterator[Fact]:
    header = report.header
    about = {"name": report.name, "ruleset": report.ruleset, "head": header.head}
    for status, text in about.items():
        yield {"section": "table", "seat": header.reader.name, "status": status, "text": text}
    for item in report.transcript:
        yield from _said("transcript", item)
    yield from _disputes(report)
    for item in report.adjustments:
        yield from _said("adjustment", item)
    yield from _ledgers(report)
    yield from _dice(report)


def _said(section: str, item: Item) -> Iterator[Fact]:
    where: Fact = {"section": section, "entry": item.seq, "seat": item.seat}
    for remark in remarks_on(item):
        status = item.status if remark.current else remark.label
        yield {**where, "status": status, "text": remark.text}


def _disputes(report: Report) -> Iterator[Fact]:
    for contest in report.contests:
        where: Fact = {"section": "contest", "about_entry": contest.entry}
        raised: Fact = {"entry": contest.seq, "at": contest.at, "seat": contest.seat}
        status = "raised" if contest.answer else "open"
        yield {**where, **raised, "status": status, "text": contest.reason}
        if answer := contest.answer:
            where |= {"entry": answer.seq, "seat": answer.seat}
            yield {**where, "status": contest.outcome, "text": answer.reason}
    for each in report.amendments:
        where = {"section": "amendment", "entry": each.seq, "at": each.at, "seat": each.seat}
        yield {**where, "status": "reason", "text": each.reason}
        yield from ({**where, "status": "edit", "text": edit} for edit in each.edits)
        for difference in each.differences:
            where["about_entry"] = difference.entry
            yield from ({**where, "status": "was", "text": line} for line in difference.was)
            yield from ({**where, "status": "now", "text": line} for line in difference.now)


def _ledgers(report: Report) -> Iterator[Fact]:
    for account in report.accounts:
        where: Fact = {"section": "ledger", "character": account.character, "pool": account.pool}
        if (opening := account.opening) is not None:
            yield {**where, "status": "brought forward", "change": opening, "value": opening}
        for each in account.in_order:
            where |= {"entry": each.entry, "text": explain(each)}
            if isinstance(each, Undone):
                # The amount stays out of the `change` column, so that the column sums to the pool.
                yield {**where, "status": "taken back", "text": f"{explain(each)}: {each.change:+}"}
            else:
                amounts = {"change": each.change, "held": each.held, "value": each.value}
                yield {**where, "seat": each.seat, "status": "stands", **amounts}


def _dice(report: Report) -> Iterator[Fact]:
    for tally in report.dice:
        whose: Fact = {"seat": tally.seat, "sides": tally.sides, "source": tally.source}
        figures = {"count": tally.dice, "average": round(tally.average, 4), "p": tally.p}
        yield {"section": "dice", **whose, "status": tally.verdict, **figures}
        for band in tally.bands:
            faces = {"face_from": band.low, "face_to": band.high, "count": band.count}
            yield {"section": "faces", **whose, **faces, "expected": round(band.expected, 4)}
