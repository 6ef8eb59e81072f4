"""A block's attributes, skills and specialisations."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from holotable.domain.api import quoted, slug, unused
from holotable.domain.rulesets.d6.model.die_codes import Code, known
from holotable.domain.rulesets.d6.model.options import in_words
from holotable.domain.rulesets.d6.model.sheet import ATTRIBUTES, AVERAGE, FORCE_SKILLS, Weapon
from holotable.domain.rulesets.d6.sheets.gear_text import BONUS, CODE
from holotable.domain.rulesets.d6.sheets.names import Warn, attribute_by_name, listed_skills
from holotable.domain.rulesets.d6.stat_blocks.fields import ALL
from holotable.domain.rulesets.d6.stat_blocks.phrases import capitalised, masked, split, trimmed

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6

_DICE = re.compile(rf"(?<![\w+])(?:\+ ?{BONUS}|{CODE}|\({CODE}\))")
_AFTER_DICE = re.compile(r"(?:(?<=[0-9][dD])|(?<=[dD]\+[0-9])):? (?=[^\W\d]|\([AaSs]\))")
_ADVANCED = re.compile(r" ?\((?:A|adv\.?|advanced)\) ?", re.IGNORECASE)
_MARKED_SPECIAL = re.compile(r"^(?:\(s\)|s:|spec\.?:) ?| ?\((?:s|spec\.?)\)$", re.IGNORECASE)
_NARROWED = re.compile(r" ?(?::|\(|\u2014| - ) ?")
_A_CREATURES = {"dexterity", "perception", "strength"}
_LONGEST_PHRASE = 100  # characters
_LONGEST_NAME = 6  # words, for a skill that no pack lists


class _Dice(NamedTuple):
    code: Code
    relative: bool  # it is added to the attribute, or for a specialisation, to the skill

    def above(self, base: Code) -> Code:
        return Code.of_pips(base.in_pips + self.code.in_pips) if self.relative else self.code


class Skills:
    """Collects them as they are read. Relative dice are worked out at the end."""

    def __init__(self, rules: D6, warn: Warn, keep_unread: Callable[[str], None]) -> None:
        self._keep_unread = keep_unread
        self._rules = rules
        self._warn = warn
        self._attributes: dict[str, Code] = {}
        self._under: str | None = None  # the attribute whose skills are being listed
        self._last: tuple[str, int] | None = None  # the latest skill, and its line's indent
        self._skills: dict[str, _Dice] = {}
        self._unlisted: dict[str, str] = {}
        self._special: dict[str, tuple[str, _Dice]] = {}

    @property
    def uses_the_force(self) -> bool:
        return any(skill in self._skills for skill in FORCE_SKILLS)

    def add_attribute(self, attribute: str, code: str) -> None:
        if self._attributes.setdefault(attribute, known(code)) != known(code):
            self._warn(f"Left out: a second {in_words(attribute)}, of {code}.")
        self._under, self._last = None if attribute == ALL else attribute, None

    def leave_attribute(self) -> None:
        self._under = self._last = None

    def is_listed(self, name: str) -> bool:
        return bool(listed_skills(self._rules, name))

    @staticmethod
    def phrases(text: str) -> list[str]:
        """The items of a list of skills, which may have only spaces between them."""
        return [each for item in split(text) for each in split(item, _AFTER_DICE)]

    def add(self, phrase: str, indent: int, expected: bool) -> bool:
        """Take a phrase if it is a skill. Unless one is `expected`, a pack must list it."""
        found = _DICE.search(masked(phrase)) or re.search(rf"\({CODE}\)$", phrase)
        if not found or not (name := trimmed(phrase[: found.start()])):
            return False
        rest = trimmed(phrase[found.end() :])
        if len(name) > _LONGEST_PHRASE or (rest and not rest.startswith("(")):
            return False
        dice = _Dice(known(found[0].strip("()")), found[0].startswith("+"))
        if not self._add_named(name, dice, indent, expected):
            return False
        for aside in split(rest.strip("()")):
            # "Blaster 4D (heavy pistol 5D)" is a specialisation, and "(3D in armour)" is not.
            reduced = re.search(r"armou?r|reduced|\b(?:with|in|when|if)\b", aside)
            if reduced or "(" in aside or not self.add(f"(s) {aside}", indent, True):
                self._keep_unread(f"{name} ({aside})")
        return True

    def wielder(self, name: str, weapon: Weapon) -> str:
        """The specialisation that is named after a weapon, or else the weapon's own skill."""
        words = {word.removesuffix("s") for word in slug(name).split("-")}
        fitting = [
            special
            for special, (skill, _) in self._special.items()
            if skill == weapon.skill
            and {word.removesuffix("s") for word in slug(special).split("-")} <= words
        ]
        return max(fitting, key=len, default=weapon.skill)

    def sheet(self) -> dict[str, Any]:
        attributes = self._all_attributes()

        def whole(skill: str) -> Code:
            listed = self._rules.content.skills.get(skill)
            attribute = self._unlisted.get(skill, listed.attribute if listed else skill)
            base = attributes.get(attribute, Code())
            return self._skills[skill].above(base) if skill in self._skills else base

        every = (*self._skills.values(), *(dice for _, dice in self._special.values()))
        if any(dice.relative for dice in every):
            self._warn(
                "Dice with a plus sign were added to the attribute, or for a specialisation, "
                "to its skill."
            )
        return {
            "attributes": {name: str(code) for name, code in attributes.items()},
            "skills": {skill: str(whole(skill)) for skill in self._skills},
            "specialisations": {
                name: {"skill": skill, "dice": str(dice.above(whole(skill)))}
                for name, (skill, dice) in self._special.items()
            },
            "skill_attributes": self._unlisted,
        }

    def _all_attributes(self) -> dict[str, Code]:
        missing = ", ".join(in_words(each) for each in ATTRIBUTES if each not in self._attributes)
        otherwise = self._attributes.get(ALL, known(AVERAGE))
        if self._attributes.keys() == _A_CREATURES and not self.uses_the_force:
            otherwise = Code()
            self._warn(f"It has only a creature's three attributes, so these are 0D: {missing}.")
        elif missing and ALL not in self._attributes:
            self._warn(f"Not given, and taken as {AVERAGE}: {missing}.")
        return {name: self._attributes.get(name, otherwise) for name in ATTRIBUTES}

    def _add_named(self, name: str, dice: _Dice, indent: int, expected: bool) -> bool:
        if _MARKED_SPECIAL.search(name) and self._last:
            return self._specialise(self._last[0], _MARKED_SPECIAL.sub("", name), dice)
        if _ADVANCED.search(name):
            return self._add_unlisted(
                _ADVANCED.sub(" ", name).strip(), dice._replace(relative=False)
            )
        broad, *narrow = _NARROWED.split(name, maxsplit=1)
        listed = self._listed(broad)
        if narrow and (listed or (expected and self._under)):
            skill = listed[0] if listed else slug(broad) if slug(broad) in self._skills else None
            special = narrow[0].removesuffix(")") if skill else name
            return self._specialise(skill or self._under or "", special, dice)
        if listed:
            for skill in listed:
                self._keep(skill, dice)
            self._last = listed[0], indent
            return True
        if self._last and (indent > self._last[1] or f"-{self._last[0]}-" in f"-{slug(name)}-"):
            if indent <= self._last[1]:
                self._warn(f"{name} was taken to be a specialisation of {in_words(self._last[0])}.")
            if not attribute_by_name(slug(name)) or indent > self._last[1]:
                return self._specialise(self._last[0], name, dice)
        if expected and not narrow and self._add_unlisted(name, dice):
            self._last = slug(name), indent
            return True
        return False

    def _listed(self, name: str) -> tuple[str, ...]:
        if slug(name) == "medicine" and "first-aid" in self._skills:
            return ()  # with both, it is the later editions' advanced skill
        listed = listed_skills(self._rules, name)
        if listed and listed != (slug(name),):
            self._warn(f"{quoted(name)} was taken to be {' and '.join(map(in_words, listed))}.")
        return listed

    def _add_unlisted(self, name: str, dice: _Dice) -> bool:
        key = slug(name)
        if not key or key in ATTRIBUTES or key.count("-") >= _LONGEST_NAME:
            return False
        if attribute := self._under or attribute_by_name(key):
            self._unlisted[key] = attribute
        place = f"under {in_words(attribute)}" if attribute else "with no attribute"
        self._warn(f"No pack lists the skill {quoted(name)}. It was kept, {place}.")
        self._keep(key, dice)
        return True

    def _keep(self, skill: str, dice: _Dice) -> None:
        if self._skills.setdefault(skill, dice) != dice:
            self._warn(f"Left out: a second {in_words(skill)}, of {dice.code}.")

    def _specialise(self, skill: str, name: str, dice: _Dice) -> bool:
        if not slug(name):
            return False
        # Rolls go by name, so it must differ from every skill and every other specialisation.
        taken = (*self._rules.content.skills, *ATTRIBUTES, *FORCE_SKILLS, *map(slug, self._special))
        name = f"{in_words(skill)}: {name}" if slug(name) in taken else capitalised(name)
        self._special[unused(name, self._special)] = skill, dice
        return True
