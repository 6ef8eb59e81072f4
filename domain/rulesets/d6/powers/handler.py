"""What a mechanic can do. Each module in `mechanics/` subclasses `Handler` once."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar, Generic, NamedTuple, TypeVar, cast

from holotable.domain.api import (
    Action,
    Addition,
    Ask,
    Character,
    Choice,
    Effect,
    Problem,
    Ring,
    Until,
    formula_problems,
)
from holotable.domain.rulesets.d6.hooks import Hooks
from holotable.domain.rulesets.d6.model.mechanics import (
    Instant,
    Lasting,
    Lasts,
)
from holotable.domain.rulesets.d6.powers.outcome import Outcome
from holotable.domain.rulesets.d6.powers.use import (
    Use,
)
from holotable.domain.rulesets.d6.rolls.dice_pool import DicePool
from holotable.domain.rulesets.d6.state.effects import (
    Trait,
)

if TYPE_CHECKING:
    from holotable.domain.rulesets.d6.ruleset import D6


RuleT = TypeVar("RuleT", bound=Trait | Instant)

POINTS = Ask("character_points"), Ask("force_point")


class Scope(NamedTuple):
    """What a mechanic may refer to, where it stands in a pack."""

    skills: Sequence[str]
    powers: Collection[str]
    names: Sequence[str]  # for formulas
    in_trigger: bool = False

    def amount(self, field: str, written: str | int | None) -> Iterator[Problem]:
        return formula_problems(field, written, self.names, dice=True)

    def condition(self, field: str, written: str | None) -> Iterator[Problem]:
        return formula_problems(field, written, self.names)

    def duration(self, field: str, lasts: Lasts | None) -> Iterator[Problem]:
        if lasts is None:
            return
        lengths = {"rounds": lasts.rounds, "minutes": lasts.minutes, "days": lasts.days}
        if sum(map(bool, (*lengths.values(), lasts.until))) != 1:
            yield Problem(field, "Give one of `rounds`, `minutes`, `days` and `until`.")
        for unit, length in lengths.items():
            yield from self.amount(f"{field}.{unit}", length)


class Handler(Hooks, Generic[RuleT]):
    """One mechanic's behaviour. A `rule` is that mechanic as a pack or an effect has it."""

    kinds: ClassVar[tuple[type, ...]] = ()  # its type in a pack, and any other that effects store
    commands: ClassVar[tuple[type[Action | Addition], ...]] = ()
    guards: ClassVar[bool] = False  # it softens a hit, so a player hears of it when a combat starts
    needs_source: ClassVar[bool] = False  # its effect on another records who put it there

    # In a pack

    def phrase(self, rule: RuleT) -> str:
        """What it does, in a few words. The phrases of its `parts` follow."""
        return ""

    def parts(self, rule: RuleT) -> Mapping[str, Lasting | Instant]:
        """The mechanics within it, by their paths."""
        return {}

    def scope_of_parts(self, scope: Scope) -> Scope:
        return scope

    def problems(self, rule: RuleT, scope: Scope) -> Iterable[Problem]:
        """What is wrong with it, by field."""
        return ()

    # On the menu

    def asks(self, rule: RuleT) -> Iterable[str]:
        """The fields of `use_power` that it reads."""
        return ()

    def reach(self, rule: RuleT) -> Iterable[Ring]:
        """How far from its user it works."""
        return ()

    def choices(self, character: Character) -> Iterable[Choice]:
        """What it lets a character do now."""
        return ()

    def answers_injury(self, character: Character) -> bool:
        """Whether it would help with an injury that she has just taken."""
        return False

    # When a power is used on its bearer

    def wards(self, rules: D6, character: Character, against: Use) -> Iterable[DicePool]:
        """Rolls that are added to her resistance."""
        return ()

    # When its power is used

    def reads_total(self, rule: RuleT) -> bool:
        """Whether it goes by how high the power was rolled, other than in a formula."""
        return False

    def why_idle(self, rules: D6, use: Use, bearer: Character, rule: RuleT) -> str | None:
        """Why it would do nothing for this bearer, whatever the rolls."""
        return None

    def is_anonymous(self, rule: RuleT) -> bool:
        """Whether its targets should not learn who used the power."""
        return False

    def attacks(self, rule: RuleT) -> bool:
        """Whether it makes its power an attack on the targets."""
        return False

    def happen(self, outcome: Outcome, rule: RuleT) -> None:
        """Carry out an instant mechanic."""

    def repeats(self, rule: RuleT) -> bool:
        """Whether an instant mechanic stays in the user's effect while she keeps the power up."""
        return False

    def bind(self, outcome: Outcome, bearer: str, rule: RuleT) -> Iterable[Trait]:
        """The traits that a lasting mechanic gives its bearer, with choices filled in."""
        return (cast(Trait, rule),)

    def until(self, rule: RuleT) -> Until | None:
        """When its effect ends, if it decides that itself. The bearer cannot then drop it."""
        return None

    def on_begin(self, outcome: Outcome, bearer: str, effect: Effect) -> None:
        """An effect that holds it has just begun."""

    def after_success(self, outcome: Outcome) -> None:
        """Every mechanic of the power has taken effect."""
