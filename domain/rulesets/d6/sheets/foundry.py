"""Characters from Foundry's od6s, which counts everything in pips."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

from holotable.domain.api import Actor, Converter, Gauge, Item, Reading, match_name, quoted, slug
from holotable.domain.rulesets.d6.model.die_codes import parse_code
from holotable.domain.rulesets.d6.model.sheet import (
    CHARACTER_POINTS,
    DARK_SIDE_POINTS,
    FORCE_POINTS,
    FORCE_SKILLS,
    SUGGESTED_DEFENCE,
    Attribute,
)
from holotable.domain.rulesets.d6.sheets.foundry_gear import Equipment, code, pips
from holotable.domain.rulesets.d6.sheets.names import attribute_by_name, listed_power
from holotable.domain.rulesets.d6.sheets.notes import fitted, unknown_powers
from holotable.domain.rulesets.d6.state.wounds import LEVELS, STUNNED

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6

_WOUNDS = Gauge("wounds.value", ladder=(STUNNED, *LEVELS[1:]), passing=(STUNNED,))
_FORCE = Gauge("fatepoints.value", FORCE_POINTS)
_CHARACTER = Gauge("characterpoints.value", CHARACTER_POINTS)
_DARK_SIDE = Gauge("custom1.value", DARK_SIDE_POINTS)
# The rung of that ladder for each wound level that od6s stores. By default NPCs are never stunned.
_WOUND_TABLE = [0, 1, 2, 3, 4, 5, 6]
_NPC_WOUND_TABLE = [0, 2, 3, 4, 5, 6]

_TEMPLATE = "character-template"
_NPCS = ("npc", "creature")
_ATTRIBUTES: dict[str, Attribute] = {
    "agi": "dexterity",
    "kno": "knowledge",
    "mec": "mechanical",
    "per": "perception",
    "str": "strength",
    "tec": "technical",
}
_FORCE_NAMES = {
    **dict.fromkeys(("control", "channel"), "control"),
    "sense": "sense",
    **dict.fromkeys(("alter", "transform"), "alter"),
}
_TRAITS = ("specialability", "advantage", "disadvantage", "cybernetic")
_DROID = re.compile(r"\bdroid\b", re.IGNORECASE)
# Templates have no field for these, and say them in the names of dummy powers.
_STARTS_WITH = re.compile(r"start with", re.IGNORECASE)
_STARTING_SKILL = re.compile(r"(control|sense|alter):? (\d+d(?:\+\d)?)", re.IGNORECASE)
_STARTING_DARK_SIDE = re.compile(r"(\d{1,3}) dark ?side point", re.IGNORECASE)


def _read(rules: D6, actor: Actor) -> Reading:
    system, template = actor.system, actor.type == _TEMPLATE
    manifestations = actor.take("manifestation")
    notes = " ".join(item.name for item in manifestations if _STARTS_WITH.search(item.name))
    skills = _Skills(rules, actor)
    skills.add_force_skills(notes)
    named = [item for item in manifestations if not _STARTS_WITH.search(item.name)]
    powers, other_powers = _powers(rules, actor, named)
    equipment = Equipment(rules, actor, worn_by_default=template).sheet(skills.wielding)
    skills.settle_untrained()

    gauges = {
        _FORCE: system["fp" if template else "fatepoints"].number(),
        _CHARACTER: system["cp" if template else "characterpoints"].number(),
        _DARK_SIDE: _dark_side(actor, notes),
        _WOUNDS: _wounds(actor),
    }
    sheet = {
        "attributes": {name: code(each) for name, each in skills.attributes.items()},
        "skills": skills.codes,
        "specialisations": skills.specialisations,
        "skill_attributes": skills.unlisted,
        "force_sensitive": _is_sensitive(actor, any(s in skills.codes for s in FORCE_SKILLS)),
        "powers": powers,
        "defence": SUGGESTED_DEFENCE,
        **{gauge.pool: value for gauge, value in gauges.items() if gauge.pool},
        **equipment,
        **_particulars(actor, other_powers),
    }
    actor.leave_out_fields(
        *("funds.score", "scale.score", "stuns"),
        *("wounds.body_points.max", "custom2", "custom3", "custom4"),
        *(f"attributes.ca{n}.base" for n in range(1, 5)),
        *(f"attributes.{key}.mod" for key in (*_ATTRIBUTES, "met")),
        *(f"{key}.mod" for key in ("ranged", "melee", "brawl", "dodge", "parry", "block")),
        *(f"{key}.mod" for key in ("pr", "er", "initiative", "strengthdamage")),
    )
    return Reading(sheet, gauges)


def _particulars(actor: Actor, other_powers: list[str]) -> dict[str, Any]:
    """Only those that the actor gives, so that importing again does not blank the others."""
    system = actor.system
    species = system["species.content"].text or system["species"].text
    kinds = (species, system["chartype.content"].text, actor.name)
    droid = bool(_DROID.search(species)) or any(each.lower().endswith(" droid") for each in kinds)
    if droid:
        actor.warn("Taken to be a droid.")
    traits = [item.name for item in actor.take(*_TRAITS)]
    if traits:
        actor.warn("Special abilities and the like are named in the notes, and are not played.")
    fields = {
        "species": species,
        "droid": droid,
        "move": system["move"].number(),
        "credits": system["credits"].number(),
        "notes": fitted([*traits, unknown_powers(other_powers, actor.warn)], "notes", actor.warn),
    }
    return {field: value for field, value in fields.items() if value}


def _attribute(actor: Actor, key: str) -> int:
    """An actor's stored `score` is stale or 0, and a template has a bare number."""
    field = actor.system[f"attributes.{key}"]
    if not field.fields() and field.given:
        return pips(field)
    if field["base"].given:
        return pips(field["base"])
    guess = pips(field["score"])
    if key in _ATTRIBUTES:
        actor.warn(f"The actor has no base {_ATTRIBUTES[key]}, so it was taken as {code(guess)}.")
    return guess


