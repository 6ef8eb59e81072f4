"""Pasted text without its markup. One text may mix Markdown, BBCode, wiki text and HTML."""

import html
import re
import unicodedata
from typing import NamedTuple

_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2212", "-")
    | dict.fromkeys("\u2018\u2019\u02bc", "'")
    | dict.fromkeys("\u201c\u201d\u201e", '"')
    | {"\ufb00": "ff", "\ufb01": "fi", "\ufb02": "fl", "\ufb03": "ffi", "\ufb04": "ffl"}
    | {chr(0xFEE0 + code): chr(code) for code in range(0x21, 0x7F)}  # full-width ASCII
)
_INVISIBLE = re.compile(
    r"[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069"
    r"\ud800-\udfff\ufeff]"
)
_TAGS = (
    "a|b|big|blockquote|center|code|colou?r|div|em|font|h[1-6]|hr|i|indent|left|list|ol|pre|quote"
    "|right|size|small|span|spoiler|strong|sub|sup|table|tbody|thead|u|ul|url"
)
# Each is applied to the whole text, in this order.
_MARKUP = [
    (re.compile(pattern, re.IGNORECASE), plain)
    for pattern, plain in (
        (r"\x1b\[[0-9;]{0,20}m", ""),  # a terminal's colours
        (r"\[img[^\]\n]{0,200}\][^\[\n]{0,500}\[/img\]|!\[[^\]\n]{0,200}\]\([^)\n]{0,500}\)", ""),
        (r"\[([^\[\]\n]{1,200})\]\((?:https?:|[/#])[^)\n]{0,500}\)", r"\1"),
        (r"\[\[(?:[^|\[\]\n]{0,200}\|)?([^\[\]\n]{1,200})\]\]", r"\1"),
        (r"[<\[]h[1-6](?: [^<>\n]{0,300})?[>\]]", "\n# "),
        (r"\[\*\]|[<\[]li(?: [^<>\n]{0,300})?[>\]]", "\n- "),
        (r"[<\[](?:br ?/?|/p|/div|/tr|/[ou]l|/list|/h[1-6])[>\]]\n?", "\n"),
        (r"[<\[]/t[dh][>\]]\n?", " | "),
        (rf"[<\[]/?(?:{_TAGS}|p|li|t[rdh])(?:=[^<>\[\]\n]{{0,300}})?[>\]]", ""),
        (rf"<(?:{_TAGS}|p|t[rdh]|img) [^<>\n]{{0,500}}>", ""),
    )
]
_QUOTING = re.compile(r"^(?: {0,3}> ?)+")
_BULLET = re.compile(r"(?:[-*+]\s+|-(?=[^\W\d])|[•·▪●◦]\s*|\d{1,2}[.)]\s+)")
_HEADING = re.compile(r"#{1,6}\s|={2,6}(?=[^=])")
_RULE = re.compile(r"[-=_*~|: ]{3,}|(?:```|~~~)\w*")
_LEAD = re.compile(r"\*\*([^*]{1,200})\*\*")
_EMPHASIS = re.compile(r"[*`]+|'{2,}|(?<!\w)_+|(?<!_)_+(?!\w)|\\(?=\W|$)")


class Line(NamedTuple):
    text: str  # empty for a blank line or a rule; the cells of a table's row are parted by " | "
    indent: int = 0
    heading: bool = False
    bullet: bool = False
    lead: str = ""  # the words in bold with which it opens


def plain_lines(text: str) -> list[Line]:
    text = "\n".join(text.splitlines())
    for pattern, plain in _MARKUP:
        text = pattern.sub(plain, text)
    # A number too long for `unescape` is no character's, so it is left as it was typed.
    text = re.sub(r"&#?\w{1,10};", lambda entity: html.unescape(entity[0]), text)
    text = _INVISIBLE.sub("", unicodedata.normalize("NFC", text).translate(_TYPOGRAPHY))
    return [_line(each) for each in text.split("\n")]


def _line(raw: str) -> Line:
    raw = _QUOTING.sub("", raw)
    text = raw.strip()
    indent = len(raw[: raw.index(text)].expandtabs(4))
    if _RULE.fullmatch(text):
        return Line("")
    if heading := _HEADING.match(text):
        text = text.strip("#=").strip()
    if bullet := _BULLET.match(text):
        text = text[bullet.end() :]
    lead = bold[1].strip() if (bold := _LEAD.match(text)) else ""
    cells = (" ".join(cell.split()) for cell in re.split(r"[|\t]", _EMPHASIS.sub("", text)))
    return Line(" | ".join(filter(None, cells)), indent, bool(heading), bool(bullet), lead)
