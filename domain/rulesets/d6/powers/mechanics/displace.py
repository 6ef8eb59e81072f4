"""`displace`: someone is thrown back, drawn in or carried to a spot, on the map."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from holotable.domain.api import Problem, in_metres, shove
from holotable.domain.rulesets.d6.model.mechanics import Displace, FollowUp, Mechanic, Trigger
from holotable.domain.rulesets.d6.model.pack_schema import Power
from holotable.domain.rulesets.d6.powers.handler import Handler, Scope
from holotable.domain.rulesets.d6.powers.outcome import Outcome

_WAYS = {"away": "away from the user", "toward": "toward the user", "chosen": "to a chosen spot"}


class DisplaceHandler(Handler[Displace]):
    kinds = (Displace,)

    def phrase(self, rule: Displace) -> str:
        far = rule.metres if isinstance(rule.metres, int) else f"({rule.metres})"
        return f"moves the {rule.on} up to {far} m {_WAYS[rule.direction]}"

    def problems(self, rule: Displace, scope: Scope) -> Iterator[Problem]:
        yield from scope.amount("metres", rule.metres)
        if rule.on == "user" and rule.direction != "chosen":
            yield Problem("on", "Nobody can be moved toward or away from themselves.")

    def asks(self, rule: Displace) -> Iterator[str]:
        if rule.direction == "chosen":
            yield "to"

    def happen(self, outcome: Outcome, rule: Displace) -> None:
        play, goal = outcome.play, outcome.use.request.to
        for moved in map(play.character, outcome.bearers(rule)):
            if not moved.position or play.character(outcome.user).metres_to(moved) is None:
                continue
            if rule.direction != "chosen":
                metres = max(0, outcome.figure(rule.metres, moved.id))
                shove(play, outcome.user, moved.id, metres, toward=rule.direction == "toward")
            elif goal:
                metres = max(0, outcome.figure(rule.metres, moved.id))
                left = moved.position.metres_to(goal) - metres
                play.place(moved.id, moved.position.towards(goal, metres) if left > 0 else goal)
                if left > 0:
                    play.tell(moved.id, f"That is {in_metres(left)} short of the spot.")


def when_used(power: Power) -> bool:
    """Whether a use of it could move someone, however its rolls go."""
    return _among([*power.mechanics(), *power.failure])


def later(power: Power) -> bool:
    """Whether it could, once it is up, in the course of any other action."""
    triggered = (_among(each.effects) for each in power.mechanics() if isinstance(each, Trigger))
    return any(triggered) or _among(power.failure if power.renewal else ())


def _among(mechanics: Iterable[Mechanic]) -> bool:
    return any(
        _among(each.failure) if isinstance(each, FollowUp) else isinstance(each, Displace)
        for each in mechanics
    )
