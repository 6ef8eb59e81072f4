"""The report as one HTML file, which runs no script and fetches nothing."""

from collections.abc import Iterable, Iterator
from html import escape
from importlib.resources import files

from holotable.domain.validation.names import slug
from holotable.projections.audit.accounts import Account
from holotable.projections.audit.blocks import (
    Block,
    DiceCharts,
    Grid,
    Heading,
    Paragraph,
    PoolCharts,
    Post,
    Remark,
    Thread,
    lines_of,
    one_line,
)
from holotable.projections.audit.charts import dice_chart, pool_chart
from holotable.projections.audit.document import document
from holotable.projections.audit.fairness import Tally
from holotable.projections.audit.report import Report
from holotable.projections.transcript.phrases import count, title

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'"


def as_html(report: Report) -> Iterator[str]:
    whole = document(report)
    style = files(__package__).joinpath("page.css").read_text("utf-8")
    figures = "".join(f"<li><b>{number:,}</b> {what}</li>" for number, what in whole.figures)
    links = "".join(f'<a href="#{slug(each.title)}">{each.title}</a>' for each in whole.sections)
    yield f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<title>{escape(one_line(whole.title))} · Holotable audit</title>
<style>
{style}</style>
</head>
<body>
<header>
<p class="kicker">Holotable audit</p>
<h1>{_text(whole.title)}</h1>
<p>{_text(whole.subtitle)}</p>
<ul class="figures">{figures}</ul>
</header>
<nav aria-label="Sections">{links}</nav>
<main>
"""
    for section in whole.sections:
        yield f'<section id="{slug(section.title)}">\n<h2>{section.title}</h2>\n'
        yield from (f"{line}\n" for block in section.blocks for line in _block(block, report.span))
        yield "</section>\n"
    yield "</main>\n</body>\n</html>\n"


def _text(text: str) -> str:
    return "<br>".join(map(escape, lines_of(text)))


def _block(block: Block, span: range) -> Iterator[str]:
    match block:
        case Heading(text):
            yield f"<h3>{_text(text)}</h3>"
        case Paragraph(text):
            yield f"<p>{_text(text)}</p>"
        case Grid():
            yield from _grid(block)
        case Thread(posts, home):
            yield '<ol class="thread">'
            yield from (_post(post, home, span) for post in posts)
            yield "</ol>"
        case PoolCharts(accounts, entries):
            key = "Points left after each entry. A dotted line is a change that was taken back."
            yield _gallery((_pool(account, entries) for account in accounts), key)
        case DiceCharts(tallies):
            key = "How often each face came up. The dashed line is what fair dice would average."
            yield _gallery(map(_dice, tallies), key)


def _grid(grid: Grid) -> Iterator[str]:
    def cells(tag: str, texts: Iterable[str]) -> str:
        kinds = (' class="number"' if n in grid.numeric else "" for n in range(len(grid.columns)))
        return "".join(
            f"<{tag}{kind}>{_text(text)}</{tag}>" for kind, text in zip(kinds, texts, strict=True)
        )

    head = f"<thead><tr>{cells('th', grid.columns)}</tr></thead>"
    yield f'<div class="grid" tabindex="0"><table>{head}<tbody>'
    for row in grid.rows:
        yield ('<tr class="struck">' if row.struck else "<tr>") + f"{cells('td', row.cells)}</tr>"
    yield "</tbody></table></div>"


def _post(post: Post, home: bool, span: range) -> str:
    anchor = f' id="entry-{post.seq}"' if home else ""
    link = f' href="#entry-{post.seq}"' if post.seq in span else ""
    marks = "".join(map(_mark, post.marks))
    return (
        f'<li class="{post.tone}"{anchor}><a class="seq"{link}>{post.seq}</a>'
        f'<div class="by"><b>{_text(post.seat)}</b> <time>{_text(post.when)}</time>{marks}</div>'
        f'<div class="said">{"".join(map(_remark, post.remarks))}</div></li>'
    )


def _remark(remark: Remark) -> str:
    label = f"<small>{remark.label}</small> " if remark.label else ""
    tag = "s" if remark.struck else "span"
    return f"<p>{label}<{tag}>{_text(remark.text)}</{tag}></p>"


def _mark(mark: str) -> str:
    return f' <span class="mark {slug(mark)}">{mark}</span>'


def _gallery(figures: Iterable[str], key: str) -> str:
    return '<div class="charts">\n' + "\n".join(figures) + f'\n</div>\n<p class="key">{key}</p>'


def _figure(name: str, detail: str, aside: str, chart: str) -> str:
    caption = f"<span><b>{_text(name)}</b><small>{_text(detail)}</small></span>{aside}"
    return f"<figure><figcaption>{caption}</figcaption>{chart}</figure>"


def _pool(account: Account, span: range) -> str:
    closing = f"<strong>{account.closing:,}</strong>"
    return _figure(account.character, title(account.pool), closing, pool_chart(account, span))


def _dice(tally: Tally) -> str:
    detail = f"d{tally.sides} · {count(tally.dice, f'{tally.source} die', f'{tally.source} dice')}"
    return _figure(tally.seat, detail, _mark(tally.verdict), dice_chart(tally))
