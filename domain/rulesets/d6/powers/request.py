"""The fields of `use_power`, and reading them against a power's tables."""

from __future__ import annotations

from math import ceil
from typing import TYPE_CHECKING, Annotated

from msgspec import Meta

from holotable.domain.api import (
    SELDOM_NEEDED,
    Character,
    Characters,
    GmOnly,
    Minutes,
    Name,
    Note,
    Refusal,
    Spot,
    View,
    aimed_at,
    choose,
    metres_to_farthest,
    slug,
)
from holotable.domain.rulesets.d6.combat.aim import StatedRange
from holotable.domain.rulesets.d6.model.mechanics import Displace
from holotable.domain.rulesets.d6.model.options import (
    Difficulty,
    Number,
    Proximity,
    Relationship,
    in_words,
)
from holotable.domain.rulesets.d6.model.pack_schema import MOST_CHOSEN_SKILLS, Power, Row, Table
from holotable.domain.rulesets.d6.model.sheet import Attribute, ForceSkill
from holotable.domain.rulesets.d6.powers.use import Request, Use
from holotable.domain.rulesets.d6.rolls.action import Effort
from holotable.domain.rulesets.d6.rolls.dice_pool import skill_named

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6

_MOST_COUNTED = 50

_MAPPED = ("proximity", "range", "targets")


