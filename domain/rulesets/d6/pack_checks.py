"""What can be wrong with a pack that is well formed."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from graphlib import CycleError, TopologicalSorter

import msgspec

from holotable.domain.api import Problem, formula_problems, unknown_names
from holotable.domain.rulesets.d6.model.mechanics import (
    Absorb,
    Displace,
    Lasting,
    Mechanic,
    Modify,
)
from holotable.domain.rulesets.d6.model.options import Options
from holotable.domain.rulesets.d6.model.pack_problems import bad_code
from holotable.domain.rulesets.d6.model.pack_schema import Content, Margin, Power, Row
from holotable.domain.rulesets.d6.model.sheet import ATTRIBUTES, FORCE_SKILLS
from holotable.domain.rulesets.d6.powers.facts import (
    names_after_rolls,
    names_before_rolls,
    names_of_the_user,
)
from holotable.domain.rulesets.d6.powers.handler import Scope
from holotable.domain.rulesets.d6.powers.mechanics import handler_of


def problems(content: Content) -> Iterator[Problem]:
    for key, skill in content.skills.items():
        yield from unknown_names(f"skills.{key}.parry", filter(None, [skill.parry]), content.skills)
    for key, weapon in content.weapons.items():
        yield from unknown_names(f"weapons.{key}.skill", [weapon.skill], content.skills)
        yield from bad_code(f"weapons.{key}.damage", weapon.damage)
        for zone in weapon.blast:
            yield from bad_code(f"weapons.{key}.blast", zone.damage)
        yield from (Problem(f"weapons.{key}.{field}", why) for field, why in weapon.bad_distances())
    for key, power in content.powers.items():
        yield from (each.within(f"powers.{key}") for each in _power(content, power))
    try:
        TopologicalSorter({key: each.requires for key, each in content.powers.items()}).prepare()
    except CycleError as error:
        circle = error.args[1][::-1]
        said = f"It is circular: {' needs '.join(circle)}."
        yield Problem(f"powers.{circle[0]}.requires", said, about=circle)


def _power(content: Content, power: Power) -> Iterator[Problem]:
    skills = [*content.skills, *ATTRIBUTES, *FORCE_SKILLS]
    scope = Scope(skills, content.powers, names_after_rolls(skills, power))
    if not power.checks:
        yield Problem("", "It must roll at least one of `control`, `sense` and `alter`.")
    yield from unknown_names("requires", power.requires, content.powers)
    yield from unknown_names("resisted_with", power.resisted_with, skills)
    if not power.resisted_with:
        yield Problem("resisted_with", "It must name a skill or an attribute.")
    for skill, check in power.checks.items():
        if check.resist and not power.targets:
            yield Problem(f"{skill}.resist", "Nobody can resist, since `targets` is 0.")
        yield from formula_problems(f"{skill}.adds", check.adds, names_before_rolls(skills))
        yield from formula_problems(f"{skill}.levels", check.levels, names_before_rolls(skills))
        yield from unknown_names(f"{skill}.rolled_with", filter(None, [check.rolled_with]), skills)
    for n, need in enumerate(power.needs):
        yield from formula_problems(f"needs[{n}].holds", need.holds, names_of_the_user(skills))
    yield from _pointless(power)
    yield from _rolled("margin_of", filter(None, [power.margin_of]), power)
    if power.count:
        yield from _rolled("count.skill", [power.count.skill], power)
        yield from unknown_names("count.kinds", power.count.kinds, _row_ids(power, "kind"))
    yield from scope.duration("lasts", power.lasts)
    yield from _margins(power.margins, scope)
    yield from _amounts(power)
    yield from _wounds(power.by_wound)

    lists: dict[str, Sequence[Mechanic]] = {"effects": power.effects, "failure": power.failure}
    for path, row in _rows(power):
        yield from _row(path, row, power, scope)
        lists[f"{path}.effects"] = row.effects
    lists |= {f"margins[{n}].effects": each.effects for n, each in enumerate(power.margins)}
    for path, mechanics in lists.items():
        for n, mechanic in enumerate(mechanics):
            yield from _mechanic(f"{path}[{n}]", mechanic, power, scope)


def _pointless(power: Power) -> Iterator[Problem]:
    """Fields that could do nothing without another."""
    if power.renewal and "yes" not in (power.kept_up, *(row.kept_up for row in power.rows)):
        yield Problem("renewal", "Only a power that is `kept_up` is rolled again.")
    if power.enemies and not power.targets:
        yield Problem("enemies", "They count as targets, and `targets` is 0.")
    for field, table in power.tables.items():
        if table.of_targets and not (field == "degree" and table.unit):
            yield Problem(f"{field}.of_targets", "Only a `degree` with a `unit` counts targets.")
        if table.of_distance and (table.of_targets or not (field == "degree" and table.unit)):
            advice = "It is for a `degree` with a `unit`, which does not count targets."
            yield Problem(f"{field}.of_distance", advice)
        displaces = any(isinstance(each, Displace) for each in power.mechanics())
        if table.carried and not (field == "degree" and table.unit and displaces):
            advice = "It is for a `degree` with a `unit`, in a power that has a `displace`."
            yield Problem(f"{field}.carried", advice)
    picks = any(isinstance(e, Modify) and e.only == "chosen_skills" for e in power.mechanics())
    if picks and not power.skills:
        yield Problem("skills", "It is missing, and a modifier is on the `chosen_skills`.")
    for n, margin in enumerate(power.margins if power.resisters == "each" else ()):
        if margin.lasts or any(isinstance(each, Lasting) for each in margin.effects):
            advice = "Each resister has a separate margin, so use `side_effect` for what lasts."
            yield Problem(f"margins[{n}]", advice)


def _rows(power: Power) -> Iterator[tuple[str, Row]]:
    for field, table in power.tables.items():
        yield from ((f"{field}.rows.{key}", row) for key, row in table.rows.items())
    yield from ((f"by_wound[{n}]", row) for n, row in enumerate(power.by_wound))


def _row(path: str, row: Row, power: Power, scope: Scope) -> Iterator[Problem]:
    given = [skill for skill in FORCE_SKILLS if getattr(row, skill) is not None]
    yield from _rolled(path, [*given, *row.adds], power)
    yield from unknown_names(f"{path}.kind", filter(None, [row.kind]), _row_ids(power, "kind"))
    yield from scope.duration(f"{path}.lasts", row.lasts)
    if path.startswith("by_wound") != bool(row.wounds):
        yield Problem(f"{path}.wounds", "Each row of `by_wound`, and no other, lists `wounds`.")
    if row.adds_up_to is not None and len(row.adds) != 1:
        yield Problem(f"{path}.adds_up_to", "It needs `adds` for exactly one skill.")
    if row.readied and not any(isinstance(each, Absorb) for each in row.effects):
        yield Problem(f"{path}.readied", "Only `absorb` makes a roll later, and the row has none.")


def _margins(margins: Sequence[Margin], scope: Scope) -> Iterator[Problem]:
    expected: int | None = 0
    for n, margin in enumerate(margins):
        path = f"margins[{n}]"
        yield from scope.duration(f"{path}.lasts", margin.lasts)
        if expected is None or margin.least < expected:
            yield Problem(path, f"It overlaps the row before: both cover {margin.least}.")
        elif margin.least > expected:
            yield Problem(path, f"There is a gap: no row covers {expected} to {margin.least - 1}.")
        if margin.most is not None and margin.most < margin.least:
            yield Problem(f"{path}.most", "It is below `least`.")
        expected = None if margin.most is None else margin.most + 1
    if margins and expected is not None:
        yield Problem(
            f"margins[{len(margins) - 1}].most",
            f"There is a gap: no row covers {expected} and up. Leave `most` out of the last row.",
        )


def _amounts(power: Power) -> Iterator[Problem]:
    """An amount takes the first row that reaches it, so each must reach further than the last."""
    furthest = (0.0, True)  # a bound, and whether it is itself covered
    for key, row in power.degree.rows.items() if power.degree and power.degree.unit else ():
        reach = max((row.below or 0, False), (row.up_to or 0, True))
        if not reach[0]:
            yield Problem(f"degree.rows.{key}", "The table has a `unit`: give `up_to` or `below`.")
        elif reach <= furthest:
            overlap = f"It overlaps the rows before, which reach {furthest[0]:g}."
            yield Problem(f"degree.rows.{key}", overlap)
        furthest = max(furthest, reach)


def _wounds(rows: Sequence[Row]) -> Iterator[Problem]:
    covered: set[str] = set()
    for n, row in enumerate(rows):
        for wound in sorted(covered.intersection(row.wounds)):
            yield Problem(f"by_wound[{n}].wounds", f"It overlaps a row before: both cover {wound}.")
        covered.update(row.wounds)


def _mechanic(path: str, mechanic: Mechanic, power: Power, scope: Scope) -> Iterator[Problem]:
    if mechanic.on == "target" and not power.targets:
        yield Problem(f"{path}.on", "It is on the target, and the power's `targets` is 0.")
    yield from unknown_names(f"{path}.when.kind", mechanic.when.kind, _row_ids(power, "kind"))
    yield from unknown_names(f"{path}.when.degree", mechanic.when.degree, _row_ids(power, "degree"))
    yield from _options(f"{path}.when.options", mechanic.when.options)
    yield from scope.condition(f"{path}.when.holds", mechanic.when.holds)
    if mechanic.on == "other" and not scope.in_trigger:
        yield Problem(f"{path}.on", "Only a mechanic within a trigger has an `other`.")
    handler = handler_of(mechanic)
    yield from (each.within(path) for each in handler.problems(mechanic, scope))
    for field, part in handler.parts(mechanic).items():
        yield from _mechanic(f"{path}.{field}", part, power, handler.scope_of_parts(scope))


def _options(path: str, options: dict[str, str | bool]) -> Iterator[Problem]:
    if unknown := list(unknown_names(path, options, Options.__struct_fields__)):
        yield from unknown
        return
    try:
        msgspec.convert(options, Options)
    except msgspec.ValidationError as error:
        yield Problem(path, f"{error}.")


def _row_ids(power: Power, field: str) -> Collection[str]:
    return power.tables[field].rows if field in power.tables else ()


def _rolled(path: str, skills: Iterable[str], power: Power) -> Iterator[Problem]:
    for skill in skills:
        if skill not in power.checks:
            yield Problem(path, f"The power does not roll {skill}. Add `{skill} = {{}}` to it.")
