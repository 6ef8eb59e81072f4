"""A report in words, as sections that any format can set."""

from collections.abc import Iterator
from itertools import groupby

from holotable.projections.audit.accounts import Account
from holotable.projections.audit.blocks import (
    Block,
    DiceCharts,
    Document,
    Grid,
    Heading,
    Paragraph,
    PoolCharts,
    Post,
    Remark,
    Row,
    Section,
    Thread,
)
from holotable.projections.audit.chi_square import ENOUGH
from holotable.projections.audit.disputes import Amendment, Dispute
from holotable.projections.audit.fairness import LEVEL, Tally
from holotable.projections.audit.report import Report
from holotable.projections.audit.transcript import Item
from holotable.projections.transcript.phrases import count, title
from holotable.projections.views.ledger import Line, Undone


def document(report: Report) -> Document:
    """It can be set once: the long sections are put into words only as they are read."""
    first, last = report.transcript[0], report.transcript[-1]
    sessions = "All sessions" if first.session != last.session else f"Session {first.session}"
    days = " to ".join(dict.fromkeys([first.at[:10], last.at[:10]]))
    seat = report.header.seat
    view = f"as {seat.name} may see it" if seat else "the whole log, secrets included"
    figures = [
        (len(report.transcript), "entry", "entries"),
        (sum(tally.dice for tally in report.dice), "die", "dice"),
        (len(report.contests), "contest", "contests"),
        (len(report.amendments), "amendment", "amendments"),
        (len(report.adjustments), "GM adjustment", "GM adjustments"),
    ]
    return Document(
        report.name,
        f"{sessions} · {report.ruleset} · {days} · {view}",
        [(number, one if number == 1 else many) for number, one, many in figures],
        [
            Section("Contests", _thread([_contest(each) for each in report.contests])),
            Section("Amendments", _thread([_amendment(each) for each in report.amendments])),
            Section("GM adjustments", _thread([_post(each) for each in report.adjustments])),
            Section("Dice", _dice(report)),
            Section("Ledgers", _ledgers(report)),
            Section("Transcript", _transcript(report)),
            Section("Source", _source(report)),
        ],
    )


def remarks_on(item: Item) -> list[Remark]:
    """What the entry said at the time, if that has changed, and what it says now."""
    remarks = [Remark(line, "as played", struck=True) for line in item.as_played or ()]
    label = "" if item.as_played is None else "now"
    remarks += [Remark(line, label, current=True) for line in item.lines]
    for each in (each for each in item.amended_by if each.seq != item.voided_in):
        why = f": {each.reason}" if each.reason else "."
        label = "added to" if each.addition else "amended"
        remarks.append(Remark(f"By {each.seat} in entry {each.seq}{why}", label))
    return remarks


def _when(at: str) -> str:
    return f"{at[:10]} {at[11:16]}"


def _thread(posts: list[Post]) -> list[Block]:
    return [Thread(posts) if posts else Paragraph("None.")]


def _contest(contest: Dispute) -> Post:
    remarks = [Remark(contest.reason, f"entry {contest.entry}")]
    if contest.proposal:
        remarks.append(Remark(contest.proposal, "proposed"))
    if answer := contest.answer:
        why = f": {answer.reason}" if answer.reason else "."
        remarks.append(Remark(f"By {answer.seat} in entry {answer.seq}{why}", contest.outcome))
    return Post(contest.seq, contest.seat, _when(contest.at), remarks, (contest.outcome,))


def _amendment(amendment: Amendment) -> Post:
    remarks = [Remark(amendment.reason or "(Hidden from this seat.)", "reason")]
    remarks += [Remark(edit, "edit") for edit in amendment.edits]
    for each in amendment.differences:
        remarks += [Remark(line, f"{each.entry} was", struck=True) for line in each.was]
        remarks += [Remark(line, f"{each.entry} now") for line in each.now]
    return Post(amendment.seq, amendment.seat, _when(amendment.at), remarks)


def _post(item: Item) -> Post:
    private = ("private",) if item.private else ()
    said = item.seq, item.seat, _when(item.at), remarks_on(item)
    if item.status != "stands":
        return Post(*said, (item.status, *private), "gone")
    if any(not each.addition for each in item.amended_by):
        return Post(*said, ("amended", *private), "changed")
    return Post(*said, private)


def _transcript(report: Report) -> Iterator[Block]:
    for session, items in groupby(report.transcript, lambda item: item.session):
        yield Heading(f"Session {session}")
        yield Thread(map(_post, list(items)), home=True)


