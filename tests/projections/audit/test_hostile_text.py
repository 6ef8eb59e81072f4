"""With hostile text in every field, each format keeps the structure that harmless text gives."""

import csv
import io
import re
import unicodedata
from functools import cache
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt
from msgspec.structs import replace

from holotable.projections.audit import FORMATS
from tests.projections.audit.tables import Table

HOSTILE = [
    '</title></style></svg><script>alert(1)</script><img src=x onerror="alert(1)">',
    "\" onmouseover='alert(1)' &lt;b&gt; &#60; <!--",
    "**bold** _it_ `code` ~~out~~ [link](javascript:x) ![i](http://x.test/i) a|b \\",
    "# title\n\n1. one\n- two\n\n    code\n---\n> quote\n[ref]: http://x.test\n#99  gm",
    "1. one",
    "+ one",
    "[/code][/list][url=http://x.test]x[/url][img]http://x.test[/img][b][*]",
    '=HYPERLINK("http://x.test","x")',
    " @SUM(A1);+1+1;\t-2\r=3\n=4",
    "\x1b[2J\x1b]0;title\x07\x9b31m\x08\r\u202edesrever\x00\x85\u2028",
]
PACK = '[pack]\nname = "{}"\nruleset = "d100"\n'


@cache
def report(text):
    """A game in which everything that a user can type is this text."""
    key = re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)  # ids are refused if they hold these
    table = Table(packs=[PACK.format("".join(f"\\u{ord(c):04x}" for c in text))])
    sheet = {"force_power": 60, "force_points": 20, "disciplines": ["shielding"]}
    table.when("add_character", character=key, name=text, sheet=sheet)
    table.when("invite", seat=key, characters=[key])
    table.when("invite", seat=f"{key}2", role="gm")
    table.when("open_scene", scene=key, name=text, characters=[key])
    mine, gm = {"by": key, "character": key}, {"by": f"{key}2"}
    used = table.when("use_power", **mine, power="shield", manner=text, faces=[5])
    table.when("drop", **mine, power="shield")
    table.when("narrate", by=key, text=text)
    rolled = table.roll("d6", [3], by=key, label=text)
    table.when("adjust", **gm, character=key, pool="force_points", change=-1, reason=text)
    table.when("adjust", **gm, character=key, condition=text, reason=text)
    table.when("add_effect", **gm, character=key, name=text, note=text, reason=text)
    table.when("edit_character", **gm, character=key, name=f"{text}2")
    contest = table.when("contest", by=key, entry=rolled.seq, reason=text)
    table.when("dismiss", **gm, contest=contest.seq, reason=text)
    table.when("contest", by=key, entry=used.seq, reason=text)
    edits = [{"type": "void", "entry": used.seq}]
    table.when("amend", **gm, head=table.log.table.head, reason=text, edits=edits)
    built = table.report(seat=f"{key}2")
    return replace(built, name=text, ruleset=text, header=replace(built.header, table=text))


def rendered(text, format):
    return "".join(FORMATS[format].render(report(text)))


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        if tag != "br":
            self.tags.append((tag, [name for name, _ in attributes]))

    def handle_data(self, data):
        self.text += data


def from_markdown(text):
    return Page(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text))


@pytest.fixture(params=HOSTILE, ids=range(len(HOSTILE)))
def hostile(request):
    return request.param


@pytest.mark.parametrize("format", FORMATS)
def test_no_control_character_gets_through(hostile, format):
    text = rendered(hostile, format).replace("\r\n" if format == "csv" else "\n", "")
    assert not [c for c in text if unicodedata.category(c) in ("Cc", "Cf", "Zl", "Zp")]


def test_text_cannot_pose_as_an_entry(hostile):
    def entries(text):
        return re.findall(r"^#\d+", rendered(text, "text"), re.MULTILINE)

    assert entries(hostile) == entries("harmless")


@pytest.mark.parametrize(("format", "parse"), [("html", Page), ("markdown", from_markdown)])
def test_no_element_gets_through_and_the_text_is_kept(hostile, format, parse):
    page, harmless = (parse(rendered(text, format)) for text in (hostile, "harmless"))
    assert page.tags == harmless.tags
    if hostile.isprintable():
        assert page.text.count(hostile) > 30


def test_markdown_makes_no_bare_link_or_mention():
    text = rendered("http://x.test www.x.test @all :smile: $x$", "markdown")
    assert r"http\://x.test www\.x.test \@all \:smile: \$x\$" in text


def test_no_bbcode_gets_through(hostile):
    def tags(text):
        return re.findall(r"\[[^\]]*\]?|[<>]", rendered(text, "bbcode"))

    assert tags(hostile) == tags("harmless")


@pytest.mark.parametrize("delimiter", ",;")
def test_no_formula_gets_through(hostile, delimiter):
    rows = list(csv.reader(io.StringIO(rendered(hostile, "csv")), delimiter=delimiter))
    assert len(rows) == len(rendered("harmless", "csv").splitlines())
    cells = [cell.strip() for row in rows for cell in row]
    assert not [c for c in cells if c.startswith(tuple("=+-@")) and not c[1:].isdigit()]


def test_the_page_stands_alone():
    html = rendered("harmless", "html")
    tags = Page(html).tags
    assert sum(tag == "svg" for tag, _ in tags) == 3  # her pool, her d6 and her entered d100
    assert not {"script", "link", "img", "iframe"} & {tag for tag, _ in tags}
    assert not re.search(r'url\(|@import|src=|href="[^#]', html)
