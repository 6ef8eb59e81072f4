"""The GM's way past any rule."""

from typing import Any

from holotable.domain.events.sheet import CooldownEnded
from holotable.domain.plugin.resolution import Plan, Play
from holotable.domain.plugin.squad import SquadConsequence
from holotable.domain.plugin.view import View
from holotable.domain.refusal import Refusal
from holotable.domain.state.character import Character
from holotable.domain.validation import limits
from holotable.domain.validation.fields import Amount, Change, Name, Reason
from holotable.domain.validation.names import choose, quoted, slug


class Adjust(SquadConsequence, frozen=True):
    """Change a pool (by `change`, or to `value`), give or lift a condition, or ready a power."""

    reason: Reason
    pool: Name | None = None
    change: Change | None = None
    value: Amount | None = None
    condition: Name | None = None
    present: bool = True
    ready: Name | None = None

    def check(self, view: View[Any]) -> Plan:
        squad = view.characters(self.subjects)
        if self.pool is None and (self.change is not None or self.value is not None):
            raise Refusal("missing_input", "Say which `pool` to change.")
        if not (self.pool or self.condition or self.ready):
            raise Refusal("missing_input", "Give a `pool`, a `condition` or a power to `ready`.")
        plans = [self._adjusting(view, each) for each in squad]

        def resolve(play: Play[Any]) -> None:
            for plan in plans:
                plan(play)

        return resolve

    def _adjusting(self, view: View[Any], character: Character) -> Plan:
        steps = []
        if self.pool:
            steps.append(self._pool(character, self.pool))
        if self.condition:
            steps.append(self._condition(view, character, self.condition))
        if self.ready:
            steps.append(self._ready(character, self.ready))

        def resolve(play: Play[Any]) -> None:
            for step in steps:
                step(play)
            play.rules.on_adjust(play, character.id)

        return resolve

    def _pool(self, character: Character, name: str) -> Plan:
        key = choose("pool", name, character.pools)
        pool = character.pools[key]
        if self.value is not None and self.change is None:
            change = self.value - pool.value
        elif self.change is not None and self.value is None:
            change = self.change
        else:
            raise Refusal("missing_input", "Give either a `change` or a new `value`.")
        if pool.fit(change) != change:
            bounds = "0 or more" if pool.max is None else f"0 to {pool.max - pool.held}"
            name = key.replace("_", " ")
            raise Refusal(
                "out_of_bounds",
                f"That would put {character.name}'s {name} at {pool.value + change}; "
                f"it can be {bounds}.",
            )

        def resolve(play: Play[Any]) -> None:
            play.change(character.id, key, change, self.reason)

        return resolve

    def _condition(self, view: View[Any], character: Character, name: str) -> Plan:
        if self.present:
            known = {slug(each): each for each in (*character.conditions, *view.rules.conditions)}
            condition = known.get(slug(name) or name, name)
            if condition in character.conditions:
                raise Refusal("no_change", f"{character.name} is already {quoted(condition)}.")
            if len(character.conditions) >= limits.EFFECTS:
                raise Refusal("too_many_effects", f"The most conditions is {limits.EFFECTS}.")
        else:
            condition = choose("condition", name, character.conditions)
        return lambda play: play.set_condition(character.id, condition, self.present, self.reason)

    def _ready(self, character: Character, name: str) -> Plan:
        power = choose("cooldown", name, [each.power for each in character.cooldowns])
        return lambda play: play.emit(CooldownEnded(character.id, power, why=self.reason))