class PowerFields(Effort, frozen=True):
    power: Name
    targets: Characters = ()
    kind: Annotated[
        Name | None, Meta(description="A row of the power's table of kinds. By default, the first.")
    ] = None
    degree: Annotated[
        Name | None,
        Meta(description="A row of the power's table of degrees. By default, the first."),
    ] = None
    amount: Annotated[
        Annotated[float, Meta(gt=0, le=1e15)] | None,
        Meta(description="A mass, volume, distance or number of people, which picks the degree."),
    ] = None
    count: Annotated[
        Annotated[int, Meta(ge=1, le=_MOST_COUNTED)] | None,
        Meta(
            description="How many there are of what the power counts, such as opponents or beams."
        ),
    ] = None
    proximity: Annotated[
        Proximity | None, Meta(description="Left out, it goes by the map, or else adds nothing.")
    ] = None
    relationship: Annotated[
        Relationship | None,
        Meta(description="By default, what the sheet says. Only the GM can make that easier."),
    ] = None
    resisted: Annotated[
        bool, Meta(description="The target resists a power that could have been allowed.")
    ] = False
    keep_up: Annotated[bool, Meta(description="Keep the power up, if it can be.")] = True
    over_rounds: Annotated[
        bool, Meta(description="In combat, roll one skill a round. Send the command in each.")
    ] = False
    attribute: Annotated[Attribute, Meta(description="The attribute that the power changes.")] = (
        "strength"
    )
    skill: Annotated[
        Name | None, Meta(description="The skill to concentrate on. By default, the next roll's.")
    ] = None
    minutes: Annotated[Minutes, Meta(description="The length of a trance.")] = 60
    range: StatedRange = None
    manner: Annotated[
        Note, Meta(description="The message, the effect meant, or what ends a sleep.")
    ] = ""
    character_points_on: Annotated[
        ForceSkill | None, Meta(description="By default, the first skill rolled.")
    ] = None
    force_point_on: Annotated[
        ForceSkill | None, Meta(description="By default, the first skill rolled.")
    ] = None
    difficulty: Annotated[
        GmOnly[Difficulty | None], Meta(description="The GM's whole number, for every skill.")
    ] = None
    difficulties: Annotated[
        GmOnly[dict[ForceSkill, Difficulty] | None],
        Meta(description="The GM's whole number, by skill."),
        SELDOM_NEEDED,
    ] = None
    surcharge: Annotated[
        GmOnly[Number | None],
        Meta(description="The GM's figure, for a row that gives a range."),
        SELDOM_NEEDED,
    ] = None
    skills: Annotated[
        tuple[Name, ...],
        Meta(max_length=MOST_CHOSEN_SKILLS, description="The skills that the power improves."),
    ] = ()
    enemies: Annotated[
        Characters, Meta(description="Those whom it works against. The targets are allies.")
    ] = ()
    enemy_attribute: Annotated[
        Attribute | None, Meta(description="What the enemies lose. By default, the same attribute.")
    ] = None
    to: Annotated[Spot, Meta(description="Where on the map the target is moved to.")] = None

    def read(self, view: View[D6], user: Character, key: str) -> Use:
        rules, power = view.rules, view.rules.content.powers[key]
        targets = self._targets(view, power)
        degree = self._degree(power, len(targets), self._distance(view, user, power, targets))
        kind = self._kind(power, degree)
        degree = degree or _usual_degree(power, kind, targets)
        given = dict.fromkeys(power.checks, self.difficulty) | (self.difficulties or {})
        request = Request(
            key,
            targets,
            kind,
            degree,
            self._count(power, kind, targets, self._way(view, user, targets)),
            self.proximity,
            self.relationship,
            self.resisted,
            self.keep_up,
            self.attribute,
            self.skill and skill_named(rules, rules.sheet(user), self.skill),
            self.minutes,
            self.range or "short",
            self.manner,
            self.surcharge,
            {
                self.rolled(power, skill): rules.options.number(each)
                for skill, each in given.items()
                if each is not None
            },
            self._skills(rules, power, targets),
            self.enemies,
            self.enemy_attribute,
            self._ruled(view, "relationship", *(_MAPPED if user.position else ())),
            self.to.position if self.to else None,
        )
        use = Use(power, request)
        self._require_surcharge(use)
        if self.to and not any(map(Displace.is_steered, use.mechanics(rules.options))):
            raise Refusal("bad_field", f"This use of {power.name} moves nobody `to` a spot.")
        if power.touch and self.proximity not in (None, "touching"):
            raise Refusal("out_of_reach", f"{power.name} works only by touch.")
        return use

    def rolled(self, power: Power, skill: ForceSkill) -> ForceSkill:
        if skill not in power.checks:
            raise Refusal("wrong_skill", f"{power.name} rolls {' and '.join(power.checks)} only.")
        return skill

    def _ruled(self, view: View[D6], *fields: str) -> tuple[str, ...]:
        return tuple(each for each in fields if getattr(self, each) and view.is_gms(each))

    def _distance(
        self, view: View[D6], user: Character, power: Power, targets: tuple[str, ...]
    ) -> float | None:
        """The metres that pick the degree, if the map is to pick it."""
        if not (power.degree and power.degree.of_distance) or self._ruled(view, "degree", "amount"):
            return None
        return metres_to_farthest(user, view.characters(targets))

    def _way(self, view: View[D6], user: Character, targets: tuple[str, ...]) -> float:
        """How many metres the farthest target is from where she is to be moved."""
        if self.to is None:
            return 0
        if not targets:
            raise Refusal("missing_input", "Name among the `targets` whoever is to be moved.")
        starts = filter(None, (aimed_at(user, None, each) for each in view.characters(targets)))
        return max(map(self.to.position.metres_to, starts))

    def _targets(self, view: View[D6], power: Power) -> tuple[str, ...]:
        if (self.enemies or self.enemy_attribute) and not power.enemies:
            raise Refusal("bad_field", f"{power.name} takes no `enemies`.")
        targets = (*self.targets, *self.enemies)
        view.characters(targets)
        if self.character in (targets if power.others_only else self.enemies):
            raise Refusal("bad_target", f"{power.name} cannot be aimed at its own user.")
        if not power.targets and (self.targets == (self.character,) or not power.affects_targets):
            return ()
        if len(targets) > power.targets:
            most = {0: "no target", 1: "one target"}.get(power.targets, f"{power.targets} targets")
            raise Refusal("too_many_targets", f"{power.name} takes {most}.")
        return targets

    def _skills(self, rules: D6, power: Power, targets: tuple[str, ...]) -> tuple[str, ...]:
        if power.skills is None:
            if self.skills:
                raise Refusal("bad_field", f"{power.name} takes no `skills`.")
            return ()
        chosen = tuple(
            dict.fromkeys(choose("skill", each, rules.content.skills) for each in self.skills)
        )
        if len(chosen) > power.skills.most or (targets and not chosen):
            raise Refusal("bad_field", f"Choose 1 to {power.skills.most} skills for {power.name}.")
        for key in chosen:
            if key not in skills_on_offer(rules, power):
                allowed = ", ".join(map(in_words, power.skills.attributes))
                raise Refusal(
                    "wrong_skill", f"{in_words(key)} is not among the skills of {allowed}."
                )
        return chosen

    def _degree(self, power: Power, targets: int, metres: float | None) -> str | None:
        if metres is not None:
            return _row_for(power, metres)
        least = targets if power.degree and power.degree.of_targets else 0
        if self.amount is None and self.degree:
            key = _row(power, power.degree, "degree", self.degree)
            if least and not _reaches(power.tables["degree"].rows[key], least):
                raise Refusal("bad_field", f"That degree is too small for {targets} targets.")
            return key
        amount = max(self.amount or 0, least)
        if not amount:
            return None
        if not (power.degree and power.degree.unit) or self.degree:
            raise Refusal("bad_field", f"An `amount` cannot pick the degree of {power.name} here.")
        return _row_for(power, amount)

    def _kind(self, power: Power, degree: str | None) -> str | None:
        needed = power.degree.rows[degree].kind if power.degree and degree else None
        if self.kind is None:
            return needed or (next(iter(power.kind.rows)) if power.kind else None)
        kind = _row(power, power.kind, "kind", self.kind)
        if needed not in (None, kind):
            raise Refusal("bad_field", f"The degree {degree} goes with the kind {needed}.")
        return kind

    def _count(self, power: Power, kind: str | None, targets: tuple[str, ...], way: float) -> int:
        count = power.count
        if count is None or (count.kinds and kind not in count.kinds):
            if self.count not in (None, 1):
                raise Refusal("bad_field", f"This use of {power.name} takes no `count`.")
            return 1
        needed = min(ceil(way / count.metres), _MOST_COUNTED) if count.metres else 1
        return max(self.count or needed, len(targets) if count.of_targets else 1)

    def _require_surcharge(self, use: Use) -> None:
        if self.surcharge is None:
            return
        row = next((each for each in use.rows if each.adds_up_to is not None), None)
        if row is None or row.adds_up_to is None:
            raise Refusal("bad_field", f"This use of {use.power.name} takes no `surcharge`.")
        least = next(iter(row.adds.values()))
        if not least <= self.surcharge <= row.adds_up_to:
            raise Refusal(
                "bad_field", f"For {row.label.lower()}, `surcharge` is {least} to {row.adds_up_to}."
            )


