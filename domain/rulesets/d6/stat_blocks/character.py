"""From one block's fields to a sheet. Whatever has no field of its own is kept in the notes."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from holotable.domain.api import StatBlock, limits, quoted
from holotable.domain.rulesets.d6.model.sheet import (
    CHARACTER_POINTS,
    DARK_SIDE_POINTS,
    FORCE_POINTS,
    SUGGESTED_DEFENCE,
    USUAL_MOVE,
)
from holotable.domain.rulesets.d6.sheets.gear_text import CODE
from holotable.domain.rulesets.d6.sheets.names import listed_power
from holotable.domain.rulesets.d6.sheets.notes import fitted, unknown_powers
from holotable.domain.rulesets.d6.stat_blocks.blocks import Block
from holotable.domain.rulesets.d6.stat_blocks.fields import UNLABELLED, Field
from holotable.domain.rulesets.d6.stat_blocks.phrases import capitalised, masked, split, trimmed
from holotable.domain.rulesets.d6.stat_blocks.possessions import Possessions
from holotable.domain.rulesets.d6.stat_blocks.skills import Skills

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6

_POINTS = (FORCE_POINTS, CHARACTER_POINTS, DARK_SIDE_POINTS)
_NUMBERS = (*_POINTS, "move", "credits")
_POSSESSIONS = ("gear", "fittings", "weapons", "armour")
_NO_SECTION = ""

_ATTRIBUTE = re.compile(rf"\(?({CODE})\)?(?:,? ?except(?: for)?)?", re.IGNORECASE)
_NUMBER = re.compile(r"[0-9]{1,3}(?:[,. ][0-9]{3}){1,2}(?![0-9])|[0-9]{1,12}")
_YES_OR_NO = re.compile(
    r"[-\u2014( ]*(?:(yes|y|true)|(no|n|false|none))\b(?:/a\b)?\)?", re.IGNORECASE
)
_NEXT_ABILITY = re.compile(
    r"[•·|]| (?=(?:[A-Z][a-z'-]{1,20} ){0,2}[A-Z][a-z'-]{1,20}:)(?<![A-Z][a-z]{2} )"
)
_NEXT_VALUE = re.compile(r"[•·|;]")
_HAS_DICE = re.compile(rf"{CODE}|\+ ?[0-9]")
_SHORTEST_SENTENCE = 8  # words


class BlockReader:
    def __init__(self, rules: D6) -> None:
        self._rules = rules
        self._warnings: list[str] = []
        self._warn = self._warnings.append
        self._unread: list[str] = []
        self._skills = Skills(rules, self._warn, self._unread.append)
        self._possessions = Possessions(rules, self._warn)
        self._section = _NO_SECTION  # the label that an unlabelled line carries on from
        self._numbers: dict[str, int] = {}
        self._facts: dict[str, str] = {}
        self._sensitive: bool | None = None
        self._fitted_out = False
        self._lists_gear = False  # an unlabelled list has named a weapon, so the rest of it is gear
        self._powers: list[str] = []
        self._unknown_powers: list[str] = []
        self._untrained: list[str] = []
        self._description: list[str] = []
        self._abilities: list[str] = []

    def read(self, block: Block) -> StatBlock:
        for field in block.fields:
            self._read(field)
        name = self._name(block.title)
        sheet = {
            **self._skills.sheet(),
            "defence": SUGGESTED_DEFENCE,
            "force_sensitive": self._is_sensitive(),
            "powers": self._powers,
            **{pool: self._numbers.get(pool, 0) for pool in _POINTS},
            **self._possessions.sheet(self._skills.wielder),
            "droid": self._is_droid(name),
            "species": self._facts.get("species", "")[: limits.NAME] or None,
            "description": fitted(self._description, "description", self._warn),
            "move": self._numbers.get("move", USUAL_MOVE),
            "credits": self._numbers.get("credits", 0) + self._possessions.credits,
            "notes": self._notes(),
        }
        return StatBlock(name, sheet, self._warnings)

    def _read(self, field: Field) -> None:
        label, text = field.label, field.text
        if field.is_attribute:
            self._read_attribute(field)
        elif label in _NUMBERS:
            self._read_number(field)
        elif label == "sensitive":
            answer = _YES_OR_NO.match(text)
            self._sensitive = not (answer and answer[2])
            self._section = _NO_SECTION
            self._read_list(text[answer.end() :] if answer else text, field)
        elif label in ("name", "type", "species", "detail"):
            value, *rest = split(text, _NEXT_VALUE) or [""]
            self._facts.setdefault(label, value)
            if value and label != "species":
                self._description.append(f"{field.written} {value}")
            self._section = _NO_SECTION
            self._read_list(", ".join(rest), field)
        elif label == "armour" and self._section == "abilities":
            self._read_abilities(field.whole)
        else:
            if label != UNLABELLED:
                self._section = label
                self._fitted_out |= label == "fittings"
                if field.first and not field.line.indent:
                    self._skills.leave_attribute()
            self._read_section(field)

    def _read_attribute(self, field: Field) -> None:
        found = _ATTRIBUTE.match(field.text)
        assert found, "an attribute is a label only if a code follows it"
        self._skills.add_attribute(field.label, found[1])
        self._section = "skills"
        rest = trimmed(field.text[found.end() :])
        if rest.startswith("(") and (end := masked(rest).find(")")) > 0:
            aside, rest = rest[1:end], rest[end + 1 :]
            if aside[:1].isalpha():  # "DEX 3D (blaster 4D, dodge 5D)"
                rest = f"{aside}, {rest}"
            else:  # "DEX 3D (2D in armour)"
                self._unread.append(f"{field.written} {found[1]} ({aside})")
        self._read_list(rest, field)

    def _read_number(self, field: Field) -> None:
        self._section = _NO_SECTION
        found = _NUMBER.match(field.text)
        if not found:
            if trimmed(field.text).lower() not in ("", "-", "none", "n/a"):
                self._unread.append(field.whole)
            return
        number = int(re.sub(r"\D", "", found[0]))
        if self._numbers.setdefault(field.label, number) != number:
            self._unread.append(f"{field.written} {found[0]}")
        rest = field.text[found.end() :]
        if rest[:1] not in ("", ",", ";", ".") and not re.match(r" [•·|/]( |$)", rest):
            aside, *others = split(field.text)  # as in "Move: 10 (walking), 14 (flying)"
            self._unread += [f"{field.written} {aside}"] if aside != found[0] else []
            rest = ", ".join(others)
        self._read_list(rest, field)

    def _read_section(self, field: Field) -> None:
        text = field.text
        if field.label == UNLABELLED and field.line.heading and self._section != "skills":
            self._section = "description"  # a heading that is no label begins something else
        if self._section == "description":
            self._description.append(field.whole)
        elif self._section == "abilities":
            self._read_abilities(text)
        elif field.label == UNLABELLED and self._is_prose(field):
            self._description.append(text)
        elif self._section in _POSSESSIONS:
            for item in Possessions.phrases(text):
                self._possessions.add(item, self._section)
        else:
            self._read_list(text, field)

    def _is_prose(self, field: Field) -> bool:
        sentence = len(field.text.split()) >= _SHORTEST_SENTENCE and field.text[-1] in '.!?"'
        apart = field.after_gap or self._section == _NO_SECTION
        return sentence and apart and not _HAS_DICE.search(field.text)

    def _read_abilities(self, text: str) -> None:
        if re.match(rf"(?:control|sense|alter):? {CODE}", text, re.IGNORECASE):
            for phrase in Skills.phrases(text):
                if not self._skills.add(phrase, 0, expected=False):
                    self._read_power(phrase)
            return
        for ability in split(text, _NEXT_ABILITY):
            self._possessions.arm(ability, "abilities")
            self._abilities.append(ability)

    def _read_list(self, text: str, field: Field) -> None:
        """Skills, powers, and the weapons that short blocks mix in with them."""
        self._lists_gear = False
        for item in split(text) if self._section == "powers" else Possessions.phrases(text):
            if self._is_armament(item) and self._possessions.arm(item):
                self._lists_gear = self._section == _NO_SECTION
                continue
            for phrase in Skills.phrases(item):
                if not self._skills.add(phrase, field.line.indent, self._section == "skills"):
                    self._read_stray(phrase)

    def _is_armament(self, item: str) -> bool:
        """Whether it may be a weapon or armour. In a list of skills, "Blaster (4D)" is not."""
        if re.search(r"(?i)\bstr(ength)? ?\+|\bdamage\b|\bphys|armou?r \+", masked(item)):
            return True
        name, bracket, figures = item.partition("(")
        if not bracket or _HAS_DICE.search(name) or not _HAS_DICE.search(figures.partition(")")[0]):
            return False
        return self._section != "skills" or not self._skills.is_listed(name)

    def _read_stray(self, phrase: str) -> None:
        if self._section == "powers":
            self._read_power(phrase)
        elif self._skills.is_listed(phrase):
            self._untrained.append(phrase)
        elif power := listed_power(self._rules, phrase, self._warn):
            self._powers.append(power)
        elif self._lists_gear or re.search(r"(?i)[0-9] ?credits$", phrase):
            self._possessions.add(phrase, "gear")
        else:
            self._unread.append(phrase)

    def _read_power(self, phrase: str) -> None:
        name = re.sub(r"^and | ?\([^()]*\)$", "", phrase)
        if power := listed_power(self._rules, name, self._warn):
            self._powers.append(power)
        elif name.lower() not in ("", "none"):
            self._unknown_powers.append(capitalised(phrase))

    def _name(self, title: str) -> str:
        name, *subtitle = re.split(r" ?\u2014 ?| - | \| ", title, maxsplit=1)
        self._description[:0] = subtitle
        if name.count('"') == 2 and name[0] == name[-1] == '"':
            name = name[1:-1]
        if not name.strip():
            name = self._facts.get("type") or "Unnamed"
            self._warn(f"The block has no name, so it is called {quoted(name)}.")
        return name.strip()[: limits.NAME]

    def _is_sensitive(self) -> bool:
        if self._sensitive is None and (self._skills.uses_the_force or self._powers):
            self._warn("Taken to be Force-sensitive, for having Force skills or powers.")
            return True
        return bool(self._sensitive)

    def _is_droid(self, name: str) -> bool:
        said = (name, self._facts.get("type", ""), self._facts.get("species", ""))
        droid = self._fitted_out or any(re.search(r"(?i)\bdroid$", each) for each in said)
        if droid:
            self._warn("Taken to be a droid.")
        return droid

    def _notes(self) -> str:
        if self._untrained:
            listed = "; ".join(self._untrained)
            self._warn(
                f"Left out, skills with no dice of their own (roll the attribute): {listed}."
            )
        if self._abilities:
            self._warn(
                "Special abilities are in the notes. Only their armour and damage are played."
            )
        if self._unread:
            self._warn(f"Not understood, and kept in the notes: {'; '.join(self._unread)}.")
        powers = unknown_powers(self._unknown_powers, self._warn)
        return fitted([*self._abilities, powers, *self._unread], "notes", self._warn)
