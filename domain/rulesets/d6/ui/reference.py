"""The powers as a reader looks them up: in a client, and in docs/d6-powers.md."""

from collections.abc import Collection, Iterator, Sequence

from holotable.domain.api import PowerInfo, Term
from holotable.domain.rulesets.d6.model.mechanics import (
    Condition,
    Effects,
    Instant,
    Lasting,
    Lasts,
    Modify,
    When,
)
from holotable.domain.rulesets.d6.model.options import in_words
from holotable.domain.rulesets.d6.model.pack_schema import (
    Check,
    Content,
    Count,
    Power,
    Renewal,
    Row,
)
from holotable.domain.rulesets.d6.model.sheet import FORCE_SKILLS, ForceSkill
from holotable.domain.rulesets.d6.powers.formula_words import period_in_words, spoken
from holotable.domain.rulesets.d6.powers.mechanics import phrase

_RESISTANCE = {
    "replace": "the resistance roll takes its place",
    "add": "plus the resistance roll",
    "higher": "or the resistance roll, if that is higher",
    "apart": "the targets roll to resist, which leaves it as it is",
}
_RESISTED = {
    "if_unwilling": ", if the target is unwilling",
    "if_sensitive": ", if the target is Force-sensitive",
}
_ACTIONS = {
    "free": "No action",
    "with_another": "An action, with one more declared",
    "alone_with_another": "An action, with one more and nothing else",
}
_USABLE = {
    "awake": "While awake, even if incapacitated",
    "fading": "As the first action in the round after a knock-out",
    "just_hurt": "In the round of the injury or the next, even if down or killed",
    "alive": "Even while unconscious",
}
_SIDES = {"swayed": "Those with a Dark Side Point", "not_fallen": "Those who have not fallen"}
_RETRY = {"next_combat": "After a failure, not in the same combat", "next_day": "Once a day"}
_KEPT_UP = {"yes": "Yes", "if_willing": "While the target is willing"}
_INTRODUCTION = """\
# D6 powers

This page is generated from the packs, by `python -m tests.domain.rulesets.d6.test_reference`.
[Star Wars D6](d6.md) explains how powers are used and written.

The figures are those of the house rules that Holotable implements. Under each power, **Published
game** says where West End Games' version differs, and **Rulings** gives what Holotable decided
where the rules are silent or unclear. Published figures come from fan digests, not the books.

The sections marked **Published** hold the powers that the house rules lack, with the figures of the
fan-revised second edition (REUP). A table has them once it loads the
[built-in pack](packs.md#built-in-packs) `published`.
"""


def group_of(power: Power) -> str:
    *most, last = map(in_words, power.checks)
    return f"{', '.join(most)} and {last}" if most else last


def powers(content: Content) -> Iterator[PowerInfo]:
    for key, power in content.powers.items():
        yield PowerInfo(key, power.name, group_of(power), power.summary, (*_facts(content, power),))


def markdown(content: Content, starters: Collection[str]) -> str:
    """The powers that are not among the `starters` are those of the pack `published`."""
    blocks, group = [_INTRODUCTION.rstrip()], ""
    for key, power in content.powers.items():
        if group != (group := "Published: " * (key not in starters) + group_of(power)):
            blocks.append(f"## {group}")
        blocks += _entry(content, key, power)
    return "\n\n".join(blocks) + "\n"


def _entry(content: Content, key: str, power: Power) -> Iterator[str]:
    yield f"### {power.name}"
    yield f"`{key}`. {power.summary}"
    yield "\n".join(f"- **{fact.source}:** {fact.value}" for fact in _facts(content, power))
    rows: list[Sequence[str]]
    for field, table in power.tables.items():
        rows = [(f"`{name}`", row.label, *_cells(row)) for name, row in table.rows.items()]
        yield _table((f"`{field}`", table.label, "Difficulty", "Effect"), rows)
    if power.by_wound:
        rows = [(row.label, *_cells(row)) for row in power.by_wound]
        yield _table(("Injury", "Difficulty", "Effect"), rows)
    if power.margins:
        rows = [
            (
                f"{each.least}+" if each.most is None else f"{each.least}-{each.most}",
                _effects(each.effects, each.lasts),
            )
            for each in power.margins
        ]
        yield _table((f"{in_words(power.margin_of or [*power.checks][-1])} margin", "Effect"), rows)
    notes = {
        "Published game": power.book,
        "Rulings": " ".join(power.rulings),
        "Left to the GM": power.left_to_gm,
    }
    yield from (f"**{title}.** {text}" for title, text in notes.items() if text)