def _usual_degree(power: Power, kind: str | None, targets: tuple[str, ...]) -> str | None:
    if power.degree is None:
        return None
    moves = (each.when.kind for each in power.mechanics() if isinstance(each, Displace))
    if power.degree.carried and targets and any(not kinds or kind in kinds for kinds in moves):
        return _row_for(power, power.degree.carried)
    return next((key for key, row in power.degree.rows.items() if row.kind in (None, kind)), None)


def skills_on_offer(rules: D6, power: Power) -> list[str]:
    """Those that may be chosen for a power's `skills`."""
    allowed = power.skills.attributes if power.skills else ()
    return [
        key
        for key, each in rules.content.skills.items()
        if each.attribute in allowed or not allowed
    ]


def _row_for(power: Power, amount: float) -> str:
    rows = power.tables["degree"].rows
    for key, row in rows.items():
        if _reaches(row, amount):
            return key
    largest = [*rows.values()][-1].label.lower()
    raise Refusal("too_much", f"{power.name} goes no further than this: {largest}.")


def _reaches(row: Row, amount: float) -> bool:
    return amount < (row.below or 0) or amount <= (row.up_to or 0)


def _row(power: Power, table: Table | None, field: str, word: str) -> str:
    if table is None:
        raise Refusal("bad_field", f"{power.name} takes no `{field}`.")
    by_label = {slug(row.label): key for key, row in table.rows.items()}
    return by_label.get(slug(word)) or choose(field, word, table.rows)
