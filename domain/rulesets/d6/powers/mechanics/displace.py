"""`displace`: someone is thrown back, drawn in or carried to a spot, on the map."""

from __future__ import annotations

from collections.abc import Iterator

from holotable.domain.api import Problem, in_metres, shove
from holotable.domain.rulesets.d6.model.mechanics import Displace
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