class _Skills:
    """od6s keeps the pips above the attribute. A sheet has the whole code."""

    def __init__(self, rules: D6, actor: Actor) -> None:
        self._listed = rules.content.skills
        self._actor = actor
        self.attributes = {name: _attribute(actor, key) for key, name in _ATTRIBUTES.items()}
        self.codes: dict[str, str] = {}
        self.specialisations: dict[str, dict[str, str]] = {}
        self.unlisted: dict[str, Attribute] = {}
        self._force: dict[str, int] = {}
        self._untrained: dict[str, tuple[str, Attribute | None]] = {}
        for item in actor.take("skill"):
            self._add(item)
        for item in actor.take("specialization"):
            self._specialise(item)

    def add_force_skills(self, notes: str) -> None:
        """A Force skill with no pips is untrained, even though the actor lists it."""
        warn, force = self._actor.warn, _attribute(self._actor, "met")
        found = {skill: code(force + above) for skill, above in self._force.items() if above}
        if force:
            warn(
                f"The Force attribute (met) is {code(force)}, and this game has none. It was added "
                "to each trained Force skill, as od6s does. Check Control, Sense and Alter."
            )
        for skill, written in _STARTING_SKILL.findall(notes):
            if skill.lower() not in found and parse_code(written):
                found[skill.lower()] = written
                warn(f"{skill.title()} {written} was read from a note among the powers.")
        if force and not found and self._actor.type == _TEMPLATE:
            found["control"] = code(force)
            warn(f"The template names no Force skill, so Control was taken as {code(force)}.")
        self.codes |= found

    def wielding(self, weapon: Item) -> str | None:
        """The specialisation or skill that a weapon names, or else its attribute."""
        stats = weapon.system["stats"]
        attribute = _ATTRIBUTES.get(stats["attribute"].text.lower())
        for name in self.specialisations:
            if slug(name) == slug(stats["specialization"].text):
                return name
        if not stats["skill"].text:
            return attribute
        return self._keep(self._key(stats["skill"].text), attribute or "dexterity")

    def settle_untrained(self) -> None:
        """An NPC lists only the skills that matter to her. A character lists every one there is."""
        for key, (_, attribute) in self._untrained.items():
            # A skill that no pack lists can be rolled only if the sheet has it.
            only_here = self._actor.type == _TEMPLATE and key not in self._listed
            if attribute and (only_here or self._actor.type in _NPCS):
                self._keep(key, attribute)
        unused = (name for key, (name, _) in self._untrained.items() if key not in self.codes)
        self._actor.leave_out("skills with no dice of their own (roll the attribute)", unused)

    def _add(self, item: Item) -> None:
        above, stated = self._pips(item), item.system["attribute"].text.lower()
        names = (slug(item.name), item.system["labels.forceskill"].text.lower())
        force_skill = next((_FORCE_NAMES[name] for name in names if name in _FORCE_NAMES), None)
        if force_skill and stated not in _ATTRIBUTES:
            self._force[force_skill] = above
            return
        key = self._key(item.name)
        attribute = self._attribute_of(item, key)
        advanced = item.system["isAdvancedSkill"].flag or "(A)" in item.name
        if key in self.codes or key in self.attributes:
            self._actor.warn(f"Left out: the skill {item.name}, whose name is already taken.")
        elif not above:
            self._untrained[key] = item.name, None if advanced else attribute
        elif advanced or attribute is None:
            self.codes[key] = code(above)
            self.unlisted |= {key: attribute} if attribute else {}
            self._actor.warn(f"{item.name} stands alone at {code(above)}, with no attribute added.")
        else:
            self._keep(key, attribute, above)

    def _specialise(self, item: Item) -> None:
        """It adds to the attribute, not to its skill."""
        named = item.system["skill"].text
        skill = self._key(named) if named else ""
        attribute = self._attribute_of(item, skill)
        if attribute is None:
            self._actor.warn(f"Left out: the specialisation {item.name}, which has no attribute.")
            return
        if item.name in self.specialisations:
            self._actor.warn(f"Left out: a second specialisation called {item.name}.")
            return
        self.specialisations[item.name] = {
            "skill": self._keep(skill, attribute) if skill else attribute,
            "dice": code(self.attributes[attribute] + self._pips(item)),
        }

    def _keep(self, key: str, attribute: Attribute, above: int = 0) -> str:
        if key not in self.codes and key not in self.attributes:
            attribute = self._untrained.get(key, ("", None))[1] or attribute
            self.codes[key] = code(self.attributes[attribute] + above)
            if key not in self._listed or self._listed[key].attribute != attribute:
                self.unlisted[key] = attribute
        return key

    def _key(self, name: str) -> str:
        listed = match_name(self._actor, name, ((key, key) for key in self._listed))
        return listed or slug(name) or name

    def _attribute_of(self, item: Item, skill: str) -> Attribute | None:
        if stated := item.system["attribute"].text.lower():
            return _ATTRIBUTES.get(stated)
        return self._listed[skill].attribute if skill in self._listed else attribute_by_name(skill)

    def _pips(self, item: Item) -> int:
        if modifier := item.system["mod"].number(least=-600):
            self._actor.warn(f"Left out: a modifier of {modifier:+} pips on {item.name}.")
        return pips(item.system["base"])


