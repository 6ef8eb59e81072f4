"""From lines to fields: each label that a stat block may use, with the text that follows it."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, permutations
from typing import NamedTuple

from holotable.domain.api import Line
from holotable.domain.rulesets.d6.sheets.gear_text import CODE
from holotable.domain.rulesets.d6.stat_blocks.phrases import masked

ALL = "all_attributes"
UNLABELLED = ""

_ATTRIBUTES = {
    "dexterity": "dex(?:terity)?",
    "knowledge": "kno(?:w|wl|wledge)?|knw",
    "mechanical": "mec(?:h|hanical)?",
    "perception": "per(?:c|ception)?",
    "strength": "(?<!body )str(?:ength)?",
    "technical": "tec(?:h|hnical)?",
    ALL: "all (?:other |remaining )?(?:attributes|stats|others)(?: and skills)?(?: are| at)?",
}
# These need no colon before their number.
_NUMBERS = {
    "move": "move(?:ment)?",
    "force_points": "force (?:points?|pts)|fps?",
    "character_points": "char(?:acter|\\.)? (?:points?|pts)|cps?",
    "dark_side_points": "dark ?side(?: points?| pts)?|dsps?",
    "credits": "credits|cash|money",
}
_FORCE_SKILL = "(?:control|sense|alter)"
# These need a colon, unless they stand alone as a heading.
_WORDS = {
    "name": "(?:character )?name",
    "type": "(?:template )?type|template|occupation",
    "species": "(?:species|race)(?: ?/ ?(?:gender|sex))?",
    "skills": "(?:force )?skills?|speciali[sz]ations?|(?:game )?stat(?:istic)?s"
    "|attributes(?: (?:and|&) skills)?",
    "powers": rf"(?:known |force )?powers(?: known)?(?: ?\([^()]*\))?"
    f"|{_FORCE_SKILL}(?:(?:,? and |,? & |, |/| ?\\+ ?){_FORCE_SKILL}){{0,2}}(?: powers?)?",
    "abilities": "special abilit(?:y|ies)|abilities|special(?: skills)?|story factors|attacks?",
    "gear": "equipment|gear|possessions|inventory|carries",
    "fittings": "equipped with",
    "weapons": "weapons?",
    "armour": "armou?r",
    "description": "capsule|(?:physical )?description|background|appearance|personality"
    "|objectives?|(?:a )?quote|history|notes?",
    "detail": "gender|sex|age|height|weight|size|scale|orneriness|homeworld|affiliation|source|cost"
    "|attribute dice|(?:hair|eye|skin) colou?r",
    "craft": "craft",
}
_NUMBER = r"(?=[0-9][0-9,]{0,12}(?![0-9,]*[dD]\b))"
_DASH = " - | ?\u2014 ?"
_PATTERNS = {
    **{k: rf"(?:{p})\.? ?[:=|\u2014]? ?(?:- )?(?=\(?{CODE})" for k, p in _ATTRIBUTES.items()},
    **{k: rf"(?:{p})(?: ?[:=|] ?|(?:{_DASH}| ){_NUMBER})" for k, p in _NUMBERS.items()},
    "sensitive": r"(?:this character is )?(?P<denied>not )?force[- ]?sensitive ?[?:|=]{0,2}",
    **{k: rf"(?:{p})(?: ?[:|]|$)" for k, p in _WORDS.items()},
}
_LABEL = re.compile(
    r"(?<![\w'-])(?<![a-z]/)(?:" + "|".join(f"(?P<{k}>{p})" for k, p in _PATTERNS.items()) + ")",
    re.IGNORECASE,
)
# These may follow any word, as they do when a whole block is on one line.
_UNMISTAKABLE = {*_ATTRIBUTES, *_NUMBERS, "type", "species", "gear", "fittings", "description"}
_LAST_WORD = re.compile(r"(?<![\w+])[^\W\d]+ $")
_ATTRIBUTE_NAME = re.compile("|".join(_ATTRIBUTES.values()), re.IGNORECASE)
_STARTS_WITH_CODE = re.compile(rf" ?\+?{CODE}")
_ENDS_WITH_CODE = re.compile(rf"{CODE}$")
_CELL_OF_DICE = re.compile(rf" \| (?=\+?{CODE}|\+[0-9])")
_SEVERAL_POINTS = re.compile(
    r"\b((?:CP|FP|DSP)(?:/(?:CP|FP|DSP)){1,2}):? ([0-9]+(?: ?/ ?[0-9]+){1,2})", re.IGNORECASE
)
_CAPTION = re.compile("|".join([*_NUMBERS.values(), "force[- ]sensitive"]), re.IGNORECASE)
_VALUE = re.compile(r"[0-9,]{1,9}|y|n|yes|no", re.IGNORECASE)
_MORE_OF_A_WEAPON = re.compile(r"(?:damage|ranges?|ammo|blast radius|difficulty):", re.IGNORECASE)
_FEWEST_COLUMNS = 3
_SHORTEST_PARAGRAPH = 12  # words
_WRAPPED_WIDTH = 30
_LONGEST_JOIN = 1_000


class Field(NamedTuple):
    label: str  # an attribute, or another key of the tables above, or UNLABELLED
    text: str
    line: Line
    first: bool  # on its line
    after_gap: bool  # it follows a blank line, or nothing at all
    written: str = ""  # the label as it was written

    @property
    def is_attribute(self) -> bool:
        return self.label in _ATTRIBUTES

    @property
    def whole(self) -> str:
        return f"{self.written} {self.text}".strip()


def fields_of(lines: Sequence[Line]) -> Iterator[Field]:
    for before, line in pairwise([Line(""), *_unwrapped(_uncaptioned(_untabled(lines)))]):
        text = _SEVERAL_POINTS.sub(_apart, _CELL_OF_DICE.sub(" ", line.text))
        labels = [each for each in _LABEL.finditer(masked(text)) if _is_label(each)]
        edges = [*(each.start() for each in labels), len(text)]
        gap = not before.text
        opening = text[: edges[0]].strip()
        if _has_run_in_heading(opening, line):
            yield Field(UNLABELLED, line.lead, Line(line.lead, heading=True), True, gap)
            yield Field("description", opening[len(line.lead) :].strip(), line, True, False)
        elif opening:
            yield Field(UNLABELLED, opening, line, True, gap)
        for found, end in zip(labels, edges[1:], strict=True):
            first = found.start() == 0
            rest = "no" if found["denied"] else text[found.end() : end].strip()
            written = text[found.start() : found.end()].strip()
            yield Field(found.lastgroup or "", rest, line, first, gap and first, written)


def _has_run_in_heading(text: str, line: Line) -> bool:
    """A paragraph may open with a name in bold. With a colon, that would be a label."""
    if not (line.lead and text.startswith(line.lead)) or ":" in text[: len(line.lead) + 1]:
        return False
    return len(text.split()) >= _SHORTEST_PARAGRAPH and not re.search(CODE, text)


def _is_label(found: re.Match[str]) -> bool:
    """Tell "Weapons:" from the end of "Thrown weapons:", and "Control:" from "Control: 2D"."""
    label, written = found.lastgroup, found[0]
    if label == "powers" and _STARTS_WITH_CODE.match(found.string, found.end()):
        return False
    if found.start() == 0:
        return True
    if label in _WORDS and not written.endswith(":"):
        return False
    before = _LAST_WORD.search(found.string[max(0, found.start() - 40) : found.start()])
    if before is None:
        return True
    if label == "sensitive":
        return written.lower().startswith("this") or written.endswith((":", "?"))
    if before[0].lower() == "except ":
        return True
    if not written[0].isupper() or before[0].lower() == "alien ":
        return False
    return label in _UNMISTAKABLE or " " in written or written.isupper() or before[0].islower()


def _apart(found: re.Match[str]) -> str:
    """Make two fields of "CP/FP: 6/1"."""
    labels, numbers = found[1].split("/"), found[2].split("/")
    if len(labels) != len(numbers):
        return found[0]
    return ", ".join(f"{label}: {n.strip()}" for label, n in zip(labels, numbers, strict=True))


def _untabled(lines: Sequence[Line]) -> Iterator[Line]:
    """Under a row of attributes' names, each row is a character. Give each cell its label."""
    heads: list[str] = []
    for line in lines:
        cells = line.text.split(" | ") if "|" in line.text else line.text.split()
        if sum(bool(_ATTRIBUTE_NAME.fullmatch(each)) for each in cells) >= _FEWEST_COLUMNS and (
            not re.search(CODE, line.text)
        ):
            heads = cells
        elif heads and len(cells) == len(heads) and re.search(CODE, line.text):
            yield from (Line(f"{head}: {cell}") for head, cell in zip(heads, cells, strict=True))
        else:
            heads = [] if line.text else heads
            yield line