def _facts(content: Content, power: Power) -> Iterator[Term]:
    for skill, check in power.checks.items():
        yield Term(in_words(skill), _difficulty(power, skill, check))
    costs = ["a Force Point"] * bool(power.force_point) + ["a Dark Side Point"] * power.dark_side
    effect, failure = _effects(power.effects, None), _effects(power.failure, None)
    facts = {
        "Requires": ", ".join(content.powers[each].name for each in power.requires),
        "Open to": _SIDES.get(power.side or ""),
        "Limits": " ".join(need.otherwise for need in power.needs),
        "Resisted": "By each target separately" * (power.resisters == "each"),
        "Cost": " and ".join(costs).replace("a", "A", 1),
        "Time": period_in_words(power.minutes) if power.minutes else _ACTIONS.get(power.action),
        "When": _USABLE.get(power.usable),
        "Tries": _RETRY.get(power.retry),
        "Kept up": _KEPT_UP.get(power.kept_up),
        "Rolled again": power.renewal and _renewal(power.renewal),
        "Lasts": spoken(str(power.lasts or _unless_stated(power))).capitalize(),
        "Effect": effect[:1].upper() + effect[1:],
        "On a failure": failure[:1].upper() + failure[1:],
    }
    yield from (Term(name, value) for name, value in facts.items() if value)


def _unless_stated(power: Power) -> Lasts:
    """Where nothing says how long a bonus or a condition lasts, it is the round."""
    spans = [each.lasts for each in power.rows] + [each.lasts for each in power.margins]
    stated = power.kept_up != "no" or any(spans)
    lasting = any(isinstance(each, Modify | Condition) for each in power.effects)
    return Lasts(rounds=1) if lasting and not stated else Lasts()


def _renewal(renewal: Renewal) -> str:
    every = "round" if renewal.every == "round" else period_in_words(renewal.every)
    level = f", at {in_words(renewal.at).lower()}" if renewal.at is not None else ""
    return f"Every {every.removeprefix('1 ')}{level}"


def _counted(count: Count) -> str:
    changes = [f"+{count.each}"] * bool(count.each) + [f"{count.dice:+}D"] * bool(count.dice)
    changes += [period_in_words(count.minutes)] * bool(count.minutes)
    if not changes:
        return f"the count is {count.label.lower()}"
    return f"{' and '.join(changes)} for each after the first ({count.label.lower()})"


def _difficulty(power: Power, skill: ForceSkill, check: Check) -> str:
    tabled = any(getattr(row, skill) is not None for row in power.rows)
    parts = ["By the table" if tabled else in_words(check.difficulty)]
    willing = _RESISTED.get(power.resisted, "")
    if check.resist == "replace" and not (willing or tabled):
        parts = ["The target's resistance roll"]
    elif check.resist:
        parts.append(_RESISTANCE[check.resist] + willing)
    parts += ["plus proximity"] * check.proximity
    if check.relationship:
        parts.append(
            "harder for closer ties" if check.relationship == "inverse" else "plus relationship"
        )
    if check.says:
        parts.append(check.says)
    else:
        parts += [spoken(f"plus ({check.adds})")] if check.adds else []
        parts += [spoken(f"({check.levels}) levels harder")] if check.levels else []
    if check.rolled_with:
        parts.append(f"rolled with {in_words(check.rolled_with)}")
    if power.count and power.count.skill == skill:
        parts.append(_counted(power.count))
    parts += [
        f"{rate:+} for each of the user's {in_words(p).title()}"
        for p, rate in power.per_point.items()
    ]
    return "; ".join(parts)


def _cells(row: Row) -> tuple[str, str]:
    given = ((skill, getattr(row, skill)) for skill in FORCE_SKILLS)
    parts = [f"{in_words(s)} {in_words(level).lower()}" for s, level in given if level is not None]
    most = "" if row.adds_up_to is None else f" to +{row.adds_up_to}"
    parts += [f"{in_words(skill)} {change:+}{most}" for skill, change in row.adds.items()]
    effect = [_effects(row.effects, row.lasts), "a Dark Side Point" * row.dark_side]
    return ", ".join(parts), "; ".join(filter(None, effect))


def _effects(effects: Effects, lasts: Lasts | None) -> str:
    said = "; ".join(_with_bearers(effects))
    return f"{said} ({spoken(str(lasts))})".strip() if lasts else said


def _with_bearers(effects: Effects) -> Iterator[str]:
    """It says whom a lasting effect is for whenever that changes. A `says` speaks for itself."""
    bearer = "user"
    for each in filter(_effect, effects):
        if isinstance(each, Lasting) and not each.says and each.on != bearer:
            bearer = each.on
            yield f"for the {bearer}, {_effect(each)}"
        else:
            yield _effect(each)


def _effect(mechanic: Lasting | Instant) -> str:
    said, when = phrase(mechanic), "" if mechanic.says else _when(mechanic.when)
    return f"{when}: {said}" if said and when else said


def _setting(value: str | int) -> str:
    return ("on" if value else "off") if isinstance(value, bool) else in_words(value).lower()


def _when(when: When) -> str:
    settings = (
        f"with the option “{in_words(name)}” {_setting(value)}"
        for name, value in when.options.items()
    )
    times = [f"at {when.times_difficulty} times the difficulty"] if when.times_difficulty else []
    tests = [spoken(when.holds)] if when.holds else []
    tests += [in_words(each).lower() for each in when.has]
    tests += [f"not {in_words(each).lower()}" for each in when.lacks]
    conditions = [f"if {' and '.join(tests)}"] if tests else []
    return " or ".join([*when.kind, *when.degree, *settings, *times, *conditions])


def _table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    used = [n for n in range(len(headings)) if any(row[n] for row in rows)]
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join(f"| {' | '.join(line[n] for n in used)} |" for line in lines)
