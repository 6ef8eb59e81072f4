"""The report as one HTML file, which runs no script and fetches nothing."""

from collections.abc import Iterable, Iterator

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from holotable.domain.validation.names import slug
from holotable.projections.audit import blocks, charts
from holotable.projections.audit.document import document
from holotable.projections.audit.marked_up import around_the_post
from holotable.projections.audit.report import Report
from holotable.projections.transcript.phrases import count, title
from holotable.projections.views.history import Card

_PIECES_AT_ONCE = 200

_TEMPLATES = Environment(
    loader=PackageLoader("holotable.projections.audit", ""),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.filters |= {
    "text": lambda text: Markup("<br>").join(blocks.lines_of(text)),  # it escapes each line
    "one_line": blocks.one_line,
    "grouped": "{:,}".format,
    "as_title": title,
    "slug": slug,
}
_TEMPLATES.tests |= {"instance": isinstance}
_TEMPLATES.globals |= {
    "blocks": blocks,
    "count": count,
    "frame": charts,
    "pool_chart": charts.pool_chart,
    "dice_chart": charts.dice_chart,
}


def scene_as_html(table: str, scene: str, cards: Iterable[Card]) -> Iterator[str]:
    page = _TEMPLATES.get_template("templates/scene.html")
    stream = page.stream(table=table, scene=scene, cards=cards, around_the_post=around_the_post)
    stream.enable_buffering(_PIECES_AT_ONCE)
    return stream


def as_html(report: Report) -> Iterator[str]:
    page = _TEMPLATES.get_template("templates/page.html")
    stream = page.stream(document=document(report), span=report.span)
    stream.enable_buffering(_PIECES_AT_ONCE)
    return stream