def _uncaptioned(lines: Iterator[Line]) -> Iterator[Line]:
    """A sheet copied from a web page has each number and its caption on lines of their own.

    Either may come first.
    """
    held: list[Line] = []
    for line in lines:
        for caption, value in permutations([*held, line], 2):
            if _CAPTION.fullmatch(caption.text.removesuffix(":")) and _VALUE.fullmatch(value.text):
                yield Line(f"{caption.text.removesuffix(':')}: {value.text}")
                held = []
                break
        else:
            yield from held
            held = [line]
    yield from held


def _unwrapped(lines: Iterator[Line]) -> list[Line]:
    """Join the lines that a page's width has broken, and a value to the label above it."""
    joined: list[Line] = []
    for line in lines:
        last = joined[-1].text if joined else ""
        if last and line.text and len(last) < _LONGEST_JOIN and _continues(last, line):
            glue = "" if re.search(r"\w[-/]$", last) else " "
            joined[-1] = joined[-1]._replace(text=f"{last}{glue}{line.text}")
        else:
            joined.append(line)
    return joined


def _continues(last: str, line: Line) -> bool:
    if _MORE_OF_A_WEAPON.match(line.text):
        return True
    if line.bullet or line.heading or _LABEL.match(line.text):
        return False
    if last.count("(") > last.count(")"):
        return line.text.count(")") > line.text.count("(")
    if _STARTS_WITH_CODE.match(line.text):
        return not _ENDS_WITH_CODE.search(last)
    in_mid_phrase = len(last) >= _WRAPPED_WIDTH and not re.search(rf"(?:{CODE}|[.,;)0-9])$", last)
    return in_mid_phrase and (line.text[0].islower() or line.text[0] == "(")
