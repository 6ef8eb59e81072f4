"""Interrupts, such as Deflect.

A hit lands at once, so that play never waits for the defender. It also offers her each interrupt
that she has ready. If she takes one up, the attack is resolved again with the interrupt in it.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from holotable.domain.api import (
    Addition,
    Character,
    Name,
    Note,
    Odds,
    Offer,
    Play,
    Refusal,
    View,
    choose,
)
from holotable.domain.rulesets.age.model.conditions import is_down
from holotable.domain.rulesets.age.model.content import Power
from holotable.domain.rulesets.age.powers import recharge
from holotable.domain.rulesets.age.powers.activation import (
    activate,
    affect,
    group_test,
    require_usable,
    untrained,
)
from holotable.domain.rulesets.age.rolls.attempt import Attempt, Hit, forfeit_points
from holotable.domain.rulesets.age.rolls.modifiers import Modifier

if TYPE_CHECKING:
    from holotable.domain.rulesets.age.ruleset import AGE


_LAST_HIT = "last_hit"
# For this many seconds after a recorded hit, an interrupt is taken to be meant for it.
_RECENT = 60


class _LastHit(Struct, frozen=True):
    entry: int
    clock: int


class Interrupt(Addition, frozen=True):
    """Answer a hit with a power such as Deflect. If its test succeeds, the hit never landed."""

    power: Annotated[Name, Meta(description="A power whose action is interrupt.")] = "deflect"
    manner: Annotated[Note, Meta(description="How it is done.")] = ""
    modifier: Modifier = 0

    def meant(self, view: View[AGE]) -> Interrupt:
        return replace(self, power=choose("interrupt", self.power, _interrupts(view.rules)))

    def title(self, view: View[AGE]) -> str:
        return view.rules.content.powers[self.meant(view).power].name

    def check(self, view: View[AGE]) -> None:
        # She may well be defeated just now: by the very hit that she is about to stop.
        key = self.meant(view).power
        require_usable(view.rules, view.character(self.character), key)

    def odds(self, view: View[AGE]) -> Odds:
        power = view.rules.content.powers[self.meant(view).power]
        test = group_test(view.rules, view.character(self.character), power.group)
        test = test.plus("GM", self.modifier).called(power.name)
        own = test.odds(power.target_number)
        note = test.stunt_note(power.target_number)
        return Odds(own.success, (own,), note=note, cost=recharge.cost(power))


def latest_offer(character: Character, key: str) -> int | None:
    """The entry of the latest hit that she could still answer with this power."""
    offers = (each for each in reversed(character.offers) if each.command["type"] == "interrupt")
    wanted = (each.entry for each in offers if each.command.get("power", "deflect") == key)
    return next(wanted, None)


def require_no_missed_hit(character: Character, power: Power) -> None:
    """With no hit on offer, an interrupt answers one that the GM narrated, and no other."""
    last = character.recall(_LAST_HIT, _LastHit)
    if last and character.clock <= last.clock + _RECENT:
        raise Refusal(
            "too_late",
            f"{power.name} can no longer stop the hit on {character.name} in entry {last.entry}. "
            "For a hit that was only narrated, the GM can send it with `free`.",
        )


def outlasting_round(character: Character) -> Iterator[Offer]:
    """The last hit that she took in a round can still be answered in the next."""
    last = character.recall(_LAST_HIT, _LastHit)
    if last and last.clock == character.clock:
        yield from (each for each in character.offers if each.entry == last.entry)


def interrupted(play: Play[AGE], hit: Hit) -> bool:
    """Whether the defender stops the hit. If not, offer what she has not yet tried."""
    defender = hit.blow.target
    answers = play.additions(Interrupt, defender)
    for answer in answers:
        # An amendment may since have taken the power from her.
        if _ready(play, defender, answer.power) and _answer(play, hit, answer):
            return True
    known = play.character(defender)
    if play.rules.sheet(known).talent and not play.in_private:
        play.remember(defender, _LAST_HIT, _LastHit(play.seq, known.clock))
    tried = {answer.power for answer in answers}
    for key, power in _interrupts(play.rules).items():
        if key not in tried and _ready(play, defender, key):
            source = f"{play.character(hit.attacker).name}'s {hit.blow.name}"
            label = f"{power.name} the hit from {source}: {hit.blow.damage} damage"
            if not play.offered(answer := Interrupt(defender, play.seq, key)):
                play.offer(answer, label, unseen=f"{power.name} the unseen attack")
    return False


def stop_hit(play: Play[AGE], attempt: Attempt, power: Power) -> Attempt:
    """What an interrupt does when it works. Its target, if it has one, is the attacker."""
    user = play.character(attempt.user)
    text = f"{user.name}'s {power.name} stops the hit."
    if attempt.stopped is None:
        text += " No recorded hit was open to it, so any damage is for the GM to undo."
    play.tell(user.id, text, {"stopped": True})
    return affect(play, attempt, power, attempt.targets if power.targets else [user.id])


def _answer(play: Play[AGE], hit: Hit, answer: Interrupt) -> bool:
    power, user = play.rules.content.powers[answer.power], play.character(answer.character)
    attempt = Attempt(
        user.id,
        "power",
        answer.power,
        targets=(hit.attacker,),
        untrained=untrained(play.rules, user, power),
        stopped=hit,
    )
    forfeit_points(play, user.id)
    return activate(
        play, attempt, lambda _: stop_hit(play, attempt, power), answer.modifier, answer.manner
    )


def _interrupts(rules: AGE) -> dict[str, Power]:
    return {key: each for key, each in rules.content.powers.items() if each.action == "interrupt"}


def _ready(play: Play[AGE], defender: str, key: str) -> bool:
    character = play.character(defender)
    if key not in _interrupts(play.rules) or is_down(character):
        return False
    try:
        require_usable(play.rules, character, key)
    except Refusal:
        return False
    return True