def _powers(rules: D6, actor: Actor, items: list[Item]) -> tuple[list[str], list[str]]:
    """The powers that the table has, and the names of the rest.

    Packs leave a power's difficulties at their defaults, so only its name tells what it is.
    """
    matched = [(item, listed_power(rules, item.name, actor.warn)) for item in items]
    for item, key in matched:
        if key and item.system["active"].flag:
            actor.warn(f"{item.name} is active in Foundry. It is known, and must be raised again.")
    return [key for _, key in matched if key], [item.name for item, key in matched if not key]


def _is_sensitive(actor: Actor, has_force_skills: bool) -> bool:
    stated = actor.system["me" if actor.type == _TEMPLATE else "metaphysicsextranormal"]
    if has_force_skills and not stated.given:
        actor.warn("Taken to be Force-sensitive, for having Force skills.")
        return True
    return stated.flag


def _dark_side(actor: Actor, notes: str) -> int:
    moved = actor.system["customfields.cf1"]  # where versions after 3.0.0 keep it
    custom = moved if moved.given else actor.system["custom1"]
    if points := custom.number():
        actor.warn(f"od6s has no Dark Side Points, so the first custom field ({points}) stands in.")
    elif noted := _STARTING_DARK_SIDE.search(notes):
        if custom.given:
            actor.warn(f"Left out: the note {quoted(noted[0])}, since the first custom field is 0.")
        else:
            points = int(noted[1])
            actor.warn(f"Dark Side Points ({points}) were read from a note among the powers.")
    return points


def _wounds(actor: Actor) -> int:
    """A world sets a wound table for each kind of actor. Our module sends it, and a file cannot."""
    sent = actor.data["flags.holotable.wound_table"].each()
    usual = _NPC_WOUND_TABLE if actor.type in _NPCS else _WOUND_TABLE
    table = [each.number(most=len(_WOUNDS.ladder)) for each in sent] or usual
    stored = actor.system["wounds"].number(most=len(table) - 1)
    if level := table[stored]:
        meaning = _WOUNDS.ladder[level - 1].replace("_", " ")
        whose = "this world's table" if sent else "od6s's default table for this kind of actor"
        actor.warn(
            f"Wound level {stored} was read by {whose}, as {meaning}. "
            "It is a condition, set apart from the sheet."
        )
    return level


CONVERTER = Converter(
    systems=("od6s", "nonex-ist-od6s"),
    types=("character", *_NPCS, _TEMPLATE),
    recognises=lambda actor: (
        actor.type == _TEMPLATE
        or bool(actor.data["flags.od6s"].fields())
        or any(key in ("agi", "mec", "kno") for key, _ in actor.system["attributes"].fields())
    ),
    read=_read,
    gauges=(_WOUNDS, _FORCE, _CHARACTER, _DARK_SIDE),
    npc_types=_NPCS,
    starting_fields=("defence", FORCE_POINTS, CHARACTER_POINTS, DARK_SIDE_POINTS, "credits"),
    note_fields=("notes",),
)