def _ledgers(report: Report) -> Iterator[Block]:
    if not report.accounts:
        yield Paragraph("No pool changed.")
        return
    yield Paragraph("Every change to every pool, as amended. Points held cannot be spent.")
    yield PoolCharts(report.accounts, report.span)
    for account in report.accounts:
        yield Heading(f"{account.character}: {title(account.pool)}")
        columns = ("Entry", "Change", "Left", "Seat", "Why")
        yield Grid(columns, list(_ledger_rows(account)), numeric=(0, 1, 2))


def _ledger_rows(account: Account) -> Iterator[Row]:
    if account.opening is not None:
        yield Row(("", "", str(account.opening), "", "Brought forward"))
    for each in account.in_order:
        entry, change = str(each.entry), f"{each.change:+}"
        if isinstance(each, Undone):
            yield Row((entry, f"({change})", "", "", explain(each)), struck=True)
        else:
            yield Row((entry, change, str(each.value), each.seat, explain(each)))


def explain(change: Line | Undone) -> str:
    if isinstance(change, Undone):
        why = f": {change.reason}" if change.reason else ""
        return f"{change.why} (taken back in entry {change.amendment}{why})"
    held = f" ({'held' if change.held > 0 else 'released'})" if change.held else ""
    amended = f" (as revised in entry {change.amendment})" if change.amendment else ""
    return f"{change.why}{held}{amended}"


def _dice(report: Report) -> Iterator[Block]:
    tallies = report.dice
    if not tallies:
        yield Paragraph("None were rolled.")
        return
    seat = report.header.seat
    yield Paragraph(
        "Every die that was drawn is counted once, even if its roll was voided or rerolled. "
        "A character's dice count for the player. Entered dice are physical ones that a seat "
        "typed in, and nobody can check those."
        + (
            " Rolls that were hidden from this seat are left out."
            if seat and not seat.is_gm
            else ""
        )
    )
    yield DiceCharts(tallies)
    columns = ("Seat", "Die", "Source", "Dice", "Average", "Fair", "p", "Verdict")
    yield Grid(columns, [_dice_row(tally) for tally in tallies], numeric=(3, 4, 5, 6))
    yield from map(Paragraph, _cautions(tallies))
    for sides in sorted({tally.sides for tally in tallies}):
        alike = [tally for tally in tallies if tally.sides == sides]
        columns_by_face = ("Seat", "Source", *(band.label for band in alike[0].bands))
        rows = [Row((t.seat, t.source, *(str(band.count) for band in t.bands))) for t in alike]
        yield Heading(f"Faces of the d{sides}")
        yield Grid(columns_by_face, rows, numeric=tuple(range(2, len(columns_by_face))))


def _dice_row(tally: Tally) -> Row:
    p = "n/a" if tally.p is None else "<0.001" if tally.p < 0.001 else f"{tally.p:.3f}"
    averages = f"{tally.average:.2f}", f"{tally.fair_average:.2f}"
    die = f"d{tally.sides}"
    return Row((tally.seat, die, tally.source, f"{tally.dice:,}", *averages, p, tally.verdict))


def _cautions(tallies: list[Tally]) -> Iterator[str]:
    yield (
        "p is how often fair dice would fall at least this unevenly (Pearson's chi-square test, "
        "exact for small samples). It is not the chance that the dice are fair."
    )
    yield (
        f"Small samples say little. With fewer than {ENOUGH} dice for each face or band, only a "
        "gross bias could show, and a slight one takes thousands. Dice that look fair have not "
        "been proved fair."
    )
    if len(tallies) > 1:
        yield (
            f"This report makes {count(len(tallies), 'comparison')}, and fair dice give a p under "
            f"{LEVEL} in up to one of {1 / LEVEL:.0f}. So a row is called unusual only under "
            f"{LEVEL / len(tallies):.2g}, which is {LEVEL} shared among them."
        )
    if any(tally.verdict == "unusual" for tally in tallies):
        yield (
            f"Unusual is a reason to look, not a finding: up to one report in {1 / LEVEL:.0f} on "
            "fair dice has such a row. For the server's open dice, holotable verify settles it."
        )


def _source(report: Report) -> Iterator[Block]:
    header = report.header
    yield Paragraph(
        f"Made from an export of table {header.table}, whose chain holds from entry 1 to entry "
        f"{header.entries:,}. Times are UTC. To check its dice and rules too, run holotable verify "
        "on the export."
    )
    yield Paragraph(f"Head: {header.head}")
